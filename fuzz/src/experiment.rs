//! Harnesses for experiment files and links.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use dirichlet_densifier::data::Source;
use dirichlet_densifier::{Experiment, Progress};
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use libfuzzer_sys::Corpus;

use crate::data_file::check_dataset;

pub fn fuzz_file(input: &[u8]) -> Corpus {
    if !input.contains(&b'{') {
        return Corpus::Reject;
    }
    if let Ok(experiment) = Experiment::from_json(input) {
        check_experiment(&experiment);
    }
    Corpus::Keep
}

/// Parses `input` as a link. Almost no mutant passes the checksum, so it also parses links with a valid checksum that
/// are built from `input`: one from its body, and one with `input` as the content.
pub fn fuzz_link(input: &[u8]) -> Corpus {
    let text = String::from_utf8_lossy(input);
    let mut links = vec![text.to_string()];
    let mut parts = text.rsplit('#').next().unwrap_or_default().split('.');
    if let (Some(version), Some(body)) = (parts.next(), parts.next()) {
        links.push(append_checksum(version, body));
    }
    // In a link, the JSON is one line and a file's bytes follow it. A tab in `input` stands for that line break.
    let content = text.replace('\n', "").replace('\t', "\n");
    links.push(append_checksum("v2", &encode_body(content.as_bytes())));
    for link in links {
        if let Ok(experiment) = Experiment::from_link(&link) {
            check_experiment(&experiment);
        }
    }
    Corpus::Keep
}

fn encode_body(content: &[u8]) -> String {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(content).unwrap();
    BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap())
}

fn append_checksum(version: &str, body: &str) -> String {
    let mut crc = Crc::new();
    crc.update(body.as_bytes());
    format!("{version}.{body}.{:08x}", crc.sum())
}

/// Asserts that `experiment` is unchanged by saving and reopening it, and that its file, if readable, is consistent.
fn check_experiment(experiment: &Experiment) {
    assert_eq!(Experiment::from_json(experiment.to_json().as_bytes()).as_ref(), Ok(experiment));
    if matches!(experiment.source, Source::File(_))
        && let Ok(dataset) = experiment.source.load(Progress::NONE)
    {
        check_dataset(&dataset);
    }
}
