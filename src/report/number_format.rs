//! Formats a column's numbers for display.

use crate::data::ValueKind;
use crate::error::format_count;

/// The display format of a column: a precision derived from its standard deviation, and an optional percent sign.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DisplayFormat {
    /// The number of decimal digits. It is negative if even the units digit is insignificant.
    decimals: i32,
    is_percent: bool,
}

impl DisplayFormat {
    /// The format for percentages of rows.
    pub const WHOLE_PERCENT: Self = Self { decimals: 0, is_percent: true };

    /// Selects a precision whose last digit is worth at most `deviation`/50. A constant column keeps six significant
    /// digits of its `mean`.
    pub fn new(mean: f64, deviation: f64, kind: ValueKind) -> Self {
        let resolution = if deviation > 0.0 { deviation / 50.0 } else { mean.abs() * 1e-5 };
        let decimals = if resolution.is_normal() { -libm::log10(resolution).floor() as i32 } else { 0 };
        Self { decimals, is_percent: kind == ValueKind::Percentages }
    }

    /// Rounds `value` to `extra_decimals` more digits than are displayed, which removes the rounding error of a sum.
    pub fn round_value(self, value: f64, extra_decimals: i32) -> f64 {
        let scale = libm::exp10(f64::from(self.decimals.max(0) + extra_decimals));
        let rounded = (value * scale).round() / scale;
        // Adding 0 turns −0 into 0.
        if rounded.is_finite() { rounded + 0.0 } else { value }
    }

    /// Formats `value`, in scientific notation if its magnitude is below 1e-5 or at least 1e12.
    pub fn format_value(self, value: f64) -> String {
        let magnitude = self.round_value(value, 0).abs();
        let digits = if magnitude == 0.0 {
            "0".into()
        } else if !(1e-5..1e12).contains(&magnitude) {
            let precision = libm::log10(magnitude).floor() as i32 + self.decimals;
            format!("{magnitude:.*e}", precision.clamp(0, 15) as usize)
        } else {
            let fixed_point = format!("{magnitude:.*}", self.decimals.max(0) as usize);
            let (integer, fraction) = fixed_point.split_once('.').unwrap_or((&fixed_point, ""));
            // Four digits get no thousands separator, since they may be a year.
            let integer = if integer.len() > 4 { format_count(integer) } else { integer.into() };
            if fraction.bytes().all(|digit| digit == b'0') { integer } else { format!("{integer}.{fraction}") }
        };
        let sign = if value < 0.0 && magnitude > 0.0 { "−" } else { "" };
        let unit = if self.is_percent { "%" } else { "" };
        format!("{sign}{digits}{unit}")
    }
}

/// A running count, mean and variance, by Welford's algorithm, which stays accurate under a large common offset.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RunningMoments {
    pub count: usize,
    pub mean: f64,
    squared_deviation_sum: f64,
}

impl RunningMoments {
    pub fn add_value(&mut self, value: f64) {
        let delta = value - self.mean;
        self.count += 1;
        self.mean += delta / self.count as f64;
        self.squared_deviation_sum += delta * (value - self.mean);
    }

    pub fn standard_deviation(&self) -> f64 {
        (self.squared_deviation_sum / self.count.max(1) as f64).sqrt()
    }

    pub fn to_number_format(self, kind: ValueKind) -> DisplayFormat {
        DisplayFormat::new(self.mean, self.standard_deviation(), kind)
    }
}
