//! Rewrites one game of a file, and leaves every other byte as it is.

use std::io::BufRead;
use std::ops::{Range, RangeInclusive};

use super::reader::Reader;
use super::record::Record;
use crate::rules::variant::{Variant, Variants};
use crate::support::text::{Encoding, RawLines, encode};

/// Why a game cannot be written back.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RewriteError {
    #[error("its copy of this game has been changed or removed")]
    Changed,
    #[error("the game has letters that its encoding, {0}, lacks")]
    Unencodable(Encoding),
    #[error("the game would run into the text beside it")]
    Merged,
}

/// A game as a file holds it. It is found again by its bytes, wherever other writers have moved it.
pub(crate) struct StoredGame {
    bytes: Vec<u8>,
    /// Its place in the file, from 0, which tells it from copies of itself.
    index: usize,
    encoding: Encoding,
    variants: Variants,
    usual: Variant,
}

impl StoredGame {
    /// The sound game at `index` of a file's `content`, without the comments that stand apart from
    /// it. There is none if it shares a line with other text.
    pub fn find(
        content: &[u8],
        index: usize,
        given: Encoding,
        variants: Variants,
        usual: Variant,
    ) -> Option<(Self, Record)> {
        let encoding = given.of(content);
        let mut stored = Self { bytes: Vec::new(), index, encoding, variants, usual };
        let record = stored.reader(content).nth(index)?.ok()?;
        stored.bytes = content[stored.games(content).get(index)?.clone()?].into();
        Some((stored, record))
    }

    /// Has `write` store the file's present `content` with `record` in the place of this game, in
    /// the same encoding and with the same line ends.
    pub fn rewrite<E: From<RewriteError>>(
        &mut self,
        content: &[u8],
        record: &Record,
        write: impl FnOnce(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let games = self.games(content);
        let copies =
            games.iter().enumerate().filter_map(|(index, range)| Some((index, range.clone()?)));
        let (index, range) = copies
            .filter(|(_, range)| content[range.clone()] == self.bytes)
            .min_by_key(|(index, _)| index.abs_diff(self.index))
            .ok_or(RewriteError::Changed)?;
        let bytes = self.encode_game(content, record)?;
        let rewritten = [&content[..range.start], &bytes, &content[range.end..]].concat();
        let read_back = self.games(&rewritten);
        if read_back.len() != games.len()
            || read_back[index] != Some(range.start..range.start + bytes.len())
        {
            return Err(RewriteError::Merged.into());
        }
        write(&rewritten)?;
        (self.bytes, self.index) = (bytes, index);
        Ok(())
    }

    fn reader<'a>(&self, content: &'a [u8]) -> Reader<impl BufRead + use<'a>> {
        let text = self.encoding.decode(content);
        Reader::with_variants(text, self.variants.clone(), self.usual.clone())
            .without_outer_comments()
    }

    /// The bytes of each game that has its lines to itself.
    fn games(&self, content: &[u8]) -> Vec<Option<Range<usize>>> {
        let mut reader = self.reader(content);
        let mut lines = RawLines::new(content, self.encoding).zip(1..);
        let mut bytes_of = |game: RangeInclusive<u64>| {
            let (first, number) = lines.find(|(_, number)| number == game.start())?;
            let last = lines.by_ref().take((game.end() - number) as usize).last();
            Some(first.start..last.map_or(first.end, |(line, _)| line.end))
        };
        std::iter::from_fn(|| reader.next().map(|_| reader.last_lines().and_then(&mut bytes_of)))
            .collect()
    }

    fn encode_game(&self, content: &[u8], record: &Record) -> Result<Vec<u8>, RewriteError> {
        let line_end = RawLines::new(content, self.encoding).first_end().unwrap_or("\n");
        let text = record.to_string().trim_end().replace('\n', line_end);
        encode(&text, self.encoding).ok_or(RewriteError::Unencodable(self.encoding))
    }
}
