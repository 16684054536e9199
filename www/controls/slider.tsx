import { useId } from "preact/hooks";
import { formatExact } from "../format";
import { type Limits, useNumberField } from "./number";

export interface SliderRange {
  min?: number;
  max?: number;
  step?: number;
  /** The selectable values, evenly spaced along the track. They replace `min`, `max` and `step`. */
  stops?: number[];
}

interface Props extends SliderRange {
  label: string;
  /** The paper's symbol for the value. */
  symbol?: string;
  hint?: string;
  value: number;
  /** Whether to display the value, a fraction, as a percentage. */
  percent?: boolean;
  /** The range of the text field, if it is wider than the track's. */
  limits?: Limits;
  onChange: (value: number) => void;
}

/** A range input, with a text field for the exact value. */
export function Slider(props: Props) {
  const { label, symbol, hint, value, percent, stops, onChange } = props;
  const { min = 0, max = 1, step = 1 } = stops ? { max: stops.length - 1 } : props;
  const limits = props.limits ?? { min: stops?.[0] ?? min, max: stops?.at(-1) ?? max };
  const trackPosition = stops ? stops.findLastIndex((stop, index) => stop <= value || index === 0) : value;
  const isInteger = (stops ?? [step]).every(Number.isInteger);
  const { input, message } = useNumberField({ value, limits, isInteger, percent, onChange });
  const id = useId();
  return (
    <div class="slider" title={hint}>
      <label for={id}>
        {label} {symbol && <var>{symbol}</var>}
      </label>
      <span class="slider-value">
        <input {...input} aria-label={`${label}, exact value`} />
        {percent && "%"}
      </span>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        step={step}
        value={trackPosition}
        aria-valuetext={percent ? `${formatExact(100 * value)}%` : formatExact(value)}
        style={{ "--filled": `${(100 * (trackPosition - min)) / (max - min)}%` }}
        onInput={({ currentTarget: { valueAsNumber } }) => onChange(stops?.[valueAsNumber] ?? valueAsNumber)}
      />
      {message}
    </div>
  );
}
