//! Reads a book of openings, in EPD or PGN.

use std::io::{self, BufRead};

use crate::formats::{epd, pgn};
use crate::rules::game::Game;
use crate::rules::variant::{Variant, Variants};

/// Why a book cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Epd(#[from] epd::EpdError),
    #[error(transparent)]
    Pgn(#[from] pgn::ReadError),
    #[error("{place}: {problem}")]
    Unplayable { place: String, problem: String },
    #[error("it holds no positions or games")]
    Empty,
}

/// How to read a book.
pub(crate) struct Book {
    pub variants: Variants,
    /// With none, the book speaks for itself.
    pub variant: Option<Variant>,
    /// Where to cut a PGN game.
    pub plies: Option<usize>,
}

impl Book {
    /// Offers each opening to `take`, whose first refusal ends the reading.
    pub fn read(
        self,
        source: impl BufRead,
        mut take: impl FnMut(Game) -> Result<(), String>,
    ) -> Result<(), BookError> {
        let ((format, source), mut is_empty) = (pgn::Format::of(source)?, true);
        let take = |opening| {
            is_empty = false;
            take(opening)
        };
        match format {
            Some(pgn::Format::Epd) => self.read_epd(source, take)?,
            _ => self.read_pgn(source, take)?,
        }
        if is_empty { Err(BookError::Empty) } else { Ok(()) }
    }

    fn read_epd(
        self,
        source: impl BufRead,
        mut take: impl FnMut(Game) -> Result<(), String>,
    ) -> Result<(), BookError> {
        let mut variant = self.variant.unwrap_or_default();
        for record in epd::lossy_records(source) {
            let epd::Epd { line, fen, .. } = record?;
            let start = variant.infer(&fen).map_err(|error| error.to_string());
            // A Chess960 book also holds positions that could be standard chess.
            (start.inspect(|start| variant = Variant::of(start)))
                .and_then(|start| take(Game::from_position(start)))
                .map_err(|problem| BookError::Unplayable {
                    place: format!("line {line}"),
                    problem,
                })?;
        }
        Ok(())
    }

    fn read_pgn(
        self,
        source: impl BufRead,
        mut take: impl FnMut(Game) -> Result<(), String>,
    ) -> Result<(), BookError> {
        let usual = self.variant.unwrap_or_default();
        let games = pgn::Reader::with_variants(source, self.variants, usual).lossy();
        for (record, number) in games.zip(1..) {
            let record = record?;
            let mut opening = Game::from_position(record.start().clone());
            record
                .moves()
                .take(self.plies.unwrap_or(usize::MAX))
                .for_each(|mv| opening.advance(mv));
            take(opening).map_err(|problem| BookError::Unplayable {
                place: format!("game {number}"),
                problem,
            })?;
        }
        Ok(())
    }
}
