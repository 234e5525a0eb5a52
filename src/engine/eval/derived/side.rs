//! One side's pieces: what they are worth, and what they attack.

use crate::rules::board::{Bitboard, Board, Color, Kind, Square, attacks};
use crate::rules::fairy::{Fairy, Tables, Tapered};
use crate::rules::position::{Pocket, Position};

/// For each attacked piece that is worth clearly more than its attacker.
const THREAT: Tapered = Tapered(38, 28);
/// For each attacked piece or pawn that nothing defends.
const HANGING: Tapered = Tapered(18, 20);
const PAIR: Tapered = Tapered(25, 50);
const OPEN_FILE: Tapered = Tapered(14, 4);
const UNDEVELOPED: Tapered = Tapered(-12, -4);
/// For a light piece in the enemy's half that a pawn defends.
const OUTPOST: Tapered = Tapered(18, 10);
/// For a piece in hand, which can go anywhere at once.
const IN_HAND: Tapered = Tapered(25, 25);
/// Where captures are forced, for each defended piece that is attacked.
const BAIT: Tapered = Tapered(-15, -15);

/// A piece worth less than this is light: it should come out early.
const LIGHT: i32 = 420;

pub(super) struct Camp<'a> {
    pub tables: &'a Tables,
    pub board: &'a Board,
    pub color: Color,
    /// Only a royal one.
    pub king: Option<Square>,
    pub pocket: Pocket,
    pub checks_left: Option<i32>,
    /// The squares on which a king is in danger: its own, those beside it and those it can go to.
    pub king_zone: Bitboard,
    pub by_kind: [Bitboard; Kind::SLOTS],
    pub attacked: Bitboard,
    pub attacked_twice: Bitboard,
    /// The value of the pieces other than pawns, with those in hand.
    pub material: i32,
    /// How many pieces attack the enemy king's zone, and how many of its squares in all.
    pub king_attackers: u32,
    pub king_attacks: u32,
}

impl<'a> Camp<'a> {
    /// With the attacks of the pawns and the king alone.
    #[inline(always)]
    pub fn new(position: &'a Fairy, color: Color) -> Self {
        let (tables, board) = (position.tables(), position.board());
        let king = tables.king(board, color);
        let mut side = Self {
            tables,
            board,
            color,
            king,
            pocket: position.pocket(color).unwrap_or_default(),
            checks_left: position.checks_left(color).map(|left| left as i32),
            king_zone: Bitboard::EMPTY,
            by_kind: [Bitboard::EMPTY; Kind::SLOTS],
            attacked: Bitboard::EMPTY,
            attacked_twice: Bitboard::EMPTY,
            material: 0,
            king_attackers: 0,
            king_attacks: 0,
        };
        if let Some(king) = king {
            let steps = tables.attacks(Kind::KING.of(color), king, board.occupied());
            let centre = Square::at(king.file().clamp(1, 6), king.rank().clamp(1, 6));
            side.king_zone = steps | attacks::king(centre) | Bitboard::of(centre);
            side.add_attacks(Kind::KING, steps);
        }
        for pawn in side.pieces(Kind::PAWN) {
            side.add_attacks(
                Kind::PAWN,
                tables.attacks(Kind::PAWN.of(color), pawn, board.occupied()),
            );
        }
        side
    }

    #[inline(always)]
    pub fn pieces(&self, kind: Kind) -> Bitboard {
        self.board.pieces(self.color, kind)
    }

    #[inline(always)]
    pub fn by(&self, kind: Kind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    fn add_attacks(&mut self, kind: Kind, attacks: Bitboard) {
        self.attacked_twice |= self.attacked & attacks;
        self.attacked |= attacks;
        self.by_kind[kind.index()] |= attacks;
    }

    /// Scores the pieces other than pawns and the king, and notes what they attack.
    #[inline(always)]
    pub fn score_pieces(&mut self, enemy: &Self) -> Tapered {
        let (occupied, enemies) = (self.board.occupied(), self.board.of_color(enemy.color));
        let stuck = self.pieces(Kind::PAWN) | self.pieces(Kind::KING);
        let safe = !enemy.by(Kind::PAWN) & !stuck;
        let mut score = self.score_pocket();
        for &kind in self.tables.piece_kinds() {
            let (values, pieces) = (self.tables.piece_values(kind), self.pieces(kind));
            for from in pieces {
                let (moves, attacks) =
                    self.tables.moves_and_attacks(kind.of(self.color), from, occupied);
                let options = (moves | attacks & occupied) & safe;
                score += values.value
                    + values.squares[from.relative_to(self.color).index()]
                    + values.mobility[options.count() as usize]
                    + self.placement(kind, from, moves | attacks & enemies);
                self.material += self.tables.value_of(kind);
                self.king_attackers += u32::from((attacks & enemy.king_zone).any());
                self.king_attacks += (attacks & enemy.king_zone).count();
                self.add_attacks(kind, attacks);
            }
            if values.is_colour_bound
                && (pieces & Bitboard::DARK).any()
                && (pieces & !Bitboard::DARK).any()
            {
                score += PAIR;
            }
        }
        score
    }

    #[inline(always)]
    fn score_pocket(&mut self) -> Tapered {
        let mut score = Tapered::default();
        for (kind, count) in self.pocket.iter().filter(|_| self.tables.rules.drops.allowed) {
            score += (self.tables.piece_values(kind).value + IN_HAND) * count;
            self.material +=
                self.tables.value_of(kind) * (count * u32::from(kind != Kind::PAWN)) as i32;
        }
        score
    }

    /// What a square is worth for reasons other than the piece's mobility there.
    #[inline(always)]
    fn placement(&self, kind: Kind, from: Square, reach: Bitboard) -> Tapered {
        let (rank, file) = (from.relative_to(self.color).rank(), Bitboard::file(from.file()));
        if self.tables.value_of(kind) >= LIGHT {
            let is_open = (file & self.pieces(Kind::PAWN)).is_empty() && (reach & file).count() > 2;
            OPEN_FILE * u32::from(is_open)
        } else if rank == 0 {
            UNDEVELOPED
        } else {
            OUTPOST * u32::from(rank > 3 && self.by(Kind::PAWN).contains(from))
        }
    }

    #[inline(always)]
    pub fn threats(&self, enemy: &Self) -> Tapered {
        let (mut cheaper, mut victims) = (self.by(Kind::PAWN), Bitboard::EMPTY);
        let mut attackers = self.tables.piece_kinds().iter().peekable();
        for &kind in self.tables.piece_kinds() {
            let bar = self.tables.value_of(kind) - 100;
            while let Some(&light) = attackers.next_if(|&&it| self.tables.value_of(it) < bar) {
                cheaper |= self.by(light);
            }
            victims |= enemy.pieces(kind) & cheaper;
        }
        let men = self.board.of_color(enemy.color) ^ enemy.king.into_iter().collect();
        let bait = if self.tables.rules.must_capture {
            men & self.attacked & enemy.attacked
        } else {
            Bitboard::EMPTY
        };
        THREAT * victims.count()
            + HANGING * (men & self.attacked & !enemy.attacked).count()
            + BAIT * bait.count()
    }
}
