//! Connected components.

use crate::Graph;

/// A union-find structure over vertices. The root of each set is its lowest vertex.
#[derive(Debug, Clone)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(vertex_count: usize) -> Self {
        Self { parents: (0..vertex_count as u32).collect() }
    }

    /// Finds the lowest vertex in the set of `vertex`, with path halving.
    pub fn find_root(&mut self, mut vertex: u32) -> u32 {
        while self.parents[vertex as usize] != vertex {
            let grandparent = self.parents[self.parents[vertex as usize] as usize];
            self.parents[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    /// Merges the sets of `a` and `b`. Returns whether they were distinct.
    pub fn union_sets(&mut self, a: u32, b: u32) -> bool {
        let root_a = self.find_root(a);
        let root_b = self.find_root(b);
        self.parents[root_a.max(root_b) as usize] = root_a.min(root_b);
        root_a != root_b
    }

    /// Labels the sets in the order of their lowest vertices.
    pub fn into_components(self) -> Components {
        let mut labels = self.parents;
        let mut sizes = Vec::new();
        for vertex in 0..labels.len() {
            let parent = labels[vertex] as usize;
            if parent == vertex {
                labels[vertex] = sizes.len() as u32;
                sizes.push(0);
            } else {
                // A parent is lower than its child, so its entry is already a label.
                labels[vertex] = labels[parent];
            }
            sizes[labels[vertex] as usize] += 1;
        }
        Components { of: labels, sizes }
    }
}

/// A partition of the vertices into components, numbered in the order of their lowest vertices.
#[derive(Debug, Clone, PartialEq)]
pub struct Components {
    /// The component label of each vertex.
    pub of: Vec<u32>,
    /// The vertex count of each component.
    pub sizes: Vec<usize>,
}

impl Graph {
    /// Finds the connected components, in nearly linear time.
    pub fn components(&self) -> Components {
        self.find_connected_sets().into_components()
    }

    pub(crate) fn find_connected_sets(&self) -> DisjointSets {
        let mut sets = DisjointSets::new(self.vertex_count());
        for edge in self.edges() {
            // In a dense graph, the endpoints of most edges already have the same parent.
            if sets.parents[edge.a as usize] != sets.parents[edge.b as usize] {
                sets.union_sets(edge.a, edge.b);
            }
        }
        sets
    }
}
