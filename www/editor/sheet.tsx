// The SVG on which the graph is drawn. Its scale depends only on its size, so that no edit moves anything else.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatNumber } from "../format";
import { activateItem, anchorTool, items, selectedItem, tool } from "./actions";
import { analysis, suggestedEdge } from "./analysis";
import { getShortName, type GraphItem, LIMITS, type Position } from "./graph";
import { focusedItem, focusItem, handleSheetKey, KEYBOARD_HELP } from "./keyboard";
import { cancelGesture, createPointerHandlers, previewLine, type SheetGeometry } from "./pointer";
import { commitDraft, graph, pinnedPair, structure } from "./store";

/** The pixels around the area of valid positions, in which a vertex at its border still fits. */
const MARGIN = 20;
/** Above these counts, only the selected or pinned items have a label. */
const MAX_LABELLED_VERTICES = 60;
const MAX_LABELLED_EDGES = 40;
/** Above this count, vertices are drawn smaller. */
const MAX_FULL_SIZE_VERTICES = 26;

/** Positions are props, so that a drag renders only the vertex and its edges again. */
interface ItemProps extends SheetGeometry {
  item: GraphItem;
  position?: Position;
}

function toPixel(position: Position | undefined, scale: number): Position {
  return { x: scale * (position?.x ?? 0), y: -scale * (position?.y ?? 0) };
}

function getLineProps(start: Position | undefined, end: Position | undefined, scale: number) {
  const { x: x1, y: y1 } = toPixel(start, scale);
  const { x: x2, y: y2 } = toPixel(end, scale);
  return { x1, y1, x2, y2 };
}

function computeVertexRadius(scale: number, vertexCount: number): number {
  const fullRadius = Math.min(17, 9 + 11 * scale);
  if (vertexCount > MAX_LABELLED_VERTICES) return 0.4 * fullRadius;
  return vertexCount > MAX_FULL_SIZE_VERTICES ? 0.7 * fullRadius : fullRadius;
}

function getItemProps(item: GraphItem) {
  return {
    role: "button",
    // SVG attributes are case-sensitive.
    tabindex: item.key === focusedItem.value?.key ? 0 : -1,
    "aria-pressed": item.key === selectedItem.value?.key,
    "data-key": item.key,
    onFocus: () => focusItem(item),
    // Assistive technology may click without any pointer events.
    onClick: (event: MouseEvent) => event.detail === 0 && activateItem(item, tool.value),
  } as const;
}

function Edge({ item, position, end, scale, vertexRadius, current }: ItemProps & { end?: Position; current: number }) {
  const { edges } = structure.value;
  const { weight = 1, label } = item;
  const line = getLineProps(position, end, scale);
  const width = (vertexRadius / 6) * Math.max(0.35, Math.min(4, Math.sqrt(weight)));
  const props = getItemProps(item);
  const hasLabel = props["aria-pressed"] || (weight !== 1 && edges.length <= MAX_LABELLED_EDGES);
  // The label is beside the edge, and off its centre, where the diagonals of a clique cross.
  const [dx, dy] = [line.x2 - line.x1, line.y2 - line.y1];
  const offset = ((dx < 0 ? -1 : 1) * (13 + width / 2)) / (Math.hypot(dx, dy) || 1);
  return (
    <g class="edge" aria-label={`${label}, weight ${formatNumber(weight)}`} {...props}>
      <line class="halo" {...line} />
      <line class="stroke" {...line} stroke-width={width} style={{ "--current": `${100 * Math.sqrt(current)}%` }} />
      {hasLabel && (
        <text class="outer" x={line.x1 + 0.44 * dx + offset * dy} y={line.y1 + 0.44 * dy - offset * dx}>
          {formatNumber(weight)}
        </text>
      )}
    </g>
  );
}

function Vertex({ item, position, scale, vertexRadius }: ItemProps) {
  const name = getShortName(structure.value, item.a);
  const { x, y } = toPixel(position, scale);
  const isPinned = pinnedPair.value?.includes(item.a);
  const isInside = vertexRadius >= 9 && name.length <= 2;
  return (
    <g
      class="vertex"
      transform={`translate(${x} ${y})`}
      aria-label={isPinned ? `${item.label}, pinned` : item.label}
      data-pinned={isPinned || undefined}
      {...getItemProps(item)}
    >
      <circle class="halo" r={vertexRadius + 5} />
      <circle class="disc" r={vertexRadius} />
      <text class={isInside ? "inner" : "outer"} y={isInside ? 0 : -vertexRadius - 8}>
        {name}
      </text>
    </g>
  );
}

/** The suggested edge, and the line that follows the pointer. */
function GuideLines({ scale }: { scale: number }) {
  const { vertices } = graph.value;
  const suggested = suggestedEdge.value;
  const line = suggested && getLineProps(vertices[suggested[0]], vertices[suggested[1]], scale);
  const preview = previewLine.value;
  return (
    <g aria-hidden="true">
      {line && (
        <g class="suggestion">
          <line class="halo" {...line} />
          <line {...line} />
          <g transform={`translate(${0.6 * line.x1 + 0.4 * line.x2} ${0.6 * line.y1 + 0.4 * line.y2})`}>
            <circle r={10} />
            <path d="M-5 0H5M0-5V5" />
          </g>
        </g>
      )}
      {preview && <line class="preview" {...getLineProps(vertices[preview.vertex], preview.end, scale)} />}
    </g>
  );
}

export function Sheet() {
  const svgRef = useRef<SVGSVGElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const host = svgRef.current?.parentElement;
    if (!host) return;
    const measureHost = () => setSize({ width: host.clientWidth, height: host.clientHeight });
    const observer = new ResizeObserver(measureHost);
    observer.observe(host);
    measureHost();
    return () => {
      observer.disconnect();
      cancelGesture();
    };
  }, []);

  // The focus follows the tab stop, also when this render removes the focused element.
  const hadFocus = svgRef.current?.contains(document.activeElement);
  const focusedKey = focusedItem.value?.key;
  useLayoutEffect(() => {
    if (hadFocus) (svgRef.current?.querySelector<SVGElement>('[tabindex="0"]') ?? svgRef.current)?.focus();
  }, [focusedKey]);

  const { maxX, maxY } = LIMITS;
  const { vertices } = graph.value;
  const vertexCount = vertices.length;
  const scale = Math.max(0.01, Math.min((width / 2 - MARGIN) / maxX, (height / 2 - MARGIN) / maxY));
  const geometry = { scale, vertexRadius: computeVertexRadius(scale, vertexCount) };
  const currents = new Map(analysis.value.pair?.currents.map(([a, b, current]) => [`${a} ${b}`, current]));
  const getCurrent = ({ a, b = a }: GraphItem) => currents.get(`${Math.min(a, b)} ${Math.max(a, b)}`) ?? 0;
  const [halfWidth, halfHeight] = [scale * maxX + MARGIN - 1, scale * maxY + MARGIN - 1];
  return (
    <div class="sheet">
      <svg
        ref={svgRef}
        viewBox={`${-width / 2} ${-height / 2} ${width} ${height}`}
        role="application"
        aria-label="The graph to edit"
        aria-description={KEYBOARD_HELP}
        tabindex={vertexCount ? -1 : 0}
        data-tool={anchorTool.value ?? tool.value}
        data-dense={vertexCount > MAX_LABELLED_VERTICES || undefined}
        style={{ "--vertex-radius": `${geometry.vertexRadius}px` }}
        onKeyDown={handleSheetKey}
        onKeyUp={({ key }) => key.startsWith("Arrow") && commitDraft()}
        onFocusOut={commitDraft}
        {...createPointerHandlers(geometry)}
      >
        <rect x={-halfWidth} y={-halfHeight} width={2 * halfWidth} height={2 * halfHeight} rx={10} />
        <g>
          {items.value.slice(vertexCount).map((item) => (
            <Edge
              key={item.key}
              item={item}
              position={vertices[item.a]}
              end={vertices[item.b ?? item.a]}
              current={getCurrent(item)}
              {...geometry}
            />
          ))}
        </g>
        <GuideLines scale={scale} />
        <g>
          {items.value.slice(0, vertexCount).map((item) => (
            <Vertex key={item.key} item={item} position={vertices[item.a]} {...geometry} />
          ))}
        </g>
      </svg>
      {vertexCount === 0 && <p class="hint empty">Choose Draw, and click or tap here to add a vertex.</p>}
    </div>
  );
}
