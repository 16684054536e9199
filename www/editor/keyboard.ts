// The keyboard's commands. The sheet is one tab stop, and the arrow keys move the focus within it.
import { computed, signal } from "@preact/signals";
import { activateItem, applyHistoryStep, createVertex, deleteItem, findItem, items, scaleItem } from "./actions";
import { selectedItem, selectItem, tool } from "./actions";
import { findFreePosition, type GraphItem, moveVertex } from "./graph";
import { cancelGesture } from "./pointer";
import { graph, setDraft } from "./store";

export const KEYBOARD_HELP =
  "←→ vertices, ↑↓ edges, Shift moves. N: new vertex. E or P on two vertices: join or pin. + −: reweight. Delete.";

/** The distance that one key press moves a vertex. */
const MOVE_STEP = 20;
const ARROW_DIRECTIONS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The key of the item that last had the focus, and the vertex whose edges ↑ and ↓ visit. */
const cursor = signal<{ key?: string; vertex: number }>({ vertex: 0 });

const cursorVertex = computed(() => Math.min(cursor.value.vertex, graph.value.vertices.length - 1));

/** The sheet's tab stop. If its item is deleted, a vertex takes over. */
export const focusedItem = computed(() => findItem(cursor.value.key) ?? items.value[cursorVertex.value]);

export function focusItem(item: GraphItem | undefined): void {
  if (item) cursor.value = { key: item.key, vertex: item.b === cursorVertex.value ? item.b : item.a };
}

function moveFocus(current: GraphItem, [dx, dy]: [number, number]): void {
  const vertex = cursorVertex.value;
  const vertexCount = graph.value.vertices.length;
  if (dx) return focusItem(items.value[(vertex + dx + vertexCount) % vertexCount]);
  const incidentItems = items.value.filter(({ a, b }) => a === vertex || b === vertex);
  focusItem(incidentItems.at((incidentItems.indexOf(current) - dy) % incidentItems.length));
}

/** Executes the command of `key` on `item`, and returns whether there is one. */
function executeItemCommand({ key, shiftKey }: KeyboardEvent, item: GraphItem): boolean {
  const direction = ARROW_DIRECTIONS[key];
  const vertex = item.b === undefined ? graph.value.vertices[item.a] : undefined;
  if (direction && shiftKey && vertex) {
    // The draft is committed when the key is released.
    const position = { x: vertex.x + MOVE_STEP * direction[0], y: vertex.y + MOVE_STEP * direction[1] };
    setDraft(moveVertex(graph.value, item.a, position));
  } else if (direction) moveFocus(item, direction);
  else if (key === "Enter" || key === " ") activateItem(item, tool.value);
  else if (key.toLowerCase() === "e") activateItem(item, "draw");
  else if (key.toLowerCase() === "p") activateItem(item, "pin");
  else if (key === "+" || key === "=") scaleItem(item, 2);
  else if (key === "-") scaleItem(item, 0.5);
  else if (key === "Delete" || key === "Backspace") deleteItem(item);
  else return false;
  return true;
}

/** Handles a key press while the focus is in the sheet. */
export function handleSheetKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const item = focusedItem.value;
  if (event.key.toLowerCase() === "n") {
    const origin = graph.value.vertices[cursorVertex.value] ?? { x: 0, y: 0 };
    focusItem(createVertex(findFreePosition(graph.value, origin)));
  } else if (!item || !executeItemCommand(event, item)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Handles undo, redo, Delete and Escape wherever the focus is, except in a text field or a dialog. */
export function handlePageKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, shiftKey } = event;
  if ((event.target as Element).closest("dialog, textarea, input:not([type=range], [type=radio], [type=checkbox])"))
    return;
  const shortcut = ctrlKey || metaKey ? key.toLowerCase() : undefined;
  if (shortcut === "z" || shortcut === "y") {
    cancelGesture();
    applyHistoryStep(shortcut === "y" || shiftKey ? "redo" : "undo");
  } else if (selectedItem.value && (key === "Delete" || key === "Backspace")) deleteItem(selectedItem.value);
  else if (selectedItem.value && key === "Escape") selectItem();
  else return;
  event.preventDefault();
  event.stopPropagation();
}
