//! The rasteriser, SVG figures and the placement of tags.

use super::{Fixture, create_viewport, default_request};
use crate::Graph;
use crate::Parameters;
use crate::data::Dataset;
use crate::experiment::{Camera, Colouring};
use crate::scene::mark::Glyph;
use crate::scene::palette::{TEXT, build_palette};
use crate::scene::svg::{FigurePanel, render_figure};
use crate::scene::{Mark, Raster, Scene, SceneRequest, Viewport};

/// Paints a black line between `endpoints` on a white image of `size` pixels.
fn paint_line(glyph: Glyph, width: f32, endpoints: [[f32; 2]; 2], viewport: &Viewport, size: [usize; 2]) -> Raster {
    let mut palette = [[255; 4]; 256];
    palette[usize::from(TEXT)] = [0, 0, 0, 255];
    let marks = vec![Mark::new_line(0, 1, glyph, TEXT, width, 1.0)];
    let scene = Scene { positions: endpoints.into(), marks, ..Scene::default() };
    let mut raster = Raster::default();
    raster.reset_image(size, &palette);
    assert!(raster.paint_chunk(&scene, viewport, &palette, usize::MAX));
    raster
}

#[test]
fn the_total_coverage_of_a_line_equals_its_area() {
    let viewport = Viewport { camera: Camera::default(), size: [200.0; 2], scale: 80.0, magnification: 1.0 };
    for (width, angle) in [(0.5, 0.3f32), (1.0, 0.0), (2.0, 0.8), (4.0, 2.0)] {
        let raster = paint_line(Glyph::Line, width, [[0.0, 0.0], [angle.cos(), angle.sin()]], &viewport, [400, 400]);
        let coverage: f32 = raster.rgba_pixels().iter().map(|pixel| 1.0 - f32::from(pixel[0]) / 255.0).sum();
        assert!((coverage / (160.0 * 2.0 * width) - 1.0).abs() < 0.03, "{width}: {coverage}");
    }
}

#[test]
fn a_clipped_line_does_not_wrap_into_another_row() {
    // The width of 61 is not a multiple of the lane count.
    let viewport = Viewport { camera: Camera::default(), size: [61.0, 2.0], scale: 1.0, magnification: 1.0 };
    let cases = [(Glyph::Line, 0.5, [61, 0]), (Glyph::Line, -0.5, [0, 61]), (Glyph::Dashed, 0.5, [31, 0])];
    for (glyph, y, expected) in cases {
        let raster = paint_line(glyph, 1.0, [[-90.5, y], [90.0, y]], &viewport, [61, 2]);
        let rows = raster.rgba_pixels().chunks(61);
        let painted_counts: Vec<_> = rows.map(|row| row.iter().filter(|pixel| pixel[0] < 250).count()).collect();
        assert_eq!(painted_counts, expected, "{glyph:?} at {y}");
    }
}

#[test]
fn painting_in_chunks_gives_the_same_image_at_any_zoom() {
    let scene = Fixture::new(200).build_scene(SceneRequest { hidden_layers: vec![], ..default_request() });
    let palette = build_palette(true);
    for zoom in [1.0, Camera::ZOOM_RANGE.1] {
        let [x, y] = scene.positions[0].map(f64::from);
        let viewport = Viewport::new(&scene.metadata, Camera { x, y, zoom }, [300.0, 200.0]);
        let [unchunked, chunked] = [usize::MAX, 500].map(|work_budget| {
            let mut raster = Raster::default();
            raster.reset_image([300, 200], &palette);
            while !raster.paint_chunk(&scene, &viewport, &palette, work_budget) {}
            raster.rgba_pixels().to_vec()
        });
        assert!(unchunked == chunked);
        assert_ne!(unchunked[100 * 300 + 150], palette[0]);
    }
}

#[test]
fn a_figure_has_every_edge_and_escapes_names() {
    let mut fixture = Fixture::new(60);
    fixture.dataset.labels.as_mut().unwrap().names[0] = "<script>&".into();
    let scene = fixture.build_scene(SceneRequest { colouring: Colouring::Label, ..default_request() });
    let viewport = create_viewport(&scene);
    let edge_count = fixture.outcome.densified.graph.edges().len();
    let legend_line_count = scene.metadata.legend.edges.iter().filter(|entry| entry.is_visible).count();
    let svg = render_figure(&[FigurePanel { title: String::new(), scene, viewport }], &build_palette(false));
    assert_eq!(svg.matches("stroke-opacity").count(), edge_count + legend_line_count);
    assert!(svg.contains("&#60;script&#62;&#38; (30)"));
    assert!(!svg.contains("<script"));
}

#[test]
fn the_vertex_nearest_to_each_tag_is_its_anchor() {
    let mut fixture = Fixture::new(200);
    fixture.dataset.ids = Some((0..200).map(|vertex| format!("v{vertex}")).collect());
    let scene = fixture.build_scene(default_request());
    let viewport = create_viewport(&scene);
    let tags = scene.metadata.tags.iter().zip(scene.compute_tag_pixels(&viewport));
    let placed_tags: Vec<_> = tags.filter_map(|(tag, centre)| Some((tag, centre?))).collect();
    assert!((20..200).contains(&placed_tags.len()));
    for (tag, [x, y]) in placed_tags {
        let measure_distance = |&vertex: &usize| {
            let pixel = viewport.to_pixel(scene.positions[vertex]);
            let dx = ((pixel[0] - x).abs() - 3.6 * tag.text.len() as f32).max(0.0);
            let dy = ((pixel[1] - y).abs() - 6.0).max(0.0);
            dx.hypot(dy)
        };
        let nearest = (0..200).min_by(|a, b| measure_distance(a).total_cmp(&measure_distance(b)));
        assert_eq!(nearest, Some(tag.vertex as usize));
    }
}

#[test]
fn hubs_are_tagged_first_even_in_a_crowd() {
    // A path, in which vertex 150 is also joined to every third vertex and vertex 70 to every tenth.
    let path = (1..300).map(|vertex| (vertex - 1, vertex));
    let spokes = [(150, 3), (70, 10)].into_iter().flat_map(|(hub, step)| (1..300).step_by(step).map(move |b| (hub, b)));
    let edges = path.chain(spokes).filter(|(a, b)| a != b).map(|(a, b)| (a, b, 1.0));
    let mut dataset = Dataset::new(Graph::new(300, edges).unwrap());
    dataset.ids = Some((0..300).map(|vertex| format!("vertex {vertex}")).collect());
    let scene = Fixture::from_dataset(dataset, Parameters::default()).build_scene(default_request());
    let tags = &scene.metadata.tags;
    assert_eq!(Vec::from_iter(tags.iter().filter(|tag| tag.is_hub).map(|tag| tag.vertex)), [150, 70]);
    let centres = scene.compute_tag_pixels(&Viewport::new(&scene.metadata, Camera::default(), [300.0, 200.0]));
    assert!(tags[0].is_hub && centres[0].is_some());
    assert!(centres.iter().flatten().count() < 30);
}
