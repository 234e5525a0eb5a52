//! Reads what was pasted or opened: a FEN or PGN.

use std::io::{Cursor, Read};

use serde_json::{Value, json};

use super::document::{Document, Node};
use super::line::Start;
use crate::formats::epd::holds_board;
use crate::formats::pgn::{MoveTree, ReadError, Reader, Record};
use crate::rules::game::Game;
use crate::rules::position::{DroppedRights, Position};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::archive;
use crate::support::text::{Encoding, EncodingError, Flaw};
use crate::tools::coach::Selection;
use crate::tools::filter::Filter;
use crate::tools::hosting::limits::{
    LISTED_GAMES, REPORT_GAMES, REVIEW_PLIES, TREE_MOVES, UNPACKED_BYTES,
};
use crate::tools::hosting::refusal::Refusal;

/// The tags by which a game is listed.
const LISTED_TAGS: [&str; 4] = ["White", "Black", "Event", "Date"];

/// What was pasted or opened. `usual` is the variant of a FEN, or of a game that names none.
pub(crate) struct Source<'a> {
    pub bytes: &'a [u8],
    pub variants: &'a Variants,
    pub usual: Variant,
    pub encoding: Encoding,
}

impl Source<'_> {
    /// The tree of the start if there is no text, of a FEN, or of the only or chosen game; and
    /// otherwise the list of games.
    pub fn import(&self, chosen: Option<usize>) -> Result<Value, Refusal> {
        let text = self.text()?;
        if let Some(position) = self.position(&text)? {
            let record = Record::from_game(&Game::from_position(position));
            return tree(&record, str::from_utf8(&text).ok());
        }
        let mut games = self.games(&text);
        let earlier = chosen.map_or(0, |number| number.saturating_sub(1));
        games.by_ref().take(earlier).try_for_each(|game| game.map(drop))?;
        let first = games.next();
        let first = first.ok_or_else(|| match chosen {
            Some(number) => Refusal::BadRequest(format!("this text has no game {number}")),
            None => Refusal::bad_request("this is neither a FEN nor PGN"),
        })?;
        let mut others = games.peekable();
        if chosen.is_some() || others.peek().is_none() {
            let record = first?.map_err(Refusal::bad_request)?;
            return tree(&record, record.tag("FEN"));
        }
        let listed = [first].into_iter().chain(others.by_ref()).take(LISTED_GAMES);
        let faulty = |error: ReadError| json!({ "error": error.to_string() });
        let rows = listed.map(|game| Ok(game?.map_or_else(faulty, row)));
        let rows = rows.collect::<Result<Vec<_>, Refusal>>()?;
        Ok(json!({ "games": rows, "more": others.next().is_some() }))
    }

    /// A player's sound games, for a report.
    pub fn games_of(&self, player: &str) -> Result<Selection, Refusal> {
        let mut selection =
            Selection::new(Filter { player: Some(player.into()), ..Filter::default() });
        for (game, number) in self.games(&self.text()?).zip(1..) {
            if let Some(record) = game?.ok().filter(|it| selection.filter.admits(it, number)) {
                Refusal::unless_within(
                    record.moves().len(),
                    REVIEW_PLIES,
                    "half-moves in a review",
                )?;
                selection.add(record);
                let what = "games in a report; tabiya report takes more";
                Refusal::unless_within(selection.records.len(), REPORT_GAMES, what)?;
            }
        }
        selection.ensure_some().map_err(Refusal::bad_request)?;
        Ok(selection)
    }

    fn games(
        &self,
        text: &[u8],
    ) -> impl Iterator<Item = Result<Result<Record, ReadError>, Refusal>> {
        let reader = Reader::with_variants(text, self.variants.clone(), self.usual.clone());
        reader.map(|game| self.readable(game))
    }

    fn text(&self) -> Result<Vec<u8>, Refusal> {
        let mut text = Vec::new();
        archive::unpack(Cursor::new(self.bytes.to_vec()), self.encoding, UNPACKED_BYTES)
            .and_then(|mut source| source.read_to_end(&mut text))
            .map_err(Refusal::bad_request)?;
        Ok(text)
    }

    /// A game or its own fault, unless the whole file needs another encoding.
    fn readable(
        &self,
        game: Result<Record, ReadError>,
    ) -> Result<Result<Record, ReadError>, Refusal> {
        let error = match &game {
            Err(ReadError::Encoding(error)) => {
                Some(EncodingError { flaw: Flaw::Bytes(self.encoding), ..*error })
            }
            Err(ReadError::Io(error)) => EncodingError::within(error),
            _ => None,
        };
        match error {
            Some(error) if error.flaw == Flaw::Joined => Err(Refusal::bad_request(error)),
            Some(error) => Err(Refusal::WrongEncoding(error)),
            None => Ok(game),
        }
    }

    fn position(&self, text: &[u8]) -> Result<Option<AnyPosition>, Refusal> {
        let Ok(text) = str::from_utf8(text) else { return Ok(None) };
        let position = match text.split_whitespace().next() {
            None => Ok(self.usual.random_start(&mut rand::rng())),
            Some(word) if !holds_board(word) => return Ok(None),
            Some(_) => self.usual.infer(text),
        };
        position.map(Some).map_err(Refusal::bad_request)
    }
}

fn row(record: Record) -> Value {
    let tags: Vec<_> =
        LISTED_TAGS.iter().filter_map(|&name| Some((name, record.tag(name)?))).collect();
    json!({ "tags": tags, "result": record.result(), "plies": record.moves().len() })
}

/// `fen` is its start as the user wrote it.
fn tree(record: &Record, fen: Option<&str>) -> Result<Value, Refusal> {
    let (mut tree, start) = (MoveTree::of(record), record.start());
    let dropped = fen.and_then(|fen| DroppedRights::of(fen, start));
    tree.comments.extend(dropped.map(|dropped| format!("Note: {dropped}")));
    Refusal::unless_within(tree.nodes.len(), TREE_MOVES, "moves in an analysis")?;
    let (mut positions, mut nodes) = (Vec::<AnyPosition>::new(), Vec::new());
    for node in &tree.nodes {
        let mut position = node.parent.map_or(start, |parent| &positions[parent]).clone();
        let mv = node.ply.mv();
        nodes.push(Node {
            nags: node.ply.nags().into(),
            preface: node.preface.clone(),
            comments: node.ply.comments().into(),
            ..Node::new(node.parent, &position, mv)
        });
        position.make(mv);
        positions.push(position);
    }
    let tags = record.tags().map(|(name, value)| (name.into(), value.into())).collect();
    let document = Document { start: Start::of(start), tags, comments: tree.comments, nodes };
    Ok(json!({ "tree": document, "fingerprint": document.fingerprint() }))
}
