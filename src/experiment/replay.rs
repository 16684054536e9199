//! The verdict on whether a new run reproduces the result that an experiment recorded.

use super::{Experiment, VERSION};

stored! {
    /// How a result compares with the one that an experiment recorded.
    pub struct Verdict {
        /// Whether the fingerprints are equal, if one was recorded.
        pub matches: Option<bool>,
        /// The verdict as a sentence.
        pub text: String,
    }
}

impl Experiment {
    /// Compares the fingerprint of a new run with the recorded one.
    pub fn verdict(&self, fingerprint: &str) -> Verdict {
        let (matches, text) = match &self.fingerprint {
            None => (None, "The experiment records no fingerprint to compare with.".into()),
            Some(recorded) if recorded == fingerprint => {
                (Some(true), format!("Reproduced exactly: the fingerprint {fingerprint} matches."))
            }
            Some(recorded) => {
                let origin = match self.version.as_str() {
                    VERSION => format!("It was made by this same version, {VERSION}, so it may have been edited"),
                    other => format!(
                        "The method has changed since version {other}, which made it. This is {VERSION}, whose changelog says how to get the old result"
                    ),
                };
                let text = format!("The fingerprint {fingerprint} does not match the recorded {recorded}. {origin}.");
                (Some(false), text)
            }
        };
        Verdict { matches, text }
    }
}
