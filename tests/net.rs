//! `tabiya net`, end to end, and the files of every released format version.

#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Write};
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
    for name in ["v1.games", "v1.nnue", "v2.games", "v2.nnue"] {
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
    let finish = "net train a.games --output f.nnue --finish";
    expect(folder, finish, 2, "--from");
    let (status, output) = run(folder, &format!("{finish} --from b.nnue"));
    assert!(status == 0 && output.contains("epoch 1:") && !output.contains("epoch 2:"), "{output}");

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
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
    expect(folder.path(), "net import v1.nnue --output x.games", 2, "it is not text");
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
fn files_of_format_version_2_open_whole() {
    let folder = with_fixtures();
    let mut engine = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    engine.current_dir(&folder).args([
        "setoption name EvalFile value v2.nnue",
        "setoption name UCI_Variant value 3check",
        "position startpos moves e2e4 d7d5 e4d5",
        "eval",
    ]);
    engine.assert().stdout("info string static evaluation +0.23 for White\n");

    let train = "net train v2.games --variant 3check --output x.nnue --from v2.nnue --epochs 1";
    expect(folder.path(), train, 0, "90 games: 2331 positions to train on, 15 held out");
}

/// The mean change of the weights from one network file to another of its shape.
fn distance(folder: &Path, one: &str, other: &str) -> f64 {
    let [one, other] = [one, other].map(|name| std::fs::read(folder.join(name)).unwrap());
    let weights = |file: &[u8]| {
        file[44..200_044].as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect::<Vec<_>>()
    };
    weights(&one).iter().zip(weights(&other)).map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>()
        / 1e5
}

#[test]
fn the_more_a_network_has_learned_the_less_new_games_change_it() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    let train =
        |flags: &str| expect(folder, &format!("net train v1.games {flags}"), 0, "32 neurons");
    train("--hidden 32 --epochs 2 --output young.nnue");
    train("--from v1.nnue --output old.nnue");
    train("--from young.nnue --output a.nnue");
    train("--from old.nnue --output b.nnue");
    assert!(
        distance(folder, "young.nnue", "a.nnue")
            > 0.5 + 10.0 * distance(folder, "old.nnue", "b.nnue")
    );
}

#[test]
fn training_never_replaces_a_file_that_appears_meanwhile() {
    let folder = with_fixtures();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command
        .current_dir(&folder)
        .args("net train - --output x.nnue --hidden 32 --epochs 1".split(' '));
    let mut process = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so the command has begun to read when it returns.
    let games = include_bytes!("fixtures/v1.games").repeat(10);
    process.stdin.as_mut().unwrap().write_all(&games).unwrap();
    std::fs::write(folder.path().join("x.nnue"), "mine").unwrap();
    assert_eq!(process.wait_with_output().unwrap().status.code(), Some(2));
    assert_eq!(std::fs::read(folder.path().join("x.nnue")).unwrap(), b"mine");
    assert!(folder.path().join("x.nnue.checkpoint").exists());
}

#[test]
fn the_learner_replaces_nothing_that_it_did_not_write() {
    let temporary = with_fixtures();
    let (folder, learn) = (temporary.path(), "net learn run --rounds 0");
    std::fs::create_dir(folder.join("run")).unwrap();
    let refuses = |name: &str| {
        let path = folder.join("run").join(name);
        std::fs::write(&path, "mine").unwrap();
        expect(folder, learn, 2, &format!("{name} is not from this learner"));
        assert_eq!(std::fs::read(&path).unwrap(), b"mine");
        std::fs::remove_file(path).unwrap();
    };
    ["best.nnue", "progress.svg", "round-0000.nnue", "round-0002.fast.games"]
        .into_iter()
        .for_each(refuses);
    std::fs::copy(folder.join("v1.nnue"), folder.join("run/best.nnue")).unwrap();
    expect(folder, &format!("{learn} --from run/best.nnue"), 0, "");
    expect(folder, &format!("{learn} --from v1.nnue"), 0, "");
    expect(folder, &format!("{learn} --from none"), 2, "run has started from another network");
    refuses("best.nnue");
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

const LEARN: &str = "net learn run --from v1.nnue --positions 120000 --fast-share 0.5 --nodes 20 --test-nodes 30 --seed 1";

fn state(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(folder.join("run/state.json")).unwrap()).unwrap()
}

#[test]
fn the_learner_goes_on_after_a_kill_in_every_stage() {
    let temporary = with_fixtures();
    let (folder, learn) = (temporary.path(), format!("{LEARN} --prior 0 --hidden 64 --test-games"));
    // A test of a billion games is sure to be caught in flight.
    for stage in ["at 4 nodes", "at 20 nodes", "training", "loss", "testing"] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tabiya"));
        command.current_dir(folder).args(learn.split(' ')).arg("1000000000");
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines().map(Result::unwrap);
        let line = lines.find(|line| line.contains(stage) || line.contains("testing")).unwrap();
        if stage == "testing" {
            expect(folder, LEARN, 2, "another learner is using run");
        }
        process.kill().and_then(|()| process.wait()).unwrap();
        assert!(line.contains(stage), "it was never seen {stage}");
    }
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    let games = read("run/round-0001.games");
    for games in [&games, &read("run/round-0001.fast.games")] {
        assert!((240_000..360_000).contains(&games.len()));
    }
    expect(folder, &format!("{learn} 20 --rounds 1"), 0, "round 1: 64 neurons");
    assert!(games == read("run/round-0001.games"));
    let passed = state(folder)["rounds"][0]["passed"].as_bool().unwrap();
    assert!(read("run/best.nnue") == read(if passed { "run/round-0001.nnue" } else { "v1.nnue" }));
    assert!(String::from_utf8(read("run/progress.svg")).unwrap().contains("core-hours"));
}

#[test]
fn the_learner_trains_on_all_games_and_finishes_on_the_slow_ones() {
    let temporary = with_fixtures();
    let (status, output) = run(temporary.path(), &format!("{LEARN} --test-games 2 --rounds 1"));
    let sizes = output.split("training on ").skip(1);
    let sizes: Vec<u64> = sizes.map(|it| it.split(' ').next().unwrap().parse().unwrap()).collect();
    assert!(status == 0 && sizes.len() == 2, "{output}");
    // Three passes over everything, and one over half of it.
    assert!((5..=7).contains(&((sizes[0] + sizes[1] / 2) / sizes[1])), "{output}");
    assert!(!temporary.path().join("run/unfinished.nnue").exists());
}

#[test]
fn a_learner_of_format_1_goes_on_with_games_from_elsewhere_and_keeps_its_disk_budget() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    let put =
        |name: &str, bytes: &[u8]| std::fs::write(folder.join("run").join(name), bytes).unwrap();
    let [games, network] =
        ["v1.games", "v1.nnue"].map(|name| std::fs::read(folder.join(name)).unwrap());
    std::fs::create_dir(folder.join("run")).unwrap();
    put("state.json", include_bytes!("fixtures/learn-v1.json"));
    put("round-0000.nnue", &network);
    put("round-0001.games", &games.repeat(500_000 / games.len()));
    put("notes.games", b"a shopping list");
    let learn = LEARN.replace("120000 --fast-share 0.5", "30000 --fast-share 0");
    let learn = format!("{learn} --test-games 4 --rounds 2 --disk 1");

    put("elsewhere.games", &games.repeat(1_100_000 / games.len()));
    expect(folder, &learn, 2, "more than --disk allows");
    assert!(folder.join("run/round-0001.games").exists());

    put("elsewhere.games", &games.repeat(600_000 / games.len()));
    let (status, output) = run(folder, &learn);
    assert!(status == 0 && output.contains("deleted round-0001.games"), "{output}");
    assert!(output.contains("notes.games: it is not Tabiya training data"), "{output}");
    let trained: u64 =
        output.split("training on ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(trained > 60_000, "its own 30,000 positions cannot give {trained}");
    assert_eq!(state(folder)["rounds"][0]["elo"], -3.5);
    assert!(state(folder)["core_hours"].as_f64().unwrap() > 1.25);

    put("state.json", br#"{"format": "tabiya-learn 3"}"#);
    expect(folder, &learn, 2, "tabiya-learn 3");
}

#[test]
fn a_learner_of_format_2_goes_on() {
    let temporary = with_fixtures();
    let (folder, run) = (temporary.path(), temporary.path().join("run"));
    std::fs::create_dir(&run).unwrap();
    std::fs::write(run.join("state.json"), include_bytes!("fixtures/learn-v2.json")).unwrap();
    for name in ["round-0000.nnue", "round-0001.nnue"] {
        std::fs::copy(folder.join("v1.nnue"), run.join(name)).unwrap();
    }
    let learn =
        "net learn run --positions 15000 --nodes 10 --test-nodes 10 --test-games 2 --rounds 2";
    expect(folder, learn, 0, "round 2: ");
    assert_eq!(state(folder)["rounds"][0]["elo"], 12.5);
}

#[test]
fn games_come_back_from_text_and_viriformat() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    let read = |name: &str| std::fs::read(folder.join(name)).unwrap();
    expect(folder, "net generate a.games --games 60 --nodes 5 --net none --seed 1", 0, "60 games");
    expect(folder, "net export a.games --output a.vf --format viri", 0, "positions exported");
    expect(folder, "net export a.games --output a.vf --format text", 2, "a.vf exists");
    expect(folder, "net import a.vf --format viri --output b.games", 0, "60 games imported");
    for name in ["a", "b"] {
        expect(
            folder,
            &format!("net export {name}.games --output {name}.txt --format text"),
            0,
            "",
        );
    }
    assert!(read("a.txt") == read("b.txt") && read("a.txt").len() > 100_000);

    let line = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 1 | 250 | 1.0";
    std::fs::write(folder.join("c.txt"), format!("\u{feff}{line}\r\n\r\n{line} | 0\r\n")).unwrap();
    expect(folder, "net import c.txt --format text --output c.games", 1, "c.txt:3: write FEN |");
    expect(folder, "net export c.games --output d.txt --format text", 0, "1 positions");
    assert_eq!(read("d.txt"), format!("{line}\n").as_bytes());
}

#[test]
fn calibrating_moves_the_predictions_toward_the_results() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    expect(folder, "net generate a.games --games 100 --nodes 5 --net v1.nnue --seed 1", 0, "");
    let error = |flags: &str| -> i32 {
        let (status, output) = run(folder, format!("net calibrate a.games {flags}").trim());
        assert_eq!(status, 0, "{output}");
        let level: Vec<_> = output.lines().nth(2).unwrap().split_whitespace().collect();
        (level[3].parse::<i32>().unwrap() - level[6].parse::<i32>().unwrap()).abs()
    };
    // The built-in model expects the draws of long games.
    let (before, fitted) = (error(""), error("--output b.nnue"));
    assert!(fitted < before / 2 && error("--net b.nnue") == fitted, "{before} {fitted}");
}

#[test]
fn a_game_past_fifty_moves_is_exported() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let line = |(rank, count)| format!("4k3/8/8/8/8/8/{rank}/R3K3 w - - {count} 400 | 900 | 1.0\n");
    let lines = [("8", 100), ("P7", 101), ("1P6", 255), ("7P", 300)].map(line);
    std::fs::write(folder.join("a.txt"), lines.concat()).unwrap();
    expect(folder, "net import a.txt --format text --output a.games", 0, "");
    expect(folder, "net export a.games --output a.vf --format viri", 0, "4 positions exported");
}

#[test]
fn damaged_viriformat_is_named_and_never_a_panic() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    expect(folder, "net export v1.games --output a.vf --format viri", 0, "");
    let start = &std::fs::read(folder.join("a.vf")).unwrap()[..40];
    for (at, byte) in (0..40).flat_map(|at| [(at, 0), (at, 0xff), (at, 0x65)]) {
        let mut bytes = [start, &[0; 4]].concat();
        bytes[at] = byte;
        std::fs::write(folder.join("b.vf"), bytes).unwrap();
        let (status, output) = run(folder, "net import b.vf --format viri --output b.games");
        assert!(
            status == 0 || status == 1 && output.contains("b.vf: game "),
            "{at} {byte}: {output}"
        );
    }
}

#[test]
fn a_learners_state_with_impossible_figures_is_refused() {
    let temporary = tempfile::tempdir().unwrap();
    for (sound, damaged, complaint) in [
        ("1.25", "1.79e308", "state.json: core_hours is out of range"),
        ("1.25", "1.0", "in round 1, core_hours is out of range"),
        ("-3.5", "1e308", "in round 1, elo is out of range"),
        ("11.0", "-1", "in round 1, margin is out of range"),
    ] {
        let state = include_str!("fixtures/learn-v1.json").replacen(sound, damaged, 1);
        std::fs::write(temporary.path().join("state.json"), state).unwrap();
        expect(temporary.path(), "net learn . --rounds 1", 2, complaint);
    }
}

#[test]
fn a_users_variant_teaches_itself_and_its_network_is_refused_for_others() {
    let temporary = with_fixtures();
    let folder = temporary.path();
    std::fs::write(folder.join("mine.ini"), "[twocheck:3check]\nstartFen = rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 2+2 0 1\n").unwrap();
    let rules = "--variant-file mine.ini --variant twocheck";
    let learn = "net learn run --positions 15000 --nodes 10 --test-nodes 100 --test-games 4 --rounds 1 --seed 1";
    expect(folder, &format!("{learn} {rules}"), 0, "round 1: ");
    let play = "match minimax,EvalFile=run/round-0001.nnue random --games 2 --nodes 300 --seed 1";
    expect(folder, &format!("{play} {rules}"), 0, "2 / 0 / 0");
    for (arguments, cause) in [
        (play, "the network is for twocheck, not chess"),
        (learn, "run is learning twocheck, not chess"),
        ("net train run/round-0001.games --output x.nnue", "games of twocheck, not chess"),
        ("net generate v1.games --variant atomic", "games of chess, not atomic"),
        ("net generate x.games --variant atomic --net v1.nnue", "is for chess, not atomic"),
    ] {
        expect(folder, arguments, 2, cause);
    }
}
