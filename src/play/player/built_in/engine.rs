//! The engine's state: what its options have set, and the game that a UCI client has set up.

use std::io;
use std::sync::Arc;

use crate::engine::search::{Searcher, Strength, Task};
use crate::formats::limits::Limits;
use crate::formats::polyglot::Book;
use crate::formats::report::Report;
use crate::play::player::minimax::MinimaxPlayer;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation;
use crate::rules::position::{DroppedRights, FenError, Position, flipped_fen};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::cancel::Cancel;

pub(super) const DEFAULT_ELO: u32 = 1500;

/// A glance at a book move gives the score and the expected reply that go with any other move.
const BOOK_DEPTH: u32 = 6;

/// Whoever has set the engine's options.
pub(crate) trait Client: Send + Sync {
    /// Hears something for people, such as what a folder held.
    fn inform(&self, message: &str);

    /// Appends all UCI traffic to a file from now on, or with an empty path to none.
    fn log_to(&self, path: &str) -> io::Result<()>;
}

pub(crate) struct Engine {
    pub(super) client: Arc<dyn Client>,
    pub game: Game,
    pub player: MinimaxPlayer,
    pub variants: Variants,
    pub variant: Variant,
    pub chess960: bool,
    pub threads: usize,
    pub ponder: bool,
    pub show_wdl: bool,
    pub skill: Strength,
    pub elo: Option<Strength>,
    pub limit_strength: bool,
    pub book: Option<Book>,
    pub own_book: bool,
}

impl Engine {
    pub fn new(limits: Limits, client: Arc<dyn Client>) -> Self {
        Self {
            client,
            game: Game::new(),
            player: MinimaxPlayer::new(limits),
            variants: Variants::default(),
            variant: Variant::Chess,
            chess960: false,
            threads: 1,
            ponder: false,
            show_wdl: false,
            skill: Strength::FULL,
            elo: Strength::elo(DEFAULT_ELO),
            limit_strength: false,
            book: None,
            own_book: false,
        }
    }

    pub fn searcher(&mut self) -> &mut Searcher {
        self.player.searcher_mut()
    }

    /// The game, and the searcher with its strength as the three options for that have left it.
    pub fn ready_to_search(&mut self) -> (&Game, &mut Searcher) {
        let searcher = self.player.searcher_mut();
        searcher.set_strength(self.elo.filter(|_| self.limit_strength).unwrap_or(self.skill));
        (&self.game, searcher)
    }

    /// Narrows `limits` to a move from the book, if there is one. It returns the book's moves and
    /// their weights.
    pub fn consult_book(&self, game: &Game, limits: &mut Limits) -> Option<Vec<(Move, u16)>> {
        let AnyPosition::Chess(position) = game.position() else { return None };
        let moves =
            self.book.as_ref().filter(|_| self.own_book)?.moves(position, game.moves().next_back());
        (limits.moves, limits.depth) = (vec![Book::choose(&moves)?], Some(BOOK_DEPTH));
        Some(moves)
    }

    /// Searches for a move as a player in `game`.
    pub(super) fn think(
        &mut self,
        game: &Game,
        cancel: &Cancel,
        ponder_hit: Option<&Cancel>,
    ) -> Report {
        let mut limits = self.player.limits_for(game);
        self.consult_book(game, &mut limits);
        self.searcher().search(Task { ponder_hit, ..Task::of(game, &limits, cancel) }, &mut |_| {})
    }

    pub fn rules(&self) -> Variant {
        match self.variant {
            Variant::Chess if self.chess960 => Variant::Chess960,
            _ => self.variant.clone(),
        }
    }

    fn start(&self) -> AnyPosition {
        self.variant.start_as(self.chess960)
    }

    fn read(&self, fen: &str) -> Result<AnyPosition, FenError> {
        let position = self.variant.read(fen, self.chess960)?;
        if let Some(dropped) = DroppedRights::of(fen, &position) {
            self.client.inform(&dropped.to_string());
        }
        Ok(position)
    }

    /// Sets up a whole `position` command, or none of it.
    pub fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), String> {
        let start = fen.map_or_else(|| Ok(self.start()), |fen| self.read(fen));
        let mut game = Game::from_position(start.map_err(|error| error.to_string())?);
        for (number, text) in (1..).zip(moves) {
            let passes = text == "0000" && !game.position().in_check();
            let mv = if passes {
                Ok(Move::NULL)
            } else {
                notation::parse_coordinates(game.position(), text)
            };
            game.advance(mv.map_err(|error| format!("move {number}: {error}"))?);
        }
        self.game = game;
        Ok(())
    }

    /// Turns the board over and swaps the colours. The moves so far are forgotten.
    pub fn flip(&mut self) -> Result<(), String> {
        self.set_position(Some(&flipped_fen(&self.game.position().fen())), &[])
    }

    pub fn set_variant(&mut self, variant: Variant) {
        self.variant = variant;
        self.game = Game::from_position(self.start());
        self.searcher().clear();
    }

    /// Changes how castling is written, and keeps the game.
    pub fn set_chess960(&mut self, chess960: bool) {
        self.chess960 = chess960;
        let fen = match self.game.start() {
            AnyPosition::Chess(start) => start.shredder_fen(),
            start => start.fen(),
        };
        if let Ok(start) = self.variant.read(&fen, chess960) {
            let mut game = Game::from_position(start);
            self.game.moves().for_each(|mv| game.advance(mv));
            self.game = game;
        }
    }
}
