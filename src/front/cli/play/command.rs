//! Seats the players, runs the game and says what happens.

use std::sync::Arc;

use anyhow::Context;

use super::options::Args;
use super::screen::Screen;
use super::table::Table;
use crate::formats::pgn::Record;
use crate::front::cli::terminal::{Verdict, cancel_on_interrupt};
use crate::play::player::human::{Desk, HumanPlayer};
use crate::play::player::{Action, Offer, Player, PlayerKind, Turn, play_game};
use crate::rules::board::Color;
use crate::rules::game::{Clock, Game, Status, TimeControl};
use crate::support::cancel::Cancel;
use crate::support::text::excerpt;

struct Session {
    table: Arc<Table>,
    names: [String; 2],
    is_human: [bool; 2],
    cancel: Cancel,
}

pub(in crate::front::cli) fn run(args: Args) -> anyhow::Result<Verdict> {
    let specs = args.specs()?;
    args.check_files(&specs)?;
    let (mut origin, mut saves) = args.origin()?;
    let cancel = cancel_on_interrupt()?;
    let mut game = Game::from_position(origin.start().clone());
    let mut engines = [None, None];
    let mut names = [String::new(), String::new()];
    for (side, spec) in Color::ALL.into_iter().zip(&specs) {
        let (tag, index) = (side.choose("White", "Black"), side.index());
        let stored = origin.tag(tag).filter(|&name| name != "?");
        names[index] = spec.name.as_deref().or(stored).unwrap_or("Human").into();
        if let Some(mut engine) = args.engine(spec, side, &cancel)? {
            engine.prepare(&game).with_context(|| format!("{side} cannot play this game"))?;
            names[index] = engine.name();
            engines[index] = Some(engine);
        }
        if stored.is_some_and(|name| name != names[index]) {
            saves.forget();
        }
        origin.set_tag(tag, &names[index]);
    }

    let is_human = specs.map(|spec| spec.kind == PlayerKind::Human);
    let viewer = if is_human == [false, true] { Color::Black } else { Color::White };
    let screen = Screen::new(origin.start(), viewer, names.clone());
    let table = Arc::new(Table::new(&mut game, screen, origin.clone(), saves, cancel.clone()));
    replay(&origin, args.time_control(&origin), &mut game);
    table.screen().clocks.read(&game);

    let session = Session { table, names, is_human, cancel };
    let players = Color::ALL
        .map(|side| engines[side.index()].take().unwrap_or_else(|| Box::new(session.human(side))));
    session.run(&mut game, players);
    session.table.finish()?;
    Ok(Verdict::Clean)
}

/// Plays the moves so far. A game that keeps its time control gets its clock times back.
fn replay(origin: &Record, control: Option<(TimeControl, bool)>, game: &mut Game) {
    if let Some((control, true)) = control {
        game.set_clock(Clock::new(control));
    }
    for ply in origin.main_line().plies() {
        let mover = game.side_to_move();
        game.advance(ply.mv());
        if let Some((clock, remaining)) = game.clock_mut().zip(ply.clock()) {
            clock.set_remaining(mover, remaining);
        }
    }
    if let Some((control, false)) = control {
        game.set_clock(Clock::new(control));
    }
}

impl Session {
    fn human(&self, side: Color) -> HumanPlayer {
        let turn_length = if self.is_human[(!side).index()] { 1 } else { 2 };
        HumanPlayer::new(self.names[side.index()].clone(), self.table.clone(), turn_length)
    }

    fn run(&self, game: &mut Game, [mut white, mut black]: [Box<dyn Player>; 2]) {
        let human = Color::ALL.into_iter().find(|side| self.is_human[side.index()]);
        if human.is_some() {
            self.table.say("Type a move such as e4 or g1f3, or help.");
        }
        loop {
            self.show(game);
            let mut plies = game.moves().len();
            let outcome =
                play_game(game, [&mut *white, &mut *black], &self.cancel, |game, turn| {
                    // The loop replays a move and its reply, but two people take back one at a time.
                    if self.is_human == [true; 2] && game.moves().len() == plies + 2 {
                        game.undo();
                    }
                    plies = game.moves().len();
                    self.announce(game, turn);
                });
            self.table.say(&match &outcome {
                Some(outcome) => format!("{outcome}: {}", outcome.result()),
                None => {
                    "The game is unfinished. Save this PGN, and resume it with --pgn FILE.".into()
                }
            });
            self.table.say(&format!("\n{}\n", self.table.record(game).to_string().trim_end()));
            let is_asked =
                self.table.can_ask() && (outcome.is_some() || self.table.is_interactive());
            if !human.is_some_and(|side| is_asked && self.human(side).review(game)) {
                return;
            }
            while game.undo().is_some() && !self.is_human[game.side_to_move().index()] {}
        }
    }

    fn show(&self, game: &Game) {
        self.table.show();
        if game.status() == Status::Check {
            self.table.say("Check.");
        }
    }

    fn announce(&self, game: &Game, turn: &Turn) {
        let name = |side: Color| excerpt(&self.names[side.index()]);
        match (turn.action, turn.accepted) {
            (Action::Move(_), _) if !self.is_human[turn.side.index()] => {
                let played = self.table.screen().moves.last().unwrap_or_default().to_owned();
                self.table.say(&format!("{} plays {played}", name(turn.side)));
                self.show(game);
            }
            (Action::Move(_) | Action::Redo | Action::Offer(Offer::TakeBack(_)), true) => {
                self.show(game)
            }
            (Action::Redo, _) => self.table.say("There is nothing to redo."),
            (Action::Offer(Offer::TakeBack(_)), _) => self.table.say("There is nothing to undo."),
            (Action::Offer(Offer::Draw), false) => {
                self.table.say(&format!("{} declines the draw.", name(!turn.side)))
            }
            _ => {}
        }
    }
}
