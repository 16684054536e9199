//! The estimator's trade-offs between time and accuracy.

pub struct WorkBudget {
    /// The number of vertices that each expansion adds to the support of a local solution.
    pub(super) expansion_sizes: &'static [usize],
    /// Expansion stops early once the support has this many incident edges.
    pub(super) support_edge_limit: usize,
    /// The number of Gauss–Seidel sweeps over the support after its expansion.
    pub(super) sweep_count: usize,
    /// The number of subspace iterations for the slow modes.
    pub(super) subspace_iteration_count: usize,
    /// The solver tolerance for the random projections. The slow modes use ten times this.
    pub(super) tolerance: f64,
}

impl WorkBudget {
    /// Sufficient to rank nearest neighbours.
    pub(super) const FULL: Self = Self {
        expansion_sizes: &[11, 10, 10],
        support_edge_limit: usize::MAX,
        sweep_count: 2,
        subspace_iteration_count: 2,
        tolerance: 3e-3,
    };
    /// Faster on a dense graph, and sufficient for neighbour lists by R that are refined afterwards. It is insufficient
    /// for the amplified distance, which may be a tiny fraction of R.
    pub(super) const FOR_REFINEMENT: Self =
        Self { expansion_sizes: &[7, 8, 8, 8], support_edge_limit: 400, ..Self::FULL };
    /// As accurate as `FULL` for distant pairs, with a quarter of the memory for local solutions.
    pub(super) const LOW_MEMORY: Self = Self { expansion_sizes: &[7], ..Self::FULL };
    /// Sufficient to distinguish near vertices from distant ones.
    pub const COARSE: Self =
        Self { expansion_sizes: &[19], sweep_count: 1, subspace_iteration_count: 1, tolerance: 1e-2, ..Self::FULL };
}
