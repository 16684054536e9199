//! Arcs grouped by vertex, for building a graph and for traversing one.

use std::ops::Range;

use crate::{Edge, Graph, parallel};

/// `(vertex, weight)` pairs, grouped by bucket in compressed sparse row (CSR) form.
struct Buckets<W> {
    /// Bucket `i` is `entries[offsets[i]..offsets[i + 1]]`.
    offsets: Vec<u32>,
    entries: Vec<(u32, W)>,
}

impl<W: Copy + Default> Buckets<W> {
    /// Groups `(bucket, vertex, weight)` triples by a stable counting sort.
    fn new(bucket_count: usize, arcs: impl Iterator<Item = (usize, u32, W)> + Clone) -> Self {
        // The write cursor of bucket `i` is `offsets[i + 1]`, so it finishes as the offset of bucket `i + 1`.
        let mut offsets = vec![0u32; bucket_count + 1];
        let cursors = &mut offsets[1..];
        // Unlike `for`, `for_each` compiles a `flat_map` to nested loops.
        arcs.clone().for_each(|(bucket, ..)| cursors[bucket] += 1);
        let mut arc_count = 0;
        for cursor in cursors.iter_mut() {
            let bucket_size = std::mem::replace(cursor, arc_count);
            arc_count += bucket_size;
        }
        let mut entries = vec![(0, W::default()); arc_count as usize];
        let slots = &mut entries[..];
        arcs.for_each(move |(bucket, vertex, weight)| {
            let slot = cursors[bucket];
            cursors[bucket] = slot + 1;
            slots[slot as usize] = (vertex, weight);
        });
        Self { offsets, entries }
    }

    #[inline(always)]
    fn get(&self, bucket: usize) -> &[(u32, W)] {
        &self.entries[self.offsets[bucket] as usize..self.offsets[bucket + 1] as usize]
    }
}

/// Arcs grouped by bucket, in one shard per thread that sorted them.
pub(crate) struct ArcBuckets<W>(Vec<Buckets<W>>);

impl<W: Copy + Default + Send + Sync> ArcBuckets<W> {
    /// Groups the `(bucket, vertex, weight)` triples that `list_arcs` yields for subranges of `0..item_count`.
    pub fn new<I>(bucket_count: usize, item_count: usize, list_arcs: impl Fn(Range<usize>) -> I + Sync) -> Self
    where
        I: Iterator<Item = (usize, u32, W)> + Clone,
    {
        let shard_count = if bucket_count >= parallel::MIN_VERTICES && parallel::is_threaded() { 2 } else { 1 };
        let shard_size = item_count.div_ceil(shard_count).max(1);
        Self(parallel::map_blocks(item_count, shard_size, |items| Buckets::new(bucket_count, list_arcs(items))))
    }

    /// Returns the arcs of `bucket` in their input order, as one slice per shard.
    #[inline(always)]
    pub fn get(&self, bucket: usize) -> impl Iterator<Item = &[(u32, W)]> {
        self.0.iter().map(move |shard| shard.get(bucket))
    }
}

/// Temporary adjacency lists. They take half the memory of [`Graph::neighbours`], since the edges to higher-numbered
/// vertices are read from the graph's edge list.
pub(crate) struct CompactAdjacency<'a> {
    graph: &'a Graph,
    lower_arcs: Buckets<PackedWeight>,
}

impl<'a> CompactAdjacency<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let arcs = graph.edges().iter().map(|edge| (edge.b as usize, edge.a, PackedWeight(edge.weight)));
        Self { graph, lower_arcs: Buckets::new(graph.vertex_count(), arcs) }
    }

    /// Returns the edges from `vertex` to higher-numbered vertices.
    #[inline]
    pub fn upper_edges(&self, vertex: usize) -> &'a [Edge] {
        self.graph.upper_edges(vertex)
    }

    /// Iterates over the `(neighbour, weight)` pairs of `vertex`, in ascending order of neighbour.
    #[inline]
    pub fn iter_neighbours(&self, vertex: usize) -> impl Iterator<Item = (u32, f64)> {
        let lower = self.lower_arcs.get(vertex).iter().map(|&(neighbour, weight)| (neighbour, weight.into()));
        let upper = self.upper_edges(vertex).iter().map(|edge| (edge.b, edge.weight));
        lower.chain(upper)
    }
}

/// An `f64` with 4-byte alignment, so that a `(u32, PackedWeight)` has no padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
pub(crate) struct PackedWeight(pub f64);

impl From<PackedWeight> for f64 {
    fn from(weight: PackedWeight) -> Self {
        weight.0
    }
}
