//! The output paths of one result: checked before the run, and written together after it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::manifest;
use super::temporary_file::{self, ContentWriter, TemporaryFile};
use crate::command::reading::is_dash;
use crate::command::report::write_stdout;
use crate::command::status;
use crate::{Error, Result};

/// Output paths that are known to be writable and safe to replace.
pub struct Destination {
    outputs: Vec<(PathBuf, Sink)>,
    /// Files that an earlier run wrote, and that this result has no new version of.
    stale_paths: Vec<PathBuf>,
    force: bool,
}

enum Sink {
    StandardOutput,
    /// A pipe or a device, which is written directly.
    Stream,
    /// A regular file at this path, with symbolic links resolved. It need not exist yet.
    File(PathBuf),
}

impl Destination {
    /// Fails if one of `paths` is in `input_paths`, cannot be written, or without `force` holds a foreign file.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>, input_paths: &[&Path], force: bool) -> Result<Self> {
        let mut outputs = Vec::new();
        for path in paths {
            let to_error = |cause| create_write_error(&path, &cause);
            let sink = Sink::from_path(&path).map_err(to_error)?;
            if let Sink::File(target) = &sink {
                check_not_input(&path, input_paths)?;
                check_replaceable(&path, target, force)?;
                temporary_file::check_writable(target).map_err(to_error)?;
            }
            outputs.push((path, sink));
        }
        Ok(Self { outputs, stale_paths: Vec::new(), force })
    }

    /// Marks `path` for removal when this result is written, provided that an earlier run wrote it.
    pub fn mark_stale(&mut self, path: PathBuf, input_paths: &[&Path]) -> Result<()> {
        if manifest::contains_file(&path) {
            check_not_input(&path, input_paths)?;
            self.stale_paths.push(path);
        }
        Ok(())
    }

    /// Calls `writers[i]` for the i-th path, and then persists all files together. Surplus writers are ignored.
    pub fn write_all(&self, writers: &[ContentWriter]) -> Result<()> {
        let mut files = Vec::new();
        for ((path, sink), write_content) in self.outputs.iter().zip(writers) {
            status::set_message(format!("Writing {}", path.display()));
            let to_error = |cause| create_write_error(path, &cause);
            match sink {
                Sink::StandardOutput => write_stdout(write_content)?,
                Sink::Stream => status::suspend_during(|| write_stream(path, write_content)).map_err(to_error)?,
                Sink::File(target) => {
                    // Another program may have saved a file there during the run.
                    check_replaceable(path, target, self.force)?;
                    let file = TemporaryFile::new(target, write_content).map_err(to_error)?;
                    manifest::record_file(target, file.temporary_path()).map_err(to_error)?;
                    files.push(file);
                }
            }
        }
        let stale_paths = Vec::from_iter(self.stale_paths.iter().filter(|path| manifest::contains_file(path)));
        temporary_file::persist_all(files, &stale_paths)
            .map_err(|cause| Error::Data(format!("Cannot write the result: {cause}.")))
    }
}

impl Sink {
    fn from_path(path: &Path) -> io::Result<Self> {
        if is_dash(path) || path == Path::new("/dev/stdout") {
            return Ok(Self::StandardOutput);
        }
        // These name an open descriptor, even where the shell has redirected it to a regular file.
        let is_descriptor = ["/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|prefix| path.starts_with(prefix));
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(metadata) if is_descriptor || !metadata.is_file() => Ok(Self::Stream),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            _ => resolve_links(path).map(Self::File),
        }
    }
}

/// Resolves symbolic links. Unlike `canonicalize`, it accepts a dangling last link.
fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.canonicalize() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => match fs::read_link(&path) {
            Ok(target) => resolve_links(&path.with_file_name(target)),
            Err(_) => Ok(path),
        },
        result => result,
    }
}

/// Appends to a pipe or a device. A broken pipe, as `head` leaves, is not an error.
fn write_stream(path: &Path, write_content: ContentWriter) -> io::Result<()> {
    let mut writer = BufWriter::new(File::options().append(true).open(path)?);
    match write_content(&mut writer).and_then(|()| writer.flush()) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Fails if `output_path` resolves to one of `input_paths`.
fn check_not_input(output_path: &Path, input_paths: &[&Path]) -> Result<()> {
    let Ok(target) = output_path.canonicalize() else { return Ok(()) };
    if input_paths.iter().any(|path| path.canonicalize().is_ok_and(|input| input == target)) {
        let message = format!("The output path {} is the input. Choose another path.", output_path.display());
        return Err(Error::Parameter(message));
    }
    Ok(())
}

/// Fails if `target` holds content that the command did not write. An empty file, as `mktemp` makes, may be replaced.
fn check_replaceable(path: &Path, target: &Path, force: bool) -> Result<()> {
    let has_content = fs::metadata(target).is_ok_and(|metadata| metadata.len() > 0);
    if force || !has_content || manifest::contains_file(target) {
        return Ok(());
    }
    Err(Error::Data(format!(
        "{} exists, and is not as densify wrote it. Choose another path, or add --force to replace it.",
        path.display()
    )))
}

fn create_write_error(path: &Path, cause: &io::Error) -> Error {
    Error::Data(format!("Cannot write {}: {cause}.", path.display()))
}
