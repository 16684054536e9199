// The tours that the user has made or opened. They outlive every experiment, so that opening one loses no tour.
import { getTourLimits } from "#core";
import { batch, computed, signal } from "@preact/signals";
import { parameters, setView, source, view } from "../state";
import { isDeepEqual, type Tour, type TourView } from "./model";

export interface OwnTour extends Tour {
  /** Identifies the tour across its edits, and in history entries. */
  id: number;
}

const [viewCount = 0, title, text, formula] = getTourLimits();
/** The maximum view count, and the maximum length of each field. */
export const TOUR_LIMITS = { viewCount, title, text, formula };

export const ownTours = signal<OwnTour[]>([]);
const selectedId = signal<number>();
/** The tour that "Add this view" extends, and that the experiment carries. */
export const ownTour = computed(() => ownTours.value.find(({ id }) => id === selectedId.value));
/** The versions of tours that exist outside this page, in a link or a file. */
export const exportedTours = new WeakSet<Tour>();

/** Returns whether the page is at a view of `ownTour`. */
export const isInOwnTour = computed(() => view.value.tour !== undefined && view.value.tour.name === undefined);

export function selectTour(id: number | undefined): void {
  batch(() => {
    if (id !== selectedId.peek() && isInOwnTour.peek()) setView({ tour: undefined });
    selectedId.value = id;
  });
}

/** Adds `tour` to the user's tours, and selects it. */
export function createTour({ title, views }: Tour, id = Math.random()): OwnTour {
  const tour = { title, views, id };
  batch(() => {
    ownTours.value = [...ownTours.peek().filter(({ views }) => views.length > 0), tour];
    selectTour(id);
  });
  return tour;
}

/** Selects the tour `id`, whose later edits are thus retained, or else a tour equal to `tour`, or else adds `tour`. */
export function receiveTour(tour: Tour, id?: number): void {
  const existing =
    ownTours.peek().find((other) => other.id === id) ??
    ownTours.peek().find(({ title, views }) => isDeepEqual({ title, views }, tour));
  if (existing) selectTour(existing.id);
  else exportedTours.add(createTour(tour, id));
}

/** Edits the selected tour. The page's position follows its view, which the `view` field identifies across edits. */
export function updateTour(patch: Partial<Tour>): void {
  const old = ownTour.peek();
  if (!old) return;
  const next = { ...old, ...patch };
  const position = view.peek().tour;
  batch(() => {
    ownTours.value = ownTours.peek().map((tour) => (tour === old ? next : tour));
    if (!position || !isInOwnTour.peek()) return;
    const index = next.views.findIndex((other) => other.view === old.views[position.index ?? 0]?.view);
    const isReplaced = index < 0 && next.views.length === old.views.length;
    if (index !== position.index && !isReplaced) setView({ tour: index < 0 ? undefined : { ...position, index } });
  });
}

/** Returns the page's state, as a tour's view holds it. */
export function captureState(): Pick<TourView, "source" | "parameters" | "view"> {
  return {
    source: source.peek(),
    parameters: parameters.peek(),
    view: { ...view.peek(), tour: undefined, embed: undefined },
  };
}

/** Appends the page's state to the selected tour, or to a new one. */
export function addCurrentView(): void {
  const { views } = ownTour.peek() ?? createTour({ title: "My tour", views: [] });
  updateTour({ views: [...views, { title: `View ${views.length + 1}`, text: "", ...captureState() }] });
  // Otherwise Share would offer the built-in tour, and not the one being written.
  if (!isInOwnTour.peek()) setView({ tour: undefined });
}
