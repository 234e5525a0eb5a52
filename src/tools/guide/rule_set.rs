//! Words for the rules that are not about how pieces move.

use crate::rules::board::{Bitboard, Color};
use crate::rules::fairy::{Blueprint, GameValue, PieceType, Role};
use crate::tools::pieces::{self, listed};

/// One for each rule that chess does not have, beginning with how the game is won.
pub(super) fn sentences(blueprint: &Blueprint) -> Vec<String> {
    let (rules, chess) = (&blueprint.rules, Blueprint::chess("chess").rules);
    let (drops, regions) = (&rules.drops, rules.double_step_regions);
    let can_be_checked =
        rules.extinction.pseudo_royal || blueprint.pieces.iter().any(|it| it.role == Role::King);
    let has_king = blueprint.pieces.iter().any(|it| it.role == Role::CastlingKing);
    let royal_blasts = rules.explosions && rules.extinction.pseudo_royal;
    let is_seeking_king = |it: &PieceType| it.role == Role::King && it.seeks_goal.contains(&true);
    let mut sentences = goal(blueprint);
    sentences.extend(extinction(blueprint));
    let fixed = [
        (
            rules.explosions,
            "A capture blows up the capturer, its victim, and all but pawns on the squares around.",
        ),
        (royal_blasts, "No capture may blow up one's own king, so a king never captures."),
        (royal_blasts, "Blowing up the other king wins at once, even if one's own is in check."),
        (royal_blasts, "The kings may stand side by side, and while they do, neither is in check."),
        (
            can_be_checked && blueprint.pieces.iter().any(is_seeking_king),
            "A king may not step into check, even to win.",
        ),
        (
            blueprint.pieces.iter().any(|it| it.role == Role::Pawn && it.may_go_extinct),
            "A pawn that promotes no longer counts as a pawn.",
        ),
        (rules.must_capture, "A side that can capture must do so."),
        (!rules.checking, "No move may give check."),
        (has_king && !can_be_checked, "There is no check, and a king can be captured."),
        (drops.captures_to_hand, "A captured piece changes sides, and goes to the captor's hand."),
        (rules.tracks_promotions(), "A promoted piece goes there as a pawn."),
        (
            drops.allowed,
            "Instead of moving, a side may drop a piece from its hand on an empty square.",
        ),
        (drops.allowed && !drops.first_rank_pawns, "No pawn is dropped on the first or last rank."),
        (drops.allowed && !drops.checking, "A drop may not give check."),
        (rules.stalemate_piece_count, "In stalemate, the number of pieces decides the game."),
        (!rules.fifty_move_rule, "There is no fifty-move rule."),
    ];
    sentences.extend(fixed.into_iter().filter(|rule| rule.0).map(|rule| rule.1.into()));
    for (ours, usual, what) in [
        (rules.checkmate, chess.checkmate, "checkmated"),
        (rules.stalemate, chess.stalemate, "stalemated"),
    ] {
        sentences.extend((ours != usual).then(|| format!("A side that is {what} {}.", verb(ours))));
    }
    for side in Color::ALL {
        let (steps, dropping) = (regions[side.index()], drops.regions[side.index()]);
        if rules.double_step && steps != chess.double_step_regions[side.index()] {
            sentences.push(format!("{side}'s pawns have a double step from {}.", region(steps)));
        }
        let passed = steps.forward(side) & !rules.en_passant_regions[(!side).index()];
        if rules.double_step && passed.any() {
            let (over, taken) = (region(passed), "cannot be taken en passant");
            sentences.push(format!("A pawn of {side}'s that steps over {over} {taken}."));
        }
        if drops.allowed && dropping != Bitboard::FULL {
            sentences.push(format!("{side} drops only on {}.", region(dropping)));
        }
    }
    sentences
}

fn goal(blueprint: &Blueprint) -> Vec<String> {
    let goal = &blueprint.rules.goal;
    let task = |side: Color| {
        let seekers = names(blueprint, |piece| piece.seeks_goal[side.index()]);
        let who = match (goal.count, goal.any_piece[side.index()]) {
            (1, true) => "any piece".into(),
            (1, false) => format!("the {seekers}"),
            (count, true) => format!("{count} pieces"),
            (count, false) => format!("{count} pieces ({seekers})"),
        };
        let squares = goal.regions[side.index()];
        squares.any().then(|| format!("wins by bringing {who} to {}", region(squares)))
    };
    let mut sentences = match Color::ALL.map(task) {
        [Some(white), Some(black)] if white == black => {
            vec![format!("White {white}, and so does Black.")]
        }
        tasks => (Color::ALL.iter().zip(tasks))
            .filter_map(|(side, task)| Some(format!("{side} {}.", task?)))
            .collect(),
    };
    if goal.reply && !sentences.is_empty() {
        sentences
            .push("If White arrives first, Black has one move to draw by arriving too.".into());
    }
    sentences
}

fn extinction(blueprint: &Blueprint) -> Option<String> {
    let rule = &blueprint.rules.extinction;
    let kinds = names(blueprint, |piece| piece.may_go_extinct);
    let event = match (rule.count, rule.all_pieces, kinds.is_empty()) {
        (0, true, true) => "has no pieces left".into(),
        (0, ..) if !kinds.contains(" or ") => format!("has no {kinds} left"),
        (0, ..) => format!("runs out of any one kind: {kinds}"),
        (count, true, _) => format!("is down to {count} of its pieces"),
        (count, ..) => format!("is down to {count} of a kind ({kinds})"),
    };
    let condition = match rule.opponent_count {
        0 => String::new(),
        count => format!(", if the other still has {count}"),
    };
    Some(format!("A side {} when it {event}{condition}.", verb(rule.value?)))
}

fn names(blueprint: &Blueprint, chosen: impl Fn(&PieceType) -> bool) -> String {
    let pieces = blueprint.pieces.iter().filter(|piece| chosen(piece));
    listed(&pieces.map(pieces::name).collect::<Vec<_>>(), "or")
}

fn verb(value: GameValue) -> &'static str {
    match value {
        GameValue::Win => "wins",
        GameValue::Loss => "loses",
        GameValue::Draw => "draws",
    }
}

/// `rank 1, rank 2 or e5`.
pub(super) fn region(mut squares: Bitboard) -> String {
    let mut parts = Vec::new();
    for rank in 0..8 {
        let whole = Bitboard::relative_rank(Color::White, rank);
        if squares & whole == whole {
            parts.push(format!("rank {}", rank + 1));
            squares ^= whole;
        }
    }
    parts.extend(squares.into_iter().map(|square| square.to_string()));
    if parts.is_empty() { "no square".into() } else { listed(&parts, "or") }
}
