//! A game with its seats: the sum of its records.

use std::time::{Duration, SystemTime};

use super::record::{Cause, Event, OfferKind, Record, Seat, Start};
use super::secret::{GameId, Token};
use crate::rules::board::{Color, Move, MoveKind};
use crate::rules::game::{Clock, Ending, Game, Outcome};
use crate::rules::notation;
use crate::rules::variant::{AnyPosition, Variant, Variants};

#[derive(Clone)]
pub(crate) struct SeatedGame {
    pub game: Game,
    /// Whether its variant's name means the same rules to the rest of the server.
    pub is_offered: bool,
    /// The definition of its variant, as its file has it.
    pub rules: Option<String>,
    pub created: SystemTime,
    pub seats: [Seat; 2],
    pub scoresheet: Vec<ScoresheetEntry>,
    /// The offer that awaits an answer, and who made it.
    pub offer: Option<(Color, OfferKind)>,
    pub offers_made: usize,
    /// Who first asked for another game, and that game.
    pub rematch: Option<(Color, GameId)>,
}

/// A move on the scoresheet.
#[derive(Clone)]
pub(crate) struct ScoresheetEntry {
    pub san: String,
    pub time_left: Option<Duration>,
}

impl SeatedGame {
    pub fn new(start: Start, variants: &Variants) -> Result<Self, String> {
        let (variant, is_offered) = rules_of(&start, variants)?;
        let position = variant.position(&start.fen).map_err(|error| error.to_string())?;
        let mut game = Game::from_position(position);
        if let Some(control) = start.tc {
            game.set_clock(Clock::new(control.parse().map_err(|error| format!("{error}"))?));
        }
        Ok(Self {
            game,
            is_offered,
            rules: start.rules,
            created: SystemTime::UNIX_EPOCH + Duration::from_secs(start.created.into()),
            seats: [start.white, start.black],
            scoresheet: Vec::new(),
            offer: None,
            offers_made: 0,
            rematch: None,
        })
    }

    pub fn seat(&self, side: Color) -> &Seat {
        &self.seats[side.index()]
    }

    pub fn seat_held_by(&self, offered: &Token) -> Option<Color> {
        Color::ALL.into_iter().find(
            |&side| matches!(self.seat(side), Seat::Person { token, .. } if token.matches(offered)),
        )
    }

    pub fn is_full(&self) -> bool {
        !self.seats.iter().any(|seat| matches!(seat, Seat::Empty { .. }))
    }

    pub fn is_under_way(&self) -> bool {
        self.is_full() && self.game.outcome().is_none()
    }

    /// Clocks wait for each side's first move, which shows that both are at the board.
    pub fn is_on_the_clock(&self) -> bool {
        self.game.clock().is_some() && self.scoresheet.len() >= 2 && self.is_under_way()
    }

    /// The engine's level, if it is to move.
    pub fn engine_to_move(&self) -> Option<u8> {
        self.seat(self.game.side_to_move()).level().filter(|_| self.is_under_way())
    }

    /// Takes time from the side to move.
    pub fn charge(&mut self, time: Duration) {
        let side = self.game.side_to_move();
        if let Some(clock) = self.game.clock_mut() {
            clock.set_remaining(side, clock.remaining(side).saturating_sub(time));
        }
    }

    pub fn apply(&mut self, Record { event, clock }: Record) -> Result<(), String> {
        let times = clock.map(|times| times.map(Duration::from_millis));
        match event {
            Event::Join { side, name, token } => {
                self.seats[Color::from(side).index()] = Seat::Person { name, token };
            }
            Event::Move { coordinates } => self.advance(&coordinates, times)?,
            Event::Offer { by, offer } => {
                self.offer = Some((by.into(), offer));
                self.offers_made += 1;
            }
            Event::Decline => self.offer = None,
            Event::TakeBack { plies } => self.take_back(plies)?,
            Event::End { winner, by } => self.end(winner.map(Color::from), by),
            Event::Rematch { by, game } => self.rematch = Some((by.into(), game)),
            Event::Idle { .. } => {}
        }
        if let (Some(clock), Some(times)) = (self.game.clock_mut(), times) {
            Color::ALL.into_iter().for_each(|side| clock.set_remaining(side, times[side.index()]));
        }
        self.offer = self.offer.filter(|_| self.game.outcome().is_none());
        Ok(())
    }

    fn advance(&mut self, coordinates: &str, times: Option<[Duration; 2]>) -> Result<(), String> {
        let (position, mover) = (self.game.position(), self.game.side_to_move());
        let mv = notation::parse_coordinates(position, coordinates).map_err(|e| e.to_string())?;
        let time_left = times.map(|times| times[mover.index()]);
        self.scoresheet.push(ScoresheetEntry { san: notation::san(position, mv), time_left });
        self.game.advance(mv);
        // As over the board, a player may offer a draw and then move. Any other offer lapses.
        self.offer = self.offer.filter(|&offer| offer == (mover, OfferKind::Draw));
        Ok(())
    }

    fn take_back(&mut self, plies: usize) -> Result<(), String> {
        for _ in 0..plies {
            self.game.undo().ok_or("there is no move to take back")?;
            self.scoresheet.pop();
        }
        // The engine answers at once, so a request to it leaves no record of its own.
        self.offers_made += usize::from(self.offer.take().is_none());
        Ok(())
    }

    fn end(&mut self, winner: Option<Color>, cause: Cause) {
        let ending = match cause {
            Cause::Resignation => Ending::Resignation,
            Cause::Agreement => Ending::Agreement,
            Cause::Time => Ending::FlagFall(self.game.side_to_move()),
            Cause::Claim => Ending::Rule(self.game.status()),
            Cause::Forfeit => Ending::Forfeit("the engine failed".into()),
        };
        self.game.end(Outcome { winner, ending });
    }
}

/// The rules that a game began under, and whether they are among those `offered` now.
fn rules_of(start: &Start, offered: &Variants) -> Result<(Variant, bool), String> {
    let name = &start.variant;
    let Some(rules) = &start.rules else {
        let advice = "start the server with the --variant-file that defines it";
        return Ok((offered.get(name).map_err(|error| format!("{error}; {advice}"))?, true));
    };
    if let Some(variant) = offered.get(name).ok().filter(|_| offered.definition(name) == *rules) {
        return Ok((variant, true));
    }
    let mut own = Variants::default();
    if !rules.is_empty() {
        own.load_text(rules).map_err(|error| error.to_string())?;
    }
    Ok((own.get(name).map_err(|error| error.to_string())?, false))
}

/// Coordinates with castling as the king taking its rook, which in no variant names another move.
pub(crate) fn exact_coordinates(position: &AnyPosition, mv: Move) -> String {
    match mv.kind() {
        MoveKind::Castle => format!("{}{}", mv.from(), mv.to()),
        _ => notation::coordinates(position, mv),
    }
}
