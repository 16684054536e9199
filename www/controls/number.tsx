// A numeric input. A value out of range is rejected with a message, and is never clamped.
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatExact } from "../format";

export interface Limits {
  min: number;
  max: number;
}

interface Options {
  value: number | undefined;
  limits: Limits;
  isInteger: boolean;
  /** Whether to display the value, a fraction, as a percentage. */
  percent?: boolean;
  onChange: (value: number) => void;
}

export function isWithinLimits(value: number, { min, max }: Limits, isInteger: boolean): boolean {
  return value >= min && value <= max && (!isInteger || Number.isInteger(value));
}

/** Returns the props of an `<input>`, and the validation message to render below it. */
export function useNumberField({ value, limits, isInteger, percent, onChange }: Options) {
  const ref = useRef<HTMLInputElement>(null);
  const id = useId();
  const [validationError, setValidationError] = useState<string>();
  const displayFactor = percent ? 100 : 1;
  const displayedText = value === undefined ? "" : String(Number((value * displayFactor).toPrecision(10)));
  // The input is written only when `value` changes, so that other renders preserve partially typed text.
  useLayoutEffect(() => {
    if (ref.current) ref.current.value = displayedText;
    setValidationError(undefined);
  }, [displayedText]);

  function handleChange({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const enteredValue = Number((input.valueAsNumber / displayFactor).toPrecision(12));
    const isValid = isWithinLimits(enteredValue, limits, isInteger);
    const formatLimit = (limit: number) => formatExact(limit * displayFactor) + (percent ? "%" : "");
    const kind = isInteger ? "a whole number" : "a number";
    const message = `Type ${kind} from ${formatLimit(limits.min)} to ${formatLimit(limits.max)}.`;
    setValidationError(isValid ? undefined : message);
    if (isValid) onChange(enteredValue);
    else input.value = displayedText;
  }

  const step = isInteger ? 1 : "any";
  return {
    input: { ref, type: "number", step, "aria-describedby": validationError && id, onChange: handleChange } as const,
    message: validationError && (
      <p id={id} class="hint error" role="alert">
        {validationError}
      </p>
    ),
  };
}
