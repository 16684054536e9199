//! Extracts the connected components of a graph as separate graphs.

use crate::{Edge, Graph};

/// One connected component.
pub struct ComponentSubgraph {
    /// The component's vertices in the full graph, in ascending order.
    pub members: Vec<u32>,
    /// The induced subgraph, whose vertex `i` is `members[i]`.
    pub graph: Graph,
}

/// The position of a vertex among the [`ComponentSubgraph`]s.
#[derive(Clone, Copy)]
pub struct VertexLocation {
    pub component: u32,
    /// The index of the vertex in the component's `members`.
    pub local_index: u32,
}

/// Returns the components, ordered by their lowest vertex, and the location of each vertex.
pub fn split_components(graph: &Graph) -> (Vec<ComponentSubgraph>, Vec<VertexLocation>) {
    let components = graph.components();
    let mut member_lists = vec![Vec::new(); components.sizes.len()];
    let mut locations = Vec::with_capacity(graph.vertex_count());
    for (vertex, &component) in (0..).zip(&components.of) {
        let members = &mut member_lists[component as usize];
        locations.push(VertexLocation { component, local_index: members.len() as u32 });
        members.push(vertex);
    }

    let mut edge_counts = vec![0; member_lists.len()];
    for edge in graph.edges() {
        edge_counts[components.of[edge.a as usize] as usize] += 1;
    }
    let mut edge_lists: Vec<Vec<Edge>> = edge_counts.into_iter().map(Vec::with_capacity).collect();
    for edge in graph.edges() {
        let a = locations[edge.a as usize];
        let b = locations[edge.b as usize];
        edge_lists[a.component as usize].push(Edge { a: a.local_index, b: b.local_index, weight: edge.weight });
    }

    let subgraphs = member_lists
        .into_iter()
        .zip(edge_lists)
        .map(|(members, edges)| ComponentSubgraph { graph: Graph::from_sorted(members.len(), edges), members })
        .collect();
    (subgraphs, locations)
}

/// Returns the subgraph induced by `members`, a component with `edge_count` edges.
pub fn extract_component(graph: &Graph, members: &[u32], edge_count: usize) -> Graph {
    let mut local_indices = vec![None; graph.vertex_count()];
    for (local_index, &vertex) in (0..).zip(members) {
        local_indices[vertex as usize] = Some(local_index);
    }
    let to_local_edge =
        |edge: &Edge| Some(Edge { a: local_indices[edge.a as usize]?, b: local_indices[edge.b as usize]?, ..*edge });
    let mut edges = Vec::with_capacity(edge_count);
    edges.extend(graph.edges().iter().filter_map(to_local_edge));
    Graph::from_sorted(members.len(), edges)
}
