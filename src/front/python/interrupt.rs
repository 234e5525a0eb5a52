//! Long calls, during which other threads run and Ctrl-C is heard.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

use crate::support::cancel::Cancel;
use crate::support::crew::STACK_BYTES;

const SIGNAL_CHECK: Duration = Duration::from_millis(20);

/// Does `work` on another thread, since only Python's main one hears signals. If the handler of a
/// signal raises, the work is cancelled and that is the result.
pub(super) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Cancel) -> T + Send,
) -> PyResult<T> {
    let cancel = &Cancel::new();
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let worker = builder.spawn_scoped(scope, move || (work(cancel), drop(running)).0)?;
            while ended.recv_timeout(SIGNAL_CHECK) == Err(RecvTimeoutError::Timeout) {
                check_signals().inspect_err(|_| cancel.cancel())?;
            }
            Ok(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    })
}

/// For a thread that has let go of the interpreter.
pub(super) fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}
