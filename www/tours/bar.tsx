// The bars above the workbench's picture: the words of the displayed view, and the user's own tour.
import { CloseButton, useFocusReturn } from "../controls";
import { setView } from "../state";
import { AddViewButton, editedViewIndex, TourEditor } from "./editor";
import { stepOnKey, TourSteps } from "./navigation";
import { isInOwnTour, type OwnTour, ownTour, selectTour } from "./own";
import { openTourView, type Position, position, setPresenting } from "./position";
import { StaleWordsWarning, TourWords } from "./words";
import "./bar.css";

function WordsBar(current: Position) {
  return (
    <section ref={useFocusReturn<HTMLElement>()} class="tour-bar" aria-label="Tour" onKeyDown={stepOnKey}>
      <div>
        <TourWords {...current} />
        <StaleWordsWarning {...current} />
      </div>
      <div class="row">
        <TourSteps {...current} />
        <button onClick={() => setPresenting(true)}>Present</button>
        <CloseButton label="Close the tour" onClick={() => setView({ tour: undefined })} />
      </div>
    </section>
  );
}

function OwnTourBar({ tour }: { tour: OwnTour }) {
  const { length } = tour.views;
  return (
    <section ref={useFocusReturn<HTMLElement>()} class="tour-bar own" aria-label="Your tour">
      <p>
        <strong>{tour.title}</strong> <span class="hint">{length === 1 ? "1 view" : `${length} views`}</span>
      </p>
      <div class="row">
        <AddViewButton />
        <button onClick={() => (editedViewIndex.value = isInOwnTour.value ? position.value?.index : -1)}>
          Edit the tour
        </button>
        <button disabled={!length} onClick={() => openTourView(tour, 0, true)}>
          Play from the start
        </button>
        <CloseButton label="Hide your tour. It stays under Tours" onClick={() => selectTour(undefined)} />
      </div>
      {editedViewIndex.value !== undefined && <TourEditor tour={tour} />}
    </section>
  );
}

export function TourBars() {
  return (
    <>
      {ownTour.value && <OwnTourBar tour={ownTour.value} />}
      {position.value && <WordsBar {...position.value} />}
    </>
  );
}
