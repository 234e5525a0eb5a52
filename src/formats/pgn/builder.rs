//! Grows a record from its moves, comments and parentheses, checking every move.

use super::draft::Allowance;
use super::error::Fault;
use super::line::{Line, LineId, Ply};
use super::record::Record;
use super::tag::Tags;
use crate::rules::board::{Bitboard, Kind, Move};
use crate::rules::game::Outcome;
use crate::rules::notation::{move_number, parse_san};
use crate::rules::position::{Position, Sealed, Undo};
use crate::rules::variant::{AnyPosition, with_rules};
use crate::support::text::excerpt;

const NESTING_LIMIT: usize = 1024;

pub(super) struct Builder {
    record: Record,
    here: Place,
    /// The lines that the open variations have interrupted.
    suspended: Vec<Place>,
    plies: Allowance,
    variations: Allowance,
    notes: Allowance,
}

/// The end of a line that is being read.
struct Place {
    line: usize,
    position: AnyPosition,
    last: Option<(Move, Undo)>,
}

impl Builder {
    pub fn new(tags: Tags, start: AnyPosition) -> Self {
        let here = Place { line: 0, position: start.clone(), last: None };
        let lines = vec![Line { plies: Vec::with_capacity(128), ..Line::default() }];
        let record = Record { tags, end: start.clone(), start, lines };
        Self {
            record,
            here,
            suspended: Vec::new(),
            plies: Allowance::PLIES,
            variations: Allowance::VARIATIONS,
            notes: Allowance::NOTES,
        }
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    #[inline]
    pub fn play(&mut self, text: &str) -> Result<(), Box<Fault>> {
        let found = with_rules!(&self.here.position, position => parse_san(position, text));
        self.push(found.map_err(|error| self.fault(text, error))?)
    }

    pub fn pass(&mut self) -> Result<(), Box<Fault>> {
        if self.here.position.in_check() {
            return Err(self.fault("--", "a side in check cannot pass"));
        }
        self.push(Move::NULL)
    }

    #[inline]
    fn push(&mut self, mv: Move) -> Result<(), Box<Fault>> {
        self.plies.spend()?;
        self.here.last = Some((mv, self.here.position.make(mv)));
        self.line().plies.push(Ply::new(mv));
        Ok(())
    }

    pub fn comment(&mut self, text: &str) -> Result<(), Box<Fault>> {
        self.notes.spend().map(|()| self.line().last_notes().append(text))
    }

    pub fn nag(&mut self, nag: u8) -> Result<(), Box<Fault>> {
        self.notes.spend().map(|()| self.line().last_notes().nags.push(nag))
    }

    pub fn open(&mut self) -> Result<(), Box<Fault>> {
        if self.suspended.len() == NESTING_LIMIT {
            return Err(Fault::new("variations are nested beyond the limit of 1,024").into());
        }
        self.variations.spend()?;
        let mut position = self.here.position.clone();
        let (mv, undo) =
            self.here.last.ok_or_else(|| Fault::new("a variation comes before any move"))?;
        position.unmake(mv, undo);
        let variation = Place { line: self.record.lines.len(), position, last: None };
        self.record.lines.push(Line::default());
        self.suspended.push(std::mem::replace(&mut self.here, variation));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), Box<Fault>> {
        let outer = self.suspended.pop().ok_or_else(|| Fault::new("')' closes no variation"))?;
        let closed = std::mem::replace(&mut self.here, outer).line;
        if self.record.lines[closed] == Line::default() {
            self.record.lines.pop();
        } else {
            self.line().last_notes().variations.push(LineId(closed));
        }
        Ok(())
    }

    /// Takes the result that ends the moves. It may settle an open Result tag, but not contradict one.
    pub fn conclude(&mut self, result: &str) -> Result<(), Box<Fault>> {
        match self.record.result() {
            tagged if result == "*" || result == tagged => {}
            "*" => self.record.set_tag("Result", result),
            tagged => {
                let cause = format!("the moves end in {result}, but the Result tag says {tagged}");
                return Err(Fault::new(cause).into());
            }
        }
        self.check_against_board()
    }

    /// Takes the end of moves that give no result. If the tags give one that the board does not, some
    /// moves are lost.
    pub fn break_off(&mut self) -> Result<(), Box<Fault>> {
        let tagged = self.record.result();
        if tagged == "*" {
            return Ok(());
        }
        let status = self.record.to_game().status();
        if status.is_final() || status.is_claimable_draw() && tagged == "1/2-1/2" {
            return self.check_against_board();
        }
        let cause = format!(
            "it is cut off: the Result tag says {tagged}, but the moves end with no result"
        );
        Err(Fault::new(cause).into())
    }

    /// A position with no legal move has one result, unless the game was lost before it arose.
    fn check_against_board(&self) -> Result<(), Box<Fault>> {
        let (position, mut can_move) = (&self.here.position, false);
        // The king can nearly always move, which spares generating the rest.
        for movers in [position.board().of_kind(Kind::KING), Bitboard::FULL] {
            position.visit_moves(movers, Bitboard::FULL, &mut |_| can_move = true);
            if can_move {
                return Ok(());
            }
        }
        let (given, outcome) = (self.record.result(), Outcome::without_moves(position));
        let termination = self.record.tag("Termination").unwrap_or_default().to_lowercase();
        let is_forfeit = matches!(&*termination, "time forfeit" | "rules infraction");
        if given == "*" || given == outcome.result() || is_forfeit {
            return Ok(());
        }
        let cause = format!("the result is {given}, but the board says: {outcome}");
        Err(Fault { fen: Some(position.fen()), ..Fault::new(cause) }.into())
    }

    pub fn finish(self) -> Record {
        Record { end: self.here.position, ..self.record }
    }

    #[inline]
    fn line(&mut self) -> &mut Line {
        &mut self.record.lines[self.here.line]
    }

    #[cold]
    fn fault(&self, text: &str, cause: impl ToString) -> Box<Fault> {
        let position = &self.here.position;
        let at_move = Some(format!("{} {}", move_number(position), excerpt(text)));
        Fault { at_move, fen: Some(position.fen()), ..Fault::new(cause) }.into()
    }
}
