//! Random points from shapes with known classes.
//!
//! Points are assigned to the classes in rotation. The shape, the noise, the outliers and each column of pure noise
//! have their own random stream, so changing one setting moves the existing points and does not resample them.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::{Dataset, Labels};
use crate::data::{Generated, Shape};
use crate::random::Random;
use crate::{Points, Result};

/// The standard deviation of a column of pure noise. For comparison, the moons are 6 thick.
const COLUMN_NOISE: f64 = 1.5;
/// An added point takes the class of the nearest among this many points, which are enough to outline any shape.
const OUTLINE_POINT_COUNT: usize = 1000;

const SHAPE_STREAM: u64 = 0;
const NOISE_STREAM: u64 = 1;
const OUTLIER_STREAM: u64 = 2;
const FIRST_NOISE_COLUMN_STREAM: u64 = 3;

/// Samples the points that `settings` describe.
///
/// ```
/// use dirichlet_densifier::data::{self, Generated};
/// let moons = data::generate(&Generated { n: 200, d: -4.0, ..Generated::default() })?;
/// assert_eq!(moons.input.vertex_count(), 200);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn generate(settings: &Generated) -> Result<Dataset> {
    settings.check()?;
    let n = settings.n as usize;
    let dims = settings.shape_dims();
    let class_count = if settings.shape == Shape::Moons { 2 } else { settings.groups };
    let outlier_class = class_count;
    let inlier_count = n - (settings.outliers * n as f64).round() as usize;
    let mut classes: Vec<u32> =
        (0..n).map(|i| if i < inlier_count { i as u32 % class_count } else { outlier_class }).collect();

    let mut values = vec![0.0; n * dims];
    let (inliers, outliers) = values.split_at_mut(inlier_count * dims);
    let mut random = create_random_stream(settings, SHAPE_STREAM);
    for (point, &class) in inliers.chunks_exact_mut(dims).zip(&classes) {
        sample_point(settings, class, &mut random, point);
    }
    if settings.noise > 0.0 {
        let mut random = create_random_stream(settings, NOISE_STREAM);
        for value in inliers.iter_mut() {
            *value += settings.noise * random.next_normal();
        }
    }
    sample_outliers(inliers, dims, &mut create_random_stream(settings, OUTLIER_STREAM), outliers);
    apply_edits(settings, &mut values, &mut classes, outlier_class);

    let noun = match settings.shape {
        Shape::Moons => "moon",
        Shape::Rings => "ring",
        Shape::Spirals => "spiral",
        Shape::Blobs => "blob",
    };
    let mut class_names: Vec<String> = (1..=class_count).map(|number| format!("{noun} {number}")).collect();
    if inlier_count < n {
        class_names.push("outlier".into());
    }
    let mut features: Vec<String> = match dims {
        2 => vec!["x".into(), "y".into()],
        _ => (1..=dims).map(|number| format!("x{number}")).collect(),
    };
    let mut positions = None;
    if settings.noise_columns > 0 {
        features.extend((1..=settings.noise_columns).map(|number| format!("noise{number}")));
        positions = (dims == 2).then(|| values.as_chunks().0.to_vec());
        values = append_noise_columns(settings, &values);
    }
    let points = Points::new(values, settings.point_dims())?.already_scaled();
    Ok(Dataset { labels: Some(Labels::new(classes, class_names)), features, positions, ..Dataset::new(points) })
}

fn create_random_stream(settings: &Generated, stream_index: u64) -> Random {
    Random::new(stream_index << 32 | u64::from(settings.seed))
}

/// Appends the columns of pure noise to each edited point in `shape_values`. Erasing a point changes no other's noise.
fn append_noise_columns(settings: &Generated, shape_values: &[f64]) -> Vec<f64> {
    let shape_dims = settings.shape_dims();
    let point_dims = settings.point_dims();
    let retained_points = settings.list_retained_points();
    let mut values = vec![0.0; shape_values.len() / shape_dims * point_dims];
    for (row, point) in values.chunks_exact_mut(point_dims).zip(shape_values.chunks_exact(shape_dims)) {
        row[..shape_dims].copy_from_slice(point);
    }
    for (column, stream_index) in (shape_dims..point_dims).zip(FIRST_NOISE_COLUMN_STREAM..) {
        let mut random = create_random_stream(settings, stream_index);
        let samples: Vec<f64> = (0..settings.n).map(|_| random.next_normal()).collect();
        let retained_noise = retained_points.iter().map(|&point| samples[point as usize]);
        let added_noise = std::iter::repeat_with(|| random.next_normal());
        for (row, noise) in values.chunks_exact_mut(point_dims).zip(retained_noise.chain(added_noise)) {
            row[column] = COLUMN_NOISE * noise;
        }
    }
    values
}

/// Overwrites `point` with a sample from `class` of the shape.
fn sample_point(settings: &Generated, class: u32, random: &mut Random, point: &mut [f64]) {
    let class = f64::from(class);
    let class_count = f64::from(settings.groups);
    let separation = settings.separation;
    let from_polar = |radius: f64, angle: f64| [radius * libm::cos(angle), radius * libm::sin(angle)];
    match settings.shape {
        Shape::Moons => {
            let radius = 7.0 + 6.0 * random.next_uniform();
            let [x, y] = from_polar(radius, PI * random.next_uniform());
            point.copy_from_slice(&if class == 0.0 { [x, y] } else { [x + 10.0, -y - settings.d] });
        }
        Shape::Rings => {
            let radius = 3.0 + class * separation + 2.0 * random.next_uniform();
            point.copy_from_slice(&from_polar(radius, TAU * random.next_uniform()));
        }
        Shape::Spirals => {
            // Arc length grows with the square of `turns`, so the square root spreads points evenly along an arm.
            let turns = (0.04 + 2.21 * random.next_uniform()).sqrt();
            let radius = turns * class_count * separation + 1.5 * random.next_uniform();
            point.copy_from_slice(&from_polar(radius, TAU * (turns + class / class_count)));
        }
        Shape::Blobs => {
            point.fill_with(|| random.next_normal());
            if settings.groups > 3 && settings.groups <= settings.dims {
                // Each centre lies on an axis of its own, so all centres are equidistant.
                point[class as usize] += separation / SQRT_2;
            } else if settings.groups > 1 {
                let radius = separation / (2.0 * libm::sin(PI / class_count));
                let [x, y] = from_polar(radius, TAU * class / class_count);
                point[0] += x;
                point[1] += y;
            }
        }
    }
}

/// Fills `outliers` uniformly from the bounding box of `inliers`, extended by a quarter on each side.
fn sample_outliers(inliers: &[f64], dims: usize, random: &mut Random, outliers: &mut [f64]) {
    if outliers.is_empty() {
        return;
    }
    let mut bounds = vec![(f64::MAX, f64::MIN); dims];
    for (index, &value) in inliers.iter().enumerate() {
        let (min, max) = &mut bounds[index % dims];
        *min = min.min(value);
        *max = max.max(value);
    }
    for (value, (min, max)) in outliers.iter_mut().zip(bounds.iter().cycle()) {
        *value = min + (max - min) * (1.5 * random.next_uniform() - 0.25);
    }
}

/// Removes `settings.erased` from `values` and `classes`, and appends `settings.added`.
fn apply_edits(settings: &Generated, values: &mut Vec<f64>, classes: &mut Vec<u32>, outlier_class: u32) {
    if settings.added.is_empty() && settings.erased.is_empty() {
        return;
    }
    let dims = settings.shape_dims();
    let inliers = values.chunks_exact(dims).zip(&*classes).filter(|&(_, &class)| class != outlier_class);
    let find_nearest_class = |&[x, y]: &[f64; 2]| {
        let squared_distance = |point: &[f64]| (point[0] - x) * (point[0] - x) + (point[1] - y) * (point[1] - y);
        let candidates =
            inliers.clone().take(OUTLINE_POINT_COUNT).map(|(point, &class)| (squared_distance(point), class));
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, class)| class)
    };
    let added_classes: Vec<u32> = settings.added.iter().map(find_nearest_class).collect();

    let retained_points = settings.list_retained_points();
    for (new_index, &old_index) in retained_points.iter().enumerate() {
        let old_index = old_index as usize;
        values.copy_within(old_index * dims..(old_index + 1) * dims, new_index * dims);
        classes[new_index] = classes[old_index];
    }
    values.truncate(retained_points.len() * dims);
    classes.truncate(retained_points.len());
    for point in &settings.added {
        values.extend(point.iter().chain(std::iter::repeat(&0.0)).take(dims));
    }
    classes.extend(added_classes);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generate_labelled_points(settings: &Generated) -> (Points, Vec<u32>) {
        let dataset = generate(settings).unwrap();
        (dataset.points().unwrap().clone(), dataset.labels.unwrap().to_group_indices())
    }

    #[test]
    fn moons_lie_on_their_half_rings() {
        let (points, classes) = generate_labelled_points(&Generated::default());
        assert_eq!(classes.iter().sum::<u32>(), 500);
        for (point, class) in points.rows().zip(classes) {
            let (x, y) = if class == 0 { (point[0], point[1]) } else { (point[0] - 10.0, 5.5 - point[1]) };
            assert!(y >= 0.0 && (7.0..=13.0).contains(&x.hypot(y)));
        }
    }

    #[test]
    fn changing_d_translates_one_moon_without_resampling() {
        let (before, classes) = generate_labelled_points(&Generated::default());
        let (after, _) = generate_labelled_points(&Generated { d: -3.5, n: 1200, ..Generated::default() });
        for ((a, b), class) in before.rows().zip(after.rows()).zip(classes) {
            assert!(a[0] == b[0] && (a[1] - b[1] - 2.0 * f64::from(class)).abs() < 1e-12);
        }
    }

    #[test]
    fn the_distance_between_adjacent_blobs_is_the_separation() {
        for (groups, dims) in [(2, 10), (3, 2), (5, 8), (7, 3)] {
            let settings = Generated { shape: Shape::Blobs, n: 2000 * groups, groups, dims, ..Generated::default() };
            let (points, classes) = generate_labelled_points(&settings);
            let mut mean_difference = vec![0.0; dims as usize];
            for (point, class) in points.rows().zip(classes).filter(|(_, class)| *class < 2) {
                for (sum, x) in mean_difference.iter_mut().zip(point) {
                    *sum += x * (f64::from(class) - 0.5) / 1000.0;
                }
            }
            assert!((mean_difference.iter().map(|x| x * x).sum::<f64>().sqrt() - 4.0).abs() < 0.15);
        }
    }

    #[test]
    fn the_classes_of_rings_and_spirals_are_separated() {
        for shape in [Shape::Rings, Shape::Spirals] {
            let settings = Generated { shape, groups: 3, n: 600, ..Generated::default() };
            let (points, classes) = generate_labelled_points(&settings);
            for (i, a) in points.rows().enumerate() {
                for b in (0..i).filter(|&j| classes[i] != classes[j]).map(|j| points.row(j)) {
                    assert!((a[0] - b[0]).hypot(a[1] - b[1]) > 1.5, "{shape:?}");
                }
            }
        }
    }

    #[test]
    fn outliers_have_a_separate_class() {
        let (_, classes) = generate_labelled_points(&Generated { outliers: 0.1, noise: 1.0, ..Generated::default() });
        assert_eq!(classes.iter().filter(|&&class| class == 2).count(), 100);
    }

    #[test]
    fn points_are_erased_by_their_current_indices() {
        let mut settings = Generated { n: 6, d: 50.0, ..Generated::default() };
        let (original, _) = generate_labelled_points(&settings);
        settings.add_point([0.0, 10.0]);
        settings.add_point([10.004, -60.0]);
        settings.erase_points(&[1, 6, 99]);
        settings.erase_points(&[1]);
        let (points, classes) = generate_labelled_points(&settings);
        let expected = [original.row(0), original.row(3), original.row(4), original.row(5), &[10.0, -60.0]];
        assert_eq!(points.values(), expected.concat());
        assert_eq!(classes, [0, 1, 0, 1, 1]);
    }

    #[test]
    fn noise_columns_change_neither_the_shape_nor_each_other() {
        let create_settings = |noise_columns| Generated { noise_columns, ..Generated::default() };
        let [flat, few, many] = [0, 2, 40].map(|count| generate_labelled_points(&create_settings(count)).0);
        assert!((0..1000).all(|i| many.row(i).starts_with(few.row(i)) && few.row(i).starts_with(flat.row(i))));
        assert!(many.deviations()[2..].iter().all(|deviation| (deviation - 1.5).abs() < 0.15));
        assert_eq!(generate(&create_settings(40)).unwrap().positions.unwrap().as_flattened(), flat.values());

        let settings = Generated { erased: vec![0], added: vec![[1.0, 2.0]], ..create_settings(40) };
        let (edited, _) = generate_labelled_points(&settings);
        assert_eq!(edited.values()[..999 * 42], many.values()[42..]);
        assert!(edited.row(999).starts_with(&[1.0, 2.0]) && !edited.row(999).contains(&0.0));
    }

    #[test]
    fn an_error_names_the_setting_that_is_out_of_range() {
        let error = generate(&Generated { noise: f64::NAN, ..Generated::default() }).unwrap_err();
        assert!(error.to_string().starts_with("noise"));
        let oversized = Generated { shape: Shape::Blobs, n: 1_000_000, dims: 1000, ..Generated::default() };
        assert!(matches!(generate(&oversized), Err(crate::Error::Limit(_))));
    }
}
