//! Compares the graphs before and after densifying, pair by pair.

use serde::Serialize;

use crate::{Edge, Graph};

/// What densifying did to a pair of vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// On the boundary of the Dirichlet problem.
    Seed,
    /// Only in the densified graph.
    Inferred,
    /// In both graphs.
    Kept,
    /// Only in the original graph.
    Dropped,
}

/// A pair that is an edge before or after densifying. A missing edge has weight 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Change {
    pub a: u32,
    pub b: u32,
    pub weight: f64,
    pub original_weight: f64,
    pub kind: Kind,
}

/// Iterates over every pair that is an edge of `original` or `densified`, in the order of [`Graph::edges`]. `seeds`
/// must be in that order too.
pub fn iter_changes<'a>(
    original: &'a Graph,
    densified: &'a Graph,
    seeds: &'a [Edge],
) -> impl Iterator<Item = Change> + 'a {
    let mut old_edges = original.edges().iter().peekable();
    let mut new_edges = densified.edges().iter().peekable();
    let mut seeds = seeds.iter().peekable();
    std::iter::from_fn(move || {
        let next_edges = old_edges.peek().into_iter().chain(new_edges.peek());
        let Edge { a, b, .. } = **next_edges.min_by_key(|edge| edge.sort_key())?;
        let is_current = |edge: &&Edge| (edge.a, edge.b) == (a, b);
        let old_edge = old_edges.next_if(is_current);
        let new_edge = new_edges.next_if(is_current);
        let kind = match (seeds.next_if(is_current), old_edge, new_edge) {
            (Some(_), ..) => Kind::Seed,
            (_, None, _) => Kind::Inferred,
            (_, _, None) => Kind::Dropped,
            _ => Kind::Kept,
        };
        let get_weight = |edge: Option<&Edge>| edge.map_or(0.0, |edge| edge.weight);
        Some(Change { a, b, weight: get_weight(new_edge), original_weight: get_weight(old_edge), kind })
    })
}
