//! The join of a label file's columns to a graph's vertices or a table's rows, by id or else by row order.

use super::attributes::Attributes;
use super::content::Content;
use super::messages::{format_list, format_quantity, quote_text};
use super::name_hints::{self, NameHint};
use super::text::split_lines;
use super::{Grid, Preview, cell, explicit_roles, formats};
use crate::data::text_column::{Interner, TextColumn};
use crate::data::{ColumnRole, Format, Header, LabelFile, ReadOptions, Role, Separator, Table};
use crate::error::format_count;
use crate::{Error, Progress, Result};

/// The number of leading columns that are tried as the join key.
const MAX_KEY_CANDIDATES: usize = 50;

/// A parsed label file.
pub struct JoinTable<'a> {
    file: &'a LabelFile,
    grid: Grid,
    columns: Vec<TextColumn>,
}

impl<'a> JoinTable<'a> {
    pub fn open(file: &'a LabelFile) -> Result<Self> {
        Self::open_with_header(file, Header::Auto)
    }

    fn open_with_header(file: &'a LabelFile, header: Header) -> Result<Self> {
        let mut preview = Preview::default();
        let mut result = Self::parse_table(file, header, Separator::Auto, &mut preview);
        // If splitting at spaces fails or skips lines, the spaces are inside the labels of a single column.
        let skips_rows =
            |join: &Self| preview.skip + preview.skip_footer > 0 && !matches!(join.grid.text()[0], b'#' | b'%');
        if preview.separator == Some(Separator::Space) && result.as_ref().ok().is_none_or(skips_rows) {
            result = Self::parse_table(file, header, Separator::Tab, &mut preview);
        }
        // An unreadable label file is no `Error::File`, because the read options can remove or replace it.
        result.map_err(|error| {
            let message = format!("In {}: {error}", quote_text(&file.name));
            if matches!(error, Error::Limit(_)) { Error::Limit(message) } else { Error::Data(message) }
        })
    }

    fn parse_table(file: &'a LabelFile, header: Header, separator: Separator, preview: &mut Preview) -> Result<Self> {
        let options = ReadOptions { format: Format::Table, header, separator, ..ReadOptions::default() };
        let (content, _) = formats::parse_file(&file.bytes, &options, Progress::NONE, preview)?;
        let grid = match content {
            Content::Table(grid) => grid,
            Content::Array(array) => array.to_grid()?,
            Content::Edges(_) => return Err(Error::Data("A label file must be a table, but this is a graph.".into())),
        };
        let trim_cells = |cells: &TextColumn| cells.iter().map(cell::trim_padding).collect();
        let columns = grid.read_columns()?.iter().map(trim_cells).collect();
        Ok(Self { file, grid, columns })
    }

    pub fn column_names(&self) -> Vec<String> {
        match (&self.grid.header, self.grid.column_count) {
            (None, 1) => vec!["label".into()],
            (None, 2) => vec!["id".into(), "label".into()],
            _ => self.grid.column_names(),
        }
    }

    fn row_count(&self) -> usize {
        self.columns.first().map_or(0, TextColumn::len)
    }

    /// Returns the file's columns with one cell for each row of `table`. Appends to `notes` how the rows were matched,
    /// and which were not.
    pub fn align_rows(self, table: &Table, choices: &[ColumnRole], notes: &mut Vec<String>) -> Result<Attributes> {
        let ids = table.read_ids();
        let key_column = match &ids {
            Some(ids) => self.find_key_column(ids, table.row_count(), choices)?,
            None => self.find_row_index_column(table.row_count()),
        };
        let mut attributes = match key_column {
            Some(key_column) => {
                let ids = ids.unwrap_or_else(|| (0..table.row_count()).map(|row| row.to_string()).collect());
                self.join_by_id(key_column, &ids, notes)?
            }
            None => self.join_by_order(table, ids.as_ref(), notes)?,
        };
        attributes.is_from_label_file = true;
        Ok(attributes)
    }

    /// Finds the join key for data without ids: a column of unique row indices below `data_row_count`.
    fn find_row_index_column(&self, data_row_count: usize) -> Option<usize> {
        let names = self.column_names();
        let is_row_index =
            |text: &[u8]| cell::to_display_string(text).parse().is_ok_and(|row: usize| row < data_row_count);
        // pandas' index is a key only if the row counts differ.
        let may_be_key =
            |name: &str| self.row_count() != data_row_count || (is_id_name(name) && !name.contains("index"));
        let has_row_indices = |cells: &TextColumn| cells.iter().all(is_row_index) && cells.is_unique();
        (0..names.len())
            .find(|&index| names.len() > 1 && may_be_key(&names[index]) && has_row_indices(&self.columns[index]))
    }

    /// Finds the join key: the id column of `choices`, or else the column that best matches `ids`.
    fn find_key_column(
        &self,
        ids: &TextColumn,
        data_row_count: usize,
        choices: &[ColumnRole],
    ) -> Result<Option<usize>> {
        let names = self.column_names();
        let id_choice = choices.iter().find(|choice| choice.role == Role::Id);
        let explicit_key = id_choice.and_then(|choice| explicit_roles::find_column_by_name(&names, &choice.column));
        if explicit_key.is_some() || names.len() == 1 {
            return Ok(explicit_key);
        }

        let mut candidates = Vec::new();
        for (index, cells) in self.columns.iter().enumerate().take(MAX_KEY_CANDIDATES) {
            if 2 * cells.count_distinct(usize::MAX) <= self.row_count() {
                continue;
            }
            let match_count = match_ids(ids, cells).iter().flatten().count();
            let has_id_name = is_id_name(&names[index]);
            let is_pandas_index = self.grid.header.as_ref().is_some_and(|header| header[index].is_empty());
            if 2 * match_count >= self.row_count().min(data_row_count).max(1) || (match_count > 0 && has_id_name) {
                // Any column outranks pandas' index, then an id name counts, then more matches, then the lower index.
                candidates.push((is_pandas_index, !has_id_name, data_row_count - match_count, index));
            }
        }
        if let Some(&(.., index)) = candidates.iter().min() {
            return Ok(Some(index));
        }
        match names.iter().position(|name| name_hints::classify_name(name) == NameHint::Id) {
            Some(index) if self.grid.header.is_some() => Err(Error::Data(format!(
                "No id of {} is in the data: column {} has {}, and the data has {}.",
                quote_text(&self.file.name),
                quote_text(&names[index]),
                format_list(self.columns[index].iter().take(2)),
                format_list(ids.iter().take(2)),
            ))),
            _ => Ok(None),
        }
    }

    fn join_by_id(self, key_column: usize, ids: &TextColumn, notes: &mut Vec<String>) -> Result<Attributes> {
        // A first row whose key is one of the ids is not a header.
        if let Some(header) = &self.grid.header
            && ids.iter().any(|id| id == cell::trim_padding(&header[key_column]))
        {
            let headerless = Self::open_with_header(self.file, Header::No)?;
            if key_column < headerless.columns.len() {
                return headerless.join_by_id(key_column, ids, notes);
            }
        }
        let mut names = self.column_names();
        let key_name = names.remove(key_column);
        let keys = &self.columns[key_column];
        let matched_rows = match_ids(ids, keys);
        notes.push(format!("Joined {} by {}.", quote_text(&self.file.name), quote_text(key_name)));
        notes.extend(describe_unmatched(ids, keys, &matched_rows));
        let other_columns = self.columns.iter().enumerate().filter(|(index, _)| *index != key_column);
        let columns = other_columns.map(|(_, cells)| cells.select_rows(matched_rows.iter().copied())).collect();
        Ok(Attributes::new(names, columns))
    }

    fn join_by_order(self, table: &Table, ids: Option<&TextColumn>, notes: &mut Vec<String>) -> Result<Attributes> {
        let file = self.file;
        let file_row_count = self.row_count();
        let data_row_count = table.row_count();
        // The row count determines whether the first row is a header, and whether empty lines are rows.
        let opposite_header = if self.grid.header.is_some() { Header::No } else { Header::Yes };
        let fit_reopened = || Self::open_with_header(file, opposite_header).ok()?.fit_row_count(data_row_count);
        let Some(fitted) = self.fit_row_count(data_row_count).or_else(fit_reopened) else {
            return Err(Error::Data(format!(
                "{} has {}, but the data has {}. Give it one row for each row of the data, or a column of the data's ids.",
                quote_text(&file.name),
                format_quantity(file_row_count, "row"),
                format_count(data_row_count),
            )));
        };
        // Vertices that are numbered from 0 or 1 are in the order of their numbers, not of their first edges.
        let vertex_ranks = ids.filter(|_| table.is_graph()).and_then(parse_consecutive_ids);
        let order = if vertex_ranks.is_some() { "the vertices' numbers" } else { "the rows" };
        notes.push(format!("Joined {} in the order of {order}.", quote_text(&file.name)));
        let file_rows = (0..data_row_count).map(|row| Some(vertex_ranks.as_ref().map_or(row, |ranks| ranks[row])));
        let columns = fitted.columns.iter().map(|cells| cells.select_rows(file_rows.clone())).collect();
        Ok(Attributes::new(fitted.column_names(), columns))
    }

    /// Returns the table if it has `row_count` rows, counting its empty lines as rows if necessary.
    fn fit_row_count(mut self, row_count: usize) -> Option<Self> {
        if self.row_count() == row_count {
            return Some(self);
        }
        let text = String::from_utf8_lossy(self.grid.text()).replace("\r\n", "\n");
        let header_line_count = usize::from(self.grid.header.is_some());
        let mut row_of_line = Vec::new();
        let mut non_empty_count = 0;
        for (line, _) in split_lines(text.as_bytes()).skip(header_line_count) {
            let is_empty = line.iter().all(|byte| b" \t,;\"".contains(byte));
            row_of_line.push((!is_empty).then_some(non_empty_count));
            non_empty_count += usize::from(!is_empty);
        }
        if non_empty_count != self.row_count() || row_of_line.get(row_count..)?.iter().any(Option::is_some) {
            return None;
        }
        row_of_line.truncate(row_count);
        self.columns = self.columns.iter().map(|cells| cells.select_rows(row_of_line.iter().copied())).collect();
        Some(self)
    }
}

fn is_id_name(name: &str) -> bool {
    matches!(name_hints::classify_name(name), NameHint::Id | NameHint::MaybeId)
}

/// Returns notes on the `ids` without a matched row, and on the `keys` that no id matched.
fn describe_unmatched(ids: &TextColumn, keys: &TextColumn, matched_rows: &[Option<usize>]) -> Vec<String> {
    let mut is_matched = vec![false; keys.len()];
    for &row in matched_rows.iter().flatten() {
        is_matched[row] = true;
    }
    let mut notes = Vec::new();
    let mut unmatched_ids = ids.iter().zip(matched_rows).filter(|(_, row)| row.is_none());
    if let Some((id, _)) = unmatched_ids.next() {
        let quantity = format_quantity(1 + unmatched_ids.count(), "id");
        notes.push(format!("It has no row for {quantity}, such as {}.", quote_text(id)));
    }
    let mut unmatched_keys = keys.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched);
    if let Some((key, _)) = unmatched_keys.next() {
        let quantity = format_quantity(1 + unmatched_keys.count(), "row");
        notes.push(format!("Left out {quantity} of it whose id is unknown or repeated, such as {}.", quote_text(key)));
    }
    notes
}

/// Returns for each of `ids` the index of the first key that is equal, or else is equal once both are normalised.
fn match_ids(ids: &TextColumn, keys: &TextColumn) -> Vec<Option<usize>> {
    let exact_matches = match_exactly(ids, keys);
    let normalised_matches = match_exactly(&normalise_ids(ids), &normalise_ids(keys));
    exact_matches.into_iter().zip(normalised_matches).map(|(exact, normalised)| exact.or(normalised)).collect()
}

fn match_exactly(ids: &TextColumn, keys: &TextColumn) -> Vec<Option<usize>> {
    let mut interner = Interner::default();
    let mut first_rows = Vec::new();
    for (row, key) in keys.iter().enumerate() {
        if interner.intern(key) as usize == first_rows.len() {
            first_rows.push(row);
        }
    }
    ids.iter().map(|id| first_rows.get(interner.intern(id) as usize).copied().filter(|_| !id.is_empty())).collect()
}

/// Undoes a spreadsheet's changes to ids: 7.0 for 7, and the leading apostrophe that escapes a formula.
fn normalise_ids(ids: &TextColumn) -> TextColumn {
    ids.iter().map(|id| id.strip_suffix(b".0").or(id.strip_prefix(b"'")).unwrap_or(id)).collect()
}

/// Returns each id's rank from 0, if `ids` are a permutation of the integers from 0 or from 1.
fn parse_consecutive_ids(ids: &TextColumn) -> Option<Vec<usize>> {
    let numbers: Vec<usize> = ids.iter().map(|id| str::from_utf8(id).ok()?.parse().ok()).collect::<Option<_>>()?;
    let min = *numbers.iter().min()?;
    let max = *numbers.iter().max()?;
    (min <= 1 && max - min == numbers.len() - 1).then(|| numbers.iter().map(|number| number - min).collect())
}
