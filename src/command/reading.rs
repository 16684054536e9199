//! The file to read, and the flags that say how.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::data::{
    Categories, ColumnRole, DataFile, Decimal, Format, Header, LabelFile, Matrix, ReadOptions, Role, Separator, Source,
    limits,
};
use crate::{Error, Result};
use clap::Args;

const HEADING: &str = "Reading (a COLUMN is a name, or a number from 1; the rest is guessed)";

#[derive(Args)]
pub struct ReadingFlags {
    /// A table, a graph or a matrix: CSV, .xlsx, .npy, ARFF, GraphML, GML, GEXF, Pajek, Matrix Market and more; - is standard input
    pub file: PathBuf,
    /// The rows are edges
    #[arg(long, help_heading = HEADING)]
    edges: bool,
    /// The rows are points, whatever the header says
    #[arg(long, help_heading = HEADING, conflicts_with = "edges")]
    table: bool,
    /// What the cells of a square table mean
    #[arg(long, help_heading = HEADING, default_value = "auto", conflicts_with = "edges")]
    matrix: Matrix,
    /// The columns are the points
    #[arg(long, help_heading = HEADING)]
    transpose: bool,
    /// A workbook's sheet, by name or number
    #[arg(long, help_heading = HEADING, value_name = "SHEET")]
    sheet: Option<String>,
    /// What separates the cells
    #[arg(long, help_heading = HEADING, default_value = "auto")]
    separator: Separator,
    /// The lines to skip above the header; no others are then skipped there
    #[arg(long, help_heading = HEADING, value_name = "N")]
    skip: Option<u32>,
    /// The lines to skip at the end; no row is then taken for a note or a total
    #[arg(long, help_heading = HEADING, value_name = "N")]
    skip_footer: Option<u32>,
    /// Whether the first row names the columns
    #[arg(long, help_heading = HEADING, default_value = "auto")]
    header: Header,
    /// The decimal mark
    #[arg(long, help_heading = HEADING, default_value = "auto")]
    decimal: Decimal,
    /// A cell that means "no value", such as -999; may be repeated
    #[arg(long, help_heading = HEADING, value_name = "CODE", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// A table of labels or other columns, joined by id or else by order
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// The known classes, for scoring only
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    label: Option<String>,
    /// The rows' names
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    id: Option<String>,
    /// A column to measure; may be repeated
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    feature: Vec<String>,
    /// Whether columns of text are features
    #[arg(long, help_heading = HEADING, default_value = "auto", default_missing_value = "yes", num_args = 0..=1)]
    categories: Categories,
    /// A column to measure as a category; may be repeated
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    category: Vec<String>,
    /// A column of answers on a scale, with their order if need be, as in size=S|M|L; may be repeated
    #[arg(long, help_heading = HEADING, value_name = "COLUMN[=ORDER]")]
    ordered: Vec<String>,
    /// A column to leave out; may be repeated
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// Where to draw the rows
    #[arg(long, help_heading = HEADING, value_names = ["X", "Y"], num_args = 2)]
    position: Vec<String>,
    /// One endpoint of each edge
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    source: Option<String>,
    /// The other endpoint
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    target: Option<String>,
    /// The edges' weights
    #[arg(long, help_heading = HEADING, value_name = "COLUMN")]
    weight: Option<String>,
    /// Every edge weighs 1
    #[arg(long, help_heading = HEADING, conflicts_with = "weight")]
    unweighted: bool,
}

impl ReadingFlags {
    /// Reads the file's bytes, and attaches the flags as its options.
    pub fn open_source(&self) -> Result<Source> {
        if is_dash(&self.file) && self.labels.as_deref().is_some_and(is_dash) {
            return Err(Error::Parameter("Standard input can be the data or the labels, but not both.".into()));
        }
        let explicit_roles = [
            (self.label.as_slice(), Role::Label),
            (self.id.as_slice(), Role::Id),
            (&self.feature, Role::Feature),
            (&self.category, Role::Category),
            (&self.ignore, Role::Ignored),
            (&self.position, Role::Position),
            (self.source.as_slice(), Role::Source),
            (self.target.as_slice(), Role::Target),
            (self.weight.as_slice(), Role::Weight),
        ];
        let roles = explicit_roles
            .into_iter()
            .flat_map(|(columns, role)| columns.iter().map(move |column| ColumnRole::new(column, role)))
            .chain(self.ordered.iter().map(|flag| parse_ordered_flag(flag)))
            .collect();
        let format = match (self.edges, self.table) {
            (true, _) => Format::Edges,
            (_, true) => Format::Table,
            _ => Format::Auto,
        };
        let labels = self.labels.as_ref().map(|path| open_file(path, ReadOptions::default())).transpose()?;
        let options = ReadOptions {
            format,
            header: self.header,
            decimal: self.decimal,
            roles,
            separator: self.separator,
            sheet: self.sheet.clone(),
            skip: self.skip,
            skip_footer: self.skip_footer,
            transpose: self.transpose,
            missing: self.missing.clone(),
            unweighted: self.unweighted,
            already_scaled: false,
            matrix: self.matrix,
            categories: self.categories,
            labels: labels.map(|DataFile { name, bytes, .. }| LabelFile { name, bytes }),
        };
        open_file(&self.file, options).map(Source::File)
    }

    /// The files that are read, which no result may overwrite.
    pub fn input_paths(&self) -> Vec<&Path> {
        [&self.file].into_iter().chain(&self.labels).map(PathBuf::as_path).collect()
    }
}

/// Returns whether `path` denotes standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Reads at most `max_bytes` from standard input.
pub fn read_stdin(max_bytes: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = std::io::stdin().take(max_bytes).read_to_end(&mut bytes);
    result.map(|_| bytes).map_err(|cause| Error::Data(format!("Cannot read standard input: {cause}.")))
}

fn open_file(path: &Path, options: ReadOptions) -> Result<DataFile> {
    if !is_dash(path) {
        return DataFile::open(path, options);
    }
    let bytes = read_stdin(limits::BYTES + 1)?;
    limits::check_byte_count(bytes.len() as u64)?;
    Ok(DataFile { name: "standard input".into(), bytes: bytes.into(), options })
}

/// Parses the value of `--ordered size` or `--ordered size=S|M|L`.
fn parse_ordered_flag(flag: &str) -> ColumnRole {
    let Some((column, levels)) = flag.split_once('=') else { return ColumnRole::new(flag, Role::Ordered) };
    let separator = if levels.contains('|') { '|' } else { ',' };
    ColumnRole { order: levels.split(separator).map(String::from).collect(), ..ColumnRole::new(column, Role::Ordered) }
}
