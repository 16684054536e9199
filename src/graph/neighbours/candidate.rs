//! Candidate neighbours, and the order in which they are ranked.

use crate::Points;
use crate::linalg::vectors::squared_distance;

/// A possible neighbour of a query. The derived order is the neighbour order: by distance, then by index.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Candidate {
    pub squared_distance: f64,
    pub index: u32,
}

impl Candidate {
    /// Marks an empty entry. It sorts after every point.
    pub const NONE: Self = Self { squared_distance: f64::INFINITY, index: u32::MAX };

    /// Creates the candidate for the point at `index`, with its exact squared distance from `query`.
    #[inline(always)]
    pub fn from_query(points: &Points, query: &[f64], index: u32) -> Self {
        Self { squared_distance: squared_distance(query, points.row(index as usize)), index }
    }

    /// Inserts the candidate into the sorted list `nearest` and drops the last entry, if it sorts before that entry.
    #[inline(always)]
    pub fn insert_into(self, nearest: &mut [Self]) {
        let mut position = nearest.len() - 1;
        if self < nearest[position] {
            while position > 0 && self < nearest[position - 1] {
                nearest[position] = nearest[position - 1];
                position -= 1;
            }
            nearest[position] = self;
        }
    }
}

/// The result of one job of a search.
pub struct JobResult {
    pub points: Vec<u32>,
    /// The k neighbours of each of `points`, concatenated.
    pub nearest: Vec<Candidate>,
}
