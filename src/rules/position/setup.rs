//! The state of a position, and what a move does to it. Nothing here knows how pieces move.

use std::hint::cold_path;

use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece, Square, zobrist};

/// The chance to capture a pawn that has just made a double step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EnPassant {
    /// The square that it passed, where the capturer lands.
    pub passed: Square,
    /// Where it stands now.
    pub pawn: Square,
}

/// Everything that a FEN says, and the key of it all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    pub(crate) board: Board,
    pub(crate) side: Color,
    /// The rooks that may still castle.
    pub(crate) castling: Bitboard,
    /// In a position, present only if the capture is legal.
    pub(crate) en_passant: Option<EnPassant>,
    pub(crate) halfmove_clock: u32,
    pub(crate) fullmove_number: u32,
    pub(crate) key: u64,
}

/// What [`Position::unmake`](crate::Position::unmake) needs to take a move back.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    key: u64,
    castling: Bitboard,
    halfmove_clock: u32,
    en_passant: Option<EnPassant>,
    pub(crate) captured: Option<Piece>,
    // Only variants use the rest.
    pub(crate) promoted: Bitboard,
    /// For the move's target and each square around it, from a1 to h8.
    pub(crate) exploded: [Option<Piece>; 9],
    pub(crate) counted_check: bool,
}

/// How much of the state a move keeps up to date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    /// All of it.
    All,
    /// Only what decides the legal moves: counting needs no key and no move counters.
    RulesOnly,
}

impl Setup {
    /// The key, computed from nothing.
    pub(crate) fn fresh_key(&self) -> u64 {
        let pieces = self.board.iter().fold(0, |key, (at, piece)| key ^ zobrist::piece(piece, at));
        pieces
            ^ zobrist::castling(self.castling)
            ^ en_passant_key(self.en_passant)
            ^ self.side.choose(0, zobrist::BLACK_TO_MOVE)
    }

    /// Whether some castling right exists only under the rules of Chess960.
    pub(crate) fn needs_chess960(&self) -> bool {
        self.castling.into_iter().any(|rook| {
            let king = castling_king(&self.board, self.board.mover(rook).color());
            !matches!(rook.file(), 0 | 7) || king.file() != 4
        })
    }

    /// Plays a move of `us`, the side to move. It leaves no en passant chance: that takes rules.
    #[inline(always)]
    pub(crate) fn make(&mut self, us: Color, mv: Move, record: Record) -> Undo {
        let mut undo = Undo {
            key: self.key,
            castling: self.castling,
            halfmove_clock: self.halfmove_clock,
            en_passant: self.en_passant.take(),
            captured: None,
            promoted: Bitboard::EMPTY,
            exploded: [None; 9],
            counted_check: false,
        };
        let mut change = Change { key: 0, resets_clock: false };
        if mv.is_normal() {
            undo.captured = self.carry(us, mv, &mut change);
        } else {
            cold_path();
            undo.captured = self.make_special(us, mv, undo.en_passant, &mut change);
        }
        self.side = !us;
        if record == Record::All {
            self.key ^= change.key
                ^ zobrist::BLACK_TO_MOVE
                ^ zobrist::castling(undo.castling ^ self.castling)
                ^ en_passant_key(undo.en_passant);
            self.halfmove_clock = if change.resets_clock { 0 } else { self.halfmove_clock + 1 };
            self.fullmove_number += us.index() as u32;
        }
        undo
    }

    /// Lets the side to move capture en passant.
    #[inline(always)]
    pub(crate) fn allow_en_passant(&mut self, chance: EnPassant, record: Record) {
        self.en_passant = Some(chance);
        if record == Record::All {
            self.key ^= en_passant_key(Some(chance));
        }
    }

    /// Takes back the last move, which was made by `us` with the same `record`.
    #[inline(always)]
    pub(crate) fn unmake(&mut self, us: Color, mv: Move, undo: Undo, record: Record) {
        if mv.is_normal() {
            self.carry_back(us, mv, undo.captured);
        } else {
            cold_path();
            self.unmake_special(us, mv, undo);
        }
        self.side = us;
        self.castling = undo.castling;
        self.en_passant = undo.en_passant;
        if record == Record::All {
            self.key = undo.key;
            self.halfmove_clock = undo.halfmove_clock;
            self.fullmove_number -= us.index() as u32;
        }
    }

    /// Moves a piece and returns what it captured.
    #[inline(always)]
    fn carry(&mut self, us: Color, mv: Move, change: &mut Change) -> Option<Piece> {
        let (from, to) = (mv.from(), mv.to());
        let captured = self.board.piece_at(to);
        if let Some(victim) = captured {
            self.board.remove(to, victim.kind().of(!us));
            change.key ^= zobrist::piece(victim, to);
        }
        let piece = self.board.shift(us, from, to);
        change.key ^= zobrist::piece(piece, from) ^ zobrist::piece(piece, to);
        change.resets_clock = captured.is_some() || piece.kind() == Kind::PAWN;
        if self.castling.any() {
            self.castling &= !(Bitboard::of(from) | Bitboard::of(to));
            if piece.kind() == Kind::KING {
                self.castling &= !Bitboard::relative_rank(us, 0);
            }
        }
        captured
    }

    #[inline(always)]
    fn carry_back(&mut self, us: Color, mv: Move, captured: Option<Piece>) {
        self.board.shift(us, mv.to(), mv.from());
        if let Some(victim) = captured {
            self.board.put(mv.to(), victim.kind().of(!us));
        }
    }

    #[inline(always)]
    fn make_special(
        &mut self,
        us: Color,
        mv: Move,
        chance: Option<EnPassant>,
        change: &mut Change,
    ) -> Option<Piece> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Null => None,
            MoveKind::Promotion(kind) => {
                let captured = self.carry(us, mv, change);
                change.key ^= self.replace(mv.to(), Kind::PAWN.of(us), kind.of(us));
                captured
            }
            MoveKind::EnPassant => {
                let (victim, square) = (Kind::PAWN.of(!us), chance?.pawn);
                self.carry(us, mv, change);
                self.board.remove(square, victim);
                change.key ^= zobrist::piece(victim, square);
                Some(victim)
            }
            MoveKind::Castle => {
                change.key ^= self.regroup(us, (mv.from(), mv.to()), mv.castling_targets());
                self.castling &= !Bitboard::relative_rank(us, 0);
                None
            }
            MoveKind::Drop(kind) => {
                self.board.put(mv.to(), kind.of(us));
                change.key ^= zobrist::piece(kind.of(us), mv.to());
                None
            }
        }
    }

    #[inline(always)]
    fn unmake_special(&mut self, us: Color, mv: Move, undo: Undo) {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Null => {}
            MoveKind::Promotion(kind) => {
                self.replace(mv.to(), kind.of(us), Kind::PAWN.of(us));
                self.carry_back(us, mv, undo.captured);
            }
            MoveKind::EnPassant => {
                if let Some(chance) = undo.en_passant {
                    self.carry_back(us, mv, None);
                    self.board.put(chance.pawn, Kind::PAWN.of(!us));
                }
            }
            MoveKind::Castle => {
                self.regroup(us, mv.castling_targets(), (mv.from(), mv.to()));
            }
            MoveKind::Drop(kind) => self.board.remove(mv.to(), kind.of(us)),
        }
    }

    /// Swaps one piece for another and returns the change to the key.
    #[inline(always)]
    fn replace(&mut self, square: Square, old: Piece, new: Piece) -> u64 {
        self.board.remove(square, old);
        self.board.put(square, new);
        zobrist::piece(old, square) ^ zobrist::piece(new, square)
    }

    /// Moves a king and a rook, and returns the change to the key. Both are lifted first, because
    /// in Chess960 either may land where the other stood.
    #[inline(always)]
    fn regroup(&mut self, us: Color, from: (Square, Square), to: (Square, Square)) -> u64 {
        let (king, rook) = (Kind::KING.of(us), Kind::ROOK.of(us));
        self.board.remove(from.0, king);
        self.board.remove(from.1, rook);
        self.board.put(to.0, king);
        self.board.put(to.1, rook);
        zobrist::piece(king, from.0)
            ^ zobrist::piece(king, to.0)
            ^ zobrist::piece(rook, from.1)
            ^ zobrist::piece(rook, to.1)
    }
}

/// The king that a side's castling rights belong to. In a variant it may have promoted to others.
#[inline(always)]
pub(crate) fn castling_king(board: &Board, color: Color) -> Square {
    let at_home = board.pieces(color, Kind::KING) & Bitboard::relative_rank(color, 0);
    let usual = at_home & Bitboard::file(4);
    if usual.any() { usual } else { at_home }.lowest()
}

/// What a move does to the key and the clock. Under `Record::RulesOnly` nothing reads it, so the
/// compiler drops the work.
struct Change {
    key: u64,
    resets_clock: bool,
}

#[inline(always)]
fn en_passant_key(chance: Option<EnPassant>) -> u64 {
    chance.map_or(0, |chance| zobrist::en_passant(chance.passed, chance.pawn))
}
