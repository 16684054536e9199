// The shorthand in which the built-in tours are written.
import type { BuiltIn, Generated, Parameters, View } from "#core";
import { defaults } from "../../defaults";
import type { Tour, TourView } from "../model";

export interface BuiltInTour extends Tour {
  /** Its value of `view.tour.name`. */
  name: string;
  teaser: string;
  /** The view that the gallery draws, if not the first. */
  coverIndex?: number;
}

export const PAPER_PARAMETERS = { ...defaults.paper, clusters: 2 };
export const BEFORE_AND_AFTER = { comparison: { kind: "before" } } as const;

/** Returns a state that has the defaults wherever the arguments are silent. */
export function defineState(
  data: BuiltIn | Partial<Generated>,
  parameters: Partial<Parameters> = {},
  view: Partial<View> = {},
): Pick<TourView, "source" | "parameters" | "view"> {
  return {
    source: typeof data === "string" ? { builtIn: data } : { generated: { ...defaults.generated, ...data } },
    parameters: { ...defaults.adaptive, clusters: 2, ...parameters },
    view: { ...defaults.view, ...view },
  };
}
