//! Square tables.

use super::*;
use crate::linalg::vectors::squared_distance;

/// Formats a 6 × 6 table with row and column names.
fn format_square(format_cell: impl Fn(usize, usize) -> String) -> String {
    let format_row = |i: usize| format!("p{i},{}\n", Vec::from_iter((0..6).map(|j| format_cell(i, j))).join(","));
    format!(",p0,p1,p2,p3,p4,p5\n{}", String::from_iter((0..6).map(format_row)))
}

fn compute_distance(i: usize, j: usize) -> f64 {
    const POSITIONS: [f64; 6] = [0.0, 1.0, 3.0, 10.0, 12.0, 15.0];
    (POSITIONS[i] - POSITIONS[j]).abs()
}

#[track_caller]
fn assert_distances(dataset: &Dataset, compute_expected: impl Fn(usize, usize) -> f64) {
    let points = dataset.points().unwrap();
    for (i, j) in (0..36).map(|index| (index / 6, index % 6)) {
        assert!(
            (squared_distance(points.row(i), points.row(j)).sqrt() - compute_expected(i, j)).abs() < 1e-6,
            "{i}, {j}"
        );
    }
}

#[test]
fn distances_give_points_from_a_full_or_triangular_matrix() {
    for file in [
        format_square(|i, j| compute_distance(i, j).to_string()),
        format_square(|i, j| if j < i { compute_distance(i, j).to_string() } else { "".into() }),
    ] {
        let dataset = read_default(&file);
        assert_has_note(&dataset, "Read a distance matrix: 6 points, placed in 1 dimension with an error of 0.0%.");
        assert_distances(&dataset, compute_distance);
        assert_eq!(dataset.ids.unwrap()[5], "p5");
    }
    assert_has_note(&read_default(load_fixture("kinds/distance-matrix.csv")), "8 points, placed in 2 dimensions");
}

#[test]
fn a_missing_distance_is_reported_and_does_not_imply_weights() {
    let file = format_square(|i, j| if (i, j) == (1, 4) { String::new() } else { compute_distance(i, j).to_string() });
    let error = read(file, &ReadOptions::default(), Progress::NONE).unwrap_err();
    assert_eq!(error.to_string(), "Row “p1”, column “p4” of the matrix has no number.");
}

#[test]
fn similarities_give_the_distances_of_their_kernel() {
    let compute_correlation = |i, j| libm::cos(compute_distance(i, j) / 5.0);
    let dataset = read_default(format_square(|i, j| compute_correlation(i, j).to_string()));
    assert_has_note(&dataset, "similarity matrix");
    assert_distances(&dataset, |i, j| (2.0 - 2.0 * compute_correlation(i, j)).sqrt());
}

#[test]
fn an_adjacency_matrix_gives_a_graph() {
    let trees = read_default(load_fixture("kinds/adjacency-matrix.csv"));
    assert_has_note(&trees, "Read an adjacency matrix: 7 edges among 7 vertices, unweighted.");
    let with_totals = read_default("who,a,b,c,Total\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\nTotal,1,2,1,4\n");
    assert_eq!(
        (format_edges(&with_totals), with_totals.to_table().read_row(1)[1].number),
        ("a-b:1 b-c:1".into(), Some(2.0))
    );
    assert_eq!(format_edges(&read_default(",b,c,a\na,2,0,0\nb,0,3,2\nc,3,0,0\n")), "a-b:2 b-c:3");
    assert_eq!(
        format_edges(&read_default("\"X1\" \"X2\" \"X3\"\n\"1\" 0 1 0\n\"2\" 1 0 1\n\"3\" 0 0 0\n")),
        "1-2:1 2-3:1"
    );
}

#[test]
fn an_ambiguous_matrix_needs_an_explicit_kind() {
    let file = format_square(|i, j| (compute_distance(i, j) * compute_distance(i, j)).to_string());
    assert!(read_error_message(&file).contains("--matrix"));
    assert_eq!(preview_file(&*file, &ReadOptions::default()).matrix, Some(Matrix::Auto));
    let read_as = |file: &str, matrix| try_read(file, &ReadOptions { matrix, ..ReadOptions::default() });
    assert!(format_edges(&read_as(&file, Matrix::Adjacency).unwrap()).starts_with("p0-p1:1 p0-p2:9"));
    assert_eq!(read_as(&file, Matrix::None).unwrap().features.len(), 6);
    assert!(read_as("a,b\n1,2\n3,4\n5,6\n7,9\n", Matrix::Distance).unwrap_err().to_string().contains("4 rows and 2"));
}
