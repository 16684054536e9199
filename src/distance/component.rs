//! One connected component: its cached factorisation and solvers, and the cost model that selects between them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::accuracy::{Accuracy, Measured, Precision};
use super::elimination::{EliminationPlan, LaplacianFactor, SelectedResistances};
use super::estimate::{CHECKED_PAIR_COUNT, Estimator};
use super::iterative::{TARGET_RESIDUAL, solve_dipole};
use super::multilevel::{MultilevelSolver, iteration_cost};
use super::subgraphs::{ComponentSubgraph, extract_component};
use crate::error::format_count;
use crate::{Error, Graph, Result};

/// The maximum vertex count of an all-pairs table, which then takes 800 MB.
pub const MAX_TABLE_VERTICES: usize = 10_000;
/// Factorisation is fast up to this many multiplications per unit of [`iteration_cost`]. It then takes about as long as
/// building the estimator.
const MAX_FAST_WORK_PER_COST: f64 = 3000.0;
/// In a component of up to [`MAX_TABLE_VERTICES`], factorisation is fast up to this many multiplications in total.
const MAX_FAST_TABLE_WORK: f64 = 1e10;
/// Above this edge count, even the symbolic factorisation is slow.
const MAX_FAST_EDGES: usize = 3_000_000;
/// Above this edge count, WebAssembly's memory cannot hold both the graph and a solver.
const MAX_WASM_EDGES: usize = 30_000_000;

/// The potentials of a unit current between `pair`.
struct CachedDipole {
    pair: (usize, usize),
    potentials: Measured<Vec<f64>>,
}

/// The network of one connected component. Each factorisation and solver is built on first use, and cached.
pub struct ComponentNetwork {
    /// The component's vertices in the full graph. All methods take indices into this list.
    pub members: Vec<u32>,
    pub degrees: Vec<f64>,
    pub volume: f64,
    pub edge_count: usize,
    pub precision: Precision,
    /// A large component is extracted from `full_graph` only on demand, since estimates do not need a copy.
    graph: OnceLock<Graph>,
    full_graph: Option<Arc<Graph>>,
    plan: OnceLock<Result<Arc<EliminationPlan>>>,
    factor: OnceLock<Result<Box<LaplacianFactor>>>,
    selected: OnceLock<SelectedResistances>,
    solver: OnceLock<Result<Arc<MultilevelSolver>>>,
    estimator: OnceLock<Result<Box<Measured<Estimator>>>>,
    /// The last iterative solve, since one pair's flow and several of its distances are often requested in sequence.
    last_dipole: Mutex<Option<Box<CachedDipole>>>,
}

/// Fails if `vertex_count` exceeds [`MAX_TABLE_VERTICES`].
pub fn check_table_size(vertex_count: usize) -> Result<()> {
    if vertex_count <= MAX_TABLE_VERTICES {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "The vertex count {} exceeds the maximum of {} for a table over all pairs.",
        format_count(vertex_count),
        format_count(MAX_TABLE_VERTICES)
    )))
}

impl ComponentNetwork {
    /// If `full_graph` is given, a large component references it and drops its own copy of the edges.
    pub fn new(subgraph: ComponentSubgraph, precision: Precision, full_graph: Option<&Arc<Graph>>) -> Self {
        let ComponentSubgraph { members, graph } = subgraph;
        let full_graph = full_graph.filter(|_| members.len() > MAX_TABLE_VERTICES).cloned();
        Self {
            members,
            degrees: graph.degrees(),
            volume: graph.volume(),
            edge_count: graph.edges().len(),
            precision,
            graph: if full_graph.is_some() { OnceLock::new() } else { graph.into() },
            full_graph,
            plan: OnceLock::new(),
            factor: OnceLock::new(),
            selected: OnceLock::new(),
            solver: OnceLock::new(),
            estimator: OnceLock::new(),
            last_dipole: Mutex::default(),
        }
    }

    pub fn get_or_extract_graph(&self) -> &Graph {
        self.existing_graph().unwrap_or_else(|| self.graph.get_or_init(|| self.extract_graph()))
    }

    /// The component's graph, if it is already extracted or spans all of `full_graph`.
    fn existing_graph(&self) -> Option<&Graph> {
        let spanned_graph = self.full_graph.as_deref().filter(|graph| graph.vertex_count() == self.members.len());
        self.graph.get().or(spanned_graph)
    }

    fn extract_graph(&self) -> Graph {
        let full_graph = self.full_graph.as_ref().expect("`full_graph` is set whenever `graph` is empty");
        extract_component(full_graph, &self.members, self.edge_count)
    }

    fn get_or_build_plan(&self) -> Result<Arc<EliminationPlan>> {
        let build_plan = || {
            // Potentials are relative to the root, so it should not be an outlier: take the maximum degree.
            let root = (0..self.degrees.len()).max_by(|&a, &b| self.degrees[a].total_cmp(&self.degrees[b]));
            EliminationPlan::new(self.get_or_extract_graph(), root.unwrap_or(0)).map(Arc::new)
        };
        self.plan.get_or_init(build_plan).clone()
    }

    pub fn get_or_build_factor(&self) -> Result<&LaplacianFactor> {
        let build_factor =
            || LaplacianFactor::new(self.get_or_extract_graph(), self.get_or_build_plan()?).map(Box::new);
        self.factor.get_or_init(build_factor).as_deref().map_err(Clone::clone)
    }

    pub fn get_or_build_selected(&self) -> Result<(&LaplacianFactor, &SelectedResistances)> {
        let factor = self.get_or_build_factor()?;
        Ok((factor, self.selected.get_or_init(|| factor.compute_selected_resistances())))
    }

    pub fn get_or_build_solver(&self) -> Result<Arc<MultilevelSolver>> {
        let full_edge_count = self.full_graph.as_ref().map_or(self.edge_count, |graph| graph.edges().len());
        if cfg!(target_arch = "wasm32") && full_edge_count > MAX_WASM_EDGES {
            return Err(Error::Limit(format!(
                "The edge count {} exceeds the maximum of {} for distances in WebAssembly's 4 GB of memory. The \
                 densify command has no such limit.",
                format_count(full_edge_count),
                format_count(MAX_WASM_EDGES)
            )));
        }
        let build_solver = || match self.existing_graph() {
            Some(graph) => MultilevelSolver::new(graph),
            None => MultilevelSolver::new(&self.extract_graph()),
        };
        self.solver.get_or_init(|| build_solver().map(Arc::new)).clone()
    }

    /// Returns the estimator with its accuracy on random pairs.
    pub fn get_or_build_estimator(&self) -> Result<&Measured<Estimator>> {
        let build_estimator = || {
            let estimator = Estimator::new(self.get_or_build_solver()?)?;
            let error = estimator.measure_random_pair_error()?;
            Ok(Box::new(Measured {
                value: estimator,
                accuracy: Accuracy::Checked { error, pairs: CHECKED_PAIR_COUNT },
            }))
        };
        self.estimator.get_or_init(build_estimator).as_deref().map_err(Clone::clone)
    }

    /// If this is false, iterative solves and estimates are preferred to factorisation.
    pub fn is_fast_to_factorise(&self) -> bool {
        let is_within_budget =
            |max_work: f64| self.get_or_build_plan().is_ok_and(|plan| plan.count_multiplications() <= max_work);
        if self.members.len() <= MAX_TABLE_VERTICES {
            return is_within_budget(MAX_FAST_TABLE_WORK);
        }
        let estimator_work = MAX_FAST_WORK_PER_COST * iteration_cost(self.members.len(), self.edge_count);
        self.edge_count <= MAX_FAST_EDGES && is_within_budget(estimator_work)
    }

    /// Under [`Precision::Auto`], a large component estimates unless `is_exact_fast` returns true.
    pub fn should_estimate(&self, is_exact_fast: impl Fn() -> bool) -> bool {
        match self.precision {
            Precision::Auto => self.members.len() > MAX_TABLE_VERTICES && !is_exact_fast(),
            Precision::Exact => false,
            Precision::Estimated => self.members.len() > 1,
        }
    }

    /// Solves for the potentials of a unit current from `a` to `b` by conjugate gradients.
    ///
    /// Returns `None` if the caller should factorise instead: when that is required or fast, or when it is feasible
    /// and the iterative solve misses [`TARGET_RESIDUAL`].
    pub fn try_solve_iteratively(&self, a: usize, b: usize) -> Result<Option<Measured<Vec<f64>>>> {
        if self.precision == Precision::Exact || self.is_fast_to_factorise() {
            return Ok(None);
        }
        let lock_cache = || self.last_dipole.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = lock_cache().take().filter(|cached| cached.pair == (a, b));
        let result = match cached {
            Some(cached) => Ok(cached.potentials),
            None => solve_dipole(self.get_or_extract_graph(), &*self.get_or_build_solver()?, a, b),
        };
        *lock_cache() = result.clone().ok().map(|potentials| Box::new(CachedDipole { pair: (a, b), potentials }));

        let is_converged = matches!(
            result,
            Ok(Measured { accuracy: Accuracy::Iterative { residual }, .. }) if residual <= TARGET_RESIDUAL
        );
        if !is_converged && self.get_or_build_plan().is_ok() {
            return Ok(None);
        }
        result.map(Some)
    }
}
