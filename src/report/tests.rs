use super::profiles::compute_group_profiles;
use super::*;
use crate::data::{self, Dataset, ReadOptions, ValueKind};
use crate::{Graph, Outcome, Parameters, Pipeline, Progress};

/// Builds two groups of ten rows. The second has no salaries, and in the first the offsets sum to 0.
fn build_staff_dataset() -> Dataset {
    let mut csv = String::from("name,year,salary,offset,rate,team,label\n");
    for row in 0..20 {
        let group = row / 10;
        let index = row % 10;
        let year = 2007 + group + index % 2;
        let salary = if group == 0 { (60_000 + 1000 * index).to_string() } else { String::new() };
        let offset = if group == 0 { [0.1, 0.2, -0.3, 0.7, -0.7][index % 5] } else { 5.0 + 0.1 * index as f64 };
        let rate = 10 + 50 * group + index;
        let team = ["Red", "blue"][group];
        let label = ["low", "high"][group];
        csv += &format!("Élan {row},{year},{salary},{offset},{rate}%,{team},{label}\n");
    }
    data::read(csv, &ReadOptions::default(), Progress::NONE).unwrap()
}

fn run_pipeline(dataset: &Dataset) -> Outcome {
    let parameters = Parameters { clusters: 2, k: 5, ..Parameters::default() };
    Pipeline::new(dataset.input.clone()).run(&parameters, Progress::NONE).unwrap()
}

#[test]
fn profiles_count_only_observed_cells() {
    let labels = [[0; 10], [1; 10]].concat();
    let profiles = compute_group_profiles(&build_staff_dataset(), &Graph::new(20, []).unwrap(), &labels, 2);
    let get_statistics = |group: usize, column: &str| {
        let contrast = profiles[group].contrasts.iter().find(|contrast| contrast.column == column).unwrap();
        (contrast.inside.cells, contrast.inside.text.as_str(), contrast.outside.text.as_str())
    };
    assert_eq!(get_statistics(0, "year"), (10, "2007.50", "2008.50"));
    assert_eq!(get_statistics(1, "salary"), (0, "–", "64,500"));
    assert_eq!(get_statistics(0, "offset"), (10, "0", "5.45"));
    assert_eq!(get_statistics(0, "rate"), (10, "14.5%", "64.5%"));
    assert_eq!(get_statistics(1, "team"), (10, "0%", "100%"));
    assert_eq!(profiles[1].select_notable_contrasts(false, 1)[0].answer.as_deref(), Some("blue"));
    assert_eq!(profiles[1].select_notable_contrasts(true, 9).last().unwrap().column, "salary");
    assert_eq!(profiles[0].typical.len(), 3);
    assert!(profiles[0].typical.iter().all(|&vertex| vertex < 10));
}

#[test]
fn display_precision_depends_on_the_standard_deviation() {
    let format_number = |value, deviation| DisplayFormat::new(value, deviation, ValueKind::Numbers).format_value(value);
    assert_eq!(format_number(1_234_567.891, 9000.0), "1,234,568");
    assert_eq!(format_number(1_000.000_123_4, 0.001), "1000.00012");
    assert_eq!(format_number(-9.44e-16, 1.0), "0");
    assert_eq!(format_number(-3.216e-9, 1e-9), "−3.22e-9");
    assert_eq!(format_number(0.0, 0.0), "0");
}

#[test]
fn columns_convert_to_groups_or_numbers() {
    let dataset = build_staff_dataset();
    let read_column = |name| VertexAttribute::from_column(&dataset, name).unwrap().adapt_to_legend(12);
    let read_groups = |name| match read_column(name) {
        VertexAttribute::Groups(groups) => groups,
        VertexAttribute::Numbers(..) => panic!("expected groups in column {name}, got numbers"),
    };
    assert_eq!(read_groups("year").names, ["2007", "2008", "2009"]);
    let teams = read_groups("team");
    assert_eq!(teams.names, ["blue", "Red"]);
    assert_eq!(teams.of[0], Some(1));
    let salaries = read_column("salary");
    assert_eq!(salaries.format_value(1).as_deref(), Some("61,000"));
    assert_eq!(salaries.format_value(10), None);
    assert!(VertexAttribute::from_column(&dataset, "nothing").is_none());
}

#[cfg(feature = "web")]
#[test]
fn search_ignores_case_and_ranks_exact_ids_first() {
    let dataset = build_staff_dataset();
    assert_eq!(search_rows(&dataset, "BLUE"), Vec::from_iter(10..20));
    assert_eq!(search_rows(&dataset, " élan 1")[..3], [1, 10, 11]);
    for query in ["ELAN 1", "e\u{301}lan 1", "ẹłan 1"] {
        assert_eq!(search_rows(&dataset, query), search_rows(&dataset, "élan 1"));
    }
    assert!(search_rows(&dataset, "green").is_empty());
}

#[test]
fn cluster_name_is_matched_by_rows_and_retained_when_unmatched() {
    let dataset = build_staff_dataset();
    let mut outcome = run_pipeline(&dataset);
    outcome.clustering.of = [[0; 10], [1; 10]].concat();
    let mut names = Names::default();
    names.name_cluster(&dataset, &outcome.clustering, 1, "old");
    names.name_cluster(&dataset, &outcome.clustering, 1, "new");

    outcome.clustering.of = [&[1; 12][..], &[0; 8]].concat();
    let renumbered = Annotations::new(&dataset, &outcome, &names).unwrap();
    assert_eq!(renumbered.cluster_names, [Some("new".into()), None]);
    assert!(renumbered.unmatched_name_indices.is_empty());

    outcome.clustering.of = vec![0; 20];
    let merged = Annotations::new(&dataset, &outcome, &names).unwrap();
    assert_eq!(merged.cluster_name(0), None);
    assert_eq!(merged.unmatched_name_indices, [0]);
}

#[cfg(any(feature = "cli", feature = "web"))]
#[test]
fn naming_a_merged_cluster_retains_the_name_of_its_part() {
    let dataset = build_staff_dataset();
    let mut outcome = run_pipeline(&dataset);
    let fine_labels = [&[0; 14][..], &[1; 6]].concat();
    let mut names = Names::default();
    for (labels, name) in [(fine_labels.clone(), "part"), (vec![0; 20], "whole")] {
        outcome.clustering.of = labels;
        names.name_cluster(&dataset, &outcome.clustering, 0, name);
    }
    assert_eq!(Annotations::new(&dataset, &outcome, &names).unwrap().cluster_name(0), Some("whole"));
    outcome.clustering.of = fine_labels;
    // Without labels in the data, the request to spread them is ignored.
    let unlabelled = data::Dataset { labels: None, ..dataset };
    let annotations = Annotations::new(&unlabelled, &outcome, &Names { spread_known: true, ..names }).unwrap();
    assert_eq!(annotations.cluster_name(0), Some("part"));
}

#[cfg(any(feature = "cli", feature = "web"))]
#[test]
fn given_labels_are_excluded_from_scores_and_included_in_exports() {
    let dataset = build_staff_dataset();
    let mut names = Names::default();
    names.assign_label(&dataset, &Subset::from_iter([0, 1, 19]), "low");
    names.assign_label(&dataset, &Subset::from_iter([19]), "high");
    names.assign_label(&dataset, &Subset::from_iter([1]), "");
    let outcome = run_pipeline(&dataset);
    let annotations = Annotations::new(&dataset, &outcome, &names).unwrap();
    let prediction = annotations.prediction.as_ref().unwrap();
    assert_eq!(prediction.score_held_out(dataset.labels.as_ref().unwrap()), Some((18, 18)));
    assert_eq!(annotations.mask_given_labels(&dataset).labels.as_ref().unwrap().count_class_sizes(), [9, 9]);

    let mut csv = Vec::new();
    crate::export::write_nodes(&dataset, &outcome.clustering, &annotations, &[], &mut csv).unwrap();
    let lines: Vec<&str> = str::from_utf8(&csv).unwrap().lines().collect();
    assert!(lines[0].ends_with(",firmness,given,predicted,confidence"));
    assert!(lines[20].ends_with(",high,high,1"));
    let features = data::read(csv, &ReadOptions::default(), Progress::NONE).unwrap().features;
    assert!(!features.iter().any(|name| name == "firmness" || name == "confidence"), "{features:?}");

    let all_given = Annotations::new(&dataset, &outcome, &Names { spread_known: true, ..Names::default() }).unwrap();
    assert!(all_given.mask_given_labels(&dataset).labels.is_none());
}
