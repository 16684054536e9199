//! Links the components of a neighbour graph across their narrowest gaps, so that near components merge first.

use super::geometry::Geometry;
use crate::graph::Components;
use crate::linalg::vectors::squared_distance;

/// The search is quadratic in the supernode count. Above this, components are merged as those of an edge list are.
const MAX_SUPERNODES: usize = 6000;

/// Finds the pairs of supernodes that connect `components`, each with the logarithm of the gap between the two.
///
/// `supernodes` has each vertex's supernode, and `members` each supernode's vertices. This is Prim's algorithm on the
/// supernodes' centroids, with distance 0 inside a component.
pub fn find_bridges(
    geometry: &Geometry,
    supernodes: &[u32],
    members: &[Vec<usize>],
    components: &Components,
) -> Vec<(u32, u32, f64)> {
    let supernode_count = components.of.len();
    if components.sizes.len() == 1 || supernode_count > MAX_SUPERNODES {
        return Vec::new();
    }
    let centroids = geometry.compute_centroids(supernodes, supernode_count);
    let find_nearest_member = |supernode: usize, target: &[f64]| {
        let distances =
            members[supernode].iter().map(|&vertex| (squared_distance(geometry.coordinates(vertex), target), vertex));
        distances.min_by(|x, y| x.0.total_cmp(&y.0)).unwrap_or_default()
    };

    // Each unconnected supernode, the squared distance to the nearest connected one, and that one.
    let mut unconnected: Vec<(usize, f64, usize)> =
        (0..supernode_count).map(|supernode| (supernode, f64::INFINITY, 0)).collect();
    let mut bridges = Vec::new();
    let mut added_component = components.of[0];
    loop {
        unconnected.retain(|&(supernode, ..)| components.of[supernode] != added_component);
        for added in (0..supernode_count).filter(|&supernode| components.of[supernode] == added_component) {
            for (supernode, min_distance, nearest) in &mut unconnected {
                let distance = squared_distance(&centroids[*supernode].1, &centroids[added].1);
                if distance < *min_distance {
                    *min_distance = distance;
                    *nearest = added;
                }
            }
        }
        let Some(&(target, _, source)) = unconnected.iter().min_by(|x, y| x.1.total_cmp(&y.1)) else { return bridges };
        let (_, source_vertex) = find_nearest_member(source, &centroids[target].1);
        let (squared_gap, _) = find_nearest_member(target, geometry.coordinates(source_vertex));
        bridges.push((source as u32, target as u32, 0.5 * libm::log(squared_gap.max(f64::MIN_POSITIVE))));
        added_component = components.of[target];
    }
}
