//! The lists and tables of distances that the command and the page export.

use std::io::{self, Write};

use serde::Deserialize;

use crate::data::Dataset;
use crate::distance::{Distance, Measured, Nearest, Network, commute_embedding};
use crate::{Graph, Result, export};

/// The distances to list.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DistanceQuery {
    /// The distances from this vertex.
    From(u32),
    Edges,
    /// This many nearest of each vertex.
    Nearest(usize),
    AllPairs,
    /// This many coordinates of the commute-time embedding, whatever the distance.
    Embedding(usize),
}

/// The result of a [`DistanceQuery`].
pub enum DistanceListing {
    /// Two vertices and their distance.
    Pairs(Vec<(u32, u32, f64)>),
    /// A row for each vertex. Without names for its columns, they are the vertices too.
    Table { columns: Option<Vec<String>>, values: Vec<f64> },
}

impl DistanceListing {
    /// `network` is that of `graph`.
    pub fn new(graph: &Graph, network: &Network, distance: Distance, query: DistanceQuery) -> Result<Measured<Self>> {
        let with_source = |source: u32| move |(target, value)| (source, target, value);
        Ok(Measured::exact(match query {
            DistanceQuery::From(source) => {
                let to_listing = |values: Vec<f64>| Self::Pairs((0..).zip(values).map(with_source(source)).collect());
                return Ok(network.one_to_all(distance, source as usize)?.map(to_listing));
            }
            DistanceQuery::Edges => {
                let values = graph.edges().iter().zip(network.on_edges(distance)?);
                Self::Pairs(values.map(|(edge, value)| (edge.a, edge.b, value)).collect())
            }
            DistanceQuery::Nearest(k) => {
                let pairs = |(source, list): (u32, Vec<_>)| list.into_iter().map(with_source(source));
                let to_listing = |lists: Nearest| Self::Pairs((0..).zip(lists).flat_map(pairs).collect());
                return Ok(network.nearest_or_estimate(distance, k)?.map(to_listing));
            }
            DistanceQuery::AllPairs => Self::Table { columns: None, values: network.all_pairs(distance)? },
            DistanceQuery::Embedding(dims) => {
                let points = commute_embedding(graph, dims)?;
                let rows = points.rows().zip(graph.components().of);
                let values = rows.flat_map(|(row, component)| row.iter().copied().chain([component.into()])).collect();
                let names = (1..=dims).map(|dim| format!("x{dim}")).chain(["component".into()]);
                Self::Table { columns: Some(names.collect()), values }
            }
        }))
    }

    /// Writes the listing as CSV, with the vertices' ids.
    pub fn write_csv(&self, dataset: &Dataset, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Pairs(pairs) => export::write_distance_pairs(dataset, pairs, out),
            Self::Table { columns, values } => export::write_vertex_table(dataset, columns.as_deref(), values, out),
        }
    }

    /// Writes the listing as a NumPy matrix. Pairs have vertex indices instead of ids, and a table has no id column.
    pub fn write_npy(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Pairs(pairs) => {
                let values: Vec<f64> = pairs.iter().flat_map(|&(a, b, value)| [a.into(), b.into(), value]).collect();
                export::write_npy(&values, 3, out)
            }
            Self::Table { columns, values } => {
                export::write_npy(values, columns.as_ref().map_or(values.len().isqrt(), Vec::len), out)
            }
        }
    }
}
