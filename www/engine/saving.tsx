import { useState } from "preact/hooks";
import { downloadFile } from "../controls";
import { CancelledError, getErrorMessage } from "../errors";

/**
 * Saves files whose content is computed asynchronously. `pending` is the name of the file being computed, and `failure`
 * is an element to render if the last one failed.
 */
export function useFileSaver() {
  const [{ pending, error }, setState] = useState<{ pending?: string; error?: string }>({});

  function saveFile(fileName: string, mediaType: string, createContent: () => Promise<Blob | Uint8Array>): void {
    if (pending === fileName) return;
    setState({ pending: fileName });
    createContent()
      .then((content) => {
        downloadFile(fileName, content, mediaType);
        setState({});
      })
      .catch((cause) => {
        if (cause instanceof CancelledError) setState({});
        else setState({ error: `${fileName} could not be made. ${getErrorMessage(cause)}` });
      });
  }

  const failure = error && (
    <p class="error" role="alert">
      {error}
    </p>
  );
  return { save: saveFile, pending, failure };
}
