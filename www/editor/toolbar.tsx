// The tools, undo and redo, and the controls of the selected vertex or edge.
import { SegmentedControl, Slider, useFocusReturn } from "../controls";
import { anchorTool, applyHistoryStep, deleteItem, scaleItem, selectedItem, selectTool } from "./actions";
import { type Tool, tool } from "./actions";
import { type GraphItem, LIMITS, setWeight } from "./graph";
import { KEYBOARD_HELP } from "./keyboard";
import { commitDraft, graph, setDraft, undoHistory } from "./store";

const TOOL_LABELS: Record<Tool, string> = { move: "Move", draw: "Draw", erase: "Erase", pin: "Pin" };
const TOOL_HINTS: Record<Tool, string> = {
  move: "Drag a vertex. Select an edge to change its weight.",
  draw: "Drag from one vertex to another for an edge. Click a space for a vertex.",
  erase: "Click a vertex or an edge to delete it.",
  pin: "Click the two vertices to measure between.",
};
const WEIGHT_STOPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100];

export function HistoryButton({ direction }: { direction: "undo" | "redo" }) {
  const label = direction === "undo" ? "Undo" : "Redo";
  // Unlike `disabled`, `aria-disabled` retains the focus when the stack becomes empty.
  return (
    <button
      class="quiet"
      aria-disabled={undoHistory.value[`${direction}Stack`].length === 0}
      title={direction === "undo" ? "Ctrl+Z" : "Ctrl+Shift+Z"}
      onClick={() => applyHistoryStep(direction)}
    >
      {label}
    </button>
  );
}

function SelectionControls({ item }: { item: GraphItem }) {
  const { a, b, weight = 1, label } = item;
  return (
    // The slider's events bubble here. A drag that ends where it began fires no `change`.
    <div
      ref={useFocusReturn<HTMLDivElement>()}
      class="context"
      role="group"
      aria-label={label}
      onChange={commitDraft}
      onPointerUp={commitDraft}
    >
      {b === undefined ? (
        <>
          <span class="name">Weights at {label}</span>
          <button aria-label="Halve the weights" onClick={() => scaleItem(item, 0.5)}>
            ÷ 2
          </button>
          <button aria-label="Double the weights" onClick={() => scaleItem(item, 2)}>
            × 2
          </button>
        </>
      ) : (
        <Slider
          label="Weight"
          value={weight}
          stops={WEIGHT_STOPS}
          limits={{ min: LIMITS.minWeight, max: LIMITS.maxWeight }}
          onChange={(next) => setDraft(setWeight(graph.value, a, b, next))}
        />
      )}
      <button onClick={() => deleteItem(item)}>Delete</button>
    </div>
  );
}

export function Toolbar() {
  const item = selectedItem.value;
  return (
    <div class="editor-toolbar">
      <SegmentedControl label="Tool" hideLabel options={TOOL_LABELS} value={tool.value} onChange={selectTool} />
      <div class="history">
        <HistoryButton direction="undo" />
        <HistoryButton direction="redo" />
      </div>
      {item && !anchorTool.value ? (
        <SelectionControls key={item.key} item={item} />
      ) : (
        <p class="context hint">
          {anchorTool.value ? (
            "Now choose the second vertex."
          ) : (
            <>
              <span class="pointer-help">{TOOL_HINTS[tool.value]}</span>
              <span class="keyboard-help">{KEYBOARD_HELP}</span>
            </>
          )}
        </p>
      )}
    </div>
  );
}
