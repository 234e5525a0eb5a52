//! The tables with their settings. A failed probe is noted, and the search simply goes on.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use log::Level;

use super::adapter::Tables;
use super::error::TablebaseError;
use super::wdl::{Outlook, Probe, Wdl};
use crate::rules::chess::Chess;
use crate::rules::position::Position;

pub(crate) struct Tablebase {
    tables: Tables,
    /// Positions with more pieces are not probed.
    pub piece_limit: u32,
    /// Positions with the most pieces are not probed with less depth left than this.
    pub least_depth: i32,
    pub fifty_move_rule: bool,
    /// Each problem met, and whether it has been told.
    problems: Mutex<BTreeMap<String, bool>>,
}

impl Default for Tablebase {
    fn default() -> Self {
        Self {
            tables: Tables::default(),
            piece_limit: 7,
            least_depth: 1,
            fifty_move_rule: true,
            problems: Mutex::default(),
        }
    }
}

impl Tablebase {
    /// Uses the tables in these folders, written like `PATH`. It returns what it found or could not read.
    pub fn set_folders(&mut self, folders: &str) -> Vec<(Level, String)> {
        (self.tables, self.problems) = Default::default();
        let mut lines = Vec::new();
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty())
        {
            match self.tables.add_folder(&folder) {
                Ok((added, problems)) => {
                    let level = if added > 0 { Level::Info } else { Level::Warn };
                    lines.push((
                        level,
                        format!("found {added} Syzygy files in {}", folder.display()),
                    ));
                    lines.extend(problems.iter().map(|problem| (Level::Warn, problem.to_string())));
                }
                Err(error) => {
                    lines.push((Level::Warn, TablebaseError::Folder(folder, error).to_string()))
                }
            }
        }
        lines
    }

    /// Uses the tables in these folders, and returns their number. Any fault leaves those from before.
    pub fn load(
        &mut self,
        folders: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<usize, TablebaseError> {
        let (mut tables, mut count) = (Tables::default(), 0);
        for folder in folders {
            let folder = folder.as_ref();
            let (added, problems) = (tables.add_folder(folder))
                .map_err(|error| TablebaseError::Folder(folder.into(), error))?;
            let empty = (added == 0).then(|| TablebaseError::Empty(folder.into()));
            problems.into_iter().chain(empty).next().map_or(Ok(()), Err)?;
            count += added;
        }
        (self.tables, self.problems) = (tables, Mutex::default());
        Ok(count)
    }

    /// The most pieces in a position that is probed.
    pub fn reach(&self) -> u32 {
        self.tables.most_pieces().min(self.piece_limit)
    }

    /// The result, as if the last move had been a capture or a pawn move.
    pub fn wdl(&self, position: &Chess) -> Option<Wdl> {
        Some(match self.attempt(position, Tables::wdl)? {
            Wdl::CursedWin if !self.fifty_move_rule => Wdl::Win,
            Wdl::BlessedLoss if !self.fifty_move_rule => Wdl::Loss,
            wdl => wdl,
        })
    }

    /// The result with the position's own fifty-move count.
    pub fn outlook(&self, position: &Chess) -> Option<Outlook> {
        let wdl = self.wdl(position)?;
        let counts = self.fifty_move_rule && position.count_moves() > 0;
        let clock = if counts { position.halfmove_clock() } else { 0 };
        let needs_distance = clock > 0 && wdl != Wdl::Draw;
        let dtz = needs_distance.then(|| self.attempt(position, Tables::dtz)).flatten();
        Some(Outlook::of(wdl, clock, dtz))
    }

    /// The plies to the next capture, pawn move or mate with best play: negative when losing, and
    /// zero in a draw.
    pub fn dtz(&self, position: &Chess) -> Option<i32> {
        self.attempt(position, Tables::dtz).map(|dtz| dtz.plies)
    }

    /// The problems that have not been told yet.
    pub fn new_problems(&self) -> Vec<String> {
        let mut problems = self.problems.lock().unwrap_or_else(PoisonError::into_inner);
        let untold = problems
            .iter_mut()
            .filter_map(|(problem, told)| (!std::mem::replace(told, true)).then_some(problem));
        untold.cloned().collect()
    }

    fn attempt<T>(&self, position: &Chess, probe: fn(&Tables, &Chess) -> Probe<T>) -> Option<T> {
        if position.board().occupied().count() > self.reach() || position.castling_rooks().any() {
            return None;
        }
        probe(&self.tables, position).unwrap_or_else(|problem| {
            self.problems
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(problem)
                .or_insert(false);
            None
        })
    }
}
