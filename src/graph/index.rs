//! Index types for the three numberings of a run, and a vector that accepts only one of them.
//!
//! The user's rows are deduplicated into points, and the points are permuted into vertices. Code that sees a single
//! numbering uses plain integers, as the public API does.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// A `u32` index in one numbering.
pub trait TypedIndex: Copy {
    fn from_usize(index: usize) -> Self;
    fn to_usize(self) -> usize;
}

macro_rules! define_index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub struct $name(pub u32);

        impl TypedIndex for $name {
            #[inline]
            fn from_usize(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn to_usize(self) -> usize {
                self.0 as usize
            }
        }
    };
}

define_index! {
    /// A row of the user's data, or a vertex of the user's graph.
    RowIndex
}

define_index! {
    /// A distinct row. Points are numbered by first occurrence.
    PointIndex
}

define_index! {
    /// A point's position in the canonical order, in which the densifiers and the clustering run.
    VertexIndex
}

/// A vector with one `T` for each index of type `I`. It does not dereference to a slice, which would accept any
/// `usize`.
#[derive(Debug, Clone, PartialEq)]
pub struct IndexVec<I, T> {
    values: Vec<T>,
    index_type: PhantomData<fn(I)>,
}

impl<I: TypedIndex, T> IndexVec<I, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Appends `value` and returns its index.
    #[inline]
    pub fn push(&mut self, value: T) -> I {
        self.values.push(value);
        I::from_usize(self.values.len() - 1)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.values.iter()
    }

    /// Iterates over the values with their indices.
    pub fn iter_enumerated(&self) -> impl Iterator<Item = (I, &T)> {
        self.values.iter().enumerate().map(|(index, value)| (I::from_usize(index), value))
    }
}

impl<I: TypedIndex, J: TypedIndex> IndexVec<I, J> {
    /// Maps each index below `len` to the same number in the other numbering.
    pub fn identity(len: usize) -> Self {
        (0..len).map(J::from_usize).collect()
    }

    /// Returns the inverse map. `self` must be a permutation.
    pub fn to_inverse(&self) -> IndexVec<J, I> {
        let mut inverse = IndexVec::from(vec![I::from_usize(0); self.len()]);
        for (index, &value) in self.iter_enumerated() {
            inverse[value] = index;
        }
        inverse
    }
}

impl<I, T> From<Vec<T>> for IndexVec<I, T> {
    fn from(values: Vec<T>) -> Self {
        Self { values, index_type: PhantomData }
    }
}

impl<I, T> FromIterator<T> for IndexVec<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<I: TypedIndex, T> Index<I> for IndexVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, index: I) -> &T {
        &self.values[index.to_usize()]
    }
}

impl<I: TypedIndex, T> IndexMut<I> for IndexVec<I, T> {
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.values[index.to_usize()]
    }
}
