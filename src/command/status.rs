//! A line on standard error that names the current task. It is drawn only on a terminal.

use std::sync::{LazyLock, Once};
use std::time::Duration;

use crate::{Progress, Stage};
use indicatif::{ProgressBar, ProgressStyle};

/// Displays the library's progress reports.
pub const PROGRESS: Progress<'static> = Progress(&report_progress);

static STATUS_LINE: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("the template is valid");
    ProgressBar::new_spinner().with_style(style)
});

/// Names the current task. The timer keeps ticking through work that reports no progress.
pub fn set_message(message: impl Into<String>) {
    static TICKING: Once = Once::new();
    if !STATUS_LINE.is_hidden() {
        STATUS_LINE.set_message(message.into());
        TICKING.call_once(|| STATUS_LINE.enable_steady_tick(Duration::from_millis(120)));
    }
}

/// Hides the line while `write` uses the terminal.
pub fn suspend_during<T>(write: impl FnOnce() -> T) -> T {
    STATUS_LINE.suspend(write)
}

/// Removes the line permanently.
pub fn clear_line() {
    STATUS_LINE.finish_and_clear();
}

fn report_progress(stage: Stage, fraction: f64) {
    let message = match stage {
        Stage::Reading => "Reading",
        Stage::Neighbours => "Finding neighbours",
        Stage::Walks => "Following return walks",
        Stage::Oracle => "Choosing the seeds",
        Stage::Diffusion => "Diffusing",
        Stage::Densifying => "Densifying",
        Stage::Clusters => "Finding clusters",
        Stage::Layout => "Laying out",
        Stage::Distances => "Measuring distances",
    };
    set_message(if fraction > 0.0 { format!("{message}, {:.0}%", 100.0 * fraction) } else { message.into() });
}
