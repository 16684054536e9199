// The drawer beside the canvas, which holds the selection's inspector and the open panel.
import type { Picked } from "#core";
import { computed } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { CloseButton, useFocusReturn } from "./controls";
import { getErrorMessage } from "./errors";
import { MarkedInspector } from "./explore/marked";
import type { StageExtension } from "./stage/extension";
import { marked, selection } from "./stage/panes";
import { setView, view } from "./state";

/** A panel that a button opens in the drawer. */
export interface Panel extends StageExtension {
  /** Its value of `view.panel`. */
  name: string;
  title: string;
  Content: ComponentType;
  /** Draws what `Content` draws on the canvas, for an embedded page, which has no drawer. */
  Overlay?: ComponentType;
  /** Whether the panel needs the wide drawer. */
  wide?: boolean;
  /** Whether the panel displays the selected points itself, and so replaces their inspector. */
  ownsSelection?: boolean;
}

interface Inspector<Selection> {
  title: string;
  Content: ComponentType<Selection>;
  Overlay: ComponentType<Selection>;
}

/** An inspector for each kind of selection. */
export type Inspectors = { [Kind in Picked["kind"]]: Inspector<Extract<Picked, { kind: Kind }>> };

const panelName = computed(() => view.value.panel);

interface DrawerCardProps {
  title: string;
  /** Whether the card opened because of a selection, and not through its own button. */
  isInspector?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

function DrawerCard({ title, isInspector, onClose, children }: DrawerCardProps) {
  const [error] = useErrorBoundary() as [unknown, unknown];
  const cardRef = useFocusReturn<HTMLElement>();
  // A new card may be outside the viewport: below the canvas on a phone, or below another card. On a narrow screen with
  // the table open, a selection comes from a user who is reading the table, so the page does not scroll.
  useLayoutEffect(() => {
    const isReadingTable = isInspector && view.peek().table && matchMedia("(width < 860px)").matches;
    // A presentation starts at its words, and in an embed this would scroll the host page too.
    if (!isReadingTable && !view.peek().tour?.fullScreen) cardRef.current?.scrollIntoView({ block: "start" });
  }, []);
  return (
    <section ref={cardRef} class="card" aria-label={title}>
      <div class="heading">
        <h2>{title}</h2>
        <CloseButton label={`Close ${title}`} onClick={onClose} />
      </div>
      {error ? <p class="error">This could not be shown: {getErrorMessage(error)}</p> : children}
    </section>
  );
}

interface DrawerProps {
  panels: Panel[];
  inspectors: Inspectors;
}

function getOpenContent({ panels, inspectors }: DrawerProps) {
  const panel = panels.find(({ name }) => name === panelName.value);
  // A panel that picks points displays pairs too.
  const isOwned = panel?.ownsSelection && (panel.getPickMode || selection.value?.kind === "point");
  const inspected = isOwned ? undefined : selection.value;
  const inspector = inspected && (inspectors[inspected.kind] as Inspector<Picked>);
  return { inspected, inspector, panel };
}

/** Draws the drawer's overlays on the canvas, without the drawer. */
export function DrawerOverlays(props: DrawerProps) {
  const { inspected, inspector, panel } = getOpenContent(props);
  if (inspected && inspector) return <inspector.Overlay {...inspected} />;
  return panel?.Overlay ? <panel.Overlay /> : null;
}

export function Drawer(props: DrawerProps) {
  const { inspected, inspector, panel } = getOpenContent(props);
  const vertices = panel?.ownsSelection ? undefined : marked.value;
  if (!inspector && !panel && !vertices) return null;
  return (
    <aside class={panel?.wide ? "drawer wide" : "drawer"} aria-label="Details">
      {inspected && inspector && (
        <DrawerCard
          key={inspected.kind}
          title={inspector.title}
          isInspector
          onClose={() => setView({ selection: undefined })}
        >
          <inspector.Content {...inspected} />
        </DrawerCard>
      )}
      {vertices && (
        <DrawerCard key="marked" title="Selection" isInspector onClose={() => setView({ marked: undefined })}>
          <MarkedInspector vertices={vertices} />
        </DrawerCard>
      )}
      {panel && (
        <DrawerCard key={panel.name} title={panel.title} onClose={() => setView({ panel: undefined })}>
          <panel.Content />
        </DrawerCard>
      )}
    </aside>
  );
}

/** A button for each panel. */
export function PanelButtons({ panels }: { panels: Panel[] }) {
  return panels.map(({ name, title }) => (
    <button
      key={name}
      class="quiet"
      aria-pressed={name === panelName.value}
      onClick={() => setView({ panel: name === panelName.value ? undefined : name })}
    >
      {title}
    </button>
  ));
}
