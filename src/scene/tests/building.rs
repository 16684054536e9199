//! The marks and the legend of a scene.

use super::{Fixture, default_request, find_lines, sum_legend_counts};
use crate::data::Dataset;
use crate::error::format_count;
use crate::experiment::DataBounds;
use crate::experiment::{Layer, Picked, Step};
use crate::parameters::{Method, Recipe};
use crate::report::Summary;
use crate::scene::legend::ColourRamp;
use crate::scene::mark::Glyph;
use crate::scene::request::{Overlay, OverlayColour, OverlayLine, OverlayRing};
use crate::scene::{EdgeCache, Mark, Placement, Scene, SceneInput, SceneRequest, palette};
use crate::{Parameters, Points, Progress};

#[test]
fn each_edge_is_in_exactly_one_layer() {
    let fixture = Fixture::with_parameters(300, Recipe::Paper.parameters());
    let kinds = Summary::new(&fixture.dataset, &fixture.outcome, Progress::NONE).unwrap().kinds;
    let scene = fixture.build_scene(SceneRequest { hidden_layers: vec![Layer::LineGraph], ..default_request() });
    for (name, colour_index, expected) in [
        ("Original", palette::ORIGINAL, kinds.kept),
        ("Seeds", palette::SEED, kinds.seed),
        ("Inferred", palette::INFERRED, kinds.inferred),
        ("Dropped", palette::DROPPED, kinds.dropped),
    ] {
        assert!(expected > 0);
        assert_eq!(sum_legend_counts(&scene, name), expected, "{name}");
        assert_eq!(find_lines(&scene, colour_index).len(), expected, "{name}");
    }
    let scene = fixture.build_scene(SceneRequest { hidden_layers: vec![Layer::Inferred], ..default_request() });
    assert_eq!(sum_legend_counts(&scene, "Inferred"), kinds.inferred);
    assert_eq!(find_lines(&scene, palette::INFERRED), []);
}

#[test]
fn legend_counts_sum_to_the_edge_counts_before_and_after() {
    let fixture = Fixture::with_parameters(300, Parameters { seeds: 0.9, oracle: 1.0, ..Recipe::Paper.parameters() });
    let scene = fixture.build_scene(default_request());
    let [retained, seeds, inferred, dropped] =
        ["Original", "Seeds", "Inferred", "Dropped"].map(|name| sum_legend_counts(&scene, name));
    assert_eq!(retained + seeds + inferred, fixture.outcome.densified.graph.edges().len());
    let retained_seeds = fixture.outcome.original.edges().len() - retained - dropped;
    let expected =
        format!("{} original and {} new", format_count(retained_seeds), format_count(seeds - retained_seeds));
    let details: Vec<_> = scene.metadata.legend.edges.iter().filter_map(|entry| entry.detail.as_ref()).collect();
    assert_eq!(details, [&expected]);
}

#[test]
fn legend_entries_of_edges_have_distinct_styles() {
    let fixture = Fixture::with_parameters(300, Parameters { seeds: 0.9, oracle: 1.0, ..Recipe::Paper.parameters() });
    for step in [Step::Walks, Step::Oracle, Step::Seeds, Step::Diffusion, Step::Filter, Step::Result] {
        let entries = fixture.build_scene(SceneRequest { step, ..default_request() }).metadata.legend.edges;
        let styles: Vec<_> = entries.iter().map(|entry| (entry.colour_index, entry.glyph)).collect();
        assert!((1..styles.len()).all(|index| !styles[..index].contains(&styles[index])), "{step:?}");
    }
}

#[test]
fn heavier_edges_are_never_thinner_within_a_layer_and_seeds_are_thickest() {
    for recipe in [Recipe::Adaptive, Recipe::Paper] {
        let fixture = Fixture::with_parameters(200, recipe.parameters());
        let scene = fixture.build_scene(default_request());
        let get_weight = |mark: &Mark| fixture.outcome.densified.graph.weight(mark.a, mark.b);
        let [original, inferred, seeds] = [palette::ORIGINAL, palette::INFERRED, palette::SEED].map(|colour_index| {
            let mut lines = find_lines(&scene, colour_index);
            lines.sort_by(|x, y| get_weight(x).total_cmp(&get_weight(y)));
            Vec::from_iter(lines.iter().map(|mark| mark.size))
        });
        assert!(original.is_sorted() && inferred.is_sorted() && seeds.is_sorted());
        assert!(2 * original[0].min(inferred[0]) < seeds[seeds.len() - 1]);
        let get_median = |sizes: &[u8]| sizes[sizes.len() / 2];
        assert!(get_median(&seeds) > get_median(&original).max(get_median(&inferred)));
    }
}

#[test]
fn duplicate_rows_hardly_change_the_line_widths() {
    let distinct = Fixture::new(200);
    let points = Points::new(distinct.dataset.points().unwrap().values().repeat(4), 2).unwrap();
    let duplicated = Fixture::from_dataset(Dataset::new(points.already_scaled()), distinct.outcome.parameters);
    let compute_mean_width = |fixture: &Fixture| {
        let seeds = find_lines(&fixture.build_scene(default_request()), palette::SEED);
        seeds.iter().map(|mark| f64::from(mark.size)).sum::<f64>() / seeds.len() as f64
    };
    assert!((compute_mean_width(&duplicated) / compute_mean_width(&distinct) - 1.0).abs() < 0.5);
}

#[test]
fn the_balance_step_shows_the_unequal_degrees_before_balancing() {
    let fixture = Fixture::new(300);
    let scene = fixture.build_scene(SceneRequest { step: Step::Balance, ..default_request() });
    let ColourRamp { min_text, max_text, .. } = &scene.metadata.legend.ramps[0];
    assert_ne!(min_text, max_text);
    let result_scene = fixture.build_scene(default_request());
    assert_eq!(sum_legend_counts(&scene, "Inferred"), sum_legend_counts(&result_scene, "Inferred"));
}

#[test]
fn the_oracle_step_partitions_the_candidates() {
    let fixture = Fixture::new(200);
    let steps = fixture.outcome.densified.steps().unwrap();
    let scene = fixture.build_scene(SceneRequest { step: Step::Oracle, ..default_request() });
    let oracle_edge_count = steps.oracle.graph.edges().len();
    assert_eq!(sum_legend_counts(&scene, "Kept"), oracle_edge_count);
    assert_eq!(sum_legend_counts(&scene, "Left out"), steps.walks.edges().len() - oracle_edge_count);
}

#[test]
fn a_method_without_steps_falls_back_to_its_result() {
    let fixture = Fixture::with_parameters(100, Parameters { method: Method::None, ..Parameters::default() });
    let scene = fixture.build_scene(SceneRequest { step: Step::Seeds, ..default_request() });
    assert_eq!(scene.marks, fixture.build_scene(default_request()).marks);
}

#[test]
fn clusters_that_swap_labels_retain_their_colours() {
    let get_styles =
        |labels: [u32; 4]| labels.map(|cluster| palette::assign_cluster_styles(&labels, None)[cluster as usize]);
    assert_eq!([get_styles([0, 1, 1, 2]), get_styles([1, 0, 0, 2])], [[0, 1, 1, 2]; 2]);
    assert_eq!(palette::match_cluster_styles(&[2, 1, 1, 0, 0, 0], &[1, 1, 1, 0, 0, 0], None)[..3], [1, 0, 2]);
    // With known classes, a first row that changes its cluster changes no colour.
    let known = crate::data::Labels::new(vec![0, 0, 0, 1, 1, 1], vec!["a".into(), "b".into()]);
    for labels in [[1, 1, 1, 0, 0, 0], [0, 1, 1, 0, 0, 0]] {
        assert_eq!(palette::assign_cluster_styles(&labels, Some(&known))[..2], [1, 0]);
    }
}

#[test]
fn stranded_points_are_drawn_as_crosses() {
    let fixture = Fixture::with_parameters(300, Parameters { oracle: 0.15, ..Recipe::Paper.parameters() });
    let scene = fixture.build_scene(default_request());
    let crosses: Vec<_> = scene.marks.iter().filter(|mark| mark.glyph == Glyph::Cross).map(|mark| mark.a).collect();
    let edge_counts = fixture.outcome.densified.graph.edge_counts();
    let expected: Vec<_> = (0..300).filter(|&vertex| edge_counts[vertex as usize] == 0).collect();
    assert!(!expected.is_empty());
    assert_eq!(crosses, expected);
    assert_eq!(sum_legend_counts(&scene, "Stranded"), crosses.len());
}

#[test]
fn a_large_scene_is_thinned_with_a_note_and_is_complete_within_small_bounds() {
    let fixture = Fixture::new(2000);
    let overview = Scene::with_budget(1500, fixture.as_input(), &default_request());
    let line_count = overview.marks.iter().filter(|mark| mark.glyph.is_line()).count();
    assert!(overview.metadata.is_thinned);
    assert!((1350..1650).contains(&line_count));
    assert!(overview.metadata.legend.notes[0].contains(&format_count(line_count)));
    let full_scene = fixture.build_scene(default_request());
    assert_eq!(sum_legend_counts(&overview, "Inferred"), sum_legend_counts(&full_scene, "Inferred"));

    let [x, y] = fixture.placement.positions[0];
    let visible_bounds = Some([x - 0.05, y - 0.05, x + 0.05, y + 0.05]);
    let close_up = Scene::with_budget(1500, fixture.as_input(), &SceneRequest { visible_bounds, ..default_request() });
    let incident_count = close_up.marks.iter().filter(|mark| mark.glyph.is_line() && mark.a == 0).count();
    assert_eq!(incident_count, fixture.outcome.densified.graph.edge_counts()[0] as usize);
}

#[test]
fn a_small_line_graph_is_drawn_in_full() {
    let fixture = Fixture::with_parameters(20, Parameters { k: 3, ..Parameters::default() });
    let oracle = &fixture.outcome.densified.steps().unwrap().oracle.graph;
    let scene = fixture.build_scene(SceneRequest { hidden_layers: vec![], ..default_request() });
    assert_eq!(scene.positions.len(), 20 + oracle.edges().len());
    let adjacent_pair_count: u32 = oracle.edge_counts().iter().map(|count| count * count.saturating_sub(1) / 2).sum();
    assert_eq!(find_lines(&scene, palette::TEXT).len(), adjacent_pair_count as usize);
}

#[test]
fn a_large_line_graph_is_drawn_only_near_the_selection() {
    let selection = Some(Picked::Point { a: 77 });
    let scene = Fixture::new(1000).build_scene(SceneRequest { hidden_layers: vec![], selection, ..default_request() });
    let [x, y] = scene.positions[77];
    let midpoints = &scene.positions[1000..];
    assert!(midpoints.len() > 7);
    assert!(midpoints.iter().all(|[u, v]| (u - x).hypot(v - y) < 0.2));
}

#[test]
fn vertices_out_of_range_are_ignored() {
    let lines = vec![OverlayLine { a: 0, b: 50, strength: None, colour: OverlayColour::Seed, name: None }];
    let rings = vec![OverlayRing { vertex: u32::MAX, colour: OverlayColour::Text, name: None }];
    let overlay = Some(Overlay { values: vec![1.0; 49], lines, rings, ..Overlay::default() });
    let selection = Some(Picked::Edge { a: 3, b: 99 });
    let scene = Fixture::new(50).build_scene(SceneRequest { selection, overlay, ..default_request() });
    assert!(scene.marks.iter().all(|mark| mark.a.max(mark.b) < 50));
}

#[test]
fn a_distant_outlier_does_not_shrink_the_other_points() {
    let mut positions: Vec<_> = (0..100).map(|index| [1e9 + f64::from(index % 10), f64::from(index / 10)]).collect();
    positions.push([1e15, 0.0]);
    let placement = Placement::new(&positions, DataBounds::from_positions(&positions));
    assert_eq!(placement.clamped_count, 1);
    assert_eq!([placement.positions[0], placement.positions[99]], [[-1.0, -1.0], [1.0, 1.0]]);
}

#[test]
fn identical_positions_are_placed_at_the_origin() {
    let positions = [[5.0, 5.0]; 3];
    assert_eq!(Placement::new(&positions, DataBounds::from_positions(&positions)).positions, [[0.0, 0.0]; 3]);
}

#[test]
fn the_edge_cache_does_not_change_any_scene() {
    let fixture = Fixture::new(300);
    let edge_cache = EdgeCache::default();
    for request in [
        default_request(),
        SceneRequest { selection: Some(Picked::Point { a: 3 }), ..default_request() },
        SceneRequest { overlay: Some(Overlay { values: vec![1.0; 300], ..Overlay::default() }), ..default_request() },
        default_request(),
        SceneRequest { visible_bounds: Some([-0.5, -0.5, 0.5, 0.5]), ..default_request() },
        default_request(),
        SceneRequest { hidden_layers: vec![Layer::Seeds], ..default_request() },
        SceneRequest { hidden_layers: vec![Layer::Seeds], step: Step::Walks, ..default_request() },
    ] {
        let cached =
            Scene::with_budget(500, SceneInput { edge_cache: Some(&edge_cache), ..fixture.as_input() }, &request);
        let uncached = Scene::with_budget(500, fixture.as_input(), &request);
        assert_eq!(format!("{cached:?}"), format!("{uncached:?}"));
    }
}
