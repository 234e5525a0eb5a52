//! Why text is not a move. The generator alone decides that one is illegal, and this says why in words.

use std::any::Any;

use super::lookup::{find, landing_square};
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square, attacks};
use crate::rules::chess::{Chess, attackers};
use crate::rules::fairy::Fairy;
use crate::rules::position::{EnPassant, Position, Sealed};
use crate::rules::variant::AnyPosition;

const NAMES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// Why a move is illegal, or `None` if it is legal. The wording may change between releases.
///
/// ```
/// use tabiya::{Chess, notation::why_illegal};
///
/// let position = Chess::from_fen("4k3/8/b7/8/8/8/8/4K2R w K - 0 1")?;
/// let reason = why_illegal(&position, "e1".parse()?, "g1".parse()?, None);
/// assert_eq!(reason.unwrap(), "the king passes through f1, attacked by the bishop on a6");
/// assert_eq!(why_illegal(&position, "h1".parse()?, "h8".parse()?, None), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn why_illegal(
    position: &impl Position,
    from: Square,
    to: Square,
    promotion: Option<Kind>,
) -> Option<String> {
    if find(position, from, to, promotion).is_some() {
        return None;
    }
    if let Some(reason) = game_over(position) {
        return Some(reason);
    }
    let us = position.side_to_move();
    let Some(piece) = position.board().piece_at(from) else {
        return Some(format!("there is no piece on {from}"));
    };
    if piece.color() != us {
        return Some(format!("the piece on {from} is {}'s, and it is {us}'s turn", !us));
    }
    let legal = position.legal_moves_between(Bitboard::of(from), Bitboard::FULL);
    let explained = promotion_fault(position, &legal, to, promotion)
        .or_else(|| Attempt::new(as_chess(position)?, piece, from, to).fault())
        .or_else(|| {
            let kind = promotion.filter(|_| piece.kind() == Kind::PAWN);
            let kind = kind.map_or(MoveKind::Normal, MoveKind::Promotion);
            objection(position, (from != to).then(|| Move::new(from, to, kind))?)
        });
    Some(explained.unwrap_or_else(|| alternatives(position, &legal, from, to)))
}

/// The reason against every move, once a variant's own rule has ended the game.
pub(super) fn game_over(position: &impl Position) -> Option<String> {
    position.variant_end().map(|_| "the game is over".into())
}

/// The rule of a variant that forbids a move.
pub(super) fn objection(position: &dyn Any, mv: Move) -> Option<String> {
    let fairy = match position.downcast_ref() {
        Some(AnyPosition::Fairy(fairy)) => fairy,
        _ => position.downcast_ref::<Fairy>()?,
    };
    fairy.objection(mv).map(String::from)
}

pub(super) fn name_of(position: &impl Position, kind: Kind) -> String {
    let by_letter = || format!("piece {}", position.letter(kind.of(Color::White)));
    NAMES.get(kind.index()).map_or_else(by_letter, |&name| name.into())
}

/// Only in ordinary chess does a piece's kind tell how it moves.
fn as_chess(position: &dyn Any) -> Option<&Chess> {
    match position.downcast_ref() {
        Some(AnyPosition::Chess(chess)) => Some(chess),
        _ => position.downcast_ref(),
    }
}

/// What is wrong with the promotion, if the two squares are those of a legal move.
fn promotion_fault(
    position: &impl Position,
    legal: &[Move],
    to: Square,
    promotion: Option<Kind>,
) -> Option<String> {
    let letter = |kind: Kind| position.letter(kind.of(Color::Black));
    let same_squares: Vec<_> =
        legal.iter().filter(|&&mv| mv.to() == to || landing_square(position, mv) == to).collect();
    let choices = same_squares.iter().filter_map(|mv| mv.promotion());
    let choices: Vec<_> = choices.map(|kind| letter(kind).to_string()).collect();
    Some(match promotion {
        _ if same_squares.is_empty() => return None,
        _ if choices.is_empty() => "only a pawn that reaches the last rank promotes".into(),
        None => format!("the pawn must promote, to {}", list(&choices, "or")),
        Some(_) => format!("a pawn promotes only to {}", list(&choices, "or")),
    })
}

/// A reason that holds in any variant: where the piece can go instead.
fn alternatives(position: &impl Position, legal: &[Move], from: Square, to: Square) -> String {
    let targets: Bitboard = legal.iter().map(|&mv| landing_square(position, mv)).collect();
    let targets: Vec<_> = targets.into_iter().map(|square| square.to_string()).collect();
    let check = if position.in_check() { "the king is in check, and " } else { "" };
    if targets.is_empty() {
        return format!("{check}the piece on {from} has no legal move");
    }
    format!("{check}the piece on {from} can go to {}, but not to {to}", list(&targets, "or"))
}

/// "a, b or c".
fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        _ => items.concat(),
    }
}

/// A try to move a piece of the side to move, in ordinary chess.
struct Attempt<'a> {
    position: &'a Chess,
    board: &'a Board,
    us: Color,
    kind: Kind,
    from: Square,
    to: Square,
}

impl<'a> Attempt<'a> {
    fn new(position: &'a Chess, piece: Piece, from: Square, to: Square) -> Self {
        Self { position, board: position.board(), us: piece.color(), kind: piece.kind(), from, to }
    }

    fn fault(&self) -> Option<String> {
        if self.from == self.to {
            return Some("a piece must leave its square".into());
        }
        if self.looks_like_castling() {
            return self.castling_fault();
        }
        let movement = if self.kind == Kind::PAWN { self.pawn_fault() } else { self.piece_fault() };
        movement.or_else(|| self.safety_fault())
    }

    fn piece_fault(&self) -> Option<String> {
        let (straight, diagonal) = (attacks::rook_rays(self.from), attacks::bishop_rays(self.from));
        let (reach, manner) = match self.kind {
            Kind::KNIGHT => (attacks::knight(self.from), "two squares one way and one across"),
            Kind::BISHOP => (diagonal, "along diagonals"),
            Kind::ROOK => (straight, "along ranks and files"),
            Kind::QUEEN => (straight | diagonal, "along ranks, files and diagonals"),
            _ => (attacks::king(self.from), "one square at a time"),
        };
        if !reach.contains(self.to) {
            return Some(format!("a {} moves {manner}", NAMES[self.kind.index()]));
        }
        self.obstacle(attacks::between(self.from, self.to)).or_else(|| self.own_target())
    }

    fn pawn_fault(&self) -> Option<String> {
        if attacks::pawn(self.us, self.from).contains(self.to) {
            return self.own_target().or_else(|| self.missing_victim());
        }
        let (from, to) = (self.from.relative_to(self.us), self.to.relative_to(self.us));
        match (to.file() == from.file(), to.rank().checked_sub(from.rank())) {
            (true, Some(2)) if from.rank() != 1 => {
                Some("a pawn moves two squares only from its starting rank".into())
            }
            (true, Some(1 | 2)) => {
                self.obstacle(attacks::between(self.from, self.to) | Bitboard::of(self.to))
            }
            _ => Some(
                "a pawn moves one square ahead, or two at first, and captures one square diagonally"
                    .into(),
            ),
        }
    }

    fn missing_victim(&self) -> Option<String> {
        if self.board.piece_at(self.to).is_some() || self.en_passant().is_some() {
            return None;
        }
        let Some(chance) = self.en_passant_shape() else {
            return Some(format!("there is nothing on {} for the pawn to capture", self.to));
        };
        // A position forgets a double step if no capture of it is legal, so test that first.
        self.exposure(Bitboard::of(chance.pawn)).or_else(|| {
            Some(format!(
                "{} has not just made a double step",
                self.name(Bitboard::of(chance.pawn))
            ))
        })
    }

    /// The capture en passant that this would be, had the pawn beside it just arrived.
    fn en_passant_shape(&self) -> Option<EnPassant> {
        let pawn = Square::at(self.to.file(), self.from.rank());
        let fits = self.from.relative_to(self.us).rank() == 4
            && self.board.pieces(!self.us, Kind::PAWN).contains(pawn);
        fits.then_some(EnPassant { passed: self.to, pawn })
    }

    fn en_passant(&self) -> Option<EnPassant> {
        let chance = self.position.setup().en_passant;
        chance.filter(|chance| self.kind == Kind::PAWN && chance.passed == self.to)
    }

    fn safety_fault(&self) -> Option<String> {
        self.exposure(Bitboard::of(self.en_passant().map_or(self.to, |chance| chance.pawn)))
    }

    /// How the king would stand attacked after the move, which captures whatever is on `victim`.
    fn exposure(&self, victim: Bitboard) -> Option<String> {
        let (before, to) = (self.board.occupied(), Bitboard::of(self.to));
        let after = before & !Bitboard::of(self.from) & !victim | to;
        let king = if self.kind == Kind::KING { self.to } else { self.board.king(self.us) };
        let threats = self.threats(king, after) & !victim;
        let checks = threats & self.threats(king, before);
        Some(if threats.is_empty() {
            return None;
        } else if self.kind == Kind::KING {
            format!("the king would be attacked on {king} by {}", self.name(threats))
        } else if checks.any() {
            format!("the king stays in check from {}", self.name(checks))
        } else if victim != to {
            format!("taking en passant uncovers a check from {}", self.name(threats))
        } else {
            let pinned = self.name(Bitboard::of(self.from));
            format!("{pinned} is pinned to the king by {}", self.name(threats))
        })
    }

    fn looks_like_castling(&self) -> bool {
        let back_rank = Bitboard::relative_rank(self.us, 0);
        let leaps = matches!(self.to.file(), 2 | 6) && self.from.distance(self.to) > 1;
        self.kind == Kind::KING
            && back_rank.contains(self.from)
            && back_rank.contains(self.to)
            && (leaps || self.board.pieces(self.us, Kind::ROOK).contains(self.to))
    }

    fn castling_fault(&self) -> Option<String> {
        let kingside = self.to > self.from;
        let rooks = self.position.castling_rooks() & self.board.of_color(self.us);
        let Some(rook) = rooks.into_iter().find(|&rook| (rook > self.from) == kingside) else {
            let wing = if kingside { "kingside" } else { "queenside" };
            return Some(format!("{} has no right to castle {wing}", self.us));
        };
        let castle = Move::new(self.from, rook, MoveKind::Castle);
        self.obstacle_to_castling(castle).or_else(|| self.danger_in_castling(castle)).or_else(
            || {
                let target = landing_square(self.position, castle);
                Some(format!("castling on that side is written {}{target}", self.from))
            },
        )
    }

    fn obstacle_to_castling(&self, castle: Move) -> Option<String> {
        let path = |from, to| attacks::between(from, to) | Bitboard::of(to);
        let (king_to, rook_to) = castle.castling_targets();
        let partners = Bitboard::of(castle.from()) | Bitboard::of(castle.to());
        self.obstacle((path(castle.from(), king_to) | path(castle.to(), rook_to)) & !partners)
    }

    fn danger_in_castling(&self, castle: Move) -> Option<String> {
        let (king_to, occupied) = (castle.castling_targets().0, self.board.occupied());
        let attacked = |square, occupied| {
            let threats = self.threats(square, occupied);
            threats.any().then(|| self.name(threats))
        };
        if let Some(checker) = attacked(self.from, occupied) {
            return Some(format!("the king cannot castle out of check from {checker}"));
        }
        let on_the_way = attacks::between(self.from, king_to).into_iter().find_map(|square| {
            let attacker = attacked(square, occupied)?;
            Some(format!("the king passes through {square}, attacked by {attacker}"))
        });
        on_the_way.or_else(|| {
            let attacker = attacked(king_to, occupied ^ Bitboard::of(castle.to()))?;
            Some(format!("the king would be attacked on {king_to} by {attacker}"))
        })
    }

    /// The piece on `path` that the mover would meet first.
    fn obstacle(&self, path: Bitboard) -> Option<String> {
        let pieces = (path & self.board.occupied()).into_iter();
        let nearest = pieces.min_by_key(|&square| self.from.distance(square))?;
        Some(format!("{} is in the way", self.name(Bitboard::of(nearest))))
    }

    fn own_target(&self) -> Option<String> {
        let target = Bitboard::of(self.to) & self.board.of_color(self.us);
        target.any().then(|| format!("{} is {}'s own", self.name(target), self.us))
    }

    fn threats(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attackers(self.board, !self.us, square, occupied)
    }

    /// "the rook on a1 and the knight on f3".
    fn name(&self, pieces: Bitboard) -> String {
        let name = |at| format!("the {} on {at}", NAMES[self.board.mover(at).kind().index()]);
        list(&pieces.into_iter().map(name).collect::<Vec<_>>(), "and")
    }
}

/// Why text names no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text does not have the form of a move.
    #[error("'{0}' is not a move")]
    Syntax(String),
    /// The move is against the rules, for the reason given second.
    #[error("{0} is illegal: {1}")]
    Illegal(String, String),
    /// The text fits each of the moves listed second.
    #[error("{} is ambiguous: it could be {}", .0, .1.join(" or "))]
    Ambiguous(String, Vec<String>),
}
