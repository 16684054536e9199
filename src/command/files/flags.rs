//! The flags of a subcommand that writes one file.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Destination;
use crate::Result;

// Each subcommand gives `--out` its own help.
#[derive(Args)]
pub struct OutputFileFlags {
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file even if densify did not write it
    #[arg(long)]
    force: bool,
}

impl OutputFileFlags {
    pub fn output_path(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// Returns the file, or standard output if none is named. Fails as [`Destination::new`] does.
    pub fn prepare_destination(&self, input_paths: &[&Path]) -> Result<Destination> {
        let path = self.output_path().unwrap_or(Path::new("-"));
        Destination::new([path.to_path_buf()], input_paths, self.force)
    }
}
