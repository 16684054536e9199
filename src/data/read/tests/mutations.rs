//! A mutated file is either rejected or read into a consistent data set, and nothing panics. `fuzz/` searches for
//! longer.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::formats::{SAMPLES, create_zip, read_zip_entries};
use super::*;
use crate::test_config::create_proptest_config;

/// The number of mutants of each format that declares itself. Delimited text has far more seeds, and gets more.
const CASES_PER_FORMAT: u32 = 600;

/// Tokens that are inserted, and that replace one another.
const PUNCTUATION: [&str; 16] =
    [",", ";", "\t", " ", "   ", "|", "\n", "\r", "\"", "\\", "#", "# ", "%", "-", ".", "0"];
/// Tokens that are only inserted.
#[rustfmt::skip]
const KEYWORDS: [&str; 28] = [
    "1e308", "-1e308", "NA", "é", "\u{feff}", "\0", "{", "}", "id", "label", "source,target", "Total", "sep=",
    "layout_x,layout_y", "[", "]", "<", ">", "&", "'", ":", "99999999999", "\n*Matrix\n", "\n*Vertices 3 1\n",
    "\n*Partition\n", "\n*Arcslist\n", "<node id=\"x\"/>", "\n@data\n",
];

#[derive(Debug, Clone)]
enum Mutation {
    Insert { position: Index, token: &'static str },
    SetByte { position: Index, byte: u8 },
    Delete { position: Index, length: usize },
    Duplicate { position: Index, length: usize },
    Truncate { position: Index },
    ReplaceAll { from: &'static str, to: &'static str },
}

impl Mutation {
    fn apply_to(&self, file: &mut Vec<u8>) {
        let file_len = file.len();
        let find_range = |position: Index, length: usize| {
            let start = position.index(file_len + 1);
            start..file_len.min(start + length)
        };
        match *self {
            Self::Insert { position, token } => _ = file.splice(find_range(position, 0), token.bytes()),
            Self::SetByte { position, byte } => _ = file.splice(find_range(position, 1), [byte]),
            Self::Delete { position, length } => _ = file.drain(find_range(position, length)),
            Self::Duplicate { position, length } => {
                let range = find_range(position, length);
                file.splice(range.start..range.start, file[range].to_vec());
            }
            Self::Truncate { position } => file.truncate(position.index(file_len + 1)),
            Self::ReplaceAll { from, to } => *file = String::from_utf8_lossy(file).replace(from, to).into_bytes(),
        }
    }
}

fn generate_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    let position = any::<Index>;
    let length = || (0..8u32).prop_map(|exponent| 1usize << exponent);
    let punctuation = || select(&PUNCTUATION[..]);
    let token = select([&PUNCTUATION[..], &KEYWORDS].concat());
    let mutation = prop_oneof![
        3 => (position(), token).prop_map(|(position, token)| Mutation::Insert { position, token }),
        2 => (position(), any::<u8>()).prop_map(|(position, byte)| Mutation::SetByte { position, byte }),
        1 => (position(), length()).prop_map(|(position, length)| Mutation::Delete { position, length }),
        1 => (position(), length()).prop_map(|(position, length)| Mutation::Duplicate { position, length }),
        1 => position().prop_map(|position| Mutation::Truncate { position }),
        1 => (punctuation(), punctuation()).prop_map(|(from, to)| Mutation::ReplaceAll { from, to }),
    ]
    .boxed();
    // A long sequence nearly always breaks a strict format, so half of the mutants have a single mutation.
    prop_oneof![vec(mutation.clone(), 1), vec(mutation, 2..=6)]
}

/// Generates `default` four times in five, and otherwise one of `alternatives`. It shrinks to `default`.
fn generate_mostly<T: Clone + std::fmt::Debug + 'static>(default: T, alternatives: Vec<T>) -> BoxedStrategy<T> {
    prop_oneof![4 => Just(default), 1 => select(alternatives)].boxed()
}

fn generate_column_role() -> impl Strategy<Value = ColumnRole> {
    use Role::*;
    let role = select(&[Feature, Category, Ordered, Label, Id, Position, Source, Weight, Ignored][..]);
    (1..=4u32, role).prop_map(|(number, role)| ColumnRole::new(number.to_string(), role))
}

prop_compose! {
    fn generate_explicit_options()(
        format in generate_mostly(Format::Auto, vec![Format::Table, Format::Edges]),
        header in generate_mostly(Header::Auto, vec![Header::Yes, Header::No]),
        decimal in generate_mostly(Decimal::Auto, vec![Decimal::Point, Decimal::Comma]),
        roles in prop_oneof![2 => Just(Vec::new()), 1 => vec(generate_column_role(), 1..=2)],
        separator in generate_mostly(Separator::Auto, vec![Separator::Space, Separator::Semicolon]),
        skip in generate_mostly(None, vec![Some(0), Some(2), Some(9000)]),
        skip_footer in generate_mostly(None, vec![Some(0), Some(2), Some(9000)]),
        transpose in generate_mostly(false, vec![true]),
        missing in generate_mostly(vec![], vec![vec!["0".to_string()], vec!["oak".into(), "2.9".into()]]),
        unweighted in generate_mostly(false, vec![true]),
        matrix in generate_mostly(
            Matrix::Auto,
            vec![Matrix::None, Matrix::Adjacency, Matrix::Similarity, Matrix::Distance],
        ),
        categories in generate_mostly(Categories::Auto, vec![Categories::Yes, Categories::No]),
    ) -> ReadOptions {
        ReadOptions {
            format, header, decimal, roles, separator, skip, skip_footer, transpose, missing, unweighted, matrix,
            categories,
            ..ReadOptions::default()
        }
    }
}

/// The file from which labels are joined.
#[derive(Debug, Clone)]
enum LabelSource {
    None,
    Mutant,
    Seed(Index),
}

/// Asserts that `dataset` has one label, id, position and row for each vertex.
fn assert_consistent(dataset: &Dataset) {
    let vertex_count = dataset.input.vertex_count();
    let table = dataset.to_table();
    assert!(dataset.labels.iter().all(|labels| labels.of.len() == vertex_count));
    assert!(dataset.ids.iter().all(|ids| ids.len() == vertex_count));
    if let Some(positions) = &dataset.positions {
        assert_eq!(positions.len(), vertex_count);
        assert!(positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
    }
    assert!((0..table.row_count()).filter_map(|row| dataset.vertex_of(row)).eq(0..vertex_count));
    assert_eq!(table.read_row(table.row_count() - 1).len(), table.columns().len());
}

/// Asserts that the exported `nodes.csv` has a record for each row of `dataset`.
#[cfg(any(feature = "cli", feature = "web"))]
fn assert_exports_every_row(dataset: &Dataset) {
    let table = dataset.to_table();
    let clustering = crate::export::tests::build_alternating_clustering(dataset.input.vertex_count());
    let mut output = Vec::new();
    crate::export::write_nodes(dataset, &clustering, &Default::default(), &[], &mut output).unwrap();
    let mut reader = csv::ReaderBuilder::new().delimiter(table.style.separator).from_reader(&output[..]);
    assert_eq!(reader.byte_records().map(csv::Result::unwrap).count(), table.row_count());
}

/// Reads `file`. Returns the name of the format that it was parsed as, if it declares one, and the result.
fn read_with_format(file: &[u8], options: &ReadOptions) -> (Option<String>, Result<Dataset>) {
    let mut preview = Preview::default();
    let result = read_with_preview(&file.into(), options, Progress::NONE, &mut preview);
    (preview.format, result)
}

/// Loads the small fixtures and the samples that are parsed as `format`, where `None` is delimited text.
fn load_seeds(format: Option<&str>) -> Vec<Vec<u8>> {
    let mut seeds: Vec<Vec<u8>> = SAMPLES.iter().map(|&(file, _)| file.into()).collect();
    seeds.push(b"   top speed  kind\n0      1.500   a b\n1                c\n2      0.125     d\n".into());
    seeds.push(tables::build_npy("<f2", "True", "(4, 2, 1)", &[60; 16]));
    for directory in ["", "kinds", "formats"] {
        let path = format!("{}/tests/fixtures/inputs/{directory}", env!("CARGO_MANIFEST_DIR"));
        let entries = std::fs::read_dir(path).unwrap();
        seeds.extend(entries.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok()));
    }
    seeds.retain(|file| file.len() < 8000 && read_with_format(file, &ReadOptions::default()).0.as_deref() == format);
    // The order of directory entries depends on the file system.
    seeds.sort();
    assert!(!seeds.is_empty(), "no seed is parsed as {format:?}");
    seeds
}

/// The fractions of the mutants that passed each stage. Only mutants that differ from their seed and are read with the
/// default options count, since random options reject many valid files.
#[derive(Debug)]
struct Coverage {
    /// They were passed to the parser of their seed's format.
    recognised: f64,
    /// They were also read without an error.
    parsed: f64,
}

/// Checks `case_count` mutants of `seeds`. `build_file` turns a mutant, and the index of its seed, into a file in
/// `format`.
fn check_mutants(
    format: Option<&str>,
    seeds: &[Vec<u8>],
    case_count: u32,
    build_file: impl Fn(usize, Vec<u8>) -> Vec<u8>,
) -> Coverage {
    let options = prop_oneof![Just(ReadOptions::default()), generate_explicit_options()];
    let label_source = prop_oneof![
        8 => Just(LabelSource::None),
        1 => Just(LabelSource::Mutant),
        1 => any::<Index>().prop_map(LabelSource::Seed),
    ];
    let label_seeds = load_seeds(None);
    let cases = (0..seeds.len(), generate_mutations(), options, label_source);
    let mutant_count = Cell::new(0);
    let recognised_count = Cell::new(0);
    let parsed_count = Cell::new(0);

    let mut runner = TestRunner::new(create_proptest_config(case_count));
    let result = runner.run(&cases, |(seed_index, mutations, mut options, label_source)| {
        let mut mutant = seeds[seed_index].clone();
        for mutation in &mutations {
            mutation.apply_to(&mut mutant);
        }
        let is_changed = mutant != seeds[seed_index];
        let file = build_file(seed_index, mutant);
        let label_bytes = match label_source {
            LabelSource::None => None,
            LabelSource::Mutant => Some(&file),
            LabelSource::Seed(index) => Some(index.get(&label_seeds)),
        };
        options.labels = label_bytes.map(|bytes| LabelFile { name: "labels".into(), bytes: bytes.clone().into() });

        let (actual_format, result) = read_with_format(&file, &options);
        if let Ok(dataset) = &result {
            assert_consistent(dataset);
            #[cfg(any(feature = "cli", feature = "web"))]
            assert_exports_every_row(dataset);
        }
        let is_counted = is_changed && options == ReadOptions::default();
        let is_recognised = is_counted && actual_format.as_deref() == format;
        mutant_count.update(|count| count + u32::from(is_counted));
        recognised_count.update(|count| count + u32::from(is_recognised));
        parsed_count.update(|count| count + u32::from(is_recognised && result.is_ok()));
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{format:?}: {error}"));
    let to_fraction = |count: Cell<u32>| f64::from(count.get()) / f64::from(mutant_count.get());
    Coverage { recognised: to_fraction(recognised_count), parsed: to_fraction(parsed_count) }
}

#[track_caller]
fn assert_exercises_parser(format_name: &str, coverage: &Coverage) {
    assert!(coverage.recognised >= 0.4 && coverage.parsed >= 0.1, "{format_name}: {coverage:?}");
}

#[test]
fn mutants_of_delimited_text_are_read_or_rejected() {
    let coverage = check_mutants(None, &load_seeds(None), 8 * CASES_PER_FORMAT, |_, mutant| mutant);
    assert_exercises_parser("delimited text", &coverage);
}

#[test]
fn mutants_of_each_declared_format_are_read_or_rejected() {
    for name in ["GraphML", "GEXF", "GML", "Pajek", "Matrix Market", "ARFF", "word2vec", "LIBSVM", "NumPy"] {
        let coverage = check_mutants(Some(name), &load_seeds(Some(name)), CASES_PER_FORMAT, |_, mutant| mutant);
        assert_exercises_parser(name, &coverage);
    }
}

#[test]
fn mutants_of_a_workbooks_xml_are_read_or_rejected() {
    let entries = read_zip_entries(&load_fixture("formats/trees.xlsx"));
    // These entries are parsed for every sheet, or hold the sheet with the data.
    let names = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/worksheets/sheet2.xml"];
    let seeds = names.map(|name| entries[name].clone());
    // The archive is written anew around the mutant, so that its checksums are valid.
    let coverage = check_mutants(Some("Excel"), &seeds, CASES_PER_FORMAT, |seed_index, mutant| {
        let mut entries = entries.clone();
        entries.insert(names[seed_index].into(), mutant);
        create_zip(&entries)
    });
    assert_exercises_parser("Excel", &coverage);
}

#[test]
fn mutants_of_a_zip_or_gzip_container_are_read_or_rejected() {
    // The checksums reject nearly all of these, so no coverage of a parser is required.
    let seeds = [load_fixture("formats/trees.xlsx"), compress_gzip(&load_fixture("trees.csv"))];
    check_mutants(None, &seeds, CASES_PER_FORMAT, |_, mutant| mutant);
}
