// The section of the export dialog for distances.
import type { DistanceQuery, GraphStage } from "#core";
import { useState } from "preact/hooks";
import { SegmentedControl, Select } from "../controls";
import { useFileSaver } from "../engine/saving";
import { querySession } from "../engine/session";
import { result, view } from "../state";
import { selectedDistance, DistanceSelect, getDistanceSlug } from "./choice";
import { GRAPH_STAGE_LABELS } from "./comparison";

const EXPORT_QUERIES: Record<string, [title: string, query: DistanceQuery]> = {
  "all-pairs": ["All pairs", "allPairs"],
  edges: ["The ends of every edge", "edges"],
  nearest: ["Each point’s 10 nearest", { nearest: 10 }],
  embedding: ["Commute-time embedding, 10-D", { embedding: 10 }],
};

export function DistanceExports() {
  const [graphStage, setGraphStage] = useState<GraphStage>("after");
  const [selectedKey, setSelectedKey] = useState("all-pairs");
  const [note, setNote] = useState<string>();
  const { save, pending, failure } = useFileSaver();
  const selection = view.value.selection;
  const queries = { ...EXPORT_QUERIES };
  if (selection?.kind === "point") queries["from-point"] = ["From the selected point", { from: selection.a }];
  const queryKey = selectedKey in queries ? selectedKey : "all-pairs";

  function saveDistances(extension: "csv" | "npy") {
    const slug = queryKey === "embedding" ? "commute" : getDistanceSlug(selectedDistance.value);
    const fileName = `${slug}-${queryKey}-${graphStage}.${extension}`;
    const query = queries[queryKey]?.[1] ?? "allPairs";
    setNote(undefined);
    save(fileName, extension === "csv" ? "text/csv" : "application/octet-stream", async () => {
      const file = await querySession(
        "exportDistances",
        graphStage,
        selectedDistance.value,
        query,
        extension === "npy",
      );
      setNote(file.note);
      return file.bytes;
    });
  }

  const options = Object.fromEntries(Object.entries(queries).map(([key, [title]]) => [key, title]));
  return (
    <section class="stack distance-exports">
      <h3>Distances</h3>
      <Select label="List" value={queryKey} options={options} onChange={setSelectedKey} />
      <SegmentedControl label="Densifying" value={graphStage} options={GRAPH_STAGE_LABELS} onChange={setGraphStage} />
      {queryKey !== "embedding" && <DistanceSelect />}
      <div class="row">
        <button disabled={!result.value} onClick={() => saveDistances("csv")}>
          Distances as CSV
        </button>
        <button disabled={!result.value} onClick={() => saveDistances("npy")}>
          As NumPy .npy
        </button>
        <span role="status" class="hint">
          {pending ? "Measuring…" : note}
        </span>
      </div>
      {failure}
    </section>
  );
}
