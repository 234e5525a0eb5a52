//! The network's attack inputs: mobility, threats, king safety and pawn structure. Each depends on
//! many squares at once, so a small network would need a great many games to learn it from the
//! pieces alone. They are found afresh for each position, and feed only the first 32 neurons.
//!
//! The numbering is part of the network file's format.

use crate::rules::board::{Bitboard, Board, Color, Kind, Square, attacks};

// Where each group begins among one side's inputs. The side to move has the first half.
const MOBILITY: usize = 0;
const THREAT: usize = MOBILITY + 4 * 16 * 3 * 2;
const LOOSE: usize = THREAT + 6 * 5 * 3;
const TACTICS: usize = LOOSE + 4 * 3 * 2;
const KING_RING: usize = TACTICS + 3 * 2 * 2;
const KING_ESCAPES: usize = KING_RING + 2 * 9;
const SAFE_CHECKS: usize = KING_ESCAPES + 2 * 4 * 4;
const OTHER_CHECKS: usize = SAFE_CHECKS + 2 * 16;
const SHELTER: usize = OTHER_CHECKS + 16;
const SPACE: usize = SHELTER + 4 * 4 * 4;
const STRUCTURE: usize = SPACE + 16;
const BISHOPS: usize = STRUCTURE + 4 * 2 * 6;
const PASSER_PATH: usize = BISHOPS + 5 * 6;
const PASSER_KINGS: usize = PASSER_PATH + 8 * 4 * 2;
const PER_SIDE: usize = PASSER_KINGS + 2 * 8 * 8;

pub(crate) const ATTACK_INPUTS: usize = 2 * PER_SIDE;

/// Receives the inputs that are set. One that is set twice counts twice.
pub(crate) trait Inputs {
    fn set(&mut self, input: usize);
}

#[inline(always)]
pub(crate) fn find(board: &Board, us: Color, inputs: &mut impl Inputs) {
    let (mut ours, mut theirs) = (Army::new(board, us, 0), Army::new(board, !us, PER_SIDE));
    ours.mobility(&theirs, inputs);
    theirs.mobility(&ours, inputs);
    ours.against(&theirs, inputs);
    theirs.against(&ours, inputs);
}

/// One side's pieces, and what they attack.
struct Army<'a> {
    board: &'a Board,
    color: Color,
    first_input: usize,
    own: Bitboard,
    king: Square,
    pawns: Bitboard,
    /// The squares in front of the pawns.
    front_span: Bitboard,
    /// The first-rank squares of the files that have a pawn.
    files: Bitboard,
    /// The attacks by each kind, from pawn to queen.
    by_kind: [Bitboard; 5],
    once: Bitboard,
    twice: Bitboard,
}

impl<'a> Army<'a> {
    /// So far only the pawns and the king attack.
    #[inline(always)]
    fn new(board: &'a Board, color: Color, first_input: usize) -> Self {
        let (pawns, king) = (board.pieces(color, Kind::PAWN), board.king(color));
        let (by_pawns, by_king) = (attacks::pawns(color, pawns), attacks::king(king));
        let (mut up, mut down) = (pawns.0, pawns.0);
        for shift in [8, 16, 32] {
            (up, down) = (up | up << shift, down | down >> shift);
        }
        Self {
            board,
            color,
            first_input,
            own: board.of_color(color),
            king,
            pawns,
            front_span: Bitboard(color.choose(up << 8, down >> 8)),
            files: Bitboard(down & 0xff),
            by_kind: [by_pawns; 5],
            once: by_pawns | by_king,
            twice: by_pawns & by_king,
        }
    }

    /// Adds the pieces' attacks. A minor piece is well placed where no enemy pawn can ever attack
    /// it, and a major one on a file with no pawn of its own.
    #[inline(always)]
    fn mobility(&mut self, enemy: &Self, inputs: &mut impl Inputs) {
        let occupied = self.board.occupied();
        let outposts = !beside(enemy.front_span) & !self.own_half();
        let open_files = !whole(self.files);
        self.add(Kind::KNIGHT, outposts, enemy, inputs, attacks::knight);
        self.add(
            Kind::BISHOP,
            outposts,
            enemy,
            inputs,
            #[inline(always)]
            |from| attacks::bishop(from, occupied),
        );
        self.add(
            Kind::ROOK,
            open_files,
            enemy,
            inputs,
            #[inline(always)]
            |from| attacks::rook(from, occupied),
        );
        self.add(
            Kind::QUEEN,
            open_files,
            enemy,
            inputs,
            #[inline(always)]
            |from| attacks::queen(from, occupied),
        );
    }

    /// Each piece of a kind, by its moves to squares that no enemy pawn guards, its attacks next to
    /// the enemy king, and whether it is well placed.
    #[inline(always)]
    fn add(
        &mut self,
        kind: Kind,
        good: Bitboard,
        enemy: &Self,
        inputs: &mut impl Inputs,
        attacks: impl Fn(Square) -> Bitboard,
    ) {
        let (area, ring) = (!self.own & !enemy.by_kind[0], attacks::king(enemy.king));
        self.by_kind[kind.index()] = Bitboard::EMPTY;
        for from in self.own & self.board.of_kind(kind) {
            let attacked = attacks(from);
            self.twice |= self.once & attacked;
            self.once |= attacked;
            self.by_kind[kind.index()] |= attacked;
            let moves = ((attacked & area).count() as usize >> u8::from(kind == Kind::QUEEN)) % 16;
            let input = (16 * (kind.index() - 1) + moves) * 3 + count(attacked & ring, 2);
            self.set(inputs, MOBILITY + 2 * input + usize::from(good.contains(from)));
        }
    }

    #[inline(always)]
    fn against(&self, enemy: &Self, inputs: &mut impl Inputs) {
        self.threats(enemy, inputs);
        self.tactics(enemy, inputs);
        self.king_attack(enemy, inputs);
        self.structure(enemy, inputs);
        self.passed_pawns(enemy, inputs);
    }

    #[inline(always)]
    fn set(&self, inputs: &mut impl Inputs, input: usize) {
        inputs.set(self.first_input + input);
    }

    #[inline(always)]
    fn own_half(&self) -> Bitboard {
        Bitboard(self.color.choose(u64::MAX >> 32, u64::MAX << 32))
    }

    /// Each attacked enemy, by its cheapest attacker, its kind and how well it is defended. One
    /// more input counts the loose pawns and pieces, and says whether a pawn's push would attack a piece.
    #[inline(always)]
    fn threats(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let targets = enemy.own ^ Bitboard::of(enemy.king);
        let outnumbered = self.twice & !enemy.twice;
        for square in targets & self.once {
            let has = |set: Bitboard| usize::from(set.contains(square));
            let attackers = self.by_kind.iter().rfold(1, |bits, &set| bits << 1 | has(set));
            let victim = self.board.piece_at(square).map_or(0, |piece| piece.kind().index());
            let defence = has(enemy.once) + has(enemy.once & !outnumbered);
            self.set(
                inputs,
                THREAT + (attackers.trailing_zeros() as usize * 5 + victim) * 3 + defence,
            );
        }
        let (loose, pieces) = (targets & !enemy.once & !self.once, targets ^ enemy.pawns);
        let pushes =
            self.pawns.forward(self.color) & !self.board.occupied() & (self.once | !enemy.once);
        let kicked = attacks::pawns(self.color, pushes) & pieces;
        self.set(
            inputs,
            LOOSE
                + (count(loose & enemy.pawns, 3) * 3 + count(loose & pieces, 2)) * 2
                + count(kicked, 1),
        );
    }

    /// Whether an enemy pawn or piece is pinned, a discovered check is ready, and a cheaper piece can
    /// safely attack the enemy queen.
    #[inline(always)]
    fn tactics(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (board, occupied) = (self.board, self.board.occupied());
        let in_line = attacks::rook_rays(enemy.king) & board.straight_sliders()
            | attacks::bishop_rays(enemy.king) & board.diagonal_sliders();
        let mut shields = Bitboard::EMPTY;
        for slider in in_line & self.own {
            let blockers = attacks::between(enemy.king, slider) & occupied;
            shields |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        let pin = count(shields & enemy.own, 1) + count(shields & enemy.own & !enemy.pawns, 1);
        let harassing = (enemy.own & board.of_kind(Kind::QUEEN)).first().map_or(
            Bitboard::EMPTY,
            #[inline(always)]
            |queen| {
                let slides = attacks::bishop(queen, occupied) & self.by_kind[2]
                    | attacks::rook(queen, occupied) & self.by_kind[3];
                (attacks::knight(queen) & self.by_kind[1] | slides & self.twice)
                    & !self.own
                    & !enemy.twice
                    & !enemy.by_kind[0]
            },
        );
        self.set(
            inputs,
            TACTICS
                + 4 * pin
                + 2 * count(shields & self.own & !self.pawns, 1)
                + count(harassing, 1),
        );
    }

    /// The squares around the enemy king, the pawns on its files, and the kinds of piece that could
    /// check it.
    #[inline(always)]
    fn king_attack(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let (king, occupied) = (enemy.king, self.board.occupied());
        let (ring, queen) =
            (attacks::king(king), count(self.own & self.board.of_kind(Kind::QUEEN), 1));
        let (weak, escapes) = (ring & self.once & !enemy.twice, ring & !self.once & !enemy.own);
        self.set(inputs, KING_RING + 9 * queen + count(ring & self.once, 8));
        self.set(inputs, KING_ESCAPES + 16 * queen + 4 * count(weak, 3) + count(escapes, 3));

        let files = Bitboard(7 << king.file().clamp(1, 6) >> 1);
        let shield = (ring | ring.forward(enemy.color)) & enemy.pawns;
        let open = |army: &Self| count(files & !army.files, 3);
        self.set(inputs, SHELTER + 16 * open(self) + 4 * open(enemy) + count(shield, 3));

        let (bishop, rook) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let checks = [attacks::knight(king), bishop, rook, bishop | rook];
        let checkers = |on: Bitboard| {
            let bit = |kind: usize| {
                count(checks[kind] & self.by_kind[kind + 1] & on & !self.own, 1) << kind
            };
            bit(0) | bit(1) | bit(2) | bit(3)
        };
        let safe = !enemy.once | weak & self.twice;
        self.set(inputs, SAFE_CHECKS + 16 * queen + checkers(safe));
        self.set(inputs, OTHER_CHECKS + checkers(!safe));
    }

    /// The squares controlled in the enemy's half; the isolated, doubled and connected pawns; and the
    /// colours of the bishops, with the pawns in the way of a single one.
    #[inline(always)]
    fn structure(&self, enemy: &Self, inputs: &mut impl Inputs) {
        let controlled = (self.once & !enemy.once | self.twice & !enemy.twice) & !enemy.by_kind[0];
        self.set(inputs, SPACE + count(controlled & enemy.own_half(), 15));

        let (isolated, doubled) = (self.files & !beside(self.files), self.pawns & self.front_span);
        let connected = self.pawns & (self.by_kind[0] | beside(self.pawns));
        self.set(
            inputs,
            STRUCTURE + 12 * count(isolated, 3) + 6 * count(doubled, 1) + count(connected, 5),
        );

        let bishops = self.board.of_kind(Kind::BISHOP);
        let colours = |army: &Self| {
            let all_if_any = |squares: Bitboard| {
                if (army.own & bishops & squares).any() { squares } else { Bitboard::EMPTY }
            };
            all_if_any(Bitboard::DARK) | all_if_any(!Bitboard::DARK)
        };
        let (ours, theirs) = (colours(self), colours(enemy));
        let is_single = ours.count() == 32;
        let case = ours.count() as usize / 32 * 2 + usize::from(is_single && theirs == !ours)
            - usize::from(is_single && theirs == ours);
        self.set(inputs, BISHOPS + 6 * case + count(self.pawns & ours, 5));
    }

    /// Each by its rank, with who holds the way ahead, and with how far each king is from that.
    #[inline(always)]
    fn passed_pawns(&self, enemy: &Self, inputs: &mut impl Inputs) {
        for pawn in self.pawns & !(enemy.front_span | beside(enemy.front_span)) {
            let (rank, stop) =
                (usize::from(pawn.relative_to(self.color).rank()), pawn.step(self.color.forward()));
            let has = |set: Bitboard| usize::from(set.contains(stop));
            let step =
                has(!self.board.occupied()) * (1 + has(self.once | !enemy.once) + has(!enemy.once));
            let way = self.front_span & Bitboard::file(pawn.file());
            self.set(
                inputs,
                PASSER_PATH + 8 * rank + 2 * step + count(way & (enemy.own | enemy.once), 1),
            );
            for (side, king) in [self.king, enemy.king].into_iter().enumerate() {
                self.set(
                    inputs,
                    PASSER_KINGS + 64 * side + 8 * rank + king.distance(stop) as usize,
                );
            }
        }
    }
}

#[inline(always)]
fn count(squares: Bitboard, most: usize) -> usize {
    if most == 1 { usize::from(squares.any()) } else { (squares.count() as usize).min(most) }
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

/// The files of some first-rank squares.
#[inline(always)]
fn whole(files: Bitboard) -> Bitboard {
    Bitboard(files.0.wrapping_mul(Bitboard::file(0).0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::chess::Chess;
    use crate::rules::position::Position;

    impl Inputs for Vec<usize> {
        fn set(&mut self, input: usize) {
            self.push(input);
        }
    }

    /// The inputs of the side to move, in order.
    fn ours(fen: &str) -> Vec<usize> {
        let (position, mut found): (Chess, _) = (fen.parse().unwrap(), Vec::new());
        find(position.board(), position.side_to_move(), &mut found);
        assert!(found.iter().all(|&input| input < ATTACK_INPUTS));
        found.retain(|&input| input < PER_SIDE);
        found.sort_unstable();
        found
    }

    #[test]
    fn every_input_of_a_position_is_as_defined_in_all_four_views() {
        let expected = [
            // A rook with eleven moves, on an open file.
            MOBILITY + (2 * 16 + 11) * 6 + 1,
            // A pawn attacks an undefended knight.
            THREAT + 3,
            LOOSE,
            TACTICS,
            KING_RING,
            KING_ESCAPES + 2,
            SAFE_CHECKS + 0b100,
            OTHER_CHECKS,
            SHELTER + 3 * 16 + 3,
            SPACE + 2,
            STRUCTURE + 12,
            BISHOPS,
            PASSER_PATH + 4 * 8 + 3 * 2 + 1,
            PASSER_KINGS + 4 * 8 + 5,
            PASSER_KINGS + 64 + 4 * 8 + 3,
        ];
        for fen in [
            "6k1/5ppp/2n5/3P4/8/8/8/4R1K1 w - -",
            "1k6/ppp5/5n2/4P3/8/8/8/1K1R4 w - -",
            "4r1k1/8/8/8/3p4/2N5/5PPP/6K1 b - -",
            "1k1r4/8/8/8/4p3/5N2/PPP5/1K6 b - -",
        ] {
            assert_eq!(ours(fen), expected, "{fen}");
        }
    }

    #[test]
    fn pins_bishops_and_crowded_boards_are_seen() {
        for (fen, input) in [
            ("4k3/8/2n5/1B6/8/8/8/4K3 w - -", TACTICS + 8),
            ("4k3/8/8/8/4N3/8/8/K3R3 w - -", TACTICS + 2),
            ("2b1k3/8/8/8/8/8/1P6/2B1K3 w - -", BISHOPS + 3 * 6 + 1),
            ("4kb2/8/8/8/8/8/P7/2B1K3 w - -", BISHOPS + 6),
            ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -", KING_RING + 9 + 3),
        ] {
            assert!(ours(fen).contains(&input), "{fen}");
        }
    }
}
