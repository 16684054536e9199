// Mouse, pen and touch gestures on the sheet.
import { signal } from "@preact/signals";
import { activateItem, anchorTool, createEdge, createVertex, findItem, pinPair, selectedItem } from "./actions";
import { selectItem, tool } from "./actions";
import { suggestedEdge } from "./analysis";
import { clampPosition, describeVertex, moveVertex, type Position } from "./graph";
import { commitDraft, graph, setDraft } from "./store";

/** The distance in pixels beyond which a press is a drag. */
const DRAG_THRESHOLD = 6;
/** The distance in pixels outside a vertex within which a press still hits it. */
const HIT_MARGIN = { touch: 10, mouse: 3 };

/** The size of the sheet's contents, in pixels. */
export interface SheetGeometry {
  /** Pixels per unit of position. */
  scale: number;
  vertexRadius: number;
}

interface Press {
  pointerId: number;
  position: Position;
  target: Element;
  /** The key of the pressed vertex, and its position at that time. */
  vertex?: Position & { key: string };
  isDrag: boolean;
}

type SheetEvent = PointerEvent & { currentTarget: SVGSVGElement };

let press: Press | undefined;

/** The line from a vertex to the pointer, while an edge is being drawn or a pair pinned. */
export const previewLine = signal<{ vertex: number; end: Position }>();

export function createPointerHandlers({ scale, vertexRadius }: SheetGeometry) {
  function getPosition({ currentTarget, clientX, clientY }: SheetEvent): Position {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    return { x: (clientX - left - width / 2) / scale, y: (top + height / 2 - clientY) / scale };
  }

  const measurePixels = (first: Position, second: Position) =>
    scale * Math.hypot(first.x - second.x, first.y - second.y);

  /** Finds the nearest vertex, since the hit areas of a dense graph overlap. */
  function findVertex(event: SheetEvent): number | undefined {
    const position = getPosition(event);
    const distances = graph.value.vertices.map((vertex) => measurePixels(vertex, position));
    const minDistance = Math.min(...distances);
    const margin = HIT_MARGIN[event.pointerType === "touch" ? "touch" : "mouse"];
    return minDistance <= vertexRadius + margin ? distances.lastIndexOf(minDistance) : undefined;
  }

  function onPointerDown(event: SheetEvent): void {
    if (!event.isPrimary || event.button !== 0) return;
    // Blurring commits a typed weight to the edge that is still selected.
    (document.activeElement as HTMLElement | null)?.blur();
    const index = findVertex(event) ?? -1;
    const pressed = graph.value.vertices[index];
    const vertex = pressed && { ...pressed, key: describeVertex(graph.value, index).key };
    const target = event.target as Element;
    press = { pointerId: event.pointerId, position: getPosition(event), target, vertex, isDrag: false };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function onPointerMove(event: SheetEvent): void {
    if (press?.pointerId !== event.pointerId) return;
    const position = getPosition(event);
    press.isDrag ||= measurePixels(position, press.position) > DRAG_THRESHOLD;
    const item = findItem(press.vertex?.key);
    if (!press.isDrag || !press.vertex || !item) return;
    if (tool.value === "move") {
      const x = press.vertex.x + position.x - press.position.x;
      const y = press.vertex.y + position.y - press.position.y;
      setDraft(moveVertex(graph.value, item.a, { x, y }));
    } else if (tool.value !== "erase") {
      const end = graph.value.vertices[findVertex(event) ?? -1] ?? clampPosition(position);
      previewLine.value = { vertex: item.a, end };
    }
  }

  function completeClick({ vertex, target, position }: Press): void {
    const item = findItem(vertex?.key ?? target.closest<SVGElement>(".edge")?.dataset.key);
    if (item) activateItem(item, tool.value);
    else if (target.closest(".suggestion") && suggestedEdge.value) createEdge(...suggestedEdge.value);
    else if (tool.value === "draw") createVertex(position, anchorTool.value && selectedItem.value?.a);
    else selectItem();
  }

  function completeLine(start: number, event: SheetEvent): void {
    const end = findVertex(event);
    if (end === start) return;
    if (end !== undefined) (tool.value === "draw" ? createEdge : pinPair)(start, end);
    else if (tool.value === "draw") createVertex(getPosition(event), start);
  }

  function onPointerUp(event: SheetEvent): void {
    if (press?.pointerId !== event.pointerId) return;
    if (!press.isDrag) completeClick(press);
    else if (previewLine.value) completeLine(previewLine.value.vertex, event);
    else commitDraft();
    cancelGesture();
  }

  return {
    onPointerDown,
    onPointerMove,
    onPointerUp,
    onPointerCancel: ({ pointerId }: PointerEvent) => pointerId === press?.pointerId && cancelGesture(),
    // A click does not focus the sheet, so the arrow keys still step through a tour.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
  };
}

/** Ends the gesture in progress, and discards its draft. */
export function cancelGesture(): void {
  press = previewLine.value = undefined;
  setDraft();
}
