//! The paper's own scores, in per cent, copied from its Tables 1, 2 and 4. They are only ever printed and compared.

/// The neighbour counts, oracle fractions and seed fractions of every table.
pub const K_VALUES: [u32; 3] = [15, 25, 35];
pub const ORACLE_FRACTIONS: [f64; 4] = [0.05, 0.15, 0.25, 0.35];
pub const SEED_FRACTIONS: [f64; 3] = [0.05, 0.25, 0.5];

/// One of the paper's tables.
pub struct PublishedTable {
    pub name: &'static str,
    pub file: &'static str,
    /// A row for each oracle fraction; in it, the seed fractions for each k in turn.
    cells: [[f64; 9]; 4],
    /// For each k.
    pub undensified: [f64; 3],
}

impl PublishedTable {
    /// Returns the score at the given indices into [`K_VALUES`], [`ORACLE_FRACTIONS`] and [`SEED_FRACTIONS`].
    pub fn get_cell(&self, [k, oracle, seeds]: [usize; 3]) -> f64 {
        self.cells[oracle][k * SEED_FRACTIONS.len() + seeds]
    }

    pub fn find_best_cell(&self) -> f64 {
        self.cells.as_flattened().iter().copied().fold(0.0, f64::max)
    }
}

pub static PUBLISHED_TABLES: [PublishedTable; 3] = [
    PublishedTable {
        name: "MNIST",
        file: "mnist-1000.csv.gz",
        cells: [
            [37.3, 41.88, 40.62, 57.23, 54.33, 52.26, 27.12, 30.88, 43.49],
            [66.9, 63.52, 61.64, 70.87, 70.84, 57.65, 69.51, 68.54, 67.42],
            [71.78, 69.15, 65.01, 71.05, 70.4, 70.21, 69.95, 71.6, 70.51],
            [74.4, 71.06, 70.08, 71.02, 71.51, 70.42, 70.55, 71.23, 70.49],
        ],
        undensified: [69.25, 65.62, 63.74],
    },
    PublishedTable {
        name: "COIL-20",
        file: "coil20.csv.gz",
        cells: [
            [55.17, 57.99, 33.51, 54.31, 51.03, 30.94, 72.66, 71.68, 67.85],
            [73.16, 72.04, 72.69, 63.33, 64.26, 74.11, 90.96, 84.57, 71.13],
            [93.69, 83.68, 82.98, 92.09, 91.09, 64.32, 91.01, 91.99, 90.27],
            [95.44, 94.54, 83.01, 92.41, 92.81, 90.55, 90.53, 91.01, 92.11],
        ],
        undensified: [89.75, 89.65, 85.42],
    },
    PublishedTable {
        name: "Yale B",
        file: "yaleb.csv.gz",
        cells: [
            [12.48, 11.66, 10.69, 5.34, 5.71, 5.76, 5.59, 3.07, 4.2],
            [15.47, 14.38, 13.91, 10.57, 10.45, 9.59, 7.73, 7.14, 6.93],
            [15.29, 15.48, 15.01, 10.81, 10.66, 10.14, 8.14, 8.04, 7.84],
            [14.46, 15.68, 15.34, 9.18, 6.65, 10.9, 7.1, 7.04, 7.69],
        ],
        undensified: [14.85, 9.27, 7.27],
    },
];
