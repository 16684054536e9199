//! Compact storage and interning of text cells.

/// The cells of a column, concatenated in one buffer.
#[derive(Debug, Clone, Default)]
pub struct TextColumn {
    bytes: Vec<u8>,
    /// Cell `i` ends at `bytes[end_offsets[i]]`, and starts where cell `i - 1` ends.
    end_offsets: Vec<u32>,
}

impl TextColumn {
    pub fn push(&mut self, cell: &[u8]) {
        self.bytes.extend_from_slice(cell);
        self.end_offsets.push(self.bytes.len() as u32);
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.bytes.len() as u32;
        self.bytes.extend_from_slice(&other.bytes);
        self.end_offsets.extend(other.end_offsets.iter().map(|end| offset + end));
    }

    pub fn len(&self) -> usize {
        self.end_offsets.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.end_offsets[previous]);
        &self.bytes[start as usize..self.end_offsets[index] as usize]
    }

    /// Appends empty cells until there are at least `cell_count`.
    pub fn pad_to(&mut self, cell_count: usize) {
        self.end_offsets.resize(cell_count.max(self.len()), self.bytes.len() as u32);
    }

    /// Copies the cells of `rows`, with an empty cell for each `None`.
    pub fn select_rows(&self, rows: impl Iterator<Item = Option<usize>>) -> Self {
        rows.map(|row| row.map_or(&[][..], |row| self.get(row))).collect()
    }

    /// Counts the distinct cells, stopping at `max_count + 1`.
    pub fn count_distinct(&self, max_count: usize) -> usize {
        let mut interner = Interner::default();
        for cell in self.iter() {
            if interner.intern(cell) as usize >= max_count {
                break;
            }
        }
        interner.names.len()
    }

    pub fn is_unique(&self) -> bool {
        let mut interner = Interner::default();
        self.iter().zip(0..).all(|(cell, row)| interner.intern(cell) == row)
    }

    /// Whether every cell is non-empty and unique.
    pub fn is_key(&self) -> bool {
        self.iter().all(|cell| !cell.is_empty()) && self.is_unique()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn to_strings(&self) -> Vec<String> {
        self.iter().map(|cell| String::from_utf8_lossy(cell).into_owned()).collect()
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for TextColumn {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut column = Self::default();
        for cell in cells {
            column.push(cell.as_ref());
        }
        column
    }
}

/// A string interner, which indexes distinct names in order of first appearance.
///
/// An edge list looks up two names per line, so a look-up touches as little memory as possible: small integers index an
/// array, and other short names are their own hash keys.
#[derive(Default)]
pub struct Interner {
    pub names: TextColumn,
    /// For each small integer, its index in `names` plus 1, or 0 if it is absent.
    index_by_value: Vec<u32>,
    /// A hash table of the other names' keys and indices, with linear probing. The key 0 marks an empty slot.
    slots: Vec<(u64, u32)>,
    /// The number of occupied `slots`.
    hashed_count: usize,
}

impl Interner {
    /// Interns `names` in order. If they are unique, each keeps its index.
    pub fn from_names(names: &TextColumn) -> Self {
        let mut interner = Self::default();
        for name in names.iter() {
            interner.intern(name);
        }
        interner
    }

    /// Returns the index of `name` in `names`, appending it if it is new.
    #[inline]
    pub fn intern(&mut self, name: &[u8]) -> u32 {
        let Some(value) = parse_small_integer(name) else { return self.intern_by_hash(name) };
        if value >= self.index_by_value.len() {
            self.index_by_value.resize((value + 1).next_power_of_two(), 0);
        }
        if self.index_by_value[value] == 0 {
            self.names.push(name);
            self.index_by_value[value] = self.names.len() as u32;
        }
        self.index_by_value[value] - 1
    }

    fn intern_by_hash(&mut self, name: &[u8]) -> u32 {
        if 2 * self.hashed_count >= self.slots.len() {
            self.grow_slots();
        }
        // A short name's key is its bytes after a leading 1. A long name's key is a hash with the top bit set.
        let is_short = name.len() < 8;
        let key = if is_short {
            name.iter().fold(1, |key, &byte| key << 8 | u64::from(byte))
        } else {
            xxhash_rust::xxh3::xxh3_64(name) | 1 << 63
        };
        let slot = self.find_slot(key, |index| is_short || self.names.get(index as usize) == name);
        if self.slots[slot].0 == 0 {
            self.slots[slot] = (key, self.names.len() as u32);
            self.names.push(name);
            self.hashed_count += 1;
        }
        self.slots[slot].1
    }

    fn grow_slots(&mut self) {
        let capacity = (2 * self.slots.len()).max(16);
        let old_slots = std::mem::replace(&mut self.slots, vec![(0, 0); capacity]);
        for (key, index) in old_slots.into_iter().filter(|&(key, _)| key != 0) {
            let slot = self.find_slot(key, |_| false);
            self.slots[slot] = (key, index);
        }
    }

    /// Returns the slot that holds `key` with an index for which `is_match` is true, or else the first empty slot
    /// probed.
    fn find_slot(&self, key: u64, is_match: impl Fn(u32) -> bool) -> usize {
        // Fibonacci hashing.
        let mut slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - self.slots.len().ilog2())) as usize;
        while self.slots[slot].0 != 0 && !(self.slots[slot].0 == key && is_match(self.slots[slot].1)) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }
}

/// Parses `name` if it is the canonical form of an integer below 2²²: 7, but not 007.
#[inline]
fn parse_small_integer(name: &[u8]) -> Option<usize> {
    if name.len() > 7 || matches!(name, [] | [b'0', _, ..]) {
        return None;
    }
    let append_digit = |value: usize, &byte: &u8| byte.is_ascii_digit().then(|| 10 * value + usize::from(byte - b'0'));
    name.iter().try_fold(0, append_digit).filter(|&value| value < 1 << 22)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_the_index_of_their_first_appearance() {
        let create_names = |n: usize| [format!("{n}"), format!("0{n}"), format!("\0{n}"), format!("a longer name {n}")];
        let names: Vec<String> = (0..750).flat_map(|i| create_names(i * i * 17)).collect();
        let mut interner = Interner::default();
        for (index, name) in names.iter().chain(&names).enumerate() {
            assert_eq!(interner.intern(name.as_bytes()) as usize, index % 3000);
        }
        assert_eq!(interner.names.to_strings(), names);
    }
}
