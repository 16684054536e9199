// Starts the core. Any module that imports this one, or the state, can call `#core` at load time.
import { type Parameters, type PipelinePart, readDefaults } from "#core";
import { getErrorMessage } from "./errors";
import { loadCore } from "./runtime";

try {
  await loadCore();
} catch (error) {
  document.getElementById("loading")?.replaceChildren(`The page could not start. ${getErrorMessage(error)}`);
  throw error;
}

/** The default settings and their valid ranges. */
export const defaults = readDefaults();

/** Returns the valid range of the numeric setting `name`. */
export function getLimits(name: string): { min: number; max: number } {
  return defaults.ranges.find((range) => range.name === name) ?? { min: -Infinity, max: Infinity };
}

/** Returns whether `first` and `second` differ in any parameter of the pipeline's `parts`. */
export function differInParts(parts: PipelinePart[], first: Parameters, second: Parameters): boolean {
  return defaults.parts.some(([name, part]) => parts.includes(part) && first[name] !== second[name]);
}
