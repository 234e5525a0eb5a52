//! Turns what a person types into a player's actions.

use std::sync::Arc;
use std::time::Duration;

use super::request::{Request, completions, help};
use crate::engine::Searcher;
use crate::engine::search::Limits;
use crate::play::player::traits::{Action, Offer, Player, PlayerError};
use crate::rules::board::Square;
use crate::rules::game::Game;
use crate::rules::notation::{MoveError, move_number, parse_san, san};
use crate::rules::position::Position;
use crate::support::cancel::Cancel;

const HINT_TIME: Duration = Duration::from_millis(500);

/// Where a person sits: what they see and type. Two people may share one.
pub(crate) trait Desk: Send + Sync {
    /// The next line, or `None` if the person has left or the game's clock has run out. Of the
    /// lists of `completions`, the first that has a match is used.
    fn ask(&self, game: &Game, prompt: &str, completions: &[Vec<String>]) -> Option<String>;

    fn say(&self, text: &str);

    fn flip(&self);

    /// Writes the game to a file, and says how that went.
    fn save(&self, game: &Game, path: &str);
}

/// Reads moves and commands, and asks again until one of them is an action.
pub(crate) struct HumanPlayer {
    name: String,
    desk: Arc<dyn Desk>,
    /// The half-moves that `undo` takes back: against an engine, its reply as well.
    turn_length: usize,
}

impl HumanPlayer {
    pub fn new(name: String, desk: Arc<dyn Desk>, turn_length: usize) -> Self {
        Self { name, desk, turn_length }
    }

    /// Lets the person look at a game that has stopped, and save it. Returns whether they want to
    /// take back their last move and play on.
    pub fn review(&self, game: &Game) -> bool {
        let may_undo = game.outcome().is_some() && game.moves().len() >= self.turn_length;
        let choices = if may_undo { "save FILE, undo or quit" } else { "save FILE or quit" };
        let words = [["save", "undo", "quit"].map(String::from).into()];
        while let Some(line) = self.desk.ask(game, &format!("{choices}> "), &words) {
            match Request::parse(&line) {
                Ok(Request::Quit) => break,
                Ok(Request::Undo) if may_undo => return true,
                Ok(request) if self.serve(game, request) => {}
                Ok(_) => self.desk.say("The game is over."),
                Err(usage) => self.desk.say(&usage),
            }
        }
        false
    }

    /// Carries out a request that leaves the game as it is, or returns false for any other.
    fn serve(&self, game: &Game, request: Request) -> bool {
        match request {
            Request::Nothing => {}
            Request::Moves(square) => self.desk.say(&list_moves(game, square)),
            Request::Flip => self.desk.flip(),
            Request::Fen => self.desk.say(&game.position().fen()),
            Request::Save(path) => self.desk.save(game, path),
            Request::Help => self.desk.say(&help(game)),
            _ => return false,
        }
        true
    }

    /// The action that a line asks for, if any. The error is for the person to read.
    fn interpret(
        &self,
        game: &Game,
        request: Request,
        cancel: &Cancel,
    ) -> Result<Option<Action>, String> {
        Ok(Some(match request {
            Request::Move(text) => Action::Move(parse_san(game.position(), text).map_err(explain)?),
            Request::Undo => Action::Offer(Offer::TakeBack(self.turn_length)),
            Request::Redo => Action::Redo,
            Request::Draw => Action::Offer(Offer::Draw),
            Request::Resign => Action::Resign,
            Request::Hint => {
                self.desk.say(&hint(game, cancel));
                return Ok(None);
            }
            request => {
                self.serve(game, request);
                return Ok(None);
            }
        }))
    }
}

impl Player for HumanPlayer {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        let prompt = format!("{} {}> ", game.side_to_move(), move_number(game.position()));
        let completions = completions(game);
        loop {
            let line = self.desk.ask(game, &prompt, &completions).ok_or(PlayerError::Cancelled)?;
            let request = Request::parse(&line);
            if request == Ok(Request::Quit) {
                return Err(PlayerError::Cancelled);
            }
            match request.and_then(|request| self.interpret(game, request, cancel)) {
                Ok(Some(action)) => return Ok(action),
                Ok(None) => {}
                Err(problem) => self.desk.say(&problem),
            }
        }
    }

    fn accepts(&mut self, game: &Game, offer: Offer) -> bool {
        if offer != Offer::Draw {
            return true;
        }
        let prompt = format!("{}, do you accept a draw? (yes/no)> ", !game.side_to_move());
        let answer = self.desk.ask(game, &prompt, &[vec!["yes".into(), "no".into()]]);
        answer
            .is_some_and(|line| matches!(line.trim().to_lowercase().as_str(), "y" | "yes" | "draw"))
    }
}

fn explain(error: MoveError) -> String {
    match error {
        MoveError::Syntax(text) => format!("'{text}' is neither a move nor a command; try help."),
        error => format!("{error}."),
    }
}

fn list_moves(game: &Game, from: Option<Square>) -> String {
    let moves = from.map_or_else(|| game.legal_moves(), |square| game.legal_moves_from(square));
    let mut names: Vec<_> = moves.into_iter().map(|mv| san(game.position(), mv)).collect();
    names.sort();
    match from {
        _ if !names.is_empty() => names.join(" "),
        Some(square) => format!("{} has no move from {square}.", game.side_to_move()),
        None => "There is no legal move.".into(),
    }
}

fn hint(game: &Game, cancel: &Cancel) -> String {
    let limits = Limits::movetime(HINT_TIME);
    let report = Searcher::new().analyse(game, &limits, cancel, |_| {});
    match report.best_move() {
        Some(mv) => format!("Hint: {} ({})", san(game.position(), mv), report.score),
        None => list_moves(game, None),
    }
}
