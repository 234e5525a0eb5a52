//! Reports on the games of a file.

use serde_json::{Value, json};

use crate::client::{Server, eventually};

const GAMES: &str = "[White \"Bo\"] [Black \"Al\"] 1. e4 d5 2. Qg4 a6 *\n\n\
                     [White \"Bo\"] [Black \"Al\"] 1. e5 *\n\n[White \"Cy\"] 1. d4 *";

fn route(id: u32) -> String {
    format!("/api/reports/{id:032x}")
}

fn start(server: &Server, id: u32, player: &str, games: &str) -> Value {
    let request = format!("PUT {}?player={player}", route(id));
    serde_json::from_str(&server.http(&request, "Host: localhost", games).1).unwrap()
}

fn progress(server: &Server, id: u32) -> Value {
    serde_json::from_str(&server.get(&route(id))).unwrap()
}

fn finished(server: &Server, id: u32) -> Value {
    eventually(|| progress(server, id)["puzzles"].is_array());
    progress(server, id)
}

#[test]
fn a_report_has_the_players_sound_games_and_keeps_their_reviews() {
    let server = Server::start(&[]);
    assert_eq!(start(&server, 1, "al", GAMES), json!({}));
    let report = finished(&server, 1);
    let puzzle = &report["puzzles"][0];
    assert_eq!(
        json!([
            report["games"],
            report["reviewed"],
            puzzle["played"]["san"],
            puzzle["best"]["move"]
        ]),
        json!([1, 1, "a6", "c8g4"])
    );
    assert!(server.get(&format!("{}/page", route(1))).contains("Missed: hanging piece (1)"));
    start(&server, 2, "Bo", GAMES);
    finished(&server, 2);
    let reviews = std::fs::read_to_string(server.data.path().join("tabiya.reviews")).unwrap();
    assert_eq!(reviews.lines().count(), 2);
    assert!(
        start(&server, 3, "Di", GAMES)["message"].as_str().unwrap().contains("no game of 'Di'")
    );
}

#[test]
fn one_report_is_made_at_a_time_and_it_can_be_stopped() {
    let server = Server::start(&[]);
    let dance = "Nf3 Nf6 Ng1 Ng8 ";
    let game = |times| format!("[White \"Al\"] 1. {} e4 e5 d4 d5 c4 c5 *\n\n", dance.repeat(times));
    let many: String = (0..200).map(game).collect();
    assert_eq!(start(&server, 1, "Al", &many), json!({}));
    assert_eq!(start(&server, 2, "Al", GAMES)["code"], "report-busy");
    server.call(&format!("DELETE {}", route(1)), json!({}));
    assert_eq!(progress(&server, 1)["code"], "no-such-report");
    assert_eq!(start(&server, 2, "Al", GAMES), json!({}));
}
