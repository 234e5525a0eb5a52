//! What the module holds.

/// Games of PGN are many small allocations, and glibc's take a fifth of the time of reading them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::front::python::{
        board::{Board, LegalMoves},
        engine::{Engine, PlayResult},
        errors::{AmbiguousMoveError, IllegalMoveError, InvalidMoveError},
        game::{Node, PgnGame},
        limit::Limit,
        moves::PyMove,
        outcome::{PyOutcome, Termination},
        piece::PyPiece,
        reader::PgnReader,
        review::{PyReview, PyReviewedMove},
        score::PyScore,
        variants::{load_variants, variant_names},
    };
    use crate::{front::cli, support::files};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `tabiya` program, and returns its exit status. `module` is this module's file.
    #[pyfunction]
    fn run_program(py: Python<'_>, module: PathBuf, words: Vec<OsString>) -> u8 {
        files::MODULE.get_or_init(|| module);
        let status = py.detach(|| cli::exit_status(words));
        // Rust flushes at exit only where it owns `main`.
        _ = io::stdout().flush();
        status
    }
}
