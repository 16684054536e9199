//! The public API as another crate sees it: its promise on panics, and the programs of the 0.1.0 manual.

use std::fmt::Debug;

use dirichlet_densifier::data::{self, Dataset, Feature, Generated, Labels, ReadOptions, Source};
use dirichlet_densifier::distance::{Collapse, Diagnostics, Precision, commute_embedding, cut_ratio, spectra};
use dirichlet_densifier::parameters::{Method, Readout};
use dirichlet_densifier::report::{NeighbourComparison, Summary, adjusted_rand_index, commute_quality, profiles};
use dirichlet_densifier::{
    Distance, Experiment, Graph, Input, Network, Outcome, Parameters, Pipeline, Points, Progress, Recipe, Result,
    spread,
};

const DISTANCES: [Distance; 6] =
    [Distance::Resistance, Distance::Commute, Distance::Amplified, Distance::R1, Distance::Rp(1.5), Distance::R12(0.5)];

#[track_caller]
fn assert_rejected<T: Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn build_path(vertex_count: u32) -> Graph {
    Graph::new(vertex_count as usize, (1..vertex_count).map(|vertex| (vertex - 1, vertex, 1.0))).unwrap()
}

fn run_moons(n: u32) -> (Dataset, Outcome) {
    let dataset = data::generate(&Generated { n, ..Generated::default() }).unwrap();
    let outcome = Pipeline::new(dataset.input.clone()).run(&Parameters::default(), Progress::NONE).unwrap();
    (dataset, outcome)
}

/// Graphs without vertices or edges, with an isolated vertex, and with weights at both extremes of the range of `f64`.
fn list_degenerate_graphs() -> Vec<Graph> {
    let build_triangle = |[a, b]: [f64; 2]| Graph::new(4, [(0, 1, a), (1, 2, b), (0, 2, a)]).unwrap();
    let mut graphs = vec![build_path(0), build_path(1), build_path(2), Graph::new(3, []).unwrap()];
    graphs.extend([[1.0, 1.0], [5e-324, 5e-324], [1e307, 1e307], [1e307, 5e-324], [5e-324, 1.0]].map(build_triangle));
    graphs
}

#[test]
fn the_program_of_the_first_manual_on_distances_still_works() -> Result<()> {
    use dirichlet_densifier::distance::{Distance, Network};

    let network = Network::new(&build_path(12));
    let commute = network.pair(Distance::Commute, 0, 7)?;
    assert_eq!(format!("{} ({:?})", commute.value.round(), commute.accuracy), "154 (Exact)");
    assert_eq!(network.nearest(Distance::R1, 10)?[0][9].0, 10);
    Ok(())
}

#[test]
fn bad_input_is_an_error() {
    assert_rejected(Points::new(vec![1.0; 3], 2), "whole rows");
    assert_rejected(Points::new(Vec::new(), 0), "whole rows");
    assert_rejected(Points::new(vec![1.0, f64::NAN], 2), "NaN");
    assert_rejected(Graph::new(2, [(0, 2, 1.0)]), "outside");
    for weight in [-1.0, f64::NAN, f64::INFINITY] {
        assert_rejected(Graph::new(2, [(0, 1, weight)]), "weights must be finite");
    }
    assert_rejected(Graph::new(2, [(0, 1, f64::MAX); 2]), "add up");
    assert_rejected(data::read(*b"", &ReadOptions::default(), Progress::NONE), "empty");
    assert_rejected(data::generate(&Generated { groups: 0, ..Generated::default() }), "groups");
    assert_rejected(data::encode(&[]), "whole rows");
    assert_rejected(Experiment::from_text(b"\xff"), "no experiment");

    let run = |parameters| Pipeline::new(build_path(5)).run(&parameters, Progress::NONE);
    assert_rejected(run(Parameters { oracle: f64::NAN, ..Parameters::default() }), "oracle");
    assert_rejected(run(Parameters { clusters: 6, ..Parameters::default() }), "cluster count 6");
    assert_rejected(run(Parameters::default()).unwrap().nearest_rows(&Points::new(vec![1.0], 1).unwrap()), "graph");
    assert!(run_moons(30).1.nearest_rows(&Points::new(vec![1.0; 3], 3).unwrap()).is_err());
}

#[test]
fn an_unknown_vertex_or_a_count_out_of_range_is_an_error() {
    let graph = build_path(3);
    let network = Network::new(&graph);
    for vertex in [3, usize::MAX] {
        assert_rejected(network.pair(Distance::Commute, 0, vertex), "no vertex");
        assert_rejected(network.one_to_all(Distance::Commute, vertex), "no vertex");
        assert_rejected(network.unit_flow(vertex, 0), "no vertex");
    }
    assert_rejected(network.among(Distance::Commute, &[0, 3]), "no vertex");
    assert_rejected(network.on_edges(Distance::Rp(f64::NAN)), "p must be");
    for count in [0, usize::MAX] {
        assert_rejected(network.nearest_or_estimate(Distance::Commute, count), "must be between");
        assert_rejected(spectra(&graph, count), "must be between");
        assert_rejected(commute_embedding(&graph, count), "must be between");
    }
    assert_rejected(Diagnostics::new(&graph, usize::MAX), "must be between");
    assert_eq!((graph.weight(0, u32::MAX), graph.find(9, 9)), (0.0, None));
}

#[test]
fn lists_of_unequal_lengths_are_errors() {
    assert_rejected(spread(&build_path(3), &[Some(0)]), "3 vertices");
    assert_rejected(commute_quality(&build_path(3), Some(&[0])), "vertex count 3");
    assert_rejected(cut_ratio(&build_path(3), &build_path(4)), "same vertices");
    assert_eq!(adjusted_rand_index(&[0, 0, 1, 1], &[5, 5, 2]), 1.0, "the longer list is cut short");

    let (dataset, outcome) = run_moons(30);
    let unnamed_class = Labels::new(vec![1; 30], vec!["only".into()]);
    let two_rows = data::read("x,y\n1,2\n3,5\n", &ReadOptions::default(), Progress::NONE).unwrap();
    let with_change = |mut dataset: Dataset, change: &dyn Fn(&mut Dataset)| {
        change(&mut dataset);
        dataset
    };
    for (other, cause) in [
        (run_moons(20).0, "20 vertices"),
        (with_change(dataset.clone(), &|dataset| dataset.ids = Some(vec!["a".into()])), "1 ids"),
        (with_change(dataset.clone(), &|dataset| dataset.labels = run_moons(40).0.labels), "40 labels"),
        (with_change(dataset.clone(), &|dataset| dataset.labels = Some(unnamed_class.clone())), "Class 1"),
        (with_change(two_rows, &|other| other.input = dataset.input.clone()), "2 rows"),
    ] {
        assert_rejected(Summary::new(&other, &outcome, Progress::NONE), cause);
        assert_rejected(profiles(&other, &outcome), cause);
        assert_rejected(NeighbourComparison::new(&other, &outcome, Distance::R1, Progress::NONE), cause);
    }
    assert_eq!(profiles(&dataset, &outcome).unwrap().iter().map(|profile| profile.size).sum::<usize>(), 30);
}

#[test]
fn new_rows_must_have_the_levels_that_were_fitted() {
    let column = |codes: &[u32], levels: usize| {
        let feature =
            Feature::Categories { of: codes.iter().copied().map(Some).collect(), levels: vec![String::new(); levels] };
        [("colour".to_string(), feature)]
    };
    assert_rejected(data::encode_like(&column(&[0], 2), &column(&[0, 7], 2)), "less than its level count");
    assert_rejected(data::encode_like(&column(&[1], 2), &column(&[0, 0], 1)), "fitted");
}

/// Any result or error will do here. A panic fails the test.
#[test]
fn no_query_panics_on_a_degenerate_graph() {
    for graph in list_degenerate_graphs() {
        let count = graph.vertex_count();
        for precision in [Precision::Auto, Precision::Exact, Precision::Estimated] {
            let network = Network::with_precision(&graph, precision);
            for distance in DISTANCES {
                _ = network.pair(distance, 0, 0);
                _ = network.pair(distance, 0, 1);
                _ = network.one_to_all(distance, 0);
                _ = network.on_edges(distance);
                _ = network.all_pairs(distance);
                _ = network.among(distance, &[]);
                _ = network.among(distance, &[0, 0, 1]);
                _ = network.nearest_or_estimate(distance, 5);
            }
            _ = network.unit_flow(0, 0);
            _ = network.unit_flow(0, 1);
            _ = Collapse::new(&network);
        }
        for eigenpairs in [0, 1, 5] {
            _ = Diagnostics::new(&graph, eigenpairs);
            _ = commute_embedding(&graph, eigenpairs);
        }
        _ = cut_ratio(&graph, &graph);
        _ = commute_quality(&graph, Some(&vec![0; count]));
        _ = spread(&graph, &vec![None; count]);
        _ = spread(&graph, &Vec::from_iter((0..count).map(|vertex| (vertex == 0).then_some(u32::MAX))));
    }
}

/// As above, for every method and read-out.
#[test]
fn no_run_panics_on_degenerate_input() {
    let tables: [&[f64]; 6] = [
        &[],
        &[1.0; 2],
        &[1.0; 12],
        &[0.0, 0.0, 1.0, 1.0],
        &[f64::MAX, 0.0, f64::MIN, 1.0, 0.0, 2.0],
        &[0.0, 0.0, 5e-324, 0.0, 0.0, 5e-324],
    ];
    let points = tables.map(|values| Input::from(Points::new(values.into(), 2).unwrap()));
    let methods = [Method::Dirichlet, Method::None, Method::Sdp, Method::Eldan, Method::Anchor];
    let readouts = [Readout::Merge, Readout::Commute, Readout::R1, Readout::Embedding];
    for input in list_degenerate_graphs().into_iter().map(Input::from).chain(points) {
        let mut dataset = Dataset::new(input.clone());
        dataset.labels = Some(Labels::new(vec![0; input.vertex_count()], vec!["all".into()]));
        for recipe in [Recipe::Adaptive, Recipe::Paper] {
            for (method, readout) in methods.into_iter().flat_map(|method| readouts.map(|readout| (method, readout))) {
                let parameters = Parameters { method, readout, clusters: 2, ..recipe.parameters() };
                let Ok(outcome) = Pipeline::new(input.clone()).run(&parameters, Progress::NONE) else { continue };
                _ = outcome.densified.steps();
                _ = outcome.nearest_rows(&Points::new(vec![f64::MAX, f64::MIN], 2).unwrap());
                _ = outcome.nearest_rows(&Points::new(Vec::new(), 2).unwrap());
                _ = Summary::new(&dataset, &outcome, Progress::NONE);
                _ = profiles(&dataset, &outcome);
                _ = NeighbourComparison::new(&dataset, &outcome, Distance::R1, Progress::NONE);
            }
        }
    }
}

#[test]
fn an_experiment_with_a_number_that_json_lacks_is_rejected_when_it_is_read() {
    let experiment = Experiment::new(Source::default(), Parameters { seeds: f64::NAN, ..Parameters::default() });
    assert_rejected(experiment.check(), "seeds");
    assert_rejected(Experiment::from_json(experiment.to_json().as_bytes()), "seeds");
}

#[test]
#[should_panic(expected = "out of bounds")]
fn the_neighbours_of_an_unknown_vertex_panic_as_documented() {
    build_path(3).neighbours(3);
}
