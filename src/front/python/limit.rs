//! What ends a search.

use std::time::Duration;

use pyo3::prelude::*;

use super::arguments::Within;
use super::errors::value_error;
use crate::engine::search::Limits;
use crate::formats::uci::Go;
use crate::rules::board::Color;

type Positive = Within<1, { u32::MAX as u64 }>;

/// Thirty years, which any clock can add to the present.
const LONGEST_SECONDS: f64 = 1e9;

/// What ends a search: the first of these that is reached. Times are in seconds.
#[pyclass(module = "tabiya.engine", frozen)]
pub(super) struct Limit(Go);

impl Limit {
    pub fn for_mover(&self, mover: Color) -> PyResult<Limits> {
        let limits = Some(Limits::of_go(&self.0, mover));
        limits.filter(|it| it.is_bounded() || it.mate.is_some()).ok_or_else(|| {
            value_error(format_args!("give a time, a depth, nodes, a mate or {mover}'s clock"))
        })
    }
}

/// A clock that has run below zero is at zero.
fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let convert = |seconds: f64| match seconds <= LONGEST_SECONDS {
        true => Ok(Duration::from_secs_f64(seconds.max(0.0))),
        false => Err(value_error(format_args!("a time is at most {LONGEST_SECONDS} seconds"))),
    };
    seconds.map(convert).transpose()
}

#[pymethods]
impl Limit {
    #[new]
    #[pyo3(signature = (
        time=None, depth=None, nodes=None, mate=None,
        white_clock=None, black_clock=None, white_inc=None, black_inc=None, remaining_moves=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        time: Option<f64>,
        depth: Option<Positive>,
        nodes: Option<Within<1, { u64::MAX }>>,
        mate: Option<Positive>,
        white_clock: Option<f64>,
        black_clock: Option<f64>,
        white_inc: Option<f64>,
        black_inc: Option<f64>,
        remaining_moves: Option<Positive>,
    ) -> PyResult<Self> {
        let [depth, mate, moves_to_go] =
            [depth, mate, remaining_moves].map(|it| Some(it?.0 as u32));
        Ok(Self(Go {
            movetime: duration(time)?,
            time: [duration(white_clock)?, duration(black_clock)?],
            increment: [duration(white_inc)?, duration(black_inc)?],
            nodes: nodes.map(|it| it.0),
            depth,
            mate,
            moves_to_go,
            ..Go::default()
        }))
    }
}
