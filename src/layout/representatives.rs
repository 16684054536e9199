//! Lays out only the representative of each set of duplicate rows.

use crate::{Edge, Graph, Outcome, Result};

pub struct Representatives {
    /// The representative row of each point.
    pub rows: Vec<usize>,
    point_of_row: Vec<u32>,
}

impl Representatives {
    pub fn new(outcome: &Outcome) -> Self {
        let mut rows = Vec::new();
        let mut point_of_row = Vec::new();
        for row in 0..outcome.original.vertex_count() {
            let representative = outcome.representative_row(row as u32) as usize;
            if representative == row {
                point_of_row.push(rows.len() as u32);
                rows.push(row);
            } else {
                point_of_row.push(point_of_row[representative]);
            }
        }
        Self { rows, point_of_row }
    }

    /// Converts a graph on rows to one on points.
    pub fn contract_graph(&self, row_graph: &Graph) -> Result<Graph> {
        // A duplicate's only edge becomes a self-loop, which `Graph::new` drops.
        let map_edge = |edge: &Edge| {
            let (a, b) = edge.ends();
            (self.point_of_row[a], self.point_of_row[b], edge.weight)
        };
        Graph::new(self.rows.len(), row_graph.edges().iter().map(map_edge))
    }

    pub fn expand_to_rows(&self, point_positions: &[[f64; 2]]) -> Vec<[f64; 2]> {
        self.point_of_row.iter().map(|&point| point_positions[point as usize]).collect()
    }
}
