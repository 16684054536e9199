//! All that determines a result (the data's source and the parameters), and how it travels as a file or a link.

mod canvas;
mod editor;
mod file;
#[cfg(test)]
mod fixtures;
mod link;
mod migrate;
mod replay;
#[cfg(any(test, feature = "web"))]
mod run_time;
mod sweep;
#[cfg(test)]
mod tests;
mod tour;
mod view;
mod walkers;

#[cfg(any(test, feature = "web"))]
pub use canvas::*;
pub use editor::*;
pub use file::*;
#[cfg(feature = "web")]
pub(crate) use migrate::migrate_workbook;
pub use replay::*;
pub use sweep::*;
pub use tour::*;
pub use view::*;
pub use walkers::*;
