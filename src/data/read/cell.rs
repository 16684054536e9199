//! Parsing and classification of a single text cell.

/// Strips the padding around `cell`, and the quotes that remain when a space follows the separator.
pub fn trim_padding(mut cell: &[u8]) -> &[u8] {
    while let [0..=b' ', rest @ ..] | [rest @ .., 0..=b' '] | [0xc2, 0xa0, rest @ ..] | [rest @ .., 0xc2, 0xa0] = cell {
        cell = rest;
    }
    if let [b'"', content @ .., b'"'] = cell { content } else { cell }
}

/// Applies [`trim_padding`] until `cell` no longer changes, so that the result round-trips through a grid.
pub fn trim_repeatedly(mut cell: &[u8]) -> &[u8] {
    while trim_padding(cell).len() < cell.len() {
        cell = trim_padding(cell);
    }
    cell
}

/// Returns `cell` as a string, without padding.
pub fn to_display_string(cell: &[u8]) -> String {
    String::from_utf8_lossy(trim_padding(cell)).into_owned()
}

/// Converts `text` to Unicode NFC. macOS and some exports write é as an e and a combining accent.
pub fn normalise_nfc(text: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    #[cfg(not(target_arch = "wasm32"))]
    return unicode_normalization::UnicodeNormalization::nfc(text).collect();
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).normalize("NFC").into();
}

/// Converts `text` to NFC, lower case and half width, and strips trailing full stops.
pub fn fold_spelling(text: &str) -> String {
    normalise_nfc(text).trim_end_matches('.').chars().map(to_half_width).flat_map(char::to_lowercase).collect()
}

/// Maps a full-width form to its ASCII character.
fn to_half_width(character: char) -> char {
    if ('！'..='～').contains(&character) { char::from((u32::from(character) - 0xfee0) as u8) } else { character }
}

pub fn is_blank(cell: &[u8]) -> bool {
    trim_padding(cell).is_empty()
}

/// Whether `cell` is a conventional marker of a missing value.
pub fn is_missing(cell: &[u8]) -> bool {
    const MISSING_MARKERS: [&str; 23] = [
        "", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "missing", "n.d.", "\\n", "?", "-", "--",
        "---", ".", "..", "...", "…", ":", "–", "—",
    ];
    match trim_padding(cell) {
        // Spreadsheet error values, in any language: #N/A, #DIV/0!, #NAME?, #NV.
        [b'#', b'N', b'/' | b'V' | b'B', ..] | [b'#', .., b'!' | b'?'] => true,
        cell => MISSING_MARKERS.iter().any(|marker| cell.eq_ignore_ascii_case(marker.as_bytes())),
    }
}

/// Whether `cell` denotes a missing value in a text column, where "none" and "-" are ordinary levels.
pub fn is_missing_category(cell: &[u8]) -> bool {
    is_missing(cell) && trim_padding(cell) != b"-" && !trim_padding(cell).eq_ignore_ascii_case(b"none")
}

/// Whether `cell` is a number with either decimal mark.
pub fn is_number(cell: &[u8]) -> bool {
    parse_number(cell, b'.').is_some()
}

pub fn is_fraction(cell: &[u8]) -> bool {
    parse_number(cell, b'.').is_some_and(|value| value.fract() != 0.0)
}

/// Whether `cell` is neither a number nor missing.
pub fn is_text(cell: &[u8]) -> bool {
    !is_number(cell) && !is_missing(cell)
}

/// Parses "false" as 0 and "true" as 1, ignoring case.
pub fn parse_boolean(cell: &[u8]) -> Option<f64> {
    [&b"false"[..], b"true"]
        .iter()
        .position(|literal| trim_padding(cell).eq_ignore_ascii_case(literal))
        .map(|value| value as f64)
}

/// Parses a finite number with either decimal mark. `mark` resolves only ambiguous cells, such as 1,234.
#[inline]
pub fn parse_number(cell: &[u8], mark: u8) -> Option<f64> {
    parse_short_number(cell, mark)
        .or_else(|| parse_with_mark(cell, mark))
        .or_else(|| parse_with_mark(cell, swap_decimal_mark(mark)))
}

fn swap_decimal_mark(mark: u8) -> u8 {
    if mark == b'.' { b',' } else { b'.' }
}

/// Parses up to 15 digits by Clinger's fast path, which covers most cells. Both operands of the division are exact, so
/// the result is correctly rounded.
#[inline]
fn parse_short_number(cell: &[u8], mark: u8) -> Option<f64> {
    const POWERS_OF_TEN: [f64; 15] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let is_negative = *cell.first()? == b'-';
    let digits = &cell[usize::from(is_negative)..];
    if digits.len() > 15 || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let mut mantissa = 0i64;
    let mut decimal_count = 0;
    for (index, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => mantissa = 10 * mantissa + i64::from(byte - b'0'),
            _ if byte == mark && decimal_count == 0 => decimal_count = digits.len() - index - 1,
            _ => return None,
        }
    }
    let value = if decimal_count == 0 { mantissa as f64 } else { mantissa as f64 / POWERS_OF_TEN[decimal_count] };
    Some(if is_negative { -value } else { value })
}

/// Parses a finite number whose decimal mark is `mark`.
pub fn parse_with_mark(cell: &[u8], mark: u8) -> Option<f64> {
    parse_long_number(cell, mark)
        .or_else(|| parse_formatted_number(trim_padding(cell), mark.into()))
        .filter(|value| value.is_finite())
}

/// Parses a number as programs write it: a sign, digits, `mark` and an exponent, but no grouping or symbol.
#[inline]
pub fn parse_raw_number(cell: &[u8], mark: u8) -> Option<f64> {
    parse_short_number(cell, mark).or_else(|| parse_long_number(cell, mark))
}

/// Parses any raw number with fast-float. If `mark` is a comma, `cell` may have at most 32 bytes.
fn parse_long_number(cell: &[u8], mark: u8) -> Option<f64> {
    let cell = trim_padding(cell);
    let mut buffer = [0; 32];
    let normalised = match buffer.get_mut(..cell.len()) {
        _ if mark == b'.' => cell,
        Some(buffer) => {
            buffer.copy_from_slice(cell);
            // The first mark is swapped: a comma becomes a point, and a point becomes a comma, which fails to parse.
            if let Some(mark_byte) = buffer.iter_mut().find(|byte| matches!(byte, b'.' | b',')) {
                *mark_byte = swap_decimal_mark(*mark_byte);
            }
            buffer
        }
        None => &[],
    };
    fast_float2::parse(normalised).ok().filter(|value: &f64| value.is_finite())
}

/// Parses a number as a spreadsheet displays it: grouped, with a currency or percent sign, or negative in brackets.
fn parse_formatted_number(cell: &[u8], mark: char) -> Option<f64> {
    if cell.first().is_none_or(u8::is_ascii_alphabetic) {
        return None;
    }
    let normalise_character = |character: char| match character {
        '−' | '–' => Some('-'),
        '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' => Some(' '),
        '$' | '€' | '£' | '¥' | '₹' => None,
        _ => Some(to_half_width(character)),
    };
    let text: String = str::from_utf8(cell).ok()?.chars().filter_map(normalise_character).collect();
    let text = text.trim();
    let (text, divisor) = text.strip_suffix('%').map_or((text, 1.0), |text| (text.trim(), 100.0));
    let bracketed = text.strip_circumfix('(', ')');
    let negative = bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-'));
    let (text, sign) = negative.map_or((text.trim_prefix('+'), 1.0), |text| (text.trim(), -1.0));

    let (integer_part, fractional_part) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = integer_part.split([' ', swap_decimal_mark(mark as u8).into()]).collect();
    let has_valid_groups = match groups[..] {
        // In the Indian system the middle groups have two digits.
        [first, ref middle @ .., last] => {
            matches!(first.as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
                && last.bytes().all(|byte| byte.is_ascii_digit())
        }
        _ => !integer_part.starts_with(['-', '+']),
    };
    let point = if fractional_part.is_empty() { "" } else { "." };
    let digits = [&groups.concat(), point, fractional_part].concat();
    let value: f64 = fast_float2::parse(digits).ok().filter(|_| has_valid_groups)?;
    Some(sign * value / divisor)
}

/// Returns the unit that follows the number in a cell such as `2.5 kg`.
pub fn find_unit(cell: &[u8]) -> Option<&[u8]> {
    let cell = trim_padding(cell);
    let unit_offset = cell.iter().position(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())?;
    let (value, unit) = cell.split_at(unit_offset);
    (is_number(value) && unit.len() <= 8 && !is_number(cell)).then_some(unit)
}

/// Strips a footnote marker or a statistical office's flag, as in `2.62 b` or `3.1*`. Returns `None` if there is none.
pub fn strip_flag(cell: &[u8]) -> Option<&[u8]> {
    let text = str::from_utf8(trim_padding(cell)).ok()?;
    let unmarked = text.trim_end_matches(['*', '†', '‡']);
    if unmarked.len() < text.len() {
        return Some(unmarked.as_bytes());
    }
    let (value, flag) = text.rsplit_once(' ')?;
    let flag = flag.trim_matches(['(', ')', '[', ']']);
    // "3 k" is three thousand.
    let is_flag = (1..=3).contains(&flag.len()) && flag.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_flag && !flag.eq_ignore_ascii_case("k")).then_some(value.as_bytes())
}

/// Returns the substitute for a censored value: half of a detection limit such as `<0.1`, and 100 for `>100`.
pub fn parse_censored_value(cell: &[u8], mark: u8) -> Option<f64> {
    let text = str::from_utf8(trim_padding(cell)).ok()?;
    let parse_limit = |rest: &str| parse_number(rest.trim_start_matches('=').as_bytes(), mark);
    match text.strip_prefix(['<', '≤']) {
        Some(rest) => parse_limit(rest).map(|limit| limit.min(limit / 2.0)),
        None => parse_limit(text.strip_prefix(['>', '≥'])?),
    }
}

/// Shortens "3.0" to "3".
pub fn trim_zero_fraction(digits: &str) -> &[u8] {
    digits.trim_suffix(".0").as_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn formatted_numbers_parse_with_either_mark() {
        for (cell, expected) in [
            (" 2.5 ", 2.5),
            ("2,5", 2.5),
            ("-.5", -0.5),
            ("+1E3", 1e3),
            ("1,5e-3", 1.5e-3),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1\u{202f}234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("12,34,567", 1234567.0),
            ("−3", -3.0),
            ("(3.5)", -3.5),
            ("3.5-", -3.5),
            ("-$1,200.50", -1200.5),
            ("12,5 €", 12.5),
            ("50%", 0.5),
            ("２.５", 2.5),
        ] {
            assert_eq!(b".,".map(|mark| parse_number(cell.as_bytes(), mark)), [Some(expected); 2], "{cell}");
        }
    }

    #[test]
    fn the_mark_resolves_ambiguous_numbers() {
        assert_eq!(b".,".map(|mark| parse_number(b"1,234", mark)), [Some(1234.0), Some(1.234)]);
        assert_eq!(b".,".map(|mark| parse_number(b"0.234", mark)), [Some(0.234); 2]);
    }

    #[test]
    fn other_text_is_not_a_number() {
        for cell in
            ["", "-", ".", "$", "inf", "NaN", "1e999", "1.2.3", "01.02.2024", "2024-01-02", "--1", "1 2", "-2+3"]
        {
            assert_eq!(parse_number(cell.as_bytes(), b'.'), None, "{cell}");
        }
    }

    #[test]
    fn short_numbers_round_as_the_standard_library_does() {
        let mut random = Random::new(1);
        for _ in 0..20_000 {
            let text = format!(
                "{:.*}",
                random.next_index(14),
                random.next_normal() * 10f64.powi(random.next_index(14) as i32)
            );
            assert_eq!(parse_number(text.as_bytes(), b'.'), text.parse().ok());
            assert_eq!(parse_number(text.replace('.', ",").as_bytes(), b','), text.parse().ok());
        }
    }
}
