//! Finds where games begin and end, and keeps one game's fault from spoiling the next.

use std::io::{self, BufRead};
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::builder::Builder;
use super::draft::{Allowance, Draft};
use super::error::{Fault, ReadError};
use super::format::is_pgn_taken_for_utf16;
use super::header::Header;
use super::lexer::{GAME_LIMIT, Lexer, Token};
use super::record::Record;
use super::tag::starts_tag;
use super::word::{Word, is_double_forfeit, is_move_zero, starts_moves};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::text::{Encoding, EncodingError, Flaw, REPLACEMENT};

/// The games of a PGN source, one at a time, with every move checked. It skips text between games.
/// The source is in UTF-8, unless a byte order mark or [`with_encoding`](Self::with_encoding) says
/// otherwise.
///
/// A game may take 16 MiB, and hold 1,000 tags, 250,000 plies, 100,000 comments and glyphs, and
/// 50,000 variations nested 1,024 deep.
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
    need: Need,
    /// Whether comments that stand apart from a game become part of it.
    gathers_comments: bool,
    /// The lines of the last game, unless it shares one with other text.
    lines: Option<RangeInclusive<u64>>,
}

/// How much of a game the reader's user needs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Everything,
    /// No text, so the code page does not matter.
    Moves,
    /// The players' names and the result.
    Outcome,
}

impl Need {
    /// Whether something is missing from a game in which some bytes did not decode.
    fn lacks_text(self, record: &Record) -> bool {
        let is_spoiled = |name| record.tag(name).is_some_and(|value| value.contains(REPLACEMENT));
        match self {
            Self::Everything => true,
            Self::Moves => false,
            Self::Outcome => is_spoiled("White") || is_spoiled("Black"),
        }
    }
}

impl<R: BufRead> Reader<R> {
    /// A reader that knows the built-in variants.
    pub fn new(source: R) -> Self {
        Self::with_variants(source, Variants::default(), Variant::Chess)
    }

    /// A reader that looks up Variant tags in `variants`, and takes a game without one as `usual`.
    pub fn with_variants(source: R, variants: Variants, usual: Variant) -> Self {
        Self::of(Lexer::new(source, Encoding::default()), variants, usual)
    }

    /// A reader of a source in `encoding`, unless it has a byte order mark. To give variants too,
    /// pass [`Encoding::decode`] to `with_variants`.
    pub fn with_encoding(source: R, encoding: Encoding) -> Self {
        Self::of(Lexer::new(source, encoding), Variants::default(), Variant::Chess)
    }

    /// Gives U+FFFD for bytes in tags and comments that do not decode, in place of an error. That
    /// suits a program that needs only the moves.
    ///
    /// ```
    /// let mut games = tabiya::pgn::Reader::new(&b"1. Nf3 {R\xe9ti} *"[..]).lossy();
    /// assert_eq!(games.next().unwrap()?.moves().len(), 1);
    /// # Ok::<(), tabiya::pgn::ReadError>(())
    /// ```
    #[must_use]
    pub fn lossy(self) -> Self {
        Self { need: Need::Moves, ..self }
    }

    /// For a use that needs only the players and the result. A game whose moves cannot be read
    /// comes without them.
    #[cfg(feature = "cli")]
    pub(crate) fn outcomes(self) -> Self {
        Self { need: Need::Outcome, ..self }
    }

    fn of(lexer: Lexer<R>, variants: Variants, usual: Variant) -> Self {
        let start = usual.start();
        Self {
            lexer,
            variants,
            usual: (usual, start),
            games: 0,
            preface: Vec::new(),
            skipped_text: false,
            unclosed_comment: None,
            broken: false,
            need: Need::Everything,
            gathers_comments: true,
            lines: None,
        }
    }

    /// Whether the source has held anything but games and spaces.
    #[cfg(feature = "cli")]
    pub(crate) fn has_skipped_text(&self) -> bool {
        self.skipped_text || !self.preface.is_empty()
    }

    /// Makes each record hold only what stands on its `last_lines`.
    #[cfg(feature = "cli")]
    pub(super) fn without_outer_comments(self) -> Self {
        Self { gathers_comments: false, ..self }
    }

    /// The lines of the game just read, unless it shares one with other text.
    #[cfg(feature = "cli")]
    pub(super) fn last_lines(&self) -> Option<RangeInclusive<u64>> {
        self.lines.clone()
    }

    /// The next game. If `is_wanted` turns it down by its tags, most of its moves are passed over
    /// unchecked, and the record lacks them.
    pub(crate) fn next_skimming(
        &mut self,
        is_wanted: &mut dyn FnMut(&Record) -> bool,
    ) -> Option<Result<Record, ReadError>> {
        if self.broken {
            return None;
        }
        let next = self.read(is_wanted);
        self.broken = matches!(next, Err(ReadError::Io(_)));
        next.transpose()
    }

    fn read(
        &mut self,
        is_wanted: &mut dyn FnMut(&Record) -> bool,
    ) -> Result<Option<Record>, ReadError> {
        if !self.find_game()? && self.unclosed_comment.is_none() {
            return Ok(None);
        }
        (self.games, self.lines) = (self.games + 1, None);
        if let Some(line) = self.unclosed_comment.take() {
            return Err(ReadError::Game(Fault {
                game: self.games,
                line,
                ..Fault::new(UNCLOSED_COMMENT)
            }));
        }
        if !self.gathers_comments {
            self.preface.clear();
        }
        let first_line = (self.lexer.line_ends > 0).then_some(self.lexer.line);
        let mut draft = self.read_game(is_wanted)?;
        let ends_line = self.lexer.peek()?.is_none() || self.lexer.line > self.lexer.last_line;
        self.lines = first_line.filter(|_| ends_line).map(|first| first..=self.lexer.last_line);
        let undecoded = self.lexer.undecoded.take();
        self.read_last_comments(&mut draft)?;
        let undecoded = undecoded.or(self.lexer.undecoded.filter(|_| self.preface.is_empty()));
        match (draft.content.map(Builder::finish), undecoded) {
            (Err(fault), Some(error)) if fault.cause.contains(REPLACEMENT) => {
                Err(ReadError::Encoding(EncodingError { line: fault.line, ..error }))
            }
            (Ok(record), Some(error)) if self.need.lacks_text(&record) => {
                Err(ReadError::Encoding(error))
            }
            (Err(fault), _) => Err(ReadError::Game(Fault { game: self.games, ..*fault })),
            (Ok(record), _) => Ok(Some(record)),
        }
    }

    /// From the first tag to the comments after the result.
    fn read_game(
        &mut self,
        is_wanted: &mut dyn FnMut(&Record) -> bool,
    ) -> io::Result<Draft<Builder>> {
        let stray_line = self.starts_midway()?.then_some(self.lexer.line);
        let Draft { content: header, deadline, .. } = self.read_tags()?;
        let tags_suffice = self.need == Need::Outcome;
        let spare_tags = header.as_ref().ok().filter(|_| tags_suffice).map(|it| it.tags.clone());
        let is_double_forfeit = header.as_ref().is_ok_and(Header::is_double_forfeit);
        let content = header.and_then(|header| header.set_up(&self.variants, &self.usual));
        let mut draft = Draft::new(content, deadline);
        if let Some(line) = stray_line {
            draft.fail(line, "these moves have no tags and do not start at move 1");
        }
        for comment in self.preface.drain(..) {
            draft.update(self.lexer.line, |builder| builder.comment(&comment));
        }
        let skims = draft.content.as_ref().is_ok_and(|builder| !is_wanted(builder.record()));
        let result = self.read_moves(&mut draft, is_double_forfeit, skims)?;
        if let Some(tags) = spare_tags.filter(|_| draft.content.is_err()) {
            draft.content = Ok(Builder::new(tags, AnyPosition::default()));
        }
        draft.update(self.lexer.last_line, |builder| {
            match result.or(tags_suffice.then_some("*")) {
                Some(result) => builder.conclude(result),
                None => builder.break_off(),
            }
        });
        self.read_afterword(&mut draft)?;
        Ok(draft)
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
            if is_pgn_taken_for_utf16(self.lexer.glimpse()?) {
                return Err(EncodingError { line: self.lexer.line, flaw: Flaw::Joined }.into());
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
        let mut draft = Draft::new(Ok(Header::new()), deadline);
        let mut comments = Allowance::NOTES;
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
                    Token::Comment(text) => draft.update(line, |_| {
                        comments.spend().map(|()| self.preface.push(text.into()))
                    }),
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

    /// Reads to the end of the game, and returns the result there.
    fn read_moves(
        &mut self,
        draft: &mut Draft<Builder>,
        is_forfeited: bool,
        skims: bool,
    ) -> io::Result<Option<&'static str>> {
        let (mut depth, mut opened_on) = (0_u64, 0);
        let first_number = if is_move_zero(self.lexer.glimpse()?) { b'0' } else { b'1' };
        while let Some(first) = self.next_of_note(draft, skims)? {
            if self.lexer.at_tag(first)?
                || (first == first_number && depth == 0 && self.starts_anew(draft)?)
            {
                break;
            }
            let line = self.lexer.line;

            match self.lexer.token(first)? {
                Token::Word(text) if text.len() > 16 && is_pgn_taken_for_utf16(text) => {
                    return Err(EncodingError { line, flaw: Flaw::Joined }.into());
                }
                Token::Word(text) if is_forfeited && depth == 0 && is_double_forfeit(text) => {
                    if self.ends_or_castles(draft)? {
                        return Ok(Some("*"));
                    }
                }
                Token::Word(text) => match Word::of(text) {
                    Word::Result(result) if depth == 0 => return Ok(Some(result)),
                    word => draft.update(line, |builder| add_word(builder, word)),
                },
                Token::Comment(text) => draft.update(line, |builder| builder.comment(text)),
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
        Ok(None)
    }

    /// The first byte of the next token that matters. The first two moves always do, since they
    /// decide where a game without tags or result ends.
    #[inline]
    fn next_of_note(&mut self, draft: &mut Draft<Builder>, skims: bool) -> io::Result<Option<u8>> {
        if skims && is_past_first_move(draft) {
            draft.is_passed_over = true;
            self.lexer.skip_plain();
        }
        self.lexer.peek()
    }

    /// Takes a `0-0` where the Result tag says the same, and says whether it is that result. It is
    /// castling if more than comments follow.
    fn ends_or_castles(&mut self, draft: &mut Draft<Builder>) -> io::Result<bool> {
        let (line, mut comments) = (self.lexer.line, Vec::new());
        while self.lexer.peek()? == Some(b'{') && self.lexer.line_ends < 2 && comments.len() < 1024
        {
            comments.extend(self.outer_comment()?.filter(|_| draft.content.is_ok()));
            draft.check_size(line, self.lexer.offset);
        }
        let ends = match self.lexer.peek()? {
            Some(first) => self.lexer.at_tag(first)? || self.lexer.line_ends > 1,
            None => true,
        };
        if !ends {
            draft.update(line, |builder| builder.play("0-0"));
        }
        draft.update(line, |builder| comments.iter().try_for_each(|text| builder.comment(text)));
        Ok(ends)
    }

    /// Whether a line starts again from the first move, as in a list of games without tags or results.
    fn starts_anew(&mut self, draft: &Draft<Builder>) -> io::Result<bool> {
        if self.lexer.line_ends == 0 || !is_past_first_move(draft) {
            return Ok(false);
        }
        let line = self.lexer.glimpse()?;
        let is_numbered = line.starts_with("1.") || is_move_zero(line);
        Ok(is_numbered && !line[2..].trim_start().starts_with('.'))
    }

    /// A comment after the result is this game's, unless a blank line sets it above the next.
    fn read_afterword(&mut self, draft: &mut Draft<Builder>) -> io::Result<()> {
        while self.lexer.peek()? == Some(b'{') && self.lexer.line_ends < 2 {
            let line = self.lexer.line;
            if let Some(text) = self.outer_comment()? {
                draft.update(line, |builder| builder.comment(&text));
                draft.check_size(line, self.lexer.offset);
            }
        }
        Ok(())
    }

    /// Comments at the end of the source join the last game.
    fn read_last_comments(&mut self, draft: &mut Draft<Builder>) -> io::Result<()> {
        self.read_preface()?;
        if self.gathers_comments && self.lexer.peek()?.is_none() {
            draft.update(self.lexer.last_line, |builder| {
                self.preface.drain(..).try_for_each(|comment| builder.comment(&comment))
            });
        }
        Ok(())
    }
}

const UNCLOSED_COMMENT: &str = "the comment that opens here is never closed";

fn is_past_first_move(draft: &Draft<Builder>) -> bool {
    match &draft.content {
        Ok(builder) => builder.record().moves().len() >= 2,
        Err(fault) => fault.at_move.is_some(),
    }
}

#[inline]
fn add_word(builder: &mut Builder, word: Word) -> Result<(), Box<Fault>> {
    match word {
        Word::Move(text, nag) => {
            builder.play(text)?;
            nag.map_or(Ok(()), |nag| builder.nag(nag))
        }
        Word::Null => builder.pass(),
        Word::Nag(nag) => builder.nag(nag),
        // Within a variation it is the annotator's verdict.
        Word::Result(result) if result != "*" => builder.comment(result),
        Word::Result(_) | Word::Filler => Ok(()),
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_skimming(&mut |_| true)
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
