//! Counting, statistics and suites from the command line.

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::common::{START, WIKI};

const KINGS: &str = "4k3/8/8/8/8/8/8/4K3 w - -";

pub fn perft(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.arg("perft").args(args);
    command
}

/// The exit status, standard output and standard error.
pub fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn suite(text: impl Into<Vec<u8>>) -> (i32, String, String) {
    outcome(perft(&["3", "--suite", "-"]).write_stdin(text))
}

#[test]
fn a_divide_has_stockfishs_layout() {
    perft(&["2", "--divide", "--fen", "k7/8/8/8/8/8/8/7K b - -", "--moves", "Kb8"])
        .assert()
        .stdout("h1g1: 5\nh1g2: 5\nh1h2: 5\n\nNodes searched: 15\n");
    perft(&["0"]).assert().stdout("1\n").stderr("");
    perft(&["2", "--moves", "f3 e5 g4 Qh4"]).assert().stdout("0\n");
}

#[test]
fn json_holds_the_divide() {
    let (_, output, _) = outcome(&mut perft(&["3", "--divide", "--json"]));
    let result: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((&result["nodes"], &result["fen"]), (&json!(8902), &json!(START)));
    assert_eq!(result["divide"]["e2e4"], 600);
}

#[test]
fn every_cpu_level_counts_alike() {
    let mut levels_run = 0;
    for level in ["avx512", "avx2", "sse4.2", "neon", "baseline"] {
        for (fen, counts) in WIKI {
            let (status, output, error) =
                outcome(perft(&["4", "--fen", fen]).env("TABIYA_CPU", level));
            if !error.contains("this CPU offers") {
                assert_eq!((status, output), (0, format!("{}\n", counts[3])), "{level}: {fen}");
                levels_run += 1;
            }
        }
    }
    assert!(levels_run > 0);
}

#[test]
fn statistics_match_the_published_table() {
    perft(&["4", "--stats", "--fen", WIKI[1].0]).assert().stdout(concat!(
        "Depth    Nodes  Captures  E.p.  Castles  Promotions  Checks  Mates\n",
        "    1       48         8     0        2           0       0      0\n",
        "    2     2039       351     1       91           0       3      0\n",
        "    3    97862     17102    45     3162           0     993      1\n",
        "    4  4085603    757163  1929   128013       15172   25523     43\n",
    ));
}

#[test]
fn a_suite_reads_in_every_form() {
    for text in [
        format!("{START} ;D1 20 ;D2 400 ;D3 8902 ;D9 1"),
        format!("\u{feff}My suite\r\n\r\n# note\r\n{START}; d3 8,902; id \"start\";\r\n"),
        format!("Perft results\nid start\nepd {START}\nperft 1 20\n\nPERFT\t3  8902 # known\n"),
        "4k3/8/8/8/8/8/8/1R2K3 w Q - ;D1 16".into(),
    ] {
        assert_eq!(suite(&*text), (0, "1 position passed, 0 failed\n".into(), "".into()), "{text}");
    }
}

#[test]
fn a_bad_line_is_named_and_the_rest_still_run() {
    let lines = [
        format!("{KINGS} ;D1 5 ;D2 26 ;D3 1"),
        "8/8/8/8/8/8/8/8 w - - ;D1 0".into(),
        format!("{KINGS} ;D1 five"),
        KINGS.into(),
        format!("{KINGS} ;D7 1"),
        format!("{KINGS} ;D2 25"),
    ];
    let (status, output, error) = suite(lines.join("\n"));
    let summary =
        "1 position passed, 1 failed, 1 skipped for lack of a count to depth 3, 3 bad lines";
    assert_eq!(output, format!("line 1: depth 2 counts 25, not 26: {KINGS} 0 1\n{summary}\n"));
    let places: Vec<_> = error.lines().map(|line| &line[..9]).collect();
    assert_eq!((status, places), (1, vec!["-: line 2", "-: line 3", "-: line 4"]));
}

#[test]
fn counts_never_pass_to_the_position_before() {
    let text =
        format!("epd {KINGS}\nperft 1 5\nepd 9/8/8/8/8/8/8/8 w - -\nperft 1 7\nid x\nperft 1 8");
    let (_, output, error) = suite(text);
    assert_eq!(output, "1 position passed, 0 failed, 2 bad lines\n");
    assert!(error.ends_with("line 6: this count follows no 'epd' line\n"), "{error}");
}

#[test]
fn what_cannot_be_used_has_status_2() {
    for text in ["", "no chess here", KINGS, &format!("{KINGS} ;D4 1")] {
        assert_eq!(suite(text).0, 2, "{text}");
    }
    for args in [
        &["65"][..],
        &["2", "--threads", "0"],
        &["2", "--moves", "e2e5"],
        &["2", "--random", "5"],
        &["2", "--suite", "no-such-file"],
        &["2", "--against", "random"],
    ] {
        perft(args).assert().code(2).stdout("");
    }
}
