// The tours that ship with the page. Links refer to them by name, so a released name never changes.
import { COMMUTE_TOUR } from "./commute";
import { EXAMPLES } from "./examples";
import { PAPER_TOUR } from "./paper";

export type { BuiltInTour } from "./define";
export { COMMUTE_TOUR, EXAMPLES };

export const LECTURES = [COMMUTE_TOUR, PAPER_TOUR];
export const BUILT_IN_TOURS = [...LECTURES, ...EXAMPLES];
