//! Builds the data from which resistances are estimated.

use std::sync::Arc;

use super::budget::WorkBudget;
use super::coordinates::{CoordinateSet, Projector};
use super::local::LocalSolutions;
use crate::Result;
use crate::distance::multilevel::MultilevelSolver;

/// The page caches the estimators of two graphs, and above this vertex count they approach WebAssembly's 4 GB.
const MAX_FULL_BUDGET_VERTICES: usize = 400_000;

/// The exact local terms and the coordinates from which any resistance is estimated.
pub struct Estimator {
    pub(super) solver: Arc<MultilevelSolver>,
    pub(super) local_solutions: LocalSolutions,
    /// The coordinates along the slow modes.
    pub(super) slow_set: CoordinateSet,
    /// Independent random projections, whose squared distances are averaged.
    pub(super) random_sets: Vec<CoordinateSet>,
}

impl Estimator {
    /// Builds an estimator for one-to-all queries from any vertex.
    pub fn new(solver: Arc<MultilevelSolver>) -> Result<Self> {
        if solver.len() > MAX_FULL_BUDGET_VERTICES {
            let projector = Projector::new(&solver, &WorkBudget::LOW_MEMORY)?;
            return Self::for_all_vertices(&projector, solver, &WorkBudget::LOW_MEMORY);
        }
        let projector = Projector::new(&solver, &WorkBudget::FULL)?;
        let mut estimator = Self::for_all_vertices(&projector, solver, &WorkBudget::FULL)?;
        // These distances are not refined afterwards, and with one set the nearest-neighbour recall is barely 90%.
        let second_set = projector.project_random(&estimator.solver, &estimator.local_solutions, 1)?;
        estimator.random_sets.push(second_set);
        Ok(estimator)
    }

    /// Builds an estimator with one random set.
    pub(super) fn for_all_vertices(
        projector: &Projector,
        solver: Arc<MultilevelSolver>,
        budget: &WorkBudget,
    ) -> Result<Self> {
        let local_solutions = LocalSolutions::new(&solver, budget, &vec![true; solver.len()]);
        Self::from_parts(local_solutions, projector, solver)
    }

    /// Builds an estimator that is accurate only among `vertices`, which are in the graph's numbering.
    pub fn for_subset(solver: Arc<MultilevelSolver>, budget: &WorkBudget, vertices: &[u32]) -> Result<Self> {
        let mut is_selected = vec![false; solver.len()];
        for &vertex in vertices {
            is_selected[solver.solver_indices[vertex as usize] as usize] = true;
        }
        let local_solutions = LocalSolutions::new(&solver, budget, &is_selected);
        let projector = Projector::new(&solver, budget)?;
        Self::from_parts(local_solutions, &projector, solver)
    }

    fn from_parts(
        local_solutions: LocalSolutions,
        projector: &Projector,
        solver: Arc<MultilevelSolver>,
    ) -> Result<Self> {
        // The solves for the random set determine the peak memory, so they run before `slow_set` is allocated.
        let random_sets = vec![projector.project_random(&solver, &local_solutions, 0)?];
        let slow_set = projector.project_slow_modes(&solver, &local_solutions)?;
        Ok(Self { solver, local_solutions, slow_set, random_sets })
    }
}
