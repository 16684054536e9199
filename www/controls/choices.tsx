import { useId } from "preact/hooks";

interface Props<T extends string> {
  label: string;
  /** If `value` is not a key of `options`, no option is selected. */
  value: T | undefined;
  /** The label of each value. */
  options: Partial<Record<T, string>>;
  onChange: (value: T) => void;
  /** Whether `label` is visible only to screen readers. */
  hideLabel?: boolean;
}

export function Select<T extends string>({ label, value, options, onChange, hideLabel }: Props<T>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {Object.entries<string | undefined>(options).map(([key, optionLabel]) => (
          <option key={key} value={key}>
            {optionLabel}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons that are styled as one segmented control. */
export function SegmentedControl<T extends string>({ label, value, options, onChange, hideLabel }: Props<T>) {
  const id = useId();
  return (
    <div class="field" role="radiogroup" aria-labelledby={id}>
      <span id={id} class={hideLabel ? "visually-hidden" : undefined}>
        {label}
      </span>
      <div class="segmented">
        {Object.entries<string | undefined>(options).map(([key, optionLabel]) => (
          <label key={key}>
            <input type="radio" name={id} checked={key === value} onChange={() => onChange(key as T)} />
            {optionLabel}
          </label>
        ))}
      </div>
    </div>
  );
}

export function Toggle({
  label,
  value,
  onChange,
}: {
  label: string;
  value: boolean;
  onChange: (isChecked: boolean) => void;
}) {
  return (
    <label class="toggle">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
