use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::link::{MAX_INFLATED_BYTES, MAX_LINK_LENGTH, decode_fragment, encode_fragment};
use super::*;
use crate::data::*;
use crate::parameters::*;
use crate::random::Random;

fn build_moons() -> Experiment {
    Experiment {
        fingerprint: Some("0f1e2d3c4b5a6978".into()),
        ..Experiment::new(Source::default(), Parameters::default())
    }
}

/// Builds an experiment in which few settings have their defaults.
fn build_edited_moons() -> Experiment {
    let source = Generated { n: 2350, seed: 48_151, d: -6.15, noise: 0.35, ..Generated::default() };
    let overlaps = [-9.0, -8.0, -7.0, -6.5, -6.0, -5.5, -5.0, -4.0, -3.0].map(SweepValue::Number);
    let methods = ["dirichlet", "none", "eldan", "anchor"].map(|name| SweepValue::Choice(name.into()));
    let overlaps = SweepAxis { name: "d".into(), values: overlaps.into() };
    let methods = SweepAxis { name: "method".into(), values: methods.into() };
    let view = View {
        step: Step::Diffusion,
        equation: true,
        hidden: vec![Layer::Original, Layer::Seeds],
        colouring: Colouring::Label,
        camera: Camera { x: -0.31237, y: 0.18452, zoom: 3.4817 },
        selection: Some(Picked::Edge { a: 1217, b: 2209 }),
        panel: Some("distances".into()),
        comparison: Some(Comparison::Other { parameters: Parameters { k: 17, ..Recipe::Paper.parameters() } }),
        distance: Some(crate::Distance::Rp(1.0)),
        chart: Some(Chart::Spectrum),
        sweep: Some(Sweep { x: overlaps, by: Some(methods), repeats: 5, score: SweepScore::Ari, heat_map: false }),
        tour: Some(TourPosition { name: Some("moons".into()), index: Some(0), full_screen: false }),
        ..View::default()
    };
    let parameters = Parameters { k: 17, oracle: 0.43, seeds: 0.12, clusters: 2, ..Parameters::default() };
    Experiment { source: Source::Generated(source), parameters, view, ..build_moons() }
}

fn build_upload(bytes: impl Into<Bytes>) -> Experiment {
    let file = DataFile { name: "bäume \"#1\".csv".into(), bytes: bytes.into(), options: ReadOptions::default() };
    Experiment { source: Source::File(file), ..build_moons() }
}

/// Returns the error that both the file and the link give once `change` is made to the moons' JSON.
fn get_rejection(change: impl Fn(&mut Value)) -> String {
    let mut json = serde_json::to_value(build_moons()).unwrap();
    change(&mut json);
    let text = json.to_string();
    let error = Experiment::from_json(format!("{json:#}").as_bytes()).unwrap_err();
    assert_eq!(Experiment::from_link(&encode_fragment(FORMAT, text.as_bytes())), Err(error.clone()));
    error.to_string()
}

#[track_caller]
fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not in: {message}");
}

#[test]
fn files_and_links_round_trip() {
    let awkward = Experiment { parameters: Parameters { oracle: 0.1 + 0.2, ..Parameters::default() }, ..build_moons() };
    for experiment in
        [build_moons(), build_edited_moons(), awkward, build_upload(*b"x,y\n1,2\n\xff\0\n"), build_upload([])]
    {
        assert_eq!(Experiment::from_json(experiment.to_json().as_bytes()).unwrap(), experiment);
        assert_eq!(Experiment::from_link(&experiment.to_link().unwrap()).unwrap(), experiment);
    }
}

#[test]
fn a_link_holds_every_parameter_by_value() {
    let content: Value = serde_json::from_slice(&decode_fragment(&build_moons().to_link().unwrap()).unwrap()).unwrap();
    assert_eq!(content["parameters"], serde_json::to_value(Parameters::default()).unwrap());
}

#[test]
fn links_to_moons_are_short_even_with_a_base_url() {
    let base_url = "https://a-university.github.io/dirichlet-densifier/#";
    for experiment in [build_moons(), build_edited_moons()] {
        let link = format!("{base_url}{}", experiment.to_link().unwrap());
        assert!(link.len() < 300, "{} characters", link.len());
    }
}

#[test]
fn a_link_survives_a_mail_and_a_file_survives_notepad() {
    let link = build_moons().to_link().unwrap();
    let mailed = format!(" https://example.org/a.b/index.html#{}\r\n{}).\n", &link[..20], &link[20..]);
    assert_eq!(Experiment::from_link(&mailed).unwrap(), build_moons());
    for gap in [" ", "%20", "%0D%0A", "%C2%A0", "\n> ", "%20%3E%20"] {
        let wrapped: Vec<_> = link.as_bytes().chunks(7).map(String::from_utf8_lossy).collect();
        assert_eq!(Experiment::from_link(&wrapped.join(gap)).unwrap(), build_moons(), "{gap:?}");
    }
    let saved = format!("\u{feff}{}", build_moons().to_json().replace('\n', "\r\n"));
    assert_eq!(Experiment::from_json(saved.as_bytes()).unwrap(), build_moons());
}

#[test]
fn a_comparison_follows_the_settings_that_it_shares_and_a_pinned_one_does_not() {
    let shared = |parameters| Parameters { clusters: 7, anchors: 9, edge_budget: 0.1 + 0.2, ..parameters };
    let current = shared(Parameters { k: 23, method: Method::Eldan, ..Parameters::default() });
    let anchor = Comparison::Method { method: Method::Anchor };
    assert_eq!(anchor.resolve_parameters(current), Parameters { method: Method::Anchor, ..current });
    assert_eq!(
        Comparison::Recipe { recipe: Recipe::Paper }.resolve_parameters(current),
        shared(Recipe::Paper.parameters())
    );
    assert_eq!(
        Comparison::Other { parameters: Parameters::default() }.resolve_parameters(current),
        Parameters::default()
    );
}

#[test]
fn every_truncation_is_reported() {
    let (link, json) = (build_edited_moons().to_link().unwrap(), build_edited_moons().to_json());
    for end in 2..link.len() {
        assert_mentions(Experiment::from_link(&link[..end]).unwrap_err(), &["cut off"]);
    }
    for end in 0..json.trim_end().len() {
        assert_mentions(Experiment::from_json(&json.as_bytes()[..end]).unwrap_err(), &["cut off"]);
    }
}

#[test]
fn a_bad_field_is_named() {
    assert_mentions(get_rejection(|json| json["parameters"]["gamma"] = json!(1)), &["unknown field `gamma`"]);
    assert_mentions(get_rejection(|json| json["colour"] = json!("red")), &["unknown field `colour`"]);
    assert_mentions(
        get_rejection(|json| _ = json["parameters"].as_object_mut().unwrap().remove("k")),
        &["missing field `k`"],
    );
    assert_mentions(get_rejection(|json| json["parameters"]["k"] = json!(-3)), &["`k`", "-3"]);
    assert_mentions(get_rejection(|json| json["parameters"]["method"] = json!("magic")), &["`method`", "magic"]);
    assert_mentions(
        get_rejection(|json| json["parameters"]["oracle"] = json!(1.5)),
        &["oracle must be between", "1.5"],
    );
    assert_mentions(get_rejection(|json| json["source"]["generated"]["n"] = json!(4e9 as u32)), &["n must be between"]);
    assert_mentions(get_rejection(|json| json["view"]["camera"]["zoom"] = json!(0)), &["zoom must be between"]);
    assert_mentions(get_rejection(|json| *json = json!({"nodes": []})), &["not an experiment"]);
}

#[test]
fn a_newer_version_is_named() {
    let make_newer = |json: &mut Value| {
        json["version"] = json!("7.1.0");
        json["parameters"]["gamma"] = json!(1);
    };
    assert_mentions(get_rejection(make_newer), &["gamma", "7.1.0", VERSION]);
    assert_mentions(get_rejection(|json| json["format"] = json!(4)), &["format 4"]);
    assert_mentions(
        get_rejection(|json| *json = json!({"format": 4, "version": "7.1.0", "all": "new"})),
        &["format 4", "7.1.0"],
    );
    assert_mentions(Experiment::from_link("#v4.anything").unwrap_err(), &["format 4", "newer"]);
}

#[test]
fn links_are_capped_both_ways() {
    assert_mentions(
        Experiment::from_link(&encode_fragment(FORMAT, &vec![b' '; MAX_INFLATED_BYTES + 1])).unwrap_err(),
        &["maximum of 4 MB"],
    );
    let mut random = Random::new(1);
    let noise: Vec<u8> = (0..MAX_LINK_LENGTH).map(|_| random.next_index(256) as u8).collect();
    for bytes in [noise, vec![0; MAX_INFLATED_BYTES]] {
        assert_mentions(build_upload(bytes).to_link().unwrap_err(), &["too large for a link"]);
    }
}

#[test]
fn a_mismatch_names_the_version_that_made_the_experiment() {
    let old = Experiment { version: "0.0.7".into(), ..build_moons() };
    assert_eq!(old.verdict("0f1e2d3c4b5a6978").matches, Some(true));
    let verdict = old.verdict("ffff");
    assert_eq!(verdict.matches, Some(false));
    assert_mentions(verdict.text, &["0.0.7", "ffff", "0f1e2d3c4b5a6978"]);
    assert_eq!(Experiment { fingerprint: None, ..old }.verdict("ffff").matches, None);
}

#[test]
fn only_long_runs_need_confirmation() {
    let is_long = |n, parameters| {
        let source = Source::Generated(Generated { n, ..Generated::default() });
        Experiment::new(source, parameters).describe_long_run().unwrap().is_some()
    };
    let defaults = Parameters::default();
    assert!(!is_long(100_000, defaults) && !is_long(1000, Recipe::Paper.parameters()));
    assert!(is_long(2_000_000, defaults) && is_long(100_000, Parameters { k: 500, ..defaults }));
    // The SDP rejects 300 points at once.
    let sdp = Parameters { method: Method::Sdp, ..defaults };
    assert!(is_long(200, sdp) && !is_long(300, sdp));
    let view = View { comparison: Some(Comparison::Method { method: Method::Sdp }), ..View::default() };
    let source = Source::Generated(Generated { n: 200, ..Generated::default() });
    assert!(Experiment { view, source, ..build_moons() }.describe_long_run().unwrap().is_some());
}

/// An edit of a byte string: the range of `length` at `start` is replaced.
#[derive(Debug, Clone)]
struct Mutation {
    start: Index,
    length: usize,
    replacement: Vec<u8>,
}

fn arbitrary_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    const TOKENS: &[&str] = &["", "1e999", "-1", "4294967296", "null", "[", "{\"a\":", "\\ud800", "é", "#", "."];
    let replacement = prop_oneof![
        prop::collection::vec(b'0'..=b'9', 1..4),
        any::<u8>().prop_map(|byte| vec![byte]),
        (prop::sample::select(TOKENS), 1..3usize).prop_map(|(token, count)| token.repeat(count).into_bytes()),
        (1..200usize).prop_map(|depth| vec![b'['; depth]),
    ];
    let mutation = (any::<Index>(), 0..6usize, replacement);
    prop::collection::vec(
        mutation.prop_map(|(start, length, replacement)| Mutation { start, length, replacement }),
        1..4,
    )
}

fn apply_mutations(bytes: &[u8], mutations: &[Mutation]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for Mutation { start, length, replacement } in mutations {
        let start = start.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + length), replacement.iter().copied());
    }
    bytes
}

#[test]
fn a_mutated_link_is_rejected_or_read_faithfully() {
    let originals = [build_moons(), build_edited_moons(), build_upload(*b"x,y\n1,2\n3,4\n")];
    let links = originals.each_ref().map(|experiment| experiment.to_link().unwrap());
    let accepted_count = std::cell::Cell::new(0);
    let config = crate::test_config::create_proptest_config(3000);
    let result = TestRunner::new(config).run(&(0..links.len(), arbitrary_mutations()), |(index, mutations)| {
        let link = &links[index];
        let mutate_text =
            |text: &str| String::from_utf8_lossy(&apply_mutations(text.as_bytes(), &mutations)).into_owned();

        // Corruption in transit never gives another experiment.
        if let Ok(experiment) = Experiment::from_link(&mutate_text(link)) {
            prop_assert_eq!(&experiment, &originals[index]);
        }

        // With a valid checksum the mutation reaches the inflater, and with a valid body the JSON parser.
        let body = mutate_text(link.split('.').nth(1).unwrap());
        let with_mutated_body = format!("v{FORMAT}.{body}.{}", super::link::compute_checksum(&body));
        let with_mutated_json = encode_fragment(FORMAT, &apply_mutations(&decode_fragment(link).unwrap(), &mutations));
        for mutated_link in [with_mutated_body, with_mutated_json] {
            let Ok(experiment) = Experiment::from_link(&mutated_link) else { continue };
            accepted_count.update(|count| count + 1);
            _ = experiment.describe_long_run();
            prop_assert_eq!(Experiment::from_link(&experiment.to_link().unwrap()).unwrap(), experiment);
        }
        Ok(())
    });
    result.unwrap();
    assert!(accepted_count.get() > 0, "no mutated link was accepted, so the round trip was never checked");
}
