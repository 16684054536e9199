//! Runs a task on a thread pool without the GIL, and lets Ctrl-C interrupt the wait.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use dirichlet_densifier::{Progress, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::to_exception;

/// The interval at which the waiting thread lets Python handle signals.
const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Each thread's stack size, which equals that of the command's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs `task` on `thread_count` threads, or on every core if that is 0.
///
/// An interrupt is raised immediately, and the cancelled task unwinds at its next progress report. Each call has its
/// own pool, because rayon's global pool would hang in a forked child, as under `multiprocessing`.
pub fn run_interruptibly<T: Send + 'static>(
    py: Python<'_>,
    thread_count: usize,
    task: impl FnOnce(Progress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("Cannot start threads: {cause}.")))?;
    let (sender, receiver) = mpsc::channel();
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let is_task_cancelled = is_cancelled.clone();
    pool.spawn(move || {
        let unwind_if_cancelled = |_, _| {
            if is_task_cancelled.load(Ordering::Relaxed) {
                // Unlike a panic, this prints nothing.
                resume_unwind(Box::new(()));
            }
        };
        if let Ok(result) = catch_unwind(AssertUnwindSafe(|| task(Progress(&unwind_if_cancelled)))) {
            _ = sender.send(result);
        }
    });
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_POLL_INTERVAL) {
                Ok(result) => return result.map_err(to_exception),
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("The core panicked.")),
                Err(RecvTimeoutError::Timeout) => {
                    if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                        is_cancelled.store(true, Ordering::Relaxed);
                        return Err(interrupt);
                    }
                }
            }
        }
    })
}
