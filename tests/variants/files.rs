//! Variant files: what loads, and how the rest is refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabiya::{LoadError, Position, Variant, Variants, notation};

const ARMIES: &str = include_str!("../fixtures/armies.ini");

fn load(text: impl AsRef<[u8]>) -> Variants {
    let mut variants = Variants::default();
    assert_eq!(variants.load_text(text).unwrap(), []);
    variants
}

fn variant(settings: &str) -> Variant {
    load(format!("[mine:chess]\n{settings}")).get("mine").unwrap()
}

fn promotions(variant: &Variant) -> String {
    let position = variant.position("7k/P7/8/8/8/8/8/K7 w - -").unwrap();
    let promotions = position.legal_moves().into_iter().filter(|mv| mv.promotion().is_some());
    let mut letters: Vec<_> =
        promotions.filter_map(|mv| notation::coordinates(&position, mv).pop()).collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

#[test]
fn each_refusal_names_its_cause_and_place() {
    for (settings, place, reason) in [
        ("  gating = true", (2, 3), "the key 'gating' is not supported"),
        ("flagRegion = d4 j9", (2, 17), "'j9' is not like d4, *8 or a*"),
        ("flagPiece = kq", (2, 13), "is not one letter"),
        ("flagPieceCount = -1", (2, 18), "not a whole number from 0 to 64"),
        ("stalemateValue = good", (2, 18), "is not win, draw or loss"),
        ("nMoveRule = 70", (2, 13), "it can only be 50, or 0"),
        ("extinctionPieceTypes = qz", (2, 25), "no piece has the letter 'z'"),
        ("extinctionPseudoRoyal = true\nextinctionPieceTypes = q", (2, 25), "only pseudo-royal"),
        ("startFen = 4k3/8/8/8/8/8/8/R7 w - -", (2, 12), "White has 0 kings"),
        ("janggiCannon = c", (2, 1), "the key 'janggiCannon' is not supported"),
        ("maxFile = 10", (2, 11), "maxFile '10' is not supported"),
        ("customPiece1 = z:WzB", (2, 19), "'z' (crooked moves)"),
        ("customPiece1 = é:W", (2, 16), "'é' is not a letter"),
        ("customPiece1 = z", (2, 16), "needs a letter and a movement"),
        ("customPiece1 = z:WimD", (2, 16), "only for the pawn"),
        ("knight = n:NN", (2, 12), "only customPieceN and king"),
        ("fers = f\nwazir = F", (3, 9), "two pieces have the letter 'f'"),
        ("castling = true\nCastling = false", (3, 1), "'Castling' is set twice"),
        ("castling = no", (2, 12), "neither true nor false"),
        ("castling false", (2, 1), "is not 'key = value'"),
        ("promotionPieceTypes = qrx", (2, 25), "no piece has the letter 'x'"),
        ("promotionPieceTypes = qk", (2, 24), "promotion to 'k'"),
        ("promotionPieceTypes =", (2, 22), "the value is missing"),
        ("castlingRookPieces = rq", (2, 23), "more than one piece"),
        ("pieceValueMg = n:800 q:lots", (2, 24), "'lots' is not a whole number"),
        ("pieceValueEg = 800", (2, 16), "is not like 'n:800"),
        ("king = -", (2, 8), "without a king"),
        ("queen = -", (1, 2), "holds 'q', which is no piece; it is inherited"),
        ("amazon = r", (1, 2), "castling right 'K', but no king and castling rook"),
        ("startFen = 4k3/8/8/8/8/8/8/K3R3 w - -", (2, 12), "Black's king can be captured"),
    ] {
        let mut variants = Variants::default();
        let refusals = variants.load_text(format!("[mine:chess]\n{settings}")).unwrap();
        let [refusal] = &refusals[..] else { panic!("{settings}: {refusals:?}") };
        assert_eq!((refusal.line(), refusal.column()), place, "{refusal}");
        assert!(refusal.reason().contains(reason), "{refusal}");
        assert!(variants.get("mine").unwrap_err().to_string().contains(reason));
    }
}

#[test]
fn supported_variants_load_and_the_others_are_listed() {
    let text = "My variants\n[a:chess]\n[b:a]\ngating = true\nmustDrop = true\n[c:b]\n\
                [d:shogi]\n[A:chess]\n[amazon:chess]\n[e:chess\n[f:a]";
    let mut variants = Variants::default();
    let refusals = variants.load_text(text).unwrap();
    let listed: Vec<_> =
        refusals.iter().map(|it| (it.variant().unwrap_or(""), it.line())).collect();
    let expected =
        [("", 1), ("b", 4), ("b", 5), ("c", 6), ("d", 7), ("A", 8), ("amazon", 9), ("e", 10)];
    assert_eq!(listed, expected);
    assert!(variants.names().ends_with(&["nocheckatomic", "a", "f"]));
}

#[test]
fn loading_again_replaces_a_variant_and_never_leaves_a_stale_one() {
    let mut variants = load("[mine:chess]");
    variants.load_text("[mine:amazon]").unwrap();
    assert!(variants.get("mine").unwrap().start().fen().starts_with("rnbak"));
    variants.load_text("[mine:amazon]\nconnectN = 4").unwrap();
    assert!(variants.get("mine").is_err());
}

#[test]
fn a_file_keeps_the_use_of_a_name_that_a_lichess_variant_has() {
    let mut variants = load("[horde:amazon]\n[koth:almost]");
    assert!(variants.get("Horde").unwrap().start().fen().starts_with("rnbak"));
    assert!(variants.get("koth").unwrap().start().fen().starts_with("rnbck"));
    variants.load_text("[atomic:chess]\ngating = true").unwrap();
    assert!(variants.get("atomic").unwrap_err().to_string().contains("gating"));
}

#[test]
fn promotion_follows_the_piece_and_not_its_letter() {
    let start = "startFen = 4k3/8/8/8/8/8/8/4K3 w - -";
    for (settings, expected) in [
        ("queen = a", "abnr"),
        ("knight = b\nbishop = n", "bnqr"),
        ("customPiece1 = n:NN", "bqr"),
        ("promotionPieceTypesWhite = q\npromotionPieceTypes = r", "q"),
        ("promotionPieceTypes = -", ""),
    ] {
        assert_eq!(promotions(&variant(&format!("{settings}\n{start}"))), expected, "{settings}");
    }
}

#[test]
fn castling_and_the_double_step_can_be_turned_off() {
    let start = variant("castling = false\ndoubleStep = false").start();
    assert_eq!(start.legal_moves().len(), 12);
    assert!(start.fen().ends_with(" w - - 0 1"));
}

#[test]
fn a_file_overrides_values_in_its_own_units() {
    let Variant::Fairy(army) =
        variant("pieceValueMg = n:1000 Q:500\npieceValueEg = n:1500, q: 500")
    else {
        panic!("a variant from a file is played by an army")
    };
    assert_eq!((army.value('n'), army.value('q')), (Some(500), Some(200)));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let summary = |variants: Variants| -> Vec<_> {
        let starts = variants.names().into_iter().map(|name| variants.get(name).unwrap().start());
        starts.map(|start| (start.fen(), start.legal_moves())).collect()
    };
    let expected = summary(load(ARMIES));
    let utf16 = format!("\u{feff}{ARMIES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 6] = [
        format!("\u{feff}{}", ARMIES.replace('\n', "\r\n")).into(),
        ARMIES.replace(" = ", "=").replace('\n', " ; a note\r").into(),
        ARMIES.replace(':', " :\t").replace('\n', "  \n\n\t").into(),
        ARMIES.replace("customPiece", "CUSTOMPIECE").replace("false", "False").into(),
        [b"# Arm\xe9es\n", ARMIES.as_bytes()].concat(),
        utf16,
    ];
    for form in forms {
        assert_eq!(summary(load(form)), expected);
    }
}

#[test]
fn a_file_past_a_limit_changes_nothing() {
    let mut variants = Variants::default();
    let large = format!("[a:chess]\n{}", "#".repeat(1 << 20));
    assert!(matches!(variants.load_text(large), Err(LoadError::TooLarge)));
    let many: String = (0..1025).map(|number| format!("[v{number}:chess]\n")).collect();
    assert!(matches!(variants.load_text(many), Err(LoadError::TooManyVariants)));
    assert!(matches!(variants.load("no such file.ini"), Err(LoadError::Unreadable(..))));
    assert_eq!(variants.names(), Variants::default().names());
}

#[cfg(feature = "cli")]
#[test]
fn a_command_lists_refusals_once_and_uses_the_rest() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "[house:chess]\ngating = true\n[slow:chess]\ndoubleStep = false")
        .unwrap();
    for (choice, status, count, message) in [
        ("--variant=slow", 0, "12\n", "line 2, column 1: variant 'house' is refused"),
        ("--variant=house", 2, "", "error: the variant file, line 2, column 1"),
        ("--threads=1", 0, "20\n", "without --variant the rules are chess"),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tabiya"));
        let output = command
            .args(["perft", "1", choice, "--variant-file"])
            .arg(file.path())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), count.as_bytes()));
        assert_eq!(String::from_utf8_lossy(&output.stderr).matches(message).count(), 1, "{choice}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_damaged_file_accounts_for_every_header(
        edits in prop::collection::vec((0..ARMIES.len(), r"[a-zA-Z0-9:=é \n\[\]-]{0,2}"), 1..12),
    ) {
        let mut pieces: Vec<_> = ARMIES.chars().map(String::from).collect();
        for (index, text) in edits {
            pieces[index] = text;
        }
        let (text, mut variants) = (pieces.concat(), Variants::default());
        let refusals = variants.load_text(&text).unwrap();
        let mut refused: Vec<_> = refusals.iter().filter_map(|it| it.variant()).collect();
        refused.dedup();
        let loaded = variants.names().len() - Variants::default().names().len();
        let headers = text.lines().filter(|line| line.trim_start().starts_with('[')).count();
        prop_assert_eq!(loaded + refused.len(), headers);
    }
}

#[test]
fn a_pseudo_royal_piece_is_not_checked_for_the_keys_about_checks() {
    let mut variants = Variants::default();
    let text = "[zh:atomic]\npieceDrops = true\ndropChecks = false\nchecking = false\n\
                [counted:atomic]\ncheckCounting = true";
    let refusals = variants.load_text(text).unwrap();
    assert_eq!(
        (refusals.len(), refusals[0].variant(), refusals[0].line()),
        (1, Some("counted"), 6)
    );
    let position = variants.get("zh").unwrap().position("4k3/8/8/8/8/8/8/R3K3[N] w - - 0 1");
    crate::common::assert_moves(&position.unwrap(), "N@f6 a1a8", "as in Fairy-Stockfish");
}

#[test]
fn three_relatives_are_built_in_and_a_file_may_still_define_them() {
    use crate::common::game;
    let castled = game("giveaway", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O");
    assert_eq!(castled.position().fen(), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
    for (name, line) in
        [("extinction", "e4 e6 Qh5 Qg5 Qxg5"), ("nocheckatomic", "e3 f6 Qh5 a6 Qxe8")]
    {
        let start = Variants::default().get(name).unwrap().start().fen();
        assert_eq!(game(name, &start, line).outcome().unwrap().result(), "1-0", "{name}");
    }
    let mut variants = Variants::default();
    assert_eq!(variants.load_text("[child:extinction]\n[giveaway:chess]").unwrap(), []);
}
