//! The parts of a variant's rules other than how its pieces move.

use crate::rules::board::{Bitboard, Color};
use crate::rules::position::GameValue;

/// Each array is by side. Which pieces a rule is about is kept with the pieces.
#[derive(Clone, Debug)]
pub(crate) struct RuleSet {
    pub castling: bool,
    pub double_step: bool,
    /// Where a double step may start.
    pub double_step_regions: [Bitboard; 2],
    /// Where a capture en passant may land.
    pub en_passant_regions: [Bitboard; 2],
    pub must_capture: bool,
    /// Whether a move may give check.
    pub checking: bool,
    /// A capture removes the capturer too, and all but pawns from the squares around it.
    pub explosions: bool,
    pub drops: Drops,
    /// For the side that has no move.
    pub checkmate: GameValue,
    pub stalemate: GameValue,
    /// `stalemate` is the value for the side with fewer pieces instead.
    pub stalemate_piece_count: bool,
    pub fifty_move_rule: bool,
    pub check_counting: bool,
    pub goal: Goal,
    pub extinction: Extinction,
}

/// Pieces in hand.
#[derive(Clone, Debug)]
pub(crate) struct Drops {
    pub allowed: bool,
    pub captures_to_hand: bool,
    /// A promoted piece goes to the hand as it is, and not as a pawn.
    pub keep_promotion: bool,
    pub first_rank_pawns: bool,
    /// Whether a drop may give check.
    pub checking: bool,
    pub regions: [Bitboard; 2],
}

/// Winning by reaching a region, which variant files call the flag.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub regions: [Bitboard; 2],
    /// No kind of piece has been named, so all count.
    pub any_piece: [bool; 2],
    /// How many pieces must arrive.
    pub count: u32,
    /// The other side has one more move.
    pub reply: bool,
}

/// Ending the game when a side runs out of some pieces.
#[derive(Clone, Debug)]
pub(crate) struct Extinction {
    /// For the side that runs out.
    pub value: Option<GameValue>,
    /// All of a side's pieces count together, besides any kinds that count on their own.
    pub all_pieces: bool,
    /// A side has run out when it is down to this many,
    pub count: u32,
    /// and its opponent has at least this many.
    pub opponent_count: u32,
    /// The piece whose loss ends the game can be checked and mated, like a king.
    pub pseudo_royal: bool,
}

impl RuleSet {
    pub fn chess() -> Self {
        Self {
            castling: true,
            double_step: true,
            double_step_regions: Color::ALL.map(|color| Bitboard::relative_rank(color, 1)),
            en_passant_regions: [Bitboard::FULL; 2],
            must_capture: false,
            checking: true,
            explosions: false,
            drops: Drops {
                allowed: false,
                captures_to_hand: false,
                keep_promotion: false,
                first_rank_pawns: false,
                checking: true,
                regions: [Bitboard::FULL; 2],
            },
            checkmate: GameValue::Loss,
            stalemate: GameValue::Draw,
            stalemate_piece_count: false,
            fifty_move_rule: true,
            check_counting: false,
            goal: Goal {
                regions: [Bitboard::EMPTY; 2],
                any_piece: [true; 2],
                count: 1,
                reply: false,
            },
            extinction: Extinction {
                value: None,
                all_pieces: false,
                count: 0,
                opponent_count: 0,
                pseudo_royal: false,
            },
        }
    }

    #[inline(always)]
    pub fn has_pockets(&self) -> bool {
        self.drops.allowed || self.drops.captures_to_hand
    }

    /// Whether it matters which pieces have been pawns.
    #[inline(always)]
    pub fn tracks_promotions(&self) -> bool {
        self.drops.captures_to_hand && !self.drops.keep_promotion
    }

    #[inline(always)]
    pub fn has_goal(&self) -> bool {
        (self.goal.regions[0] | self.goal.regions[1]).any()
    }

    /// Whether a side aims to lose its pieces, as in antichess.
    #[inline(always)]
    pub fn is_losing_chess(&self) -> bool {
        self.extinction.value == Some(GameValue::Win)
    }

    /// Whether a game could be decided with no king on the board.
    pub fn can_end_without_mate(&self) -> bool {
        self.extinction.value.is_some() || self.has_goal() || self.stalemate != GameValue::Draw
    }
}
