//! The published schema and the experiment fixtures. `npm run fixtures` writes the schema and
//! this version's files anew; those of earlier versions are never written again.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::*;
use crate::data::*;
use crate::experiment::{Picked, Step};
use crate::parameters::*;
use crate::{Pipeline, Progress};

const SCHEMA_PATH: &str = "docs/experiment.schema.json";
const UPDATE_HINT: &str = "if the change is intended, see \"Changing the format\" in docs/contributing.md";

fn get_repository_path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn get_fixture_path(version: &str, name: &str, extension: &str) -> PathBuf {
    get_repository_path(&format!("tests/fixtures/experiments/{version}/{name}.{extension}"))
}

/// Builds the schema of the Rust types, with the ranges that `check` enforces.
fn build_schema() -> String {
    let mut schema = schemars::schema_for!(Experiment).to_value();
    schema["properties"]["format"]["const"] = json!(FORMAT);
    for (part, ranges) in [
        ("Parameters", &Parameters::default().numeric_ranges()[..]),
        ("Generated", &Generated::default().list_ranges()),
    ] {
        for (ValidRange { name, min, max }, _) in ranges {
            let property = schema["$defs"][part]["properties"].get_mut(name).expect("a range is named after its field");
            (property["minimum"], property["maximum"]) = (json!(min), json!(max));
        }
    }
    format!("{schema:#}\n")
}

/// Lists one experiment for each kind of source and each recipe.
fn list_experiments() -> [(&'static str, Experiment); 4] {
    let two_clusters = Parameters { clusters: 2, ..Parameters::default() };
    let edited = Generated { n: 200, d: -3.0, added: vec![[0.5, 2.25]], erased: vec![7], ..Generated::default() };
    let rows =
        (0..24).map(|row| format!("{},{},{}\n", row % 2 * 40 + row * 7 % 11, row * 5 % 13, ["ash", "elm"][row % 2]));
    let table = format!("height,girth,species\n{}", String::from_iter(rows));
    let file = DataFile { name: "trees.csv".into(), bytes: table.into(), options: ReadOptions::default() };
    let view = View { step: Step::Seeds, selection: Some(Picked::Pair { a: 0, b: 33 }), ..View::default() };
    [
        ("moons", Experiment::new(Source::default(), two_clusters)),
        ("paper", Experiment::new(Source::Generated(edited), Parameters { clusters: 2, ..Recipe::Paper.parameters() })),
        ("karate", Experiment { view, ..Experiment::new(Source::BuiltIn(BuiltIn::Karate), two_clusters) }),
        ("table", Experiment::new(Source::File(file), Parameters { k: 5, ..two_clusters })),
    ]
}

fn run_experiment(experiment: Experiment) -> Experiment {
    let dataset = experiment.source.load(Progress::NONE).unwrap();
    let outcome = Pipeline::new(dataset.input.clone()).run(&experiment.parameters, Progress::NONE).unwrap();
    experiment.with_result(&dataset, &outcome)
}

#[test]
fn the_schema_is_that_of_the_types() {
    assert!(
        fs::read_to_string(get_repository_path(SCHEMA_PATH)).unwrap() == build_schema(),
        "{SCHEMA_PATH} is out of date: {UPDATE_HINT}"
    );
}

#[test]
fn fixture_files_and_links_give_their_recorded_results() {
    for (name, _) in list_experiments() {
        let [file, link] = ["json", "link"].map(|extension| load_fixture(VERSION, name, extension));
        assert_eq!(Experiment { notes: Vec::new(), ..file.clone() }, link, "{name}");
        assert_eq!(run_experiment(link).fingerprint, file.fingerprint, "{name}: {UPDATE_HINT}");
    }
}

fn load_fixture(version: &str, name: &str, extension: &str) -> Experiment {
    Experiment::from_text(&fs::read(get_fixture_path(version, name, extension)).unwrap()).expect(UPDATE_HINT)
}

/// Fails unless `new` has every value of `old`, under its present name.
fn assert_contains_values(old: &serde_json::Value, new: &serde_json::Value) {
    match old {
        serde_json::Value::Object(fields) => {
            for (name, field) in fields {
                assert_contains_values(field, &new[name]);
            }
        }
        serde_json::Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                assert_contains_values(item, &new[index]);
            }
        }
        _ if old == "lazy" => assert_eq!(new, "long"),
        _ if old == "crossing" => assert_eq!(new, "commute"),
        _ => assert_eq!(old, new),
    }
}

#[test]
fn released_experiments_open_completely_and_say_if_the_method_has_changed() {
    let names = ["0.1.0", "0.2.0"].map(|version| list_experiments().map(|(name, _)| (version, name)));
    for &(version, name) in names.as_flattened().iter().chain(&[("0.1.0", "sweep")]) {
        let file = load_fixture(version, name, "json");
        let mut old: serde_json::Value =
            serde_json::from_slice(&fs::read(get_fixture_path(version, name, "json")).unwrap()).unwrap();
        old["format"] = json!(FORMAT);
        assert_contains_values(&old, &serde_json::to_value(&file).unwrap());
        if name != "sweep" {
            assert_eq!(Experiment { notes: Vec::new(), ..file.clone() }, load_fixture(version, name, "link"), "{name}");
        }
        let recipe = if name == "paper" { Recipe::Paper } else { Recipe::Adaptive }.parameters();
        let get_added_settings = |p: Parameters| (p.ties, p.balance, p.walk_length, p.edges_per_vertex, p.filter);
        assert_eq!(get_added_settings(file.parameters), get_added_settings(recipe));
        let verdict = file.verdict(&run_experiment(file.clone()).fingerprint.unwrap());
        let has_changed = verdict.text.contains(&format!("The method has changed since version {version}"));
        assert!(verdict.matches == Some(true) || has_changed);
        assert!(!(has_changed && (version, name) == ("0.2.0", "paper")));
    }
    let pinned = load_fixture("0.1.0", "sweep", "json").view.comparison;
    assert!(matches!(pinned, Some(Comparison::Other { parameters }) if parameters.balance && parameters.filter > 0.0));
}

#[test]
fn the_paper_recipe_gives_the_edges_and_weights_of_0_1_0() {
    let experiment = load_fixture("0.1.0", "paper", "json");
    let input = experiment.source.load(Progress::NONE).unwrap().input;
    let outcome = Pipeline::new(input).run(&experiment.parameters, Progress::NONE).unwrap();
    let checksum: f64 = outcome.changes().map(|edge| edge.weight * f64::from((edge.a + 1) * (edge.b + 1))).sum();
    assert_eq!(outcome.changes().count(), 1933);
    assert!((checksum / 1_188_106.758_812_755 - 1.0).abs() < 1e-12, "{checksum}");
}

#[test]
#[ignore = "writes into the repository; run by `npm run fixtures`"]
fn write_fixtures() {
    fs::write(get_repository_path(SCHEMA_PATH), build_schema()).unwrap();
    fs::create_dir_all(get_repository_path(&format!("tests/fixtures/experiments/{VERSION}"))).unwrap();
    for (name, experiment) in list_experiments() {
        let experiment = run_experiment(experiment);
        fs::write(get_fixture_path(VERSION, name, "json"), experiment.to_json()).unwrap();
        fs::write(get_fixture_path(VERSION, name, "link"), format!("#{}\n", experiment.to_link().unwrap())).unwrap();
    }
}
