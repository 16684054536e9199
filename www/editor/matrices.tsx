// W, L and L⁺ as tables, with the entries that make R marked.
import { formatFixed, formatNumber } from "../format";
import { watchMediaQuery } from "../theme";
import { selectedItem } from "./actions";
import { analysis } from "./analysis";
import { LIMITS } from "./graph";
import { pinnedPair, structure } from "./store";

/** On a narrow screen the matrices are in the panel, and otherwise below the graph. */
export const isNarrowScreen = watchMediaQuery("(width < 860px)");

const CAPTIONS = [
  ["W", "weights"],
  ["L = D − W", "Laplacian"],
  ["L⁺", "its pseudoinverse"],
];
const PSEUDOINVERSE_INDEX = 2;
/** The approximate character count at which the stylesheet truncates a header. */
const MAX_HEADER_LENGTH = 6;

/** Returns a formatter with the decimal places that give the largest of `entries` three significant digits. */
export function createEntryFormatter(entries: number[]): (entry: number) => string {
  const exponent = Math.floor(Math.log10(Math.max(...entries) || 1));
  if (Math.abs(exponent) > 3) return formatNumber;
  const decimalCount = Math.max(0, 2 - exponent);
  // The round trip through `Number` drops the sign of a value that rounds to 0.
  return (entry) => formatFixed(entry, decimalCount);
}

/** Formats the matrix at `index` as its rows of cells. */
function formatMatrix(entries: number[], index: number): string[][] {
  const formatEntry = index === PSEUDOINVERSE_INDEX ? createEntryFormatter(entries) : formatNumber;
  const cells = entries.map((entry) => (entry === 0 ? "0" : formatEntry(entry)));
  return structure.value.vertices.map((_, row, { length }) => cells.slice(row * length, (row + 1) * length));
}

/** Estimates the width in ems of a table of symmetric `rows`, with its headers. */
function estimateWidth(rows: string[][], names: string[]): number {
  const headers = names.map((name) => name.slice(0, MAX_HEADER_LENGTH));
  const columns = [headers, ...rows.map((cells, index) => [...cells, headers[index] ?? ""])];
  return columns.reduce((sum, cells) => sum + 0.6 + 0.69 * Math.max(...cells.map(({ length }) => length)), 0);
}

function MatrixTable({ index, rows, names }: { index: number; rows: string[][]; names: string[] }) {
  const [symbol, description] = CAPTIONS[index] ?? [];
  const isPseudoinverse = index === PSEUDOINVERSE_INDEX;
  const isConnected = Number.isFinite(analysis.value.pair?.resistance);
  const [a, b] = (isPseudoinverse && isConnected && pinnedPair.value) || [];
  const selected = isPseudoinverse ? undefined : selectedItem.value;

  function getMark(row: number, column: number): string | undefined {
    if (row === column && (row === a || row === b)) return "diagonal";
    if (row === a && column === b) return "cross";
    const endpoints = [selected?.a, selected?.b];
    const isSelected = endpoints.includes(row) && endpoints.includes(column) && (index > 0 || row !== column);
    return isSelected ? "selected" : undefined;
  }

  return (
    <table aria-label={symbol}>
      <caption>
        <var>{symbol}</var> {description}
      </caption>
      <tbody>
        <tr>
          <td />
          {names.map((name) => (
            <th key={name} scope="col" title={name}>
              <span>{name}</span>
            </th>
          ))}
        </tr>
        {names.map((name, row) => (
          <tr key={name}>
            <th scope="row" title={name}>
              <span>{name}</span>
            </th>
            {rows[row]?.map((cell, column) => (
              <td key={column} data-mark={getMark(row, column)} data-zero={cell === "0" || undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Matrices() {
  const names = structure.value.vertices.map(({ name }) => name);
  const matrices = analysis.value.matrices?.map(formatMatrix);
  // The stylesheet chooses the font size at which the tables fit: stacked on a narrow screen, or else side by side.
  const widths = matrices?.map((rows) => estimateWidth(rows, names)) ?? [1];
  const width = isNarrowScreen.value ? Math.max(...widths) : widths.reduce((sum, other) => sum + other);
  const style = { "--row-count": names.length + 1, "--width-in-ems": String(width) };
  return (
    <div class="editor-matrices" role="group" aria-label="Matrices" tabIndex={0} style={style}>
      {matrices?.map((rows, index) => <MatrixTable key={index} index={index} rows={rows} names={names} />) ?? (
        <p class="hint">W, L and L⁺ are shown for 1 to {LIMITS.maxMatrixVertices} vertices.</p>
      )}
    </div>
  );
}
