//! Each column's number format: its decimal mark, any unit or flag after its numbers, and its missing-value codes.

use std::sync::Arc;

use super::messages::quote_text;
use super::{Grid, cell};
use crate::data::{Decimal, ReadOptions};

/// The rules for parsing a column's cells as numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct NumberFormat {
    pub decimal_mark: u8,
    notation: Notation,
    /// The user's missing-value codes, each as text and, if it is numeric, as a number.
    missing_codes: Arc<[(String, Option<f64>)]>,
}

#[derive(Debug, Clone, Default, PartialEq)]
enum Notation {
    #[default]
    Bare,
    /// Some numbers are followed by a flag, as in `2.62 b`.
    Flagged,
    /// Every number is followed by this unit, as in `2.5 kg`.
    Unit(Vec<u8>),
    /// True and false stand for 1 and 0.
    Boolean,
}

impl Default for NumberFormat {
    fn default() -> Self {
        Self { decimal_mark: b'.', notation: Notation::Bare, missing_codes: Arc::default() }
    }
}

impl NumberFormat {
    /// Returns the default format with the missing-value codes of `options`.
    pub fn from_options(options: &ReadOptions) -> Self {
        let parse_code = |text: &String| (text.trim().to_string(), cell::parse_number(text.as_bytes(), b'.'));
        Self { missing_codes: options.missing.iter().map(parse_code).collect(), ..Self::default() }
    }

    /// Returns the value of `text`, unless it is not a number or is a missing-value code.
    #[inline]
    pub fn parse_cell(&self, text: &[u8]) -> Option<f64> {
        let value = cell::parse_number(text, self.decimal_mark).or_else(|| self.parse_notation(text));
        value.filter(|&value| !self.is_missing_code(value))
    }

    #[cold]
    fn parse_notation(&self, text: &[u8]) -> Option<f64> {
        let number = match &self.notation {
            Notation::Bare => text,
            Notation::Flagged => cell::strip_flag(text).unwrap_or(text),
            Notation::Unit(unit) => cell::trim_padding(text).strip_suffix(&unit[..]).unwrap_or(text),
            Notation::Boolean => return cell::parse_boolean(text),
        };
        cell::parse_number(number, self.decimal_mark).or_else(|| cell::parse_censored_value(number, self.decimal_mark))
    }

    pub fn is_missing_code(&self, value: f64) -> bool {
        self.missing_codes.iter().any(|(_, code_value)| *code_value == Some(value))
    }

    fn is_missing_code_cell(&self, text: &[u8]) -> bool {
        self.missing_codes.iter().any(|(code, code_value)| {
            code.as_bytes() == cell::trim_padding(text)
                || (code_value.is_some() && *code_value == cell::parse_number(text, self.decimal_mark))
        })
    }

    /// Whether `text` denotes a missing value in a numeric column.
    pub fn is_missing(&self, text: &[u8]) -> bool {
        cell::is_missing(text) || self.is_missing_code_cell(text) || cell::strip_flag(text) == Some(b":")
    }

    /// Whether `text` denotes a missing value in a text column.
    pub fn is_missing_category(&self, text: &[u8]) -> bool {
        cell::is_missing_category(text) || self.is_missing_code_cell(text)
    }

    /// Returns a note on the first of `cells` that is flagged or censored, with the value that replaces it.
    pub fn describe_substitution<'a>(&self, mut cells: impl Iterator<Item = &'a [u8]>) -> Option<String> {
        let is_flagged = |text: &[u8]| self.notation == Notation::Flagged && cell::strip_flag(text).is_some();
        let is_censored = |text: &[u8]| cell::parse_censored_value(text, self.decimal_mark).is_some();
        cells.find_map(|text| {
            let value = self.parse_cell(text).filter(|_| is_flagged(text) || is_censored(text))?;
            Some(format!("Took {} as {value}, and the like.", quote_text(text)))
        })
    }
}

/// The statistics of a column's cells from which its format is inferred.
#[derive(Clone, Default)]
pub struct FormatEvidence {
    notation: Notation,
    /// The count of cells that parse only with a decimal comma, minus the count of those that parse only with a point.
    comma_lead: isize,
    /// The first cell whose value depends on the decimal mark, such as 1.234.
    ambiguous_cell: Option<Vec<u8>>,
    /// Whether there is a three-digit integer. Beside 123, the mark in 1.234 is probably a thousands separator.
    has_hundreds: bool,
    /// The count of integers from 1 to 99. Beside many of those, the mark in 1,234 is probably a decimal mark.
    small_number_count: usize,
}

impl FormatEvidence {
    pub fn from_cells<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> Self {
        let mut evidence = Self { notation: detect_notation(cells.clone()), ..Self::default() };
        for text in cells.map(cell::trim_padding) {
            let text = match &evidence.notation {
                Notation::Unit(unit) => text.trim_suffix(&unit[..]),
                _ => text,
            };
            if text.iter().all(u8::is_ascii_digit) {
                evidence.has_hundreds |= text.len() == 3;
                evidence.small_number_count += usize::from(matches!(text, [b'1'..=b'9'] | [_, _]));
                continue;
            }
            match (cell::parse_with_mark(text, b'.'), cell::parse_with_mark(text, b',')) {
                (Some(_), None) => evidence.comma_lead -= 1,
                (None, Some(_)) => evidence.comma_lead += 1,
                (point_value, comma_value) if point_value != comma_value => {
                    evidence.ambiguous_cell.get_or_insert_with(|| text.into());
                }
                _ => {}
            }
        }
        evidence
    }

    /// Whether the unambiguous cells favour one decimal mark.
    pub fn determines_mark(&self) -> bool {
        self.comma_lead != 0
    }

    /// Whether the ambiguous cell contains `mark`, and nothing suggests that it is a thousands separator.
    fn suggests_mark(&self, mark: u8) -> bool {
        self.ambiguous_cell.as_ref().is_some_and(|cell| cell.contains(&mark)) && !self.has_hundreds
    }
}

fn detect_notation<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone) -> Notation {
    let number_count = cells.clone().filter(|text| cell::is_number(text)).count();
    let text_cells: Vec<&[u8]> = cells.filter(|text| cell::is_text(text)).collect();
    let Some(first_text) = text_cells.first() else { return Notation::Bare };
    let is_common_unit = |unit: &&[u8]| {
        let match_count = text_cells.iter().filter(|text| cell::find_unit(text) == Some(unit)).count();
        10 * match_count >= 9 * text_cells.len()
    };
    if text_cells.len() <= number_count {
        Notation::Flagged
    } else if text_cells.iter().all(|text| cell::parse_boolean(text).is_some()) {
        Notation::Boolean
    } else {
        cell::find_unit(first_text).filter(is_common_unit).map_or(Notation::Bare, |unit| Notation::Unit(unit.into()))
    }
}

/// The number formats of a table's columns.
pub struct NumberFormats {
    pub columns: Vec<NumberFormat>,
    /// The decimal mark of the columns whose own cells do not determine one.
    pub decimal_mark: u8,
    /// A note on the decimal mark, if it was inferred from ambiguous cells alone.
    pub note: Option<String>,
}

impl NumberFormats {
    /// Infers each column's decimal mark from its own cells, else from those of the table, else from the separator.
    pub fn from_evidence(evidence: &[FormatEvidence], grid: &Grid, options: &ReadOptions) -> Self {
        let is_auto = options.decimal == Decimal::Auto;
        let comma_lead: isize = evidence.iter().map(|column| column.comma_lead).sum();
        let is_default_comma = match options.decimal {
            Decimal::Auto if comma_lead != 0 => comma_lead > 0,
            Decimal::Auto if grid.style.separator == b';' => !evidence.iter().any(|column| column.suggests_mark(b'.')),
            Decimal::Auto => {
                evidence.iter().any(|column| column.suggests_mark(b',') && column.small_number_count >= 10)
            }
            explicit => explicit == Decimal::Comma,
        };
        let select_mark = |is_comma| if is_comma { b',' } else { b'.' };

        // Several boolean columns are indicator features. A single one is more likely the label.
        let has_indicators = evidence.iter().filter(|column| column.notation == Notation::Boolean).count() > 1;
        let base_format = NumberFormat::from_options(options);
        let infer_format = |column: &FormatEvidence| {
            let is_comma = if is_auto && column.determines_mark() { column.comma_lead > 0 } else { is_default_comma };
            let is_label = column.notation == Notation::Boolean && !has_indicators;
            NumberFormat {
                decimal_mark: select_mark(is_comma),
                notation: if is_label { Notation::Bare } else { column.notation.clone() },
                ..base_format.clone()
            }
        };
        let columns: Vec<NumberFormat> = evidence.iter().map(infer_format).collect();

        let describe_ambiguity = |(column, format): (&FormatEvidence, &NumberFormat)| {
            let text = column.ambiguous_cell.as_ref().filter(|text| is_default_comma || text.contains(&b','))?;
            let value = format.parse_cell(text)?;
            Some(format!("Took {} to mean {value}; set the decimal mark if it does not.", quote_text(text)))
        };
        let is_unconfirmed = is_auto && comma_lead == 0;
        let note = evidence.iter().zip(&columns).find_map(describe_ambiguity).filter(|_| is_unconfirmed);
        Self { columns, decimal_mark: select_mark(is_default_comma), note }
    }
}
