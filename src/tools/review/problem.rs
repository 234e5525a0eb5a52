//! What an EPD record asks for, and how an answer is marked.

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::formats::epd::Epd;
use crate::formats::score::Score;
use crate::rules::board::Move;
use crate::rules::notation::{is_spelled_like_a_move, parse_san, san};
use crate::rules::variant::{AnyPosition, Variant};

pub(crate) struct Problem {
    pub id: String,
    pub position: AnyPosition,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// In moves; negative if the side to move gets mated.
    mate: Option<i32>,
    points: Vec<(Move, u32)>,
}

/// Each part is `None` if the problem does not ask for it.
pub(crate) struct Mark {
    pub solved: Option<bool>,
    /// Whether it saw a mate for the right side, however long.
    pub saw_mate: Option<bool>,
    /// The points earned, and the most there were.
    pub points: Option<(u32, u32)>,
}

/// The marks of a whole suite.
#[derive(Default, Serialize)]
pub(crate) struct Totals {
    pub positions: u64,
    /// The positions that ask for a move or a mate.
    pub problems: u64,
    pub solved: u64,
    pub mate_problems: u64,
    pub mates_seen: u64,
    pub points: u64,
    pub most_points: u64,
    pub faulty: u64,
}

impl Totals {
    pub fn add(&mut self, mark: &Mark) {
        self.positions += 1;
        self.problems += u64::from(mark.solved.is_some());
        self.solved += u64::from(mark.solved == Some(true));
        self.mate_problems += u64::from(mark.saw_mate.is_some());
        self.mates_seen += u64::from(mark.saw_mate == Some(true));
        let (earned, most) = mark.points.unwrap_or_default();
        self.points += u64::from(earned);
        self.most_points += u64::from(most);
    }
}

impl Problem {
    pub fn new(epd: &Epd, variant: Option<&Variant>) -> anyhow::Result<Self> {
        let position = Variant::position_by(variant, &epd.fen)?;
        let moves = |opcode: &'static str| -> anyhow::Result<Vec<Move>> {
            let words = epd.operands(opcode).iter().flat_map(|text| text.split_whitespace());
            let texts = words.filter(|text| !text.starts_with('#') && *text != "e.p.");
            texts.map(|text| parse_san(&position, text).context(opcode)).collect()
        };
        let (best, avoid) = (moves("bm")?, moves("am")?);
        let mate =
            epd.operands("bm").iter().find_map(|text| text.strip_prefix('#')).or(epd.operand("dm"));
        let mate = mate.map(str::parse).transpose().context("a mate is written bm #3 or dm 3")?;
        let points = points(epd, &position).context("points")?;
        let id = epd.operands("id").join(" ");
        let id = if id.is_empty() { format!("line {}", epd.line) } else { id };
        Ok(Self { id, position, best, avoid, mate, points })
    }

    pub fn mark(&self, played: Option<Move>, score: Score) -> Mark {
        let is_among = |moves: &[Move]| played.is_some_and(|mv| moves.contains(&mv));
        let mate_within = |wanted: i32, most: u32| matches!(score, Score::Mate(found) if (found > 0) == (wanted > 0) && found.unsigned_abs() <= most);
        let conditions = [
            (!self.best.is_empty()).then(|| is_among(&self.best)),
            (!self.avoid.is_empty()).then(|| !is_among(&self.avoid)),
            self.mate.map(|wanted| mate_within(wanted, wanted.unsigned_abs())),
        ];
        let earned =
            self.points.iter().find(|&&(mv, _)| Some(mv) == played).map_or(0, |award| award.1);
        Mark {
            solved: conditions.into_iter().flatten().reduce(|all, this| all && this),
            saw_mate: self.mate.map(|wanted| mate_within(wanted, u32::MAX)),
            points: self.points.iter().map(|award| award.1).max().map(|most| (earned, most)),
        }
    }

    /// What is asked for, as in `bm Ba2 Nxf7`.
    pub fn demand(&self) -> String {
        let list = |opcode: &str, moves: &[Move]| {
            let names: Vec<_> = moves.iter().map(|&mv| san(&self.position, mv)).collect();
            (!names.is_empty()).then(|| format!("{opcode} {}", names.join(" ")))
        };
        let parts = [
            list("bm", &self.best),
            list("am", &self.avoid),
            self.mate.map(|moves| format!("bm #{moves}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

/// The Strategic Test Suite lists moves in `c9` or `c7` and their points in `c8`, or both in `c0`
/// as `f5=10, Bf2=3`. Other suites keep prose in the same comments.
fn points(epd: &Epd, position: &AnyPosition) -> anyhow::Result<Vec<(Move, u32)>> {
    let words = |opcode| -> Vec<&str> {
        let words = epd.operands(opcode).iter().flat_map(|text| text.split([' ', ',']));
        words.filter(|word| !word.is_empty()).collect()
    };
    let (moves, values) =
        (Some(words("c9")).filter(|moves| !moves.is_empty()).unwrap_or(words("c7")), words("c8"));
    let listed = awards(moves.iter().zip(&values).map(|(&mv, &value)| Some((mv, value))));
    ensure!(
        listed.is_none() || moves.len() == values.len(),
        "c8 does not have one value for each move"
    );
    let awards =
        listed.or_else(|| awards(words("c0").into_iter().map(|pair| pair.rsplit_once('='))));
    awards
        .into_iter()
        .flatten()
        .map(|(text, value)| Ok((parse_san(position, text)?, value)))
        .collect()
}

/// The pairs, if there are some and each is a move and a number.
fn awards<'a>(
    pairs: impl Iterator<Item = Option<(&'a str, &'a str)>>,
) -> Option<Vec<(&'a str, u32)>> {
    let award = |pair: Option<(&'a str, &str)>| {
        let (mv, value) = pair.filter(|(mv, _)| is_spelled_like_a_move(mv))?;
        Some((mv, value.parse().ok()?))
    };
    pairs.map(award).collect::<Option<Vec<_>>>().filter(|awards| !awards.is_empty())
}
