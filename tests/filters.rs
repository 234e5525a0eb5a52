//! Choosing games, and writing less or more of them.

#![cfg(feature = "cli")]

use assert_cmd::Command;

const GAMES: &str = r#"
[White "Éva"] [Black "Bo"] [Date "2023.12.31"] [WhiteElo "2100"] [BlackElo "1900"] [ECO "B90"]
[Result "1-0"] [Round "1"] 1. e4 {Best.} c5 (1... e5 {Dull.}) {Sharp.} 2. Nf3 1-0

[White "Bo"] [Black "éva"] [Date "2024.06.??"] [WhiteElo "2000"] [BlackElo "2100"] [ECO "A04"]
[Result "1-0"] [Round "2"] 1. Nf3 c5 2. e4 1-0

[White "Bo"] [Black "Cy"] [Date "????.??.??"] [Result "1/2-1/2"] [Round "3"] 1. d4 1/2-1/2

[White "Bo"] [Black "Cy"] [Date "????.??.??"] [Result "1/2-1/2"] [Round "4"] 1. d4 1/2-1/2
"#;

fn run(arguments: &str) -> Result<String, String> {
    run_on(GAMES, arguments)
}

fn run_on(games: &str, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    let output =
        command.args(shlex::split(arguments).unwrap()).write_stdin(games).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    if output.status.success() { Ok(out) } else { Err(error) }
}

#[test]
fn each_filter_chooses_its_games() {
    for (flags, rounds) in [
        ("--player ÉVA", "12"),
        ("--player év", ""),
        ("--player éva --colour black", "2"),
        ("--player éva --result loss", "2"),
        ("--result 1-0", "12"),
        ("--result draw --unique", "3"),
        ("--rating 2000..", "2"),
        ("--date 2024", "2"),
        ("--date ..2023-12-31", "1"),
        ("--date 2024.06.15..", ""),
        ("--eco b", "1"),
        ("--eco A00..B8", "2"),
        ("--games 2..3", "23"),
        ("--reaches 'rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2'", "12"),
    ] {
        let output = run(&format!("pgn - --to pgn {flags}")).unwrap();
        let found: String = output.split("[Round \"").skip(1).map(|rest| &rest[..1]).collect();
        assert_eq!(found, rounds, "{flags}");
    }
}

#[test]
fn a_game_that_is_passed_over_ends_where_it_would_if_it_were_read() {
    let games = "1. e4 e5 2. Nf3 Nc6 1-0 1. d4 d5 2. c4 {1-0} e6 (2... c6 0-1) 3. Nc3 1/2\n\
                 1. c4 e5 2. g3 {Over\n[Event \"A quote\"]\nthree lines} Nf6 3. Bg2 ; 1-0 {\nd5\n\
                 1. e4\n1. e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0-0 [White \"Al\"] 1. f4 f5 2. g3 ½-½\n\
                 1. b3 b6 2. Bb2 Bb7 *\n1. a3 a6 2. a4 0:1";
    let all = run_on(games, "pgn - --to uci").unwrap();
    assert_eq!(all.lines().count(), 7);
    for (number, game) in (1..).zip(all.lines()) {
        let chosen = run_on(games, &format!("pgn - --to uci --games {number}"));
        assert_eq!(chosen.unwrap().trim_end(), game);
    }
    assert_eq!(run_on(games, "pgn - --to uci --result draw").unwrap().lines().count(), 2);
}

#[test]
fn only_the_games_that_the_tags_admit_are_checked() {
    let games = "[White \"Al\"] 1. e4 e5 2. Ke3\nNf6\n3. d4\n*\n\n[White \"Bo\"] 1. d4 *\n[White \"Cy\"] 1. d5 *";
    assert!(run_on(games, "pgn - --games 2").unwrap().contains("2 games, 0 faulty, 1 chosen"));
    assert!(run_on(games, "pgn - --player Cy").unwrap_err().starts_with("-:7: game 3"));
    assert!(run_on(games, "pgn - --player Al").unwrap_err().contains("Ke3"));
}

#[test]
fn every_reader_of_games_takes_the_filters() {
    assert_eq!(run("pgn - --player Cy").unwrap(), "-: 4 games, 0 faulty, 2 chosen, 2 plies\n");
    assert!(run("ratings - --player Cy --unique").unwrap().starts_with("Games    1\n"));
    assert_eq!(run("analyse - --depth 1 --json --eco B").unwrap().lines().count(), 1);
    assert!(run("analyse --depth 1 --eco B").unwrap_err().contains("needs a PGN file"));
}

#[test]
fn a_bad_filter_is_named() {
    for (flags, cause) in [
        ("--result win", "need --player"),
        ("--rating 2000-2400", "a range is A..B"),
        ("--date 01/02/2024", "as in 2024"),
        ("--eco F00", "as in B"),
    ] {
        assert!(run(&format!("pgn - {flags}")).unwrap_err().contains(cause), "{flags}");
    }
}

#[test]
fn notes_can_be_stripped_and_every_position_written() {
    let first = |flags: &str| run(&format!("pgn - --games 1 {flags}")).unwrap();
    assert!(first("--to pgn --strip comments").contains("1. e4 c5 ( 1... e5 ) 2. Nf3 1-0"));
    assert!(first("--to pgn --strip variations").contains("c5 { Sharp. } 2. Nf3 1-0"));
    assert_eq!(first("--to positions").lines().count(), 4);
}
