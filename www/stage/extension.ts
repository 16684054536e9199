// Lets the open panel draw on the stage, without an import of the panel by the stage.
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { Surface } from "./surface";

export interface StageExtension {
  /** Replaces the panes. */
  Picture?: ComponentType;
  /** Is rendered over the canvas of each pane. */
  PaneLayer?: ComponentType<{ surface: Surface }>;
  /** Is rendered in the title of each pane. */
  PaneStatus?: ComponentType<{ surface: Surface }>;
  /** If this is set, a click selects the nearest point, never an edge. Two clicks make a pair only in "pair" mode. */
  getPickMode?: () => "point" | "pair";
}

export const stageExtension = signal<StageExtension>();
