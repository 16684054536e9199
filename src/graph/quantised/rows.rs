//! A row-major matrix of quantised vectors.

/// The maximum norm of a vector before rounding, so that every squared distance fits an `i32`.
pub(crate) const MAX_NORM: f64 = 22_000.0;

/// Two consecutive coordinates, which one SIMD lane multiplies and adds in one instruction.
pub(crate) type CoordinatePair = [i16; 2];

/// Integer vectors in row-major order, padded with a zero to an even number of coordinates.
pub(crate) struct QuantisedRows {
    pub(super) pairs: Vec<CoordinatePair>,
    pub(super) pairs_per_row: usize,
}

impl QuantisedRows {
    pub fn zeros(row_count: usize, dims: usize) -> Self {
        let pairs_per_row = dims.div_ceil(2);
        Self { pairs: vec![[0; 2]; row_count * pairs_per_row], pairs_per_row }
    }

    pub fn len(&self) -> usize {
        self.pairs.len() / self.pairs_per_row
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[CoordinatePair] {
        &self.pairs[index * self.pairs_per_row..][..self.pairs_per_row]
    }

    /// Sets the row at `index` to `(values − origin)·factor`, rounded.
    #[inline(always)]
    pub fn set_row(&mut self, index: usize, values: &[f64], origin: &[f64], factor: f64) {
        round_into(&mut self.pairs[index * self.pairs_per_row..][..self.pairs_per_row], values, origin, factor);
    }

    /// Copies the rows at `indices`, in that order.
    pub fn select_rows(&self, indices: impl Iterator<Item = usize>) -> Self {
        Self { pairs: indices.flat_map(|index| self.row(index)).copied().collect(), pairs_per_row: self.pairs_per_row }
    }

    /// Returns the transpose of the first `dims` columns.
    pub fn to_transposed(&self, dims: usize) -> Self {
        let mut columns = Self::zeros(dims, self.len());
        for pair in 0..columns.pairs_per_row {
            let even_row = self.row(2 * pair).as_flattened();
            let odd_row = (2 * pair + 1 < self.len()).then(|| self.row(2 * pair + 1).as_flattened());
            for (dim, column) in columns.pairs.chunks_exact_mut(columns.pairs_per_row).enumerate() {
                column[pair] = [even_row[dim], odd_row.map_or(0, |row| row[dim])];
            }
        }
        columns
    }

    /// Computes the squared norm of each row.
    pub fn compute_squared_norms(&self) -> Vec<i64> {
        let compute_squared_norm =
            |row: &[CoordinatePair]| row.as_flattened().iter().map(|&x| i64::from(i32::from(x) * i32::from(x))).sum();
        self.pairs.chunks_exact(self.pairs_per_row).map(compute_squared_norm).collect()
    }
}

/// Sets `row` to `(values − origin)·factor`, rounded to the nearest integers.
#[inline(always)]
pub(super) fn round_into(row: &mut [CoordinatePair], values: &[f64], origin: &[f64], factor: f64) {
    // Adding 1.5 × 2⁵² leaves the nearest integer in the low bits. Unlike a cast, it vectorises.
    const ROUNDING_OFFSET: f64 = 6_755_399_441_055_744.0;
    for ((rounded, value), origin) in row.as_flattened_mut().iter_mut().zip(values).zip(origin) {
        *rounded = ((value - origin) * factor + ROUNDING_OFFSET).to_bits() as i16;
    }
}
