//! A table's cells as typed values, for statistics. An imputed cell counts as missing here.

use super::read::cell;
use super::table::TableBody;
use super::{Column, Role, Table};

/// The approximate number of rows from which a column's [`ValueKind`] is inferred.
const SAMPLE_ROW_COUNT: usize = 1000;

/// The type of a column's values.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueKind {
    Numbers,
    /// Numbers written with a percent sign. 12% has the value 12.
    Percentages,
    Text,
}

/// The value of one cell.
#[derive(Debug, Clone, PartialEq)]
pub enum CellValue {
    Number(f64),
    Text(String),
    Missing,
}

/// The number of a column's sampled cells of each [`ValueKind`].
#[derive(Clone, Default)]
struct ValueKindCounts {
    numbers: usize,
    percentages: usize,
    text: usize,
}

impl Table {
    /// Infers the type of each of `columns` from its role, or else from the majority of a sample of its cells.
    pub fn infer_value_kinds(&self, columns: &[usize]) -> Vec<ValueKind> {
        let mut counts = vec![ValueKindCounts::default(); columns.len()];
        for row in (0..self.row_count()).step_by(self.row_count() / SAMPLE_ROW_COUNT + 1) {
            self.for_each_raw_row(row..row + 1, columns, &mut |_, cells| {
                for ((&column, text), counts) in columns.iter().zip(cells).zip(&mut counts) {
                    let format = &self.columns()[column].format;
                    let is_number = format.parse_cell(text).is_some() && text.iter().any(u8::is_ascii_digit);
                    if is_number && cell::trim_padding(text).ends_with(b"%") {
                        counts.percentages += 1;
                    } else if is_number {
                        counts.numbers += 1;
                    } else if !format.is_missing(text) {
                        counts.text += 1;
                    }
                }
            });
        }
        let infer_kind = |(&column, counts): (&usize, ValueKindCounts)| match self.columns()[column].role {
            Role::Category | Role::Ordered | Role::Label => ValueKind::Text,
            _ if counts.text > counts.numbers + counts.percentages => ValueKind::Text,
            _ if counts.percentages > counts.numbers => ValueKind::Percentages,
            _ => ValueKind::Numbers,
        };
        columns.iter().zip(counts).map(infer_kind).collect()
    }

    /// Calls `visit` with each vertex and its values in `columns`, parsed as `kinds`, in one pass over the file.
    pub fn for_each_vertex(&self, columns: &[usize], kinds: &[ValueKind], visit: &mut dyn FnMut(usize, &[CellValue])) {
        // The numbers of a binary array are read directly, without formatting and parsing them.
        let array = if let TableBody::Array(array) = &self.body { Some(array) } else { None };
        let find_array = |column: usize, kind: ValueKind| {
            array.filter(|array| column < array.column_count() && kind == ValueKind::Numbers)
        };
        let column_kinds = columns.iter().copied().zip(kinds.iter().copied());
        let text_columns: Vec<usize> = column_kinds
            .clone()
            .filter(|&(column, kind)| find_array(column, kind).is_none())
            .map(|(column, _)| column)
            .collect();
        let mut values = Vec::new();
        self.for_each_raw_row(0..self.row_count(), &text_columns, &mut |row, cells| {
            let Some(vertex) = self.vertex_of(row) else { return };
            let mut cells = cells.iter();
            values.clear();
            values.extend(column_kinds.clone().map(|(column, kind)| match find_array(column, kind) {
                Some(array) => self.columns()[column].convert_array_value(array.get(row, column)),
                None => self.columns()[column].parse_value(cells.next().unwrap_or_default(), kind),
            }));
            visit(vertex, &values);
        });
    }
}

impl Column {
    fn parse_value(&self, raw_text: &[u8], kind: ValueKind) -> CellValue {
        let value = match kind {
            ValueKind::Numbers => self.format.parse_cell(raw_text).map(CellValue::Number),
            ValueKind::Percentages => {
                self.format.parse_cell(raw_text).map(|fraction| CellValue::Number(100.0 * fraction))
            }
            ValueKind::Text => self.find_level(raw_text).map(CellValue::Text),
        };
        value.unwrap_or(CellValue::Missing)
    }

    fn convert_array_value(&self, number: f64) -> CellValue {
        let is_present = number.is_finite() && !self.format.is_missing_code(number);
        if is_present { CellValue::Number(number) } else { CellValue::Missing }
    }

    /// Returns the level that `raw_text` denotes, so that "Yes" and "yes" are equal. Without levels, returns the text.
    fn find_level(&self, raw_text: &[u8]) -> Option<String> {
        let text = cell::to_display_string(raw_text);
        if self.levels.contains(&text) {
            return Some(text);
        }
        if self.levels.is_empty() {
            return (!self.format.is_missing_category(raw_text)).then_some(text);
        }
        let folded = cell::fold_spelling(&text);
        self.levels.iter().find(|level| cell::fold_spelling(level) == folded).cloned()
    }
}
