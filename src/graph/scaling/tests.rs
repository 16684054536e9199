use super::*;
use crate::random::Random;

/// Generates 300 rows of normally distributed columns with the given standard `deviations`.
fn generate_values(deviations: &[f64]) -> Vec<f64> {
    let mut random = Random::new(1);
    let value_count = 300 * deviations.len();
    deviations.iter().cycle().take(value_count).map(|deviation| deviation * random.next_normal()).collect()
}

/// Returns the scaled points and the notes.
fn fit_and_transform(values: Vec<f64>, dims: usize, scale: Scale) -> (Arc<Points>, String) {
    let points = Arc::new(Points::new(values, dims).unwrap());
    let (scaling, scaled) = Scaling::fit(&points, scale).unwrap();
    assert_eq!(scaling.transform_points(&points).unwrap(), scaled);
    (scaled, scaling.notes.join(" "))
}

/// Generates `row_count` rows of `dims` columns from `generate_cell(random, row, column)`, and scales them
/// automatically.
fn scale_table(
    row_count: usize,
    dims: usize,
    generate_cell: impl Fn(&mut Random, usize, usize) -> f64,
) -> (Arc<Points>, String) {
    let mut random = Random::new(2);
    let values = (0..row_count * dims).map(|index| generate_cell(&mut random, index / dims, index % dims)).collect();
    fit_and_transform(values, dims, Scale::Auto)
}

#[test]
fn auto_standardises_mixed_units_but_not_coordinates_or_pixels() {
    let get_note = |deviations: &[f64]| fit_and_transform(generate_values(deviations), deviations.len(), Scale::Auto).1;
    for mixed_units in [&[12.0, 30_000.0][..], &[1.0, 0.1, 20.0, 3.0, 300.0], &[1e5, 1e3, 100.0, 10.0, 1.0, 0.1]] {
        assert!(get_note(mixed_units).contains("were put on one scale"));
    }
    let pixels: Vec<f64> = (0..100).map(|i| if i % 10 < 3 { f64::from(i % 10) } else { 80.0 }).collect();
    for same_unit in [&[40.0, 8.0][..], &[1.0, 0.0, 2.0], &pixels] {
        assert!(get_note(same_unit).contains("not rescaled"));
    }
}

#[test]
fn scaling_is_continuous_in_the_unit_of_a_column() {
    let compute_ratio = |unit: f64| {
        let (points, _) = fit_and_transform(generate_values(&[unit, 1.0, 1.0, 1.0]), 4, Scale::Auto);
        let deviations = points.deviations();
        deviations[0] / deviations[1]
    };
    for exponent in 100..400 {
        let unit = 1.008f64.powi(exponent);
        assert!((compute_ratio(unit * 1.008) / compute_ratio(unit) - 1.0).abs() < 0.05, "unit {unit}");
    }
    assert!((compute_ratio(50.0) / compute_ratio(1e6) - 1.0).abs() < 1e-9);
}

#[test]
fn an_outlier_changes_neither_the_decision_nor_the_scale() {
    for deviations in [[1.0, 1.0], [1.0, 500.0]] {
        let mut values = generate_values(&deviations);
        let (expected, expected_note) = fit_and_transform(values.clone(), 2, Scale::Auto);
        values[598] = 1e12;
        let (actual, actual_note) = fit_and_transform(values, 2, Scale::Auto);
        assert_eq!(actual_note, expected_note);
        assert!((actual.row(5)[0] / expected.row(5)[0] - 1.0).abs() < 0.1);
    }
}

#[test]
fn standard_gives_unit_variance_and_maps_a_constant_column_to_zero() {
    let (points, _) = fit_and_transform(generate_values(&[1e200, 0.0, 3e195]), 3, Scale::Standard);
    let deviations = points.deviations();
    assert!((deviations[0] - 1.0).abs() < 1e-12 && deviations[1] == 0.0 && (deviations[2] - 1.0).abs() < 1e-12);
}

#[test]
fn a_table_is_put_on_one_scale_even_if_its_ranges_are_alike() {
    let (points, notes) = fit_and_transform(generate_values(&[1.0, 1.5, 2.0, 3.0, 4.0]), 5, Scale::Auto);
    assert!(notes.contains("were put on one scale"));
    assert!(points.deviations().iter().all(|deviation| (deviation - 1.0).abs() < 0.15), "{:?}", points.deviations());
    // A few wide columns among equal ones hold the signal.
    let (_, notes) = fit_and_transform(generate_values(&[3.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]), 7, Scale::Auto);
    assert!(notes.contains("not rescaled"));
}

#[test]
fn wild_rows_do_not_decide_the_scaling() {
    for (dims, wild_count) in [(2, 10), (2, 40), (8, 25), (100, 25)] {
        let (_, notes) =
            scale_table(
                500,
                dims,
                |random, row, column| {
                    if row < wild_count && column == 0 { -5000.0 } else { random.next_normal() }
                },
            );
        assert!(notes.contains("not rescaled"), "{dims} columns, {wild_count} wild rows: {notes}");
    }
}

#[test]
fn log_normal_columns_become_nearly_symmetric() {
    let (points, notes) = scale_table(2000, 3, |random, _, _| (1.5 * random.next_normal()).exp());
    assert!(notes.contains("3 skewed columns"), "{notes}");
    let column = sample::SortedColumn::new(points.rows().map(|row| row[0]));
    let [low, median, high] = [0.1, 0.5, 0.9].map(|fraction| column.quantile(fraction));
    assert!((high - median) / (median - low) < 1.7);
}

#[test]
fn counts_match_the_formula_of_tf_idf() {
    // Row r has the count r + 1 in column 0, and 1 in column r + 1.
    let (points, notes) = scale_table(31, 40, |_, row, column| match column {
        0 => row as f64 + 1.0,
        _ => f64::from(column == row + 1),
    });
    assert!(notes.contains("TF-IDF"));
    let (total, median_total) = (5.0f64, 17.0);
    assert!((points.row(3)[0] - (4.0 * median_total / total).ln_1p()).abs() < 1e-12);
    assert!((points.row(3)[4] - (median_total / total).ln_1p() * (1.0 + 16f64.ln())).abs() < 1e-12);
}

#[test]
fn pixels_and_ratings_are_not_counts() {
    let (_, pixel_notes) = scale_table(200, 100, |random, _, _| (random.next_index(1000) as f64 - 744.0).max(0.0));
    let (_, rating_notes) = scale_table(200, 30, |random, _, column| {
        if column == 0 { 18.0 + random.next_index(60) as f64 } else { random.next_index(4) as f64 }
    });
    assert!(!pixel_notes.contains("counts") && !rating_notes.contains("counts"), "{pixel_notes} {rating_notes}");
}

#[test]
fn a_discrete_column_keeps_its_weight_only_if_another_is_related_to_it() {
    let (points, notes) = scale_table(600, 4, |random, row, column| match column {
        0 => random.next_normal() + 3.0 * (row % 2) as f64,
        1 => 50.0 * random.next_normal(),
        2 => (row % 2) as f64,
        _ => random.next_index(2) as f64,
    });
    let deviations = points.deviations();
    assert!((deviations[2] - 1.0).abs() < 1e-9 && deviations[3] == 0.0, "{deviations:?}");
    assert!(notes.contains("less weight"));
}

#[test]
fn dither_stays_in_the_rounding_interval_and_spares_a_grid() {
    let get_level = |row: usize| (row % 12) as f64;
    let (points, notes) = scale_table(
        3000,
        2,
        |random, row, column| if column == 0 { get_level(row) } else { 3.0 * random.next_normal() },
    );
    let offsets: Vec<f64> = points.rows().enumerate().map(|(row, values)| values[0] - get_level(row)).collect();
    assert!(notes.contains("rounding intervals") && offsets.iter().all(|offset| offset.abs() <= 0.5));
    let variance = offsets.iter().map(|offset| offset * offset).sum::<f64>() / 3000.0;
    assert!((12.0 * variance - 1.0).abs() < 0.1, "{variance}");

    let (_, notes) = scale_table(3000, 2, |random, _, _| random.next_index(12) as f64);
    assert!(!notes.contains("rounding intervals"));
}

#[test]
fn a_mostly_zero_amount_and_a_table_without_measurements_keep_their_weights() {
    let (_, notes) = scale_table(600, 3, |random, row, column| match column {
        0 if row >= 40 => 0.0,
        _ => 5.0 + random.next_normal(),
    });
    assert!(!notes.contains("less weight"), "{notes}");
    let (_, notes) = scale_table(
        600,
        8,
        |random, row, column| if column == 0 { f64::from(row < 3) } else { random.next_index(2) as f64 },
    );
    assert!(!notes.contains("less weight"), "{notes}");
}
