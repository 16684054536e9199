//! `cargo run --release --example recall FILE`: the fraction of the true neighbours that the default search finds.

use dirichlet_densifier::parameters::{Method, Search};
use dirichlet_densifier::{Parameters, Pipeline, Progress, data};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args().nth(1).ok_or("Usage: recall FILE")?;
    let dataset = data::read(std::fs::read(file)?, &Default::default(), Progress::NONE)?;
    let mut pipeline = Pipeline::new(dataset.input);
    let mut find_neighbours = |search| -> Result<_, Box<dyn std::error::Error>> {
        let outcome =
            pipeline.run(&Parameters { search, method: Method::None, ..Parameters::default() }, Progress::NONE)?;
        Ok(outcome.neighbourhood.ok_or("An edge list has no neighbour search.")?.neighbours)
    };
    let approximate = find_neighbours(Search::Auto)?;
    let exact = find_neighbours(Search::Exact)?;
    let mut match_count = 0;
    for (actual, expected) in approximate.indices.chunks(approximate.k).zip(exact.indices.chunks(exact.k)) {
        match_count += actual.iter().filter(|index| expected.contains(index)).count();
    }
    println!("{}", match_count as f64 / exact.indices.len() as f64);
    Ok(())
}
