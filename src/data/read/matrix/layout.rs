//! Detection of the square block of numbers in a table, and the matching of its rows to its columns.

use crate::data::read::name_hints::{is_in_list, normalise_name};
use crate::data::read::points::ParsedTable;
use crate::data::text_column::{Interner, TextColumn};

/// The maximum number of columns outside the square block: the names, the totals and one more.
const MAX_EXTRA_COLUMNS: usize = 3;
/// The minimum order of a matrix.
const MIN_ORDER: usize = 3;

pub struct SquareLayout {
    /// Each vertex's name, or its index.
    pub names: TextColumn,
    /// The index of each vertex's row in the table.
    pub rows: Vec<usize>,
    /// The index of each vertex's column in the table. These columns are numeric.
    pub columns: Vec<usize>,
    /// Whether the rows and the columns have the same names.
    pub has_matching_names: bool,
}

impl SquareLayout {
    pub fn detect_in(table: &ParsedTable) -> Option<Self> {
        if table.row_count < MIN_ORDER || table.columns.len().abs_diff(table.row_count) > MAX_EXTRA_COLUMNS {
            return None;
        }
        // R prefixes a heading that starts with a digit with X, and replaces a space by a point.
        let key_functions: [fn(&str) -> String; 2] =
            [str::to_string, |name| normalise_name(name.trim_start_matches('X'))];
        let has_unique_names =
            |names: &&TextColumn| names.iter().filter(|name| !name.is_empty()).collect::<TextColumn>().is_unique();
        let match_names =
            |names| key_functions.into_iter().find_map(|compute_key| Self::match_by_name(table, names, compute_key));
        let text_columns = table.columns.iter().filter_map(|column| column.text.as_ref());
        let named_layout = text_columns.filter(has_unique_names).find_map(match_names);
        let layout = named_layout.or_else(|| Self::match_by_index(table))?;

        // The diagonal cell may be a dash or an X.
        let is_numeric =
            |&index: &usize| table.columns[index].slot.is_some() && table.columns[index].stats.invalid_count <= 1;
        (layout.rows.len() >= MIN_ORDER && layout.columns.iter().all(is_numeric)).then_some(layout)
    }

    /// Matches each row, except a final total, to the column whose name has the same key as its entry of `row_names`.
    fn match_by_name(table: &ParsedTable, row_names: &TextColumn, compute_key: fn(&str) -> String) -> Option<Self> {
        let column_keys: TextColumn = table.columns.iter().map(|column| compute_key(&column.name)).collect();
        if !column_keys.is_unique() {
            return None;
        }
        let mut interner = Interner::from_names(&column_keys);
        let mut layout =
            Self { names: TextColumn::default(), rows: Vec::new(), columns: Vec::new(), has_matching_names: true };
        for (row, name) in row_names.to_strings().iter().enumerate() {
            if table.is_empty_row(row) {
                continue;
            }
            if row + 1 == table.row_count && is_in_list(&normalise_name(name), "total totals sum grandtotal all") {
                break;
            }
            let column = interner.intern(compute_key(name).as_bytes()) as usize;
            if column >= table.columns.len() {
                return None;
            }
            layout.names.push(name.as_bytes());
            layout.rows.push(row);
            layout.columns.push(column);
        }
        Some(layout)
    }

    /// Matches rows to columns in order. The names are in an extra first column, or else in the header.
    fn match_by_index(table: &ParsedTable) -> Option<Self> {
        let first_column = table.columns.len().checked_sub(table.row_count)?;
        let names = match first_column {
            0 => {
                let headings: Option<TextColumn> = table.columns.iter().map(|column| column.heading.as_ref()).collect();
                let format_indices = || (0..table.row_count).map(|row| row.to_string()).collect();
                headings.filter(TextColumn::is_key).unwrap_or_else(format_indices)
            }
            1 => table.columns[0].text.clone().filter(TextColumn::is_key)?,
            _ => return None,
        };
        Some(Self {
            names,
            rows: (0..table.row_count).collect(),
            columns: (first_column..table.columns.len()).collect(),
            has_matching_names: false,
        })
    }
}
