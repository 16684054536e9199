//! Densifies two moons that are hidden among columns of noise. It prints what that did, and a link's fragment that shows
//! the run in the page.

use dirichlet_densifier::data::{Generated, Source};
use dirichlet_densifier::report::Summary;
use dirichlet_densifier::{Experiment, Parameters, Pipeline, Progress, Result};

fn main() -> Result<()> {
    let source = Source::Generated(Generated { n: 1000, d: -3.0, noise_columns: 20, ..Generated::default() });
    let parameters = Parameters { clusters: 2, ..Parameters::default() };
    let dataset = source.load(Progress::NONE)?;
    let outcome = Pipeline::new(dataset.input.clone()).run(&parameters, Progress::NONE)?;

    let summary = Summary::new(&dataset, &outcome, Progress::NONE)?;
    println!("{} edges became {}. {}", summary.before.edges, summary.after.edges, summary.verdict);
    println!("#{}", Experiment::new(source, parameters).with_result(&dataset, &outcome).to_link()?);
    Ok(())
}
