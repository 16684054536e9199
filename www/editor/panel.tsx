// The graph editor's panel, and the picture that replaces the panes while the data is a drawn graph.
import { effect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Toggle, useFocusReturn } from "../controls";
import type { Panel } from "../drawer";
import { drawn, openedExperimentCount, setView, view } from "../state";
import { announcement, createEdge, selectItem } from "./actions";
import { analysis, suggestedEdge } from "./analysis";
import { StartChooser } from "./chooser";
import "./sheet.css";
import "./matrices.css";
// Last, since its rules for narrow screens override those of the other two.
import "./editor.css";
import { describeEdge, LIMITS } from "./graph";
import { handlePageKey } from "./keyboard";
import { isNarrowScreen, Matrices } from "./matrices";
import { describeMetrics, EditorMetrics, PairSummary } from "./metrics";
import { Sheet } from "./sheet";
import { graph, pinnedPair, setSettings, settings, undoHistory } from "./store";
import { HistoryButton, Toolbar } from "./toolbar";

function EditAnnouncement() {
  return (
    <p class="visually-hidden" role="status">
      {announcement.value} {describeMetrics()}
    </p>
  );
}

/** Closes the editor when the user requests a step or a comparison, which only the panes can display. */
function watchPaneRequests(): () => void {
  let previous = { view: view.peek(), experimentCount: openedExperimentCount.peek() };
  return effect(() => {
    const { step, comparison, embed, panel } = view.value;
    const isRequested = step !== previous.view.step || (comparison && comparison !== previous.view.comparison);
    const isSameExperiment = openedExperimentCount.value === previous.experimentCount;
    previous = { view: view.value, experimentCount: openedExperimentCount.value };
    if (isRequested && isSameExperiment && panel === "editor" && !embed) setView({ panel: undefined });
  });
}

function EditorPicture() {
  useLayoutEffect(watchPaneRequests, []);
  useLayoutEffect(() => {
    document.addEventListener("keydown", handlePageKey);
    return () => {
      document.removeEventListener("keydown", handlePageKey);
      selectItem();
    };
  }, []);
  return (
    <div ref={useFocusReturn<HTMLDivElement>()} class="editor">
      <Toolbar />
      <Sheet />
      {settings.value.matrices && !isNarrowScreen.value && <Matrices />}
      <EditAnnouncement />
    </div>
  );
}

function Suggestion() {
  const edge = suggestedEdge.value;
  if (edge) {
    return (
      <p class="editor-suggestion">
        An edge inside a group adds volume but no way out, so it can lower <var>λ₂</var> (Section 3.3).{" "}
        <button class="link" onClick={() => createEdge(...edge)}>
          Add {describeEdge(graph.value, [...edge, 1]).label}
        </button>
      </p>
    );
  }
  const isSearched = analysis.value.componentCount === 1 && graph.value.vertices.length <= LIMITS.maxMatrixVertices;
  return (
    <p class="hint">
      {isSearched
        ? "No new edge of weight 1 lowers λ₂."
        : `The search needs a connected graph of up to ${LIMITS.maxMatrixVertices} vertices.`}
    </p>
  );
}

/** The buttons that close the editor and use its graph. */
function ExitButtons() {
  const pair = pinnedPair.value;
  const isEmpty = graph.value.edges.length === 0;
  // The step "graph" is before densifying, so the walkers converge on the commute time that the editor displays.
  const openWalkers = () =>
    setView({ panel: "walkers", step: "graph", selection: pair && { kind: "pair", a: pair[0], b: pair[1] } });
  return (
    <div class="editor-exits workbench-only">
      <button disabled={isEmpty} onClick={openWalkers}>
        Walk on it
      </button>
      <button disabled={isEmpty} onClick={() => setView({ panel: undefined, step: "result" })}>
        Densify it
      </button>
    </div>
  );
}

function EditorContent() {
  const { matrices, suggestion } = settings.value;
  return (
    <div class="stack editor-panel">
      {drawn.value ? (
        <div class="stack">
          <PairSummary />
          <div class="row">
            <Toggle label="Show W, L and L⁺" value={matrices} onChange={(isOn) => setSettings({ matrices: isOn })} />
            <Toggle
              label="Find an edge that lowers λ₂"
              value={suggestion}
              onChange={(isOn) => setSettings({ suggestion: isOn })}
            />
          </div>
          {suggestion && <Suggestion />}
          {matrices && isNarrowScreen.value && <Matrices />}
          <ExitButtons />
        </div>
      ) : (
        <div class="row">
          <p>Change a small graph by hand, and watch resistance, commute time and λ₂ follow each edit.</p>
          {undoHistory.value.redoStack.length > 0 && <HistoryButton direction="redo" />}
        </div>
      )}
      <StartChooser />
    </div>
  );
}

/** What an embedded page, which has no drawer, displays below the picture. */
function EmbeddedMetrics() {
  if (!drawn.value) return null;
  return (
    <div class="editor-panel">
      <EditorMetrics />
      {settings.value.matrices && isNarrowScreen.value && <Matrices />}
    </div>
  );
}

export const EDITOR_PANEL: Panel = {
  name: "editor",
  title: "Edit",
  Content: EditorContent,
  Overlay: EmbeddedMetrics,
  ownsSelection: true,
  /** Until a graph is chosen, the panes still display the data. */
  get Picture() {
    return drawn.value && EditorPicture;
  },
};
