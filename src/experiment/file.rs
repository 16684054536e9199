//! The experiment type and its JSON serialisation.

use serde::Deserialize;
use serde_json::Value;

use super::migrate::{migrate_json, migrate_read_options};
use super::{Tour, View};
use crate::Parameters;
use crate::data::{Dataset, Source};
use crate::{Error, Outcome, Result};

/// The format of the files and links that this program writes.
pub const FORMAT: u32 = 3;
/// This program's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The bytes reserved for the fields that a migration adds, so that a large buffer does not double in size.
const MAX_MIGRATION_GROWTH: usize = 1024;

stored! {
    /// The data source, parameters and view that reproduce a result and its display.
    pub struct Experiment {
        /// The version of this format.
        pub format: u32,
        /// The version of the program that wrote it.
        pub version: String,
        /// The data source.
        pub source: Source,
        /// Every parameter, so that a changed default affects no stored experiment.
        pub parameters: Parameters,
        /// The view state of the page.
        pub(crate) view: View,
        /// A user's tour. It never changes the result.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub(crate) tour: Option<Tour>,
        /// The fingerprint of the result, if it was computed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fingerprint: Option<String>,
        /// Notes on the automatic changes to the data. Links omit them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub notes: Vec<String>,
    }
}

impl Experiment {
    /// Creates an experiment with the default view and no fingerprint.
    pub fn new(source: Source, parameters: Parameters) -> Self {
        Self {
            format: FORMAT,
            version: VERSION.into(),
            source,
            parameters,
            view: View::default(),
            tour: None,
            fingerprint: None,
            notes: Vec::new(),
        }
    }

    /// Records the fingerprint of `outcome`, the notes, and the version of this program.
    pub fn with_result(self, dataset: &Dataset, outcome: &Outcome) -> Self {
        let notes = [&dataset.notes[..], &outcome.notes].concat();
        Self { version: VERSION.into(), fingerprint: Some(outcome.fingerprint()), notes, ..self }
    }

    /// Fails on the first value that is out of range.
    pub fn check(&self) -> Result<()> {
        check_format(self.format, Some(&self.version))?;
        self.source.check()?;
        self.parameters.check()?;
        self.view.check_ranges()?;
        self.tour.iter().try_for_each(|tour| tour.check(&self.source))?;
        self.view.tour.iter().try_for_each(|position| position.check(self.tour.as_ref()))
    }

    /// Serialises the experiment as the text of an experiment file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of an experiment is a string") + "\n"
    }

    /// Parses an experiment file. A field that is unknown, missing or out of range is an error that names it.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        Self::from_parts(json, None)
    }

    /// Parses, migrates and checks an experiment. `file_bytes` is the data file, which a link stores outside the JSON.
    pub(super) fn from_parts(json: &[u8], file_bytes: Option<&[u8]>) -> Result<Self> {
        let json = strip_byte_order_mark(json);
        let mut value: Value = serde_json::from_slice(json).map_err(|error| explain_json_error(json, &error))?;
        let stored_format = value["format"].as_u64();
        // Deserialising from text, unlike from `value`, gives each error the position that identifies its field.
        let mut migrated_json = Vec::new();
        let json = if migrate_json(&mut value) {
            migrated_json.reserve_exact(json.len() + MAX_MIGRATION_GROWTH);
            serde_json::to_writer(&mut migrated_json, &value).expect("writing to memory cannot fail");
            &migrated_json
        } else {
            json
        };
        // `value` holds a copy of the data file, which may be hundreds of megabytes.
        drop(value);

        let mut experiment: Self = serde_json::from_slice(json).map_err(|error| explain_json_error(json, &error))?;
        experiment.check()?;
        if let Source::File(file) = &mut experiment.source {
            if let Some(bytes) = file_bytes {
                file.bytes = bytes.into();
            }
            migrate_read_options(file, stored_format == Some(2));
        }
        Ok(experiment)
    }

    /// Parses `text` as an experiment file if it starts with `{`, and otherwise as a link.
    pub fn from_text(text: &[u8]) -> Result<Self> {
        match strip_byte_order_mark(text).trim_ascii_start() {
            [b'{', ..] => Self::from_json(text),
            link => Self::from_link(&String::from_utf8_lossy(link)),
        }
    }
}

/// Strips the byte-order mark that Notepad may prepend.
fn strip_byte_order_mark(text: &[u8]) -> &[u8] {
    text.trim_prefix("\u{feff}".as_bytes())
}

/// Rejects an unsupported `format`. `writer_version` is the version of the program that wrote it, if known.
pub(super) fn check_format(format: u32, writer_version: Option<&str>) -> Result<()> {
    let writer = writer_version.map_or("a newer version".into(), |version| format!("version {version}"));
    match format {
        1..=FORMAT => Ok(()),
        0 => Err(Error::File("There is no format 0 of experiments.".into())),
        _ => Err(Error::File(format!(
            "This experiment is in format {format}, from {writer}. This is version {VERSION}, which reads formats up to \
             {FORMAT}: open it in a newer one."
        ))),
    }
}

/// Converts a parse `error` in `json`. An unsupported format takes precedence over the unknown fields that it causes.
fn explain_json_error(json: &[u8], error: &serde_json::Error) -> Error {
    /// The two fields that every format has.
    #[derive(Deserialize)]
    struct VersionFields {
        format: u32,
        version: String,
    }

    if error.is_eof() {
        return Error::File("The experiment is cut off: its end is missing.".into());
    }
    if error.is_syntax() {
        return Error::File(format!("The experiment is not valid JSON: {error}."));
    }
    let Ok(VersionFields { format, version }) = serde_json::from_slice(json) else {
        return Error::File("This JSON is not an experiment: it needs a format number and a version.".into());
    };
    if let Err(format_error) = check_format(format, Some(&version)) {
        return format_error;
    }
    let version_note =
        if version == VERSION { String::new() } else { format!(" Version {version} made it; this is {VERSION}.") };
    Error::File(format!("The experiment cannot be read{}.{version_note}", describe_serde_error(json, error)))
}

/// Formats `error` with the field's name instead of the line and column, which mean nothing in a link: " near `k`:
/// invalid value…". The name is the last key in `json` before the error's position.
pub(crate) fn describe_serde_error(json: &[u8], error: &serde_json::Error) -> String {
    let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
    let preceding_lines = json.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
    let offset = (preceding_lines.map(<[u8]>::len).sum::<usize>() + error.column()).min(json.len());
    let context = String::from_utf8_lossy(&json[offset.saturating_sub(1000)..offset]);
    match context.rsplit_once("\":").and_then(|(before, _)| before.rsplit_once('"')) {
        // Serde names a field that is unknown, missing or duplicated.
        Some((_, name)) if !cause.contains(" field `") => format!(" near `{name}`: {cause}"),
        _ => format!(": {cause}"),
    }
}
