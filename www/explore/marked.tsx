// The inspector for a set of points that was selected with the lasso or in the legend.
import type { Subset } from "#core";
import { ProfileTable } from "../clusters/profile";
import { QueryError } from "../engine/query-error";
import { useFileSaver } from "../engine/saving";
import { querySession, useQuery } from "../engine/session";
import { formatRowCount, formatPercent } from "../format";
import { result } from "../state";
import { LabelForm } from "./labels";
import { openTable } from "./table";

export function MarkedInspector({ vertices }: { vertices: Subset }) {
  const { value, error } = useQuery("computeProfile", vertices);
  const { save, failure } = useFileSaver();
  const saveProfile = () => save("selection_profile.csv", "text/csv", () => querySession("exportProfile", vertices));
  return (
    <div class="stack">
      {error && <QueryError text={error} />}
      {value && (
        <section class="stack cluster">
          <h3>
            {formatRowCount(value.size)}{" "}
            <span class="hint">{formatPercent(value.size / (result.value?.summary.points ?? 1))} of all</span>
          </h3>
          <ProfileTable {...value} />
        </section>
      )}
      <div class="row">
        <button onClick={openTable}>Show in the table</button>
        <button onClick={saveProfile}>Export profile</button>
      </div>
      {failure}
      <LabelForm vertices={vertices} />
    </div>
  );
}
