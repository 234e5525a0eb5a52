//! Numbers, squares and colours as Python gives them. One that is out of range is a `ValueError`.

use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;

use super::errors::value_error;
use crate::rules::board::{Color, Square};

#[derive(Clone, Copy)]
pub(super) struct Within<const LEAST: u64, const MOST: u64>(pub u64);

pub(super) type Count = Within<0, { u32::MAX as u64 }>;
pub(super) type SquareIndex = Within<0, 63>;

impl<const LEAST: u64, const MOST: u64> FromPyObject<'_, '_> for Within<LEAST, MOST> {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match given.extract::<u64>() {
            Ok(number) if (LEAST..=MOST).contains(&number) => Ok(Self(number)),
            Err(error) if !error.is_instance_of::<PyOverflowError>(given.py()) => Err(error),
            _ => Err(value_error(format_args!("{} is not from {LEAST} to {MOST}", *given))),
        }
    }
}

impl SquareIndex {
    pub fn square(self) -> Square {
        Square::from_index(self.0 as u8)
    }
}

/// In Python, White is `True`.
pub(super) fn color_of(is_white: bool) -> Color {
    if is_white { Color::White } else { Color::Black }
}
