// The panel in which the user labels a few points, from which the labels propagate to all others.
import { type SpreadReport, type Subset, createSubset } from "#core";
import { useState } from "preact/hooks";
import { CloseButton, Toggle } from "../controls";
import { PointButtons, PointHeader } from "../distances/identity";
import { RowCells } from "../distances/point";
import { QueryError } from "../engine/query-error";
import { useQuery } from "../engine/session";
import { formatCount, formatRowCount } from "../format";
import { marked, selection, tool } from "../stage/panes";
import { names, result } from "../state";
import { Swatch } from "./colour";
import { assignLabel, setNames } from "./names";

/** The maximum number of labels that are listed or offered as buttons. */
const MAX_LISTED_LABELS = 40;

/** A form that assigns an existing or a new label to `vertices`. */
export function LabelForm({ vertices, canClear }: { vertices: Subset; canClear?: boolean }) {
  const [text, setText] = useState("");
  const usedLabels = useQuery("getSpreadReport").value?.classes.map(([name]) => name) ?? [];
  const handleSubmit = (event: Event) => {
    event.preventDefault();
    if (text.trim()) assignLabel(vertices, text);
  };
  return (
    <form class="stack label-form" onSubmit={handleSubmit}>
      {usedLabels.length > 0 && (
        <div class="row" role="group" aria-label="Labels in use">
          {usedLabels.slice(0, MAX_LISTED_LABELS).map((name, index) => (
            <button key={name} type="button" onClick={() => assignLabel(vertices, name)}>
              <Swatch kind="predicted" group={index} />
              <span class="name">{name}</span>
            </button>
          ))}
          {canClear && (
            <button type="button" class="link" onClick={() => assignLabel(vertices, "")}>
              Take its label away
            </button>
          )}
        </div>
      )}
      <div class="joined">
        <input
          aria-label="New label"
          placeholder={usedLabels.length ? "Or a new label" : "A label to spread"}
          maxLength={80}
          enterKeyHint="done"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button class="primary" disabled={!text.trim()}>
          Label
        </button>
      </div>
    </form>
  );
}

function SelectedPoint({ vertex }: { vertex: number }) {
  const details = useQuery("getPointDetails", vertex).value;
  return (
    <div class="stack chosen">
      {details && <PointHeader info={details.info} />}
      <LabelForm vertices={createSubset(Uint32Array.of(vertex))} canClear={details?.info.hasUserLabel} />
      {details?.info.predicted?.[1] && !details.info.hasUserLabel && (
        <p class="hint">Its label is the data’s own. A new one overrides it.</p>
      )}
      {details && <RowCells details={details} />}
    </div>
  );
}

function SelectedSet({ vertices }: { vertices: Subset }) {
  const size = useQuery("computeProfile", vertices).value?.size;
  return (
    <div class="stack chosen">
      <h3>{size === undefined ? "…" : formatRowCount(size)} selected</h3>
      <LabelForm vertices={vertices} />
    </div>
  );
}

function SelectionLabeller() {
  if (selection.value?.kind === "point") return <SelectedPoint key={selection.value.a} vertex={selection.value.a} />;
  if (marked.value) return <SelectedSet vertices={marked.value} />;
  return (
    <p>
      Click a point or{" "}
      <button class="link" onClick={() => (tool.value = "lasso")}>
        lasso a few
      </button>
      , and give them a name. The names spread to all other points along the densified graph.
    </p>
  );
}

function ClassTable({ classes }: Pick<SpreadReport, "classes">) {
  const userLabels = names.value?.labels ?? [];
  const removeLabel = (name: string) =>
    setNames({ ...names.peek(), labels: userLabels.filter((entry) => entry.name !== name) });
  return (
    <table class="classes">
      <thead>
        <tr>
          <th>Label</th>
          <th>Given</th>
          <th>Spread to</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {classes.slice(0, MAX_LISTED_LABELS).map(([name, givenCount, totalCount], index) => (
          <tr key={name}>
            <th scope="row">
              <Swatch kind="predicted" group={index} />
              {name}
            </th>
            <td>{formatCount(givenCount)}</td>
            <td>{formatCount(totalCount - givenCount)}</td>
            <td>
              {userLabels.some((entry) => entry.name === name) && (
                <CloseButton label={`Remove ${name}`} onClick={() => removeLabel(name)} />
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function PropagationResult({ classes, unreachedCount, score, uncertain }: SpreadReport) {
  return (
    <>
      {classes.length === 1 && <p class="hint">One label goes everywhere. Give another to a different point.</p>}
      {score && (
        <p data-score={score[0] / score[1]}>
          <strong>
            {formatCount(score[0])} of {formatCount(score[1])} right ({((100 * score[0]) / score[1]).toFixed(1)}%)
          </strong>
          , among the rows whose class is known and was not given.
        </p>
      )}
      {uncertain.length > 0 && (
        <section class="stack doubtful">
          <h3>
            Label these next <span class="hint">the least certain</span>
          </h3>
          <PointButtons vertices={uncertain} />
        </section>
      )}
      <ClassTable classes={classes} />
      {classes.length > MAX_LISTED_LABELS && (
        <p class="hint">These are the first of {formatCount(classes.length)} labels.</p>
      )}
      {unreachedCount > 0 && <p class="hint">No path leads from a label to {formatRowCount(unreachedCount)}.</p>}
    </>
  );
}

export function LabelsPanel() {
  const { value, error } = useQuery("getSpreadReport");
  const labelColumn = result.value?.labelColumn;
  return (
    <div class="stack labels">
      <SelectionLabeller />
      {error && <QueryError text={error} />}
      {value && <PropagationResult {...value} />}
      {Boolean(result.value?.classCount || names.value?.spreadKnown) && (
        <Toggle
          label={`Spread the data’s own labels too${labelColumn ? `, from “${labelColumn}”` : ""}`}
          value={names.value?.spreadKnown ?? false}
          onChange={(spreadKnown) => setNames({ ...names.peek(), spreadKnown }, true)}
        />
      )}
    </div>
  );
}
