//! Loaded data: the method's input, and the metadata that only display and scoring use.

use std::sync::Arc;

use super::read::{NumberFormat, make_unique_names};
use super::table::TableBody;
use super::text_column::TextColumn;
use super::{Column, CsvStyle, Labels, Role, Table};
use crate::{Error, Input, Points, Result};

/// An input with its names, labels and drawing positions.
#[derive(Debug, Clone)]
pub struct Dataset {
    /// The only part that the method receives.
    pub input: Input,
    /// The known classes, if the data has any. They are only used for scores.
    pub labels: Option<Labels>,
    /// Each vertex's name in the file, if the data has names.
    pub ids: Option<Vec<String>>,
    /// The name of each of the points' columns. A category has one for each level, such as `colour = red`.
    pub features: Vec<String>,
    /// Each vertex's drawing position, if the data has positions.
    pub positions: Option<Vec<[f64; 2]>>,
    /// One sentence for each change that reading made to the data.
    pub notes: Vec<String>,
    /// The rows and columns of the file that was read, if there was one. See [`Self::to_table`].
    pub(crate) file_table: Option<Arc<Table>>,
}

impl Dataset {
    /// Wraps an `input` that has no metadata.
    pub fn new(input: impl Into<Input>) -> Self {
        Self {
            input: input.into(),
            labels: None,
            ids: None,
            features: Vec::new(),
            positions: None,
            notes: Vec::new(),
            file_table: None,
        }
    }

    /// Checks that every field describes `vertex_count` vertices. The fields are public, so a caller may have changed
    /// one.
    pub(crate) fn check_vertex_count(&self, vertex_count: usize) -> Result<()> {
        let lengths = [
            ("vertices", Some(self.input.vertex_count())),
            ("ids", self.ids.as_ref().map(Vec::len)),
            ("labels", self.labels.as_ref().map(|labels| labels.of.len())),
            ("rows", self.file_table.as_ref().map(|table| table.vertex_count())),
        ];
        for (name, length) in lengths {
            if let Some(length) = length.filter(|&length| length != vertex_count) {
                return Err(Error::Data(format!(
                    "The data has {length} {name}, and the result has {vertex_count} vertices."
                )));
            }
        }
        self.labels.as_ref().map_or(Ok(()), Labels::check_class_indices)
    }

    /// The points, unless the data is a graph.
    pub fn points(&self) -> Option<&Points> {
        match &self.input {
            Input::Points(points) => Some(points),
            Input::Graph(_) => None,
        }
    }

    /// Returns the file's table, or else builds one from the ids, features and labels.
    pub(crate) fn to_table(&self) -> Arc<Table> {
        self.file_table.clone().unwrap_or_else(|| Arc::new(Table::from_dataset(self)))
    }

    /// Whether exported files identify a vertex by its id, as for a graph or a matrix, and not by its row index.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn uses_vertex_ids(&self) -> bool {
        self.points().is_none() || self.file_table.as_ref().is_some_and(|table| table.is_graph())
    }

    /// Returns the id of `vertex`, or else its row index as text.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn format_vertex_id(&self, vertex: usize) -> String {
        self.ids.as_ref().map_or_else(|| self.row_of(vertex).to_string(), |ids| ids[vertex].clone())
    }

    /// The zero-based index of the row of the file that `vertex` represents.
    pub fn row_of(&self, vertex: usize) -> usize {
        self.file_table.as_ref().map_or(vertex, |table| table.row_of(vertex))
    }

    /// The vertex that represents `row`, or `None` for a total or a row without measurements.
    ///
    /// ```
    /// use dirichlet_densifier::{Progress, data};
    /// let file = "town,rain,sun\nAyr,3,\nBude,,\nCrewe,5,2\nDover,1,4\n";
    /// let dataset = data::read(file, &Default::default(), Progress::NONE)?;
    /// // Bude has no measurements, so its row has no vertex.
    /// assert_eq!((dataset.vertex_of(1), dataset.row_of(1)), (None, 2));
    /// # Ok::<(), dirichlet_densifier::Error>(())
    /// ```
    pub fn vertex_of(&self, row: usize) -> Option<usize> {
        match &self.file_table {
            Some(table) => table.vertex_of(row),
            None => (row < self.input.vertex_count()).then_some(row),
        }
    }
}

impl Table {
    /// Builds the table of a `dataset` that was not read from a file.
    fn from_dataset(dataset: &Dataset) -> Self {
        let vertex_count = dataset.input.vertex_count();
        let mut table = match &dataset.input {
            Input::Graph(_) => {
                let ids = match &dataset.ids {
                    Some(ids) => TextColumn::from_iter(ids),
                    None => (0..vertex_count).map(|vertex| vertex.to_string()).collect(),
                };
                Self::from_ids(ids, CsvStyle::default())
            }
            Input::Points(points) => {
                let headings = Some(&dataset.features[..]).filter(|names| names.len() == points.dims());
                let create_column =
                    |name| Column { name, role: Role::Feature, levels: Vec::new(), format: NumberFormat::default() };
                let columns = make_unique_names(headings, points.dims()).into_iter().map(create_column).collect();
                Self::new(TableBody::Points(points.clone()), columns, vertex_count, CsvStyle::default())
            }
        };
        if let Some(labels) = &dataset.labels {
            let names = (0..vertex_count).map(|vertex| labels.name(vertex).unwrap_or_default()).collect();
            table.add_column("label", Role::Label, NumberFormat::default(), names);
        }
        table
    }
}
