//! Round trips: a random table or edge list that is written in a random dialect is read back unchanged.

use super::*;
use crate::random::Random;

const SEPARATORS: [&str; 6] = [",", ";", "\t", "|", " ", "   "];

fn pick_random<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.next_index(choices.len())]
}

/// Serialises `rows` with a random line ending, quoting, title, blank lines, encoding and compression.
fn write_in_random_dialect(random: &mut Random, rows: &[Vec<String>], separator: &str) -> Vec<u8> {
    let line_ending = pick_random(random, &["\n", "\r\n", "\r"]);
    let always_quotes = random.next_index(4) == 0;
    let mut text = pick_random(random, &["", "", "# exported today\n", "Survey\n\n"]).replace('\n', line_ending);
    let trailing_separator = if separator.trim().is_empty() || random.next_index(4) > 0 { "" } else { separator };
    let quote_cell = |cell: &String| {
        let is_quoted = always_quotes || cell.contains(['"', ' ']) || cell.contains(&separator[..1]);
        if is_quoted { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.clone() }
    };
    for row in rows {
        let cells: Vec<String> = row.iter().map(quote_cell).collect();
        text += &format!("{}{trailing_separator}{line_ending}", cells.join(separator));
        if random.next_index(20) == 0 {
            text += line_ending;
        }
    }
    let text_with_mark = format!("\u{feff}{text}");
    let bytes = match random.next_index(6) {
        0 => text_with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => text_with_mark.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => text_with_mark.into_bytes(),
        _ => text.into_bytes(),
    };
    if random.next_index(5) == 0 { compress_gzip(&bytes) } else { bytes }
}

/// Returns the text of `file`, for failure messages.
fn decode_file(file: &[u8]) -> String {
    let bytes = unpack::decompress_gzip(&file.into(), Progress::NONE).unwrap();
    String::from_utf8_lossy(&unpack::decode_text(&bytes).unwrap()).into_owned()
}

#[test]
fn tables_round_trip() {
    const CLASSES: [&str; 3] = ["oak", "red élm", "a, \"b\"; c"];
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let row_count = 10 + random.next_index(30);
        let dims = 2 + random.next_index(5);
        let decimal_mark = pick_random(random, &[".", ","]);
        let notation = random.next_index(3);
        let scale = pick_random(random, &[1e-3, 1.0, 1e4]);
        let has_id = random.next_index(2) == 0;
        let has_label = random.next_index(2) == 0;
        let has_header = random.next_index(4) > 0;

        let mut header = Vec::from_iter(has_id.then(|| pick_random(random, &["id", "Nummer", "index"]).to_string()));
        header.extend((0..dims).map(|column| format!("size {column}")));
        header.extend(has_label.then(|| "sort".into()));
        let mut rows = Vec::from_iter(has_header.then_some(header));
        let mut expected = Vec::new();
        for row_index in 0..row_count {
            let mut row = Vec::from_iter(has_id.then(|| (row_index + 1).to_string()));
            for _ in 0..dims {
                let value = scale * random.next_normal();
                let text = match notation {
                    0 => format!("{value}"),
                    1 => format!("{value:.6}"),
                    _ => format!("{value:.4E}"),
                };
                expected.push(text.parse::<f64>().unwrap());
                row.push(text.replace('.', decimal_mark));
            }
            row.extend(has_label.then(|| CLASSES[row_index % 3].into()));
            rows.push(row);
        }
        let separator = pick_random(random, &SEPARATORS);
        let file = write_in_random_dialect(random, &rows, separator);

        let context = format!("seed {seed}\n{}", decode_file(&file));
        let dataset = try_read(&file, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error} {context}"));
        assert_eq!(dataset.points().unwrap().values(), expected, "{context}");
        assert_eq!(dataset.ids.is_some(), has_id, "{context}");
        let third_label = dataset.labels.as_ref().map(|labels| labels.name(2).unwrap());
        assert_eq!(third_label, has_label.then_some(CLASSES[2]), "{context}");
    }
}

#[test]
fn edge_lists_round_trip() {
    for seed in 0..1000 {
        let random = &mut Random::new(seed);
        let edge_count = 2 + random.next_index(30);
        let is_weighted = random.next_index(2) == 0;
        let has_header = random.next_index(2) == 0;
        let id_prefix = pick_random(random, &["", "00", "v", "Room "]);
        let decimal_mark = pick_random(random, &[".", ","]);

        let column_count = 2 + usize::from(is_weighted);
        let header = ["From", "To", "Weight"].map(String::from);
        let mut rows = Vec::from_iter(has_header.then(|| header[..column_count].to_vec()));
        let mut edges = Vec::new();
        // In a tree that grows by one vertex per line, the vertices first appear in the order of their indices.
        for b in 1..=edge_count {
            let a = random.next_index(b);
            let weight = if is_weighted { random.next_uniform() } else { 1.0 };
            let weight_text = weight.to_string().replace('.', decimal_mark);
            rows.push([format!("{id_prefix}{a}"), format!("{id_prefix}{b}"), weight_text][..column_count].to_vec());
            edges.push((a as u32, b as u32, weight));
        }
        let separator = pick_random(random, &SEPARATORS);
        let file = write_in_random_dialect(random, &rows, separator);

        let context = format!("seed {seed}\n{}", decode_file(&file));
        let format = if has_header { Format::Auto } else { Format::Edges };
        let options = ReadOptions { format, ..ReadOptions::default() };
        let dataset = try_read(&file, &options).unwrap_or_else(|error| panic!("{error} {context}"));
        let expected = crate::Graph::new(edge_count + 1, edges).unwrap();
        let is_equal = matches!(&dataset.input, Input::Graph(graph) if **graph == expected);
        assert!(is_equal, "{:?} {context}", dataset.notes);
    }
}
