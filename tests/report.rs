//! `tabiya report`.

#![cfg(feature = "cli")]

use std::fs;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Black allows a mate three times, and in the last game misses a queen for nothing.
fn games() -> TempDir {
    let game = |day, moves| {
        let tags = format!(
            "[White \"<b>Bo\"] [Black \"Al\"] [Date \"2024.06.0{day}\"] [TimeControl \"60\"]"
        );
        format!("{tags} [Opening \"<i>Wayward\"] [Result \"1-0\"]\n1. e4 e5 2. Qh5 {moves} 1-0\n\n")
    };
    let mates = (1..=3).map(|day| game(day, "Nc6 3. Bc4 Nf6 4. Qxf7#"));
    let text: String = mates.chain([game(4, "Nf6 3. a3 a6 4. Qd1")]).collect();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("games.pgn"), text).unwrap();
    folder
}

fn report(folder: &TempDir, flags: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.current_dir(folder).args(["report", "games.pgn", "--nodes", "2000"]);
    let output = command.args(flags.split(' ')).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code().unwrap(), out, error)
}

#[test]
fn it_finds_what_recurs_and_makes_puzzles_of_it() {
    let folder = games();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let (status, output, _) = report(&folder, "--player al --json --html a.html --puzzles p.pgn");
    let found: Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (status, &found["total"]["losses"], &found["total"]["score"]),
        (0, &json!(4), &Value::Null)
    );
    assert_eq!(found["by_time_control"][0]["label"], "bullet");
    assert_eq!(found["tactics"][0]["tactic"], "hanging piece");
    assert_eq!(found["tactics"][0]["missed"][0]["move"], "3... a6");
    assert_eq!(found["not_won"].as_array().unwrap().len(), 1);
    let line = std::iter::successors(found["openings_as_black"].get(0), |it| it["replies"].get(0));
    let wrong: Vec<_> =
        line.filter(|it| it["mistakes"] != 0).map(|it| (&it["move"], &it["mistakes"])).collect();
    assert_eq!(wrong.last(), Some(&(&json!("3. Bc4"), &json!(3))));
    assert!(read("p.pgn").contains("3... Nxh5"));
    let page = read("a.html");
    assert!(page.contains("&lt;b&gt;Bo - Al") && page.contains("&lt;i&gt;Wayward"), "{page}");
}

#[test]
fn a_review_is_kept_even_in_a_file_that_was_cut() {
    let folder = games();
    let first = report(&folder, "--player Al --threads 1 --html a.html");
    assert!(first.2.contains("To review: 2."), "{first:?}");
    let again = report(&folder, "--player Al --html a.html");
    assert!(again.2.contains("To review: 0.") && again.1 == first.1, "{again:?}");
    let path = folder.path().join("tabiya.reviews");
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 9]).unwrap();
    assert!(report(&folder, "--player Al").2.contains("To review: 1."));
    assert!(report(&folder, "--player Al").2.contains("To review: 0."));

    fs::write(&path, include_bytes!("fixtures/v1.reviews")).unwrap();
    assert!(report(&folder, "--player Al").2.contains("To review: 0."));
}

#[test]
fn no_file_of_the_users_is_touched() {
    let folder = games();
    fs::write(folder.path().join("mine.html"), "mine").unwrap();
    for (flags, cause) in [
        ("--player Al --html mine.html", "is not marked"),
        ("--player Al --puzzles mine.html", "exists already"),
        ("--player Al --reviews mine.html", "does not begin with"),
        ("--player Al --reviews games.pgn", "are the same file"),
        ("--player Cy", "no game of 'Cy'"),
        ("--json", "--player"),
    ] {
        let (status, _, error) = report(&folder, flags);
        assert!(status == 2 && error.contains(cause), "{flags}: {error}");
    }
    assert_eq!(fs::read(folder.path().join("mine.html")).unwrap(), b"mine");
}
