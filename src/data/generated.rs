//! The settings of the generators, and the manual edits of their points.

use super::limits;
use crate::Result;
use crate::parameters::ValidRange;

stored! {
    /// Random points from a shape, with any manual edits.
    pub struct Generated {
        /// The shape to sample from.
        pub shape: Shape,
        /// The number of points to sample, including outliers.
        pub n: u32,
        /// The random seed.
        pub seed: u32,
        /// The gap between the moons. Below 0 they interlock, and at −6.3 they touch.
        pub d: f64,
        /// The number of rings, spirals or blobs.
        pub groups: u32,
        /// The distance from one ring, spiral or blob's centre to the next.
        pub separation: f64,
        /// The blobs' dimension. The other shapes are two-dimensional.
        pub dims: u32,
        /// The standard deviation of the noise added to every coordinate.
        pub noise: f64,
        /// The number of extra columns of pure noise, with a standard deviation of 1.5. The picture ignores them.
        #[serde(default)]
        pub noise_columns: u32,
        /// The fraction of the points that is scattered uniformly over and around the shape.
        pub outliers: f64,
        /// Points added by hand. They follow the sampled ones, and take the class of the nearest.
        pub added: Vec<[f64; 2]>,
        /// The zero-based indices of the sampled points that were erased.
        pub erased: Vec<u32>,
    }
}

choice! {
    /// The shape that a generator samples from.
    Shape {
        /// The paper's double moon.
        Moons,
        /// Rings around one centre.
        Rings,
        /// The arms of a spiral.
        Spirals,
        /// Gaussians of unit variance, in any dimension.
        Blobs,
    }
}

impl Default for Generated {
    /// Two moons of 1,000 points that almost touch.
    fn default() -> Self {
        Self {
            shape: Shape::Moons,
            n: 1000,
            seed: 1,
            d: -5.5,
            groups: 2,
            separation: 4.0,
            dims: 2,
            noise: 0.0,
            noise_columns: 0,
            outliers: 0.0,
            added: Vec::new(),
            erased: Vec::new(),
        }
    }
}

impl Generated {
    /// Returns the valid range and the value of each numeric setting.
    pub(crate) fn list_ranges(&self) -> [(ValidRange, f64); 8] {
        [
            ("n", 2.0, limits::ROWS as f64, self.n.into()),
            ("d", -26.0, 100.0, self.d),
            ("groups", 1.0, 1000.0, self.groups.into()),
            ("separation", 0.0, 1000.0, self.separation),
            ("dims", 2.0, 10_000.0, self.dims.into()),
            ("noise", 0.0, 100.0, self.noise),
            ("noiseColumns", 0.0, 10_000.0, self.noise_columns.into()),
            ("outliers", 0.0, 0.5, self.outliers),
        ]
        .map(|(name, min, max, value)| (ValidRange { name, min, max }, value))
    }

    /// Returns an error for the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        for (range, value) in self.list_ranges() {
            range.check_value(value)?;
        }
        let coordinate_range = ValidRange { name: "added", min: -1e9, max: 1e9 };
        for &coordinate in self.added.as_flattened() {
            coordinate_range.check_value(coordinate)?;
        }
        limits::check_table(self.n as usize + self.added.len(), self.point_dims())
    }

    /// The dimension of the points.
    pub(crate) fn point_dims(&self) -> usize {
        self.shape_dims() + self.noise_columns as usize
    }

    /// The dimension of the points without the columns of pure noise.
    pub(super) fn shape_dims(&self) -> usize {
        if self.shape == Shape::Blobs { self.dims as usize } else { 2 }
    }

    /// Adds `point`, rounded to the nearest hundredth so that links stay short.
    #[cfg(any(test, feature = "web"))]
    pub(crate) fn add_point(&mut self, point: [f64; 2]) {
        self.added.push(point.map(|value| (value * 100.0).round() / 100.0));
    }

    /// Erases the points at `indices` in the edited data. Indices that are out of range are ignored.
    #[cfg(any(test, feature = "web"))]
    pub(crate) fn erase_points(&mut self, indices: &[u32]) {
        let mut indices = indices.to_vec();
        indices.sort_unstable();
        indices.dedup();
        let retained_points = self.list_retained_points();
        for index in indices.into_iter().rev() {
            match (index as usize).checked_sub(retained_points.len()) {
                None => self.erased.push(retained_points[index as usize]),
                Some(added_index) if added_index < self.added.len() => _ = self.added.remove(added_index),
                Some(_) => {}
            }
        }
        self.erased.sort_unstable();
    }

    /// Returns the indices of the sampled points that were not erased, ascending.
    pub(crate) fn list_retained_points(&self) -> Vec<u32> {
        let mut erased = self.erased.clone();
        erased.sort_unstable();
        (0..self.n).filter(|point| erased.binary_search(point).is_err()).collect()
    }
}
