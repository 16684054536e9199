// The dialog that shows how a file is read, and lets the user correct each guess.
import type { ColumnRole, DataFile, Preview, ReadOptions } from "#core";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Dialog } from "../controls";
import { defaults } from "../defaults";
import { Engine } from "../engine/engine";
import { RequestSequence } from "../engine/request-sequence";
import { getErrorMessage } from "../errors";
import { openExperiment, parameters, source, view } from "../state";
import { FileOptions } from "./options";
import { RoleTable, isRoleApplicable } from "./roles";

/** Previews `file` in a dedicated Worker, so that the preview and the runs do not block each other. */
function usePreview(file: DataFile, options: ReadOptions) {
  const engine = useMemo(() => new Engine(), []);
  const requests = useMemo(() => new RequestSequence(), []);
  const [response, setResponse] = useState<{ options?: ReadOptions; preview?: Preview; previewError?: string }>({});
  useEffect(() => () => engine.stop(), []);
  useEffect(() => {
    const { isLatest } = requests.startRequest();
    engine.call("previewFile", { ...file, options }).then(
      (preview) => isLatest() && setResponse({ options, preview, previewError: preview.problem }),
      (error) =>
        isLatest() && setResponse((previous) => ({ ...previous, options, previewError: getErrorMessage(error) })),
    );
    return () => requests.cancelAll();
  }, [options]);
  return { ...response, isPending: response.options !== options };
}

/** Returns the explicit `roles` that still apply after `patch` changes the options. */
function retainApplicableRoles(patch: Partial<ReadOptions>, roles: ColumnRole[], { columns, addedColumns }: Preview) {
  const getColumnNumber = ({ column }: ColumnRole) => columns.findIndex(({ name }) => name === column) + 1;
  const isAdded = ({ column }: ColumnRole) => addedColumns.some(({ name }) => name === column);
  const isTransposed = patch.transpose !== undefined && !patch.format;
  // These options change the file's columns, so only the roles of joined columns are retained.
  if (patch.sheet ?? patch.separator ?? patch.matrix ?? isTransposed) return roles.filter(isAdded);
  if ("labels" in patch) return roles.filter((entry) => !isAdded(entry));
  if (patch.format)
    return roles.filter((entry) => isAdded(entry) || isRoleApplicable(entry.role, patch.format === "edges"));
  // Another header renames the same columns, so the roles refer to them by number.
  if (patch.header ?? "skip" in patch)
    return roles.map((entry) =>
      getColumnNumber(entry) ? { ...entry, column: String(getColumnNumber(entry)) } : entry,
    );
  return roles;
}

export function ColumnsDialog({ file, onClose }: { file: DataFile; onClose: () => void }) {
  const [options, setOptions] = useState(file.options);
  const [joinError, setJoinError] = useState<string>();
  const { preview, previewError, isPending } = usePreview(file, options);
  const isDisplayed = "file" in source.value && source.value.file === file;
  const updateOptions = (patch: Partial<ReadOptions>) => {
    setJoinError(undefined);
    if (preview)
      setOptions((previous) => ({
        ...previous,
        roles: retainApplicableRoles(patch, previous.roles, preview),
        ...patch,
      }));
  };
  const applyOptions = () => {
    onClose();
    if (isDisplayed && options === file.options) return;
    openExperiment({
      source: { file: { ...file, options } },
      parameters: isDisplayed ? parameters.value : undefined,
      // The points may be renumbered and laid out differently.
      view: isDisplayed
        ? { ...view.value, selection: undefined, camera: defaults.view.camera }
        : { ...defaults.view, panel: view.value.panel },
    });
  };
  const error = joinError ?? previewError;
  return (
    <Dialog title={`Columns of ${file.name}`} wide hasDraft onClose={onClose}>
      {preview && <FileOptions preview={preview} options={options} onChange={updateOptions} onError={setJoinError} />}
      <div aria-busy={isPending}>
        {preview && (
          <RoleTable preview={preview} roles={options.roles} onChange={(roles) => updateOptions({ roles })} />
        )}
        {!preview && !error && <progress aria-label="Reading the data" />}
      </div>
      <div class="read-verdict">
        {error ? (
          <p key="problem" class="error" role="alert">
            {error}
          </p>
        ) : (
          <p key="notes" class="hint" role="status">
            {preview?.notes.join(" ")}
          </p>
        )}
        <div class="row dialog-actions">
          <button onClick={onClose}>Cancel</button>
          <button class="primary" disabled={Boolean(previewError) && !isPending} onClick={applyOptions}>
            Apply
          </button>
        </div>
      </div>
    </Dialog>
  );
}
