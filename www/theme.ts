// The core defines the canvas's colours. They are exported to CSS, so that each meaning has one colour everywhere.
import { getPaletteColours } from "#core";
import { computed, effect, signal } from "@preact/signals";

/** Returns a signal of whether `query` matches. */
export function watchMediaQuery(query: string) {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => (matches.value = media.matches));
  return matches;
}

export const isDark = watchMediaQuery("(prefers-color-scheme: dark)");
export const prefersReducedMotion = watchMediaQuery("(prefers-reduced-motion: reduce)");

/** The colours of `scene::palette`, by colour index. */
export const palette = computed(() => getPaletteColours(isDark.value));

/** The names of the palette's first colours, in order. Each is also a CSS variable. */
const COLOUR_NAMES = ["paper", "text", "original", "seed", "inferred", "dropped", "candidate", "plain"] as const;
/** The palette's index of the first group colour. */
const GROUP_OFFSET = 16;
const GROUP_COUNT = 10;
/** The palette's index at which the ramp starts. */
const RAMP_OFFSET = 128;

/** Returns the colour `name`, as #rrggbb. */
export function getThemeColour(name: (typeof COLOUR_NAMES)[number]): string {
  return palette.value[COLOUR_NAMES.indexOf(name)] ?? "";
}

/** Returns the colour of a class, or of any other numbered group. */
export function getGroupColour(group: number): string {
  return palette.value[GROUP_OFFSET + (group % GROUP_COUNT)] ?? "";
}

/** The colours of the ramp, from low to high. */
const ramp = computed(() => palette.value.slice(RAMP_OFFSET));

/** Returns the ramp's colour at `fraction`, from 0 to 1. */
export function getRampColour(fraction: number): string {
  const clamped = Math.min(1, Math.max(0, fraction));
  return ramp.value[Math.round(clamped * (ramp.value.length - 1))] ?? "";
}

effect(() => {
  const { style } = document.documentElement;
  for (const name of COLOUR_NAMES) style.setProperty(`--${name}`, getThemeColour(name));
  const stops = ramp.value.filter((_, index) => index % 9 === 0);
  style.setProperty("--ramp", `linear-gradient(to right, ${stops.join()})`);
});
