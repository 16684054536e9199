//! The reader of tables whose rows are points. It converts their columns to features, labels and ids.

mod cardinality;
mod chunk;
mod columns;
mod label;
mod notes;
mod parse;
mod roles;
mod row_numbers;
mod selection;
mod summary_rows;

pub use columns::ParsedTable;

use self::columns::ParsedColumn;
use self::roles::RoleAssignment;
use self::selection::{build_factor, select_columns};
use super::attributes::describe_unlabelled;
use super::factor::Factor;
use super::messages::{format_list, quote_text};
use super::{Grid, Preview, edges};
use crate::data::table::TableBody;
use crate::data::{Categories, Column, Dataset, Feature, ReadOptions, Role, Table, encode, impute};
use crate::sorting::sorted_by;
use crate::{Error, Points, Progress, Result};

/// Builds the data set. Summary rows and rows without measurements stay in the returned table, but yield no points.
pub fn read_points(
    mut table: ParsedTable,
    body: TableBody,
    options: &ReadOptions,
    preview: &mut Preview,
) -> Result<(Dataset, Table)> {
    let file_row_count = table.row_count;
    let text = if let TableBody::Text(grid, row_offsets) = &body { Some((&**grid, &row_offsets[..])) } else { None };
    let summary_rows = match text {
        Some((grid, row_offsets)) if options.skip_footer.is_none() => {
            summary_rows::find_summary_rows(&table, grid, row_offsets)
        }
        _ => Vec::new(),
    };
    // `file_rows[row]` is the index in the file of each row that `table` retains.
    let mut file_rows = find_data_rows(&table, &summary_rows)?;
    table.retain_rows(&file_rows);

    let may_be_edges =
        text.is_some_and(|(grid, _)| matches!(grid.column_count, 2 | 3) && edges::columns_share_vertices(grid, [0, 1]));
    let categories =
        if may_be_edges && options.categories == Categories::Auto { Categories::No } else { options.categories };
    let RoleAssignment { mut roles, uses_categories, .. } = RoleAssignment::infer_from(&table, categories);
    preview.uses_categories = uses_categories;
    preview.set_roles(&roles);
    let mut factors = build_factors(&table, &mut roles)?;
    let columns = describe_columns(&table, &roles, &factors, preview);
    let describe_file_row = |file_row: u32| match text {
        Some((grid, row_offsets)) => grid.describe_location(row_offsets[file_row as usize] as usize),
        None => format!("row {}", file_row + 1),
    };
    check_roles(&table, &roles, &|row| describe_file_row(file_rows[row]))?;

    let measured_rows = find_measured_rows(&table, &roles, &factors);
    let unmeasured_row_count = file_row_count - summary_rows.len() - measured_rows.len();
    if measured_rows.len() < table.row_count {
        table.retain_rows(&measured_rows);
        file_rows = measured_rows.iter().map(|&row| file_rows[row as usize]).collect();
        for factor in factors.iter_mut().flatten() {
            factor.codes = measured_rows.iter().map(|&row| factor.codes[row as usize]).collect();
        }
    }

    preview.suspected_codes = notes::find_suspected_codes(&table, &roles);
    let mut notes = vec![notes::summarise_table(&table, &roles)];
    notes.append(&mut table.notes);
    notes.extend(notes::describe_skipped_rows(summary_rows.len(), unmeasured_row_count));
    notes.extend(notes::suggest_layout(&table, &roles, may_be_edges, options));
    let describe_location = |row: usize| describe_file_row(file_rows[row]);
    notes.extend(notes::describe_cells(&table, &roles, &factors, &preview.suspected_codes, &describe_location));

    let style = table.style;
    let mut dataset = assemble_dataset(table, &roles, factors)?;
    notes.extend(describe_unlabelled(&dataset));
    dataset.notes = notes;
    let mut file_table = Table::new(body, columns, file_row_count, style);
    file_table.vertex_rows = (file_rows.len() < file_row_count).then_some(file_rows);
    Ok((dataset, file_table))
}

/// Records in `preview` the roles that the sample rows suggest, for a file in which a later row is invalid.
pub fn preview_sample_roles(grid: &Grid, options: &ReadOptions, preview: &mut Preview) {
    let mut copy_cell = |row: usize, column: usize, cell: &mut Vec<u8>| cell.extend(&grid.sample[row][column]);
    let names = grid.header_names();
    if let Ok(sample) = Grid::from_cells(names.as_deref(), grid.sample.len(), grid.column_count, "row", &mut copy_cell)
        && let Ok((table, _)) = ParsedTable::from_grid(&sample, options, Progress::NONE)
        && table.row_count > 0
    {
        preview.set_roles(&RoleAssignment::infer_from(&table, options.categories).roles);
    }
}

/// Returns the rows that are neither empty nor among the ascending `summary_rows`. Fails if there are none.
fn find_data_rows(table: &ParsedTable, summary_rows: &[usize]) -> Result<Vec<u32>> {
    let mut rows = Vec::from_iter(0..table.row_count as u32);
    rows.retain(|&row| summary_rows.binary_search(&(row as usize)).is_err());
    // Empty rows would make a column of ids non-unique.
    if table.columns.iter().all(|column| table.number_count(column) < table.row_count) {
        rows.retain(|&row| !table.is_empty_row(row as usize));
    }
    if rows.is_empty() {
        return Err(Error::Data("The file has no rows of data.".into()));
    }
    Ok(rows)
}

/// Builds a factor for each categorical column. An inferred `Category` becomes `Ordered` if its levels have an order.
fn build_factors(table: &ParsedTable, roles: &mut [Role]) -> Result<Vec<Option<Factor>>> {
    let mut factors = Vec::with_capacity(roles.len());
    for (column, role) in table.columns.iter().zip(roles) {
        if !matches!(role, Role::Category | Role::Ordered) {
            factors.push(None);
            continue;
        }
        let factor = build_factor(table, column);
        let order = match column.explicit_role {
            Some(Role::Category) => None,
            Some(Role::Ordered) if !column.explicit_order.is_empty() => Some(resolve_explicit_order(column, &factor)?),
            Some(Role::Ordered) => factor.infer_order().or_else(|| Some((0..factor.levels.len()).collect())),
            _ => factor.infer_order(),
        };
        *role = if order.is_some() { Role::Ordered } else { Role::Category };
        factors.push(Some(if let Some(order) = order { factor.reorder_levels(&order) } else { factor }));
    }
    Ok(factors)
}

/// Returns the indices of the factor's levels in the explicit order of `column`. Fails if that order omits a level.
fn resolve_explicit_order(column: &ParsedColumn, factor: &Factor) -> Result<Vec<usize>> {
    let find_rank =
        |level: &String| column.explicit_order.iter().position(|entry| entry.trim().eq_ignore_ascii_case(level));
    let omitted_levels = format_list(factor.levels.iter().filter(|level| find_rank(level).is_none()));
    if !omitted_levels.is_empty() {
        return Err(Error::Parameter(format!(
            "The order of column {} lacks {omitted_levels}. Add each value to the order, or declare it as missing.",
            quote_text(&column.name)
        )));
    }
    Ok(sorted_by(0..factor.levels.len(), |&level| find_rank(&factor.levels[level]).unwrap_or(0) as f64))
}

/// Returns the column descriptions of the data set's table, and records the roles and level orders in `preview`.
fn describe_columns(
    table: &ParsedTable,
    roles: &[Role],
    factors: &[Option<Factor>],
    preview: &mut Preview,
) -> Vec<Column> {
    preview.set_roles(roles);
    let mut columns = Vec::new();
    for (index, ParsedColumn { name, format, .. }) in table.columns.iter().enumerate() {
        let levels = factors[index].as_ref().map(|factor| factor.levels.clone()).unwrap_or_default();
        if roles[index] == Role::Ordered {
            preview.columns[index].order.clone_from(&levels);
        }
        columns.push(Column { name: name.clone(), role: roles[index], levels, format: format.clone() });
    }
    columns
}

/// Rejects `roles` that yield no points. `describe_location` formats a row's location in the file.
fn check_roles(table: &ParsedTable, roles: &[Role], describe_location: &dyn Fn(usize) -> String) -> Result<()> {
    if !roles.iter().any(|role| role.is_measured()) {
        let invalid_cell = table
            .columns
            .iter()
            .find_map(|column| notes::describe_first_invalid_cell(table, column, describe_location));
        let cause = invalid_cell.map_or(String::new(), |cell| format!(" (there is {cell})"));
        let advice = "Select the features, or read the file as an edge list if its rows are edges";
        return Err(Error::Data(format!("No column holds numbers to use as features{cause}. {advice}.")));
    }
    let positions = select_columns(table, roles, Role::Position);
    let mut numeric_columns = select_columns(table, roles, Role::Feature).chain(positions.clone());
    if let Some(column) = numeric_columns.find(|column| table.number_count(column) == 0) {
        return Err(Error::Data(format!("Column {} has no numbers.", quote_text(&column.name))));
    }
    match positions.count() {
        0 | 2 => Ok(()),
        count => Err(Error::Parameter(format!("A drawing position takes exactly two columns, not {count}."))),
    }
}

/// Returns the rows that have a value in at least one feature.
fn find_measured_rows(table: &ParsedTable, roles: &[Role], factors: &[Option<Factor>]) -> Vec<u32> {
    let features = select_columns(table, roles, Role::Feature);
    let has_complete_feature = features.clone().any(|column| table.number_count(column) == table.row_count);
    let slots: Vec<usize> = features.filter_map(|column| column.slot).collect();
    let is_measured = |row: usize| {
        slots.iter().any(|slot| !table.values[row * table.stride + slot].is_nan())
            || factors.iter().flatten().any(|factor| factor.codes[row].is_some())
    };
    (0..table.row_count as u32).filter(|&row| has_complete_feature || is_measured(row as usize)).collect()
}

fn assemble_dataset(table: ParsedTable, roles: &[Role], factors: Vec<Option<Factor>>) -> Result<Dataset> {
    let find_column = |role| select_columns(&table, roles, role).next();
    let labels = find_column(Role::Label).and_then(|column| build_factor(&table, column).into_labels());
    let ids = find_column(Role::Id).map(|column| table.column_cells(column).to_strings());
    let positions = extract_positions(&table, roles);
    let (points, features) = if factors.iter().any(Option::is_some) {
        encode_mixed_features(&table, roles, factors)?
    } else {
        extract_numeric_features(table, roles)?
    };
    Ok(Dataset { labels, ids, features, positions, ..Dataset::new(points) })
}

fn extract_positions(table: &ParsedTable, roles: &[Role]) -> Option<Vec<[f64; 2]>> {
    let columns: Vec<&ParsedColumn> = select_columns(table, roles, Role::Position).collect();
    let [x, y] = columns[..] else { return None };
    if table.number_count(x) == 0 || table.number_count(y) == 0 {
        return None;
    }
    let mut positions: Vec<[f64; 2]> =
        table.column_values(x).zip(table.column_values(y)).map(<[f64; 2]>::from).collect();
    impute::impute_missing_values(positions.as_flattened_mut(), 2);
    Some(positions)
}

/// Encodes numeric and categorical features. Returns the points and the names of their coordinates.
fn encode_mixed_features(
    table: &ParsedTable,
    roles: &[Role],
    factors: Vec<Option<Factor>>,
) -> Result<(Points, Vec<String>)> {
    let mut features = Vec::new();
    for ((column, role), factor) in table.columns.iter().zip(roles).zip(factors) {
        let feature = match (role, factor) {
            (Role::Feature, _) => Feature::Numbers(table.column_values(column).collect()),
            (Role::Ordered, Some(factor)) => Feature::Ordered(factor.codes),
            (_, Some(factor)) => Feature::Categories { of: factor.codes, levels: factor.levels },
            _ => continue,
        };
        features.push((column.name.clone(), feature));
    }
    encode(&features)
}

/// Reuses the values of `table` as points, when all features are numeric. Also returns the feature names.
fn extract_numeric_features(mut table: ParsedTable, roles: &[Role]) -> Result<(Points, Vec<String>)> {
    let iterate_features = || select_columns(&table, roles, Role::Feature);
    let names = iterate_features().map(|column| column.name.clone()).collect();
    let slots: Vec<usize> = iterate_features().filter_map(|column| column.slot).collect();
    let has_missing_values = iterate_features().any(|column| table.number_count(column) < table.row_count);
    retain_slots(&mut table.values, table.stride, &slots);
    if has_missing_values {
        impute::impute_missing_values(&mut table.values, slots.len());
    }
    Ok((Points::new(table.values, slots.len())?, names))
}

/// Retains only the columns at the ascending `slots`. It works in place, so that a large matrix is never copied.
fn retain_slots(values: &mut Vec<f64>, stride: usize, slots: &[usize]) {
    if slots.len() == stride {
        return;
    }
    let mut retained_count = 0;
    for row_start in (0..values.len()).step_by(stride) {
        for run in slots.chunk_by(|a, b| a + 1 == *b) {
            let run_start = row_start + run[0];
            values.copy_within(run_start..run_start + run.len(), retained_count);
            retained_count += run.len();
        }
    }
    values.truncate(retained_count);
    values.shrink_to_fit();
}
