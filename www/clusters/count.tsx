import { useId } from "preact/hooks";
import { useNumberField } from "../controls";
import { getLimits } from "../defaults";
import { ColouringSelect } from "../explore/colour";
import { formatClusterCount } from "../format";
import { generated, parameters, result, setParameters, view } from "../state";

/** Buttons for the cluster counts at which the clusters are stable. */
export function StableLevels() {
  const summary = result.value?.summary;
  if (!summary?.alternatives.length) return null;
  const counts = [...summary.alternatives, ...(result.value?.isCountStable ? [summary.clusters] : [])].sort(
    (a, b) => a - b,
  );
  return (
    <div class="stack levels" role="group" aria-label="Stable levels, coarse to fine">
      <span class="hint">Stable levels, coarse to fine</span>
      <span class="chips">
        {counts.map((clusters) => (
          <button
            key={clusters}
            aria-label={formatClusterCount(clusters)}
            aria-pressed={clusters === summary.clusters}
            onClick={() => setParameters({ clusters })}
          >
            {clusters}
          </button>
        ))}
      </span>
    </div>
  );
}

/** The control for the cluster count: an explicit number, or a suggestion with the other stable levels. */
export function ClusterCount() {
  const id = useId();
  const requestedCount = parameters.value.clusters;
  const summary = result.value?.summary;
  // Generated data has a known group count.
  const isKnownCount = requestedCount === generated.value?.groups;
  const setClusterCount = (clusters: number) => setParameters({ clusters });
  const { input, message } = useNumberField({
    value: requestedCount || summary?.clusters,
    limits: { ...getLimits("clusters"), min: 1 },
    isInteger: true,
    onChange: setClusterCount,
  });
  return (
    <>
      <div class="field">
        <label for={id}>How many</label>
        <span class="joined">
          <input id={id} {...input} min={1} />
          <button
            aria-pressed={requestedCount === 0}
            onClick={() => setClusterCount(requestedCount ? 0 : (summary?.clusters ?? 2))}
          >
            Suggest
          </button>
        </span>
      </div>
      {message}
      {summary?.isClear === false && <p class="hint">This data shows no clear clusters.</p>}
      {!isKnownCount && <StableLevels />}
      {view.value.embed && <ColouringSelect />}
    </>
  );
}
