// The choice of a graph to start from.
import { buildStartingGraph, type DrawnGraph, type StartingGraph } from "#core";
import { useMemo } from "preact/hooks";
import { useFocusReturn } from "../controls";
import { querySession } from "../engine/session";
import { CancelledError, getErrorMessage } from "../errors";
import { formatCount } from "../format";
import { drawn, getSourceFileName, isCurrent, type Result, result, showNotice, source } from "../state";
import { selectTool } from "./actions";
import { LIMITS } from "./graph";
import { createEditorExperiment, createEditorView } from "./starts";
import { startEditing } from "./store";

const START_LABELS: Record<StartingGraph, string> = {
  path: "Path",
  barbell: "Barbell",
  lollipop: "Lollipop",
  "two-stars": "An edge that lowers λ₂",
  blank: "Blank sheet",
};

function Thumbnail({ graph: { vertices, edges } }: { graph: DrawnGraph }) {
  const formatPoint = (vertex: number) => `${vertices[vertex]?.x} ${-(vertices[vertex]?.y ?? 0)}`;
  return (
    <svg viewBox="-520 -250 1040 500" aria-hidden="true">
      {vertices.length === 0 && <rect x={-400} y={-200} width={800} height={400} rx={60} />}
      <path d={edges.map(([a, b]) => `M${formatPoint(a)}L${formatPoint(b)}`).join("")} />
      <path class="vertices" d={vertices.map((_, vertex) => `M${formatPoint(vertex)}h0`).join("")} />
    </svg>
  );
}

function StartButton({ name }: { name: StartingGraph }) {
  const graph = useMemo(() => buildStartingGraph(name), [name]);
  const handleClick = () => {
    selectTool(name === "blank" ? "draw" : "move");
    startEditing(createEditorExperiment(name));
  };
  return (
    <button onClick={handleClick}>
      <Thumbnail graph={graph} />
      {START_LABELS[name]}
    </button>
  );
}

async function editDisplayedGraph(displayed: Result): Promise<void> {
  try {
    const graph = { ...(await querySession("copyGraph")), fileName: getSourceFileName(displayed.source) };
    if (source.peek() !== displayed.source) return;
    const { parameters } = displayed;
    selectTool("move");
    startEditing({
      source: { drawn: graph },
      // The anchor method needs points, which the copy does not have.
      parameters: parameters.method === "anchor" ? { ...parameters, method: "dirichlet" } : parameters,
      view: createEditorView(graph, { matrices: graph.vertices.length <= LIMITS.maxMatrixVertices }),
    });
  } catch (error) {
    if (!(error instanceof CancelledError))
      showNotice(`This graph cannot be edited. ${getErrorMessage(error)}`, "error");
  }
}

function CopyButton({ displayed }: { displayed: Result }) {
  const buttonRef = useFocusReturn<HTMLButtonElement>();
  const vertexCount = displayed.summary.points;
  const edgeCount = displayed.summary.before.edges;
  const isSmall = vertexCount <= LIMITS.maxVertices && edgeCount <= LIMITS.maxEdges;
  return (
    <>
      <button
        ref={buttonRef}
        disabled={!isSmall || !isCurrent.value}
        onClick={() => void editDisplayedGraph(displayed)}
      >
        Edit the graph on screen
      </button>
      <p class="hint">
        The limit is {formatCount(LIMITS.maxVertices)} vertices and {formatCount(LIMITS.maxEdges)} edges. Before
        densifying, this one has {formatCount(vertexCount)} and {formatCount(edgeCount)}.
      </p>
    </>
  );
}

export function StartChooser() {
  return (
    <section class="stack editor-starts workbench-only">
      <h3>{drawn.value ? "Start again from" : "Start from"}</h3>
      <div>
        {(Object.keys(START_LABELS) as StartingGraph[]).map((name) => (
          <StartButton key={name} name={name} />
        ))}
      </div>
      {!drawn.value && result.value && <CopyButton displayed={result.value} />}
      <p class="hint">Undo or Back returns to what is here now.</p>
    </section>
  );
}
