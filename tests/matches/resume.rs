//! Going on from a match's PGN file.

use serde_json::{Value, json};

use crate::{RANDOMS, Scratch, result};

const FLAGS: &str = "--depth 1 --max-moves 40 --json --pgn games.pgn --resume";

fn resume(scratch: &Scratch, flags: &str) -> Value {
    let mut result =
        result(scratch.command(RANDOMS, &format!("{FLAGS} {flags}")).output().unwrap());
    result["seconds"].take();
    result
}

fn final_positions(scratch: &Scratch) -> Vec<String> {
    scratch.games().iter().map(|game| tabiya::Position::fen(game.end())).collect()
}

#[test]
fn a_match_goes_on_from_wherever_its_file_was_cut() {
    let scratch = Scratch::new();
    let flags = "--games 6 --sprt 0,50";
    let whole = resume(&scratch, &format!("{flags} --seed 5"));
    let (text, positions) = (scratch.read("games.pgn"), final_positions(&scratch));
    let [second, last] = [text.find("\n[Event"), text.rfind("\n[Event")].map(Option::unwrap);
    let blank_line = last + 1 + text[last + 1..].find("\n\n").unwrap();
    let cuts =
        [second - 1, second, second + 1, second + 4, last + 40, blank_line + 2, blank_line + 90];
    let mut files = Vec::from(cuts.map(|cut| text[..cut].to_owned()));
    files.extend([
        text[second + 1..].into(),
        format!("\u{feff}{}", text[..last].replace('\n', "\r\n")),
    ]);
    for file in files {
        scratch.write("games.pgn", &file);
        assert_eq!(resume(&scratch, flags), whole, "{file}");
        assert_eq!(final_positions(&scratch), positions);
    }
}

#[test]
fn a_finished_match_can_be_extended() {
    let [at_once, extended] = [&["--games 12"][..], &["--games 3", "--games 12"]].map(|runs| {
        let scratch = Scratch::new();
        let book = (1..=7).map(|gap| format!("4k3/8/8/8/8/8/{gap}R{}/4K3 b - -\n", 7 - gap));
        scratch.write("book.epd", &book.collect::<String>().replace("R0", "R"));
        let results =
            runs.iter().map(|it| resume(&scratch, &format!("{it} --seed 1 --openings book.epd")));
        (results.collect::<Vec<_>>().pop(), final_positions(&scratch))
    });
    assert_eq!(extended, at_once);
    assert_eq!(extended.1.len(), 12);
}

#[test]
fn another_matchs_file_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    resume(&scratch, "--games 4 --seed 1");
    let text = scratch.read("games.pgn");
    for (file, players, flags, expected) in [
        (&*text, RANDOMS, "--seed 2", "game 1: it has 'seed 1' where this call has 'seed 2'"),
        (&text, RANDOMS, "--nodes 5", "'depth 1' where this call has 'depth 1, nodes 5'"),
        (&text, ["minimax", "random"], "", "players and options"),
        (&text, RANDOMS, "--opening-plies 2", "it has another opening"),
        (&text, RANDOMS, "--games 3", "game 4: it lies beyond the end"),
        (&text.repeat(2), RANDOMS, "", "game 5: round 1 is there twice"),
        (&text.replacen("{book} ", "{book} Ke5 ", 1), RANDOMS, "", "game 1: "),
        ("1. e4 e5 1-0\n", RANDOMS, "", "it lacks the tags"),
        ("precious", RANDOMS, "", "cannot resume from games.pgn"),
    ] {
        scratch.write("games.pgn", file);
        let error = scratch.refusal(players, &format!("{FLAGS} {flags}"));
        assert!(error.contains(expected), "{error}");
        assert_eq!(scratch.read("games.pgn"), file);
    }
}

#[test]
fn the_first_version_of_the_file_opens() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", include_str!("../fixtures/match-v1.pgn"));
    let result = resume(&scratch, "--games 4 --opening-plies 2");
    assert_eq!((&result["games"], &result["seed"]), (&json!(4), &json!(7)));
    assert_eq!(result["players"][1]["faults"]["illegal_moves"], 1);
    assert_eq!((&result["endings"]["forfeit"], &result["endings"]["time"]), (&json!(1), &json!(1)));
}
