// The panel that lists each cluster's name, size and profile.
import { useEffect, useState } from "preact/hooks";
import { QueryError } from "../engine/query-error";
import { useQuery } from "../engine/session";
import { setColouring, getVisibleGroupColour, Swatch } from "../explore/colour";
import { renameCluster, setNames } from "../explore/names";
import { formatCount, formatRowCount } from "../format";
import { colouring, highlightGroup } from "../stage/panes";
import { names, result } from "../state";
import { StableLevels } from "./count";
import { ProfileTable } from "./profile";

const MAX_LISTED_CLUSTERS = 30;

function ClusterNameInput({ cluster }: { cluster: number }) {
  const name = result.value?.clusterNames?.[cluster] ?? "";
  const [editedName, setEditedName] = useState<string>();
  useEffect(() => setEditedName(undefined), [name]);
  return (
    <input
      aria-label={`Name of cluster ${cluster}`}
      title="Name this cluster"
      placeholder={`Cluster ${cluster}`}
      maxLength={80}
      enterKeyHint="done"
      value={editedName ?? name}
      onInput={(event) => setEditedName(event.currentTarget.value)}
      onChange={(event) => renameCluster(cluster, event.currentTarget.value)}
    />
  );
}

/** Lists the names that match no cluster. They are retained until the user removes them. */
function UnmatchedNames() {
  const { unmatched = [], names: appliedNames } = result.value ?? {};
  const unmatchedNames = unmatched.flatMap((index) => appliedNames?.clusters?.[index] ?? []);
  if (!unmatchedNames.length) return null;
  const removeUnmatched = () =>
    setNames({ ...names.peek(), clusters: appliedNames?.clusters?.filter((entry) => !unmatchedNames.includes(entry)) });
  return (
    <p class="unmatched">
      No cluster now matches {unmatchedNames.map(({ name }) => `“${name}”`).join(", ")}. A name is kept, and comes back
      with its cluster.{" "}
      <button class="link" onClick={removeUnmatched}>
        Remove {unmatchedNames.length > 1 ? "them" : "it"}
      </button>
    </p>
  );
}

export function ClustersPanel() {
  const { value: profiles, error } = useQuery("getClusterProfiles", MAX_LISTED_CLUSTERS);
  if (!result.value) return null;
  const { summary, columnNames } = result.value;
  return (
    <div class="stack clusters">
      <StableLevels />
      <p class="hint">
        {columnNames.length > 0 &&
          "Each cluster’s means and shares, where they differ most from those of all other rows. "}
        Click a cluster’s title to name it.{" "}
        {colouring.value !== "cluster" && (
          <button class="link" onClick={() => setColouring("cluster")}>
            Colour the points by cluster
          </button>
        )}
      </p>
      <UnmatchedNames />
      {error && <QueryError text={error} />}
      {summary.clusterSizes.slice(0, MAX_LISTED_CLUSTERS).map((size, cluster) => (
        <section key={cluster} class="stack cluster" style={{ "--colour": getVisibleGroupColour("cluster", cluster) }}>
          <div class="cluster-title">
            <Swatch kind="cluster" group={cluster} />
            <ClusterNameInput cluster={cluster} />
            <button class="link" title="Single it out" onClick={() => highlightGroup("cluster", undefined, cluster)}>
              {formatRowCount(size)}
            </button>
          </div>
          {profiles?.[cluster] && <ProfileTable {...profiles[cluster]} />}
        </section>
      ))}
      {summary.clusters > MAX_LISTED_CLUSTERS && (
        <p class="hint">
          These are the largest {MAX_LISTED_CLUSTERS} of {formatCount(summary.clusters)}. Export has
          cluster_profiles.csv, with the others.
        </p>
      )}
    </div>
  );
}
