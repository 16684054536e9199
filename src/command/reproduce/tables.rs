//! Tables 1, 2 and 4, other readings of them, and the default recipe on the same score.

use crate::parameters::{Edginess, LineGraph, Recipe, Walks};
use crate::report::NeighbourScores;
use crate::{Parameters, Result};

use super::images::{ImageSet, get_cell_parameters, list_cells, without_densifier};
use super::markdown::{format_choice, format_table};
use super::published::{K_VALUES, ORACLE_FRACTIONS, SEED_FRACTIONS};

fn format_percentage(value: f64) -> String {
    format!("{:.0}%", 100.0 * value)
}

fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the absolute difference between the score of `parameters` and the paper's score for `cell`.
fn compute_deviation(set: &mut ImageSet, parameters: Parameters, cell: [usize; 3]) -> Result<f64> {
    Ok((set.score_parameters(parameters)? - set.published.get_cell(cell)).abs())
}

/// Formats one of the paper's tables, each cell as "ours (theirs)".
pub fn tabulate_thresholds(set: &mut ImageSet) -> Result<String> {
    let published = set.published;
    let mut rows = Vec::new();
    let mut deviations = SEED_FRACTIONS.map(|_| Vec::new());
    for (k, neighbours) in K_VALUES.iter().enumerate() {
        let baseline = set.score_parameters(without_densifier(get_cell_parameters([k, 0, 0])))?;
        let baseline = format!("{baseline:.2} ({})", published.undensified[k]);
        rows.push(vec![format!("**{neighbours}**"), "not densified".into(), baseline, String::new(), String::new()]);
        for (oracle, &oracle_fraction) in ORACLE_FRACTIONS.iter().enumerate() {
            let mut row = vec![String::new(), format_percentage(oracle_fraction)];
            for (seeds, deviations) in deviations.iter_mut().enumerate() {
                let cell = [k, oracle, seeds];
                row.push(format!(
                    "{:.1} ({})",
                    set.score_parameters(get_cell_parameters(cell))?,
                    published.get_cell(cell)
                ));
                deviations.push(compute_deviation(set, get_cell_parameters(cell), cell)?);
            }
            rows.push(row);
        }
    }
    let mut means = vec![String::new(), "**mean difference**".into()];
    means.extend(deviations.iter().map(|deviations| format!("**{:.1}**", compute_mean(deviations))));
    rows.push(means);

    let mut header = vec!["k".to_string(), "Oracle".into()];
    header.extend(SEED_FRACTIONS.map(|seeds| format!("Seeds {}", format_percentage(seeds))));
    Ok(format_table(2, &header, &rows))
}

/// Ranks every combination of the choices that the paper leaves open by its deviation from the paper's cells.
pub fn tabulate_readings(sets: &mut [ImageSet]) -> Result<String> {
    // Scaling the probabilities by seeds of weight 1 changes nothing, so that pair is left out.
    let weighings = [
        (Edginess::Probability, false),
        (Edginess::Probability, true),
        (Edginess::ScaledProbability, false),
        (Edginess::Harmonic, false),
    ];
    let cells: Vec<_> = list_cells().filter(|&[k, oracle, seeds]| k == 0 && oracle >= 2 && seeds >= 1).collect();
    let mut ranked = Vec::new();
    for walks in [Walks::Sides, Walks::Paths] {
        for line_graph in [LineGraph::TwoSteps, LineGraph::OneStep, LineGraph::Product] {
            for (edginess, unit_seeds) in weighings {
                let reading =
                    |cell| Parameters { walks, line_graph, edginess, unit_seeds, ..get_cell_parameters(cell) };
                let mut means = Vec::new();
                for set in sets.iter_mut() {
                    let deviations = cells.iter().map(|&cell| compute_deviation(set, reading(cell), cell));
                    means.push(compute_mean(&deviations.collect::<Result<Vec<_>>>()?));
                }
                let seed = if unit_seeds { "1" } else { "w/max w" };
                let mut row =
                    vec![format_choice(&walks), format_choice(&line_graph), format_choice(&edginess), seed.into()];
                row.extend(means.iter().chain([&compute_mean(&means)]).map(|deviation| format!("{deviation:.1}")));
                if reading(cells[0]) == get_cell_parameters(cells[0]) {
                    for text in &mut row {
                        *text = format!("**{text}**");
                    }
                }
                ranked.push((compute_mean(&means), row));
            }
        }
    }
    ranked.sort_by(|x, y| x.0.total_cmp(&y.0));
    let names = sets.iter().map(|set| set.published.name);
    let header: Vec<_> = ["Walks", "Line graph", "Edginess", "A seed weighs"].into_iter().chain(names).collect();
    let rows: Vec<_> = ranked.into_iter().map(|(_, row)| row).collect();
    Ok(format_table(4, &[&header[..], &["Mean"]].concat(), &rows))
}

/// Compares the default recipe, untuned, with the paper's best cell and the baselines that explain the difference.
pub fn tabulate_default_recipe(sets: &mut [ImageSet]) -> Result<String> {
    let titles = [
        "The paper's best cell",
        "**The default recipe**",
        "The default recipe's graph, not densified",
        "No graph: the nearest neighbour in the default recipe's space",
        "No graph: the Euclidean nearest neighbour",
    ];
    let mut header = vec![""];
    let mut rows = titles.map(|title| vec![title.to_string()]);
    for set in sets {
        let default = Parameters::default();
        let column = [
            set.published.find_best_cell().to_string(),
            format!("**{:.1}**", set.score_parameters(default)?),
            format!("{:.1}", set.score_parameters(without_densifier(default))?),
            format!("{:.1}", score_without_graph(set, default)?),
            format!("{:.1}", score_without_graph(set, Recipe::Paper.parameters())?),
        ];
        header.push(set.published.name);
        for (row, text) in rows.iter_mut().zip(column) {
            row.push(text);
        }
    }
    Ok(format_table(1, &header, &rows))
}

/// Returns the score when each point takes the class of its nearest neighbour in the recipe's space.
fn score_without_graph(set: &mut ImageSet, recipe: Parameters) -> Result<f64> {
    let neighbours =
        set.run_pipeline(without_densifier(recipe))?.neighbourhood.map(|neighbourhood| neighbourhood.neighbours);
    let nearest_indices = neighbours.iter().flat_map(|lists| lists.indices.iter().step_by(lists.k));
    let nearest = nearest_indices.map(|&index| vec![(index, 0.0)]).collect();
    Ok(100.0 * NeighbourScores::new(&nearest, 1, &set.get_or_load()?.classes)?.ari)
}
