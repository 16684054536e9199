//! The reader of square tables: adjacency, similarity and distance matrices.

mod layout;
mod mds;

use self::layout::SquareLayout;
use super::edges::EdgeMerger;
use super::messages::{format_quantity, quote_text};
use super::points::ParsedTable;
use super::{NumberFormat, Preview};
use crate::data::text_column::TextColumn;
use crate::data::{CsvStyle, Dataset, Format, Matrix, ReadOptions, Role, Table, limits};
use crate::random::Random;
use crate::{Error, Result};

/// The number of random triples on which the triangle inequality is tested.
const TRIANGLE_SAMPLE_SIZE: usize = 2000;
/// A distance matrix violates the triangle inequality in less than this fraction of the sample.
const MAX_VIOLATION_FRACTION: f64 = 0.05;

pub struct SquareTable {
    /// Each row's name, or its index.
    names: TextColumn,
    /// The names and cells of the columns outside the square block, such as totals.
    extra_columns: Vec<(String, TextColumn)>,
    /// The cells in row-major order, with NaN for an empty one.
    values: Vec<f64>,
    kind: Matrix,
    style: CsvStyle,
    notes: Vec<String>,
}

impl SquareTable {
    /// Moves the values out of `table` if it is a matrix: `options` say so, its rows and columns have the same names,
    /// or it is symmetric.
    pub fn extract_from(table: &mut ParsedTable, options: &ReadOptions, preview: &mut Preview) -> Result<Option<Self>> {
        let is_explicit = !matches!(options.matrix, Matrix::Auto | Matrix::None);
        let Some(SquareLayout { names, rows, columns, has_matching_names }) = SquareLayout::detect_in(table) else {
            if !is_explicit {
                return Ok(None);
            }
            return Err(Error::Data(format!(
                "A matrix must be square and numeric, but this table has {} and {}.",
                format_quantity(table.row_count, "row"),
                format_quantity(table.columns.len(), "column"),
            )));
        };
        preview.matrix = Some(Matrix::None);
        let requests_table =
            options.matrix == Matrix::None || options.format == Format::Table || !options.roles.is_empty();
        let order = rows.len();
        let slots: Vec<usize> = columns.iter().filter_map(|&index| table.columns[index].slot).collect();
        let get_value = |i: usize, j: usize| table.values[rows[i] * table.stride + slots[j]];
        let is_symmetric = || order >= 5 && iterate_pairs(order).all(|(i, j)| get_value(i, j) == get_value(j, i));
        if !is_explicit && (requests_table || !(has_matching_names || is_symmetric())) {
            return Ok(None);
        }

        let values = (0..order * order).map(|index| get_value(index / order, index % order)).collect();
        let mut notes = std::mem::take(&mut table.notes);
        if !table.is_empty_row(table.row_count - 1) && rows[order - 1] + 1 < table.row_count {
            notes.push("Skipped the row of totals.".into());
        }
        let mut extra_columns = Vec::new();
        for (_, column) in table.columns.iter().enumerate().filter(|(index, _)| !columns.contains(index)) {
            let cells = table.column_cells(column).select_rows(rows.iter().map(|&row| Some(row)));
            // The column of names is already the id.
            if !cells.iter().eq(names.iter()) {
                extra_columns.push((column.name.clone(), cells));
            }
        }
        for &index in &columns {
            preview.columns[index].role = Role::Feature;
        }
        let mut square = Self { names, extra_columns, values, kind: options.matrix, style: table.style, notes };
        table.values = Vec::new();
        square.mirror_triangle();
        if !is_explicit {
            square.kind = square.infer_kind();
        }
        preview.matrix = Some(square.kind);
        Ok(Some(square))
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        self.values[i * self.names.len() + j]
    }

    /// If the upper or the lower triangle is entirely empty or 0, copies the other one into it.
    fn mirror_triangle(&mut self) {
        let order = self.names.len();
        let is_empty = |value: f64| value.is_nan() || value == 0.0;
        if iterate_pairs(order).all(|(i, j)| is_empty(self.get(i, j))) {
            for (i, j) in iterate_pairs(order) {
                self.values[i * order + j] = self.get(j, i);
            }
        } else if iterate_pairs(order).all(|(i, j)| is_empty(self.get(j, i))) {
            for (i, j) in iterate_pairs(order) {
                self.values[j * order + i] = self.get(i, j);
            }
        }
    }

    /// Infers the kind of matrix, or returns `Auto` if it is ambiguous. Similarities are largest on the diagonal.
    /// Distances are 0 there, positive elsewhere, symmetric, and satisfy the triangle inequality. Anything else is an
    /// adjacency matrix.
    fn infer_kind(&self) -> Matrix {
        let order = self.names.len();
        let value_pairs = || iterate_pairs(order).map(|(i, j)| (self.get(i, j), self.get(j, i)));
        let nonzero_count = value_pairs().filter(|(value, _)| value.abs() > 0.0).count();
        let density = nonzero_count as f64 / value_pairs().count() as f64;
        // An empty cell does not count as asymmetric, or a single one would turn distances into weights.
        let is_symmetric =
            value_pairs().all(|(a, b)| a.is_nan() || b.is_nan() || (a - b).abs() <= 0.02 * a.abs().max(b.abs()));
        let is_binary = self.values.iter().all(|value| value.is_nan() || [0.0, 1.0].contains(value));
        let has_negatives = self.values.iter().any(|&value| value < 0.0);
        let has_diagonal = (0..order).any(|i| self.get(i, i).abs() > 1e-6);
        let satisfies_cauchy_schwarz =
            |(i, j)| self.get(i, j) * self.get(i, j) <= 1.0001 * self.get(i, i) * self.get(j, j);

        if is_binary || !is_symmetric || (density < 0.7 && !has_negatives) {
            Matrix::Adjacency
        } else if has_diagonal {
            if iterate_pairs(order).all(satisfies_cauchy_schwarz) { Matrix::Similarity } else { Matrix::Auto }
        } else if has_negatives {
            Matrix::Auto
        } else if self.estimate_violation_fraction(|distance| distance) < MAX_VIOLATION_FRACTION {
            Matrix::Distance
        } else if self.estimate_violation_fraction(f64::sqrt) < MAX_VIOLATION_FRACTION {
            // The values may be squared distances or weights.
            Matrix::Auto
        } else {
            Matrix::Adjacency
        }
    }

    /// Estimates the fraction of triples that violate the triangle inequality, after `to_distance` maps each value.
    fn estimate_violation_fraction(&self, to_distance: fn(f64) -> f64) -> f64 {
        let mut random = Random::new(0);
        let mut triangle_count = 0.0;
        let mut violation_count = 0.0;
        for _ in 0..TRIANGLE_SAMPLE_SIZE {
            let [i, j, k] = [0; 3].map(|_| random.next_index(self.names.len()));
            if i != j && j != k && i != k {
                let [a, b, c] = [self.get(i, j), self.get(j, k), self.get(i, k)].map(to_distance);
                triangle_count += 1.0;
                violation_count += f64::from(2.0 * a.max(b).max(c) > 1.01 * (a + b + c));
            }
        }
        violation_count / f64::max(triangle_count, 1.0)
    }

    pub fn into_dataset(mut self, options: &ReadOptions) -> Result<(Dataset, Table)> {
        let mut notes = std::mem::take(&mut self.notes);
        let (dataset, summary) = match self.kind {
            Matrix::Adjacency => self.build_graph(options, &mut notes)?,
            Matrix::Similarity | Matrix::Distance => self.embed_points()?,
            Matrix::Auto | Matrix::None => {
                let problem = "This square table may hold distances, similarities or an adjacency matrix's weights";
                return Err(Error::Data(format!("{problem}. Select which under Review columns, or with --matrix.")));
            }
        };
        notes.insert(0, summary);
        let ids = Some(self.names.to_strings());
        let mut table = Table::from_ids(self.names, CsvStyle { is_plain_csv: false, ..self.style });
        for (name, cells) in self.extra_columns {
            table.add_column(&name, Role::Ignored, NumberFormat::default(), cells);
        }
        Ok((Dataset { ids, notes, ..dataset }, table))
    }

    /// Returns an error that names the row and the column of `values[index]`.
    fn cell_error(&self, index: usize, problem: &str) -> Error {
        let row = quote_text(self.names.get(index / self.names.len()));
        let column = quote_text(self.names.get(index % self.names.len()));
        Error::Data(format!("Row {row}, column {column} of the matrix {problem}."))
    }

    /// Converts an adjacency matrix to a graph. Also returns the summary note.
    fn build_graph(&self, options: &ReadOptions, notes: &mut Vec<String>) -> Result<(Dataset, String)> {
        let order = self.names.len();
        let is_edge = |value: &f64| value.abs() > 0.0;
        limits::check(self.values.iter().filter(|value| is_edge(value)).count(), 2 * limits::EDGES, "edges")?;
        let mut edges = EdgeMerger::default();
        for (index, &value) in self.values.iter().enumerate().filter(|(_, value)| is_edge(value)) {
            if value < 0.0 && !options.unweighted {
                let advice = "Ignore the weights, or read the matrix as similarities";
                return Err(self.cell_error(index, &format!("is a negative weight, {value}. {advice}")));
            }
            edges.push((index / order) as u32, (index % order) as u32, if options.unweighted { 1.0 } else { value });
        }
        let is_weighted = !options.unweighted && self.values.iter().any(|value| is_edge(value) && *value != 1.0);
        let graph = edges.into_graph(order, is_weighted, !is_weighted, notes)?;
        // A symmetric matrix always lists each edge in both directions, so that needs no note.
        notes.retain(|note| !note.starts_with("Every edge was listed"));
        let summary = format!(
            "Read an adjacency matrix: {} among {}, {}.",
            format_quantity(graph.edges().len(), "edge"),
            format_quantity(order, "vertex"),
            if is_weighted { "weighted" } else { "unweighted" },
        );
        Ok((Dataset::new(graph), summary))
    }

    /// Embeds distances or similarities as points, overwriting `values` with squared distances. Also returns the
    /// summary note.
    fn embed_points(&mut self) -> Result<(Dataset, String)> {
        let order = self.names.len();
        let is_distance = self.kind == Matrix::Distance;
        limits::check(order, limits::MATRIX_ROWS, "rows in a matrix of distances or similarities")?;
        for (index, &value) in self.values.iter().enumerate().filter(|(index, _)| !index.is_multiple_of(order + 1)) {
            if value.is_nan() {
                return Err(self.cell_error(index, "has no number"));
            }
            if is_distance && value < 0.0 {
                return Err(self.cell_error(index, &format!("is a negative distance, {value}")));
            }
        }

        // Dividing by the largest magnitude prevents the squares from overflowing.
        let unit = self.values.iter().fold(f64::MIN_POSITIVE, |max, value| value.abs().max(max));
        // Where the diagonal is omitted, a point's self-similarity is the largest magnitude in the matrix.
        let diagonal: Vec<f64> =
            (0..order).map(|i| self.get(i, i) / unit).map(|value| if value > 0.0 { value } else { 1.0 }).collect();
        for (i, j) in iterate_pairs(order) {
            let mean = (self.get(i, j) / unit + self.get(j, i) / unit) / 2.0;
            // A similarity is a kernel, which induces d²(i, j) = k(i, i) + k(j, j) − 2·k(i, j).
            let squared = if is_distance { mean * mean } else { (diagonal[i] + diagonal[j] - 2.0 * mean).max(0.0) };
            self.values[i * order + j] = squared;
            self.values[j * order + i] = squared;
        }
        for i in 0..order {
            self.values[i * order + i] = 0.0;
        }

        let (points, stress) = mds::embed_distances(&self.values, order, if is_distance { unit } else { unit.sqrt() })?;
        let summary = format!(
            "Read a {} matrix: {}, placed in {} with an error of {:.1}%.",
            if is_distance { "distance" } else { "similarity" },
            format_quantity(order, "point"),
            format_quantity(points.dims(), "dimension"),
            100.0 * stress,
        );
        let features = (1..=points.dims()).map(|axis| format!("axis {axis}")).collect();
        Ok((Dataset { features, ..Dataset::new(points) }, summary))
    }
}

/// Iterates over the pairs (i, j) with i < j < `order`.
fn iterate_pairs(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(move |i| (i + 1..order).map(move |j| (i, j)))
}
