// The settings. The data and its main slider are always in view, and the others are in a sidebar that folds away.
import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ClusterCount } from "../clusters/count";
import { Icon, useFocusReturn } from "../controls";
import { generated, setGenerated } from "../state";
import { DataSelect, RandomSeed } from "./data";
import { DataNotes } from "./notes";
import { RecipeSelect, SettingControl, SettingControls } from "./setting";
import { GENERATOR_SETTINGS, PIPELINE_SETTINGS, type SettingName, getSetting } from "./table";

/** Each shape has exactly one of these. */
const MAIN_SETTINGS: SettingName[] = ["d", "separation"];

const isAdvanced = (name: SettingName) => getSetting(name).isAdvanced;
const isBasic = (name: SettingName) => !isAdvanced(name) && name !== "method" && !MAIN_SETTINGS.includes(name);

const isSidebarOpen = signal(false);

function UndoEditsButton() {
  return (
    <button
      ref={useFocusReturn<HTMLButtonElement>()}
      class="link"
      onClick={() => setGenerated({ added: [], erased: [] })}
    >
      Undo all
    </button>
  );
}

function PointEditSummary() {
  const { added = [], erased = [], n = 0 } = generated.value ?? {};
  if (!added.length && !erased.length) return null;
  // `erased` also retains indices beyond the current `n`, which are not counted.
  const erasedCount = erased.filter((index) => index < n).length;
  return (
    <p class="hint">
      You added {added.length} and erased {erasedCount}. <UndoEditsButton />
    </p>
  );
}

/** The choice of data, with its main slider or its notes. `children` are rendered after them. */
export function DataControls({ children }: { children: ComponentChildren }) {
  return (
    <div class="data-controls">
      <DataSelect />
      <SettingControls names={MAIN_SETTINGS} />
      <DataNotes />
      <PointEditSummary />
      {children}
    </div>
  );
}

function CollapsibleSection({ title, children }: { title: string; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}

export function SettingsButton() {
  return (
    <button
      class="quiet settings-button"
      aria-expanded={isSidebarOpen.value}
      onClick={() => (isSidebarOpen.value = !isSidebarOpen.value)}
    >
      <Icon name="sliders" />
      <span>Settings</span>
    </button>
  );
}

function SidebarContent() {
  const sidebarRef = useFocusReturn<HTMLElement>();
  // On a phone the sidebar is below the canvas.
  useLayoutEffect(() => sidebarRef.current?.scrollIntoView({ block: "start" }), []);
  return (
    <aside ref={sidebarRef} class="sidebar" aria-label="Settings">
      {generated.value && (
        <section class="stack">
          <h2>Sample</h2>
          <SettingControls names={GENERATOR_SETTINGS.filter(isBasic)} />
          <RandomSeed />
          <CollapsibleSection title="Noise and outliers">
            <SettingControls names={GENERATOR_SETTINGS.filter(isAdvanced)} />
          </CollapsibleSection>
        </section>
      )}
      <section class="stack">
        <h2>Densifier</h2>
        <SettingControl name="method" />
        <RecipeSelect />
        <SettingControls names={PIPELINE_SETTINGS.filter(isBasic)} />
        <CollapsibleSection title="Advanced: every stage">
          <SettingControls names={PIPELINE_SETTINGS.filter(isAdvanced)} />
        </CollapsibleSection>
      </section>
      <section class="stack">
        <h2>Clusters</h2>
        <ClusterCount />
      </section>
    </aside>
  );
}

export function Sidebar() {
  return isSidebarOpen.value ? <SidebarContent /> : null;
}
