import type { DataFile } from "#core";
import { useSignalEffect } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import { Dialog } from "../controls";
import { getErrorMessage } from "../errors";
import { notice, result } from "../state";
import { openOtherExperiment } from "../work";
import { createPastedFile, pasteDialogText, fileUnderReview } from "./dialogs";

/** The paste dialog. It stays open until the cells give a result, so that rejected cells can be corrected. */
export function PasteDialog({ initialText }: { initialText: string }) {
  const [text, setText] = useState(initialText);
  const [error, setError] = useState<string>();
  const [isRunning, setRunning] = useState(false);
  const submittedFile = useRef<DataFile | undefined>(undefined);
  const closeDialog = () => (pasteDialogText.value = undefined);
  useSignalEffect(() => {
    const displayedSource = result.value?.source;
    const currentNotice = notice.value;
    if (!submittedFile.current) return;
    if (displayedSource && "file" in displayedSource && displayedSource.file === submittedFile.current) closeDialog();
    else if (currentNotice?.tone === "error") {
      // Move the error from the page's notice into this dialog.
      submittedFile.current = undefined;
      notice.value = undefined;
      setError(getErrorMessage(currentNotice.error ?? currentNotice.text));
      setRunning(false);
    }
  });
  const submitCells = () => {
    submittedFile.current = createPastedFile(text);
    setError(undefined);
    setRunning(true);
    openOtherExperiment({ source: { file: submittedFile.current } });
  };
  const reviewColumns = () => {
    closeDialog();
    fileUnderReview.value = createPastedFile(text);
  };
  return (
    <Dialog title="Paste cells" hasDraft onClose={closeDialog}>
      <p class="hint">Copy a table from a spreadsheet, with its header. For a network, head it source and target.</p>
      <textarea
        class="pasted"
        aria-label="Cells"
        rows={9}
        wrap="off"
        spellcheck={false}
        autofocus
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <div class="row dialog-actions" aria-busy={isRunning}>
        {error && <button onClick={reviewColumns}>Review columns</button>}
        <button class="primary" disabled={!text.trim()} onClick={submitCells}>
          {isRunning ? "Working…" : "Find clusters"}
        </button>
      </div>
    </Dialog>
  );
}
