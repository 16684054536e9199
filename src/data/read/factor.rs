//! A factor, as in R: a text column encoded as its levels and each row's code. It holds labels, categories and scales.

use super::name_hints::{is_in_list, normalise_name, tokenise_name};
use super::{NumberFormat, cell};
use crate::data::Labels;
use crate::data::text_column::{Interner, TextColumn};
use crate::sorting::{sort_ascending, sorted_by};

pub struct Factor {
    /// Each row's index into `levels`, or `None` where its cell is missing.
    pub codes: Vec<Option<u32>>,
    pub levels: Vec<String>,
}

/// Ordinal scales, each from lowest to highest. "pro" and "con" stand for a pair such as agree and disagree.
const SCALES: [&str; 9] = [
    "extremely con|completely con|totally con|strongly con|very con|mostly con|con|moderately con|somewhat con|\
     slightly con|neither|neutral|undecided|slightly pro|somewhat pro|moderately pro|pro|mostly pro|very pro|\
     strongly pro|totally pro|completely pro|extremely pro",
    "never|almost never|very rarely|rarely|seldom|once in a while|occasionally|sometimes|half the time|often|\
     frequently|usually|most of the time|very often|almost always|always",
    "never|yearly|once a year|times a year|monthly|once a month|times a month|weekly|once a week|times a week|daily|\
     every day|times a day",
    "terrible|very bad|very poor|bad|poor|below average|fair|average|ok|above average|good|very good|great|excellent",
    "none|very low|low|mild|medium|moderate|high|severe|very high|very severe",
    "not at all|not|not very|not too|not so|not much|a little|slightly|somewhat|some|moderately|fairly|quite|very|a lot|\
     extremely",
    "xs|s|small|m|medium|l|large|xl|extra large|xxl",
    "less than high school|primary|secondary|high school|some college|associate|bachelor|master|graduate|doctorate|phd",
    "first|once|second|twice|third|three times|fourth|four times|fifth|five times",
];
const POSITIVE_TERMS: &str =
    "agree satisfied likely important favorable favourable favorably support happy comfortable easy positive";
const NEGATIVE_TERMS: &str = "disagree dissatisfied unsatisfied unlikely unimportant unfavorable unfavourable unfavorably oppose \
                   unhappy uncomfortable difficult negative";
/// Levels that belong to no scale.
const ABSTENTIONS: &str =
    "don t know|do not know|not sure|unsure|prefer not|not applicable|no answer|no opinion|refused";

impl Factor {
    /// Encodes `cells`. The levels are sorted, numbers by value and then text by name, so that they do not depend on
    /// the order of the rows.
    pub fn new(cells: &TextColumn, format: &NumberFormat) -> Self {
        let mut interner = Interner::default();
        let codes = cells.iter().map(|text| Some(interner.intern(text))).collect();
        let mut factor = Self { codes, levels: interner.names.to_strings() };
        let mut order = factor.merge_misspellings();
        order.retain(|&level| !format.is_missing_category(factor.levels[level].as_bytes()));
        order.sort_unstable_by_key(|&level| &factor.levels[level]);
        sort_ascending(&mut order, |&level| {
            cell::parse_number(factor.levels[level].as_bytes(), b'.').unwrap_or(f64::INFINITY)
        });
        factor.reorder_levels(&order)
    }

    /// Recodes a rare spelling, such as "Oak" or "oak.", as the most frequent one. Returns the levels that remain.
    fn merge_misspellings(&mut self) -> Vec<usize> {
        let level_count = self.levels.len();
        let mut row_counts = vec![0usize; level_count];
        for &code in self.codes.iter().flatten() {
            row_counts[code as usize] += 1;
        }
        let mut folded_spellings = Interner::default();
        // The most frequent level of each folded spelling.
        let mut representatives = Vec::new();
        let mut merged_levels = vec![0; level_count];
        for level in sorted_by(0..level_count, |&level| -(row_counts[level] as f64)) {
            let key = folded_spellings.intern(cell::fold_spelling(&self.levels[level]).as_bytes()) as usize;
            if key == representatives.len() {
                representatives.push(level);
            }
            // Spellings of similar frequency, such as the alleles A and a, stay distinct unless they are equal in NFC.
            let representative = representatives[key];
            let is_rare = 5 * row_counts[level] <= row_counts[representative];
            let is_equivalent =
                || cell::normalise_nfc(&self.levels[level]) == cell::normalise_nfc(&self.levels[representative]);
            let is_merged = level != representative && (is_rare || is_equivalent());
            merged_levels[level] = if is_merged { representative } else { level };
        }
        for code in self.codes.iter_mut().flatten() {
            *code = merged_levels[*code as usize] as u32;
        }
        (0..level_count).filter(|&level| merged_levels[level] == level).collect()
    }

    /// Retains only the levels in `order`, in that order. Rows with other levels become missing.
    pub fn reorder_levels(mut self, order: &[usize]) -> Self {
        let mut new_codes = vec![None; self.levels.len()];
        for (new_code, &level) in (0..).zip(order) {
            new_codes[level] = Some(new_code);
        }
        for code in &mut self.codes {
            *code = code.and_then(|code| new_codes[code as usize]);
        }
        Self { codes: self.codes, levels: order.iter().map(|&level| self.levels[level].clone()).collect() }
    }

    /// Returns the levels from lowest to highest, without abstentions, if they are numeric ranges or lie on one of
    /// [`SCALES`].
    pub fn infer_order(&self) -> Option<Vec<usize>> {
        let phrases: Vec<String> = self.levels.iter().map(|level| normalise_phrase(level)).collect();
        let mut levels = Vec::from_iter(0..self.levels.len());
        levels.retain(|&level| find_scale_rank(ABSTENTIONS, &phrases[level]).is_none());
        let sort_levels = |find_rank: &dyn Fn(usize) -> Option<f64>| {
            let ranked = levels.iter().map(|&level| Some((find_rank(level)?, level))).collect::<Option<Vec<_>>>()?;
            let ranked = sorted_by(ranked, |&(rank, _)| rank);
            let is_scale = ranked.len() >= 3 && ranked.is_sorted_by(|(left, _), (right, _)| left < right);
            is_scale.then(|| ranked.into_iter().map(|(_, level)| level).collect())
        };
        sort_levels(&|level| parse_lower_bound(&self.levels[level]))
            .or_else(|| SCALES.iter().find_map(|scale| sort_levels(&|level| find_scale_rank(scale, &phrases[level]))))
    }

    pub fn into_labels(self) -> Option<Labels> {
        (!self.levels.is_empty()).then_some(Labels { of: self.codes, names: self.levels })
    }
}

/// Rewrites `level` in the tokens that [`SCALES`] use, with a space on both sides of each.
fn normalise_phrase(level: &str) -> String {
    let mut phrase = String::from(" ");
    for token in tokenise_name(level) {
        phrase += match token.as_str() {
            "per" => "a",
            token if is_in_list(token, POSITIVE_TERMS) => "pro",
            token if is_in_list(token, NEGATIVE_TERMS) => "con",
            token => token,
        };
        phrase += " ";
    }
    phrase
}

/// Returns the rank on `scale` of the longest entry that `phrase` contains.
fn find_scale_rank(scale: &str, phrase: &str) -> Option<f64> {
    let matches = scale.split('|').zip(0..).filter(|(entry, _)| phrase.contains(&format!(" {entry} ")));
    matches.max_by_key(|(entry, _)| entry.len()).map(|(_, rank)| f64::from(rank))
}

/// Returns a sort key at the lower bound of a range such as `18-29`, `under 18`, `> 60`, `$25,000 - $49,999` or
/// `1 - Poor`.
fn parse_lower_bound(level: &str) -> Option<f64> {
    let number_offset = level.find(|character: char| character.is_ascii_digit())?;
    let (prefix, rest) = level.split_at(number_offset);
    let number_length = rest.find(|character| !matches!(character, '0'..='9' | '.' | ',')).unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(number_length);
    let value = cell::parse_number(digits.trim_end_matches(['.', ',']).as_bytes(), b'.')?;
    let value = if suffix.starts_with(['k', 'K']) { 1000.0 * value } else { value };
    match normalise_name(prefix).as_str() {
        "" if prefix.contains(['<', '≤']) => Some(value.next_down()),
        "" if prefix.contains('>') => Some(value.next_up()),
        "" => Some(value),
        "under" | "below" | "lessthan" | "fewerthan" | "upto" => Some(value.next_down()),
        "over" | "above" | "morethan" => Some(value.next_up()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sort_levels(levels: &str) -> Option<String> {
        let factor = Factor::new(&levels.split('|').collect(), &NumberFormat::default());
        factor.infer_order().map(|order| factor.reorder_levels(&order).levels.join("|"))
    }

    #[test]
    fn levels_on_a_scale_are_sorted() {
        for scale in [
            "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly Agree",
            "Very dissatisfied|Somewhat dissatisfied|Somewhat satisfied|Very satisfied",
            "No, not rude at all|Yes, somewhat rude|Yes, very rude",
            "Never|Once a year or less|A few times per month|Every day",
            "None|Low|Medium|High",
            "Under 18|18-29|30-60|> 60",
            "$0 - $24,999|$25,000 - $99,999|150000",
        ] {
            assert_eq!(sort_levels(scale).as_deref(), Some(scale));
        }
        assert_eq!(sort_levels("Often|Don't know|Never|NA|Rarely").unwrap(), "Never|Rarely|Often");
    }

    #[test]
    fn a_rare_spelling_is_merged_into_the_frequent_one() {
        let list_levels = |cells: String| Factor::new(&cells.split('|').collect(), &NumberFormat::default()).levels;
        assert_eq!(list_levels("oak|".repeat(9) + "Oak|oak.|ｏａｋ|elm"), ["elm", "oak"]);
        assert_eq!(list_levels("A|a|".repeat(9) + "A"), ["A", "a"]);
        assert_eq!(list_levels("h\u{ea}tre|he\u{302}tre|".repeat(9) + "h\u{ea}tre"), ["hêtre"]);
    }

    #[test]
    fn other_levels_have_no_order() {
        for levels in ["red|green|blue", "low|high", "Room 1|Room 2|Room 3", "good|bad|ugly"] {
            assert_eq!(sort_levels(levels), None, "{levels}");
        }
    }
}
