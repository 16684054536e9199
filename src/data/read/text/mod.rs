//! Parsing of delimited and aligned text, with detection of its separator, its header and its rows.

mod aligned;
mod grid;
mod head;
mod header;
mod lines;
mod margins;
mod number_header;
mod preamble;
mod separator;
mod separator_detection;
mod shape;

pub use grid::{Grid, describe_skipped_comments};
pub use lines::split_lines;
pub use margins::find_table;
