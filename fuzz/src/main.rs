//! One libFuzzer target for every parser. `FUZZ_PARSER` selects the parser: see the README.

#![no_main]

mod data_file;
mod experiment;

use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_target};

/// Passes an input to one parser and checks the result. It rejects inputs that would not reach that parser.
type Harness = fn(&[u8]) -> Corpus;

const HARNESSES: [(&str, Harness); 13] = [
    ("delimited", data_file::fuzz_delimited),
    ("aligned", data_file::fuzz_aligned),
    ("edges", data_file::fuzz_edge_list),
    ("arff", |input| data_file::fuzz_format(input, "@relation")),
    ("gml", data_file::fuzz_gml),
    ("graphml", |input| data_file::fuzz_format(input, "<graphml")),
    ("gexf", |input| data_file::fuzz_format(input, "<gexf")),
    ("pajek", |input| data_file::fuzz_sized_format(input, "*vertices")),
    ("matrix-market", |input| data_file::fuzz_sized_format(input, "%matrixmarket")),
    ("npy", |input| data_file::fuzz_format(input, "numpy")),
    ("vectors", data_file::fuzz_vectors),
    ("experiment", experiment::fuzz_file),
    ("link", experiment::fuzz_link),
];

static SELECTED_HARNESS: LazyLock<Harness> = LazyLock::new(|| {
    let requested = std::env::var("FUZZ_PARSER").unwrap_or_default();
    let Some((_, harness)) = HARNESSES.into_iter().find(|(name, _)| *name == requested) else {
        let names = HARNESSES.map(|(name, _)| name).join(", ");
        eprintln!("FUZZ_PARSER is {requested:?}, but must be one of {names}.");
        std::process::exit(2);
    };
    harness
});

fuzz_target!(|input: &[u8]| -> Corpus { SELECTED_HARNESS(input) });
