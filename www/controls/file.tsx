import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  class: string;
  /** The accessible name of the hidden file input. */
  inputLabel?: string;
  onSelect: (file: File) => Promise<void>;
  children: ComponentChildren;
}

/** A button that opens the browser's file chooser. */
export function FileButton({ class: className, inputLabel, onSelect, children }: Props) {
  const inputRef = useRef<HTMLInputElement>(null);
  async function handleChange(element: HTMLInputElement) {
    const file = element.files?.[0];
    if (file) await onSelect(file);
    // Without this reset, selecting the same file again would fire no event.
    element.value = "";
  }
  return (
    <>
      <button class={className} onClick={() => inputRef.current?.click()}>
        {children}
      </button>
      <input
        ref={inputRef}
        type="file"
        aria-label={inputLabel}
        hidden
        onChange={(event) => void handleChange(event.currentTarget)}
      />
    </>
  );
}
