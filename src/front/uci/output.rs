//! Standard output, a whole line at a time, and its copy in the debug log.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::formats::uci::Reply;
use crate::support::host;

#[derive(Default)]
pub(super) struct Output {
    log: Mutex<Option<File>>,
    /// Why standard output could not be written.
    failure: OnceLock<io::ErrorKind>,
}

impl Output {
    pub fn send(&self, message: impl Display) {
        let text = format!("{message}\n");
        let mut stdout = host::stdout();
        self.log("<", &text);
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            self.failure.get_or_init(|| error.kind());
        }
    }

    /// Sends anything that the protocol has no message for, as one `info string`.
    pub fn tell(&self, message: impl Display) {
        self.send(Reply::InfoString(message.to_string()));
    }

    /// Whether the client has gone away.
    pub fn is_closed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The first failure to write, if there was one.
    pub fn finish(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |&kind| Err(kind.into()))
    }

    pub fn log(&self, direction: &str, text: &str) {
        let mut file = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        for line in text.lines() {
            log::debug!("{direction} {line}");
            // A full disk must not cost a game.
            if let Some(Err(error)) = file.as_mut().map(|file| writeln!(file, "{direction} {line}"))
            {
                log::warn!("the debug log is closed: {error}");
                *file = None;
            }
        }
    }

    pub fn log_to(&self, path: &str) -> io::Result<()> {
        let file = (!path.is_empty()).then(|| File::options().append(true).create(true).open(path));
        *self.log.lock().unwrap_or_else(PoisonError::into_inner) = file.transpose()?;
        Ok(())
    }
}
