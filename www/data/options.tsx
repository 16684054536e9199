// The read options of a whole file. Each displays the detected value, and appears only if the file's format has it.
import type { Preview, ReadOptions } from "#core";
import type { ComponentChildren } from "preact";
import { CloseButton, FileButton, SegmentedControl, Select } from "../controls";
import { getErrorMessage } from "../errors";
import { readFileBytes } from "./dialogs";

const SEPARATOR_LABELS = { comma: "Comma", semicolon: "Semicolon", tab: "Tab", bar: "Vertical bar", space: "Spaces" };
const MATRIX_KIND_LABELS = {
  adjacency: "Edge weights",
  similarity: "Similarities",
  distance: "Distances",
  none: "Features",
};

function LabelledField({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

function LineCountField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange: (lineCount?: number) => void;
}) {
  // An empty field restores automatic detection.
  const handleChange = ({ valueAsNumber }: HTMLInputElement) =>
    onChange(valueAsNumber >= 0 ? Math.min(Math.floor(valueAsNumber), 1e9) : undefined);
  return (
    <LabelledField label={label}>
      <input
        type="number"
        min={0}
        key={value}
        defaultValue={value}
        onChange={(event) => handleChange(event.currentTarget)}
      />
    </LabelledField>
  );
}

interface Props {
  preview: Preview;
  options: ReadOptions;
  onChange: (patch: Partial<ReadOptions>) => void;
  onError: (message: string) => void;
}

function LabelFileField({ options: { labels }, onChange, onError }: Omit<Props, "preview">) {
  async function joinFile(file: File) {
    try {
      onChange({ labels: { name: file.name, bytes: await readFileBytes(file) } });
    } catch (error) {
      onError(getErrorMessage(error));
    }
  }
  return (
    <div class="field">
      <span>Labels from a file</span>
      <div class="row">
        <FileButton class="file-name" inputLabel="File of labels" onSelect={joinFile}>
          {labels?.name ?? "Join a file…"}
        </FileButton>
        {labels && <CloseButton label="Remove the joined file" onClick={() => onChange({ labels: undefined })} />}
      </div>
    </div>
  );
}

/** Returns the `explicit` value, which is displayed before the next preview arrives, or else the `detected` one. */
function resolveAuto<T extends string>(explicit: T | "auto" | undefined, detected: T): T {
  return explicit === undefined || explicit === "auto" ? detected : explicit;
}

export function FileOptions({ preview, options, onChange, onError }: Props) {
  const { isEdges, hasHeader, sheets, matrix, usesCategories, suspectedCodes } = preview;
  const isMatrix = matrix !== undefined && matrix !== "none";
  const hasLines = hasHeader !== undefined;
  const hasLayout = hasLines || preview.format === "NumPy";
  const missingCodes = options.missing?.join(" ") ?? "";
  return (
    <div class="read-options">
      {sheets.length > 1 && (
        <Select
          label="Sheet"
          value={options.sheet ?? preview.sheet}
          options={Object.fromEntries(sheets.map((name) => [name, name]))}
          onChange={(sheet) => onChange({ sheet })}
        />
      )}
      {hasLayout && !isMatrix && (
        <>
          <SegmentedControl
            label="Each row is"
            value={resolveAuto(options.format, isEdges ? "edges" : "table")}
            options={{ table: "A point", edges: "An edge" }}
            onChange={(format) => onChange({ format, ...(format === "edges" && { transpose: false }) })}
          />
          {!isEdges && (
            <SegmentedControl
              label="The samples are in"
              value={options.transpose ? "columns" : "rows"}
              options={{ rows: "Rows", columns: "Columns" }}
              onChange={(orientation) => onChange({ transpose: orientation === "columns" })}
            />
          )}
        </>
      )}
      {matrix && (
        <Select
          label="The square table holds"
          value={resolveAuto(options.matrix, matrix)}
          options={{ ...(matrix === "auto" && { auto: "Choose…" }), ...MATRIX_KIND_LABELS }}
          onChange={(matrix) => onChange({ matrix, format: "auto" })}
        />
      )}
      {hasLines && (
        <SegmentedControl
          label="The first row is"
          value={resolveAuto(options.header, hasHeader ? "yes" : "no")}
          options={{ yes: "Names", no: "Data" }}
          onChange={(header) => onChange({ header })}
        />
      )}
      {preview.separator && (
        <>
          <Select
            label="Separator"
            value={resolveAuto(options.separator, preview.separator)}
            options={SEPARATOR_LABELS}
            onChange={(separator) => onChange({ separator })}
          />
          <Select
            label="Decimal mark"
            value={options.decimal}
            options={{ auto: "Detect", point: "1.5", comma: "1,5" }}
            onChange={(decimal) => onChange({ decimal })}
          />
        </>
      )}
      {hasLines && (
        <>
          <LineCountField
            label="Lines skipped above"
            value={options.skip ?? preview.skip}
            onChange={(skip) => onChange({ skip })}
          />
          <LineCountField
            label="Lines skipped below"
            value={options.skipFooter ?? preview.skipFooter}
            onChange={(skipFooter) => onChange({ skipFooter })}
          />
        </>
      )}
      <LabelledField label="Codes for missing">
        <input
          type="text"
          placeholder={`such as ${suspectedCodes.join(" ") || "-999"}`}
          key={missingCodes}
          defaultValue={missingCodes}
          onChange={(event) => onChange({ missing: event.currentTarget.value.split(/[,;]?\s+|;/).filter(Boolean) })}
        />
      </LabelledField>
      {usesCategories !== undefined && (
        <SegmentedControl
          label="Columns of words are"
          value={resolveAuto(options.categories, usesCategories ? "yes" : "no")}
          options={{ yes: "Used", no: "Left out" }}
          onChange={(categories) => onChange({ categories })}
        />
      )}
      {(isEdges || matrix === "adjacency") && (
        <SegmentedControl
          label="Weights are"
          value={options.unweighted ? "ignored" : "used"}
          options={{ used: "As given", ignored: "All 1" }}
          onChange={(weights) => onChange({ unweighted: weights === "ignored" })}
        />
      )}
      <LabelFileField options={options} onChange={onChange} onError={onError} />
    </div>
  );
}
