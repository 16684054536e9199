//! The lowest eigenpairs of a symmetric operator, by a restarted block Krylov method.
//!
//! Vectors are processed in blocks of [`LANES`]. The initial basis has more random vectors than are requested, so a
//! repeated eigenvalue is found with its full multiplicity. nalgebra has no solver for sparse operators.

use nalgebra::DMatrix;

use super::eigen::compute_symmetric_eigenpairs;
use super::lanes::{LANES, Lanes, VectorBlock};
use super::simd::dispatch_simd;
use crate::random::Random;
use crate::{Error, Result};

const MAX_RESTARTS: usize = 100;

pub struct EigenProblem<'a> {
    /// Applies the operator to a block.
    pub multiply: &'a dyn Fn(&[Lanes]) -> VectorBlock,
    /// `filter(block, cutoff)` amplifies the eigenvectors whose eigenvalues are below `cutoff`.
    pub filter: &'a dyn Fn(&[Lanes], f64) -> VectorBlock,
    /// A unit eigenvector that is excluded from the search.
    pub trivial_vector: &'a [f64],
}

/// Returns the number of blocks that a restart retains, and the number of times each is filtered between restarts.
fn choose_basis_shape(eigenpair_count: usize) -> (usize, usize) {
    let block_count = (eigenpair_count + 2 + eigenpair_count / 8).div_ceil(LANES);
    (block_count, if block_count == 1 { 3 } else { 2 })
}

/// Returns the dimension of the search space for `eigenpair_count` eigenpairs. The operator's must be much larger.
pub fn compute_search_dimension(eigenpair_count: usize) -> usize {
    let (block_count, krylov_depth) = choose_basis_shape(eigenpair_count);
    LANES * block_count * (1 + krylov_depth)
}

/// Finds the unit eigenvectors of the `eigenpair_count` lowest eigenvalues.
///
/// Fails with [`Error::NotConverged`] after [`MAX_RESTARTS`] restarts.
pub fn find_lowest_eigenvectors(problem: &EigenProblem, eigenpair_count: usize) -> Result<Vec<Vec<f64>>> {
    let &EigenProblem { multiply, filter, trivial_vector } = problem;
    let (block_count, krylov_depth) = choose_basis_shape(eigenpair_count);
    let mut random = Random::new(0);
    let mut basis: Vec<VectorBlock> = Vec::new();
    for _ in 0..block_count {
        let zeros = vec![Lanes::default(); trivial_vector.len()];
        basis.push(orthonormalise_block(zeros, &basis, trivial_vector, &mut random));
    }
    let mut images: Vec<VectorBlock> = basis.iter().map(|block| multiply(block)).collect();
    let mut max_residual = f64::INFINITY;
    for restart in 0..MAX_RESTARTS {
        let ritz_pairs = compute_symmetric_eigenpairs(project_operator(&basis, &images))?;
        basis = ritz_pairs.chunks(LANES).take(block_count).map(|pairs| combine_blocks(&basis, pairs)).collect();
        images = basis.iter().map(|block| multiply(block)).collect();

        let mut residuals = Vec::new();
        for block in 0..block_count {
            let ritz_values = Lanes::from_fn(|lane| ritz_pairs[block * LANES + lane].0);
            residuals.extend(compute_residual_norms(&basis[block], &images[block], ritz_values));
        }
        // If more eigenvalues are near 0 than are retained, Rayleigh quotients cannot resolve an error below √ε.
        let absolute_tolerance = if restart < 12 { 1e-12 } else { 1e-8 };
        let is_unconverged = |&index: &usize| {
            residuals[index].is_nan() || residuals[index] > 1e-7 * ritz_pairs[index].0 + absolute_tolerance
        };
        let Some(first_unconverged) = (0..eigenpair_count).find(is_unconverged) else {
            let extract_vector =
                |index: usize| basis[index / LANES].iter().map(|lanes| lanes.0[index % LANES]).collect();
            return Ok((0..eigenpair_count).map(extract_vector).collect());
        };
        max_residual = residuals[..eigenpair_count].iter().copied().fold(0.0, f64::max);

        let cutoff = ritz_pairs[block_count * LANES - 1].0;
        let mut source_blocks = first_unconverged / LANES..block_count;
        for _ in 0..krylov_depth {
            let first_new_block = basis.len();
            for source in source_blocks {
                let filtered = filter(&basis[source], cutoff);
                let block = orthonormalise_block(filtered, &basis, trivial_vector, &mut random);
                images.push(multiply(&block));
                basis.push(block);
            }
            source_blocks = first_new_block..basis.len();
        }
    }
    Err(Error::NotConverged { solver: "eigensolver", residual: max_residual })
}

/// Computes the lower triangle of `basis`ᵀ·`images`, where `images` is the operator times `basis`.
pub fn project_operator(basis: &[VectorBlock], images: &[VectorBlock]) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(LANES * basis.len(), LANES * basis.len());
    for (i, block) in basis.iter().enumerate() {
        for (j, image) in images[..=i].iter().enumerate() {
            for (row, products) in compute_inner_products(block, image).iter().enumerate() {
                for lane in 0..LANES {
                    matrix[(i * LANES + row, j * LANES + lane)] = products.0[lane];
                }
            }
        }
    }
    matrix
}

/// Computes the linear combinations of `basis` whose coefficients are the first [`LANES`] vectors of `eigenpairs`.
pub fn combine_blocks(basis: &[VectorBlock], eigenpairs: &[(f64, Vec<f64>)]) -> VectorBlock {
    let mut sum = vec![Lanes::default(); basis[0].len()];
    for (index, block) in basis.iter().enumerate() {
        let coefficients = std::array::from_fn(|row| Lanes::from_fn(|lane| eigenpairs[lane].1[index * LANES + row]));
        add_block_product(&mut sum, block, &coefficients);
    }
    sum
}

/// Computes the norm of `image − eigenvalues·block` in each lane.
pub fn compute_residual_norms(block: &[Lanes], image: &[Lanes], eigenvalues: Lanes) -> [f64; LANES] {
    let mut sums = Lanes::default();
    for (x, y) in block.iter().zip(image) {
        let residual = Lanes::from_fn(|lane| y.0[lane] - eigenvalues.0[lane] * x.0[lane]);
        sums = Lanes::from_fn(|lane| sums.0[lane] + residual.0[lane] * residual.0[lane]);
    }
    sums.0.map(f64::sqrt)
}

/// Orthonormalises `block` against `basis` and `trivial_vector`, by block Gram–Schmidt repeated until a pass changes
/// little. A vector that becomes zero is replaced by a random one.
pub fn orthonormalise_block(
    mut block: VectorBlock,
    basis: &[VectorBlock],
    trivial_vector: &[f64],
    random: &mut Random,
) -> VectorBlock {
    for pass in 0..8 {
        let mut trivial_coefficients = Lanes::default();
        for (lanes, &entry) in block.iter().zip(trivial_vector) {
            trivial_coefficients.add_scaled(entry, lanes);
        }
        for (lanes, &entry) in block.iter_mut().zip(trivial_vector) {
            lanes.add_scaled(-entry, &trivial_coefficients);
        }
        for basis_block in basis {
            let coefficients = compute_inner_products(basis_block, &block).map(|row| row.scaled_by(-1.0));
            add_block_product(&mut block, basis_block, &coefficients);
        }
        let min_squared_norm = if pass == 0 { 1e-200 } else { 1e-20 };
        let mut is_converged = pass > 0;
        for lane in 0..LANES {
            let squared_norm = normalise_lane(&mut block, lane);
            is_converged &= squared_norm > 0.25;
            if squared_norm < min_squared_norm {
                for lanes in &mut block {
                    lanes.0[lane] = random.next_uniform() - 0.5;
                }
            }
        }
        if is_converged {
            break;
        }
    }
    block
}

/// Computes `output −= block·blockᵀ·vectors`.
pub fn subtract_projection(output: &mut [Lanes], block: &[Lanes], vectors: &[Lanes]) {
    let coefficients = compute_inner_products(block, vectors).map(|row| row.scaled_by(-1.0));
    add_block_product(output, block, &coefficients);
}

/// Normalises the vector in `lane`, and projects it out of the later lanes. Returns its original squared norm.
fn normalise_lane(block: &mut [Lanes], lane: usize) -> f64 {
    dispatch_simd!(simd, {
        let mut products = Lanes::default().load(simd);
        for lanes in &*block {
            products += lanes.load(simd) * lanes.0[lane];
        }
        let products = Lanes::store(products).0;
        let squared_norm = products[lane].max(f64::MIN_POSITIVE);
        let coefficients =
            Lanes::from_fn(|other| if other > lane { products[other] / squared_norm } else { 0.0 }).load(simd);
        let scales = Lanes::from_fn(|other| if other == lane { 1.0 / squared_norm.sqrt() } else { 1.0 }).load(simd);
        for lanes in block {
            *lanes = Lanes::store(lanes.load(simd) * scales - coefficients * lanes.0[lane]);
        }
        squared_norm
    })
}

/// Computes `x`ᵀ·`y`, with one row per vector of `x`.
fn compute_inner_products(x: &[Lanes], y: &[Lanes]) -> [Lanes; LANES] {
    dispatch_simd!(simd, {
        let mut sums = [Lanes::default().load(simd); LANES];
        for (x, y) in x.iter().zip(y) {
            for row in 0..LANES {
                sums[row] += y.load(simd) * x.0[row];
            }
        }
        sums.map(Lanes::store)
    })
}

/// Computes `output += block·coefficients`.
fn add_block_product(output: &mut [Lanes], block: &[Lanes], coefficients: &[Lanes; LANES]) {
    dispatch_simd!(simd, {
        for (output_lanes, lanes) in output.iter_mut().zip(block) {
            let mut sum = output_lanes.load(simd);
            for row in 0..LANES {
                sum += coefficients[row].load(simd) * lanes.0[row];
            }
            *output_lanes = Lanes::store(sum);
        }
    });
}
