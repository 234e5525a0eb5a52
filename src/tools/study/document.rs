//! A tree of moves with its notes, as it is sent and stored, and as PGN.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::line::{Start, read_coordinates};
use crate::formats::pgn::{MoveTree, Reader, Record};
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::rules::game::Game;
use crate::rules::notation::san;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::tools::hosting::limits::{TREE_MOVES, TREE_TAGS};
use crate::tools::hosting::refusal::Refusal;
use crate::tools::hosting::seated_game::exact_coordinates;
use crate::tools::review::{EVALS_TAG, Judgement, Marks, mark};

const START_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

/// The notes include what a review has said of the moves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Document {
    #[serde(flatten)]
    pub start: Start,
    #[serde(default)]
    pub tags: Vec<(String, String)>,
    #[serde(default)]
    pub comments: Vec<String>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    #[serde(rename = "move")]
    pub coordinates: String,
    #[serde(default)]
    pub san: String,
    #[serde(default)]
    pub nags: Vec<u8>,
    #[serde(default)]
    pub preface: Vec<String>,
    #[serde(default)]
    pub comments: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub review: Option<MoveReview>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MoveReview {
    eval: Option<Eval>,
    fault: Option<Fault>,
    /// What only the page reads.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Eval {
    Cp(i32),
    Mate(i32),
}

#[derive(Clone, Serialize, Deserialize)]
struct Fault {
    judgement: Judgement,
    comment: String,
    #[serde(default)]
    better: Vec<BetterMove>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
struct BetterMove {
    #[serde(rename = "move")]
    coordinates: String,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Node {
    /// A move from `position`, without notes.
    pub fn new(parent: Option<usize>, position: &AnyPosition, mv: Move) -> Self {
        let (coordinates, san) = (exact_coordinates(position, mv), san(position, mv));
        Self { parent, coordinates, san, ..Self::default() }
    }
}

impl MoveReview {
    /// The line that should have been played, in coordinates.
    pub fn better_line(&self) -> impl Iterator<Item = &str> {
        self.fault.iter().flat_map(|fault| &fault.better).map(|it| it.coordinates.as_str())
    }

    fn marks(&self) -> Marks<'_> {
        let score = self.eval.map(|eval| match eval {
            Eval::Cp(value) => Score::Centipawns(value),
            Eval::Mate(moves) => Score::Mate(moves),
        });
        Marks { score, fault: self.fault.as_ref().map(|it| (it.judgement, it.comment.as_str())) }
    }
}

impl Document {
    /// Refuses what could not be exported, and spells the start and each move as the server does.
    pub fn checked(mut self, variants: &Variants) -> Result<Self, Refusal> {
        let start = self.start.position(variants)?;
        self.tags(&start, variants)?;
        let mut spellings = Vec::new();
        self.walk(&start, |given, before, mv| spellings.push(Node::new(given.parent, before, mv)))?;
        for (node, spelt) in self.nodes.iter_mut().zip(spellings) {
            (node.coordinates, node.san) = (spelt.coordinates, spelt.san);
        }
        Ok(Self { start: Start::of(&start), ..self })
    }

    /// The same for each copy of a game, whatever its notes. A bare position has none.
    pub fn fingerprint(&self) -> Option<String> {
        let mut text = serde_json::json!(self.start).to_string();
        text.extend(["White", "Black", "Date"].map(|name| self.tag(name).unwrap_or_default()));
        let mut last = None;
        for (index, node) in self.nodes.iter().enumerate() {
            if node.parent == last {
                text += &node.coordinates;
                last = Some(index);
            }
        }
        last.map(|_| format!("{:08x}", crc32fast::hash(text.as_bytes())))
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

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
        let mut tree = MoveTree { comments: self.comments.clone(), nodes: Vec::new() };
        self.walk(start, |given, _, mv| {
            let node = tree.push(given.parent, mv);
            node.preface.clone_from(&given.preface);
            given.nags.iter().for_each(|&nag| node.ply.add_nag(nag));
            given.comments.iter().for_each(|comment| node.ply.add_comment(comment));
        })?;
        Ok(tree)
    }

    /// Visits each node with the position before it, and its move.
    fn walk(
        &self,
        start: &AnyPosition,
        mut visit: impl FnMut(&Node, &AnyPosition, Move),
    ) -> Result<(), Refusal> {
        Refusal::unless_within(self.nodes.len(), TREE_MOVES, "moves in an analysis")?;
        let mut positions = Vec::<AnyPosition>::new();
        for given in &self.nodes {
            let before = given.parent.map_or(Some(start), |parent| positions.get(parent));
            let orphan = || Refusal::bad_request("a move must come after its parent");
            let mut position = before.ok_or_else(orphan)?.clone();
            let mv = read_coordinates(&position, &given.coordinates)?;
            visit(given, &position, mv);
            position.make(mv);
            positions.push(position);
        }
        Ok(())
    }
}

/// Whether a reader of its PGN would find the same start.
fn reads_back(record: &Record, variants: &Variants) -> bool {
    let describe = |it: &Record| (Variant::of(it.start()).name().to_owned(), it.start().fen());
    let text = record.to_string();
    let read = Reader::with_variants(text.as_bytes(), variants.clone(), Variant::Chess).next();
    read.and_then(Result::ok).is_some_and(|read| describe(&read) == describe(record))
}
