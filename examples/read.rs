//! Reads a file and prints how it was interpreted: `cargo run --example read FILE`.

use dirichlet_densifier::data::{DataFile, ReadOptions};
use dirichlet_densifier::{Progress, data};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("Usage: read FILE")?;
    let file = DataFile::open(path.as_ref(), ReadOptions::default())?;
    let dataset = data::read(file.bytes, &file.options, Progress::NONE)?;
    println!("{}", dataset.notes.join(" "));
    Ok(())
}
