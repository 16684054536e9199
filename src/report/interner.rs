//! Maps strings to consecutive indices.

use std::collections::HashMap;

/// Assigns indices to distinct strings in order of first occurrence.
#[derive(Default)]
pub struct StringInterner {
    pub strings: Vec<String>,
    indices: HashMap<String, u32>,
}

impl StringInterner {
    /// Returns the index of `text` in `strings`, appending it if it is new.
    pub fn get_or_intern(&mut self, text: &str) -> u32 {
        if let Some(&index) = self.indices.get(text) {
            return index;
        }
        let index = self.strings.len() as u32;
        self.indices.insert(text.into(), index);
        self.strings.push(text.into());
        index
    }
}
