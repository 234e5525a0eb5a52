//! `tabiya net`, end to end, and the files of every released format version.

#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use assert_cmd::Command;

/// Runs the program in a folder, and gives its exit status and all that it printed.
fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[track_caller]
fn expect(folder: &Path, arguments: &str, status: i32, text: &str) {
    let (actual, output) = run(folder, arguments);
    assert!(actual == status && output.contains(text), "{arguments}: {actual} {output}");
}

fn with_fixtures() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["v1.games", "v1.nnue"] {
        std::fs::copy(Path::new("tests/fixtures").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn a_network_is_generated_for_trained_loaded_and_played() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for _ in 0..2 {
        expect(
            folder,
            "net generate a.games --games 200 --nodes 20 --net none --seed 1 --threads 2",
            0,
            "200 games",
        );
    }
    let train = "net train a.games --output a.nnue --hidden 32 --epochs 6 --batch 256 --plot a.svg";
    expect(folder, train, 0, "400 games");
    expect(folder, train, 2, "a.nnue exists");
    assert!(std::fs::read_to_string(folder.join("a.svg")).unwrap().contains("held out"));
    assert!(!folder.join("a.nnue.checkpoint").exists());
    expect(
        folder,
        "net train a.games --output b.nnue --from a.nnue --hidden 64 --epochs 1",
        0,
        "64 neurons",
    );

    let (status, json) = run(
        folder,
        "match minimax,EvalFile=b.nnue random --games 6 --nodes 2000 --seed 1 --json --pgn m.pgn",
    );
    assert!(status == 0 && json.contains("\"losses\": 0"), "{json}");
    expect(folder, "net import m.pgn --output m.games", 0, "6 games imported");
    expect(
        folder,
        "net train a.games m.games --output c.nnue --hidden 32 --epochs 1",
        0,
        "406 games",
    );
}

#[test]
fn bad_calls_are_refused_by_name() {
    let folder = with_fixtures();
    for (arguments, cause) in [
        ("net generate v1.nnue --games 1", "v1.nnue: it is not Tabiya training data"),
        ("net generate x.games --net v1.games", "v1.games: it is not a Tabiya network"),
        ("net train v1.nnue --output x.nnue", "v1.nnue: it is not Tabiya training data"),
        ("net train v1.games --output x.nnue --hidden 33", "multiple of 32"),
        ("net train v1.games --output nowhere/x.nnue", "cannot write nowhere/x.nnue"),
        ("net train v1.games --output x.nnue --plot v1.games", "must end in .svg"),
        ("net generate x.games --threads 100000", "from 1 to 1024"),
        ("net import . --output x.games", "cannot read ."),
        ("net import missing.pgn --output x.games", "missing.pgn"),
    ] {
        expect(folder.path(), arguments, 2, cause);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    expect(folder.path(), "net import v1.nnue --output x.games", 2, "holds no PGN game");
}

#[test]
fn files_of_format_version_1_open_whole() {
    let folder = with_fixtures();
    let mut engine = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    engine.current_dir(&folder).args([
        "setoption name EvalFile value v1.nnue",
        "position startpos moves e2e4",
        "eval",
    ]);
    engine.assert().stdout("info string static evaluation 0.00 for White\n");

    let sizes = "70 games: 3858 positions to train on, 121 held out";
    expect(folder.path(), "net train v1.games --output x.nnue --from v1.nnue --epochs 1", 0, sizes);
}

#[test]
fn a_trained_network_goes_on_gently_by_default() {
    let folder = with_fixtures();
    let trained = |name: &str, flags: &str| {
        let train = format!("net train v1.games --from v1.nnue --threads 1 --output {name}{flags}");
        expect(folder.path(), &train, 0, "epoch 2:");
        std::fs::read(folder.path().join(name)).unwrap()
    };
    let by_default = trained("a.nnue", "");
    assert!(by_default == trained("b.nnue", " --epochs 2 --rate 0.0004"));
    assert!(by_default != trained("c.nnue", " --epochs 2 --rate 0.002"));
}

#[test]
fn training_goes_on_after_a_kill() {
    let folder = with_fixtures();
    let train = "net train v1.games --output x.nnue --hidden 32 --threads 1 --epochs";
    let start = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.current_dir(&folder).args(train.split(' ')).arg("1000000");
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    for expected in ["epoch 3:", "going on after epoch"] {
        let mut process = start();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().take(5);
        let found = lines.any(|line| line.unwrap().starts_with(expected));
        process.kill().and_then(|()| process.wait()).unwrap();
        assert!(found, "{expected}");
    }
    expect(folder.path(), &format!("{train} 2"), 2, "other data or settings");
}
