// The rows as a table, with search. It is virtualised: only the visible rows are fetched and rendered.
import type { Colouring, RowOrder, RowPage, RowQuery, DisplayRow } from "#core";
import { computed, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { CloseButton, Toggle, useFocusReturn } from "../controls";
import { selectedDistance, getDistanceName } from "../distances/choice";
import { CellText } from "../distances/point";
import { QueryError } from "../engine/query-error";
import { querySession, useQuery } from "../engine/session";
import { formatNumber, formatRowCount } from "../format";
import { marked, revealPoint, selection } from "../stage/panes";
import { result, setView, source, view } from "../state";
import { Swatch } from "./colour";
import { isPropagatingLabels } from "./names";
import "./table.css";

/** The height of one row, in pixels. */
const ROW_HEIGHT = 28;
/** The greatest height that browsers scroll reliably, in pixels. */
const MAX_HEIGHT = 8e6;
/** Rows are fetched in blocks of this size, with one extra block on each side of the visible rows. */
const FETCH_STEP = 40;

export const tableOrder = computed(() => view.value.table);
const searchText = computed(() => view.value.search ?? "");
const setSearch = (text: string) => setView({ search: text || undefined });
const closeTable = () => setView({ table: undefined, search: undefined });
const selectedVertex = computed(() => (selection.value?.kind === "point" ? selection.value.a : undefined));
/** Nonzero while a request to focus the search field is pending. */
const searchRequestCount = signal(0);

export function openTable(): void {
  setView({ table: tableOrder.peek() ?? { kind: "file" } });
}

export function openSearch(): void {
  openTable();
  searchRequestCount.value++;
}

export function TableButton() {
  const isOpen = tableOrder.value !== undefined;
  return (
    <button class="quiet" aria-pressed={isOpen} onClick={() => (isOpen ? closeTable() : openTable())}>
      Table
    </button>
  );
}

interface TableColumn {
  title: string;
  /** The column's width in characters. */
  characterCount: number;
  isNumeric?: boolean;
  sortBy?: { by: Colouring; column?: string };
  renderCell: (row: DisplayRow) => preact.ComponentChildren;
}

function buildColumns(page: RowPage, isByDistance: boolean): TableColumn[] {
  const getMaxLength = (texts: (string | undefined)[]) => Math.max(0, ...texts.map((text) => text?.length ?? 0));
  const distanceColumn: TableColumn = {
    title: getDistanceName(selectedDistance.value),
    characterCount: 8,
    isNumeric: true,
    renderCell: ({ distance }) =>
      distance != null && `${page.isEstimate && distance ? "≈ " : ""}${formatNumber(distance)}`,
  };
  const clusterColumn: TableColumn = {
    title: "Cluster",
    characterCount: 3 + getMaxLength(result.value?.clusterNames ?? []),
    sortBy: { by: "cluster" },
    renderCell: ({ info }) => {
      if (!info) return "–";
      const name = result.value?.clusterNames?.[info.cluster] ?? info.cluster;
      return [<Swatch kind="cluster" group={info.cluster} />, name];
    },
  };
  const labelColumns: TableColumn[] = [
    {
      title: "Predicted",
      characterCount: getMaxLength(page.rows.map(({ info }) => info?.predicted?.[0])),
      sortBy: { by: "predicted" },
      renderCell: ({ info }) => info?.predicted?.[0],
    },
    {
      title: "Confidence",
      characterCount: 5,
      isNumeric: true,
      sortBy: { by: "confidence" },
      renderCell: ({ info, confidence }) => (info?.predicted?.[1] ? "given" : confidence?.toFixed(2)),
    },
  ];
  const dataColumns = page.columns.map(([title, isNumeric], index): TableColumn => ({
    title,
    characterCount: getMaxLength(page.rows.map(({ cells }) => (cells[index]?.[1] ? "filled in" : cells[index]?.[0]))),
    isNumeric,
    sortBy: { by: "column", column: title },
    renderCell: ({ cells }) => cells[index] && <CellText cell={cells[index]} />,
  }));
  return [
    ...(isByDistance ? [distanceColumn] : []),
    clusterColumn,
    ...(isPropagatingLabels.value ? labelColumns : []),
    ...dataColumns,
  ];
}

/** A header whose clicks cycle through ascending, descending and file order. */
function ColumnHeader({ column: { title, sortBy, isNumeric }, width }: { column: TableColumn; width: number }) {
  const order = tableOrder.value;
  const isSorted = order?.kind === "sorted" && order.by === sortBy?.by && order.column === sortBy.column;
  const isDescending = isSorted && order.descending;
  // The distance column has no `sortBy`. It exists only while the rows are sorted by distance.
  const direction = isDescending ? "descending" : isSorted || !sortBy ? "ascending" : undefined;
  const nextOrder: RowOrder =
    !sortBy || isDescending ? { kind: "file" } : { kind: "sorted", ...sortBy, descending: isSorted };
  return (
    <th class={isNumeric ? "numeric" : undefined} aria-sort={direction} style={{ width: `${width}px` }}>
      <button title={title} onClick={() => setView({ table: nextOrder })}>
        {title}
      </button>
    </th>
  );
}

/** Fetches `rowCount` rows from `firstIndex`. While they are being fetched, it returns the previous page. */
function useRowPage(query: RowQuery, firstIndex: number, rowCount: number) {
  const start = Math.max(0, (Math.floor(firstIndex / FETCH_STEP) - 1) * FETCH_STEP);
  const { value, error } = useQuery("queryRows", query, start, rowCount + 3 * FETCH_STEP);
  const lastPage = useRef(value);
  lastPage.current = value ?? lastPage.current;
  return { page: lastPage.current, isFresh: value !== undefined, error };
}

function VirtualRows({ query, onTotalCount }: { query: RowQuery; onTotalCount: (totalCount: number) => void }) {
  const scrollerRef = useRef<HTMLDivElement>(null);
  // `scrollFraction` is from 0 to 1, and `visibleCount` is the number of rows that fit.
  const [{ scrollFraction, visibleCount }, setScroll] = useState({ scrollFraction: 0, visibleCount: 10 });
  const totalCount = useRef(0);
  const countHiddenRows = () => Math.max(0, totalCount.current - visibleCount);
  const firstIndex = Math.round(scrollFraction * countHiddenRows());
  const { page, isFresh, error } = useRowPage(query, firstIndex, visibleCount);
  totalCount.current = page?.totalCount ?? 0;

  const getScrollRange = (element: HTMLElement) => Math.max(1, element.scrollHeight - element.clientHeight);
  const updateScroll = () => {
    const element = scrollerRef.current;
    if (!element) return;
    const scrollFraction = Math.min(1, Math.max(0, element.scrollTop / getScrollRange(element)));
    setScroll({ scrollFraction, visibleCount: Math.floor(element.clientHeight / ROW_HEIGHT) - 1 });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(updateScroll);
    if (scrollerRef.current) observer.observe(scrollerRef.current);
    return () => observer.disconnect();
  }, []);
  const queryKey = JSON.stringify(query);
  useLayoutEffect(() => scrollerRef.current?.scrollTo({ top: 0 }), [queryKey]);
  useEffect(() => onTotalCount(totalCount.current), [totalCount.current]);
  // Scrolls to a point that was selected elsewhere.
  useEffect(() => {
    if (selectedVertex.value === undefined || !page) return;
    const scrollToRow = (index: number | undefined) => {
      const element = scrollerRef.current;
      if (index === undefined || !element || query.order.kind === "nearest") return;
      const isVisible = index >= firstIndex && index < firstIndex + visibleCount;
      if (isVisible) return;
      element.scrollTop = ((index - Math.floor(visibleCount / 2)) / countHiddenRows()) * getScrollRange(element);
    };
    querySession("findRowIndex", query, selectedVertex.value).then(scrollToRow, () => {});
  }, [selectedVertex.value, page === undefined, query.search === "" && isFresh && totalCount.current]);

  const columns = page ? buildColumns(page, query.source !== undefined) : [];
  // Widths never shrink, so that the columns do not move during scrolling.
  const widths = useMemo(() => new Map<string, number>(), [source.value]);
  const getColumnWidth = ({ title, characterCount }: TableColumn) => {
    const displayedLength = Math.min(36, Math.max(characterCount, title.length + 1));
    const width = Math.max(widths.get(title) ?? 0, 22 + 7.6 * displayedLength);
    widths.set(title, width);
    return width;
  };
  const offset = page ? Math.max(0, Math.min(firstIndex - page.start, page.rows.length - visibleCount)) : 0;
  const rowHeaderWidth = 34 + 7.4 * Math.max(3, String(result.value?.summary.points).length);
  const height = Math.min(MAX_HEIGHT, countHiddenRows() * ROW_HEIGHT);
  return (
    <div ref={scrollerRef} class="rows" tabIndex={0} role="group" aria-label="Rows" onScroll={updateScroll}>
      {error && <QueryError text={error} />}
      <div style={{ height: `calc(100% + ${height}px)` }}>
        <table aria-rowcount={totalCount.current + 1}>
          <thead>
            <tr>
              <th style={{ width: `${rowHeaderWidth}px` }}>Row</th>
              {columns.map((column, index) => (
                <ColumnHeader key={index} column={column} width={getColumnWidth(column)} />
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {page?.rows.slice(offset, offset + visibleCount).map((row, index) => (
              <tr
                key={row.row}
                aria-rowindex={page.start + offset + index + 2}
                aria-current={row.info && row.info.vertex === selectedVertex.value}
                title={row.info ? undefined : "This row was not measured."}
                onClick={() => row.info && revealPoint(row.info.vertex)}
              >
                <th scope="row">
                  <button disabled={!row.info}>{row.row}</button>
                </th>
                {columns.map(({ renderCell, isNumeric }, index) => (
                  <td key={index} class={isNumeric ? "numeric" : undefined}>
                    {renderCell(row)}
                  </td>
                ))}
                <td />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

export function RowTable({ order }: { order: RowOrder }) {
  const search = searchText.value;
  const [totalCount, setTotalCount] = useState<number>();
  const cardRef = useFocusReturn<HTMLElement>();
  const inputRef = useRef<HTMLInputElement>(null);
  const isByDistance = order.kind === "nearest" && selectedVertex.value !== undefined;
  const query: RowQuery = {
    search,
    order,
    source: isByDistance ? [selectedVertex.value ?? 0, selectedDistance.value] : undefined,
    // A search and a ranking are of all rows, since the sought row may be outside the selection.
    within: search.trim() || isByDistance ? undefined : marked.value,
  };
  useLayoutEffect(() => cardRef.current?.scrollIntoView({ block: "nearest" }), []);
  useEffect(() => {
    if (searchRequestCount.value === 0) return;
    inputRef.current?.select();
    inputRef.current?.focus();
    searchRequestCount.value = 0;
  }, [searchRequestCount.value]);
  const selectBestMatch = (event: Event) => {
    event.preventDefault();
    const findBestMatch = ({ rows }: RowPage) => rows.find(({ info }) => info)?.info;
    querySession("queryRows", { ...query, order: { kind: "file" }, source: undefined }, 0, FETCH_STEP)
      .then(findBestMatch)
      .then((match) => match && revealPoint(match.vertex))
      .catch(() => {});
  };
  // Sorting by distance clears the search, which would hide the similar rows.
  const isFirstRender = useRef(true);
  useLayoutEffect(() => {
    if (order.kind === "nearest" && !isFirstRender.current) setSearch("");
    isFirstRender.current = false;
  }, [order, selectedVertex.value]);
  const sortByDistance = (isOn: boolean) => setView({ table: { kind: isOn ? "nearest" : "file" } });
  return (
    <section ref={cardRef} class="row-table" aria-label="Table">
      <form class="table-bar" role="search" onSubmit={selectBestMatch}>
        <input
          ref={inputRef}
          type="search"
          aria-label="Search the rows"
          placeholder="Search any cell"
          enterKeyHint="search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span class="hint" role="status">
          {totalCount !== undefined && formatRowCount(totalCount)}
          {search.trim() ? " found" : query.within && " selected"}
        </span>
        {selectedVertex.value !== undefined && (
          <Toggle label="Most like the selected row first" value={isByDistance} onChange={sortByDistance} />
        )}
        <CloseButton label="Close Table" onClick={closeTable} />
      </form>
      <VirtualRows query={query} onTotalCount={setTotalCount} />
    </section>
  );
}
