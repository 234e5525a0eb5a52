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
        (&text, RANDOMS, "--opening-plies 2", "changed since it was played: the openings;"),
        (&text, RANDOMS, "--games 3", "game 4: it lies beyond the end"),
        (&text.repeat(2), RANDOMS, "", "game 5: round 1 is there twice"),
        (&text.replacen("{book} ", "{book} Ke5 ", 1), RANDOMS, "", "line 14: game 1, "),
        (&format!("{text}{{An open note"), RANDOMS, "", "comment"),
        (&format!("{text}[Event \"Mine\"]\n"), RANDOMS, "", "game 5"),
        (&format!("{} {{Mine.}}", &text[..text.rfind('}').unwrap() + 1]), RANDOMS, "", "game 4"),
        (&text.chars().flat_map(|it| [it, '\0']).collect::<String>(), RANDOMS, "", "not UTF-8"),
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

#[test]
fn a_file_that_an_editor_has_changed_keeps_every_byte() {
    let scratch = Scratch::new();
    let longer = resume(&scratch, "--games 6 --seed 5");
    let text = scratch.read("games.pgn");
    let text = &text[..text.match_indices("[Event").nth(4).unwrap().0];
    for edited in [
        text.replace("\n\n", "\n"),
        text.replace('\n', "\r"),
        format!("{} {{note}}", text.trim_end()),
        format!("{text}; note"),
        format!("My match\n\n{}", text.replace("{book} ", "{book} {Mine.} ")),
    ] {
        scratch.write("games.pgn", &edited);
        assert_eq!(resume(&scratch, "--games 4")["games"], 4);
        assert_eq!(scratch.read("games.pgn"), edited);
        assert_eq!(resume(&scratch, "--games 6"), longer, "{edited}");
        assert!(scratch.read("games.pgn").starts_with(&edited) && scratch.games().len() == 6);
    }
}

#[test]
fn a_torn_game_stays_until_another_takes_its_place() {
    let scratch = Scratch::new();
    resume(&scratch, "--games 2");
    let torn = scratch.read("games.pgn").rsplit_once('}').unwrap().0.to_owned();
    scratch.write("games.pgn", &torn);
    assert!(scratch.refusal(RANDOMS, &format!("{FLAGS} --anchor Nobody=1")).contains("Nobody"));
    assert_eq!(scratch.read("games.pgn"), torn);
}

#[test]
fn a_file_with_fingerprints_opens() {
    let scratch = Scratch::new();
    scratch.write("games.pgn", include_str!("../fixtures/match-v1-fingerprints.pgn"));
    assert_eq!(resume(&scratch, "--games 2 --opening-plies 2")["seed"], 7);
}

#[test]
fn other_rules_or_another_network_are_refused_by_name() {
    let scratch = Scratch::new();
    let path = scratch.0.path().join("a.nnue");
    std::fs::write(&path, include_bytes!("../fixtures/v1.nnue")).unwrap();
    let players = ["random", "minimax,EvalFile=a.nnue"];
    result(scratch.command(players, &format!("{FLAGS} --games 1")).output().unwrap());
    std::fs::write(&path, include_bytes!("../fixtures/v2.nnue")).unwrap();
    assert!(scratch.refusal(players, FLAGS).contains("played: player 2's EvalFile (a.nnue);"));

    let scratch = Scratch::new();
    let flags = "--games 2 --variant zoo --variant-file a.ini";
    scratch.write("a.ini", "[base:chess]\ncustomPiece1 = n:Z\n[zoo:base]\n");
    let first = resume(&scratch, flags);
    scratch.write("a.ini", "[other:chess]\n[base:chess] # Zebras\ncustomPiece1=n:Z\n[zoo:base]\n");
    assert_eq!(resume(&scratch, flags), first);
    scratch.write("a.ini", "[base:chess]\ncustomPiece1 = n:C\n[zoo:base]\n");
    assert!(scratch.refusal(RANDOMS, &format!("{FLAGS} {flags}")).contains("played: the rules;"));
}

#[test]
#[cfg(unix)]
fn a_rebuilt_engine_is_refused_but_not_a_file_that_it_writes() {
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(scratch.0.path().join("stand_in.sh"), executable).unwrap();
    let players = ["./stand_in.sh none heard", "random"];
    for games in 1..=3 {
        result(scratch.command(players, &format!("{FLAGS} --games {games}")).output().unwrap());
    }
    scratch.write("stand_in.sh", &(scratch.read("stand_in.sh") + "# Rebuilt.\n"));
    assert!(
        scratch.refusal(players, FLAGS).contains("played: player 1's program (./stand_in.sh);")
    );
}

#[test]
#[cfg(unix)]
fn a_match_stops_before_it_would_mix_builds_or_lose_games() {
    for (mischief, expected) in [
        ("echo >>stand_in.sh; exit 3", "(stand_in.sh) has changed during the run"),
        ("cp games.pgn copy; mv copy games.pgn", "another program has removed or replaced it"),
    ] {
        let scratch = Scratch::new();
        // The second game waits until the first is stored.
        let second = format!("until [ -s games.pgn ]; do sleep 0.01; done; {mischief}");
        let hook = format!("search() {{\n    [ $searches != 1 ] || {{ {second}; }}");
        scratch.write("stand_in.sh", &scratch.read("stand_in.sh").replace("search() {", &hook));
        let flags = "--games 2 --depth 1 --opening-plies 0 --max-moves 1 --pgn games.pgn";
        let output = scratch.command(["sh stand_in.sh none", "random"], flags).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && said.contains(expected), "{said}");
        assert_eq!(scratch.games().len(), 1);
    }
}
