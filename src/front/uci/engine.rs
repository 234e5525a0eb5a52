//! The engine's state between commands.

use std::sync::Arc;

use super::output::Output;
use crate::engine::search::{Searcher, Strength};
use crate::formats::limits::Limits;
use crate::formats::polyglot::Book;
use crate::play::player::MinimaxPlayer;
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::game::Game;
use crate::rules::notation;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};

pub(super) const DEFAULT_ELO: u32 = 1500;

pub(super) struct Engine {
    pub output: Arc<Output>,
    pub game: Game,
    player: MinimaxPlayer,
    pub variants: Variants,
    pub variant: Variant,
    pub chess960: bool,
    pub threads: usize,
    pub show_wdl: bool,
    pub skill: Strength,
    pub elo: Option<Strength>,
    pub limit_strength: bool,
    pub book: Option<Book>,
    pub own_book: bool,
}

impl Engine {
    pub fn new(output: Arc<Output>) -> Self {
        Self {
            output,
            game: Game::new(),
            player: MinimaxPlayer::new(Limits::default()),
            variants: Variants::default(),
            variant: Variant::Chess,
            chess960: false,
            threads: 1,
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

    pub fn rules(&self) -> Variant {
        match self.variant {
            Variant::Chess if self.chess960 => Variant::Chess960,
            _ => self.variant.clone(),
        }
    }

    /// Sets up a whole `position` command, or none of it.
    pub fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<(), String> {
        let start = fen.map_or_else(|| Ok(self.rules().start()), |fen| self.rules().position(fen));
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

    pub fn set_variant(&mut self, variant: Variant) {
        self.variant = variant;
        self.game = Game::from_position(self.rules().start());
        self.searcher().clear();
    }

    /// Changes how castling is written, and keeps the game.
    pub fn set_chess960(&mut self, chess960: bool) {
        self.chess960 = chess960;
        let AnyPosition::Chess(start) = self.game.start() else { return };
        let read = if chess960 { Chess::from_chess960_fen } else { Chess::from_fen };
        if let Ok(start) = read(&start.shredder_fen()) {
            let mut game = Game::from_position(start);
            self.game.moves().for_each(|mv| game.advance(mv));
            self.game = game;
        }
    }
}
