//! Formatting of counts and names for notes and error messages.

use super::cell;
use crate::error::format_count;

/// The maximum number of characters between the quotes of [`quote_text`].
const MAX_QUOTE_LENGTH: usize = 28;
/// The length in characters at which [`format_list`] stops adding names.
const MAX_LIST_LENGTH: usize = 50;

/// Formats `count` with the singular or plural of `noun`: "1 row", "2,000 rows".
pub fn format_quantity(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "vertex") => format!("{} vertices", format_count(count)),
        _ => format!("{} {noun}s", format_count(count)),
    }
}

/// Puts `text` in quotes, truncated and with spaces for its control characters.
pub fn quote_text(text: impl AsRef<[u8]>) -> String {
    let text = cell::to_display_string(text.as_ref());
    let replace_control = |character: char| if character.is_control() { ' ' } else { character };
    let prefix: String = text.chars().take(MAX_QUOTE_LENGTH).map(replace_control).collect();
    let ellipsis = if text.chars().nth(MAX_QUOTE_LENGTH).is_some() { "…" } else { "" };
    format!("“{prefix}{ellipsis}”")
}

/// Lists the first few `names` in quotes, followed by the count of the remaining ones.
pub fn format_list(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut names = names.into_iter();
    let mut list = String::new();
    while list.chars().count() < MAX_LIST_LENGTH
        && let Some(name) = names.next()
    {
        list += if list.is_empty() { "" } else { ", " };
        list += &quote_text(name);
    }
    match names.count() {
        0 => list,
        remaining_count => format!("{list} and {} more", format_count(remaining_count)),
    }
}

/// Capitalises the first character of `text`, which must be ASCII.
pub fn capitalise_first(text: &str) -> String {
    text[..1].to_ascii_uppercase() + &text[1..]
}
