// A view's title, formula and sentences. They are rendered as text, and never as markup.
import { Formula } from "../steps/formula";
import { useSwipe } from "./navigation";
import { areWordsStale, openTourView, type Position } from "./position";

export function TourWords({ tourView: { title, text, formula } }: Position) {
  return (
    <div class="tour-words" data-stale={areWordsStale.value || undefined} aria-live="polite" {...useSwipe()}>
      <div>
        <h2>{title}</h2>
        {formula && <Formula source={formula} />}
      </div>
      <p>{text}</p>
    </div>
  );
}

export function StaleWordsWarning({ tour, index }: Position) {
  return (
    <p class="tour-warning" role="status">
      {areWordsStale.value && (
        <>
          The settings have changed, so the words may not hold.{" "}
          <button class="link" onClick={() => openTourView(tour, index)}>
            Restore the view
          </button>
        </>
      )}
    </p>
  );
}
