//! All that differs from chess in one variant.

use super::new_piece::{NewPiece, is_orthodox};
use super::rule_set;
use crate::rules::board::{Bitboard, Color, Kind};
use crate::rules::fairy::{Blueprint, PieceType, Role};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::tools::pieces;
use crate::tools::pieces::{indefinite, listed};

const CHESS960: [&str; 3] = [
    "The back rank is shuffled, the same for both sides. The bishops stand on opposite colours, \
     and the king between the rooks.",
    "To castle, move the king onto its rook. They land as in chess: on the g- and f-files, or on \
     the c- and d-files.",
    "As in chess, neither may have moved, all the squares that they cross or land on must be free \
     of other pieces, and the king may not leave, cross or enter check.",
];

pub(crate) struct Guide {
    /// What differs from chess, a sentence or two each.
    pub rules: Vec<String>,
    /// The squares that win the game for a side that gets there.
    pub goal: Bitboard,
    /// The letters of all its pieces.
    pub letters: String,
    /// The pieces that chess does not have.
    pub pieces: Vec<NewPiece>,
}

impl Guide {
    pub fn of(variant: &Variant) -> Self {
        let (ours, chess) = (pieces::blueprint(variant), Blueprint::chess("chess"));
        let (orthodox, new): (Vec<_>, Vec<_>) =
            ours.pieces.iter().partition(|piece| is_orthodox(piece, &chess));
        let mut pieces = Vec::<NewPiece>::new();
        for piece_type in new {
            let mut piece = NewPiece::of(piece_type, &ours, &chess);
            let is_standard = |it: &&PieceType| piece.figure == (&it.letter.to_string()[..], None);
            if orthodox.iter().any(is_standard) || pieces.iter().any(|it| it.figure == piece.figure)
            {
                piece.figure = ("custom", None);
            }
            pieces.push(piece);
        }
        let rules = match variant {
            Variant::Chess960 => CHESS960.map(String::from).into(),
            _ => differences(variant, &ours, &chess, &pieces),
        };
        let goal = ours.rules.goal.regions[0] | ours.rules.goal.regions[1];
        Self {
            rules,
            goal,
            letters: ours.pieces.iter().map(|piece| piece.letter).collect(),
            pieces,
        }
    }
}

fn differences(
    variant: &Variant,
    ours: &Blueprint,
    chess: &Blueprint,
    new: &[NewPiece],
) -> Vec<String> {
    let names =
        |blueprint: &Blueprint| blueprint.pieces.iter().map(pieces::name).collect::<Vec<_>>();
    let (our_names, chess_names, start) = (names(ours), names(chess), variant.start());
    let absent: Vec<_> = chess_names.iter().filter(|it| !our_names.contains(it)).cloned().collect();
    let (changed, added): (Vec<_>, Vec<_>) =
        new.iter().map(|piece| piece.name.clone()).partition(|name| chess_names.contains(name));
    let added: Vec<_> = added.iter().map(|name| indefinite(name)).collect();
    let placement = |fen: String| fen.split([' ', '[']).next().map(String::from);
    let sentences = [
        (!absent.is_empty()).then(|| format!("There is no {}.", listed(&absent, "or"))),
        (!added.is_empty()).then(|| format!("The game adds {}.", listed(&added, "and"))),
        (!changed.is_empty()).then(|| {
            let verb = if changed.len() == 1 { "moves" } else { "move" };
            format!("The {} {verb} differently.", listed(&changed, "and"))
        }),
        (placement(start.fen()) != placement(Variant::Chess.start().fen()))
            .then(|| "The starting position is not that of chess.".into()),
        promotions(ours, chess),
        start.castling_rooks().is_empty().then(|| "There is no castling.".into()),
        (!ours.rules.double_step).then(|| "Pawns have no double step.".into()),
    ];
    let rules = start_rules(&start, ours).into_iter().chain(rule_set::sentences(ours));
    rules.chain(sentences.into_iter().flatten()).collect()
}

fn promotions(ours: &Blueprint, chess: &Blueprint) -> Option<String> {
    let choices = |blueprint: &Blueprint, side: Color| {
        let allowed = blueprint.pieces.iter().filter(|piece| piece.promoted_to[side.index()]);
        let mut names: Vec<_> = allowed.map(pieces::name).collect();
        names.sort();
        if names.is_empty() { "nothing".into() } else { listed(&names, "or") }
    };
    match Color::ALL.map(|side| choices(ours, side)) {
        [white, black] if white != black => {
            Some(format!("White's pawns promote to {white}, and Black's to {black}."))
        }
        [both, _] => {
            (both != choices(chess, Color::White)).then(|| format!("Pawns promote to {both}."))
        }
    }
}

/// The rules that only the starting position states.
fn start_rules(start: &AnyPosition, blueprint: &Blueprint) -> Vec<String> {
    let kingless = Color::ALL.map(|side| kingless(start, blueprint, side));
    checks(start).into_iter().chain(kingless.into_iter().flatten()).collect()
}

fn checks(start: &AnyPosition) -> Option<String> {
    let [white, black] = [start.checks_left(Color::White)?, start.checks_left(Color::Black)?];
    let checks = if white == 1 { "check" } else { "checks" };
    let rule = if white == black {
        format!("A side also wins by giving {white} {checks}.")
    } else {
        format!("White also wins by giving {white} {checks}, and Black by giving {black}.")
    };
    Some(format!("{rule} A double check counts as one."))
}

/// An army that has no king, in a game where the other one has.
fn kingless(start: &AnyPosition, blueprint: &Blueprint, side: Color) -> Option<String> {
    let board = start.board();
    let king = blueprint.pieces.iter().find(|piece| piece.role == Role::King)?;
    let kings = board.of_kind(start.kind_of(king.letter)?);
    let army = board.of_color(side);
    let men = if army == board.pieces(side, Kind::PAWN) { "pawns" } else { "pieces" };
    (kings.any() && (kings & army).is_empty()).then(|| {
        let (count, other) = (army.count(), !side);
        format!("{side} has {count} {men} and no king, so only {other} can be checked and mated.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::variant::Variants;

    fn guide(name: &str) -> Guide {
        let mut variants = Variants::default();
        let text =
            "[mine:chess]\ncannon = c\ncustomPiece1 = x:N\ncustomPiece2 = z:Z\ncastling = false";
        assert_eq!(variants.load_text(text).unwrap(), []);
        Guide::of(&variants.get(name).unwrap())
    }

    fn squares(set: Bitboard) -> String {
        set.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_variant_says_what_differs_from_chess() {
        assert!(guide("chess").rules.is_empty() && guide("chess960").pieces.is_empty());
        assert_eq!(
            guide("almost").rules.join(" "),
            "There is no queen. The game adds a chancellor. The starting position is not that of \
             chess. Pawns promote to bishop, chancellor, knight or rook."
        );
        assert_eq!(guide("berolina").rules, ["The pawn moves differently."]);
        let first_rule = |name| guide(name).rules[0].clone();
        assert_eq!(
            first_rule("kingofthehill"),
            "White wins by bringing the king to d4, e4, d5 or e5, and so does Black."
        );
        assert_eq!(first_rule("antichess"), "A side wins when it has no pieces left.");
        for name in Variants::default().names().into_iter().skip(1) {
            assert!(!guide(name).rules.is_empty(), "{name}");
        }
        assert!(guide("mine").rules.contains(&"There is no castling.".into()));
    }

    #[test]
    fn the_rules_that_players_trip_over_are_given() {
        for (name, words) in [
            ("3check", "by giving 3 checks"),
            ("kingofthehill", "may not step into check"),
            ("atomic", "a king never captures"),
            ("atomic", "even if one's own is in check"),
            ("atomic", "side by side"),
            ("horde", "White has 36 pawns and no king"),
            ("horde", "White's that steps over rank 2 cannot be taken en passant"),
            ("extinction", "no longer counts as a pawn"),
        ] {
            let rules = guide(name).rules.join(" ");
            assert!(rules.contains(words), "{rules}");
        }
        assert!(!guide("nocheckatomic").rules.join(" ").contains("never captures"));
        assert_eq!(
            guide("berolina").pieces[0].text,
            "From d4 it moves to c5 or e5, and captures on d5. Its first move may be longer, as from \
             d2 to b4 or f4, if nothing is in the way. It can then be taken en passant."
        );
        assert_eq!(squares(guide("kingofthehill").goal), "d4 e4 d5 e5");
    }

    #[test]
    fn a_new_piece_gets_words_a_diagram_and_a_figure_of_its_own() {
        let figures = |name| guide(name).pieces.iter().map(|it| it.figure).collect::<Vec<_>>();
        assert_eq!(figures("knightmate"), [("commoner", None), ("royal-knight", None)]);
        assert_eq!(figures("mine"), [("cannon", None), ("custom", None), ("custom", None)]);
        let knibis = &guide("hoppelpoppel").pieces[0];
        assert_eq!(knibis.text, "It moves like a knight, and captures like a bishop.");
        assert_eq!(knibis.figure, ("n", Some("b")));
        let pawn = &guide("berolina").pieces[0].diagram;
        assert_eq!([pawn.moves, pawn.captures].map(squares), ["c3 e3 b4 f4", "d3"]);
        assert_eq!(squares(guide("mine").pieces[0].diagram.captures), "g4 h4 d7 d8");
    }
}
