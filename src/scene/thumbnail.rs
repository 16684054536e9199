//! Thumbnails of rows, for data whose rows are square images.

use crate::Points;
use crate::sorting::find_min_max;

/// Returns the width of the rows as square images, if they are images. A square column count is not sufficient: a value
/// must also be much closer to the one below it than to one half an image away.
pub fn detect_image_width(points: &Points) -> Option<usize> {
    let dims = points.dims();
    let width = dims.isqrt();
    let sum_differences = |lag: usize| -> f64 {
        let rows = points.rows().step_by(points.len() / 64 + 1);
        rows.flat_map(|row| (0..dims).map(move |index| (row[index] - row[(index + lag) % dims]).abs())).sum()
    };
    let is_square = width * width == dims && (8..=256).contains(&width);
    let half_diagonal_lag = width / 2 * (width + 1);
    (is_square && sum_differences(width) < 0.8 * sum_differences(half_diagonal_lag)).then_some(width)
}

/// Rescales the values of `row` to the range from 0 to 255.
pub fn to_intensities(row: &[f64]) -> Vec<u8> {
    let (min, max) = find_min_max(row.iter().copied());
    row.iter().map(|value| (255.0 * ((value - min) / (max - min))) as u8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;
    use crate::data::Source;
    use crate::random::Random;

    #[test]
    fn digits_are_images_and_noise_of_the_same_width_is_not() {
        let source: Source = serde_json::from_str(r#"{"builtIn":"digits"}"#).unwrap();
        let digits = source.load(Progress::NONE).unwrap();
        assert_eq!(detect_image_width(digits.points().unwrap()), Some(8));
        let mut random = Random::new(1);
        let noise = Points::new((0..6400).map(|_| random.next_normal()).collect(), 64).unwrap();
        assert_eq!(detect_image_width(&noise), None);
    }

    #[test]
    fn intensities_span_the_range_of_a_byte() {
        assert_eq!(to_intensities(&[-1.0, 0.0, 3.0]), [0, 63, 255]);
    }
}
