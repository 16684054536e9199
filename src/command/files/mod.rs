//! The files that the command writes. It replaces only its own, and a result appears completely or not at all.

mod destination;
mod flags;
mod manifest;
mod temporary_file;

pub use destination::Destination;
pub use flags::OutputFileFlags;
pub use temporary_file::ContentWriter;
