//! A variant's position, and what a move does to it besides what it does in chess.

use super::tables::Tables;
use crate::rules::board::{Bitboard, Color, Kind, Move, MoveKind, Piece, Square, attacks, zobrist};
use crate::rules::position::{Pocket, Record, Setup, Undo, castling_king};

#[derive(Clone)]
pub(super) struct State {
    /// Its key covers the other fields too.
    pub setup: Setup,
    pub pockets: [Pocket; 2],
    /// The pieces that go to the hand as pawns.
    pub promoted: Bitboard,
    /// How many more checks each side needs to win, if they are counted.
    pub checks_left: [u8; 2],
}

impl State {
    /// The key, computed from nothing.
    pub fn fresh_key(&self) -> u64 {
        let mut key = self.setup.fresh_key() ^ promoted_key(self.promoted);
        for color in Color::ALL {
            for (kind, count) in self.pockets[color.index()].iter() {
                key = (1..=count).fold(key, |key, nth| key ^ pocket_key(kind.of(color), nth));
            }
            let checks = 1..=self.checks_left[color.index()];
            key = checks.fold(key, |key, nth| key ^ check_key(color, nth));
        }
        key
    }

    /// Plays a move, but neither counts a check nor offers a capture en passant.
    #[inline(always)]
    pub fn make(&mut self, tables: &Tables, us: Color, mv: Move, record: Record) -> Undo {
        if !tables.moves_have_side_effects {
            return self.setup.make(us, mv, record);
        }
        let rights = self.setup.castling;
        let kings = rights.any().then(|| Color::ALL.map(|it| castling_king(&self.setup.board, it)));
        let mut undo = self.setup.make(us, mv, record);
        undo.promoted = self.promoted;
        if mv == Move::NULL {
            return undo;
        }
        let (mut key, mut touched) = (0, Bitboard::of(mv.from()) | Bitboard::of(mv.to()));
        if tables.rules.explosions && undo.captured.is_some() {
            touched |= self.explode(mv.to(), &mut undo, &mut key);
        }
        if tables.rules.has_pockets() {
            key ^= self.update_pockets(tables, us, mv, &undo);
        }
        if let Some(kings) = kings {
            let kept = rights_kept(rights, kings, touched);
            key ^= zobrist::castling(std::mem::replace(&mut self.setup.castling, kept) ^ kept);
        }
        if record == Record::All {
            self.setup.key ^= key;
        }
        undo
    }

    /// Notes that the move just made by `us` has given check.
    #[inline(always)]
    pub fn count_check(&mut self, us: Color, undo: &mut Undo, record: Record) {
        let left = &mut self.checks_left[us.index()];
        if record == Record::All {
            self.setup.key ^= check_key(us, *left);
        }
        *left -= 1;
        undo.counted_check = true;
    }

    #[inline(always)]
    pub fn unmake(&mut self, tables: &Tables, us: Color, mv: Move, undo: Undo, record: Record) {
        self.checks_left[us.index()] += u8::from(undo.counted_check);
        if tables.moves_have_side_effects {
            self.promoted = undo.promoted;
            if let Some(kind) = mv.dropped() {
                self.pockets[us.index()].add(kind);
            } else if undo.captured.is_some() {
                for_each_pocketed(tables, mv, &undo, |piece| {
                    self.pockets[piece.color().index()].remove(piece.kind());
                });
                if tables.rules.explosions {
                    exploded(mv.to(), &undo)
                        .for_each(|(at, piece)| self.setup.board.put(at, piece));
                }
            }
        }
        self.setup.unmake(us, mv, undo, record);
    }

    /// Removes the capturer on `centre` and the pieces around it, and returns their squares.
    #[inline(always)]
    fn explode(&mut self, centre: Square, undo: &mut Undo, key: &mut u64) -> Bitboard {
        let board = &mut self.setup.board;
        let blast = blast(centre, board.of_kind(Kind::PAWN)) & board.occupied();
        for (square, slot) in neighbourhood(centre).into_iter().zip(&mut undo.exploded) {
            if blast.contains(square) {
                let piece = board.mover(square);
                board.remove(square, piece);
                *key ^= zobrist::piece(piece, square);
                *slot = Some(piece);
            }
        }
        blast
    }

    /// Returns the change to the key.
    #[inline(always)]
    fn update_pockets(&mut self, tables: &Tables, us: Color, mv: Move, undo: &Undo) -> u64 {
        if let Some(kind) = mv.dropped() {
            let key = pocket_key(kind.of(us), self.pockets[us.index()].count(kind));
            self.pockets[us.index()].remove(kind);
            return key;
        }
        let mut key = 0;
        for_each_pocketed(tables, mv, undo, |piece| {
            let pocket = &mut self.pockets[piece.color().index()];
            pocket.add(piece.kind());
            key ^= pocket_key(piece, pocket.count(piece.kind()));
        });
        self.promoted = promoted_after(tables, mv, undo.promoted) & self.setup.board.occupied();
        key ^ promoted_key(self.promoted ^ undo.promoted)
    }
}

/// The squares that a capture on `centre` clears.
#[inline(always)]
pub(crate) fn blast(centre: Square, pawns: Bitboard) -> Bitboard {
    attacks::king(centre) & !pawns | Bitboard::of(centre)
}

#[inline(always)]
fn neighbourhood(centre: Square) -> Bitboard {
    blast(centre, Bitboard::EMPTY)
}

#[inline(always)]
fn exploded(centre: Square, undo: &Undo) -> impl Iterator<Item = (Square, Piece)> {
    let slots = neighbourhood(centre).into_iter().zip(undo.exploded);
    slots.filter_map(|(square, piece)| Some((square, piece?)))
}

/// The promoted pieces after a move and before its explosion.
#[inline(always)]
fn promoted_after(tables: &Tables, mv: Move, before: Bitboard) -> Bitboard {
    let promotes = mv.promotion().is_some() && tables.rules.tracks_promotions();
    let others = before & !Bitboard::of(mv.from()) & !Bitboard::of(mv.to());
    if promotes || before.contains(mv.from()) { others | Bitboard::of(mv.to()) } else { others }
}

/// Visits each piece that a move sends to a hand, as it arrives there.
#[inline(always)]
fn for_each_pocketed(tables: &Tables, mv: Move, undo: &Undo, mut visit: impl FnMut(Piece)) {
    let Some(victim) = undo.captured.filter(|_| tables.rules.drops.captures_to_hand) else {
        return;
    };
    let mut send = |piece: Piece, is_promoted: bool| {
        if !tables.is_royal(piece.kind()) {
            visit(if is_promoted { Kind::PAWN } else { piece.kind() }.of(!piece.color()));
        }
    };
    send(victim, mv.kind() != MoveKind::EnPassant && undo.promoted.contains(mv.to()));
    if tables.rules.explosions {
        let promoted = promoted_after(tables, mv, undo.promoted);
        exploded(mv.to(), undo).for_each(|(at, piece)| send(piece, promoted.contains(at)));
    }
}

/// Unlike in chess, a king or a rook can vanish where it stands, and a second king can move.
#[inline(always)]
fn rights_kept(rights: Bitboard, kings: [Square; 2], touched: Bitboard) -> Bitboard {
    let lost = |color: Color| match touched.contains(kings[color.index()]) {
        true => Bitboard::relative_rank(color, 0),
        false => Bitboard::EMPTY,
    };
    rights & !(touched | lost(Color::White) | lost(Color::Black))
}

// These keys are computed when needed. Their seeds lie far from those of the table of keys.

/// For having an `nth` such piece in hand.
#[inline(always)]
fn pocket_key(piece: Piece, nth: u32) -> u64 {
    zobrist::scramble((2 << 32) + ((piece.index() as u64) << 8) + u64::from(nth))
}

/// For needing an `nth` check.
#[inline(always)]
fn check_key(color: Color, nth: u8) -> u64 {
    zobrist::scramble((3 << 32) + ((color.index() as u64) << 8) + u64::from(nth))
}

#[inline(always)]
fn promoted_key(squares: Bitboard) -> u64 {
    squares.into_iter().fold(0, |key, at| key ^ zobrist::scramble((4 << 32) + at.index() as u64))
}
