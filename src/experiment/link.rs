//! An experiment as the fragment of a link: `v3.BODY.CHECKSUM`.
//!
//! The body is the experiment's JSON, and after a newline the bytes of a user's file, deflated and in URL-safe base64.
//! The checksum is the CRC-32 of the body. Coming last, it distinguishes a truncated link from an altered one.

use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use flate2::{Compress, Compression, Crc, Decompress};

use super::Experiment;
use super::file::check_format;
use crate::data::Source;
use crate::{Error, Result};

/// The maximum size of a link's content after inflating.
pub const MAX_INFLATED_BYTES: usize = 4_000_000;
/// The maximum length of a link that holds a user's file. Some programs reject longer URLs.
pub const MAX_LINK_LENGTH: usize = 32_000;

/// Returns deflate's preset dictionary: typical JSON, which a link refers back to. It supplies no
/// values, but every link of a released format needs its own unchanged.
fn get_dictionary(format: u32) -> &'static str {
    let text = match format {
        1 => include_str!("link-dictionary-1.txt"),
        2 => include_str!("link-dictionary-2.txt"),
        _ => include_str!("link-dictionary-3.txt"),
    };
    text.trim_ascii_end()
}

impl Experiment {
    /// Returns the fragment, after the `#`, of a link to this experiment. It contains a user's file, and fails if that is too large.
    pub fn to_link(&self) -> Result<String> {
        let too_large = || Error::Limit("This data is too large for a link. Send the experiment file instead.".into());
        let mut stripped = Self { notes: Vec::new(), ..self.clone() };
        // Raw bytes deflate far better than their base64 does.
        let bytes = match &mut stripped.source {
            Source::File(file) => Some(std::mem::replace(&mut file.bytes, [].into())),
            _ => None,
        };
        let data = bytes.as_deref().unwrap_or_default();
        let json = serde_json::to_string(&stripped).expect("every key of an experiment is a string");
        if json.len() + 1 + data.len() > MAX_INFLATED_BYTES {
            return Err(too_large());
        }
        let link = encode_fragment(self.format, &[json.as_bytes(), b"\n", data].concat());
        let has_files = bytes.is_some() || self.tour.as_ref().is_some_and(|tour| !tour.files.is_empty());
        if has_files && link.len() > MAX_LINK_LENGTH { Err(too_large()) } else { Ok(link) }
    }

    /// Reads a complete link, or only its fragment.
    pub fn from_link(link: &str) -> Result<Self> {
        let content = decode_fragment(link)?;
        let mut parts = content.splitn(2, |&byte| byte == b'\n');
        let json = parts.next().unwrap_or_default();
        Self::from_parts(json, parts.next())
    }
}

/// Deflates and encodes `content`, and puts the format before it and the checksum after it.
pub(super) fn encode_fragment(format: u32, content: &[u8]) -> String {
    let body = BASE64_URL_SAFE_NO_PAD
        .encode(deflate_content(get_dictionary(format), content).expect("writing to memory cannot fail"));
    format!("v{format}.{body}.{}", compute_checksum(&body))
}

/// Verifies the format and checksum of `link`, and returns its inflated content.
pub(super) fn decode_fragment(link: &str) -> Result<Vec<u8>> {
    let create_error = |message: &str| Error::File(message.into());
    let fragment = remove_line_wrapping(link.rsplit('#').next().unwrap_or_default());
    let mut segments = fragment.split('.');
    let format = segments.next().and_then(|first| first.strip_prefix('v')?.parse().ok());
    let format = format.ok_or(create_error(
        "This holds no experiment: a link has #v3. or the like after its URL, and a file starts with {.",
    ))?;
    check_format(format, None)?;

    let body = segments.next().unwrap_or_default();
    let actual_checksum = compute_checksum(body);
    // Characters after the checksum are the punctuation of a surrounding sentence.
    let expected_checksum = segments.next().and_then(|last| last.get(..actual_checksum.len()));
    let expected_checksum = expected_checksum.ok_or(create_error("This link is cut off. Copy all of it again."))?;
    let damaged = || create_error("This link is damaged: some of its characters were changed or lost.");
    if actual_checksum != expected_checksum {
        return Err(damaged());
    }
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(body).map_err(|_| damaged())?;
    let content = inflate_content(get_dictionary(format), &deflated).map_err(|_| damaged())?;
    if content.len() > MAX_INFLATED_BYTES {
        let max_megabytes = MAX_INFLATED_BYTES / 1_000_000;
        return Err(Error::Limit(format!("This link's inflated size exceeds the maximum of {max_megabytes} MB.")));
    }
    Ok(content)
}

/// Removes the spaces, line breaks and `>` that mail programs insert into long lines. Browsers percent-encode those but
/// none of a link's own characters, so every percent escape is removed too.
fn remove_line_wrapping(fragment: &str) -> String {
    let mut segments = fragment.split('%');
    let first = segments.next().into_iter().flat_map(str::chars);
    let rest = segments.flat_map(|segment| segment.chars().skip(2));
    first.chain(rest).filter(|&character| !character.is_whitespace() && character != '>').collect()
}

/// Returns the CRC-32 of a link's body, in hex.
pub(super) fn compute_checksum(body: &str) -> String {
    let mut crc = Crc::new();
    crc.update(body.as_bytes());
    format!("{:08x}", crc.sum())
}

fn deflate_content(dictionary: &str, content: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = Compress::new(Compression::best(), false);
    compressor.set_dictionary(dictionary.as_bytes())?;
    let mut deflated = Vec::new();
    DeflateEncoder::new_with_compress(content, compressor).read_to_end(&mut deflated)?;
    Ok(deflated)
}

/// Stops one byte past [`MAX_INFLATED_BYTES`].
fn inflate_content(dictionary: &str, deflated: &[u8]) -> io::Result<Vec<u8>> {
    let mut decompressor = Decompress::new(false);
    decompressor.set_dictionary(dictionary.as_bytes())?;
    let decoder = DeflateDecoder::new_with_decompress(deflated, decompressor);
    let mut content = Vec::new();
    decoder.take(MAX_INFLATED_BYTES as u64 + 1).read_to_end(&mut content)?;
    Ok(content)
}
