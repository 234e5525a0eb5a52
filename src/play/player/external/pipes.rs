//! A child's streams, each served by a thread, so that no read or write can block the caller.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use process_wrap::std::ChildWrapper;

use crate::formats::uci::LINE_LIMIT;
use crate::support::text::{Line, one_line};

/// Commands that may wait for an engine that is not reading.
const INPUT_QUEUE: usize = 1024;
/// Lines that may wait for us. After that, the engine's writes block.
const OUTPUT_QUEUE: usize = 32;

/// The near ends of a child's streams. The threads end when the child does.
#[derive(Debug)]
pub(super) struct Pipes {
    pub input: SyncSender<String>,
    pub output: Receiver<Line>,
    /// The end of its standard error, sent when that closes.
    pub stderr_tail: Receiver<String>,
}

impl Pipes {
    pub fn attach(child: &mut dyn ChildWrapper) -> io::Result<Self> {
        let streams = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = streams else {
            return Err(io::Error::other("its streams are not piped"));
        };
        let (input, commands) = mpsc::sync_channel(INPUT_QUEUE);
        let (lines, output) = mpsc::sync_channel(OUTPUT_QUEUE);
        let (tail, stderr_tail) = mpsc::sync_channel(1);
        let id = child.id();
        thread::Builder::new().spawn(move || write_lines(stdin, commands))?;
        thread::Builder::new()
            .spawn(move || read_lines(stdout, LINE_LIMIT).try_for_each(|line| lines.send(line)))?;
        thread::Builder::new().spawn(move || tail.send(keep_tail(stderr, id)))?;
        Ok(Self { input, output, stderr_tail })
    }
}

fn write_lines(mut sink: impl Write, lines: Receiver<String>) -> io::Result<()> {
    // `position` and `go` leave together, so that the engine wakes once.
    let with_waiting =
        |first: String| [first].into_iter().chain(lines.try_iter()).map(|line| line + "\n");
    lines
        .iter()
        .try_for_each(|line| sink.write_all(with_waiting(line).collect::<String>().as_bytes()))
}

/// Unlike `text::Lines`, this reports a long line at once, since its end may never come.
fn read_lines(source: impl Read, limit: usize) -> impl Iterator<Item = Line> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        match source.by_ref().take(limit as u64 + 1).read_until(b'\n', &mut bytes).ok()? {
            0 => None,
            length if length > limit && !bytes.ends_with(b"\n") => Some(Line::TooLong),
            _ => Some(Line::Text(String::from_utf8_lossy(&bytes).trim_end().into())),
        }
    })
}

/// Reads `source` to its end, and returns the last few lines as one.
fn keep_tail(source: impl Read, id: u32) -> String {
    const LINES: usize = 3;
    const WIDTH: usize = 200;
    let mut tail = VecDeque::new();
    for line in read_lines(source, LINE_LIMIT) {
        if let Line::Text(text) = line
            && !text.is_empty()
        {
            log::debug!("{id} ! {}", one_line(&text));
            tail.push_front(text.chars().take(WIDTH).collect::<String>());
            tail.truncate(LINES);
        }
    }
    one_line(&tail.into_iter().rev().collect::<Vec<_>>().join(" "))
}
