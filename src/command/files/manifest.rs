//! The record of which files the command wrote: a hidden file in their directory, with the hash and name of each.
//!
//! A line is appended before its file appears and is never removed, so crashed or concurrent runs leave none unlisted.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

const MANIFEST_NAME: &str = ".densify";

/// Returns whether the command wrote the file at `path`, and it is unmodified.
pub fn contains_file(path: &Path) -> bool {
    path.is_file() && format_entry(path, path).is_ok_and(|entry| contains_entry(path, &entry))
}

/// Records the file at `content_path` under the name of `target`.
pub fn record_file(target: &Path, content_path: &Path) -> io::Result<()> {
    let entry = format_entry(target, content_path)?;
    if contains_entry(target, &entry) {
        return Ok(());
    }
    match File::options().create(true).append(true).open(target.with_file_name(MANIFEST_NAME)) {
        // In a shared directory the manifest may be another user's. The file is then written, but not replaced later.
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        manifest => manifest?.write_all(format!("{entry}\n").as_bytes()),
    }
}

fn contains_entry(target: &Path, entry: &str) -> bool {
    let manifest = fs::read_to_string(target.with_file_name(MANIFEST_NAME));
    manifest.is_ok_and(|text| text.lines().any(|line| line == entry))
}

fn format_entry(target: &Path, content_path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(content_path)?);
    let mut hash = Xxh3::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hash.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(format!("{:016x} {}", hash.digest(), target.file_name().unwrap_or_default().to_string_lossy()))
}
