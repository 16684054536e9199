//! A set of row or vertex indices, in an encoding compact enough for a link.

use crate::data::Bytes;

stored! {
    /// A set of numbers from 0, as a bitmap in base64: number n is bit n mod 8, from the lowest, of byte n div 8.
    pub struct Subset(
        #[cfg_attr(feature = "web", tsify(type = "string"))]
        #[cfg_attr(test, schemars(with = "String"))]
        Bytes,
    );
}

#[cfg(any(feature = "cli", feature = "web"))]
impl Subset {
    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// Yields the members below `end`, in ascending order.
    pub fn iter_below(&self, end: usize) -> impl Iterator<Item = usize> + '_ {
        (0..end.min(self.0.len().saturating_mul(8))).filter(|&index| self.contains(index))
    }

    #[cfg(any(test, feature = "web"))]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&byte| byte == 0)
    }
}

impl FromIterator<usize> for Subset {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut bytes = Vec::<u8>::new();
        for index in indices {
            bytes.resize(bytes.len().max(index / 8 + 1), 0);
            bytes[index / 8] |= 1 << (index % 8);
        }
        Self(bytes.into())
    }
}
