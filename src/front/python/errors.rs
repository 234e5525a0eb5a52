//! The library's errors as Python's.

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, create_exception};

use crate::rules::notation::MoveError;

create_exception!(tabiya, InvalidMoveError, PyValueError, "The text is not a move.");
create_exception!(tabiya, IllegalMoveError, PyValueError, "The move is against the rules.");
create_exception!(tabiya, AmbiguousMoveError, PyValueError, "The text fits several moves.");

pub(super) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

#[cold]
pub(super) fn move_error(error: MoveError) -> PyErr {
    let message = error.to_string();
    match error {
        MoveError::Syntax(..) => InvalidMoveError::new_err(message),
        MoveError::Illegal(..) => IllegalMoveError::new_err(message),
        MoveError::Ambiguous(..) => AmbiguousMoveError::new_err(message),
    }
}
