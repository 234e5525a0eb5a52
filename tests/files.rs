//! No command writes over a file that it did not make.

#![cfg(feature = "cli")]

use std::fs::{self, File};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const FILES: [(&str, &str); 6] = [
    ("a.pgn", "1. e4 e5 *\n"),
    ("a.svg", "1. e4 e5 *\n"),
    ("a.epd", "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15\n"),
    ("spsa.txt", "Hash, int, 2, 1, 4, 1, 0.1\n"),
    ("drawing.svg", "<svg></svg>\n"),
    ("a.ini", "[zoo:chess]\n"),
];

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The exit status and standard error of a call, which may end in `< FILE` and `>> FILE`.
fn run(folder: &TempDir, call: &str) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.current_dir(folder).stdin(Stdio::null());
    let mut words = call.split(' ');
    while let Some(word) = words.next() {
        let mut file = || folder.path().join(words.next().unwrap());
        match word {
            "<" => command.stdin(File::open(file()).unwrap()),
            ">>" => command.stdout(File::options().append(true).open(file()).unwrap()),
            _ => command.arg(word),
        };
    }
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_refused(call: &str, words: &str) {
    let folder = folder();
    let (status, said) = run(&folder, call);
    assert!(status == Some(2) && said.contains(words), "{call}: {said}");
    assert_eq!(folder.path().read_dir().unwrap().count(), FILES.len(), "{call}");
    for (name, text) in FILES {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), text, "{call}");
    }
}

#[test]
fn a_file_that_is_named_twice_is_refused() {
    for (call, names) in [
        ("match random random --pgn s.svg --plot ./s.svg", "--pgn s.svg and --plot ./s.svg"),
        ("match random random --openings a.pgn --pgn a.pgn --resume", "--pgn a.pgn"),
        ("match random random --openings a.svg --plot a.svg", "--plot a.svg"),
        ("match minimax,BookFile=a.svg random --plot a.svg", "BookFile a.svg and --plot a.svg"),
        ("match random random --pgn a.pgn --resume >> a.pgn", "--pgn a.pgn and standard output"),
        ("tune minimax spsa.txt --state s.svg --plot s.svg", "--state s.svg and --plot s.svg"),
        ("tune minimax spsa.txt --state spsa.txt --resume", "--state spsa.txt"),
        ("tune minimax spsa.txt >> spsa.txt", "standard output"),
        ("analyse a.svg --plot a.svg", "the input a.svg and --plot a.svg"),
        ("analyse a.pgn >> a.pgn", "standard output"),
        ("analyse - < a.pgn >> a.pgn", "standard input and standard output"),
        ("perft 1 --suite a.epd >> a.epd", "standard output"),
        ("perft 1 --variant-file a.ini >> a.ini", "standard output"),
        ("play --pgn a.pgn >> a.pgn", "standard output"),
        ("play < a.epd >> a.epd", "standard output"),
    ] {
        assert_refused(call, &format!("{names} are the same file"));
    }
}

#[test]
fn a_link_is_the_same_file() {
    let folder = folder();
    fs::hard_link(folder.path().join("a.pgn"), folder.path().join("b.pgn")).unwrap();
    assert!(run(&folder, "analyse a.pgn >> b.pgn").1.contains("are the same file"));
}

#[test]
fn a_plot_replaces_an_earlier_plot_and_nothing_else() {
    for call in ["analyse a.pgn", "match random random", "tune minimax spsa.txt"] {
        assert_refused(&format!("{call} --plot drawing.svg"), "not marked as Tabiya's plot");
    }
    let folder = folder();
    let plots = [2, 4].map(|games| {
        let call = format!("match random random --games {games} --seed 1 --plot elo.svg");
        assert_eq!(run(&folder, &call).0, Some(0));
        fs::read_to_string(folder.path().join("elo.svg")).unwrap()
    });
    assert!(plots[0] != plots[1] && plots[1].contains("<svg"));
}

#[test]
fn a_read_only_file_is_not_saved_over() {
    let folder = folder();
    let path = folder.path().join("a.pgn");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    fs::write(folder.path().join("moves"), "Nf3\nsave a.pgn\n").unwrap();
    run(&folder, "play --white human --black human --pgn a.pgn < moves >> a.ini");
    assert!(fs::read_to_string(folder.path().join("a.ini")).unwrap().contains("it is read-only"));
    assert_eq!(fs::read_to_string(path).unwrap(), FILES[0].1);
}
