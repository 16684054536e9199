//! The `densify` command: a thin shell around the pipeline, with a file for each subcommand.

mod diagnose;
mod distance;
mod files;
mod method;
mod reading;
mod replay;
mod report;
mod reproduce;
mod run;
mod status;
mod vertices;

use std::io::Write;
use std::num::NonZeroU16;
use std::process::ExitCode;

use crate::{Error, Result};
use clap::{Parser, Subcommand};

/// Densify a graph, find its clusters, and measure commute times.
#[derive(Parser)]
#[command(name = "densify", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use, which never changes a result [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    /// Densify a table or an edge list, and find its clusters
    Run(Box<run::RunCommand>),
    /// Regenerate the paper's tables and figures from a directory of its data
    Reproduce(reproduce::ReproduceCommand),
    /// Compute an experiment again, and fail if its result is not the recorded one
    Replay(replay::ReplayCommand),
    /// Measure resistance, commute time or a relative: for a pair, from one vertex, or for all
    Distance(Box<distance::DistanceCommand>),
    /// Report the spectrum, its bounds and the collapse of resistance, before and after densifying
    Diagnose(Box<diagnose::DiagnoseCommand>),
}

/// Runs the command on this process's arguments. This is the `main` of the `densify` binary, and is not public API.
pub fn run_command() -> ExitCode {
    let result = dispatch_command(Arguments::parse());
    status::clear_line();
    let Err(error) = result else { return ExitCode::SUCCESS };
    // If standard error is closed, the exit code still reports the failure.
    _ = writeln!(std::io::stderr(), "error: {error}");
    ExitCode::from(if matches!(error, Error::Parameter(_)) { 2 } else { 1 })
}

fn dispatch_command(arguments: Arguments) -> Result<()> {
    if let Some(thread_count) = arguments.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count.get().into()).use_current_thread();
        pool.build_global()
            .map_err(|cause| Error::Parameter(format!("Cannot start {thread_count} threads: {cause}.")))?;
    }
    match arguments.command {
        Command::Run(command) => command.execute(),
        Command::Reproduce(command) => command.execute(),
        Command::Replay(command) => command.execute(),
        Command::Distance(command) => command.execute(),
        Command::Diagnose(command) => command.execute(),
    }
}
