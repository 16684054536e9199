//! A tour: a list of views, each a whole state with a title and a few sentences.

use super::{TourPosition, View};
use crate::data::{Bytes, Source};
use crate::parameters::ValidRange;
use crate::{Error, Parameters, Result};

const VIEW_COUNT: ValidRange = ValidRange { name: "The tour's view count", min: 1.0, max: 100.0 };
const TITLE_LENGTH: ValidRange = ValidRange { name: "The title's length", min: 0.0, max: 120.0 };
const TEXT_LENGTH: ValidRange = ValidRange { name: "The text's length", min: 0.0, max: 1000.0 };
const FORMULA_LENGTH: ValidRange = ValidRange { name: "The formula's length", min: 0.0, max: 200.0 };
const CONTROL_COUNT: ValidRange = ValidRange { name: "The control count", min: 0.0, max: 30.0 };

/// The ranges that the page's tour editor enforces too. Lengths are in characters.
#[cfg(feature = "web")]
pub(crate) const TOUR_RANGES: [ValidRange; 4] = [VIEW_COUNT, TITLE_LENGTH, TEXT_LENGTH, FORMULA_LENGTH];

stored! {
    /// A list of views to step through.
    pub struct Tour {
        /// Plain text of at most 120 characters.
        pub title: String,
        /// From 1 to 100 views.
        pub views: Vec<TourView>,
        /// The content of each file that a view uses and the experiment's own source does not, once, in base64.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[cfg_attr(feature = "web", tsify(type = "(Uint8Array | string)[]"))]
        #[cfg_attr(test, schemars(with = "Vec<String>"))]
        pub files: Vec<Bytes>,
    }

    /// A state of the page, and the words that explain it.
    pub struct TourView {
        /// Plain text of at most 120 characters.
        pub title: String,
        /// Plain text of at most 1,000 characters.
        pub text: String,
        /// A formula of at most 200 characters, in the subset of TeX that docs/tours.md lists.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub formula: Option<String>,
        /// The names of the controls that are offered, as in `view.embed`.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub controls: Vec<String>,
        /// The data source. The `bytes` of its files are empty.
        pub source: Source,
        /// The index of the data file's content in `files`. Without it, the content is that of the experiment's own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub file_index: Option<u32>,
        /// Like `fileIndex`, for the file of labels.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub label_file_index: Option<u32>,
        pub parameters: Parameters,
        pub view: View,
    }
}

fn check_length(range: ValidRange, text: &str) -> Result<()> {
    range.check_value(text.chars().count() as f64)
}

/// Returns the content of the data file and of the label file of `source`, where it has them.
fn get_file_contents(source: &Source) -> [Option<&Bytes>; 2] {
    let Source::File(file) = source else { return [None, None] };
    [Some(&file.bytes), file.options.labels.as_ref().map(|labels| &labels.bytes)]
}

impl Tour {
    /// Fails on the first value that is out of range. `own_source` is the source of the experiment that holds the tour.
    pub fn check(&self, own_source: &Source) -> Result<()> {
        check_length(TITLE_LENGTH, &self.title)?;
        VIEW_COUNT.check_value(self.views.len() as f64)?;
        for (index, view) in self.views.iter().enumerate() {
            view.check(self.files.len(), own_source)
                .map_err(|error| Error::Parameter(format!("In view {} of the tour: {error}", index + 1)))?;
        }
        Ok(())
    }
}

impl TourView {
    fn check(&self, file_count: usize, own_source: &Source) -> Result<()> {
        check_length(TITLE_LENGTH, &self.title)?;
        check_length(TEXT_LENGTH, &self.text)?;
        check_length(FORMULA_LENGTH, self.formula.as_deref().unwrap_or_default())?;
        CONTROL_COUNT.check_value(self.controls.len() as f64)?;
        self.source.check()?;
        self.parameters.check()?;
        self.view.check_ranges()?;
        if self.view.tour.is_some() || self.view.embed.is_some() {
            return Err(Error::Parameter("view.tour and view.embed must be absent.".into()));
        }
        self.check_file_indices(file_count, own_source)
    }

    /// Fails unless each file of the source refers to exactly one stored content.
    fn check_file_indices(&self, file_count: usize, own_source: &Source) -> Result<()> {
        let indices = [("fileIndex", self.file_index), ("labelFileIndex", self.label_file_index)];
        let contents = get_file_contents(&self.source).into_iter().zip(get_file_contents(own_source));
        for ((name, index), (content, own_content)) in indices.into_iter().zip(contents) {
            let message = match (content, index) {
                (None, Some(_)) => format!("{name} is set, but the source has no such file."),
                (Some(content), _) if !content.is_empty() => format!("bytes must be empty, since {name} locates them."),
                (Some(_), None) if own_content.is_none() => {
                    format!("{name} is missing, and the experiment has no such file.")
                }
                (Some(_), Some(index)) if index as usize >= file_count => {
                    format!("{name} must be below the file count {file_count}, not {index}.")
                }
                _ => continue,
            };
            return Err(Error::Parameter(message));
        }
        Ok(())
    }
}

impl TourPosition {
    /// Fails if the position is outside `own_tour`. The page checks a position in a built-in tour, since it defines them.
    pub fn check(&self, own_tour: Option<&Tour>) -> Result<()> {
        match (&self.name, own_tour) {
            (Some(_), _) => Ok(()),
            (None, None) => Err(Error::Parameter("view.tour has no name, and the experiment has no tour.".into())),
            (None, Some(tour)) => ValidRange { name: "view.tour.index", min: 0.0, max: tour.views.len() as f64 - 1.0 }
                .check_value(self.index.unwrap_or(0).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::data::{DataFile, ReadOptions};
    use crate::experiment::link::{MAX_LINK_LENGTH, encode_fragment};
    use crate::experiment::{Experiment, FORMAT};
    use crate::random::Random;

    fn build_file_source(bytes: &[u8]) -> Source {
        Source::File(DataFile { name: "a.csv".into(), bytes: bytes.into(), options: ReadOptions::default() })
    }

    /// Builds a tour of generated data, and of one file in two views.
    fn build_experiment(file: &[u8]) -> Experiment {
        let build_view = |source, file_index| TourView {
            title: "<b>λ₂</b>".into(),
            text: "Two\nlines".into(),
            formula: Some("R_{ij}".into()),
            controls: vec!["k".into()],
            source,
            file_index,
            label_file_index: None,
            parameters: Parameters::default(),
            view: View::default(),
        };
        let file_view = build_view(build_file_source(b""), Some(0));
        let views = vec![build_view(Source::default(), None), file_view.clone(), file_view];
        let mut experiment = Experiment::new(Source::default(), Parameters::default());
        experiment.tour = Some(Tour { title: "A tour".into(), views, files: vec![file.into()] });
        experiment.view.tour = Some(TourPosition { name: None, index: Some(2), full_screen: true });
        experiment
    }

    /// Opens the tour, as a file and as a link, with `value` at the JSON pointer `parent` and the key `key`.
    fn open_with(parent: &str, key: &str, value: Value) -> Result<Experiment> {
        let mut json = serde_json::to_value(build_experiment(b"x\n1\n")).unwrap();
        json.pointer_mut(parent).unwrap()[key] = value;
        let result = Experiment::from_json(json.to_string().as_bytes());
        assert_eq!(Experiment::from_link(&encode_fragment(FORMAT, json.to_string().as_bytes())), result);
        result
    }

    #[test]
    fn a_tour_round_trips_in_a_file_and_a_link() {
        let experiment = build_experiment(b"x,y\n1,2\n\xff\0");
        assert_eq!(Experiment::from_json(experiment.to_json().as_bytes()).unwrap(), experiment);
        assert_eq!(Experiment::from_link(&experiment.to_link().unwrap()).unwrap(), experiment);
    }

    #[test]
    fn a_view_may_use_the_experiments_own_file() {
        let mut experiment = Experiment { source: build_file_source(b"x\n2\n"), ..build_experiment(b"x\n1\n") };
        experiment.tour.as_mut().unwrap().views[1].file_index = None;
        assert_eq!(Experiment::from_link(&experiment.to_link().unwrap()).unwrap(), experiment);
    }

    #[test]
    fn an_invalid_view_is_rejected_with_its_number_and_field() {
        let labels = json!({"name": "b.csv", "bytes": ""});
        for (parent, key, value, expected) in [
            ("/tour/views/2/parameters", "oracle", json!(1.5), "view 3 of the tour: oracle must be between"),
            ("/tour/views/0/source/generated", "n", json!(4_000_000_000_u32), "view 1 of the tour: n must be"),
            ("/tour/views/1/view/camera", "zoom", json!(0), "view 2 of the tour: zoom must be"),
            ("/tour/views/1/view", "embed", json!([]), "view.embed must be absent"),
            ("/tour/views/1/view", "tour", json!({"fullScreen": false}), "view.tour and"),
            ("/tour/views/1", "controls", json!(vec!["k"; 31]), "control count must be between 0 and 30"),
            ("/tour/views/1", "fileIndex", json!(1), "below the file count 1, not 1"),
            ("/tour/views/1", "fileIndex", Value::Null, "fileIndex is missing"),
            ("/tour/views/0", "fileIndex", json!(0), "fileIndex is set"),
            ("/tour/views/1/source/file", "bytes", json!("eA=="), "bytes must be empty"),
            ("/tour/views/1/source/file/options", "labels", labels, "labelFileIndex is missing"),
            ("/tour/views/1", "html", json!(""), "unknown field `html`"),
            ("/tour", "views", json!([]), "view count must be between 1 and 100, not 0"),
            ("/view/tour", "index", json!(3), "view.tour.index must be between 0 and 2, not 3"),
            ("", "tour", Value::Null, "the experiment has no tour"),
        ] {
            let message = open_with(parent, key, value).unwrap_err().to_string();
            assert!(message.contains(expected), "{parent}/{key}: {message}");
        }
    }

    #[test]
    fn each_limit_is_inclusive_and_counts_characters() {
        let view = "/tour/views/0";
        for (parent, key, max) in
            [("/tour", "title", 120), (view, "title", 120), (view, "text", 1000), (view, "formula", 200)]
        {
            assert!(open_with(parent, key, json!("λ".repeat(max))).is_ok(), "{key}");
            assert!(open_with(parent, key, json!("λ".repeat(max + 1))).is_err(), "{key}");
        }
        let view = &build_experiment(b"").tour.unwrap().views[0];
        assert!(open_with("/tour", "views", json!(vec![view; 100])).is_ok());
        assert!(open_with("/tour", "views", json!(vec![view; 101])).is_err());
    }

    #[test]
    fn the_length_limit_of_links_applies_to_a_tours_files() {
        let mut random = Random::new(1);
        let noise: Vec<u8> = (0..MAX_LINK_LENGTH).map(|_| random.next_index(256) as u8).collect();
        assert!(build_experiment(&noise).to_link().unwrap_err().to_string().contains("too large for a link"));
    }
}
