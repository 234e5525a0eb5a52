//! The engine, in the caller's process.

use std::io;

use log::Level;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping};

use super::arguments::Within;
use super::board::Board;
use super::errors::{move_error, value_error};
use super::game::PgnGame;
use super::interrupt::interruptible;
use super::limit::Limit;
use super::moves::{PyMove, Shared};
use super::review::PyReview;
use super::score::PyScore;
use crate::engine::search::{Limits, Report};
use crate::engine::{Searcher, options};
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::tools::review::{Effort, MultiPv, Review};

/// The UCI options that have no use here, each with what to do instead.
const REPLACED: [(&str, &str); 6] = [
    ("MultiPV", "give multipv to analyse"),
    ("UCI_Variant", "the board has its variant"),
    ("UCI_Chess960", "the board has its variant"),
    ("VariantPath", "call tabiya.variant.load"),
    ("SyzygyPath", "this build has no tablebases"),
    ("Debug Log File", "there is no UCI traffic to log"),
];

/// Only options that are `REPLACED` have anything to tell their client.
struct Silent;

impl options::Client for Silent {
    fn inform(&mut self, _: Level, _: &str) {}

    fn log_to(&mut self, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// The move to play and the reply that is expected. Both are `None` if no move is legal.
#[pyclass(module = "tabiya.engine", frozen, get_all)]
pub(super) struct PlayResult {
    r#move: Option<Shared>,
    ponder: Option<Shared>,
}

/// The engine, with its options and what it remembers. It does one thing at a time.
#[pyclass(module = "tabiya.engine")]
pub(super) struct Engine(Searcher);

impl Engine {
    /// The last report of each rank.
    fn search(
        &mut self,
        py: Python<'_>,
        game: &Game,
        limits: &Limits,
        lines: usize,
    ) -> PyResult<Vec<Report>> {
        self.0.check_network(game.position()).map_err(value_error)?;
        self.0.set_lines(lines);
        let mut reports = Vec::new();
        interruptible(py, |cancel| {
            self.0.analyse(game, limits, cancel, |report| {
                reports.truncate(report.rank - 1);
                reports.push(report.clone());
            })
        })?;
        Ok(reports)
    }
}

/// A copy, so that other threads may use the board meanwhile.
fn task(
    board: &Bound<'_, Board>,
    limit: &Limit,
    root_moves: Option<&Bound<'_, PyAny>>,
) -> PyResult<(Game, Limits)> {
    let game = board.try_borrow()?.game.clone();
    let mut limits = limit.for_mover(game.side_to_move())?;
    for given in root_moves.map(|it| it.try_iter()).transpose()?.into_iter().flatten() {
        let written = given?.cast::<PyMove>()?.get().0;
        limits.moves.push(written.resolve(game.position()).map_err(move_error)?);
    }
    Ok((game, limits))
}

fn info<'py>(
    py: Python<'py>,
    position: &AnyPosition,
    report: &Report,
) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    info.set_item("multipv", report.rank)?;
    info.set_item("score", PyScore::of_mover(report.score, position.side_to_move()))?;
    info.set_item("wdl", <(_, _, _)>::from(report.wdl))?;
    info.set_item("pv", Shared::line(position, report.line.iter().copied()))?;
    info.set_item("depth", report.depth)?;
    info.set_item("seldepth", report.selective_depth)?;
    info.set_item("nodes", report.nodes)?;
    info.set_item("nps", report.nodes_per_second())?;
    info.set_item("hashfull", report.hash_full)?;
    info.set_item("time", report.elapsed.as_secs_f64())?;
    Ok(info)
}

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (options=None))]
    fn new(options: Option<&Bound<'_, PyMapping>>) -> PyResult<Self> {
        let mut engine = Self(Searcher::new());
        options.map(|options| engine.configure(options)).transpose()?;
        Ok(engine)
    }

    /// Sets UCI options, such as `{"Hash": 64, "Threads": 2}`.
    fn configure(&mut self, options: &Bound<'_, PyMapping>) -> PyResult<()> {
        for (name, value) in options.items()?.extract::<Vec<(String, Bound<'_, PyAny>)>>()? {
            if let Some((_, advice)) = REPLACED.iter().find(|it| it.0.eq_ignore_ascii_case(&name)) {
                return Err(value_error(format_args!("{name} cannot be set: {advice}")));
            }
            let text = match value.cast::<PyBool>() {
                Ok(flag) => Some(flag.is_true().to_string()),
                Err(_) if value.is_none() => None,
                Err(_) => Some(value.str()?.extract()?),
            };
            let set = || options::set(&mut self.0, &mut Silent, &name, text.as_deref());
            options.py().detach(set).map_err(value_error)?;
        }
        Ok(())
    }

    /// What the search finds: a dictionary, or with `multipv` a list of them, best first.
    #[pyo3(signature = (board, limit, *, multipv=None, root_moves=None))]
    fn analyse<'py>(
        &mut self,
        board: &Bound<'py, Board>,
        limit: &Limit,
        multipv: Option<Within<1, 256>>,
        root_moves: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, (game, limits)) = (board.py(), task(board, limit, root_moves)?);
        let reports = self.search(py, &game, &limits, multipv.map_or(1, |it| it.0 as usize))?;
        let lines = reports.iter().map(|report| info(py, game.position(), report));
        let lines = lines.collect::<PyResult<Vec<_>>>()?;
        match multipv {
            Some(_) => lines.into_bound_py_any(py),
            None => lines.first().into_bound_py_any(py),
        }
    }

    #[pyo3(signature = (board, limit, *, root_moves=None))]
    fn play(
        &mut self,
        board: &Bound<'_, Board>,
        limit: &Limit,
        root_moves: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<PlayResult> {
        let (py, (game, mut limits)) = (board.py(), task(board, limit, root_moves)?);
        if limits.moves.is_empty() {
            self.0.consult_book(&game, &mut limits);
        }
        let best = self.search(py, &game, &limits, 1)?.swap_remove(0);
        let mut moves = Shared::line(game.position(), best.line).into_iter();
        Ok(PlayResult { r#move: moves.next(), ponder: moves.next() })
    }

    /// Finds where a game went wrong, and says why. A limit is for each of its positions.
    #[pyo3(signature = (game, limit=None))]
    fn review(
        &mut self,
        py: Python<'_>,
        game: &PgnGame,
        limit: Option<&Limit>,
    ) -> PyResult<PyReview> {
        let record = game.edited(py)?;
        let limits = limit.map(|it| it.for_mover(record.start().side_to_move())).transpose()?;
        let effort = limits.map_or(Effort::Adaptive { lines: 1 }, Effort::Fixed);
        self.0.check_network(record.start()).map_err(value_error)?;
        self.0.set_lines(1);
        let review = interruptible(py, |cancel| {
            self.0.clear();
            Review::of_record(&record, &effort, |game, limits, _| {
                MultiPv::search(&mut self.0, game, limits, cancel).ok_or(())
            })
        })?;
        PyReview::new(py, record, review.expect("only an exception cancels it"))
    }

    /// Frees its memory and its threads, and forgets its options.
    fn quit(&mut self) {
        self.0 = Searcher::new();
    }

    fn __enter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<'_, PyAny>) {
        self.quit();
    }
}
