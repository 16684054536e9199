// The gallery: the two lectures, the user's own tours and the examples.
import type { PackedScene, ViewState } from "#core";
import { batch, signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { Dialog, DialogButton, Icon } from "../controls";
import { defaults } from "../defaults";
import { Engine } from "../engine/engine";
import { paintStaticScene } from "../stage/painting";
import { isCurrent, setView } from "../state";
import { isDark } from "../theme";
import { BUILT_IN_TOURS, type BuiltInTour, COMMUTE_TOUR, EXAMPLES, LECTURES } from "./built-in";
import { addAndEditView, AddViewButton, editedViewIndex } from "./editor";
import { createTour, isInOwnTour, ownTour, ownTours, selectTour } from "./own";
import { openTourView, type AnyTour, position } from "./position";
import "./gallery.css";

/** The scene of each tour's cover, computed when the gallery is first opened. */
const previews = signal<Record<string, PackedScene>>({});

async function computePreviews(engine: Engine): Promise<void> {
  for (const { name, views, coverIndex = 0 } of BUILT_IN_TOURS) {
    const cover = views[coverIndex];
    if (!cover || previews.value[name]) continue;
    await engine.runJob(cover);
    const { step, hidden, colouring } = defaults.view;
    const scene = await engine.call("buildScene", { title: "", scene: { step, hiddenLayers: hidden, colouring } });
    previews.value = { ...previews.value, [name]: scene };
  }
}

function TourPreview({ scene }: { scene?: PackedScene }) {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (!scene || !canvasRef.current) return;
    const { clientWidth, clientHeight } = canvasRef.current;
    // Paint at twice the size and half the pixel ratio, so that the marks are scaled down with the scene.
    const viewState: ViewState = { camera: defaults.view.camera, size: [2 * clientWidth, 2 * clientHeight] };
    void paintStaticScene(canvasRef.current, scene, viewState, devicePixelRatio / 2, isDark.value);
  }, [scene, isDark.value]);
  return <canvas ref={canvasRef} aria-hidden="true" />;
}

function TourCards({ tours, isFullScreen }: { tours: BuiltInTour[]; isFullScreen: boolean }) {
  return tours.map((tour) => (
    <button key={tour.name} onClick={() => openTourView(tour, 0, isFullScreen)}>
      <TourPreview scene={previews.value[tour.name]} />
      <strong>{tour.title}</strong>
      <span class="hint">{tour.teaser}</span>
    </button>
  ));
}

function OwnTourButtons() {
  const editTour = (id: number) =>
    batch(() => {
      selectTour(id);
      if (!isInOwnTour.peek()) setView({ tour: undefined });
      editedViewIndex.value = -1;
    });
  const startTour = () =>
    batch(() => {
      createTour({ title: `My tour ${ownTours.peek().length + 1}`, views: [] });
      addAndEditView();
    });
  const copyTour = ({ title, views }: AnyTour) => editTour(createTour({ title, views }).id);
  const displayedTour = position.value?.tour;
  return (
    <>
      <AddViewButton />
      {ownTour.value && (
        <button disabled={!isCurrent.value} onClick={startTour}>
          Start another tour
        </button>
      )}
      {displayedTour?.name && <button onClick={() => copyTour(displayedTour)}>Edit a copy of the open tour</button>}
      {ownTours.value.map(({ id, title, views }) => (
        <button key={id} class="link" onClick={() => editTour(id)}>
          {title || "Untitled"} ({views.length})
        </button>
      ))}
    </>
  );
}

function GalleryDialog({ onClose }: { onClose: () => void }) {
  useEffect(() => {
    const engine = new Engine();
    const stopEngine = () => engine.stop();
    // An error is ignored, since a card works without its preview.
    computePreviews(engine).then(stopEngine, stopEngine);
    return stopEngine;
  }, []);
  const closeOnButton = ({ target }: MouseEvent) =>
    target instanceof Element && target.closest("button:enabled") && onClose();
  return (
    <Dialog title="Tours and examples" wide onClose={onClose}>
      <div class="stack tour-gallery" onClick={closeOnButton}>
        <div class="gallery lectures">
          <TourCards tours={LECTURES} isFullScreen />
        </div>
        <div class="row">
          <h3>Your own tour</h3>
          <OwnTourButtons />
        </div>
        <h3>Examples</h3>
        <div class="gallery">
          <TourCards tours={EXAMPLES} isFullScreen={false} />
        </div>
      </div>
    </Dialog>
  );
}

export function GalleryButton() {
  return (
    <DialogButton label="Tours and examples" class="quiet">
      {(close) => <GalleryDialog onClose={close} />}
    </DialogButton>
  );
}

/** The opening page's offer of the first lecture. */
export function TourOffer() {
  return (
    <button class="primary tour-offer" onClick={() => openTourView(COMMUTE_TOUR, 0, true)}>
      <Icon name="play" />
      <span>
        <small>Take the tour</small> {COMMUTE_TOUR.title}
      </span>
    </button>
  );
}
