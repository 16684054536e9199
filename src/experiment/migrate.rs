//! Migration of the experiments that earlier versions wrote. The types and the reader know only the current format.
//!
//! [`migrate_json`] renames and adds fields before the JSON is deserialised. [`migrate_read_options`] then states as
//! explicit options how the earlier version read the data file, where that depends on the file's content.
//!
//! Most steps apply to format 2 as well: 0.2.0 accepted the names of format 1 in it, and saved the read options of a
//! format 1 experiment unchanged.

use serde_json::Value;

use crate::Progress;
use crate::data::{self, Bytes, ColumnRole, DataFile, FileHeader, Format, Matrix, ReadOptions, Role};

/// The JSON pointers of the experiment's parameters, and of those that a comparison pins.
const PARAMETER_POINTERS: [&str; 2] = ["/parameters", "/view/comparison/parameters"];

/// Converts `experiment` to the current format, and returns whether it changed. Values that are missing or of the wrong
/// type are left for deserialisation to report.
pub(super) fn migrate_json(experiment: &mut Value) -> bool {
    let Some(format @ 1..=2) = experiment["format"].as_u64() else { return false };
    rename_variants(experiment);
    add_read_options(experiment);
    convert_lesson(experiment);
    for pointer in PARAMETER_POINTERS {
        if let Some(parameters) = experiment.pointer_mut(pointer).filter(|parameters| parameters.is_object()) {
            if format == 1 {
                add_ties_and_balance(parameters);
            }
            add_walk_settings(parameters);
        }
    }
    experiment["format"] = 3.into();
    true
}

/// Renames the walks `lazy` to `long` and the sweep score `crossing` to `commute`.
fn rename_variants(experiment: &mut Value) {
    let rename_variant = |value: Option<&mut Value>, old_name: &str, new_name: &str| {
        if let Some(value) = value.filter(|value| **value == old_name) {
            *value = new_name.into();
        }
    };
    for pointer in PARAMETER_POINTERS {
        let walks = experiment.pointer_mut(pointer).and_then(|parameters| parameters.get_mut("walks"));
        rename_variant(walks, "lazy", "long");
    }
    for pointer in ["/view/sweep/x", "/view/sweep/by"] {
        let axis = experiment.pointer_mut(pointer).filter(|axis| axis["name"] == "walks");
        if let Some(Value::Array(values)) = axis.and_then(|axis| axis.get_mut("values")) {
            for value in values {
                rename_variant(Some(value), "lazy", "long");
            }
        }
    }
    rename_variant(experiment.pointer_mut("/view/sweep/score"), "crossing", "commute");
}

/// Disables the detection of matrices and of categories, which 0.1.0 lacked, where the options omit them.
fn add_read_options(experiment: &mut Value) {
    let Some(Value::Object(options)) = experiment.pointer_mut("/source/file/options") else { return };
    options.entry("matrix").or_insert("none".into());
    options.entry("categories").or_insert("no".into());
}

/// Replaces `view.lesson` by a position in the built-in tour of the same name. An embedded page displayed no lesson.
fn convert_lesson(experiment: &mut Value) {
    let Some(Value::Object(view)) = experiment.get_mut("view") else { return };
    let is_embedded = view.get("embed").is_some_and(|embed| !embed.is_null());
    if let Some(name) = view.remove("lesson").filter(|name| !name.is_null() && !is_embedded) {
        view.insert("tour".into(), serde_json::json!({"name": name, "fullScreen": false}));
    }
}

/// Sets `ties` and `balance`, which format 1 lacks. Parameters of the default recipe get its current values, and those
/// of the paper recipe keep their behaviour.
fn add_ties_and_balance(parameters: &mut Value) {
    let is_local = parameters["selection"] == "local";
    let ties = if is_local && parameters["kernel"] != "gaussian" { "data" } else { "row-number" };
    let is_balanced = is_local && parameters["walks"] == "long";
    parameters["ties"] = ties.into();
    parameters["balance"] = is_balanced.into();
}

/// Sets `walkLength`, `edgesPerVertex` and `filter`, which formats 1 and 2 lack. The long walks come with the filter, as
/// in the default recipe, and all other walks keep their behaviour.
fn add_walk_settings(parameters: &mut Value) {
    let filter = if parameters["walks"] == "long" { 3 } else { 0 };
    for (name, value) in [("walkLength", 0), ("edgesPerVertex", 0), ("filter", filter)] {
        if parameters[name].is_null() {
            parameters[name] = value.into();
        }
    }
}

/// States how the version that wrote the experiment read `file`. If the file cannot be parsed, the options stay
/// unchanged, and loading the source reports the error.
pub(super) fn migrate_read_options(file: &mut DataFile, is_format_2: bool) {
    if file.options.roles.is_empty() {
        accept_cytoscape_edge_table(file, !cfg!(target_arch = "wasm32"));
    } else {
        replace_lossy_column_names(file, is_format_2);
    }
}

/// Applies the step of [`migrate_read_options`] that needs the converters, which WebAssembly has only once it is about to
/// load `source`.
#[cfg(feature = "web")]
pub(crate) fn migrate_workbook(source: &mut data::Source) {
    if let data::Source::File(file) = source
        && file.options.roles.is_empty()
        && data::is_zip(&file.bytes)
    {
        accept_cytoscape_edge_table(file, true);
    }
}

/// States the format of a Cytoscape edge table, which the reader otherwise rejects. 0.1.0 accepted such a file, and so
/// did 0.2.0 with `matrix` set to `none`.
fn accept_cytoscape_edge_table(file: &mut DataFile, has_converters: bool) -> Option<()> {
    let options = &mut file.options;
    if options.format != Format::Auto || options.matrix != Matrix::None || options.transpose {
        return None;
    }
    let bytes = data::decompress_gzip(&file.bytes, Progress::NONE).ok()?;
    if !has_converters && data::is_zip(&bytes) {
        return None;
    }
    let text = decode_utf16(&bytes).or_else(|| decode_lossily(&bytes)).unwrap_or(bytes);
    let header = FileHeader::parse(&text, &ReadOptions { format: Format::Table, ..options.clone() }).ok()?;
    let has_column = |name: &str| header.column_names.iter().any(|other| other == name);
    if !header.is_table || !has_column("shared interaction") || !has_column("shared name") || has_column("source") {
        return None;
    }
    match header.endpoint_columns {
        Some([source, target]) => {
            options.roles.push(ColumnRole::new(format_column_number(&header, source), Role::Source));
            options.roles.push(ColumnRole::new(format_column_number(&header, target), Role::Target));
        }
        None => options.format = Format::Table,
    }
    Some(())
}

/// Replaces by its number each column name that has U+FFFD for the non-ASCII characters of a legacy encoding, as 0.1.0
/// stored it.
fn replace_lossy_column_names(file: &mut DataFile, is_format_2: bool) -> Option<()> {
    let is_lossy = |choice: &ColumnRole| choice.column.contains(char::REPLACEMENT_CHARACTER);
    if !file.options.roles.iter().any(is_lossy) {
        return None;
    }
    let bytes = data::decompress_gzip(&file.bytes, Progress::NONE).ok()?;
    let header = FileHeader::parse(&decode_lossily(&bytes)?, &file.options).ok()?;
    let remove_non_ascii = |name: &str| name.replace(|character: char| !character.is_ascii(), "");
    for choice in file.options.roles.iter_mut().filter(|choice| is_lossy(choice)) {
        let names = &header.column_names;
        let Some(mut index) = names.iter().position(|name| name.eq_ignore_ascii_case(choice.column.trim())) else {
            continue;
        };
        // 0.2.0 took the first non-ASCII name with the same ASCII characters, and its fingerprint records that column.
        if is_format_2 {
            let ascii_part = remove_non_ascii(&choice.column);
            let is_match = |name: &String| !name.is_ascii() && remove_non_ascii(name) == ascii_part;
            index = names.iter().position(is_match).unwrap_or(index);
        }
        choice.column = format_column_number(&header, index);
    }
    Some(())
}

/// Returns a reference to the column at `index` by its number, in a form that is not the name of another column.
fn format_column_number(header: &FileHeader, index: usize) -> String {
    let number = (index + 1).to_string();
    if header.column_names.contains(&number) { format!("column {number}") } else { number }
}

// The migration decodes text itself, as 0.1.0 did, because the page opens an experiment before it loads the converters.

/// Converts `bytes` to UTF-8 if they start with a UTF-16 byte-order mark.
fn decode_utf16(bytes: &[u8]) -> Option<Bytes> {
    match bytes {
        [0xff, 0xfe, units @ ..] => Some(String::from_utf16le_lossy(units).into()),
        [0xfe, 0xff, units @ ..] => Some(String::from_utf16be_lossy(units).into()),
        _ => None,
    }
}

/// Replaces invalid UTF-8 by U+FFFD if `bytes` are text in a legacy encoding.
fn decode_lossily(bytes: &[u8]) -> Option<Bytes> {
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let is_other_format = is_utf16 || data::is_npy(bytes) || data::is_zip(bytes);
    (!is_other_format && str::from_utf8(bytes).is_err()).then(|| String::from_utf8_lossy(bytes).into_owned().into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::data::{Categories, Dataset, Source};
    use crate::experiment::link::encode_fragment;
    use crate::experiment::{Comparison, Experiment, SweepScore, SweepValue, TourPosition};
    use crate::parameters::{Ties, Walks};

    fn load_fixture(path: &str) -> Vec<u8> {
        std::fs::read(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    }

    fn load_json(path: &str) -> Value {
        serde_json::from_slice(&load_fixture(&format!("experiments/{path}"))).unwrap()
    }

    /// Opens `json` as a file and as a link, which must agree, and checks that saving the result loses nothing.
    #[track_caller]
    fn open_experiment(json: &Value) -> Experiment {
        let experiment = Experiment::from_json(json.to_string().as_bytes()).unwrap();

        // A link holds the data file after the JSON.
        let mut link_json = json.clone();
        let mut file_bytes = Bytes::from([]);
        if let Some(base64) = link_json.pointer_mut("/source/file/bytes") {
            file_bytes = serde_json::from_value(std::mem::replace(base64, json!(""))).unwrap();
        }
        let content = [link_json.to_string().as_bytes(), b"\n", &file_bytes].concat();
        let link = encode_fragment(json["format"].as_u64().unwrap() as u32, &content);
        assert_eq!(Experiment::from_link(&link).unwrap(), experiment);

        assert_eq!(Experiment::from_json(experiment.to_json().as_bytes()).unwrap(), experiment);
        experiment
    }

    /// Builds a 0.1.0 experiment on `file`. With `format` 2 it is that experiment as 0.2.0 saved it again.
    fn build_file_experiment(format: u32, file: &[u8], roles: &[(&str, &str)]) -> Value {
        let mut json = load_json(if format == 1 { "0.1.0/table.json" } else { "0.2.0/table.json" });
        let roles: Value = roles.iter().map(|(column, role)| json!({"column": column, "role": role})).collect();
        let mut options = json!({"format": "auto", "header": "auto", "decimal": "auto", "roles": roles});
        if format == 2 {
            options["matrix"] = json!("none");
            options["categories"] = json!("no");
        }
        json["source"]["file"]["options"] = options;
        json["source"]["file"]["bytes"] = json!(Bytes::from(file));
        json
    }

    #[track_caller]
    fn load_dataset(format: u32, file: &[u8], roles: &[(&str, &str)]) -> Dataset {
        open_experiment(&build_file_experiment(format, file, roles)).source.load(Progress::NONE).unwrap()
    }

    #[test]
    fn old_variant_names_open_in_both_formats() {
        for format in [1, 2] {
            let mut json = load_json("0.1.0/sweep.json");
            json["format"] = json!(format);
            let experiment = open_experiment(&json);
            assert_eq!(experiment.parameters.walks, Walks::Long);
            let Some(Comparison::Other { parameters }) = experiment.view.comparison else { panic!("no comparison") };
            assert_eq!(parameters.walks, Walks::Long);
            let sweep = experiment.view.sweep.unwrap();
            assert_eq!(sweep.score, SweepScore::Commute);
            assert!(sweep.by.unwrap().values.contains(&SweepValue::Choice("long".into())));
        }
    }

    #[test]
    fn a_lesson_becomes_a_position_in_the_tour_of_its_name() {
        for path in ["0.1.0/karate.json", "0.2.0/karate.json"] {
            let mut json = load_json(path);
            let mut expected = open_experiment(&json);
            json["view"]["lesson"] = Value::Null;
            assert_eq!(open_experiment(&json), expected);

            json["view"]["lesson"] = json!("karate");
            expected.view.tour = Some(TourPosition { name: Some("karate".into()), index: None, full_screen: false });
            assert_eq!(open_experiment(&json), expected);

            json["view"]["embed"] = json!(["k"]);
            assert_eq!(open_experiment(&json).view.tour, None);
        }
    }

    #[test]
    fn format_2_keeps_its_ties_and_balance() {
        let mut json = load_json("0.2.0/moons.json");
        json["parameters"]["walks"] = json!("lazy");
        json["parameters"]["ties"] = json!("row-number");
        json["parameters"]["balance"] = json!(false);
        let parameters = open_experiment(&json).parameters;
        assert_eq!((parameters.walks, parameters.ties, parameters.balance), (Walks::Long, Ties::RowNumber, false));
    }

    #[test]
    fn the_types_reject_old_variant_names() {
        assert!(serde_json::from_value::<Walks>(json!("lazy")).is_err());
        assert!(serde_json::from_value::<SweepScore>(json!("crossing")).is_err());
    }

    #[test]
    fn omitted_options_disable_matrices_and_categories() {
        for format in [1, 2] {
            let mut json = load_json("0.1.0/table.json");
            json["format"] = json!(format);
            let Source::File(file) = open_experiment(&json).source else { panic!("no file") };
            assert_eq!((file.options.matrix, file.options.categories), (Matrix::None, Categories::No));
            assert_eq!(file.options.format, Format::Auto);

            let square = b",a,b,c\na,0,1,9\nb,1,0,4\nc,9,4,0\n";
            assert_eq!(load_dataset(format, square, &[]).features, ["a", "b", "c"]);
            assert_eq!(load_dataset(format, b"x,a,b\n1,p,q\n2,r,q\n4,p,s\n7,r,s\n", &[]).features, ["x"]);
            assert!(load_dataset(format, b"source,target\na,b\nb,c\n", &[]).points().is_none());
        }
    }

    #[test]
    fn a_cytoscape_edge_table_opens_only_through_the_migration() {
        let table = load_fixture("inputs/kinds/cytoscape-edge-table.csv");
        let text = format!("\u{feff}{}", str::from_utf8(&table).unwrap());
        let utf16_table: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let edge_list = b"shared name,shared interaction,Source,Target\na (pp) b,pp,a,b\nb (pp) c,pp,b,c\n";
        for format in [1, 2] {
            assert!(load_dataset(format, &table, &[]).points().is_some());
            assert!(load_dataset(format, &utf16_table, &[]).points().is_some());
            assert_eq!(load_dataset(format, edge_list, &[]).ids.unwrap(), ["a", "b", "c"]);
        }
        let options = ReadOptions { matrix: Matrix::None, ..ReadOptions::default() };
        assert!(data::read(table, &options, Progress::NONE).is_err());
    }

    #[test]
    fn a_lossy_column_name_resolves_only_through_the_migration() {
        let file = b"a,H\xf6he,2\n1.5,2.5,3.5\n4.5,5.5,7.5\n";
        for format in [1, 2] {
            assert_eq!(load_dataset(format, file, &[("H\u{fffd}he", "ignored")]).features, ["a", "2"]);
        }
        let roles = vec![ColumnRole::new("H\u{fffd}he", Role::Ignored)];
        assert!(data::read(*file, &ReadOptions { roles, ..ReadOptions::default() }, Progress::NONE).is_err());
    }

    #[test]
    fn an_ambiguous_lossy_name_selects_the_column_that_its_version_selected() {
        let file = encoding_rs::WINDOWS_1251.encode("высота дерева;ширина кроны;x\n1;2;3\n4;5;7\n").0;
        let second_name = format!("{} {}", "\u{fffd}".repeat(6), "\u{fffd}".repeat(5));
        let load_features = |format| load_dataset(format, &file, &[(&second_name, "ignored")]).features;
        assert_eq!(load_features(1), ["высота дерева", "x"]);
        assert_eq!(load_features(2), ["ширина кроны", "x"]);
    }

    #[test]
    fn a_replacement_character_in_valid_utf8_stays_a_name() {
        let json = build_file_experiment(2, "H\u{fffd}he,a\n1,2\n4,5\n".as_bytes(), &[("H\u{fffd}he", "ignored")]);
        let Source::File(file) = open_experiment(&json).source else { panic!("no file") };
        assert_eq!(file.options.roles[0].column, "H\u{fffd}he");
    }

    #[test]
    fn malformed_old_json_is_an_error() {
        for pointer in
            ["/parameters", "/source", "/view", "/view/comparison", "/view/sweep/by", "/view/sweep/by/values"]
        {
            let mut json = load_json("0.1.0/sweep.json");
            *json.pointer_mut(pointer).unwrap() = json!(7);
            assert!(Experiment::from_json(json.to_string().as_bytes()).is_err(), "{pointer}");
        }
    }
}
