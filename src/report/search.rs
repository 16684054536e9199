//! Text search over the rows of a table.

use crate::data::{Dataset, Role};
use crate::sorting::sorted_by;

/// The base letter of each lower-case Latin letter from U+00E0 and from U+1E00, or a full stop. A library's tables for
/// Unicode normalisation would add tens of kilobytes to the page.
const LATIN_BASES: &[u8] = b"\
    aaaaaa.ceeeeiiii.nooooo.ouuuuy.y.a.a.a.c.c.c.c.d.d.e.e.e.e.e.g.g.g.g.h.h.i.i.i.i.i...j.k..l.l.l.\
    ..l.n.n.n....o.o.o...r.r.r.s.s.s.s.t.t.t.u.u.u.u.u.u.w.y..z.z.z.................................\
    .o..............u.............................a.i.o.u.u.u.u.u..a.a.....g.k.o.o..j....g...n.a....\
    .a.a.e.e.i.i.o.o.r.r.u.u.s.t...h.......a.e.o.o.o.o.y";
const LATIN_ADDITIONAL_BASES: &[u8] = b"\
    .a.b.b.b.c.d.d.d.d.d.e.e.e.e.e.f.g.h.h.h.h.h.i.i.k.k.k.l.l.l.l.m.m.m.n.n.n.n.o.o.o.o.p.p.r.r.r.r\
    .s.s.s.s.s.t.t.t.t.u.u.u.u.u.v.v.w.w.w.w.w.x.x.y.z.z.zhtwy.......a.a.a.a.a.a.a.a.a.a.a.a.e.e.e.e\
    .e.e.e.e.i.i.o.o.o.o.o.o.o.o.o.o.o.o.u.u.u.u.u.u.u.y.y.y.y";

/// Converts `text` to lower case without accents.
fn fold_text(text: &str) -> String {
    let remove_accent = |letter: char| {
        let base = match letter as usize {
            0x300..0x370 => return None,
            code @ 0x1E00.. => LATIN_ADDITIONAL_BASES.get(code - 0x1E00),
            code @ 0xE0.. => LATIN_BASES.get(code - 0xE0),
            _ => None,
        };
        Some(base.filter(|&&base| base != b'.').map_or(letter, |&base| base.into()))
    };
    text.to_lowercase().chars().filter_map(remove_accent).collect()
}

/// Tests whether `text` contains `query`, as [`search_rows`] does for a cell.
#[cfg(feature = "web")]
pub fn contains_query(text: &str, query: &str) -> bool {
    fold_text(text).contains(&fold_text(query))
}

/// How a cell matches a query, from the best match to the worst.
#[derive(Clone, Copy)]
enum CellMatch {
    Exact,
    Substring,
}

/// Returns the rows that contain `query` in a cell, ignoring case and accents. Exact matches precede substring matches, and within
/// each, matches in the id come first. Without ids, a row's index counts as its id. Numeric arrays are not searched.
pub fn search_rows(dataset: &Dataset, query: &str) -> Vec<u32> {
    let table = dataset.to_table();
    let query = fold_text(query.trim());
    let columns = table.list_text_columns();
    let queried_row = query.trim_start_matches("point ").parse::<usize>().ok().filter(|_| dataset.ids.is_none());
    let rank_cell = |(&column, cell): (&usize, &[u8])| {
        let cell_match = match_cell(cell.trim_ascii(), &query)?;
        let is_id = table.columns()[column].role == Role::Id;
        Some(2 * cell_match as u8 + u8::from(!is_id))
    };
    let mut ranked_rows = Vec::new();
    table.for_each_raw_row(0..table.row_count(), &columns, &mut |row, cells| {
        let best_rank =
            if queried_row == Some(row) { Some(0) } else { columns.iter().zip(cells).filter_map(rank_cell).min() };
        if let Some(rank) = best_rank {
            ranked_rows.push((rank, row as u32));
        }
    });
    sorted_by(ranked_rows, |&(rank, _)| rank.into()).into_iter().map(|(_, row)| row).collect()
}

/// Compares `cell` with `query`, which must be folded. Returns `None` if `cell` does not contain it.
fn match_cell(cell: &[u8], query: &str) -> Option<CellMatch> {
    let classify_match = |length: usize| if length == query.len() { CellMatch::Exact } else { CellMatch::Substring };
    if !cell.is_ascii() {
        let text = fold_text(&String::from_utf8_lossy(cell));
        return text.contains(query).then(|| classify_match(text.len()));
    }
    let contains_query =
        query.is_empty() || cell.windows(query.len()).any(|window| window.eq_ignore_ascii_case(query.as_bytes()));
    contains_query.then(|| classify_match(cell.len()))
}
