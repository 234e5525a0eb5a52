//! A short conversation with a fresh process, which is kept to be shown.

use std::time::{Duration, Instant};

use crate::formats::uci::{Info, Reply};
use crate::play::player::{Deadline, EngineError, EngineProcess};
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::rules::variant::AnyPosition;
use crate::support::cancel::Cancel;
use crate::support::text::one_line;

/// For an answer that should come at once.
pub(super) const PATIENCE: Duration = Duration::from_secs(2);
/// How long an engine is watched to see that it keeps quiet.
const WATCH: Duration = Duration::from_millis(300);
const WIDEST_LINE: usize = 200;

/// What went wrong, reading on from "it".
pub(super) type Trial<T = ()> = Result<T, String>;

pub(super) struct Probe {
    pub process: EngineProcess,
    pub conversation: Vec<String>,
    pub position: AnyPosition,
    cancel: Cancel,
}

/// All that a search has said.
pub(super) struct Answer {
    pub infos: Vec<Info>,
    pub best: Option<String>,
    pub ponder: Option<String>,
}

impl Probe {
    pub fn new(process: EngineProcess, cancel: &Cancel) -> Self {
        let (conversation, position) = (Vec::new(), Chess::default().into());
        Self { process, conversation, position, cancel: cancel.clone() }
    }

    pub fn send(&mut self, line: &str) -> Trial {
        self.conversation.push(format!("> {}", line.replace('\r', "\\r").replace('\t', "\\t")));
        self.process.send_line(line.into()).map_err(|error| error.to_string())
    }

    /// Sends a position. An empty `fen` is the start.
    pub fn set_up(&mut self, fen: &str, moves: &str) -> Trial {
        self.expect(fen, moves)?;
        let start = if fen.is_empty() { "startpos".into() } else { format!("fen {fen}") };
        let moves = if moves.is_empty() { String::new() } else { format!(" moves {moves}") };
        self.send(&format!("position {start}{moves}"))
    }

    /// Notes the position that the engine is told of in some other way.
    pub fn expect(&mut self, fen: &str, moves: &str) -> Trial {
        let start = if fen.is_empty() { Ok(Chess::default()) } else { Chess::from_fen(fen) };
        self.position = start.map_err(|error| error.to_string())?.into();
        for text in moves.split_whitespace() {
            let mv = parse_coordinates(&self.position, text).map_err(|error| error.to_string())?;
            self.position.make(mv);
        }
        Ok(())
    }

    /// The lines up to the first that is `awaited`, which is the last of them.
    pub fn read_until(&mut self, awaited: &'static str, within: Duration) -> Trial<Vec<String>> {
        let (deadline, mut lines) = (Deadline::after(within, &self.cancel), Vec::new());
        loop {
            let line = self.process.read_line(awaited, &deadline).map_err(|it| it.to_string())?;
            let first = line.split_whitespace().next();
            let (is_last, is_move) = (first == Some(awaited), first == Some("bestmove"));
            if is_last || is_move {
                self.quote(&line);
            }
            lines.push(line);
            match (is_last, is_move) {
                (true, _) => return Ok(lines),
                (_, true) => return Err("sent a bestmove that was not due".into()),
                _ => {}
            }
        }
    }

    /// Adds a line of the engine's to the conversation. Most would only hide the point.
    pub fn quote(&mut self, line: &str) {
        let line: String = one_line(line).chars().take(WIDEST_LINE).collect();
        self.conversation.push(format!("< {line}"));
    }

    pub fn synchronise(&mut self) -> Trial {
        self.send("isready")?;
        self.read_until("readyok", PATIENCE).map(drop)
    }

    /// Sees that no `bestmove` comes for a while.
    pub fn expect_silence(&mut self) -> Trial {
        let deadline = Deadline::after(WATCH, &self.cancel);
        loop {
            match self.process.read_line("bestmove", &deadline) {
                Err(EngineError::Hung { .. }) => return Ok(()),
                Err(error) => return Err(error.to_string()),
                Ok(line) if line.trim_start().starts_with("bestmove") => {
                    self.quote(&line);
                    return Err("sent a bestmove that was not due".into());
                }
                Ok(_) => {}
            }
        }
    }

    /// Sends a command, and waits for the end of the search.
    pub fn ask(&mut self, command: &str, within: Duration) -> Trial<Answer> {
        self.send(command)?;
        let mut answer = Answer { infos: Vec::new(), best: None, ponder: None };
        for line in self.read_until("bestmove", within)? {
            match Reply::parse(&line) {
                Some(Reply::Info(info)) => answer.infos.push(info),
                Some(Reply::BestMove { best, ponder }) => {
                    (answer.best, answer.ponder) = (best, ponder)
                }
                _ => {}
            }
        }
        Ok(answer)
    }

    /// The same for a search that must end soon, with a legal move.
    pub fn search(&mut self, command: &str) -> Trial<(Move, Answer)> {
        let answer = self.ask(command, PATIENCE)?;
        let best = answer.best.as_deref().ok_or("named no move")?;
        let mv = parse_coordinates(&self.position, best);
        Ok((mv.map_err(|error| format!("played an illegal move: {error}"))?, answer))
    }

    /// The same within so many milliseconds.
    pub fn search_within(&mut self, command: &str, limit: u128) -> Trial {
        self.synchronise()?;
        let started = Instant::now();
        self.search(command)?;
        match started.elapsed().as_millis() {
            taken if taken > limit => Err(format!("took {taken} ms, and had {limit}")),
            _ => Ok(()),
        }
    }

    pub fn expect_exit(&mut self) -> Trial {
        let deadline = Deadline::after(PATIENCE, &self.cancel);
        loop {
            match self.process.read_line("exit", &deadline) {
                Ok(_) => {}
                Err(EngineError::Crashed(_)) => return Ok(()),
                Err(_) => return Err("went on running".into()),
            }
        }
    }
}
