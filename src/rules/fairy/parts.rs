//! Setting the parts of the rules from Rust.

use super::blueprint::Blueprint;
use super::error::ArmyError;
use super::piece_type::Role;
use super::rule_set::RuleSet;
use crate::rules::board::{Bitboard, Color};
use crate::rules::position::GameValue;

/// Declares methods that each set one field of the rules, with its key in a variant file.
macro_rules! setters {
    ($($(#[$doc:meta])* $key:literal $name:ident($value:ident: $Type:ty) => $($field:ident).+;)*) => {$(
        $(#[$doc])*
        #[doc(alias = $key)]
        #[must_use]
        pub fn $name(mut self, $value: $Type) -> Self {
            self.rules.$($field).+ = $value;
            self
        }
    )*};
}

/// The parts of the rules. They combine freely.
///
/// ```
/// use tabiya::fairy::{Army, Blueprint, GameValue};
/// use tabiya::{Color, Game, Variant};
///
/// // Captures are forced, and whoever loses the queen loses the game.
/// let blueprint = Blueprint::chess("regicide").must_capture(true).extinction("q", GameValue::Loss)?;
/// let mut game = Game::from_position(Variant::from(Army::new(blueprint)?).start());
/// for mv in ["e4", "Nf6", "Qh5"] {
///     game.play_san(mv)?;
/// }
/// assert_eq!(game.legal_moves().len(), 2);
/// game.play_san("Nxh5")?;
/// assert_eq!(game.outcome().unwrap().winner, Some(Color::Black));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Blueprint {
    setters! {
        /// What checkmate is worth to the side that is mated.
        "checkmateValue" checkmate(value: GameValue) => checkmate;
        /// What stalemate is worth to the side that cannot move.
        "stalemateValue" stalemate(value: GameValue) => stalemate;
        /// Whether the value of stalemate goes to the side with fewer pieces instead.
        "stalematePieceCount" stalemate_by_piece_count(on: bool) => stalemate_piece_count;
        /// Whether fifty moves without a capture or a pawn move draw.
        "nMoveRule" fifty_move_rule(on: bool) => fifty_move_rule;
        /// Whether giving enough checks wins. The starting FEN says how many, as in `- 3+3 0 1`.
        "checkCounting" check_counting(on: bool) => check_counting;
        /// How many pieces must reach the [goal](Self::goal).
        "flagPieceCount" goal_piece_count(count: u32) => goal.count;
        /// Whether the other side has one more move once the [goal](Self::goal) is reached. In a
        /// race of kings only Black has, and draws by arriving too.
        "flagMove" goal_reply(on: bool) => goal.reply;
        /// With how many pieces left [extinction](Self::extinction) comes.
        "extinctionPieceCount" extinction_piece_count(count: u32) => extinction.count;
        /// How many such pieces the other side must have for [extinction](Self::extinction) to count.
        "extinctionOpponentPieceCount" extinction_opponent_piece_count(count: u32)
            => extinction.opponent_count;
        /// Whether a side that can capture must.
        "mustCapture" must_capture(on: bool) => must_capture;
        /// Whether a move may give check.
        "checks" checking(allowed: bool) => checking;
        /// Whether a capture also removes the capturer, and all but pawns from the squares around
        /// it. Exploding the enemy king wins, and kings that touch cannot be in check.
        "blastOnCapture" explosions(on: bool) => explosions;
        /// Whether pieces in hand may be dropped. The starting FEN may give some, as in `RNBQKBNR[Nn]`.
        "pieceDrops" drops(on: bool) => drops.allowed;
        /// Whether a captured piece changes sides and goes to the hand.
        "capturesToHand" captures_to_hand(on: bool) => drops.captures_to_hand;
        /// Whether a promoted piece goes to the hand as it is, and not as a pawn.
        "dropLoop" keep_promotions_in_hand(on: bool) => drops.keep_promotion;
        /// Whether a pawn may be dropped on its own first rank.
        "firstRankPawnDrops" first_rank_pawn_drops(allowed: bool) => drops.first_rank_pawns;
        /// Whether a drop may give check.
        "dropChecks" drop_checks(allowed: bool) => drops.checking;
    }

    /// Where one side may drop pieces.
    #[doc(alias = "dropRegion")]
    #[must_use]
    pub fn drop_region(self, color: Color, region: Bitboard) -> Self {
        self.with(|rules| rules.drops.regions[color.index()] = region)
    }

    /// Where one side's pawns may start a double step.
    #[doc(alias = "doubleStepRegion")]
    #[must_use]
    pub fn double_step_region(self, color: Color, region: Bitboard) -> Self {
        self.with(|rules| rules.double_step_regions[color.index()] = region)
    }

    /// Where one side's pawns may land to capture en passant.
    #[doc(alias = "enPassantRegion")]
    #[must_use]
    pub fn en_passant_region(self, color: Color, region: Bitboard) -> Self {
        self.with(|rules| rules.en_passant_regions[color.index()] = region)
    }

    /// One side wins by bringing the piece with this letter, or with `*` any piece, to `region`.
    #[doc(alias("flagPiece", "flagRegion"))]
    pub fn goal(mut self, color: Color, letter: char, region: Bitboard) -> Result<Self, ArmyError> {
        self.set_goal_piece(color, letter)?;
        Ok(self.with(|rules| rules.goal.regions[color.index()] = region))
    }

    /// The game ends, with `value` for the side it befalls, when a side has no piece left of one of
    /// these letters. `*` stands for all of its pieces together.
    #[doc(alias("extinctionValue", "extinctionPieceTypes"))]
    pub fn extinction(mut self, letters: &str, value: GameValue) -> Result<Self, ArmyError> {
        self.clear_extinction_pieces();
        letters.chars().try_for_each(|letter| self.add_extinction_piece(letter))?;
        Ok(self.with(|rules| rules.extinction.value = (!letters.is_empty()).then_some(value)))
    }

    /// Whether the king is royal. If not, there is no check: it is captured like any other piece,
    /// and pawns may promote to it. It still castles.
    #[doc(alias = "commoner")]
    #[must_use]
    pub fn royal_king(mut self, royal: bool) -> Self {
        for piece in &mut self.pieces {
            if matches!(piece.role, Role::King | Role::CastlingKing) {
                piece.role = if royal { Role::King } else { Role::CastlingKing };
            }
        }
        self.with(|rules| rules.extinction.pseudo_royal = false)
    }

    pub(crate) fn set_goal_piece(&mut self, color: Color, letter: char) -> Result<(), ArmyError> {
        self.pieces.iter_mut().for_each(|piece| piece.seeks_goal[color.index()] = false);
        self.rules.goal.any_piece[color.index()] = letter == '*';
        if letter != '*' {
            self.piece_mut(letter)?.seeks_goal[color.index()] = true;
        }
        Ok(())
    }

    pub(crate) fn clear_extinction_pieces(&mut self) {
        self.pieces.iter_mut().for_each(|piece| piece.may_go_extinct = false);
        self.rules.extinction.all_pieces = false;
    }

    pub(crate) fn add_extinction_piece(&mut self, letter: char) -> Result<(), ArmyError> {
        match letter {
            '*' => self.rules.extinction.all_pieces = true,
            _ => self.piece_mut(letter)?.may_go_extinct = true,
        }
        Ok(())
    }

    fn with(mut self, change: impl FnOnce(&mut RuleSet)) -> Self {
        change(&mut self.rules);
        self
    }
}
