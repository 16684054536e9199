// Lets an inspector or a panel draw on the canvas.
import type { Overlay } from "#core";
import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { view } from "../state";

type Overlays = { current?: Overlay; before?: Overlay };

const overlaysByOwner = { selection: signal<Overlays>(), panel: signal<Overlays>() };

/** The selection's overlays, or else the panel's. Only the view selects which, so a link reproduces the canvas. */
export const overlays = computed(() => overlaysByOwner[view.value.selection ? "selection" : "panel"].value);

/**
 * Colours the points by a value, and draws lines and rings, for as long as the caller is rendered. `before` is for
 * the undensified graph, if it is displayed beside the result. Both are compared by identity, so memoise them.
 */
export function useOverlay(owner: keyof typeof overlaysByOwner, current: Overlay | undefined, before?: Overlay): void {
  useLayoutEffect(() => {
    if (!current && !before) return;
    const entry = { current, before };
    overlaysByOwner[owner].value = entry;
    return () => {
      if (overlaysByOwner[owner].peek() === entry) overlaysByOwner[owner].value = undefined;
    };
  }, [current, before]);
}
