//! Picking, zooming and the lasso.

use std::f32::consts::TAU;

use super::{Fixture, create_viewport, default_request, find_lines};
use crate::Parameters;
use crate::experiment::{Camera, Picked};
use crate::scene::{Mark, Scene, SceneRequest, Viewport, palette};

fn get_vertex_pixel(scene: &Scene, viewport: &Viewport, vertex: u32) -> [f64; 2] {
    viewport.to_pixel(scene.positions[vertex as usize]).map(f64::from)
}

fn get_midpoint_pixel(scene: &Scene, viewport: &Viewport, line: &Mark) -> [f64; 2] {
    let [start, end] = [line.a, line.b].map(|vertex| get_vertex_pixel(scene, viewport, vertex));
    [0, 1].map(|axis| start[axis].midpoint(end[axis]))
}

#[test]
fn points_and_edges_are_picked_where_they_are_drawn() {
    let scene =
        Fixture::with_parameters(20, Parameters { k: 2, ..Parameters::default() }).build_scene(default_request());
    let viewport = create_viewport(&scene);
    for a in 0..20 {
        let pixel = get_vertex_pixel(&scene, &viewport, a);
        assert_eq!(scene.pick_point_or_edge(&viewport, pixel, 1.0), Some(Picked::Point { a }));
    }
    let line = find_lines(&scene, palette::SEED)[0];
    let midpoint = get_midpoint_pixel(&scene, &viewport, &line);
    assert_eq!(scene.pick_edge(&viewport, midpoint, 1.0), Some(Picked::Edge { a: line.a, b: line.b }));
    assert_eq!(scene.pick_point_or_edge(&viewport, [1.0, 1.0], 1.0), None);
}

#[test]
fn a_touch_picks_both_points_and_edges_on_a_small_canvas() {
    let scene = Fixture::new(1000).build_scene(default_request());
    let viewport = Viewport::new(&scene.metadata, Camera::default(), [360.0, 230.0]);
    let pick_by_touch = |pixel| scene.pick_point_or_edge(&viewport, pixel, 8.0);
    for a in 0..1000 {
        assert_eq!(pick_by_touch(get_vertex_pixel(&scene, &viewport, a)), Some(Picked::Point { a }));
    }
    let lines = find_lines(&scene, palette::INFERRED);
    let midpoints = lines.iter().map(|line| get_midpoint_pixel(&scene, &viewport, line));
    let edge_hit_count = midpoints.filter(|&pixel| matches!(pick_by_touch(pixel), Some(Picked::Edge { .. }))).count();
    assert!(edge_hit_count > lines.len() / 10);
}

#[test]
fn zooming_preserves_the_position_under_the_pointer() {
    let scene = Fixture::new(50).build_scene(default_request());
    let before = create_viewport(&scene);
    let after = Viewport::new(&scene.metadata, before.pan_and_zoom([100.0, 80.0], [130.0, 70.0], 40.0), before.size);
    let [x, y] = after.to_pixel(before.to_position([100.0, 80.0]).map(|coordinate| coordinate as f32));
    assert_eq!(after.camera.zoom, 40.0);
    assert!((x - 130.0).hypot(y - 70.0) < 0.5);
}

#[test]
fn a_circular_lasso_selects_the_points_within_its_radius() {
    let scene = Fixture::new(300).build_scene(default_request());
    let viewport = create_viewport(&scene);
    let angles = (0..500u16).map(|index| f32::from(index) * TAU / 500.0);
    let circle: Vec<_> = angles.map(|angle| [400.0 + 150.0 * angle.cos(), 250.0 + 150.0 * angle.sin()]).collect();
    let subset = scene.find_vertices_inside(&viewport, &circle);
    let vertices: Vec<_> = subset.iter_below(300).map(|vertex| vertex as u32).collect();
    assert!((20..280).contains(&vertices.len()));
    assert_eq!(vertices, scene.find_vertices_near(&viewport, [400.0, 250.0], 150.0));
}

#[test]
fn a_lasso_marks_the_enclosed_points_and_fades_the_others() {
    let fixture = Fixture::new(100);
    let scene = fixture.build_scene(default_request());
    let left_half = [[0.0, 0.0], [400.0, 0.0], [400.0, 500.0], [0.0, 500.0]];
    let enclosed = scene.find_vertices_inside(&create_viewport(&scene), &left_half);
    assert!((0..100).all(|vertex| enclosed.contains(vertex) == (scene.positions[vertex][0] < 0.0)));
    let marked_scene = fixture.build_scene(SceneRequest { marked: Some(enclosed.clone()), ..default_request() });
    let mut symbols = marked_scene.marks.iter().filter(|mark| !mark.glyph.is_line());
    assert!(symbols.all(|mark| (mark.opacity == 255) == enclosed.contains(mark.a as usize)));
}
