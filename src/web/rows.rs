//! The user's rows in the page: the description of a vertex, the table, and the columns to colour by.

use std::rc::Rc;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::cache::{RowMatches, RowQuery};
use super::errors::{ParseJs, ToJs};
use super::session::{GraphStage, Session};
use crate::Result;
use crate::data::{Cell, Dataset, Role, ValueKind};
use crate::experiment::{Colouring, RowOrder};
use crate::report::{Subset, VertexAttribute, contains_query, search_rows};
use crate::scene::thumbnail::{detect_image_width, to_intensities};
use crate::scene::{Colourings, MAX_LEGEND_GROUPS, NamedAttribute};
use crate::sorting::sorted_by;

/// The maximum number of columns in the table. Of a wider one it shows the first half as many, and then non-features.
const MAX_TABLE_COLUMNS: usize = 40;

/// Identifies a vertex to the user.
#[derive(Serialize, Tsify)]
pub struct VertexInfo {
    vertex: u32,
    /// The index of its row in the table.
    row: usize,
    id: Option<String>,
    /// The index and the name of its known class.
    class: Option<(u32, String)>,
    cluster: u32,
    /// Its given or propagated label, and whether that was given.
    predicted: Option<(String, bool)>,
    /// Whether its label was given by the user, and not by the data.
    #[serde(rename = "hasUserLabel")]
    has_user_label: bool,
    /// Its row as a square greyscale image, if the rows are images.
    thumbnail: Option<Vec<u8>>,
}

/// A cell's raw text, and whether its value was imputed from similar rows.
#[derive(Serialize, Tsify)]
pub struct DisplayCell(String, bool);

impl From<&Cell> for DisplayCell {
    fn from(cell: &Cell) -> Self {
        Self(cell.text.clone(), cell.is_imputed)
    }
}

/// The vertex under the pointer, with the title of the colouring and the vertex's value in it.
#[derive(Serialize, Tsify)]
pub struct HoverInfo(VertexInfo, Option<(String, Option<String>)>);

/// A range of the rows that match a query.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowPage {
    total_count: usize,
    start: usize,
    /// Each column's name, and whether it is numeric.
    columns: Vec<(String, bool)>,
    rows: Vec<DisplayRow>,
    is_estimate: bool,
}

#[derive(Serialize, Tsify)]
pub struct DisplayRow {
    row: u32,
    /// Absent if the row was not measured, and so has no vertex.
    info: Option<VertexInfo>,
    confidence: Option<f64>,
    distance: Option<f64>,
    cells: Vec<DisplayCell>,
}

/// Sorts `rows` by the key of their vertices. A row without a vertex, or with a NaN key, has an infinite key.
fn sort_rows(dataset: &Dataset, rows: Vec<u32>, get_key: &dyn Fn(usize) -> f64) -> Vec<u32> {
    sorted_by(rows, |&row| {
        let key = dataset.vertex_of(row as usize).map(get_key);
        key.filter(|key| !key.is_nan()).unwrap_or(f64::INFINITY)
    })
}

impl Session {
    pub(super) fn describe_vertex(&self, vertex: usize) -> Result<VertexInfo> {
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        outcome.original.check_vertex(vertex)?;
        let labels = dataset.labels.as_ref();
        let prediction = self.cache.annotations.prediction.as_ref();
        let images = dataset
            .points()
            .filter(|points| *self.cache.are_rows_images.get_or_init(|| detect_image_width(points).is_some()));
        Ok(VertexInfo {
            vertex: vertex as u32,
            row: dataset.row_of(vertex),
            id: dataset.ids.as_ref().map(|ids| ids[vertex].clone()),
            class: labels.and_then(|labels| Some((labels.of[vertex]?, labels.name(vertex)?.into()))),
            cluster: outcome.clustering.of[vertex],
            predicted: prediction.and_then(|prediction| {
                let is_given = prediction.given.of[vertex].is_some();
                Some((prediction.predicted.name(vertex)?.into(), is_given))
            }),
            has_user_label: self.cache.names.labels.iter().any(|label| label.rows.contains(dataset.row_of(vertex))),
            thumbnail: images.map(|images| to_intensities(images.row(vertex))),
        })
    }

    pub(super) fn describe_vertices(&self, vertices: &[u32]) -> Result<Vec<VertexInfo>> {
        vertices.iter().map(|&vertex| self.describe_vertex(vertex as usize)).collect()
    }

    /// Returns the column called `name` for colouring. The last is cached, since reading takes a pass over the file.
    pub(super) fn get_colour_column(&self, name: Option<&str>) -> Option<Rc<NamedAttribute>> {
        let name = name?;
        let mut cached = self.cache.colour_column.borrow_mut();
        if cached.as_deref().is_none_or(|(cached_name, _)| cached_name != name) {
            let attribute = VertexAttribute::from_column(self.get_dataset().ok()?, name)?;
            *cached = Some(Rc::new((name.into(), attribute.adapt_to_legend(MAX_LEGEND_GROUPS))));
        }
        cached.clone()
    }

    fn get_colourings<'a>(&'a self, column: Option<&'a NamedAttribute>) -> Result<Colourings<'a>> {
        let dataset = self.get_dataset()?;
        let clustering = &self.get_outcome()?.clustering;
        Ok(Colourings { dataset, clustering, annotations: &self.cache.annotations, column })
    }

    /// Returns the rows that match `query`. The last result is cached, since the page requests it one page at a time.
    fn get_row_matches(&self, query: RowQuery) -> Result<Rc<RowMatches>> {
        if let Some(cached) = self.cache.row_matches.borrow().as_ref().filter(|cached| cached.query == query) {
            return Ok(cached.clone());
        }
        let matches = Rc::new(self.evaluate_query(query)?);
        self.cache.row_matches.replace(Some(matches.clone()));
        Ok(matches)
    }

    /// Returns the rows that have `text` in a cell, followed by those that have it in their cluster's name or their
    /// predicted label.
    fn search_cells_and_names(&self, text: &str) -> Result<Vec<u32>> {
        let dataset = self.get_dataset()?;
        let annotations = &self.cache.annotations;
        let is_match = |name: &String| contains_query(name, text);
        let cluster_matches: Vec<bool> =
            annotations.cluster_names.iter().map(|name| name.iter().any(is_match)).collect();
        let predicted = annotations.prediction.as_ref().map(|prediction| &prediction.predicted);
        let label_matches: Vec<bool> = predicted.iter().flat_map(|labels| &labels.names).map(is_match).collect();

        let mut rows = search_rows(dataset, text);
        let mut is_found = vec![false; self.get_table()?.row_count()];
        for &row in &rows {
            is_found[row as usize] = true;
        }
        for (vertex, &cluster) in self.get_outcome()?.clustering.of.iter().enumerate() {
            let label = predicted.and_then(|labels| labels.of[vertex]);
            let has_name = cluster_matches.get(cluster as usize) == Some(&true);
            let row = dataset.row_of(vertex);
            if !is_found[row] && (has_name || label.is_some_and(|label| label_matches[label as usize])) {
                rows.push(row as u32);
            }
        }
        Ok(rows)
    }

    fn evaluate_query(&self, query: RowQuery) -> Result<RowMatches> {
        let dataset = self.get_dataset()?;
        let mut rows = match query.search.trim() {
            "" => Vec::from_iter(0..self.get_table()?.row_count() as u32),
            text => self.search_cells_and_names(text)?,
        };
        if let Some(subset) = &query.within {
            rows.retain(|&row| dataset.vertex_of(row as usize).is_some_and(|vertex| subset.contains(vertex)));
        }
        let mut distances = Vec::new();
        let mut is_estimate = false;
        match (&query.order, query.source) {
            (RowOrder::Nearest, Some((source, distance))) => {
                let measured = self.get_network(GraphStage::After)?.one_to_all(distance, source)?;
                is_estimate = measured.accuracy.is_estimate();
                distances = measured.value;
                let get_key = |vertex| if vertex == source { f64::NEG_INFINITY } else { distances[vertex] };
                rows = sort_rows(dataset, rows, &get_key);
            }
            (RowOrder::Sorted { by: colouring, column, descending }, _) => {
                let read_column = |name: &String| Some((name.clone(), VertexAttribute::from_column(dataset, name)?));
                let column = column.as_ref().and_then(read_column);
                if let Some((_, attribute)) = self.get_colourings(column.as_ref())?.get_attribute(*colouring) {
                    let sign = if *descending { -1.0 } else { 1.0 };
                    rows = sort_rows(dataset, rows, &|vertex| sign * attribute.sort_key(vertex));
                }
            }
            _ => {}
        }
        Ok(RowMatches { query, rows, distances, is_estimate })
    }

    /// Returns the indices and the kinds of the columns that the table displays.
    fn get_table_columns(&self) -> Result<&(Vec<usize>, Vec<ValueKind>)> {
        let table = self.get_table()?;
        Ok(self.cache.table_columns.get_or_init(|| {
            let mut indices = Vec::from_iter(0..table.columns().len());
            if indices.len() > MAX_TABLE_COLUMNS {
                indices.retain(|&index| index < MAX_TABLE_COLUMNS / 2 || table.columns()[index].role != Role::Feature);
                indices.truncate(MAX_TABLE_COLUMNS);
            }
            let kinds = table.infer_value_kinds(&indices);
            (indices, kinds)
        }))
    }

    fn build_display_row(&self, row: u32, column_indices: &[usize], distances: &[f64]) -> Result<DisplayRow> {
        let table = self.get_table()?;
        let vertex = table.vertex_of(row as usize);
        let mut cells = Vec::new();
        table.for_each_row(row as usize..row as usize + 1, column_indices, &mut |_, row_cells| {
            cells.extend(row_cells.iter().map(DisplayCell::from));
        });
        let prediction = self.cache.annotations.prediction.as_ref();
        Ok(DisplayRow {
            row,
            info: vertex.map(|vertex| self.describe_vertex(vertex)).transpose()?,
            confidence: vertex.zip(prediction).map(|(vertex, prediction)| prediction.confidence[vertex]),
            distance: vertex.and_then(|vertex| distances.get(vertex).copied()),
            cells,
        })
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = getHoverInfo)]
    pub fn get_hover_info(
        &self,
        vertex: usize,
        colouring: Ts<Colouring>,
        column: Option<String>,
    ) -> Result<Ts<HoverInfo>> {
        let info = self.describe_vertex(vertex)?;
        let column = self.get_colour_column(column.as_deref());
        let attribute = self.get_colourings(column.as_deref())?.get_attribute(colouring.parse_js()?);
        let value = attribute.map(|(title, attribute)| (title.into(), attribute.format_value(vertex)));
        HoverInfo(info, value).to_js()
    }

    /// Returns the vertices of one of the groups of `colouring`.
    #[wasm_bindgen(js_name = getGroupVertices)]
    pub fn get_group_vertices(
        &self,
        colouring: Ts<Colouring>,
        column: Option<String>,
        group: u32,
    ) -> Result<Ts<Subset>> {
        let column = self.get_colour_column(column.as_deref());
        let attribute = self.get_colourings(column.as_deref())?.get_attribute(colouring.parse_js()?);
        let groups = match attribute.as_ref().map(|(_, attribute)| attribute.as_ref()) {
            Some(VertexAttribute::Groups(labels)) => labels.to_group_indices(),
            _ => Vec::new(),
        };
        let vertices: Subset = (0..groups.len()).filter(|&vertex| groups[vertex] == group).collect();
        vertices.to_js()
    }

    /// Returns at most `row_count` of the rows that match `query`, from the index `start` on.
    #[wasm_bindgen(js_name = queryRows)]
    pub fn query_rows(&self, query: Ts<RowQuery>, start: usize, row_count: usize) -> Result<Ts<RowPage>> {
        let table = self.get_table()?;
        let matches = self.get_row_matches(query.parse_js()?)?;
        let (column_indices, kinds) = self.get_table_columns()?;
        let mut rows = Vec::new();
        for &row in matches.rows.iter().skip(start).take(row_count) {
            rows.push(self.build_display_row(row, column_indices, &matches.distances)?);
        }
        let columns = column_indices.iter().zip(kinds);
        let page = RowPage {
            total_count: matches.rows.len(),
            start,
            columns: columns
                .map(|(&index, &kind)| (table.columns()[index].name.clone(), kind != ValueKind::Text))
                .collect(),
            rows,
            is_estimate: matches.is_estimate,
        };
        page.to_js()
    }

    /// Finds the index of the row of `vertex` among the rows that match `query`.
    #[wasm_bindgen(js_name = findRowIndex)]
    pub fn find_row_index(&self, query: Ts<RowQuery>, vertex: usize) -> Result<Option<usize>> {
        let row = self.get_dataset()?.row_of(vertex) as u32;
        let matches = self.get_row_matches(query.parse_js()?)?;
        Ok(matches.rows.iter().position(|&other| other == row))
    }
}
