// The table of a file's columns, with a control for the role of each.
import type { ColumnRole, Preview, PreviewColumn, Role } from "#core";
import { useState } from "preact/hooks";
import { formatCount } from "../format";

type RoleLabels = Partial<Record<Role, string>>;

const ADDED_ROLES: RoleLabels = { label: "Label", id: "Id", ignored: "Ignored" };
const TABLE_ROLES: RoleLabels = {
  feature: "Feature",
  category: "Category",
  ordered: "Ordered",
  label: "Label",
  id: "Id",
  position: "Position",
  ignored: "Ignored",
};
const EDGE_ROLES: RoleLabels = { source: "Source", target: "Target", weight: "Weight", ignored: "Ignored" };
const TABLE_HINT = "Features, categories and ordered answers find the clusters. A label only colours and scores them.";
const EDGE_HINT = "A weight is a strength: the larger, the closer the two ends.";

/** The maximum number of columns with each role. */
const ROLE_CAPACITY: Partial<Record<Role, number>> = { label: 1, id: 1, position: 2, source: 1, target: 1, weight: 1 };
/** Beyond this many columns, a search field filters the list. */
const MAX_LISTED_COLUMNS = 40;

/** Returns whether `role` exists for an edge list if `isEdges` is set, or else for a table of points. */
export function isRoleApplicable(role: Role, isEdges: boolean): boolean {
  return role in (isEdges ? EDGE_ROLES : TABLE_ROLES);
}

/**
 * If `columns` is too long to list, selects those that match `search`, or else the first, the last and those with an
 * atypical role.
 */
function selectListedColumns(columns: PreviewColumn[], search: string): PreviewColumn[] {
  if (columns.length <= MAX_LISTED_COLUMNS) return columns;
  const typicalRole = columns[columns.length >> 1]?.role;
  const isListed = ({ name, role }: PreviewColumn, index: number) =>
    search
      ? name.toLowerCase().includes(search.toLowerCase())
      : role !== typicalRole || index < 4 || index >= columns.length - 3;
  return columns.filter(isListed).slice(0, MAX_LISTED_COLUMNS);
}

interface RoleRowProps {
  column: PreviewColumn;
  roleLabels: RoleLabels;
  /** The role that the user selected, which the preview may not reflect yet. */
  explicitRole?: ColumnRole;
  onChange: (entry: ColumnRole) => void;
}

function RoleRow({ column: { name, cells, order, ...detected }, roleLabels, explicitRole, onChange }: RoleRowProps) {
  const role = explicitRole && explicitRole.role in roleLabels ? explicitRole.role : detected.role;
  const setOrder = (text: string) =>
    onChange({ column: name, role, order: text.split(/\s+<\s+|\|/).filter((level) => level.trim()) });
  return (
    <tr data-role={role}>
      <th scope="row" title={name}>
        {name}
      </th>
      <td>
        <select
          aria-label={`Role of ${name}`}
          value={role}
          onChange={(event) => onChange({ column: name, role: event.currentTarget.value as Role })}
        >
          {Object.entries(roleLabels).map(([role, roleLabel]) => (
            <option key={role} value={role}>
              {roleLabel}
            </option>
          ))}
        </select>
      </td>
      {role === "ordered" ? (
        <td colSpan={Math.max(1, cells.length)}>
          <input
            type="text"
            aria-label={`Order of ${name}, from lowest to highest`}
            key={order.join()}
            defaultValue={(explicitRole?.order?.length ? explicitRole.order : order).join(" < ")}
            onChange={(event) => setOrder(event.currentTarget.value)}
          />
        </td>
      ) : (
        cells.map((cell, index) => <td key={index}>{cell}</td>)
      )}
    </tr>
  );
}

interface Props {
  preview: Preview;
  roles: ColumnRole[];
  onChange: (roles: ColumnRole[]) => void;
}

export function RoleTable({ preview: { columns, addedColumns, isEdges, matrix }, roles, onChange }: Props) {
  const [search, setSearch] = useState("");
  // The columns of a matrix have no roles.
  const fileColumns = matrix && matrix !== "none" ? [] : columns;
  const listedColumns = selectListedColumns(fileColumns, search);
  const listedAddedColumns = selectListedColumns(addedColumns, search);
  const columnCount = fileColumns.length + addedColumns.length;
  const sampleCount = Math.max(1, (fileColumns[0] ?? addedColumns[0])?.cells.length ?? 0);
  const createRowRenderer = (roleLabels: RoleLabels) => (column: PreviewColumn) => {
    // An entry refers to its column by name or by number.
    const refersToColumn = (entry: ColumnRole) =>
      [column.name, String(fileColumns.indexOf(column) + 1)].includes(entry.column);
    const setRole = (entry: ColumnRole) => {
      const updatedRoles = [...roles.filter((other) => !refersToColumn(other)), entry];
      // If the role exceeds its capacity, the earliest entry is removed and that column's role is detected again.
      const sameRoleEntries = updatedRoles.filter(({ role }) => role === entry.role);
      const evictedEntries = sameRoleEntries.slice(0, -(ROLE_CAPACITY[entry.role] ?? sameRoleEntries.length));
      onChange(updatedRoles.filter((other) => !evictedEntries.includes(other)));
    };
    return (
      <RoleRow
        key={column.name}
        column={column}
        roleLabels={roleLabels}
        explicitRole={roles.find(refersToColumn)}
        onChange={setRole}
      />
    );
  };
  if (columnCount === 0) return null;
  return (
    <div class="stack">
      <p class="hint">{isEdges ? EDGE_HINT : TABLE_HINT}</p>
      {Math.max(fileColumns.length, addedColumns.length) > MAX_LISTED_COLUMNS && (
        <div class="row">
          <input
            type="search"
            aria-label="Find a column"
            placeholder="Find a column"
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <span class="hint">
            Showing {listedColumns.length + listedAddedColumns.length} of {formatCount(columnCount)}
          </span>
        </div>
      )}
      <div class="column-table">
        <table>
          <thead>
            <tr>
              <th scope="col">Column</th>
              <th scope="col">Role</th>
              <th scope="colgroup" colSpan={sampleCount}>
                First rows
              </th>
            </tr>
          </thead>
          <tbody>{listedColumns.map(createRowRenderer(isEdges ? EDGE_ROLES : TABLE_ROLES))}</tbody>
          {listedAddedColumns.length > 0 && (
            <tbody>
              <tr class="added">
                <th scope="rowgroup" colSpan={2 + sampleCount}>
                  {isEdges ? "Columns of the vertices" : "Joined columns"}
                </th>
              </tr>
              {listedAddedColumns.map(createRowRenderer(ADDED_ROLES))}
            </tbody>
          )}
        </table>
      </div>
    </div>
  );
}
