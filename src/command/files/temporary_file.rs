//! Atomic writes: each file is written under a temporary name, and all are renamed at the end. Ctrl-C removes them.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::{NamedTempFile, TempPath};

/// The exit code that a shell reports after SIGINT.
const INTERRUPT_EXIT_CODE: i32 = 130;

/// Writes one file's bytes.
pub type ContentWriter<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// The next version of the file `target`, in the same directory. It is removed on drop unless it is persisted.
pub struct TemporaryFile {
    path: TempPath,
    target: PathBuf,
}

impl TemporaryFile {
    pub fn new(target: &Path, write_content: ContentWriter) -> io::Result<Self> {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        let (file, path) = create_sibling(target)?.into_parts();
        // A private file stays private.
        if let Ok(metadata) = fs::metadata(target) {
            file.set_permissions(metadata.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write_content(&mut writer)?;
        writer.flush()?;
        Ok(Self { path, target: target.into() })
    }

    pub fn temporary_path(&self) -> &Path {
        &self.path
    }
}

/// Fails if `target` could not be written. It creates no directory, since the run may still fail.
pub fn check_writable(target: &Path) -> io::Result<()> {
    let first_missing = target.ancestors().find(|path| path.parent().is_some_and(Path::exists)).unwrap_or(target);
    create_sibling(first_missing)?.close()
}

/// Renames each of `files` to its target, and removes `stale_paths`. Ctrl-C is deferred meanwhile.
///
/// All other old files are removed before the first is replaced, so even a crash cannot mix two results.
pub fn persist_all(files: Vec<TemporaryFile>, stale_paths: &[&PathBuf]) -> io::Result<()> {
    let _interrupt_guard = lock_temporary_paths();
    let later_targets = files.iter().skip(1).map(|file| &file.target);
    for path in later_targets.chain(stale_paths.iter().copied()).filter(|path| path.exists()) {
        fs::remove_file(path)?;
    }
    for file in files {
        file.path.persist(&file.target)?;
    }
    Ok(())
}

/// Creates `TARGET.RANDOM.part`, which Ctrl-C will remove.
fn create_sibling(target: &Path) -> io::Result<NamedTempFile> {
    static HANDLER_INSTALLED: Once = Once::new();
    // Where signals cannot be handled, the worst outcome is a leftover temporary file.
    HANDLER_INSTALLED.call_once(|| _ = ctrlc::try_set_handler(remove_temporary_files_and_exit));

    let mut prefix = target.file_name().unwrap_or_default().to_owned();
    prefix.push(".");
    let directory = target.parent().unwrap_or(target);
    let mut paths = lock_temporary_paths();
    // `File::create_new` applies the user's umask, where tempfile's own mode would be 0600.
    let file =
        tempfile::Builder::new().prefix(&prefix).suffix(".part").make_in(directory, |path| File::create_new(path))?;
    paths.push(file.path().into());
    Ok(file)
}

fn remove_temporary_files_and_exit() {
    let paths = lock_temporary_paths();
    for path in paths.iter() {
        _ = fs::remove_file(path);
    }
    std::process::exit(INTERRUPT_EXIT_CODE);
}

/// Locks the list of all temporary files. The Ctrl-C handler blocks while the lock is held.
fn lock_temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
