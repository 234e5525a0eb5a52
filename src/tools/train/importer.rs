//! Chooses the games of an import, and adds each to the data file once.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io;
use std::path::Path;

use super::data::{DataFile, ScoredGame, for_each_game};
use super::import::{contradicts_scores, import, player_name};
use crate::engine::eval::WdlModel;
use crate::formats::pgn::Record;
use crate::rules::board::Color;
use crate::rules::position::Position;
use crate::rules::variant::Variant;
use crate::support::text::{excerpt, plain_name};

/// How many names a message lists.
const NAMES_SHOWN: usize = 10;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("cannot write to {0}: {1}")]
    Write(String, io::Error),
    #[error("several players have scores, such as {0}; say whose to take with --player")]
    SeveralPlayers(String),
    #[error("--player: no name holds '{0}'; the players include {1}")]
    NoSuchPlayer(String, String),
}

pub(crate) struct Importer<'a> {
    path: &'a Path,
    /// Opened at the first game, so that a refusal leaves no file.
    file: Option<(DataFile, HashSet<u64>)>,
    model: WdlModel,
    choice: Choice,
    /// The players that a refusal would be about.
    names: BTreeSet<String>,
    pub imported: u64,
    /// How many games were left out for each reason.
    pub skipped: BTreeMap<&'static str, u64>,
}

enum Choice {
    /// Whoever has this text in their name.
    Named { text: String, is_found: bool },
    /// The only player with scores. The games wait until the end shows that there is no other.
    Only { waiting: Vec<ScoredGame> },
}

impl<'a> Importer<'a> {
    /// For `player` and `model`, see [`import`].
    pub fn new(path: &'a Path, player: Option<&str>, model: WdlModel) -> Self {
        let named = |text| Choice::Named { text: plain_name(text), is_found: false };
        let choice = player.map_or(Choice::Only { waiting: Vec::new() }, named);
        let (names, skipped) = Default::default();
        Self { path, file: None, model, choice, names, imported: 0, skipped }
    }

    pub fn offer(&mut self, record: &Record) -> Result<(), ImportError> {
        let mut wanted = "";
        if let Choice::Named { text, is_found } = &mut self.choice {
            let names = Color::ALL.map(|side| player_name(record, side));
            *is_found |= names.iter().any(|name| name.contains(&**text));
            self.names.extend(names.into_iter().take(NAMES_SHOWN - self.names.len()));
            wanted = text;
        }
        let reason = match import(record, wanted, self.model) {
            Err(reason) => reason,
            Ok(game) if contradicts_scores(record, game.winner) => {
                "the result contradicts the last scores"
            }
            Ok(game) => return self.accept(record, game),
        };
        *self.skipped.entry(reason).or_default() += 1;
        Ok(())
    }

    /// Takes a game whose scores need no choice of a player.
    pub fn offer_scored(&mut self, game: Option<ScoredGame>) -> Result<(), ImportError> {
        match game {
            Some(game) => return self.store(&[game]),
            None => *self.skipped.entry("no quiet move").or_default() += 1,
        }
        Ok(())
    }

    /// Call it after the last game.
    pub fn finish(&mut self) -> Result<(), ImportError> {
        let waiting = match &mut self.choice {
            Choice::Named { text, is_found: false } if !self.names.is_empty() => {
                return Err(ImportError::NoSuchPlayer(excerpt(text), listed(&self.names)));
            }
            Choice::Named { .. } => Vec::new(),
            Choice::Only { waiting } => std::mem::take(waiting),
        };
        self.store(&waiting)
    }

    fn accept(&mut self, record: &Record, game: ScoredGame) -> Result<(), ImportError> {
        let Choice::Only { waiting } = &mut self.choice else { return self.store(&[game]) };
        let first = record.start().side_to_move();
        for (parity, side) in [first, !first].into_iter().enumerate() {
            let has_scores = game.plies.iter().skip(parity).step_by(2).any(|ply| ply.1.is_some());
            self.names.extend(has_scores.then(|| player_name(record, side)));
        }
        waiting.push(game);
        match self.names.len() {
            ..2 => Ok(()),
            _ => Err(ImportError::SeveralPlayers(listed(&self.names))),
        }
    }

    fn store(&mut self, games: &[ScoredGame]) -> Result<(), ImportError> {
        self.append(games)
            .map_err(|error| ImportError::Write(self.path.display().to_string(), error))
    }

    fn append(&mut self, games: &[ScoredGame]) -> io::Result<()> {
        let (file, identities) = match &mut self.file {
            Some(opened) => opened,
            unopened => unopened.insert(open(self.path)?),
        };
        for game in games {
            if identities.insert(game.identity()) {
                file.append(game)?;
                self.imported += 1;
            } else {
                *self.skipped.entry("already in the data file").or_default() += 1;
            }
        }
        Ok(())
    }
}

/// The data file, and the identities of the games that it has.
fn open(path: &Path) -> io::Result<(DataFile, HashSet<u64>)> {
    let mut identities = HashSet::new();
    // On Windows the writer's lock keeps readers out, so this comes first.
    drop(DataFile::open(path, &Variant::Chess)?);
    for_each_game(File::open(path)?, &Variant::Chess, |game| identities.extend([game.identity()]))?;
    Ok((DataFile::open(path, &Variant::Chess)?, identities))
}

fn listed(names: &BTreeSet<String>) -> String {
    names.iter().map(|name| format!("'{}'", excerpt(name))).collect::<Vec<_>>().join(", ")
}
