//! Generates changes to every setting in [`SETTINGS`].

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;
use serde_json::{Value, json};

use crate::Parameters;
use crate::parameters::SETTINGS;

/// A setting's name, and its new value as JSON.
pub type SettingChange = (&'static str, Value);

/// Lists the values to test for the setting `name`. Those of a choice or a flag come from the schema.
///
/// # Panics
///
/// If a numeric setting has no values here.
pub fn list_test_values(name: &str) -> Vec<Value> {
    let schema = schemars::schema_for!(Parameters).to_value();
    let property = &schema["properties"][name];
    if let Some(reference) = property["$ref"].as_str() {
        let variants = schema.pointer(reference.trim_start_matches('#')).unwrap()["oneOf"].as_array().unwrap();
        return variants.iter().map(|variant| variant["const"].clone()).collect();
    }
    let values = match name {
        _ if property["type"] == "boolean" => json!([false, true]),
        "components" => json!([0, 2]),
        "k" => json!([1, 2, 5, 10, 35]),
        "walkLength" => json!([0, 1, 2, 30, 1000]),
        "edgesPerVertex" => json!([0, 1, 4, 60]),
        "filter" => json!([0.0, 3.0, 10.0]),
        "oracle" => json!([0.001, 0.3, 0.7, 1.0]),
        "seeds" => json!([0.001, 0.05, 0.5, 1.0]),
        "cutBound" => json!([1.0, 3.0]),
        "logDet" => json!([0.0, 1.0]),
        "edgeBudget" => json!([0.0, 0.1]),
        "anchors" => json!([4, 12]),
        "anchorNeighbours" => json!([1, 2]),
        "clusters" => json!([0, 1, 2, 3, 7]),
        _ => panic!("the setting {name} has no test values"),
    };
    serde_json::from_value(values).unwrap()
}

/// Generates a change to any one setting.
pub fn arbitrary_change() -> impl Strategy<Value = SettingChange> {
    Union::new(SETTINGS.iter().map(|setting| (Just(setting.name), select(list_test_values(setting.name)))))
}

pub fn apply_changes(parameters: &Parameters, changes: &[SettingChange]) -> Parameters {
    let mut fields = serde_json::to_value(parameters).unwrap();
    for (name, value) in changes {
        fields[name] = value.clone();
    }
    serde_json::from_value(fields).unwrap()
}
