//! Streams PGN from a path, or from Python's `read`.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

use super::errors::value_error;
use super::game::PgnGame;
use super::interrupt::check_signals;
use super::variants;
use crate::formats::pgn::{ReadError, Reader, Record};
use crate::rules::variant::Variant;
use crate::support::archive;
use crate::support::text::Encoding;

const BUFFER: usize = 1 << 16;
/// Games are read so many at a time, since taking the interpreter back can take milliseconds.
const BATCH: usize = 16;

type Text = Box<dyn BufRead + Send>;

/// The `read` of a text file or a binary one.
struct PythonFile {
    read: Py<PyAny>,
    chunk: Cursor<Vec<u8>>,
}

impl PythonFile {
    fn next_chunk(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let chunk = self.read.bind(py).call1((BUFFER,))?;
        match chunk.cast::<PyString>() {
            Ok(text) => Ok(text.to_str()?.into()),
            Err(_) => Ok(chunk.extract::<PyBackedBytes>()?.to_vec()),
        }
    }
}

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.fill_buf()?.is_empty() {
            let chunk = Python::try_attach(|py| self.next_chunk(py)).unwrap_or(Ok(Vec::new()));
            self.chunk = Cursor::new(chunk.map_err(io::Error::other)?);
        }
        self.chunk.read(buffer)
    }
}

/// Hears Ctrl-C, even in a source that never comes to a game.
struct Interruptible(Text);

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check_signals().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

fn is_raised(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<PyErr>())
}

/// What is wrong with the content is a `ValueError`.
fn source_error(error: io::Error) -> PyErr {
    if is_raised(&error) || error.raw_os_error().is_some() {
        error.into()
    } else {
        value_error(error)
    }
}

fn open(py: Python<'_>, path: PathBuf, encoding: Encoding) -> PyResult<Text> {
    let text = py.detach(|| archive::unpack(File::open(&path)?, encoding, u64::MAX));
    text.map_err(|error| match error.raw_os_error() {
        Some(_) if cfg!(unix) => PyOSError::new_err((
            error.raw_os_error(),
            error.kind().to_string(),
            path.into_os_string(),
        )),
        _ => source_error(error),
    })
}

/// The games of a source. After the `ValueError` of a faulty game, it goes on with the next.
#[pyclass(name = "Reader", module = "tabiya._native")]
pub(super) struct PgnReader {
    /// Never locked: Python wants `Sync`, and itself keeps a second thread out.
    games: Mutex<Reader<BufReader<Interruptible>>>,
    waiting: VecDeque<Result<Record, ReadError>>,
}

#[pymethods]
impl PgnReader {
    #[new]
    fn new(source: Bound<'_, PyAny>, encoding: &str) -> PyResult<Self> {
        let encoding: Encoding = encoding.parse().map_err(value_error)?;
        let text = if source.is_callable() {
            Box::new(
                encoding.decode(PythonFile { read: source.unbind(), chunk: Cursor::default() }),
            )
        } else {
            open(source.py(), source.extract()?, encoding)?
        };
        let text = BufReader::with_capacity(BUFFER, Interruptible(text));
        let games = Reader::with_variants(text, variants::known().clone(), Variant::Chess);
        Ok(Self { games: games.into(), waiting: VecDeque::new() })
    }

    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<PgnGame>> {
        if self.waiting.is_empty() {
            let games = self.games.get_mut().unwrap_or_else(PoisonError::into_inner);
            py.detach(|| self.waiting.extend(games.take(BATCH)));
            // Python's own exception, which may be Ctrl-C, does not wait its turn.
            if matches!(self.waiting.back(), Some(Err(ReadError::Io(error))) if is_raised(error)) {
                self.waiting.rotate_right(1);
            }
        }
        self.waiting.pop_front().transpose().map(|it| it.map(PgnGame::new)).map_err(|error| {
            match error {
                ReadError::Io(error) => source_error(error),
                ReadError::Encoding(error) => {
                    value_error(format_args!("{error}; give its encoding"))
                }
                error => value_error(error),
            }
        })
    }
}
