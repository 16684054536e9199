//! How queries and their results name the vertices: by their ids where the data has any, and otherwise by row.

use crate::data::Dataset;
use crate::{Error, Result, export};
use clap::Args;

use super::reading::ReadingFlags;
use super::report::print_note;
use super::status::PROGRESS;

#[derive(Args)]
pub struct NamingFlags {
    /// Name the vertices by their rows, counted from 0, even if they have ids
    #[arg(long)]
    rows: bool,
}

impl NamingFlags {
    /// Reads the data, and with `--rows` discards its ids.
    pub fn load_dataset(&self, reading: &ReadingFlags) -> Result<Dataset> {
        let mut dataset = reading.open_source()?.load(PROGRESS)?;
        for note in &dataset.notes {
            print_note(note);
        }
        if self.rows {
            dataset.ids = None;
        } else if dataset.ids.is_some() && export::get_unique_ids(&dataset).is_none() {
            print_note("Some ids are empty or repeat, so lists name the rows by their numbers, counted from 0.");
        }
        Ok(dataset)
    }
}

/// Returns the vertex that `name` identifies. An unknown id is never retried as a row index.
pub fn find_vertex(dataset: &Dataset, name: &str) -> Result<usize> {
    let Some(ids) = &dataset.ids else {
        return name.parse().ok().and_then(|row| dataset.vertex_of(row)).ok_or_else(|| {
            let row_count = dataset.to_table().row_count();
            Error::Data(format!(
                "There is no row “{name}” with measurements: the table has {row_count}, counted from 0."
            ))
        });
    };
    let mut matches = (0..ids.len()).filter(|&vertex| ids[vertex] == name);
    let problem = match (matches.next(), matches.next()) {
        (Some(vertex), None) => return Ok(vertex),
        (None, _) if dataset.uses_vertex_ids() => {
            return Err(Error::Data(format!("The graph has no vertex “{name}”.")));
        }
        (None, _) => "No row with measurements has",
        (Some(_), Some(_)) => "Several rows have",
    };
    Err(Error::Data(format!("{problem} the id “{name}”. To give rows by their numbers from 0, add --rows.")))
}
