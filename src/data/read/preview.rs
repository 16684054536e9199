//! The entry point of the page's file preview.

pub use super::preview_model::Preview;
use crate::Progress;
use crate::data::{Bytes, ReadOptions};

/// Reports how a file would be read. An error is part of the result, since other options may resolve it.
pub fn preview_file(bytes: impl Into<Bytes>, options: &ReadOptions) -> Preview {
    let mut preview = Preview::default();
    match super::read_with_preview(&bytes.into(), options, Progress::NONE, &mut preview) {
        Ok(dataset) => preview.notes = dataset.notes,
        Err(error) => preview.problem = Some(error.to_string()),
    }
    preview
}
