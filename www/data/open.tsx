// The three ways to open the user's own data: choosing a file, dropping one, and pasting cells.
import { useEffect, useState } from "preact/hooks";
import { FileButton } from "../controls";
import { RequestSequence } from "../engine/request-sequence";
import { getErrorMessage } from "../errors";
import { isExperimentFile, openExperimentFile } from "../share/opening";
import { showNotice, source } from "../state";
import { openOtherExperiment } from "../work";
import { ColumnsDialog } from "./columns";
import "./data.css";
import { PasteDialog } from "./paste";
import { AUTO_OPTIONS, PASTED_FILE_NAME, pasteDialogText, readFileBytes, fileUnderReview } from "./dialogs";

/** A file that is slow to read must not replace one that was opened later. */
const fileReads = new RequestSequence();

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const { isLatest } = fileReads.startRequest();
  try {
    const bytes = await readFileBytes(file);
    if (!isLatest()) return;
    fileUnderReview.value = undefined;
    pasteDialogText.value = undefined;
    if (isExperimentFile(bytes)) return openExperimentFile(bytes);
    openOtherExperiment({ source: { file: { name: file.name, bytes, options: AUTO_OPTIONS } } });
  } catch (error) {
    showNotice(getErrorMessage(error), "error");
  }
}

function handlePaste({ target, clipboardData }: ClipboardEvent): void {
  // A paste into a field, or while a dialog is open, is not meant to replace the data.
  const isField = target instanceof Element && target.closest("textarea, input:read-write, [contenteditable]");
  if (isField || document.querySelector("dialog[open]")) return;
  const text = clipboardData?.getData("text/plain") ?? "";
  // A spreadsheet also puts an image of its cells on the clipboard, so text takes precedence.
  if (/[\r\n]/.test(text.trim())) void openFile(new File([text], PASTED_FILE_NAME));
  else void openFile(clipboardData?.files[0]);
}

/** Opens any file or text that is dropped or pasted on the page. Returns whether a file is being dragged over it. */
function useDropAndPaste(): boolean {
  const [dragDepth, setDragDepth] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const addDragListener = (
      eventType: `drag${"enter" | "over" | "leave"}` | "drop",
      handleFiles?: (files: FileList) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handleFiles?.(event.dataTransfer.files);
      };
      document.addEventListener(eventType, listener, controller);
    };
    // These two events fire for every nested element, so the drag has left the page when `dragDepth` returns to 0.
    addDragListener("dragenter", () => setDragDepth((dragDepth) => dragDepth + 1));
    addDragListener("dragleave", () => setDragDepth((dragDepth) => Math.max(dragDepth - 1, 0)));
    addDragListener("dragover");
    addDragListener("drop", (files) => {
      setDragDepth(0);
      if (files.length > 1) showNotice("Drop one file at a time.", "error");
      else void openFile(files[0]);
    });
    document.addEventListener("paste", handlePaste, controller);
    return () => controller.abort();
  }, []);
  return dragDepth > 0;
}

export function OpenDataButton() {
  const isDraggingFile = useDropAndPaste();
  return (
    <>
      <FileButton class="quiet" onSelect={openFile}>
        Open data
      </FileButton>
      {isDraggingFile && (
        <div class="drop-sheet">
          <strong>Drop to open</strong>
          <span>A table, a workbook, a graph or an experiment. It stays on this device.</span>
        </div>
      )}
      {fileUnderReview.value && (
        <ColumnsDialog file={fileUnderReview.value} onClose={() => (fileUnderReview.value = undefined)} />
      )}
      {pasteDialogText.value !== undefined && <PasteDialog initialText={pasteDialogText.value} />}
    </>
  );
}

/** The controls below the data selector, for reviewing a file's columns and for pasting other data. */
export function UserDataControls() {
  const file = "file" in source.value ? source.value.file : undefined;
  return (
    <p class="hint user-data">
      {file ? (
        <>
          <button class="link" onClick={() => (fileUnderReview.value = file)}>
            Review columns
          </button>
          <span> · </span>
        </>
      ) : (
        <span>Your data? Drop a file or </span>
      )}
      <button class="link" onClick={() => (pasteDialogText.value = "")}>
        {file ? "Paste cells" : "paste cells"}
      </button>
      {!file && <span>. It stays on this device.</span>}
    </p>
  );
}
