//! Real Syzygy tables, which the repository does not hold. With those of up to four pieces:
//! `TABIYA_SYZYGY=FOLDER cargo test -- --ignored syzygy`.

#![cfg(all(feature = "cli", feature = "syzygy"))]

use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tabiya");
/// Mate takes 23 plies, which the tables round to 22.
const BISHOP_AND_KNIGHT: &str = "8/k7/8/5B2/1K4N1/8/8/8 w - -";

fn tables() -> PathBuf {
    std::env::var_os("TABIYA_SYZYGY").expect("TABIYA_SYZYGY names the folder of tables").into()
}

fn run(mut engine: Command, folder: &Path, commands: &[String]) -> String {
    engine.arg(format!("setoption name SyzygyPath value {}", folder.display())).args(commands);
    String::from_utf8(engine.output().unwrap().stdout).unwrap()
}

/// The score of a short search, and what `eval` says.
fn ask(folder: &Path, clock: u32) -> (i32, String) {
    let position = format!("position fen {BISHOP_AND_KNIGHT} {clock} 1");
    let said = run(Command::new(PROGRAM), folder, &[position, "eval".into(), "go depth 3".into()]);
    let score = said.rsplit_once(" score cp ").unwrap().1.split(' ').next().unwrap();
    (score.parse().unwrap(), said)
}

#[test]
#[ignore = "it needs Syzygy tables in TABIYA_SYZYGY"]
fn syzygy_wins_are_claimed_only_when_the_fifty_move_rule_allows() {
    let (win, said) = ask(&tables(), 77);
    assert!(win > 5000 && said.contains("wdl 2 dtz"), "{said}");
    for clock in [78, 79, 99] {
        let (score, said) = ask(&tables(), clock);
        assert!(score.abs() < 10 && said.contains("wdl 1 dtz"), "{said}");
    }
}

#[test]
#[ignore = "it needs Syzygy tables in TABIYA_SYZYGY"]
fn syzygy_wins_without_distances_need_a_fresh_count() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["KBNvK.rtbw", "KBvK.rtbw", "KNvK.rtbw"] {
        std::fs::copy(tables().join(name), folder.path().join(name)).unwrap();
    }
    let [fresh, late] = [0, 90].map(|clock| ask(folder.path(), clock).0);
    assert!(fresh > 5000 && late < 5000, "{fresh} {late}");
}

#[test]
#[cfg(unix)]
#[ignore = "it needs Syzygy tables in TABIYA_SYZYGY"]
fn syzygy_tables_can_outnumber_the_open_files() {
    let pairs = "QRBNP".chars().flat_map(|own| "qrbnpQRBNP".chars().map(move |it| (own, it)));
    let probe = |(own, other)| {
        [format!("position fen 8/7k/8/8/8/8/{own}6{other}/4K3 b - -"), "eval".into()]
    };
    let commands: Vec<_> = pairs.flat_map(probe).collect();
    let mut cramped = Command::new("sh");
    cramped.args(["-c", r#"ulimit -n 16; exec "$@""#, "sh", PROGRAM]);
    let said = run(cramped, &tables(), &commands);
    assert_eq!(said.matches("tablebase wdl").count(), commands.len() / 2, "{said}");
    assert_eq!(said, run(Command::new(PROGRAM), &tables(), &commands));
}

#[test]
#[ignore = "it needs Syzygy tables in TABIYA_SYZYGY"]
fn syzygy_lines_are_all_there_in_order_of_their_certain_results() {
    let commands = [
        "setoption name MultiPV value 9",
        "setoption name UCI_ShowWDL value true",
        "position fen 4k3/8/8/8/8/8/4P3/4K3 w - -",
        "go depth 5",
    ];
    let said = run(Command::new(PROGRAM), &tables(), &commands.map(String::from));
    let lines = said.lines().filter(|line| line.starts_with("info depth 5"));
    let scores: Vec<_> =
        lines.filter_map(|it| it.split(" score ").nth(1)?.split(" nodes").next()).collect();
    assert_eq!(scores, [&["cp 20000 wdl 1000 0 0"; 2][..], &["cp 0 wdl 0 1000 0"; 4]].concat());
}
