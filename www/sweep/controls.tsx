// The controls for a sweep's axes and score.
import { checkSweep, type Sweep, type SweepAxis, type SweepScore, type SweepValue } from "#core";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isWithinLimits, SegmentedControl, Select, Slider, Toggle } from "../controls";
import { getLimits } from "../defaults";
import { getErrorMessage } from "../errors";
import { settingContext } from "../settings/setting";
import { type SettingName, getSetting } from "../settings/table";
import { generated, result, setView } from "../state";
import {
  listChoices,
  createDefaultAxis,
  listSweepableSettings,
  SCORES,
  getSettingTitle,
  formatSweepValue,
} from "./grid";

const NO_AXIS = "nothing";

/** Parses the numbers in `text`, in ascending order. Throws if one is not a valid value of the setting `name`. */
function parseAxisValues(name: SettingName, text: string): number[] {
  const { percent, getRange } = getSetting(name);
  const { step = 1, stops = [step] } = getRange?.(settingContext.peek()) ?? {};
  const isInteger = stops.every(Number.isInteger);
  const limits = getLimits(name);
  // A lone comma between digits may be a decimal comma or a thousands separator.
  const ambiguousPattern = isInteger ? /^\d{1,3},\d{3}$/ : /^[-−]?\d+,\d+%?$/;
  const ambiguous = text.split(/,?\s+|;/).find((part) => ambiguousPattern.test(part));
  if (ambiguous) {
    const [asOne, asTwo] = [isInteger ? "" : ".", ", "].map((separator) => ambiguous.replace(",", separator));
    throw new Error(`“${ambiguous}” could be one number or two. Write “${asOne}” or “${asTwo}”.`);
  }
  const tokens = text.replaceAll("−", "-").match(/[^\s,;%]+/g) ?? [];
  const values = tokens.map((token) => {
    const value = Number((Number(token) / (percent ? 100 : 1)).toPrecision(12));
    if (isWithinLimits(value, limits, isInteger)) return value;
    const kind = isInteger ? "a whole number" : "a number";
    throw new Error(
      `“${token}” is not ${kind} from ${formatSweepValue(name, limits.min)} to ${formatSweepValue(name, limits.max)}.`,
    );
  });
  return [...new Set(values)].sort((a, b) => a - b);
}

interface AxisValuesProps {
  axis: SweepAxis;
  /** Receives a function that creates the new axis, so that the caller can catch and display its error. */
  onChange: (create: () => SweepAxis) => void;
}

function NumericValuesField({ axis: { name, values }, onChange }: AxisValuesProps) {
  const { percent } = getSetting(name);
  const text = values
    .map((value) => (percent ? `${Number((100 * Number(value)).toPrecision(10))}%` : value))
    .join(", ");
  const inputRef = useRef<HTMLInputElement>(null);
  const id = useId();
  // The input is written only when `values` change, so that other renders preserve partially typed text.
  useLayoutEffect(() => {
    if (inputRef.current) inputRef.current.value = text;
  }, [text]);
  return (
    <div class="field">
      <label for={id}>
        at<span class="visually-hidden"> these values of {getSetting(name).label}</span>
      </label>
      <input
        ref={inputRef}
        id={id}
        type="text"
        spellcheck={false}
        onChange={({ currentTarget: { value } }) => onChange(() => ({ name, values: parseAxisValues(name, value) }))}
      />
    </div>
  );
}

function ChoiceToggles({ axis: { name, values }, onChange }: AxisValuesProps) {
  const choices = listChoices(name) ?? [];
  const toggleChoice = (choice: SweepValue, isChecked: boolean) =>
    choices.filter((other) => (other === choice ? isChecked : values.includes(other)));
  return (
    <div class="row sweep-choices" role="group" aria-label={`Values of ${getSetting(name).label}`}>
      {choices.map((choice) => (
        <Toggle
          key={String(choice)}
          label={formatSweepValue(name, choice)}
          value={values.includes(choice)}
          onChange={(isChecked) => onChange(() => ({ name, values: toggleChoice(choice, isChecked) }))}
        />
      ))}
    </div>
  );
}

export function SweepControls({ sweep }: { sweep: Sweep }) {
  const [validationError, setValidationError] = useState<{ sweep: Sweep; text: string }>();
  function updateSweep(create: () => Partial<Sweep>) {
    try {
      const next = { ...sweep, ...create() };
      checkSweep(next);
      setView({ sweep: next });
    } catch (error) {
      setValidationError({ sweep, text: getErrorMessage(error) });
    }
  }
  const { x, by } = sweep;
  const names = listSweepableSettings(sweep, settingContext.value);
  const buildOptions = (settingNames: SettingName[]) =>
    Object.fromEntries(settingNames.map((name) => [name, getSettingTitle(name)]));
  const scores = Object.entries(SCORES).filter(([, score]) => result.value?.classCount || !score.needsLabels);
  const ByValues = by && listChoices(by.name) ? ChoiceToggles : NumericValuesField;
  return (
    <div class="stack sweep-controls">
      <Select<SweepScore>
        label="Plot"
        options={Object.fromEntries(scores.map(([key, { label }]) => [key, label]))}
        value={sweep.score}
        onChange={(score) => updateSweep(() => ({ score }))}
      />
      <Select<SettingName>
        label="against"
        options={buildOptions(names.filter((name) => getSetting(name).getRange && name !== by?.name))}
        value={x.name}
        onChange={(name) => updateSweep(() => ({ x: createDefaultAxis(name, settingContext.peek(), 11) }))}
      />
      <NumericValuesField axis={x} onChange={(create) => updateSweep(() => ({ x: create() }))} />
      <Select<SettingName | typeof NO_AXIS>
        label="for each"
        options={{ [NO_AXIS]: "(one curve)", ...buildOptions(names.filter((name) => name !== x.name)) }}
        value={by?.name ?? NO_AXIS}
        onChange={(name) =>
          updateSweep(() => ({ by: name === NO_AXIS ? undefined : createDefaultAxis(name, settingContext.peek(), 5) }))
        }
      />
      {by && <ByValues axis={by} onChange={(create) => updateSweep(() => ({ by: create() }))} />}
      {by && (
        <SegmentedControl
          label="as"
          options={{ curves: "Curves", map: "Heat map" }}
          value={sweep.heatMap ? "map" : "curves"}
          onChange={(chart) => updateSweep(() => ({ heatMap: chart === "map" }))}
        />
      )}
      {validationError?.sweep === sweep && (
        <p class="error" role="alert">
          {validationError.text}
        </p>
      )}
      {generated.value && (
        <Slider
          label="Random seeds"
          min={1}
          max={20}
          value={sweep.repeats}
          onChange={(repeats) => updateSweep(() => ({ repeats }))}
        />
      )}
    </div>
  );
}
