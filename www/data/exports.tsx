import type { ResultFile } from "#core";
import { useFileSaver } from "../engine/saving";
import { querySession } from "../engine/session";
import { result } from "../state";

const RESULT_FILES: [name: ResultFile, mediaType: string, description: string][] = [
  ["nodes.csv", "text/csv", "Your rows as typed, each with its cluster, and your names and labels."],
  ["cluster_profiles.csv", "text/csv", "Each cluster’s means, shares and typical rows."],
  ["edges.csv", "text/csv", "Every edge, with its weight before and after."],
  ["graph.graphml", "application/graphml+xml", "The densified graph, for networkx, igraph or Gephi."],
];

export function DataExports() {
  const { save, pending, failure } = useFileSaver();
  const createBlob = async (name: ResultFile) => new Blob((await querySession("exportResultFile", name)) as BlobPart[]);
  return (
    <section class="stack">
      <h3>Data</h3>
      {RESULT_FILES.map(([name, mediaType, description]) => (
        <div class="result-file" key={name}>
          <button disabled={!result.value} onClick={() => save(name, mediaType, () => createBlob(name))}>
            {name}
          </button>
          <span class="hint">{pending === name ? "Writing…" : description}</span>
        </div>
      ))}
      {failure}
    </section>
  );
}
