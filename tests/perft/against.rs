//! Finding the faults that are planted in another engine.

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::command::{outcome, perft};
use crate::common::WIKI;
use crate::faulty_engine::{DIALECT, FAULT};

fn against(fault: &str, args: &[&str]) -> Command {
    let program = std::env::current_exe().unwrap();
    let engine = format!("\"{}\" --ignored --nocapture speak_uci", program.display());
    let mut command = perft(args);
    command.args(["--against", &engine]).env(FAULT, fault);
    command
}

/// The difference that is found within three plies.
fn difference(fault: &str, start: &[&str]) -> Value {
    let (status, output, error) = outcome(against(fault, &["3", "--json"]).args(start));
    assert_eq!(status, 1, "{fault}: {output}{error}");
    serde_json::from_str::<Value>(&output).unwrap()["difference"].take()
}

fn explained(mv: &str, reason: &str) -> Value {
    json!([{ "move": mv, "reason": reason }])
}

#[test]
fn a_sound_engine_agrees() {
    against("none", &["2", "--random", "150"])
        .assert()
        .success()
        .stdout("Faulty agrees on 150 positions, to depth 2.\n");
    against("no-total", &["2", "--fen", WIKI[3].0]).assert().success();
}

#[test]
fn castling_through_check_is_shown_in_full() {
    let report = "\
Faulty differs.

Start: 2b1k3/8/8/8/8/8/8/4K2R b K - 0 1
Path:  c8a6
FEN:   4k3/8/b7/8/8/8/8/4K2R w K - 1 2

8  . . . . k . . .
7  . . . . . . . .
6  b . . . . . . .
5  . . . . . . . .
4  . . . . . . . .
3  . . . . . . . .
2  . . . . . . . .
1  . . . . K . . R
   a b c d e f g h

Extra:
  e1g1: the king passes through f1, attacked by the bishop on a6

It is wrong from the bare FEN, so the fault lies in generating moves.
";
    let fen = "2b1k3/8/8/8/8/8/8/4K2R b K -";
    against("through-check", &["4", "--fen", fen]).assert().code(1).stdout(report);
}

#[test]
fn a_pinned_en_passant_capture_is_a_fault_of_generation() {
    let found = difference("pinned-en-passant", &["--fen", WIKI[2].0]);
    let reason = "taking en passant uncovers a check from the rook on b4";
    assert_eq!((&found["path"], &found["extra"]), (&json!(["e2e4"]), &explained("f4e3", reason)));
    assert_eq!(found["fault"], "generating");
    let again = difference("pinned-en-passant", &["--fen", found["fen"].as_str().unwrap()]);
    assert_eq!((&again["path"], &again["extra"]), (&json!([]), &found["extra"]));
}

#[test]
fn a_missing_under_promotion_is_named() {
    let found = difference("no-bishop-promotion", &["--fen", "7k/8/P7/8/8/8/8/K7 w - -"]);
    assert_eq!(found["missing"], explained("a7a8b", "a8=B is a legal promotion"));
    assert_eq!(found["path"].as_array().unwrap().len(), 2);
}

#[test]
fn castling_past_an_attacked_b1_is_missed() {
    let found = difference("b1-must-be-safe", &["--fen", "1r2k3/8/8/8/8/8/8/R3K3 w Q -"]);
    assert_eq!(found["missing"], explained("e1c1", "O-O-O is a legal castling move"));
}

#[test]
fn a_right_kept_after_the_rook_is_captured_is_a_fault_of_making() {
    let start = ["--fen", "4k3/1b6/8/8/8/8/P7/4K2R b K -", "--moves", "Bxh1 a3 Kd8"];
    let found = difference("right-kept", &start);
    assert_eq!(found["extra"], explained("e1g1", "White has no right to castle kingside"));
    assert_eq!((&found["fault"], &found["culprit"]), (&json!("making"), &json!("b7h1")));
}

#[test]
fn a_pawn_that_survives_en_passant_is_a_fault_of_making() {
    let found = difference("victim-stays", &["--fen", "4k3/3p4/8/4P3/8/8/8/4K3 b - -"]);
    assert_eq!(found["extra"], explained("d5d4", "there is no piece on d5"));
    assert_eq!((&found["fault"], &found["culprit"]), (&json!("making"), &json!("e5d6")));
}

#[test]
fn state_that_outlasts_a_move_is_a_fault_of_unmaking() {
    let found = difference("rights-not-restored", &["--fen", "r3k3/8/8/8/8/8/7P/R3K3 w q -"]);
    assert_eq!((&found["fault"], &found["missing"]), (&json!("unmaking"), &json!([])));
    assert_eq!(found["alone"].as_u64(), found["within"].as_u64().map(|within| within + 1));
}

#[test]
fn random_positions_uncover_each_fault() {
    for fault in [
        "through-check",
        "pinned-en-passant",
        "no-bishop-promotion",
        "b1-must-be-safe",
        "right-kept",
        "victim-stays",
    ] {
        let (status, output, _) = outcome(&mut against(fault, &["2", "--random", "500"]));
        assert!(status == 1 && output.starts_with("Faulty differs"), "{fault}: {output}");
    }
}

#[test]
fn a_suite_names_the_line_that_differs() {
    let suite = format!("{}\nnonsense\n{} ;D1 44\n", WIKI[0].0, WIKI[4].0);
    let (status, output, error) =
        outcome(against("no-bishop-promotion", &["1", "--suite", "-"]).write_stdin(suite));
    assert!(status == 1 && output.starts_with("Faulty differs on line 3."), "{output}");
    assert!(error.starts_with("-: line 2:"), "{error}");
}

#[test]
fn the_command_is_found_by_asking_or_can_be_named() {
    for dialect in ["perft", "divide"] {
        against("none", &["2", "--random", "20"]).env(DIALECT, dialect).assert().success();
    }
    let (status, _, error) = outcome(against("none", &["2"]).env(DIALECT, "count"));
    assert!(
        status == 2 && error.contains("Faulty has no 'go perft': it began a search"),
        "{error}"
    );
    assert!(error.contains("--perft-command"), "{error}");
    for command in ["count", "count {depth}"] {
        against("none", &["2", "--perft-command", command])
            .env(DIALECT, "count")
            .assert()
            .success();
    }
}

#[test]
fn totals_alone_lead_to_the_fault() {
    let found = |fault, fen| {
        let (status, output, error) =
            outcome(against(fault, &["3", "--json", "--fen", fen]).env(DIALECT, "perft"));
        assert_eq!(status, 1, "{fault}: {output}{error}");
        serde_json::from_str::<Value>(&output).unwrap()["difference"].take()
    };
    let castling = found("through-check", "2b1k3/8/8/8/8/8/8/4K2R b K -");
    assert_eq!((&castling["path"], &castling["fault"]), (&json!(["c8a6"]), &json!("generating")));
    let count = &castling["move_count"];
    assert_eq!((&count["counted"], count["legal"].as_array().unwrap().len()), (&json!(13), 12));
    assert_eq!(found("victim-stays", "4k3/3p4/8/4P3/8/8/8/4K3 b - -")["culprit"], "e5d6");
    assert_eq!(found("rights-not-restored", "r3k3/8/8/8/8/8/7P/R3K3 w q -")["fault"], "summing");
}

#[test]
fn an_engine_that_cannot_answer_gets_a_clear_message() {
    std::thread::scope(|scope| {
        for (fault, timeout, words) in [
            ("crash", "60", "Faulty crashed"),
            ("hang", "5", "Faulty sent no divide within 5.0"),
            ("wrong-total", "60", "a total of 401 for moves that add up to 400"),
        ] {
            scope.spawn(move || {
                let (status, _, error) = outcome(&mut against(fault, &["2", "--timeout", timeout]));
                assert!(status == 2 && error.contains(words), "{fault}: {error}");
                assert!(error.contains("It was sent:\n  position fen rnbq"), "{fault}: {error}");
            });
        }
    });
}
