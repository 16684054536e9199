//! Accumulates the vertices and edges that a graph file declares, each with attributes.

use crate::data::limits;
use crate::data::read::attributes::{AttributePairs, Attributes};
use crate::data::read::content::{Content, ParsedFile};
use crate::data::read::edges::EdgeList;
use crate::data::read::messages::quote_text;
use crate::data::read::{Grid, cell};
use crate::data::text_column::{Interner, TextColumn};
use crate::{Error, Result};

#[derive(Default)]
pub struct GraphBuilder {
    ids: Interner,
    pub vertex_attributes: Attributes,
    /// The source id and the target id of each edge. They need not have been declared yet.
    endpoints: TextColumn,
    edge_attributes: Attributes,
}

impl GraphBuilder {
    pub fn add_vertex(&mut self, id: &str, attributes: &AttributePairs) -> Result<()> {
        if self.intern_vertex(id.as_bytes())? < self.vertex_attributes.row_count {
            return Err(Error::File(format!("The file declares vertex {} twice.", quote_text(id))));
        }
        self.vertex_attributes.push_row(attributes)
    }

    pub fn add_edge(&mut self, source: &str, target: &str, attributes: &AttributePairs) -> Result<()> {
        limits::check(self.edge_attributes.row_count + 1, limits::EDGES, "edges")?;
        self.endpoints.push(source.as_bytes());
        self.endpoints.push(target.as_bytes());
        self.edge_attributes.push_row(attributes)
    }

    /// Returns the index of the vertex `id`, adding the vertex if it is new.
    fn intern_vertex(&mut self, id: &[u8]) -> Result<usize> {
        let id = cell::trim_repeatedly(id);
        if id.is_empty() {
            return Err(Error::File("The file has a vertex or an endpoint of an edge without an id.".into()));
        }
        let vertex = self.ids.intern(id) as usize;
        limits::check(vertex + 1, limits::ROWS, "vertices")?;
        Ok(vertex)
    }

    pub fn vertex_ids(&self) -> &TextColumn {
        &self.ids.names
    }

    /// Returns the edge list and the vertex attributes. The first of `name_attributes` that has a unique value for
    /// every vertex replaces the ids.
    pub fn build_edge_list(mut self, name_attributes: &[&str]) -> Result<ParsedFile> {
        let endpoint_ids = std::mem::take(&mut self.endpoints);
        let endpoints: Vec<usize> = endpoint_ids.iter().map(|id| self.intern_vertex(id)).collect::<Result<_>>()?;
        let edge_count = endpoints.len() / 2;
        self.vertex_attributes.pad_columns(self.ids.names.len());
        self.edge_attributes.pad_columns(edge_count);
        let key_column = name_attributes.iter().find_map(|name| self.vertex_attributes.take_key_column(name));
        let vertex_names = key_column.unwrap_or(self.ids.names);

        let header = [vec!["source".into(), "target".into()], self.edge_attributes.names].concat();
        let grid = Grid::from_cells(Some(&header), edge_count, header.len(), "edge", &mut |edge, column, buffer| {
            buffer.extend(match column {
                0 | 1 => vertex_names.get(endpoints[2 * edge + column]),
                _ => self.edge_attributes.columns[column - 2].get(edge),
            });
        })?;
        let edge_list = EdgeList { vertices: Some(vertex_names), ..EdgeList::new(grid) };
        Ok((Content::Edges(edge_list), self.vertex_attributes))
    }
}
