import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { CloseButton } from "./icon";

interface Props {
  title: string;
  /** Called on Escape, the close button and a click outside. The caller then stops rendering the dialog. */
  onClose: () => void;
  wide?: boolean;
  /** Whether it holds input that is not applied yet. A click outside, which may be a slip, then does not close it. */
  hasDraft?: boolean;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, hasDraft, children }: Props) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const previousFocus = document.activeElement;
    dialogRef.current?.showModal();
    return () => queueMicrotask(() => previousFocus instanceof HTMLElement && previousFocus.focus());
  }, []);
  return (
    <dialog
      ref={dialogRef}
      class={wide ? "wide" : undefined}
      aria-labelledby={id}
      onClose={onClose}
      onMouseDown={(event) => event.target === dialogRef.current && !hasDraft && onClose()}
    >
      <div class="dialog-body">
        <div class="heading">
          <h2 id={id}>{title}</h2>
          <CloseButton label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface ButtonProps {
  label: string;
  class: string;
  /** Renders the dialog, given the function that closes it. */
  children: (close: () => void) => ComponentChildren;
}

/** A button that opens a dialog. */
export function DialogButton({ label, class: className, children }: ButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class={className} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}
