//! The standings of games from PGN, whose players have only their names.

use std::collections::HashMap;

use super::game_result::GameResult;
use super::match_file::pair_of;
use super::standings::Standings;
use crate::formats::pgn::Record;
use crate::support::text::plain_name;

#[derive(Default)]
pub(crate) struct NamedStandings {
    /// In the order of the players' numbers.
    pub names: Vec<String>,
    pub standings: Standings,
    numbers: HashMap<String, usize>,
}

impl NamedStandings {
    /// Counts a game, and says whether it could: that takes a result and two different names.
    pub fn add(&mut self, game: &Record) -> bool {
        let name = |tag| game.tag(tag).map(plain_name).filter(|name| !matches!(&**name, "" | "?"));
        let names = name("White").zip(name("Black"));
        let Some((white, black)) =
            names.filter(|(white, black)| white != black && game.result() != "*")
        else {
            return false;
        };
        let players = [white, black].map(|name| self.number(name));
        let Some(mut result) = GameResult::of_record(game, players, pair_of(game)) else {
            return false;
        };
        // Only a match's own record is known to be whole, so that the same moves mean the same game.
        result.fingerprint = result.fingerprint.filter(|_| result.pair.is_some());
        self.standings.add(&result);
        true
    }

    fn number(&mut self, name: String) -> usize {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }
}
