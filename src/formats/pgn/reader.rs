//! Finds where games begin and end, and keeps one game's fault from spoiling the next.

use std::io::{self, BufRead};
use std::str::FromStr;

use super::builder::Builder;
use super::error::{Fault, ReadError};
use super::lexer::{GAME_LIMIT, Lexer, Token};
use super::record::Record;
use super::tag::{self, starts_tag};
use super::word::{Word, starts_moves};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::text::excerpt;

/// The games of a PGN source, one at a time, with every move checked. It reads UTF-8, UTF-16 and
/// Latin-1, and skips text between games. A game may take 16 MiB and nest 1,024 variations.
///
/// ```
/// use tabiya::pgn::Reader;
///
/// let text = "My games\n\n[Round \"1\"]\n1.e4 e5 1-0\n[Round \"2\"]\n1.d4 0-1";
/// let results: Vec<_> = Reader::new(text.as_bytes()).flatten().map(|game| game.result()).collect();
/// assert_eq!(results, ["1-0", "0-1"]);
/// ```
pub struct Reader<R> {
    lexer: Lexer<R>,
    variants: Variants,
    /// The rules of a game that names none, and their start.
    usual: (Variant, AnyPosition),
    games: u64,
    /// The comments that stand above the next game.
    preface: Vec<String>,
    skipped_text: bool,
    /// The line of a comment between games that is never closed, until it is reported.
    unclosed_comment: Option<u64>,
    broken: bool,
}

/// A game that is being read. After its first fault, the rest is only skipped.
struct Draft<T> {
    content: Result<T, Box<Fault>>,
    /// The offset in the source beyond which it is too large.
    deadline: u64,
}

impl<T> Draft<T> {
    #[inline]
    fn update(&mut self, line: u64, change: impl FnOnce(&mut T) -> Result<(), Box<Fault>>) {
        if let Ok(content) = &mut self.content
            && let Err(mut fault) = change(content)
        {
            fault.line = line;
            self.content = Err(fault);
        }
    }

    fn fail(&mut self, line: u64, cause: &str) {
        self.update(line, |_| Err(Fault::new(cause).into()));
    }

    #[inline]
    fn check_size(&mut self, line: u64, offset: u64) {
        if offset > self.deadline {
            self.fail(line, "the game is larger than the limit of 16 MiB");
        }
    }
}

/// A game's tags, and the lines of the two that can be wrong.
#[derive(Default)]
struct Header {
    tags: Vec<(String, String)>,
    variant: Option<(String, u64)>,
    fen: Option<(String, u64)>,
}

impl Header {
    fn add(&mut self, text: &str, line: u64) -> Result<(), Box<Fault>> {
        let malformed =
            || Fault::new(format!("'{}' is not a tag like [Name \"value\"]", excerpt(text)));
        let (name, value) = tag::parse(text).ok_or_else(malformed)?;
        let given = || {
            Some((value.trim().to_owned(), line)).filter(|(text, _)| !matches!(&**text, "" | "?"))
        };
        if name.eq_ignore_ascii_case("FEN") {
            self.fen = given();
        } else if name.eq_ignore_ascii_case("Variant") {
            self.variant = given();
        }
        self.tags.push((name, value));
        Ok(())
    }

    /// Whether the tag that `text` starts with belongs to the next game, since this one has it.
    fn is_followed_by(&self, text: &str, after_blank_line: bool) -> bool {
        let name = text[1..].split([' ', '"']).next().unwrap_or_default();
        (after_blank_line || name == "Event")
            && self.tags.iter().take(64).any(|(known, _)| known == name)
    }
}

impl<R: BufRead> Reader<R> {
    /// A reader that knows the built-in variants.
    pub fn new(source: R) -> Self {
        Self::with_variants(source, Variants::default(), Variant::Chess)
    }

    /// A reader that looks up Variant tags in `variants`, and takes a game without one as `usual`.
    pub fn with_variants(source: R, variants: Variants, usual: Variant) -> Self {
        let (lexer, start) = (Lexer::new(source), usual.start());
        Self {
            lexer,
            variants,
            usual: (usual, start),
            games: 0,
            preface: Vec::new(),
            skipped_text: false,
            unclosed_comment: None,
            broken: false,
        }
    }

    /// Whether the source has held anything but games and spaces.
    pub(crate) fn has_skipped_text(&self) -> bool {
        self.skipped_text || !self.preface.is_empty()
    }

    fn read(&mut self) -> Result<Option<Record>, ReadError> {
        if !self.find_game()? && self.unclosed_comment.is_none() {
            return Ok(None);
        }
        self.games += 1;
        if let Some(line) = self.unclosed_comment.take() {
            return Err(ReadError::Game(Fault {
                game: self.games,
                line,
                ..Fault::new(UNCLOSED_COMMENT)
            }));
        }
        let stray_line = self.starts_midway()?.then_some(self.lexer.line);
        let Draft { content, deadline } = self.read_tags()?;
        let mut draft = Draft { content: content.and_then(|header| self.set_up(header)), deadline };
        if let Some(line) = stray_line {
            draft.fail(line, "these moves have no tags and do not start at move 1");
        }
        for comment in self.preface.drain(..) {
            draft.content.iter_mut().for_each(|builder| builder.comment(&comment));
        }
        self.read_moves(&mut draft)?;
        self.read_afterword(&mut draft)?;
        match draft.content {
            Ok(builder) => Ok(Some(builder.finish())),
            Err(fault) => Err(ReadError::Game(Fault { game: self.games, ..*fault })),
        }
    }

    /// Whether what comes is the rest of some game, such as moves after its result.
    fn starts_midway(&mut self) -> io::Result<bool> {
        let number = self.lexer.glimpse()?.split_once('.').map(|(number, _)| number.parse::<u32>());
        Ok(matches!(number, Some(Ok(2..))))
    }

    /// Skips to the start of a game, if there is one.
    fn find_game(&mut self) -> io::Result<bool> {
        self.read_preface()?;
        while let Some(first) = self.lexer.peek()? {
            let starts_game = if first == b'[' { starts_tag } else { starts_moves };
            if starts_game(self.lexer.glimpse()?) {
                return Ok(true);
            }
            self.skipped_text = true;
            self.lexer.skip_prose()?;
            self.read_preface()?;
        }
        Ok(false)
    }

    fn read_preface(&mut self) -> io::Result<()> {
        if self.lexer.peek()? != Some(b'{') {
            return Ok(());
        }
        let mut size: usize = self.preface.iter().map(|text| text.len() + 32).sum();
        while self.lexer.peek()? == Some(b'{') {
            // Comments this far from any game belong to none.
            if let Some(text) = self.outer_comment()?
                && size < GAME_LIMIT
                && self.preface.len() < 1024
            {
                size += text.len();
                self.preface.push(text);
            }
        }
        Ok(())
    }

    /// A comment between games. One that is never closed may have swallowed some, and is a fault.
    fn outer_comment(&mut self) -> io::Result<Option<String>> {
        let line = self.lexer.line;
        if let Token::Comment(text) = self.lexer.token(b'{')? {
            return Ok(Some(text.into()));
        }
        self.unclosed_comment.get_or_insert(line);
        Ok(None)
    }

    fn read_tags(&mut self) -> io::Result<Draft<Header>> {
        let deadline = self.lexer.offset + GAME_LIMIT as u64;
        let mut draft = Draft { content: Ok(Header::default()), deadline };
        loop {
            let (first, line) = (self.lexer.peek()?, self.lexer.line);
            let after_blank_line = self.lexer.line_ends > 1;
            match (first, &draft.content) {
                (Some(b'['), Ok(header))
                    if header.is_followed_by(self.lexer.glimpse()?, after_blank_line) =>
                {
                    break;
                }
                (Some(b'['), Err(_))
                    if after_blank_line && self.lexer.glimpse()?.starts_with("[Event ") =>
                {
                    break;
                }
                (Some(b'['), _) => {
                    let text = self.lexer.tag()?;
                    if text.len() <= GAME_LIMIT {
                        draft.update(line, |header| header.add(text, line));
                    }
                }
                (Some(first @ (b';' | b'{')), _) => match self.lexer.token(first)? {
                    Token::Comment(text) if draft.content.is_ok() => self.preface.push(text.into()),
                    Token::Comment(_) => {}
                    _ => {
                        draft.check_size(line, self.lexer.offset);
                        draft.fail(line, UNCLOSED_COMMENT);
                        break;
                    }
                },
                // The rest of a broken tag must not make a second game of the tags below it.
                (Some(_), Err(_)) if self.lexer.glimpse()?.trim_end().ends_with("\"]") => {
                    self.lexer.skip_prose()?
                }
                _ => break,
            }
            draft.check_size(line, self.lexer.offset);
        }
        Ok(draft)
    }

    fn set_up(&self, mut header: Header) -> Result<Builder, Box<Fault>> {
        if header.variant.is_none() && !matches!(self.usual.0, Variant::Chess) {
            // Written out, the game must say by itself what it is.
            header.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("Variant"));
            header.tags.push(("Variant".into(), self.usual.0.name().into()));
        }
        let fault = |line, cause| Box::new(Fault { line, ..Fault::new(cause) });
        let named = header.variant.map(|(name, line)| {
            self.variants.get(&name).map_err(|error| fault(line, error.to_string()))
        });
        let start = match (named.transpose()?, header.fen) {
            (None, None) => self.usual.1.clone(),
            (Some(variant), None) => variant.start(),
            (named, Some((fen, line))) => {
                let variant = match named.unwrap_or_else(|| self.usual.0.clone()) {
                    Variant::Chess => Variant::guess(&fen),
                    other => other,
                };
                variant.position(&fen).map_err(|error| fault(line, error.to_string()))?
            }
        };
        Ok(Builder::new(header.tags, start))
    }

    /// Reads to the end of the game.
    fn read_moves(&mut self, draft: &mut Draft<Builder>) -> io::Result<()> {
        let (mut depth, mut opened_on) = (0_u64, 0);
        while let Some(first) = self.lexer.peek()? {
            if self.lexer.at_tag(first)?
                || (first == b'1' && depth == 0 && self.starts_anew(draft)?)
            {
                break;
            }
            let line = self.lexer.line;

            match self.lexer.token(first)? {
                Token::Word(text) => match Word::of(text) {
                    Word::Result(result) if depth == 0 => {
                        draft.update(line, |builder| builder.conclude(result));
                        return Ok(());
                    }
                    word => draft.update(line, |builder| add_word(builder, word)),
                },
                Token::Comment(text) => {
                    draft.content.iter_mut().for_each(|builder| builder.comment(text))
                }
                Token::UnclosedComment => {
                    draft.check_size(line, self.lexer.offset);
                    draft.fail(line, UNCLOSED_COMMENT);
                }
                Token::Open => {
                    opened_on = if depth == 0 { line } else { opened_on };
                    depth += 1;
                    draft.update(line, Builder::open);
                }
                Token::Close => {
                    depth = depth.saturating_sub(1);
                    draft.update(line, Builder::close);
                }
            }
            draft.check_size(line, self.lexer.offset);
        }
        if depth > 0 {
            draft.fail(opened_on, "the variation that opens here is never closed");
        }
        Ok(())
    }

    /// Whether a line starts again from move 1, as in a list of games without tags or results.
    fn starts_anew(&mut self, draft: &Draft<Builder>) -> io::Result<bool> {
        let past_first_move = match &draft.content {
            Ok(builder) => builder.record().moves().len() >= 2,
            Err(fault) => fault.at_move.is_some(),
        };
        if self.lexer.line_ends == 0 || !past_first_move {
            return Ok(false);
        }
        let rest = self.lexer.glimpse()?.strip_prefix("1.");
        Ok(rest.is_some_and(|rest| !rest.trim_start().starts_with('.')))
    }

    /// A comment after the result is this game's, unless a blank line sets it above the next.
    fn read_afterword(&mut self, draft: &mut Draft<Builder>) -> io::Result<()> {
        while self.lexer.peek()? == Some(b'{') && self.lexer.line_ends < 2 {
            let line = self.lexer.line;
            if let Some(text) = self.outer_comment()? {
                draft.content.iter_mut().for_each(|builder| builder.comment(&text));
                draft.check_size(line, self.lexer.offset);
            }
        }
        self.read_preface()?;
        if let (None, Ok(builder)) = (self.lexer.peek()?, &mut draft.content) {
            self.preface.drain(..).for_each(|comment| builder.comment(&comment));
        }
        Ok(())
    }
}

const UNCLOSED_COMMENT: &str = "the comment that opens here is never closed";

#[inline]
fn add_word(builder: &mut Builder, word: Word) -> Result<(), Box<Fault>> {
    match word {
        Word::Move(text, nag) => {
            builder.play(text)?;
            nag.into_iter().for_each(|nag| builder.nag(nag));
        }
        Word::Null => builder.pass()?,
        Word::Nag(nag) => builder.nag(nag),
        // Within a variation it is the annotator's verdict.
        Word::Result(result) if result != "*" => builder.comment(result),
        Word::Result(_) | Word::Filler => {}
    }
    Ok(())
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.broken {
            return None;
        }
        let next = self.read();
        self.broken = matches!(next, Err(ReadError::Io(_)));
        next.transpose()
    }
}

/// Reads the first game of a text.
impl FromStr for Record {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let missing = || Fault { game: 1, line: 1, ..Fault::new("the text holds no game") };
        Reader::new(text.as_bytes()).next().unwrap_or_else(|| Err(ReadError::Game(missing())))
    }
}
