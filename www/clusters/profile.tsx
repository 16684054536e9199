// The columns in which a set of rows differs most from all other rows.
import type { Contrast, ProfileSummary } from "#core";
import { PointButtons } from "../distances/identity";
import { formatCount } from "../format";
import { result } from "../state";
import "./panel.css";

/** The shift at which a bar reaches its maximum length. */
const MAX_BAR_SHIFT = 3;

function ContrastRow({ contrast, size }: { contrast: Contrast; size: number }) {
  const { column, answer: level, inside, outside, shift } = contrast;
  const width = `${Math.min(50, (50 * Math.abs(shift)) / MAX_BAR_SHIFT)}%`;
  return (
    <tr>
      <th scope="row">
        {column}
        {level != null && inside.cells > 0 && <strong> {level}</strong>}
        {inside.cells < size && (
          <small class="hint">{inside.cells ? `from ${formatCount(inside.cells)} real cells` : "no real cell"}</small>
        )}
      </th>
      <td class="shift">
        {shift !== 0 && (
          <span
            role="img"
            aria-label={shift > 0 ? "higher" : "lower"}
            style={{ width, [shift > 0 ? "left" : "right"]: "50%" }}
          />
        )}
      </td>
      <td>{inside.text}</td>
      <td class="hint" title={`From ${formatCount(outside.cells)} real cells`}>
        {outside.text}
      </td>
    </tr>
  );
}

export function ProfileTable({ size, contrasts, typical }: ProfileSummary) {
  const renderRows = (isMeasured: boolean) =>
    contrasts
      .filter((contrast) => contrast.isMeasured === isMeasured)
      .map((contrast) => <ContrastRow contrast={contrast} size={size} />);
  const measuredRows = renderRows(true);
  const unmeasuredRows = renderRows(false);
  return (
    <>
      {contrasts.length === 0 && Boolean(result.value?.columnNames.length) && (
        <p class="hint">No single column sets it apart.</p>
      )}
      {contrasts.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Column</th>
              <th>lower · higher</th>
              <th>Here</th>
              <th>Others</th>
            </tr>
          </thead>
          <tbody>
            {measuredRows}
            {unmeasuredRows.length > 0 && (
              <tr class="unmeasured">
                <td colSpan={4}>Columns that the method did not see</td>
              </tr>
            )}
            {unmeasuredRows}
          </tbody>
        </table>
      )}
      <PointButtons vertices={typical} title="Typical" />
    </>
  );
}
