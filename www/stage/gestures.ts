// Pointer, wheel and keyboard input on a pane: pan, zoom, pinch, select, lasso, add and erase.
import { addPoint, erasePoints, type Picked, type Source } from "#core";
import { generated, setGenerated, setView, source, view } from "../state";
import { stageExtension } from "./extension";
import { fitAll, frozenBounds, hoveredPoint, lasso, paneSize, tool } from "./panes";
import type { Surface } from "./surface";

type Pixel = [number, number];

/** The zoom factor of one key press or button click. */
export const ZOOM_STEP = 1.5;

// These lengths are in CSS pixels.
/** How far the pointer may move during a click. */
const CLICK_TOLERANCE = 5;
/** How far a finger may move during a tap. */
const TAP_TOLERANCE = 10;
/** The distance between the points that a stroke of the "add" tool creates. */
const STROKE_SPACING = 12;
/** How far a click may miss a point, if the open panel picks only points. */
const PANEL_PICK_TOLERANCE = 30;
const ERASER_RADIUS = 14;
const KEY_PAN_DISTANCE = 40;

const getDistance = (a: Pixel, b: Pixel) => Math.hypot(b[0] - a[0], b[1] - a[1]);
const getMidpoint = (a: Pixel, b: Pixel): Pixel => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
const getPaneCentre = () => getMidpoint([0, 0], paneSize.peek());

function moveCamera(surface: Surface, from: Pixel, to: Pixel, zoomFactor = 1): void {
  const offset: Pixel = [to[0] - from[0], to[1] - from[1]];
  const camera = surface.canvas?.panAndZoom(surface.getViewState(), ...from, ...offset, zoomFactor);
  if (camera) setView({ camera });
}

export function zoomAtCentre(surface: Surface, factor: number): void {
  moveCamera(surface, getPaneCentre(), getPaneCentre(), factor);
}

const isEditing = () => tool.peek() === "add" || tool.peek() === "erase";
/** While the user labels points, a click selects a point, and never an edge or a pair. */
const isLabelling = () => view.peek().panel === "labels" || tool.peek() === "lasso";
const getPickMode = () => stageExtension.peek()?.getPickMode?.();

/** Selecting a second point creates a pair, and selecting the same point again deselects it. */
function updateSelection(picked: Picked | undefined): void {
  const previous = view.peek().selection;
  if (!picked) return setView(previous ? { selection: undefined } : { marked: undefined });
  const isSingle = getPickMode() ? getPickMode() === "point" : view.peek().table && picked.kind === "point";
  if (isLabelling() || isSingle) return setView({ selection: picked });
  if (picked.kind !== "point" || previous?.kind !== "point") return setView({ selection: picked });
  setView({ selection: previous.a === picked.a ? undefined : { kind: "pair", a: previous.a, b: picked.a } });
}

/** Samples the segment between `from` and `to` densely enough that the eraser misses nothing on it. */
function sampleSegment(from: Pixel, to: Pixel): Pixel[] {
  const stepCount = Math.ceil((2 * getDistance(from, to)) / ERASER_RADIUS) || 1;
  return Array.from({ length: stepCount + 1 }, (_, step) => {
    const fraction = step / stepCount;
    return [from[0] + fraction * (to[0] - from[0]), from[1] + fraction * (to[1] - from[1])];
  });
}

/** Adds a point at `to`, or erases the points between `from` and `to`, depending on the tool. */
function editPoints(surface: Surface, to: Pixel, from = to): void {
  const settings = generated.peek();
  const { canvas, displayedSource } = surface;
  const viewState = surface.getViewState();
  if (!settings || !canvas || !displayedSource || !("generated" in displayedSource)) return;
  if (!frozenBounds.peek()) setView({ bounds: surface.paintedFrame.peek()?.metadata.bounds });
  if (tool.peek() === "add") {
    const [x = 0, y = 0] = canvas.toDataCoordinates(viewState, ...to);
    return setGenerated(addPoint(settings, x, y));
  }
  const pixels = sampleSegment(from, to);
  const vertices = pixels.flatMap((pixel) => [...canvas.findVerticesNear(viewState, ...pixel, ERASER_RADIUS)]);
  const edited = erasePoints(settings, displayedSource.generated, Uint32Array.from(vertices));
  const hasChanged = edited.erased.length > settings.erased.length || edited.added.length < settings.added.length;
  if (hasChanged) setGenerated(edited);
}

function handleKeyDown(surface: Surface, event: KeyboardEvent): void {
  const [x, y] = getPaneCentre();
  const panBy = (dx: number, dy: number) =>
    moveCamera(surface, [x, y], [x + dx * KEY_PAN_DISTANCE, y + dy * KEY_PAN_DISTANCE]);
  const pickNearestPoint = () => surface.canvas?.pickPoint(surface.getViewState(), x, y, Infinity);
  const actions: Record<string, () => void> = {
    ArrowLeft: () => panBy(1, 0),
    ArrowRight: () => panBy(-1, 0),
    ArrowUp: () => panBy(0, 1),
    ArrowDown: () => panBy(0, -1),
    "+": () => zoomAtCentre(surface, ZOOM_STEP),
    "=": () => zoomAtCentre(surface, ZOOM_STEP),
    "-": () => zoomAtCentre(surface, 1 / ZOOM_STEP),
    "0": fitAll,
    Enter: () => (isEditing() ? editPoints(surface, [x, y]) : updateSelection(pickNearestPoint())),
    e: () => updateSelection(surface.canvas?.pickNearestEdge(surface.getViewState(), x, y)),
    Escape: () => updateSelection(undefined),
  };
  const action = actions[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

/** Handles the input events on `host` until `signal` aborts. */
export function addGestureListeners(host: HTMLElement, surface: Surface, signal: AbortSignal): void {
  /** The last position of each pressed pointer, by its ID. */
  const pointers = new Map<number, Pixel>();
  /** Where the press began, for as long as it can still be a click. */
  let pressPixel: Pixel | undefined;
  /** Where the stroke last edited. A pinch has no stroke, even after one finger is lifted. */
  let strokePixel: Pixel | undefined;
  let sourceBeforeStroke: Source | undefined;

  function addListener<Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ): void {
    host.addEventListener(type, listener, { signal, passive: false });
  }
  function getPixel(event: MouseEvent): Pixel {
    const { left, top } = host.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }
  function pickAtPointer(event: PointerEvent): Picked | undefined {
    const tolerance = event.pointerType === "touch" ? 8 : 1.5;
    if (getPickMode())
      return surface.canvas?.pickPoint(surface.getViewState(), ...getPixel(event), PANEL_PICK_TOLERANCE);
    if (isLabelling()) return surface.canvas?.pickPoint(surface.getViewState(), ...getPixel(event), tolerance + 6);
    return surface.canvas?.pickPointOrEdge(surface.getViewState(), ...getPixel(event), tolerance);
  }
  function updateHover(event: PointerEvent): void {
    const picked = isEditing() ? undefined : pickAtPointer(event);
    host.classList.toggle("over-mark", picked !== undefined);
    const hasTooltip = picked?.kind === "point" && surface.paneId === "current";
    hoveredPoint.value = hasTooltip ? { vertex: picked.a, pixel: getPixel(event) } : undefined;
  }

  addListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    host.setPointerCapture(event.pointerId);
    hoveredPoint.value = lasso.value = undefined;
    pointers.set(event.pointerId, getPixel(event));
    if (pointers.size === 1) {
      pressPixel = strokePixel = getPixel(event);
      sourceBeforeStroke = source.peek();
      if (tool.peek() === "lasso" || (event.shiftKey && !isEditing()))
        lasso.value = { paneId: surface.paneId, path: [pressPixel] };
      return;
    }
    // A second finger makes this a pinch, so any edit by the first is undone.
    if (strokePixel && sourceBeforeStroke && isEditing()) source.value = sourceBeforeStroke;
    pressPixel = strokePixel = undefined;
  });
  addListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = getPixel(event);
    if (!from) return updateHover(event);
    const tolerance = event.pointerType === "touch" ? TAP_TOLERANCE : CLICK_TOLERANCE;
    if (pressPixel && getDistance(pressPixel, to) < tolerance) return;
    if (pressPixel && tool.peek() === "add") editPoints(surface, pressPixel);
    pressPixel = undefined;
    const otherPointer = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    if (otherPointer) {
      const zoomFactor = getDistance(to, otherPointer) / Math.max(1, getDistance(from, otherPointer));
      moveCamera(surface, getMidpoint(from, otherPointer), getMidpoint(to, otherPointer), zoomFactor);
    } else if (lasso.value) {
      lasso.value = { ...lasso.value, path: [...lasso.value.path, to] };
    } else if (!isEditing() || !strokePixel) {
      moveCamera(surface, from, to);
    } else if (tool.peek() === "erase" || getDistance(strokePixel, to) > STROKE_SPACING) {
      editPoints(surface, to, strokePixel);
      strokePixel = to;
    }
  });
  addListener("pointerup", (event) => {
    const path = lasso.peek()?.path;
    lasso.value = undefined;
    if (!pointers.delete(event.pointerId)) return;
    if (pressPixel) return isEditing() ? editPoints(surface, pressPixel) : updateSelection(pickAtPointer(event));
    if (!path) return;
    const marked = surface.canvas?.findVerticesInside(surface.getViewState(), Float32Array.from(path.flat()));
    setView({ marked, selection: undefined });
  });
  addListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    lasso.value = undefined;
  });
  addListener("pointerleave", () => (hoveredPoint.value = undefined));
  addListener("wheel", (event) => {
    // In an iframe, the wheel without a modifier key scrolls the embedding page.
    if (view.peek().embed && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    hoveredPoint.value = undefined;
    // A pinch on a trackpad arrives as wheel events with `ctrlKey`, in much smaller steps.
    const deltaPixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    const zoomExponent = Math.min(1, Math.max(-1, -deltaPixels / 400));
    moveCamera(surface, getPixel(event), getPixel(event), 2 ** zoomExponent);
  });
  addListener("keydown", (event) => handleKeyDown(surface, event));
}
