//! Reads lines on a thread of its own, so that a signal or a fallen flag need not wait for one.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use rustyline::completion::Completer;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

use crate::support::text::{Line, Lines};

const LINE_LIMIT: usize = 4096;
const TICK: Duration = Duration::from_millis(100);

struct Question {
    prompt: String,
    completions: Completions,
}

pub(super) struct Keyboard {
    questions: Sender<Question>,
    answers: Receiver<Option<String>>,
    /// Whether a person is typing, with line editing, and not a pipe.
    pub is_interactive: bool,
    /// A question was given up, and the thread still waits for its answer.
    is_stuck: bool,
}

impl Keyboard {
    pub fn new() -> Self {
        let ((questions, asked), (answer, answers)) = (channel::<Question>(), channel());
        let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
        std::thread::spawn(move || {
            let mut editor = is_interactive.then(editor).flatten();
            let mut lines = None;
            for Question { prompt, completions } in asked {
                let line = if let Some(editor) = &mut editor {
                    editor.set_helper(Some(completions));
                    editor.readline(&prompt).ok()
                } else {
                    let lines =
                        lines.get_or_insert_with(|| Lines::new(io::stdin().lock(), LINE_LIMIT));
                    lines.next().and_then(Result::ok).map(|line| match line {
                        Line::Text(text) => text,
                        Line::TooLong => "(a line longer than the limit of 4 KiB)".into(),
                    })
                };
                let _ = answer.send(line);
            }
        });
        Self { questions, answers, is_interactive, is_stuck: false }
    }

    pub fn can_ask(&self) -> bool {
        !self.is_stuck
    }

    /// The next line, or `None` at the end of input or on Ctrl-C. Ten times a second it asks
    /// whether to `keep_waiting`; once that says no, nothing more can be read.
    pub fn read(
        &mut self,
        prompt: String,
        completions: &[Vec<String>],
        keep_waiting: impl Fn() -> bool,
    ) -> Option<String> {
        self.questions
            .send(Question { prompt, completions: Completions(completions.into()) })
            .ok()?;
        while !self.is_stuck {
            match self.answers.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => self.is_stuck = !keep_waiting(),
                answer => return answer.ok().flatten(),
            }
        }
        // The editor cannot be told to stop, so it will never leave raw mode by itself.
        if self.is_interactive && cfg!(unix) {
            let _ = std::process::Command::new("stty").arg("sane").status();
        }
        None
    }
}

fn editor() -> Option<Editor<Completions, DefaultHistory>> {
    let config = Config::builder().auto_add_history(true).bracketed_paste(false);
    Editor::with_config(config.completion_type(CompletionType::List).build()).ok()
}

/// Lists of words. The first list in which something fits is used, and the right case goes first.
struct Completions(Vec<Vec<String>>);

impl Completions {
    fn of(&self, typed: &str) -> Vec<String> {
        let starts_alike = |word: &str, exactly: bool| {
            word.get(..typed.len()).is_some_and(|start| {
                start == typed || (!exactly && start.eq_ignore_ascii_case(typed))
            })
        };
        let attempts = self.0.iter().flat_map(|words| [(words, true), (words, false)]);
        let mut matches = attempts.map(|(words, exactly)| {
            words.iter().filter(|word| starts_alike(word, exactly)).cloned().collect::<Vec<_>>()
        });
        matches.find(|words| !words.is_empty()).unwrap_or_default()
    }
}

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, self.of(line[..cursor].trim_start())))
    }
}

impl rustyline::Helper for Completions {}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_prefers_san_in_the_case_that_was_typed() {
        let lists = [&["Nf3", "Bc4", "b4", "hint"][..], &["g1f3", "b2b4"]];
        let words =
            Completions(lists.map(|list| list.iter().map(|&word| word.into()).collect()).into());
        for (typed, expected) in
            [("n", "Nf3"), ("b", "b4"), ("bc", "Bc4"), ("hi", "hint"), ("g1", "g1f3")]
        {
            assert_eq!(words.of(typed), [expected]);
        }
    }
}
