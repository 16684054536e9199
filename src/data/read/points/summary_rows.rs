//! Detection of rows that summarise the others: totals, subtotals, means and other statistics.
//!
//! A keyword such as "Total" only makes a row a candidate. It is a summary if its numbers equal that statistic of the
//! other rows.

use std::ops::Range;

use csv::ByteRecord;

use super::columns::{ParsedColumn, ParsedTable};
use crate::data::read::name_hints::{is_in_list, normalise_name, tokenise_name};
use crate::data::read::{Grid, cell};
use crate::sorting::{find_min_max, sorted_by};

/// The number of rows at the top of a table that are examined.
const TOP_ROW_COUNT: usize = 2;
/// The number of rows at the bottom of a table that are examined.
const BOTTOM_ROW_COUNT: usize = 12;
/// The maximum number of occurrences of "total" that are examined. With more, it is an ordinary value.
const MAX_SUBTOTALS: usize = 1000;
/// The maximum number of columns in which a candidate is compared with its statistic.
const MAX_COMPARED_COLUMNS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Sum,
    Mean,
    Median,
    StandardDeviation,
    Variance,
    Minimum,
    Maximum,
    Count,
}

const STATISTIC_KEYWORDS: [(Statistic, &str); 8] = [
    (
        Statistic::Sum,
        "total totals subtotal sum summe gesamt insgesamt somme suma soma totale totaal totalt overall all",
    ),
    (Statistic::Mean, "mean average avg mittelwert durchschnitt moyenne media promedio gemiddelde"),
    (Statistic::Median, "median"),
    (Statistic::StandardDeviation, "sd std stdev stddev deviation stabw standardabweichung"),
    (Statistic::Variance, "var variance varianz"),
    (Statistic::Minimum, "min minimum"),
    (Statistic::Maximum, "max maximum"),
    (Statistic::Count, "count n anzahl"),
];

/// A row that may be a summary.
struct SummaryCandidate {
    row: usize,
    /// The statistic that a keyword in the row names.
    statistic: Option<Statistic>,
    cells: ByteRecord,
}

/// Returns the indices of the summary rows in ascending order. `row_offsets` locates each row in the text of `grid`.
pub fn find_summary_rows(table: &ParsedTable, grid: &Grid, row_offsets: &[u32]) -> Vec<usize> {
    let candidates = find_candidates(table, grid, row_offsets);
    let keyword_rows: Vec<usize> =
        candidates.iter().filter(|candidate| candidate.statistic.is_some()).map(|candidate| candidate.row).collect();
    let mut summary_rows = Vec::new();
    let mut group_start = 0;
    for candidate in &candidates {
        let row = candidate.row;
        let summarises_rows = |rows: Range<usize>| is_summary_row(table, candidate, rows, &keyword_rows);
        let is_in_margin = row < TOP_ROW_COUNT || row + BOTTOM_ROW_COUNT >= table.row_count;
        let may_be_subtotal = candidate.statistic == Some(Statistic::Sum);
        if (is_in_margin && summarises_rows(0..table.row_count))
            || (may_be_subtotal && summarises_rows(group_start..row))
        {
            summary_rows.push(row);
        }
        group_start = row + 1;
    }
    summary_rows
}

fn find_candidates(table: &ParsedTable, grid: &Grid, row_offsets: &[u32]) -> Vec<SummaryCandidate> {
    let mut rows = Vec::from_iter(0..table.row_count.min(TOP_ROW_COUNT));
    rows.extend(table.row_count.saturating_sub(BOTTOM_ROW_COUNT)..table.row_count);
    if table.columns.iter().any(|column| column.slot.is_none() || column.stats.invalid_count > 0) {
        // The pattern matches "Total", "total" and "Subtotal" anywhere in the table.
        for match_offset in memchr::memmem::find_iter(grid.text(), b"otal").take(MAX_SUBTOTALS) {
            rows.extend(row_offsets.partition_point(|&offset| offset as usize <= match_offset).checked_sub(1));
        }
    }
    rows.sort_unstable();
    rows.dedup();

    let mut candidates = Vec::new();
    for row in rows {
        let cells = grid.read_row_at(row_offsets[row] as usize);
        let statistic = find_named_statistic(&cells, grid);
        // The last row is a candidate even if it names no statistic, since its keyword may be in another language.
        if statistic.is_some() || row + 1 == table.row_count {
            candidates.push(SummaryCandidate { row, statistic, cells });
        }
    }
    candidates
}

/// Returns the statistic that one of a row's first three text cells names, unless that text is a class of other rows.
fn find_named_statistic(cells: &ByteRecord, grid: &Grid) -> Option<Statistic> {
    let text_cells = cells.iter().enumerate().take(grid.column_count).filter(|(_, text)| cell::is_text(text));
    text_cells.take(3).find_map(|(column, text)| {
        let name = cell::to_display_string(text);
        let matches_keywords = |keywords| {
            is_in_list(&normalise_name(&name), keywords)
                || tokenise_name(&name).iter().take(4).any(|token| token.len() > 2 && is_in_list(token, keywords))
        };
        let &(statistic, _) = STATISTIC_KEYWORDS.iter().find(|(_, keywords)| matches_keywords(keywords))?;
        let is_class =
            statistic != Statistic::Sum && grid.sample_cells(column).filter(|other| *other == text).count() > 1;
        (!is_class).then_some(statistic)
    })
}

/// Whether most of the candidate's numbers equal its statistic over `rows`, without `excluded_rows`. If it names no
/// statistic, all of them must be sums.
fn is_summary_row(
    table: &ParsedTable,
    candidate: &SummaryCandidate,
    rows: Range<usize>,
    excluded_rows: &[usize],
) -> bool {
    let get_number = |row: usize, column: &ParsedColumn| {
        Some(table.values[row * table.stride + column.slot?]).filter(|value| !value.is_nan())
    };
    let measurements = table.columns.iter().enumerate().filter_map(|(index, column)| {
        let value = get_number(candidate.row, column)?;
        (!column.hint.is_metadata()).then_some((index, column, value))
    });
    let mut match_count = 0;
    let mut mismatch_count = 0;
    for (index, column, value) in measurements.take(MAX_COMPARED_COLUMNS) {
        // A sum must be the minimum or maximum of its column. This test avoids a pass over most tables.
        if candidate.statistic.is_none() && value != column.stats.max && value != column.stats.min {
            return false;
        }
        let other_rows = rows.clone().filter(|row| *row != candidate.row && excluded_rows.binary_search(row).is_err());
        let other_values: Vec<f64> = other_rows.filter_map(|row| get_number(row, column)).collect();
        let decimal_count = count_decimals(&candidate.cells[index], column.format.decimal_mark);
        let rounding_error = 0.51 * libm::exp10(-(decimal_count as f64));
        if matches_statistic(value, rounding_error, candidate.statistic, other_values) {
            match_count += 1;
        } else {
            mismatch_count += 1;
        }
    }
    if candidate.statistic.is_some() { match_count > mismatch_count } else { match_count > 1 && mismatch_count == 0 }
}

/// Counts the digits of `text` after `decimal_mark`.
fn count_decimals(text: &[u8], decimal_mark: u8) -> usize {
    let Some(mark_offset) = text.iter().rposition(|&byte| byte == decimal_mark) else { return 0 };
    text[mark_offset..].iter().filter(|byte| byte.is_ascii_digit()).count()
}

/// Whether `actual` equals the `statistic` of `values`, within `rounding_error` and a tolerance for that statistic.
fn matches_statistic(actual: f64, rounding_error: f64, statistic: Option<Statistic>, values: Vec<f64>) -> bool {
    if values.len() < 2 {
        return false;
    }
    let count = values.len() as f64;
    let sum: f64 = values.iter().sum();
    let mean = sum / count;
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    let population_variance = sum_of_squares / count;
    let variances = [sum_of_squares / (count - 1.0), population_variance];
    let (min, max) = find_min_max(values.iter().copied());
    let is_near = |expected: f64, tolerance: f64| (actual - expected).abs() <= rounding_error + tolerance.abs();
    let is_mean = is_near(mean, 0.02 * population_variance.sqrt());
    match statistic {
        None => count >= 5.0 && is_near(sum, 1e-4 * sum) && sum.abs() > 2.0 * max.max(-min),
        // A total may include rows that are not listed, and in a column of rates it holds the mean.
        Some(Statistic::Sum) => is_near(sum, 0.01 * sum) || (min >= 0.0 && actual > sum && sum > 0.0) || is_mean,
        Some(Statistic::Mean) => is_mean,
        Some(Statistic::Median) => {
            let sorted = sorted_by(values, |&value| value);
            is_near(sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2]), 0.0)
        }
        Some(Statistic::StandardDeviation) => variances.iter().any(|variance| is_near(variance.sqrt(), 0.01 * actual)),
        Some(Statistic::Variance) => variances.iter().any(|&variance| is_near(variance, 0.02 * actual)),
        Some(Statistic::Minimum) => is_near(min, 0.0),
        Some(Statistic::Maximum) => is_near(max, 0.0),
        Some(Statistic::Count) => actual == count,
    }
}
