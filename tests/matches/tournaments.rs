//! Three players and more, and the ratings of a PGN file.

use serde_json::{Value, json};

use crate::{Scratch, result};

const PLAYERS: [&str; 3] = ["minimax,Hash=1,name=M", "random,name=A", "random,name=B"];

fn column<'a>(result: &'a Value, key: &str) -> Vec<&'a Value> {
    result["ratings"].as_array().unwrap().iter().map(|row| &row[key]).collect()
}

#[test]
fn a_round_robin_and_its_pgn_give_the_same_table() {
    let scratch = Scratch::new();
    let flags = "--games 4 --depth 2 --seed 1 --anchor a=1000 --concurrency 2 --plot elo.svg";
    let played = scratch.play(PLAYERS, flags);
    assert_eq!((&played["games"], column(&played, "games")), (&json!(12), vec![&json!(8); 3]));
    assert_eq!(column(&played, "name")[0], "M");
    let anchor = played["ratings"].as_array().unwrap().iter().find(|it| it["name"] == "A").unwrap();
    assert!(
        ["elo", "elo_low", "elo_high"]
            .iter()
            .all(|key| (anchor[key].as_f64().unwrap() - 1000.0).abs() < 1e-6)
    );
    assert!(scratch.read("elo.svg").contains("<polyline"));

    let read =
        result(scratch.run("ratings", ["games.pgn"], "--anchor A=1000 --json").output().unwrap());
    assert_eq!(column(&read, "opponents"), column(&played, "opponents"));
    for key in ["elo", "elo_high"] {
        let rounded = |it| {
            column(it, key)
                .iter()
                .map(|elo| format!("{:.3}", elo.as_f64().unwrap()))
                .collect::<Vec<_>>()
        };
        assert_eq!(rounded(&read), rounded(&played));
    }
}

#[test]
fn in_a_gauntlet_only_the_first_player_meets_the_others() {
    let scratch = Scratch::new();
    scratch.play(["random"; 10], "--games 3 --depth 1 --max-moves 1 --gauntlet");
    let games = scratch.games();
    assert_eq!(games.len(), 27);
    assert!(
        games
            .iter()
            .all(|game| [game.tag("White"), game.tag("Black")].contains(&Some("random (A)")))
    );
    assert!(scratch.refusal(PLAYERS, "--sprt 0,5").contains("between two players"));
    assert!(scratch.refusal(PLAYERS, "--anchor C=0").contains("there are 'M', 'A', 'B'"));
}

#[test]
fn bare_results_make_a_crosstable() {
    let scratch = Scratch::new();
    let game = |(white, black, result)| {
        format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{result}\n\n")
    };
    let games = [
        ("Réti", "Euwe", "1-0"),
        ("Euwe", "Réti", "0-1"),
        ("Réti", "Euwe", "1-0"),
        ("Réti", "Euwe", "0-1"),
        ("Réti", "?", "1-0"),
        ("Réti", "Tal", "*"),
    ];
    scratch.write("all.pgn", &games.map(game).concat());
    let output = scratch.run("ratings", ["all.pgn"], "--anchor Euwe=2500").output().unwrap();
    // 75% is 400 log 3 Elo, and the range is 1.96 × 400 / ln 10 / √(4 × ¾ × ¼).
    let table = "\
Games    4

#  Player     Elo    +/-  Games  Score    1    2
1  Réti    2690.8  393.2      4  75.0%    -  3/4
2  Euwe    2500.0    0.0      4  25.0%  1/4    -
";
    assert_eq!(String::from_utf8_lossy(&output.stdout), table);
    assert!(String::from_utf8_lossy(&output.stderr).contains("2 of the games lack"));
}

#[test]
fn ratings_count_every_game_that_has_names_and_a_result() {
    let scratch = Scratch::new();
    let game = |white: &str, result: &str, rest: &str| {
        format!("[White \"{white}\"]\n[Black \"B\"]\n[Result \"{result}\"]\n{rest}\n\n")
    };
    let rate = |text: String| {
        scratch.write("all.pgn", &text);
        let rated =
            result(scratch.run("ratings", ["all.pgn"], "--anchor B=0 --json").output().unwrap());
        let rows = rated["ratings"].as_array().unwrap();
        let row = rows.iter().find(|it| it["name"] == "Réti").unwrap();
        (rows.len(), row["games"].as_u64().unwrap(), row["elo"].as_f64().unwrap().round())
    };
    // 400 log (2 / 98).
    let same_moves =
        game("Réti", "1-0", "1. e4 1-0").repeat(2) + &game("Réti", "0-1", "1. e4 0-1").repeat(98);
    assert_eq!(rate(same_moves), (2, 100, -676.0));
    let odd = [
        game("Réti", "1-0", ""),
        game("Re\u{301}ti", "1-0", "[Variant \"Shogi\"]\n1. P-7f 1-0"),
        game("Réti", "*", "1. e5 1-0"),
        game("Réti", "0-1", "[FEN \"8/8\"]\n1. e4"),
    ];
    assert_eq!(rate(odd.concat()), (2, 4, 191.0));
}
