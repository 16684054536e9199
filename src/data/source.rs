//! The source of an experiment's data.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{BuiltIn, Bytes, Dataset, DrawnGraph, Generated, ReadOptions, limits};
use crate::{Error, Progress, Result};

stored! {
    /// Everything needed to load the same data again.
    pub enum Source {
        /// Sampled at random from a shape.
        Generated(Generated),
        /// Shipped with the program.
        BuiltIn(BuiltIn),
        /// Read from a user's file.
        File(DataFile),
        /// Drawn in the page's editor.
        Drawn(DrawnGraph),
    }

    /// A user's file, as it was saved.
    pub struct DataFile {
        /// The file's name, without its directory.
        pub name: String,
        /// Its content, in base64.
        #[cfg_attr(feature = "web", tsify(type = "Uint8Array | string"))]
        #[cfg_attr(test, schemars(with = "String"))]
        pub bytes: Bytes,
        /// How to read it.
        pub options: ReadOptions,
    }
}

impl Source {
    /// Generates, looks up or reads the data.
    pub fn load(&self, progress: Progress) -> Result<Dataset> {
        self.check()?;
        match self {
            Self::Generated(settings) => super::generate(settings),
            Self::BuiltIn(name) => super::built_in(*name),
            Self::File(file) => super::read(file.bytes.clone(), &file.options, progress),
            Self::Drawn(graph) => graph.to_dataset(),
        }
    }

    /// Returns an error for the first setting that is out of range.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Generated(settings) => settings.check(),
            Self::Drawn(graph) => graph.check(),
            Self::BuiltIn(_) | Self::File(_) => Ok(()),
        }
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::Generated(Generated::default())
    }
}

impl DataFile {
    /// Loads the file at `path`. Returns [`Error::File`] if it is unreadable, or if its size exceeds [`limits::BYTES`].
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self> {
        let to_error = |cause| Error::File(format!("Cannot read {}: {cause}.", path.display()));
        let file = File::open(path).map_err(to_error)?;
        let byte_count = file.metadata().map_err(to_error)?.len();
        limits::check_byte_count(byte_count)?;
        let mut bytes = Vec::with_capacity(byte_count as usize);
        // A pipe reports no size, so the read is bounded too.
        file.take(limits::BYTES + 1).read_to_end(&mut bytes).map_err(to_error)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, bytes: bytes.into(), options })
    }
}
