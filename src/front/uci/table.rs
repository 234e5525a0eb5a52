//! The game that the client has set up, and the way back to the client.

use std::io;
use std::sync::Arc;

use log::Level;

use super::output::Output;
use crate::engine::Settings;
use crate::engine::options::Client;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation;
use crate::rules::position::{DroppedRights, Position, flipped_fen};
use crate::rules::variant::AnyPosition;

pub(super) struct Table {
    pub game: Game,
    pub output: Arc<Output>,
}

impl Table {
    /// Sets up a whole `position` command, or none of it.
    pub fn set_position(
        &mut self,
        rules: &Settings,
        fen: Option<&str>,
        moves: &[String],
    ) -> Result<(), String> {
        let start = match fen {
            Some(fen) => rules.variant.read(fen, rules.chess960).map_err(|it| it.to_string())?,
            None => rules.variant.start_as(rules.chess960),
        };
        if let Some(dropped) = fen.and_then(|fen| DroppedRights::of(fen, &start)) {
            self.output.tell(dropped);
        }
        let mut game = Game::from_position(start);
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
    pub fn flip(&mut self, rules: &Settings) -> Result<(), String> {
        self.set_position(rules, Some(&flipped_fen(&self.game.position().fen())), &[])
    }
}

impl Client for Table {
    fn inform(&mut self, _: Level, message: &str) {
        self.output.tell(message);
    }

    fn log_to(&mut self, path: &str) -> io::Result<()> {
        self.output.log_to(path)
    }

    fn variant_changed(&mut self, rules: &Settings) {
        self.game = Game::from_position(rules.variant.start_as(rules.chess960));
    }

    /// The game stays.
    fn castling_changed(&mut self, rules: &Settings) {
        let fen = match self.game.start() {
            AnyPosition::Chess(start) => start.shredder_fen(),
            start => start.fen(),
        };
        if let Ok(start) = rules.variant.read(&fen, rules.chess960) {
            let mut game = Game::from_position(start);
            self.game.moves().for_each(|mv| game.advance(mv));
            self.game = game;
        }
    }
}
