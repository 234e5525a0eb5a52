//! Takes back moves and annotations without losing what others wrote.

use super::commands;
use super::line::{Line, LineId, Ply};
use super::record::Record;
use crate::rules::game::Game;

impl Record {
    /// Like [`follow`](Self::follow), but the moves that `game` has left stay as a variation. Only a
    /// game without moves has no place for them.
    pub(crate) fn branch_to(&mut self, game: &Game) {
        let shared = self.shared_plies(game);
        let mut left = self.lines[0].plies.split_off(shared);
        self.follow(game);
        let Some(last) = game.moves().len().checked_sub(1).filter(|_| !left.is_empty()) else {
            return;
        };
        let id = LineId(self.lines.len());
        let fork = &mut self.lines[0].plies[shared.min(last)];
        let mut siblings = Vec::new();
        if shared > last {
            // A variation replaces a move, so one that goes on from the end repeats the last.
            left.insert(0, Ply::new(fork.mv()));
        } else if left[0].notes.get().late_comments.is_empty() {
            siblings = std::mem::take(&mut left[0].notes.edit().variations);
        }
        fork.notes.edit().variations.extend([id].into_iter().chain(siblings));
        self.lines.push(Line { plies: left, ..Line::default() });
    }
}

impl Ply {
    pub(crate) fn remove_nag(&mut self, nag: u8) {
        self.notes.edit().nags.retain(|&old| old != nag);
    }

    /// Gives each command `[%old VALUE]` the name `new`.
    pub(crate) fn rename_command(&mut self, old: &str, new: &str) {
        for comment in self.comments_mut() {
            while let Some((place, value)) = commands::find(comment, old) {
                let renamed = format!("[%{new} {value}]");
                comment.replace_range(place, &renamed);
            }
        }
    }
}
