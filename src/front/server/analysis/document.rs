//! Turns a FEN or PGN into the page's tree of moves, and that tree into PGN.

use std::io::{Cursor, Read};

use serde::Deserialize;
use serde_json::{Value, json};

use super::line::{Start, read_coordinates};
use crate::formats::epd::holds_board;
use crate::formats::pgn::{MoveTree, ReadError, Reader, Record};
use crate::formats::score::Score;
use crate::front::server::limits::{LISTED_GAMES, TREE_MOVES, TREE_TAGS, UNPACKED_BYTES};
use crate::front::server::refusal::Refusal;
use crate::front::server::seated_game::exact_coordinates;
use crate::rules::game::Game;
use crate::rules::notation::san;
use crate::rules::position::{DroppedRights, Position};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::archive;
use crate::support::text::{Encoding, EncodingError, Flaw};
use crate::tools::review::{EVALS_TAG, Judgement, Marks, mark};

/// The tags by which a game is listed.
const LISTED_TAGS: [&str; 4] = ["White", "Black", "Event", "Date"];
const START_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

/// What was pasted or opened. `usual` is the variant of a FEN, or of a game that names none.
pub(super) struct Source<'a> {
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
        let mut games = Reader::with_variants(&text[..], self.variants.clone(), self.usual.clone())
            .map(|game| self.readable(game));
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
        nodes.push(json!({
            "parent": node.parent,
            "move": exact_coordinates(&position, mv),
            "san": san(&position, mv),
            "nags": node.ply.nags(),
            "preface": node.preface,
            "comments": node.ply.comments(),
        }));
        position.make(mv);
        positions.push(position);
    }
    let earlier_plies = 2 * u64::from(start.fullmove_number().saturating_sub(1))
        + start.side_to_move().choose(0, 1);
    Ok(json!({ "tree": {
        "variant": Variant::of(start).name(),
        "fen": start.fen(),
        "ply": earlier_plies,
        "tags": record.tags().collect::<Vec<_>>(),
        "comments": tree.comments,
        "nodes": nodes,
    }}))
}

/// A tree as the page keeps it, with what a review has said of its moves.
#[derive(Deserialize)]
pub(super) struct Document {
    #[serde(flatten)]
    start: Start,
    #[serde(default)]
    tags: Vec<(String, String)>,
    #[serde(default)]
    comments: Vec<String>,
    nodes: Vec<DocumentNode>,
}

#[derive(Deserialize)]
struct DocumentNode {
    parent: Option<usize>,
    #[serde(rename = "move")]
    coordinates: String,
    #[serde(default)]
    nags: Vec<u8>,
    #[serde(default)]
    preface: Vec<String>,
    #[serde(default)]
    comments: Vec<String>,
    #[serde(default)]
    review: Option<MoveReview>,
}

#[derive(Deserialize)]
struct MoveReview {
    eval: Option<Eval>,
    fault: Option<Fault>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Eval {
    Cp(i32),
    Mate(i32),
}

#[derive(Deserialize)]
struct Fault {
    judgement: Judgement,
    comment: String,
}

impl MoveReview {
    fn marks(&self) -> Marks<'_> {
        let score = self.eval.map(|eval| match eval {
            Eval::Cp(value) => Score::Centipawns(value),
            Eval::Mate(moves) => Score::Mate(moves),
        });
        Marks { score, fault: self.fault.as_ref().map(|it| (it.judgement, it.comment.as_str())) }
    }
}

impl Document {
    pub fn pgn(&self, variants: &Variants) -> Result<String, Refusal> {
        let start = self.start.position(variants)?;
        let mut record = self.tags(&start, variants)?;
        let mut tree = self.tree(&start)?;
        let reviewed = tree.nodes.iter_mut().zip(&self.nodes);
        let marked =
            reviewed.filter_map(|(node, it)| Some((&mut node.ply, it.review.as_ref()?.marks())));
        if let Some(tag) = mark(marked.collect(), record.tag(EVALS_TAG)) {
            record.set_tag(EVALS_TAG, tag);
        }
        tree.write_to(&mut record);
        // The main line may have changed since these tags were written.
        if let Some(outcome) = record.to_game().outcome() {
            record.set_tag("Result", outcome.result());
        }
        if record.tag("PlyCount").is_some() {
            let plies = record.moves().len();
            record.set_tag("PlyCount", plies);
        }
        Ok(record.to_string())
    }

    /// A game without moves. Tags that contradict its start are left out.
    fn tags(&self, start: &AnyPosition, variants: &Variants) -> Result<Record, Refusal> {
        Refusal::unless_within(self.tags.len(), TREE_TAGS, "tags in an analysis")?;
        let mut plain = Record::from_game(&Game::from_position(start.clone()));
        let mut full = plain.clone();
        for (name, value) in &self.tags {
            if !START_TAGS.iter().any(|it| it.eq_ignore_ascii_case(name)) {
                plain.set_tag(name, value);
            } else if plain.tag(name).is_some() {
                continue;
            }
            full.set_tag(name, value);
        }
        Ok(if reads_back(&full, variants) { full } else { plain })
    }

    fn tree(&self, start: &AnyPosition) -> Result<MoveTree, Refusal> {
        Refusal::unless_within(self.nodes.len(), TREE_MOVES, "moves in an analysis")?;
        let mut tree = MoveTree { comments: self.comments.clone(), nodes: Vec::new() };
        let mut positions = Vec::<AnyPosition>::new();
        for given in &self.nodes {
            let before = given.parent.map_or(Some(start), |parent| positions.get(parent));
            let orphan = || Refusal::bad_request("a move must come after its parent");
            let mut position = before.ok_or_else(orphan)?.clone();
            let mv = read_coordinates(&position, &given.coordinates)?;
            position.make(mv);
            positions.push(position);
            let node = tree.push(given.parent, mv);
            node.preface.clone_from(&given.preface);
            given.nags.iter().for_each(|&nag| node.ply.add_nag(nag));
            given.comments.iter().for_each(|comment| node.ply.add_comment(comment));
        }
        Ok(tree)
    }
}

/// Whether a reader of its PGN would find the same start.
fn reads_back(record: &Record, variants: &Variants) -> bool {
    let describe = |it: &Record| (Variant::of(it.start()).name().to_owned(), it.start().fen());
    let text = record.to_string();
    let read = Reader::with_variants(text.as_bytes(), variants.clone(), Variant::Chess).next();
    read.and_then(Result::ok).is_some_and(|read| describe(&read) == describe(record))
}
