//! The UCI front end, through the real program.

#![cfg(feature = "cli")]

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use common::{START, WIKI, game};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tabiya");
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
const MATE_IN_ONE: &str = "position fen 6rk/6pp/8/6N1/8/8/8/K7 w - - 0 1";

/// What the engine prints for this input, which it must survive.
fn script(input: impl Into<Vec<u8>>) -> Vec<String> {
    let mut command = assert_cmd::Command::new(PROGRAM);
    let output = command
        .write_stdin(input)
        .timeout(PATIENCE)
        .assert()
        .success()
        .stderr("")
        .get_output()
        .stdout
        .clone();
    String::from_utf8(output).unwrap().lines().map(String::from).collect()
}

fn best_move(lines: &[String]) -> &str {
    lines.last().unwrap().strip_prefix("bestmove ").unwrap().split(' ').next().unwrap()
}

struct Engine {
    process: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Engine {
    fn start() -> Self {
        let mut process =
            Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (process.stdin.take().unwrap(), process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { process, input, lines }
    }

    fn send(&mut self, commands: &str) {
        writeln!(self.input, "{commands}").unwrap();
    }

    /// The lines up to and including the first that starts with `word`.
    fn read_through(&self, word: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(word)) {
            lines.push(self.lines.recv_timeout(PATIENCE).unwrap());
        }
        lines
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn every_option_takes_its_default_back() {
    let greeting = script("\u{feff}uci\r\n");
    assert!(greeting[0].starts_with("id name Tabiya") && greeting.last().unwrap() == "uciok");
    let settings = greeting.iter().filter_map(|line| line.strip_prefix("option ")).map(|line| {
        let (name, rest) = line.split_once(" type ").unwrap();
        let value =
            rest.split(' ').nth(2).map_or(String::new(), |default| format!(" value {default}"));
        format!("setoption {name}{value}\n")
    });
    assert_eq!(script(settings.collect::<String>() + "isready\n"), ["readyok"]);
}

#[test]
#[cfg(not(feature = "tune"))]
fn the_manual_lists_every_option() {
    let help = script("help\n");
    let row = |line: &String| {
        let (name, rest) = line.strip_prefix("info string ")?.split_once(" (default: ")?;
        Some(format!("| {name} | {} |", rest.replacen("): ", " | ", 1)))
    };
    let rows: Vec<_> = help.iter().filter_map(row).collect();
    let manual = include_str!("../docs/uci.md").replace(['\r', '`'], "");
    assert!(rows.len() > 10 && manual.contains(&rows.join("\n")));
}

#[test]
fn bad_input_is_reported_once_and_changes_nothing() {
    let long_line = "x".repeat((1 << 20) + 1);
    for (command, cause) in [
        (&b"xyzzy"[..], "xyzzy"),
        (b"\xff\xfe\x80 \x1b[A", "command"),
        (long_line.as_bytes(), "1 MiB"),
        (b"position startpos moves e2e4 e7e5 e1g1", "move 3: e1g1 is illegal"),
        (b"position fen 8/P7/8/8/8/8/8/k1K5 w - - moves a7a8", "move 1: a7a8 is illegal"),
        (b"position fen 4k3/8/8/8/8/8/8/8 w - -", "White has 0 kings"),
        (b"setoption name Hash value -1", "Hash"),
        (b"setoption name Hash value 33554432", "cannot allocate"),
        (b"setoption name Nonesuch value 1", "no option 'Nonesuch'"),
        (b"setoption name UCI_Variant value shogi", "shogi"),
        (b"setoption name VariantPath value no such file", "no such file"),
        (b"setoption name EvalFile value Cargo.toml", "not a Tabiya network"),
        (b"setoption name BookFile value Cargo.lock", "not a Polyglot book"),
        (b"setoption name SyzygyPath value no such folder", "no such folder"),
        (b"go perft 65", "64"),
    ] {
        let lines =
            script([MATE_IN_ONE.as_bytes(), command, b"isready", b"go depth 3\n"].join(&b'\n'));
        assert!(lines[0].starts_with("info string ") && lines[0].contains(cause), "{lines:?}");
        assert_eq!((lines[1].as_str(), best_move(&lines)), ("readyok", "g5f7"));
    }
}

#[test]
fn every_go_gets_a_scored_line_and_one_move() {
    for limits in [
        "depth 0",
        "nodes 0",
        "movetime 0",
        "wtime -50 btime 1",
        "btime 1",
        "depth many",
        "infinite",
        "ponder",
        "mate 1",
        "",
    ] {
        let lines = script(format!("go {limits}\n"));
        assert!(
            lines[lines.len() - 2].contains(&format!(" pv {}", best_move(&lines))),
            "{lines:?}"
        );
        assert_eq!(lines.iter().filter(|line| line.starts_with("bestmove")).count(), 1);
        game(START, best_move(&lines));
    }
    let mated = script("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 5\n");
    assert!(
        mated[0].starts_with("info depth 0 ")
            && mated[0].contains("score mate 0")
            && best_move(&mated) == "0000"
    );
}

#[test]
fn searchmoves_and_multipv_shape_the_answer() {
    let lines = script("setoption name multipv value 5\ngo searchmoves a2a3 e2e5 h2h4 depth 1\n");
    assert!(
        lines[0].contains("e2e5 is illegal")
            && lines[1].contains("multipv 1")
            && lines[2].contains("multipv 2")
    );
    assert!(lines.len() == 4 && ["a2a3", "h2h4"].contains(&best_move(&lines)));
}

#[test]
fn castling_is_written_as_the_option_says() {
    let position = "position fen 4R3/8/8/8/8/5k1P/7P/4K2R w K - 0 1";
    assert_eq!(best_move(&script(format!("{position}\ngo depth 3\n"))), "e1g1");
    assert_eq!(
        best_move(&script(format!(
            "{position}\nsetoption name UCI_Chess960 value true\ngo depth 3\n"
        ))),
        "e1h1"
    );
}

#[test]
fn a_count_finishes_before_quit_in_every_variant() {
    let lines =
        script("go perft 3\nsetoption name UCI_Variant value berolina\ngo perft 1\nd\nquit\n");
    assert_eq!(lines[19..23], ["h2h4: 420", "", "Nodes searched: 8902", ""]);
    assert!(
        lines.contains(&"Nodes searched: 30".into()) && lines.contains(&format!("Fen: {START}"))
    );
}

#[test]
fn a_solved_search_waits_to_be_released() {
    let mut engine = Engine::start();
    for (go, release) in [
        ("go infinite depth 2", "stop"),
        ("go ponder depth 2", "ponderhit"),
        ("go ponder depth 2 wtime 1", "stop"),
    ] {
        engine.send(&format!("stop\nponderhit\n{MATE_IN_ONE}\n{go}"));
        engine.read_through("info depth 2");
        engine.send("setoption name Hash value 2\nisready");
        assert_eq!(engine.read_through("readyok"), ["readyok"]);
        engine.send(release);
        assert_eq!(engine.read_through("bestmove"), ["bestmove g5f7"]);
    }
}

#[test]
fn thousands_of_interleaved_commands_get_one_legal_move_for_each_go() {
    let (mut engine, mut rng) = (Engine::start(), Xoshiro256PlusPlus::seed_from_u64(9));
    let limits = [
        "infinite",
        "ponder wtime 40 btime 40",
        "ponder depth 3",
        "depth 3",
        "nodes 700",
        "movetime 1",
        "wtime 30 btime 30",
    ];
    let others = [
        "stop",
        "ponderhit",
        "isready",
        "ucinewgame",
        "setoption name Hash value 1",
        "setoption name MultiPV value 2",
    ];
    let (mut asked, mut pings) = (Vec::new(), 0);
    engine.send("setoption name Hash value 1");
    for round in 0..6000 {
        let command = match rng.random_range(0..20) {
            0 => format!("setoption name Threads value {}", rng.random_range(1..=4)),
            1..=5 => {
                asked.push(WIKI.choose(&mut rng).unwrap().0);
                format!(
                    "position fen {}\ngo {}",
                    asked[asked.len() - 1],
                    limits.choose(&mut rng).unwrap()
                )
            }
            _ => others.choose(&mut rng).unwrap().to_string(),
        };
        pings += usize::from(command == "isready");
        engine.send(&command);
        // Pauses let commands land at every stage of a search.
        if round % 8 == 0 {
            std::thread::sleep(Duration::from_micros(rng.random_range(0..4000)));
        }
    }
    engine.send("stop\nuci");
    let lines = engine.read_through("uciok");
    let answers: Vec<_> = lines.iter().filter(|line| line.starts_with("bestmove")).collect();
    assert_eq!(
        (answers.len(), lines.iter().filter(|&line| line == "readyok").count()),
        (asked.len(), pings)
    );
    for (fen, answer) in asked.into_iter().zip(answers) {
        game(fen, &answer.replace("bestmove", "").replace("ponder", ""));
    }
}

#[test]
fn arguments_run_as_commands_and_genfens_repeats() {
    let run = || {
        Command::new(PROGRAM).args(["genfens 3 seed 7 book None", "quit"]).output().unwrap().stdout
    };
    let output = String::from_utf8(run()).unwrap();
    let fens: Vec<_> =
        output.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()).collect();
    assert!(fens.len() == 3 && fens[0] != fens[1] && output.as_bytes() == run());
    assert!(
        fens.iter().all(|fen| fen.split(' ').count() == 6 && game(fen, "").outcome().is_none())
    );
    for refused in ["preft", "position fen junk"] {
        assert_cmd::Command::new(PROGRAM).args([refused, "go depth 1"]).assert().code(2).stdout("");
    }
}

#[test]
fn genfens_starts_from_the_end_of_each_game_of_a_pgn_book() {
    let folder = tempfile::tempdir().unwrap();
    let lines = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        script(format!("genfens 2 seed 7 book {}\n", path.display()))
    };
    let from_epd = lines("a.epd", "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2");
    assert!(from_epd.len() == 2 && from_epd[1].starts_with("info string genfens "));
    assert_eq!(lines("a.pgn", "[Event \"?\"]\r\n\r\n1. e4 c5 2. Nf3 1/2-1/2\r\n"), from_epd);
    assert!(
        lines("b.pgn", "1. e4 *\n1. f3 e5 2. g4 Qh4# 0-1")[0].contains("game 2: the game is over")
    );
}

#[test]
fn every_cpu_level_searches_the_same_tree() {
    let bench = |level| {
        Command::new(PROGRAM).args(["bench", "5"]).env("TABIYA_CPU", level).output().unwrap()
    };
    let nodes = |output: std::process::Output| {
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .last()?
            .split(' ')
            .next()?
            .parse::<u64>()
            .ok()
    };
    let expected = nodes(bench("baseline")).unwrap();
    for level in ["", "sse4.2", "avx2", "avx512", "neon"] {
        let output = bench(level);
        if !String::from_utf8_lossy(&output.stderr).contains("but this CPU offers") {
            assert_eq!(nodes(output), Some(expected), "{level}");
        }
    }
    assert_eq!(bench("z80").status.code(), Some(2));
}

#[test]
fn the_debug_log_holds_both_sides() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Engine::start());
    let path = folder.path().join("a log.txt");
    for command in [
        &format!("setoption name Debug Log File value {}\nisready", path.display()),
        "debug on\nisready",
    ] {
        engine.send(command);
        engine.read_through("readyok");
    }
    assert!(std::fs::read_to_string(path).unwrap().ends_with("> debug on\n> isready\n< readyok\n"));
}

#[test]
#[cfg(feature = "syzygy")]
fn a_damaged_table_is_reported_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("KQvK.rtbw"), [7; 80]).unwrap();
    std::fs::write(folder.path().join("KRvK.rtbw"), [7; 5]).unwrap();
    let path = std::env::join_paths([folder.path(), "nowhere".as_ref()]).unwrap();
    let lines = script(format!(
        "setoption name SyzygyPath value {}\nposition fen 7k/8/6K1/8/8/8/8/1Q6 b - -\ngo depth 4\n",
        path.display()
    ));
    for expected in ["found 1 Syzygy files", "KRvK.rtbw is left out", "cannot read nowhere", "KQvK"]
    {
        assert_eq!(
            lines.iter().filter(|line| line.contains(expected)).count(),
            1,
            "{expected}: {lines:?}"
        );
    }
    assert_eq!(best_move(&lines), "h8g8");
}

#[test]
fn flip_swaps_the_colours() {
    let lines = script("position startpos moves e2e4\nflip\nd\n");
    let flipped = "Fen: rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    assert!(lines.iter().any(|line| line == flipped), "{lines:?}");
}

#[test]
fn nodestime_counts_nodes_as_time_and_keeps_its_own_clock() {
    let nodes = |searches: &str| -> u64 {
        let lines = script(format!("setoption name nodestime value 10\n{searches}"));
        let last = &lines[lines.len() - 2];
        last.split(" nodes ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    assert!((5000..5600).contains(&nodes("go movetime 500\n")));
    assert!(nodes("go wtime 100000\n") > 5000);
    assert!(nodes("go wtime 1000\ngo wtime 100000\n") < 2000);
}
