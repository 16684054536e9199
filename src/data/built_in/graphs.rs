//! Small graphs with known classes.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::data::{Dataset, Labels};
use crate::{Graph, Result};

/// Builds a graph after Fig. 1. The flow from A to D spreads over one grid, crosses from B to C, and spreads over the
/// other.
pub fn build_two_grids() -> Result<Dataset> {
    let get_position = |vertex: u32| [f64::from(vertex % 5 + vertex / 25 * 6), f64::from(vertex % 25 / 5)];
    let mut edges = vec![(14, 35, 1.0)];
    for (a, b) in enumerate_pairs(0..25).chain(enumerate_pairs(25..50)) {
        let dx = get_position(a)[0] - get_position(b)[0];
        let dy = get_position(a)[1] - get_position(b)[1];
        let max_squared_distance = if a < 25 { 1.0 } else { 2.0 };
        if dx * dx + dy * dy <= max_squared_distance {
            edges.push((a, b, 1.0));
        }
    }
    let mut ids: Vec<String> = (0..50).map(|vertex| vertex.to_string()).collect();
    for (vertex, name) in [(10, "A"), (14, "B"), (35, "C"), (39, "D")] {
        ids[vertex] = name.into();
    }
    let dataset = build_two_class_dataset(50, edges, ["4 neighbours", "8 neighbours"], &get_position)?;
    Ok(Dataset { ids: Some(ids), ..dataset })
}

/// Builds a graph after Fig. 2. The sparser side has the smaller volume, so it determines the Cheeger constant.
pub fn build_cheeger_cut() -> Result<Dataset> {
    let get_position = |vertex: u32| {
        let sign = if vertex < 8 { -1.0 } else { 1.0 };
        let angle = TAU * f64::from(vertex) / 8.0;
        [sign * (1.7 - libm::cos(angle)), libm::sin(angle)]
    };
    let sparse_edges = (0..8).map(|a| (a, (a + 1) % 8)).chain([(1, 3), (3, 5), (5, 7), (7, 1), (2, 6), (0, 4)]);
    let dense_edges = enumerate_pairs(8..16).filter(|(a, b)| a.abs_diff(*b) != 4);
    let edges = sparse_edges.chain(dense_edges).chain([(0, 8)]).map(|(a, b)| (a, b, 1.0)).collect();
    build_two_class_dataset(16, edges, ["sparse side", "dense side"], &get_position)
}

/// Builds a graph after Fig. 3. a1–a2 and b2–b3 are the heaviest edges, a0–b0 joins the classes, and b1–b3 is the edge
/// to be inferred.
pub fn build_toy_graph() -> Result<Dataset> {
    let get_position = |vertex: u32| {
        let [x, y] = [[0.8, 0.0], [1.3, 1.2], [3.4, 0.5], [1.9, -1.3]][vertex as usize % 4];
        [if vertex < 4 { -x } else { x }, y]
    };
    let a_edges = [(0, 1, 0.6), (1, 2, 1.0), (2, 3, 0.7), (0, 3, 0.5), (0, 2, 0.4)];
    let b_edges = [(4, 5, 0.6), (5, 6, 0.7), (6, 7, 1.0), (4, 7, 0.6), (4, 6, 0.4)];
    let edges = [&a_edges[..], &b_edges, &[(0, 4, 0.2)]].concat();
    let dataset = build_two_class_dataset(8, edges, ["a", "b"], &get_position)?;
    Ok(Dataset { ids: Some(["a0", "a1", "a2", "a3", "b0", "b1", "b2", "b3"].map(String::from).into()), ..dataset })
}

/// Builds Zachary's karate club. An edge joins two members who met outside the club, and a member's class is the leader
/// whom they followed when it split. Members are numbered from 1.
pub fn build_karate_club() -> Result<Dataset> {
    /// Each member's neighbours with lower numbers.
    #[rustfmt::skip]
    const LOWER_NEIGHBOURS: [&[u8]; 34] = [
        &[], &[1], &[1, 2], &[1, 2, 3], &[1], &[1], &[1, 5, 6], &[1, 2, 3, 4], &[1, 3], &[3], &[1, 5, 6], &[1], &[1, 4],
        &[1, 2, 3, 4], &[], &[], &[6, 7], &[1, 2], &[], &[1, 2], &[], &[1, 2], &[], &[], &[], &[24, 25], &[],
        &[3, 24, 25], &[3], &[24, 27], &[2, 9], &[1, 25, 26, 29], &[3, 9, 15, 16, 19, 21, 23, 24, 30, 31, 32],
        &[9, 10, 14, 15, 16, 19, 20, 21, 23, 24, 27, 28, 29, 30, 31, 32, 33],
    ];
    let mut edges = Vec::new();
    for (vertex, neighbours) in (0..).zip(LOWER_NEIGHBOURS) {
        edges.extend(neighbours.iter().map(|&member| (vertex, u32::from(member) - 1, 1.0)));
    }
    let classes = (1..=34).map(|member| u32::from(matches!(member, 10 | 15 | 16 | 19 | 21 | 23..))).collect();
    Ok(Dataset {
        labels: Some(Labels::new(classes, vec!["Mr. Hi".into(), "Officer".into()])),
        ids: Some((1..=34).map(|member| member.to_string()).collect()),
        ..Dataset::new(Graph::new(34, edges)?)
    })
}

/// Builds the graph of one season of American college football. Each line of `football.txt` is a team: its conference,
/// followed by its opponents with lower indices.
pub fn build_football_graph() -> Result<Dataset> {
    let mut conferences = Vec::new();
    let mut games = Vec::new();
    for (team, line) in (0..).zip(include_str!("football.txt").lines()) {
        let mut numbers = line.split(' ').flat_map(str::parse::<u32>);
        conferences.extend(numbers.next());
        games.extend(numbers.map(|opponent| (team, opponent, 1.0)));
    }
    let graph = Graph::new(conferences.len(), games)?;
    let names = ('A'..='L').map(String::from).collect();
    Ok(Dataset { labels: Some(Labels::new(conferences, names)), ..Dataset::new(graph) })
}

fn enumerate_pairs(vertices: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    vertices.clone().flat_map(move |a| (a + 1..vertices.end).map(move |b| (a, b)))
}

/// Builds a graph with positions, in which the first half of the vertices is one class and the second half the other.
fn build_two_class_dataset(
    vertex_count: u32,
    edges: Vec<(u32, u32, f64)>,
    class_names: [&str; 2],
    get_position: &dyn Fn(u32) -> [f64; 2],
) -> Result<Dataset> {
    let classes = (0..vertex_count).map(|vertex| 2 * vertex / vertex_count).collect();
    Ok(Dataset {
        labels: Some(Labels::new(classes, class_names.map(String::from).into())),
        positions: Some((0..vertex_count).map(get_position).collect()),
        ..Dataset::new(Graph::new(vertex_count as usize, edges)?)
    })
}
