//! Symbolic factorisation: the elimination order, and the edges that elimination creates (the fill-in).
//!
//! A pivot is the index of a vertex in the elimination order.

use std::ops::Range;

use crate::error::format_count;
use crate::graph::order::invert_permutation;
use crate::{Error, Graph, Result};

/// The maximum number of non-zero entries in the factor, which then takes 400 MB.
const MAX_ENTRIES: usize = 50_000_000;
const MAX_PANEL_WIDTH: usize = 48;

/// Consecutive pivots that have nearly the same neighbours when they are eliminated, stored as one dense block with a
/// row each. The sparse Cholesky literature calls this a relaxed supernode.
pub struct Panel {
    pub first_pivot: usize,
    /// The number of pivots.
    pub width: usize,
    /// The pivot of each column, in ascending order: the panel's pivots, then their later neighbours.
    pub front: Vec<u32>,
    /// The index of the block's first entry in the factor.
    offset: usize,
}

impl Panel {
    pub fn later_neighbours(&self) -> &[u32] {
        &self.front[self.width..]
    }

    /// The range of the block in the factor's entries.
    pub fn entry_range(&self) -> Range<usize> {
        self.offset..self.offset + self.width * self.front.len()
    }

    /// The range of the block's `row` in the factor's entries.
    pub fn row_range(&self, row: usize) -> Range<usize> {
        self.offset + row * self.front.len()..self.offset + (row + 1) * self.front.len()
    }

    /// Replaces `front_values` with the entries of `values`, which is indexed by pivot, at the front's pivots.
    #[inline(always)]
    pub fn gather_front(&self, values: &[f64], front_values: &mut Vec<f64>) {
        front_values.clear();
        front_values.extend(self.front.iter().map(|&pivot| values[pivot as usize]));
    }

    /// Writes `front_values` back to `values`, as the inverse of [`gather_front`](Self::gather_front).
    #[inline(always)]
    pub fn scatter_front(&self, front_values: &[f64], values: &mut [f64]) {
        for (&pivot, &value) in self.front.iter().zip(front_values) {
            values[pivot as usize] = value;
        }
    }

    /// Replaces `columns` with the column of each of `pivots`, which must be an ascending subset of the front.
    pub fn find_columns(&self, pivots: &[u32], columns: &mut Vec<usize>) {
        let mut cursor = 0;
        columns.clear();
        columns.extend(pivots.iter().map(|&pivot| {
            if self.front[cursor] != pivot {
                // The next column is usually close, so a short window is tried first.
                let window_end = self.front.len().min(cursor + 16);
                let end = if self.front[window_end - 1] >= pivot { window_end } else { self.front.len() };
                cursor += self.front[cursor..end].partition_point(|&other| other < pivot);
            }
            cursor += 1;
            cursor - 1
        }));
    }
}

pub struct EliminationPlan {
    pub vertex_of_pivot: Vec<u32>,
    pub pivot_of_vertex: Vec<u32>,
    pub panels: Vec<Panel>,
    panel_of_pivot: Vec<u32>,
}

impl EliminationPlan {
    /// Orders a connected graph by approximate minimum degree (Amestoy, Davis and Duff), with `root` last. Fails if the
    /// factor would exceed [`MAX_ENTRIES`].
    pub fn new(graph: &Graph, root: usize) -> Result<Self> {
        let initial_order = compute_minimum_degree_order(graph, root);
        let (parents, column_counts) = build_elimination_tree(graph, &initial_order)?;

        // A postorder of the elimination tree has the same fill-in, and puts each vertex's last child just before it.
        let new_pivots = compute_postorder_ranks(&parents);
        let old_pivots = invert_permutation(&new_pivots);
        let vertex_of_pivot: Vec<u32> = old_pivots.iter().map(|&pivot| initial_order[pivot as usize]).collect();
        let get_column_count = |pivot: usize| column_counts[old_pivots[pivot] as usize];
        let get_parent = |pivot: usize| new_pivots[parents[old_pivots[pivot] as usize]] as usize;

        let n = vertex_of_pivot.len();
        let mut plan = Self {
            pivot_of_vertex: invert_permutation(&vertex_of_pivot),
            vertex_of_pivot,
            panels: Vec::new(),
            panel_of_pivot: Vec::with_capacity(n),
        };
        let mut child_panels = vec![Vec::new(); n];
        let mut visited_by = vec![usize::MAX; n];
        // The state of the panel under construction.
        let mut first_pivot = 0;
        let mut nonzero_count = 0;
        for pivot in 0..n {
            nonzero_count += get_column_count(pivot);
            let width = pivot + 1 - first_pivot;
            if pivot + 1 < n && get_parent(pivot) == pivot + 1 && width < MAX_PANEL_WIDTH {
                // The parent joins the panel if that stores few explicit zeros.
                let stored_count = (width + 1) * get_column_count(pivot + 1) + width * (width + 1) / 2;
                let zero_count = stored_count - nonzero_count - get_column_count(pivot + 1);
                if zero_count <= 16 + stored_count / 8 {
                    continue;
                }
            }
            plan.push_panel(graph, first_pivot..pivot + 1, &mut child_panels, &mut visited_by);
            first_pivot = pivot + 1;
            nonzero_count = 0;
        }
        Ok(plan)
    }

    /// Appends the panel of `pivots`. `child_panels[p]` lists the panels whose first later neighbour is pivot `p`, and
    /// `visited_by[p]` is the last panel that added `p` to its front.
    fn push_panel(
        &mut self,
        graph: &Graph,
        pivots: Range<usize>,
        child_panels: &mut [Vec<usize>],
        visited_by: &mut [usize],
    ) {
        let panel_index = self.panels.len();
        let mut front: Vec<u32> = (pivots.start as u32..pivots.end as u32).collect();
        for pivot in pivots.clone() {
            let (neighbours, _) = graph.neighbours(self.vertex_of_pivot[pivot] as usize);
            let adjacent_pivots = neighbours.iter().map(|&vertex| &self.pivot_of_vertex[vertex as usize]);
            let fill_pivots = child_panels[pivot].iter().flat_map(|&child| self.panels[child].later_neighbours());
            for &other in fill_pivots.chain(adjacent_pivots) {
                if other as usize >= pivots.end && visited_by[other as usize] != panel_index {
                    visited_by[other as usize] = panel_index;
                    front.push(other);
                }
            }
            self.panel_of_pivot.push(panel_index as u32);
        }
        front.sort_unstable();
        if let Some(&parent) = front.get(pivots.len()) {
            child_panels[parent as usize].push(panel_index);
        }
        self.panels.push(Panel { first_pivot: pivots.start, width: pivots.len(), front, offset: self.entry_count() });
    }

    pub fn entry_count(&self) -> usize {
        self.panels.last().map_or(0, |panel| panel.entry_range().end)
    }

    /// Returns the approximate multiplication count of the numeric factorisation.
    pub fn count_multiplications(&self) -> f64 {
        self.panels.iter().map(|panel| panel.entry_range().len() as f64 * panel.front.len() as f64 / 2.0).sum()
    }

    pub fn panel_containing(&self, pivot: u32) -> &Panel {
        &self.panels[self.panel_of_pivot[pivot as usize] as usize]
    }

    /// Returns the index of the factor's entry for vertices `a` and `b`, which must exist.
    pub fn find_entry(&self, a: usize, b: usize) -> usize {
        let row_pivot = self.pivot_of_vertex[a].min(self.pivot_of_vertex[b]);
        let column_pivot = self.pivot_of_vertex[a].max(self.pivot_of_vertex[b]);
        let panel = self.panel_containing(row_pivot);
        let column = panel.front.partition_point(|&pivot| pivot < column_pivot);
        panel.row_range(row_pivot as usize - panel.first_pivot).start + column
    }

    /// Yields each later panel that has pivots in the front of `panel`, with the run of columns that they occupy there.
    pub fn iter_update_targets<'a>(&'a self, panel: &'a Panel) -> impl Iterator<Item = (&'a Panel, Range<usize>)> {
        let is_same_panel = |&a: &u32, &b: &u32| self.panel_of_pivot[a as usize] == self.panel_of_pivot[b as usize];
        let mut end = panel.width;
        panel.later_neighbours().chunk_by(is_same_panel).map(move |run| {
            end += run.len();
            (self.panel_containing(run[0]), end - run.len()..end)
        })
    }
}

fn compute_minimum_degree_order(graph: &Graph, root: usize) -> Vec<u32> {
    let n = graph.vertex_count();
    let mut row_offsets = vec![0];
    let mut column_indices = Vec::with_capacity(2 * graph.edges().len());
    for vertex in 0..n {
        column_indices.extend(graph.neighbours(vertex).0);
        row_offsets.push(column_indices.len() as u32);
    }
    // The order affects only the fill-in, so a tiny graph keeps the identity order.
    let mut order = if n > 8
        && let Ok((order, ..)) = amd::order(n as u32, &row_offsets, &column_indices, &amd::Control::default())
    {
        order
    } else {
        (0..n as u32).collect()
    };
    order.retain(|&vertex| vertex as usize != root);
    order.push(root as u32);
    order
}

/// Returns each pivot's parent (its first later neighbour) and column count (its number of later neighbours), by Liu's
/// algorithm. The time is linear in the fill-in.
fn build_elimination_tree(graph: &Graph, order: &[u32]) -> Result<(Vec<usize>, Vec<usize>)> {
    let n = order.len();
    let pivot_of_vertex = invert_permutation(order);
    let mut parents: Vec<usize> = (0..n).collect();
    let mut column_counts = vec![0; n];
    let mut visited_by = vec![0; n];
    let mut entry_count = 0;
    for (pivot, &vertex) in order.iter().enumerate() {
        // `pivot` becomes adjacent to every node on the tree paths up from its earlier neighbours.
        for &neighbour in graph.neighbours(vertex as usize).0 {
            let mut node = pivot_of_vertex[neighbour as usize] as usize;
            while node < pivot && visited_by[node] != pivot {
                visited_by[node] = pivot;
                column_counts[node] += 1;
                entry_count += 1;
                if parents[node] == node {
                    parents[node] = pivot;
                }
                node = parents[node];
            }
        }
        if entry_count > MAX_ENTRIES {
            return Err(Error::Limit(format!(
                "The factorisation for exact distances on this graph of {} vertices exceeds the maximum of {} entries. \
                 A single pair, and estimates from one vertex to all, are still available.",
                format_count(n),
                format_count(MAX_ENTRIES)
            )));
        }
    }
    Ok((parents, column_counts))
}

/// Computes each pivot's rank in a postorder of the tree given by `parents`.
fn compute_postorder_ranks(parents: &[usize]) -> Vec<u32> {
    let root = parents.len() - 1;
    let mut subtree_sizes = vec![1; parents.len()];
    for pivot in 0..root {
        subtree_sizes[parents[pivot]] += subtree_sizes[pivot];
    }
    let mut ranks = vec![root as u32; parents.len()];
    // The exclusive end of the ranks that are still unassigned in each pivot's subtree.
    let mut unassigned_ends = ranks.clone();
    for pivot in (0..root).rev() {
        ranks[pivot] = unassigned_ends[parents[pivot]] - 1;
        unassigned_ends[pivot] = ranks[pivot];
        unassigned_ends[parents[pivot]] -= subtree_sizes[pivot];
    }
    ranks
}
