// The dialog in which the user writes, reorders and deletes the views of a tour.
import { batch, signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { CloseButton, Dialog, Icon, Toggle } from "../controls";
import { EMBED_CONTROLS } from "../share/embed";
import { isCurrent } from "../state";
import { listFileNames, type TourView } from "./model";
import { addCurrentView, captureState, type OwnTour, ownTour, TOUR_LIMITS, updateTour } from "./own";
import { openTourView } from "./position";
import "./editor.css";

/** The index of the view that is unfolded in the editor, or −1 for none. The editor is closed without one. */
export const editedViewIndex = signal<number>();

const closeEditor = () => (editedViewIndex.value = undefined);

export function addAndEditView(): void {
  batch(() => {
    addCurrentView();
    editedViewIndex.value = (ownTour.peek()?.views.length ?? 0) - 1;
  });
}

export function AddViewButton() {
  const isFull = (ownTour.value?.views.length ?? 0) >= TOUR_LIMITS.viewCount;
  return (
    <button
      disabled={isFull || !isCurrent.value}
      title={isFull ? `A tour has at most ${TOUR_LIMITS.viewCount} views.` : undefined}
      onClick={addAndEditView}
    >
      <Icon name="plus" /> Add this view
    </button>
  );
}

function ViewFields({ tourView, onChange }: { tourView: TourView; onChange: (patch: Partial<TourView>) => void }) {
  const { title, text, formula, controls = [] } = tourView;
  const titleRef = useRef<HTMLInputElement>(null);
  useEffect(() => {
    titleRef.current?.focus();
    titleRef.current?.select();
  }, []);
  const toggleControl = (name: string, isOn: boolean) =>
    onChange({ controls: isOn ? [...controls, name] : controls.filter((other) => other !== name) });
  return (
    <>
      <label>
        Title
        <input
          ref={titleRef}
          value={title}
          maxLength={TOUR_LIMITS.title}
          onInput={({ currentTarget }) => onChange({ title: currentTarget.value })}
        />
      </label>
      <label>
        A few sentences
        <textarea
          rows={4}
          value={text}
          maxLength={TOUR_LIMITS.text}
          onInput={({ currentTarget }) => onChange({ text: currentTarget.value })}
        />
      </label>
      <details>
        <summary>A formula, and controls for the audience</summary>
        <label>
          Formula
          <input
            value={formula ?? ""}
            placeholder="R_{ij} ≈ \frac 1{d_i} + \frac 1{d_j}"
            maxLength={TOUR_LIMITS.formula}
            onInput={({ currentTarget }) => onChange({ formula: currentTarget.value || undefined })}
          />
        </label>
        <div class="share-controls" role="group" aria-label="Controls to offer">
          {Object.entries(EMBED_CONTROLS).map(([name, { label }]) => (
            <Toggle
              key={name}
              label={label}
              value={controls.includes(name)}
              onChange={(isOn) => toggleControl(name, isOn)}
            />
          ))}
        </div>
      </details>
    </>
  );
}

/** A stable key for each view, so that a moved row keeps the focus. */
const rowKeys = new WeakMap<TourView["view"], number>();

function getRowKey({ view }: TourView): number {
  if (!rowKeys.has(view)) rowKeys.set(view, Math.random());
  return rowKeys.get(view) ?? 0;
}

export function TourEditor({ tour }: { tour: OwnTour }) {
  const { views } = tour;
  /** The inverse of each deletion and replacement. Each leaves the later edits of other views intact. */
  const [undoStack, setUndoStack] = useState<((current: TourView[]) => TourView[])[]>([]);
  const setViews = (next: TourView[]) =>
    batch(() => {
      const edited = views[editedViewIndex.peek() ?? -1];
      editedViewIndex.value = next.findIndex(({ view }) => view === edited?.view);
      updateTour({ views: next });
    });

  const renderRow = (tourView: TourView, index: number) => {
    const isUnfolded = index === editedViewIndex.value;
    const editView = (patch: Partial<TourView>) => updateTour({ views: views.with(index, { ...tourView, ...patch }) });
    const renderMoveButton = (direction: "up" | "down", target: number) => (
      <button
        class={`quiet square ${direction}`}
        aria-label={`Move view ${index + 1} ${direction}`}
        aria-disabled={!views[target]}
        onClick={({ currentTarget }) => {
          if (views[target]) setViews(views.toSpliced(index, 1).toSpliced(target, 0, tourView));
          // Moving an element in the document drops its focus.
          requestAnimationFrame(() => currentTarget.focus());
        }}
      >
        <Icon name="next" />
      </button>
    );
    const deleteView = () => {
      setUndoStack([...undoStack, (current) => current.toSpliced(index, 0, tourView)]);
      setViews(views.toSpliced(index, 1));
    };
    const replaceState = () => {
      const { source, parameters, view } = tourView;
      const state = captureState();
      const restoreState = (other: TourView) =>
        other.view === state.view ? { ...other, source, parameters, view } : other;
      setUndoStack([...undoStack, (current) => current.map(restoreState)]);
      editView(state);
    };
    const showView = () => {
      closeEditor();
      openTourView(tour, index, false);
    };
    return (
      <li key={getRowKey(tourView)}>
        <div class="tour-row">
          <button
            class="quiet"
            aria-expanded={isUnfolded}
            onClick={() => (editedViewIndex.value = isUnfolded ? -1 : index)}
          >
            <span class="hint">{index + 1}</span> <span>{tourView.title || "Untitled"}</span>
          </button>
          {renderMoveButton("up", index - 1)}
          {renderMoveButton("down", index + 1)}
          <CloseButton label={`Delete view ${index + 1}`} onClick={deleteView} />
        </div>
        {isUnfolded && (
          <div class="stack">
            <ViewFields tourView={tourView} onChange={editView} />
            <div class="row">
              <button onClick={showView}>Show it</button>
              <button disabled={!isCurrent.value} onClick={replaceState}>
                Replace with what is on screen
              </button>
            </div>
          </div>
        )}
      </li>
    );
  };

  const undo = () => {
    setViews(undoStack.at(-1)?.(views) ?? views);
    setUndoStack(undoStack.slice(0, -1));
  };
  const fileNames = listFileNames(views);
  return (
    <Dialog title="Edit your tour" onClose={closeEditor}>
      <div class="stack tour-editor">
        <label>
          Name of the tour
          <input
            value={tour.title}
            maxLength={TOUR_LIMITS.title}
            onInput={({ currentTarget }) => updateTour({ title: currentTarget.value })}
          />
        </label>
        <ol>{views.map(renderRow)}</ol>
        <p class="hint">
          {fileNames.length > 0
            ? `This tour uses ${fileNames.join(", ")}, so it is not in the address bar. Save it under Share.`
            : "Close this, set up the next view, and add it. Share sends the whole tour."}
        </p>
        <div class="row">
          <button class="primary" onClick={closeEditor}>
            Done
          </button>
          {undoStack.length > 0 && <button onClick={undo}>Undo</button>}
        </div>
      </div>
    </Dialog>
  );
}
