// The state of the dialogs that review a file's columns and take pasted cells.
import { checkFileSize, type DataFile, type ReadOptions } from "#core";
import { signal } from "@preact/signals";
import { getErrorKind, getErrorMessage } from "../errors";
import type { Notice } from "../state";

/** The options under which the reader detects everything. */
export const AUTO_OPTIONS: ReadOptions = {
  format: "auto",
  header: "auto",
  decimal: "auto",
  roles: [],
  matrix: "auto",
  categories: "auto",
};

/** The file name that is given to pasted text. */
export const PASTED_FILE_NAME = "Pasted cells";

/** The file in the review dialog. It may be one that failed to open. */
export const fileUnderReview = signal<DataFile>();
/** The initial text of the paste dialog, or `undefined` while the dialog is closed. */
export const pasteDialogText = signal<string>();

/** Reads the content of `file`. Rejects with a message that names the file. */
export async function readFileBytes(file: File): Promise<Uint8Array> {
  try {
    checkFileSize(file.size);
    return new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    throw new Error(`${file.name} was not opened. ${getErrorMessage(error)}`, { cause: error });
  }
}

export function createPastedFile(text: string): DataFile {
  return { name: PASTED_FILE_NAME, bytes: new TextEncoder().encode(text), options: AUTO_OPTIONS };
}

/** Returns the action to offer when `file` is rejected with `error`: editing pasted cells, or reviewing the columns. */
export function getRecoveryAction(file: DataFile, error: unknown): Notice["action"] {
  const { name, bytes } = file;
  if (name === PASTED_FILE_NAME && typeof bytes !== "string")
    return { label: "Mend the cells", run: () => (pasteDialogText.value = new TextDecoder().decode(bytes)) };
  // No read option helps with a file that is damaged, too large or in an unsupported format.
  if (getErrorKind(error) === "file") return undefined;
  return { label: "Review columns", run: () => (fileUnderReview.value = file) };
}
