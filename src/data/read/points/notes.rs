//! The notes that report how a table was read.

use super::columns::{ParsedColumn, ParsedTable};
use super::selection::select_columns;
use crate::data::read::factor::Factor;
use crate::data::read::messages::{format_list, format_quantity, quote_text};
use crate::data::{Format, ReadOptions, Role};
use crate::sorting::find_min_max;

/// The maximum number of suspected missing-value codes that are reported.
const MAX_SUSPECTED_CODES: usize = 4;

/// Returns a note such as: Read 40 rows of 2 features: “height”, “girth”; label “species”.
pub fn summarise_table(table: &ParsedTable, roles: &[Role]) -> String {
    let features = table.columns.iter().zip(roles).filter(|(_, role)| role.is_measured()).map(|(column, _)| column);
    let feature_count = features.clone().count();
    let rows = format_quantity(table.row_count, "row");
    let mut summary = format!("Read {rows} of {}", format_quantity(feature_count, "feature"));
    let categorical_count = roles.iter().filter(|role| matches!(role, Role::Category | Role::Ordered)).count();
    if categorical_count == feature_count {
        summary += ", all categorical";
    } else if categorical_count > 0 {
        summary += &format!(", {categorical_count} of them categorical");
    }
    // Without a header, the features are listed only if some columns are not features.
    if features.clone().any(|column| column.heading.is_some()) || feature_count < table.columns.len() {
        summary += &format!(": {}", format_list(features.map(|column| &column.name)));
    }
    for (role, caption) in
        [(Role::Label, "label"), (Role::Id, "id"), (Role::Position, "drawn at"), (Role::Ignored, "left out")]
    {
        let names = format_list(select_columns(table, roles, role).map(|column| &column.name));
        if !names.is_empty() {
            summary += &format!("; {caption} {names}");
        }
    }
    summary + "."
}

pub fn describe_skipped_rows(summary_row_count: usize, unmeasured_row_count: usize) -> Option<String> {
    let mut parts = Vec::new();
    if unmeasured_row_count > 0 {
        parts.push(format!("{} without measurements", format_quantity(unmeasured_row_count, "row")));
    }
    if summary_row_count > 0 {
        parts.push(format!("{} of totals or other summaries", format_quantity(summary_row_count, "row")));
    }
    (!parts.is_empty()).then(|| format!("Gave no cluster to {}.", parts.join(" and ")))
}

/// Returns a hint if the table resembles an edge list or a transposed table. `has_shared_ids` means that the first two
/// columns have text values in common.
pub fn suggest_layout(
    table: &ParsedTable,
    roles: &[Role],
    has_shared_ids: bool,
    options: &ReadOptions,
) -> Option<String> {
    let has_vertex_indices = |column: &ParsedColumn| {
        column.slot.is_some() && table.column_values(column).all(|value| value.fract() == 0.0 && value >= 0.0)
    };
    let has_numeric_endpoints = match &table.columns[..] {
        [source, target] | [source, target, _] => {
            source.heading.is_none() && has_vertex_indices(source) && has_vertex_indices(target)
        }
        _ => false,
    };
    let is_wide = select_columns(table, roles, Role::Feature).count() > 2 * table.row_count && roles[0] == Role::Id;
    if (has_shared_ids || has_numeric_endpoints) && options.format == Format::Auto {
        Some("If the rows are edges, read the file as an edge list.".into())
    } else if is_wide && !options.transpose {
        Some("If the columns are the samples, transpose the table.".into())
    } else {
        None
    }
}

/// Returns notes on the imputed cells, on flagged or censored ones, and on `suspected_codes`. `describe_location`
/// formats a row's location in the file.
pub fn describe_cells(
    table: &ParsedTable,
    roles: &[Role],
    factors: &[Option<Factor>],
    suspected_codes: &[String],
    describe_location: &dyn Fn(usize) -> String,
) -> Vec<String> {
    let features = select_columns(table, roles, Role::Feature);
    let missing_level_count =
        factors.iter().flatten().flat_map(|factor| &factor.codes).filter(|code| code.is_none()).count();
    let missing_number_count: usize = features.clone().map(|column| table.row_count - table.number_count(column)).sum();
    let imputed_count = missing_level_count + missing_number_count;
    let mut notes = Vec::new();
    if imputed_count > 0 {
        let example = features.clone().find_map(|column| describe_first_invalid_cell(table, column, describe_location));
        let example = example.map_or(String::new(), |cell| format!(", such as {cell},"));
        let quantity = format_quantity(imputed_count, "missing cell");
        notes.push(format!("Filled {quantity}{example} from the most similar rows."));
    }
    let mut reparsed_columns = features.filter(|column| column.was_reparsed);
    notes.extend(reparsed_columns.find_map(|column| column.format.describe_substitution(column.text.as_ref()?.iter())));
    if !suspected_codes.is_empty() {
        let codes = suspected_codes.join(" and ");
        notes.push(format!("Measured {codes}, far from all other values; declare as missing what is only a code."));
    }
    notes
}

/// Describes the text and the location of the first cell in `column` that is neither a number nor missing.
pub fn describe_first_invalid_cell(
    table: &ParsedTable,
    column: &ParsedColumn,
    describe_location: &dyn Fn(usize) -> String,
) -> Option<String> {
    let cells = column.text.as_ref().filter(|_| column.stats.invalid_count > 0)?;
    let is_invalid = |(text, value): (&[u8], f64)| value.is_nan() && !column.format.is_missing(text);
    let row = cells.iter().zip(table.column_values(column)).position(is_invalid)?;
    Some(format!("{} on {}, column {}", quote_text(cells.get(row)), describe_location(row), quote_text(&column.name)))
}

/// Finds numbers such as 9999 and −999 whose distance from a feature's other values exceeds the range of those values.
pub fn find_suspected_codes(table: &ParsedTable, roles: &[Role]) -> Vec<String> {
    let mut codes = Vec::new();
    for column in select_columns(table, roles, Role::Feature) {
        let candidates = [column.stats.min, column.stats.max].map(|value| resembles_code(value).then_some(value));
        for code in candidates.into_iter().flatten() {
            let other_values = table.column_numbers(column).filter(|&value| !candidates.contains(&Some(value)));
            let (min, max) = find_min_max(other_values);
            let is_outlier = min < max && (min - code).max(code - max) > max - min;
            if is_outlier && codes.len() < MAX_SUSPECTED_CODES && !codes.contains(&code.to_string()) {
                codes.push(code.to_string());
            }
        }
    }
    codes
}

/// Whether the digits of `value` are all nines, except for an optional final 8: 99, 9998, −9 or −999.9.
fn resembles_code(value: f64) -> bool {
    let digits = value.abs().to_string().replace('.', "");
    let nines = digits.strip_suffix('8').filter(|prefix| prefix.len() > 1).unwrap_or(&digits);
    value.abs() >= 9.0 && digits.len() > usize::from(value > 0.0) && nines.bytes().all(|digit| digit == b'9')
}
