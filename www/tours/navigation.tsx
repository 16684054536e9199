// The buttons, keys and swipes that step through a tour.
import type { TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { Icon } from "../controls";
import { openTourView, type Position, stepTour } from "./position";

const KEY_OFFSETS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
const MIN_SWIPE_PIXELS = 48;
/** With more views than this, the buttons for single views would not fit. */
const MAX_DOT_COUNT = 20;
/** The elements that use the arrow keys themselves. */
const ARROW_KEY_TARGETS = 'input:not([type="checkbox"]), select, textarea, [role="slider"]';

/** Steps on an arrow or a page key, unless the focused element uses it. */
export function stepOnKey(event: KeyboardEvent): void {
  const offset = KEY_OFFSETS[event.key];
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!offset || hasModifier || event.defaultPrevented || !(event.target instanceof Element)) return;
  if (event.target.closest(event.key.startsWith("Arrow") ? `${ARROW_KEY_TARGETS}, dialog` : "dialog")) return;
  event.preventDefault();
  event.stopPropagation();
  stepTour(offset);
}

/** Returns the handlers that step on a horizontal swipe by touch. */
export function useSwipe() {
  const start = useRef<[number, number]>(undefined);
  return {
    onPointerDown({ pointerType, clientX, clientY }: TargetedPointerEvent<HTMLElement>) {
      start.current = pointerType === "touch" ? [clientX, clientY] : undefined;
    },
    onPointerUp({ clientX, clientY }: TargetedPointerEvent<HTMLElement>) {
      if (!start.current) return;
      const [dx, dy] = [clientX - start.current[0], clientY - start.current[1]];
      if (Math.abs(dx) > Math.max(MIN_SWIPE_PIXELS, 2 * Math.abs(dy))) stepTour(-Math.sign(dx));
    },
  };
}

/** At either end a button is `aria-disabled`, since `disabled` would drop the focus. */
export function TourSteps({ tour, index }: Position) {
  const { views } = tour;
  if (views.length < 2) return null;
  return (
    <div class="tour-steps" role="group" aria-label="Views of the tour">
      <button class="square previous" aria-label="Previous view" aria-disabled={!index} onClick={() => stepTour(-1)}>
        <Icon name="next" />
      </button>
      {views.length <= MAX_DOT_COUNT &&
        views.map(({ title }, otherIndex) => (
          <button
            key={otherIndex}
            class="dot"
            title={title}
            aria-label={`View ${otherIndex + 1}: ${title}`}
            aria-current={otherIndex === index ? "step" : undefined}
            onClick={() => openTourView(tour, otherIndex)}
          />
        ))}
      <span class="count">
        {index + 1} of {views.length}
      </span>
      <button
        class="square"
        aria-label="Next view"
        aria-disabled={index === views.length - 1}
        onClick={() => stepTour(1)}
      >
        <Icon name="next" />
      </button>
    </div>
  );
}
