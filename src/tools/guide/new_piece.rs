//! A piece that chess does not have: in words, as a figure and as a diagram.

use super::rule_set::region;
use crate::rules::board::{Bitboard, Square};
use crate::rules::fairy::{Blueprint, PieceType, Role};
use crate::tools::pieces::{self, indefinite, listed, reach};

const D2: Square = Square::at(3, 1);
const D4: Square = Square::at(3, 3);
/// Pieces for a hopper on d4 to jump: d6, f6 and f4.
const HURDLES: Bitboard = Bitboard(1 << 43 | 1 << 45 | 1 << 29);

/// The pieces of chess, and pairs of them, that a new piece is compared with, and the figure of a
/// piece that moves so.
const MODELS: [(&str, &str); 11] = [
    ("n", "n"),
    ("b", "b"),
    ("r", "r"),
    ("q", "q"),
    ("k", "commoner"),
    ("qn", "amazon"),
    ("rn", "chancellor"),
    ("bn", "archbishop"),
    ("kn", "centaur"),
    ("rk", "dragon-king"),
    ("bk", "dragon-horse"),
];

pub(crate) struct NewPiece {
    pub letter: char,
    pub name: String,
    pub text: String,
    /// No two pieces of a variant share one, except `custom`.
    pub figure: Figure,
    pub diagram: Diagram,
}

/// The name of a drawing, and of a small one beside it for a piece that captures in another way.
pub(crate) type Figure = (&'static str, Option<&'static str>);

/// Where White's piece goes from one square.
pub(crate) struct Diagram {
    pub from: Square,
    pub moves: Bitboard,
    pub captures: Bitboard,
    /// Other pieces, which are there only if this one needs something to jump.
    pub hurdles: Bitboard,
}

/// Whether a piece moves as the piece of chess with its letter does.
pub(super) fn is_orthodox(piece: &PieceType, chess: &Blueprint) -> bool {
    pieces::with_letter(chess, piece.letter).is_some_and(|model| samples(model) == samples(piece))
}

/// For moving and for capturing, where a piece goes on enough boards to tell it from any other.
type Samples = [Vec<Bitboard>; 2];

fn samples(piece: &PieceType) -> Samples {
    let boards = [Square::at(0, 0), D2, D4].into_iter().flat_map(|from| {
        [Bitboard::EMPTY, HURDLES, Bitboard::FULL].map(|occupied| reach(piece, from, occupied))
    });
    let (moves, captures) = boards.map(|[moves, captures]| (moves, captures)).unzip();
    [moves, captures]
}

/// The model that a piece moves like, and the one that it captures like.
fn likeness(piece: &PieceType, chess: &Blueprint) -> [Option<(String, &'static str)>; 2] {
    let own = samples(piece);
    [0, 1].map(|purpose| {
        MODELS.into_iter().find_map(|(letters, figure)| {
            let parts = letters.chars().filter_map(|letter| pieces::with_letter(chess, letter));
            let mut joined = vec![Bitboard::EMPTY; own[purpose].len()];
            for part in parts.clone() {
                joined
                    .iter_mut()
                    .zip(&samples(part)[purpose])
                    .for_each(|(all, &more)| *all |= more);
            }
            let names: Vec<_> = parts.map(|part| indefinite(&pieces::name(part))).collect();
            (joined == own[purpose]).then(|| (listed(&names, "or"), figure))
        })
    })
}

impl NewPiece {
    pub(super) fn of(piece_type: &PieceType, ours: &Blueprint, chess: &Blueprint) -> Self {
        let is_pawn = piece_type.role == Role::Pawn;
        let diagram =
            Diagram::of(piece_type, if is_pawn && ours.rules.double_step { D2 } else { D4 });
        let (text, figure) = match likeness(piece_type, chess) {
            _ if is_pawn => (pawn_text(piece_type, ours), ("new-pawn", None)),
            [Some((moves, figure)), Some((captures, _))] if moves == captures => {
                (format!("It moves like {moves}."), (figure, None))
            }
            [Some((moves, figure)), Some((captures, badge))] => (
                format!("It moves like {moves}, and captures like {captures}."),
                (figure, Some(badge)),
            ),
            _ if diagram.hurdles.any() => {
                ("It reaches some squares only by jumping another piece.".into(), ("cannon", None))
            }
            _ => (blocking(piece_type, &diagram).into(), ("custom", None)),
        };
        let figure = match (piece_type.role, figure) {
            (Role::King | Role::CastlingKing, ("n", None)) => ("royal-knight", None),
            (Role::King | Role::CastlingKing, _) => ("new-king", None),
            (_, figure) => figure,
        };
        Self { letter: piece_type.letter, name: pieces::name(piece_type), text, figure, diagram }
    }
}

fn pawn_text(pawn: &PieceType, ours: &Blueprint) -> String {
    let [moves, captures] = reach(pawn, D4, Bitboard::EMPTY);
    let mut text =
        format!("From d4 it moves to {}, and captures on {}.", region(moves), region(captures));
    let usual_from_d2 = Bitboard(moves.0 >> 16);
    let longer = reach(pawn, D2, Bitboard::EMPTY)[0] & !usual_from_d2;
    if ours.rules.double_step && longer.any() {
        text += &format!(" Its first move may be longer, as from d2 to {}", region(longer));
        let leaps = (reach(pawn, D2, !longer)[0] & longer).any();
        text += if leaps { "." } else { ", if nothing is in the way." };
        if ours.rules.en_passant_regions.iter().any(|region| region.any()) {
            text += " It can then be taken en passant.";
        }
    }
    text
}

fn blocking(piece_type: &PieceType, diagram: &Diagram) -> &'static str {
    let goes = |occupied| reach(piece_type, diagram.from, occupied);
    let others = |to| !Bitboard::of(to);
    let can_be_blocked = diagram.moves.into_iter().any(|to| !goes(others(to))[0].contains(to))
        || goes(Bitboard::FULL)[1] != diagram.captures;
    match (diagram.moves | diagram.captures).any() {
        false => "It cannot move.",
        true if can_be_blocked => "It goes to the marked squares. A piece in its way can stop it.",
        true => "It goes to the marked squares, and nothing can block it.",
    }
}

impl Diagram {
    fn of(piece_type: &PieceType, from: Square) -> Self {
        let [open, hopping] = [Bitboard::EMPTY, HURDLES].map(|it| reach(piece_type, from, it));
        let hops = (0..2).any(|purpose| (hopping[purpose] & !open[purpose]).any());
        let ([moves, captures], hurdles) =
            if hops { (hopping, HURDLES) } else { (open, Bitboard::EMPTY) };
        Self { from, moves, captures, hurdles }
    }
}
