//! The `Game`: a position with its past.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::clock::{Clock, Dial};
use super::outcome::{Ending, Outcome, Status};
use crate::rules::board::{Bitboard, Color, Move, Square};
use crate::rules::notation::{self, MoveError};
use crate::rules::position::{Position, Sealed, Undo};
use crate::rules::variant::AnyPosition;

/// Why a move was not played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The move is malformed or illegal.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The game has ended.
    #[error("the game is over ({0})")]
    Over(Outcome),
}

/// Something that has just happened in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameEvent {
    /// A move was played, or played again by `redo`.
    MovePlayed(Move),
    /// A move was taken back.
    MoveUndone(Move),
    /// The game ended.
    GameOver(Outcome),
}

/// Hears what happens in a [`Game`]. A closure will do.
///
/// ```
/// use tabiya::{Game, GameEvent};
///
/// let (sender, events) = std::sync::mpsc::channel();
/// let mut game = Game::new();
/// game.observe(move |_: &Game, event: &GameEvent| drop(sender.send(event.clone())));
/// let mv = game.play("e2e4")?;
/// assert_eq!(events.try_recv(), Ok(GameEvent::MovePlayed(mv)));
/// # Ok::<(), tabiya::PlayError>(())
/// ```
pub trait Observer: Send {
    /// Called after the event, with the game as it now stands.
    fn notify(&mut self, game: &Game, event: &GameEvent);
}

impl<F: FnMut(&Game, &GameEvent) + Send> Observer for F {
    fn notify(&mut self, game: &Game, event: &GameEvent) {
        self(game, event);
    }
}

/// A played move, with what it takes to undo it.
#[derive(Clone)]
struct Ply {
    mv: Move,
    undo: Undo,
    /// Boxed, since most games have no clock.
    dials: Option<Box<[Dial; 2]>>,
}

/// A game of any variant. It checks every move, and prints as a text board.
///
/// ```
/// use tabiya::{Color, Game, Status};
///
/// let mut game = Game::new();
/// for mv in ["f2f3", "e7e5", "g2g4", "d8h4"] {
///     game.play(mv)?;
/// }
/// assert_eq!(game.status(), Status::Checkmate);
/// assert_eq!(game.outcome().unwrap().winner, Some(Color::Black));
///
/// game.undo();
/// assert_eq!(game.legal_moves_from("d8".parse()?).len(), 4);
/// assert!(game.play("e5e3").is_err());
/// game.redo();
/// assert_eq!(game.moves().len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Game {
    start: AnyPosition,
    position: AnyPosition,
    played: Vec<Ply>,
    /// The key before each played move.
    keys: Vec<u64>,
    undone: Vec<Move>,
    clock: Option<Clock>,
    /// An end that the board does not show.
    declared: Option<Outcome>,
    /// Never locked: the mutex only lets threads share a game whose observers are not `Sync`.
    observers: Mutex<Vec<Box<dyn Observer>>>,
}

impl Game {
    /// A game of standard chess, without clocks.
    pub fn new() -> Self {
        Self::default()
    }

    /// A game that starts from any position.
    pub fn from_position(start: impl Into<AnyPosition>) -> Self {
        let start = start.into();
        Self { position: start.clone(), start, ..Self::default() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &AnyPosition {
        &self.start
    }

    /// The position on the board.
    pub fn position(&self) -> &AnyPosition {
        &self.position
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.position.side_to_move()
    }

    /// The moves played so far.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> + ExactSizeIterator + '_ {
        self.played.iter().map(|ply| ply.mv)
    }

    /// The Zobrist keys of the positions before the one on the board, oldest first.
    pub(crate) fn earlier_keys(&self) -> &[u64] {
        &self.keys
    }

    /// The legal moves of the position on the board.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.legal_moves()
    }

    /// The legal moves of the piece on one square.
    pub fn legal_moves_from(&self, square: Square) -> Vec<Move> {
        // A drop is the only move that ends where it starts.
        self.position.legal_moves_between(Bitboard::of(square), !Bitboard::of(square))
    }

    /// Plays a move given in coordinates: `e2e4`, `e7e8n` to under-promote, or `N@f3` to drop. A
    /// promotion without a letter is to a queen. A refused move changes nothing.
    pub fn play(&mut self, coordinates: &str) -> Result<Move, PlayError> {
        self.ensure_in_progress()?;
        let parse = |text: &str| notation::parse_coordinates(&self.position, text);
        let text = coordinates.trim();
        let mv = parse(text).or_else(|error| parse(&format!("{text}q")).or(Err(error)))?;
        self.play_move(mv).map(|()| mv)
    }

    /// Plays a move given in standard algebraic notation. A refused move changes nothing.
    ///
    /// ```
    /// let mut game = tabiya::Game::new();
    /// for mv in "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8".split(' ') {
    ///     assert!(!game.claim_draw());
    ///     game.play_san(mv)?;
    /// }
    /// assert!(game.status().is_claimable_draw() && game.claim_draw());
    /// assert_eq!(game.outcome().unwrap().result(), "1/2-1/2");
    /// # Ok::<(), tabiya::PlayError>(())
    /// ```
    pub fn play_san(&mut self, san: &str) -> Result<Move, PlayError> {
        self.ensure_in_progress()?;
        let mv = notation::parse_san(&self.position, san.trim())?;
        self.play_move(mv).map(|()| mv)
    }

    /// Plays a move, if it is legal and the game is not over. It clears what `redo` would replay.
    pub fn play_move(&mut self, mv: Move) -> Result<(), PlayError> {
        self.ensure_in_progress()?;
        if !self.position.is_legal(mv) {
            let reason = notation::why_move_is_illegal(&self.position, mv)
                .unwrap_or_else(|| "it belongs to another position".into());
            return Err(
                MoveError::Illegal(notation::coordinates(&self.position, mv), reason).into()
            );
        }
        self.branch(mv);
        Ok(())
    }

    /// Like `advance`, and it clears what `redo` would replay.
    pub(crate) fn branch(&mut self, mv: Move) {
        self.undone.clear();
        self.advance(mv);
    }

    /// Plays a move that `Position::make` accepts, even after a draw by rule: an engine's client
    /// or a game's annotator decides when that game is over.
    pub(crate) fn advance(&mut self, mv: Move) {
        let mover = self.side_to_move();
        self.keys.push(self.position.key());
        let undo = self.position.make(mv);
        let dials = self.clock.as_mut().map(|clock| Box::new(clock.press(mover)));
        self.played.push(Ply { mv, undo, dials });
        if self.clock.is_some() || !self.observers().is_empty() {
            self.announce(&GameEvent::MovePlayed(mv));
            self.outcome().into_iter().for_each(|outcome| self.announce_end(outcome));
        }
    }

    /// Takes back the last move and its time, and returns it. That reopens a finished game.
    pub fn undo(&mut self) -> Option<Move> {
        let ply = self.played.pop()?;
        self.keys.pop();
        self.position.unmake(ply.mv, ply.undo);
        self.undone.push(ply.mv);
        self.declared = None;
        if let Some(clock) = &mut self.clock {
            clock.take_back(self.position.side_to_move(), ply.dials.map(|dials| *dials));
        }
        if !self.observers().is_empty() {
            self.announce(&GameEvent::MoveUndone(ply.mv));
        }
        Some(ply.mv)
    }

    /// Plays the last move that was taken back, and returns it.
    pub fn redo(&mut self) -> Option<Move> {
        self.ensure_in_progress().ok()?;
        let mv = self.undone.pop()?;
        self.advance(mv);
        Some(mv)
    }

    /// What the rules say of the position on the board.
    pub fn status(&self) -> Status {
        let position = &self.position;
        let (in_check, clock) = (position.in_check(), position.fifty_move_count());
        if self.legal_moves().is_empty() {
            return Status::of(position.end_without_moves().rule);
        }
        if Color::ALL.into_iter().all(|color| position.cannot_mate(color)) {
            return Status::InsufficientMaterial;
        }
        match self.occurrences() {
            5.. => Status::FivefoldRepetition,
            _ if clock >= 150 => Status::SeventyFiveMoves,
            3.. => Status::ThreefoldRepetition,
            _ if clock >= 100 => Status::FiftyMoves,
            _ if in_check => Status::Check,
            _ => Status::Active,
        }
    }

    /// How often the position on the board has stood, this time included.
    pub(crate) fn occurrences(&self) -> usize {
        let reversible = self.keys.iter().rev().take(self.position.reversible_plies());
        1 + reversible.filter(|&&key| key == self.position.key()).count()
    }

    /// The draw that the side to move may claim, as things stand or by naming its next move.
    #[cfg(feature = "python")]
    pub(crate) fn claimable_draw(&self) -> Option<Status> {
        let claim = |game: &Self| Some(game.status()).filter(|it| it.is_claimable_draw());
        let mut trial = self.clone();
        let after = |mv| {
            trial.branch(mv);
            (claim(&trial), trial.undo()).0
        };
        claim(self).or_else(|| self.legal_moves().into_iter().find_map(after))
    }

    /// The result, if the game is over. A draw that must be claimed is not yet one.
    pub fn outcome(&self) -> Option<Outcome> {
        self.declared.clone().or_else(|| {
            let status = Some(self.status()).filter(|status| status.is_final())?;
            let (ending, stuck) = (Ending::Rule(status), Outcome::without_moves(&self.position));
            Some(if stuck.ending == ending { stuck } else { Outcome::draw(ending) })
        })
    }

    /// Ends the game by threefold repetition or the fifty-move rule, and says whether it could.
    pub fn claim_draw(&mut self) -> bool {
        let status = self.status();
        let holds = status.is_claimable_draw() && self.declared.is_none();
        if holds {
            self.end(Outcome::draw(Ending::Rule(status)));
        }
        holds
    }

    /// Ends the game off the board: by resignation, agreement or a referee. A game that is already
    /// over keeps its result.
    ///
    /// ```
    /// use tabiya::{Color, Ending, Game, Outcome};
    ///
    /// let mut game = Game::new();
    /// game.end(Outcome::win(Color::Black, Ending::Resignation));
    /// assert!(game.play("e2e4").is_err());
    /// ```
    pub fn end(&mut self, outcome: Outcome) {
        if self.outcome().is_none() {
            self.declared = Some(outcome.clone());
            self.announce_end(outcome);
        }
    }

    /// Adds an observer, which hears everything from now on.
    pub fn observe(&mut self, observer: impl Observer + 'static) {
        self.observers().push(Box::new(observer));
    }

    /// The clock, if the game has one.
    pub fn clock(&self) -> Option<&Clock> {
        self.clock.as_ref()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn clock_mut(&mut self) -> Option<&mut Clock> {
        self.clock.as_mut()
    }

    /// Gives the game a clock. It stands still until `start_clock`.
    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = Some(clock);
        self.stop_clock();
    }

    /// Runs the time of the side to move, and from then on of whoever is to move.
    pub fn start_clock(&mut self) {
        let side = self.side_to_move();
        if let Some(clock) = self.clock.as_mut().filter(|clock| clock.running().is_none()) {
            clock.run(Some(side));
        }
    }

    /// Stops both sides' time.
    pub fn stop_clock(&mut self) {
        if let Some(clock) = &mut self.clock {
            clock.run(None);
        }
    }

    /// Ends the game if the side to move has run out of time.
    pub fn check_flag(&mut self) {
        let late = self.side_to_move();
        if self
            .clock
            .as_ref()
            .and_then(|it| it.until_flag_fall(late))
            .is_some_and(|it| it.is_zero())
        {
            let winner = self.position.can_win_on_time(!late).then_some(!late);
            self.end(Outcome { winner, ending: Ending::FlagFall(late) });
        }
    }

    fn ensure_in_progress(&mut self) -> Result<(), PlayError> {
        self.check_flag();
        self.outcome().map_or(Ok(()), |outcome| Err(PlayError::Over(outcome)))
    }

    fn announce_end(&mut self, outcome: Outcome) {
        self.stop_clock();
        self.announce(&GameEvent::GameOver(outcome));
    }

    fn announce(&mut self, event: &GameEvent) {
        let mut observers = std::mem::take(self.observers());
        for observer in &mut observers {
            observer.notify(self, event);
        }
        *self.observers() = observers;
    }

    fn observers(&mut self) -> &mut Vec<Box<dyn Observer>> {
        self.observers.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The copy has no observers.
impl Clone for Game {
    fn clone(&self) -> Self {
        Self {
            start: self.start.clone(),
            position: self.position.clone(),
            played: self.played.clone(),
            keys: self.keys.clone(),
            undone: self.undone.clone(),
            clock: self.clock.clone(),
            declared: self.declared.clone(),
            observers: Mutex::default(),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.position.fmt(f)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves: Vec<_> = self.moves().collect();
        f.debug_struct("Game").field("start", &self.start.fen()).field("moves", &moves).finish()
    }
}
