//! Vectors quantised to 16-bit integers, and their dot products.
//!
//! Integer products are twice as fast as `f32` ones. They are also exact, so every platform gets the same result.

mod ball;
mod panels;
mod rows;

pub(crate) use ball::{BoundingBall, OUTLIER_DISTANCE_RATIO, sample_evenly};
pub(crate) use panels::{PANEL_SIZE, Panels, TILE_ROWS};
pub(crate) use rows::{MAX_NORM, QuantisedRows};
