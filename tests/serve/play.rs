//! Games, offers and clocks.

use serde_json::{Value, json};
use tabiya::pgn::Reader;

use crate::client::{Client, Server, play};

fn two_players(terms: Value) -> (Server, String, [Client; 2]) {
    let server = Server::start(&[]);
    let (id, tokens) = server.pair(terms);
    let players = server.seat(&id, &tokens);
    (server, id, players)
}

fn offer(verb: &str, what: &str) -> Value {
    json!({ "type": verb, "offer": what })
}

#[test]
fn a_game_ends_in_mate_and_its_pgn_reads_back_with_the_name_as_text() {
    let name = r#"<b>Zoë"] \ {1-0}"#;
    let (server, id, mut players) = two_players(json!({ "name": name, "tc": "3600+1" }));
    play(&mut players, "e4 a6 e4e5 d5 exd6 a5 dxc7 a4 c7b8n Rxb8 Bc4 a3 Nf3 axb2");
    let legal = players[0].state["legal"].as_array().unwrap();
    assert!(legal.contains(&"e1g1".into()) && legal.contains(&"e1h1".into()));
    play(&mut players, "O-O h6 Ne5 bxa1=R Bxf7");
    assert_eq!(players[1].outcome(), "White wins by checkmate");
    let position = &players[1].state["position"];
    assert_eq!((&position["check"], &position["last"]), (&json!("e8"), &json!(["c4", "f7"])));
    assert_eq!(position["captured"], json!({ "white": "pppn", "black": "PNR" }));

    let positions = server.get(&format!("/api/games/{id}/positions"));
    let positions: Vec<Value> = serde_json::from_str(&positions).unwrap();
    assert_eq!((positions.len(), &positions[19]), (20, position));
    assert_eq!(positions[15]["last"], json!(["e1", "g1"]));

    let text = server.get(&format!("/api/games/{id}/pgn"));
    let record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    assert_eq!((record.tag("White"), record.result()), (Some(name), "1-0"));
    assert_eq!(record.main_line().plies().iter().filter_map(|ply| ply.clock()).count(), 19);
    assert_eq!(players[1].refused(json!({ "type": "resign" })), "game-over");
}

#[test]
fn a_bad_move_or_message_is_refused_and_changes_nothing() {
    let (_server, _, mut players) = two_players(json!({}));
    assert_eq!(players[1].refused(json!({ "type": "move", "move": "e2e4" })), "out-of-turn");
    assert_eq!(players[1].refused(json!({ "type": "move", "move": "e7e5" })), "out-of-turn");
    for text in ["e2e5", "Ke2", "", "0000", "--", "é2é4"] {
        assert_eq!(players[0].refused(json!({ "type": "move", "move": text })), "illegal-move");
    }
    assert_eq!(players[0].refused(json!({ "type": "move", "move": "e4", "ply": 2 })), "stale");
    for message in [json!([]), json!({ "type": "move" }), json!({ "type": "castle" })] {
        assert_eq!(players[0].refused(message), "bad-request");
    }
    play(&mut players, "d4");
    assert_eq!(players[1].state["moves"], json!(["d4"]));
}

#[test]
fn bad_terms_are_refused_by_name() {
    let server = Server::start(&[]);
    let long = "x".repeat(41);
    for (field, value, words) in [
        ("tc", json!("soon"), "'soon' is not a time control"),
        ("variant", json!("draughts"), "no variant 'draughts'"),
        ("level", json!(21), "0 to 20"),
        ("color", json!("green"), "green"),
        ("name", json!(long), "at most 40 characters"),
        ("colour", json!("white"), "colour"),
    ] {
        let answer = server.post("/api/games", json!({ "opponent": "engine", field: value }));
        assert!(answer["message"].as_str().unwrap().contains(words), "{answer}");
    }
}

#[test]
fn a_take_back_needs_consent() {
    let (_server, _, mut players) = two_players(json!({}));
    assert_eq!(players[0].refused(offer("offer", "take-back")), "bad-offer");
    play(&mut players, "e4 e5 Nf3");
    players[1].send(offer("offer", "take-back"));
    assert_eq!(players[1].refused(offer("accept", "take-back")), "bad-offer");
    assert_eq!(players[0].refused(offer("accept", "draw")), "bad-offer");
    players[0].send(offer("accept", "take-back"));
    assert_eq!(players[1].until_ply(1)["turn"], "black");

    players[0].send(offer("offer", "take-back"));
    players[1].until(|state| state["offer"]["by"] == "white");
    players[1].send(offer("decline", "take-back"));
    assert_eq!(players[1].until(|state| state["offer"].is_null())["moves"], json!(["e4"]));
}

#[test]
fn a_draw_offer_outlasts_its_makers_move_and_lapses_with_the_reply() {
    let (_server, _, mut players) = two_players(json!({}));
    players[0].send(offer("offer", "draw"));
    play(&mut players, "e4");
    assert_eq!(players[1].state["offer"], json!({ "by": "white", "offer": "draw" }));
    play(&mut players, "e5");
    assert_eq!(players[1].refused(offer("accept", "draw")), "bad-offer");
    players[1].send(offer("offer", "draw"));
    players[0].until(|state| state["offer"]["by"] == "black");
    players[0].send(offer("accept", "draw"));
    assert_eq!(players[1].outcome(), "Draw by agreement");
}

#[test]
fn a_player_can_resign_out_of_turn() {
    let (_server, _, mut players) = two_players(json!({}));
    players[1].send(json!({ "type": "resign" }));
    assert_eq!(players[0].outcome(), "White wins by resignation");
    assert_eq!(players[0].state["legal"], json!([]));
}

#[test]
fn the_flag_falls_with_no_word_from_anyone() {
    let (_server, _, mut players) = two_players(json!({ "tc": "0.5" }));
    play(&mut players, "e4 e5");
    assert_eq!(players[1].outcome(), "Black wins on time");
    assert_eq!(players[1].state["clock"]["white"], 0);
}

#[test]
fn the_engine_plays_every_variant_takes_back_and_declines_a_draw() {
    let server = Server::start(&[]);
    let variants: Vec<Value> = serde_json::from_str(&server.get("/api/variants")).unwrap();
    assert!(variants.iter().any(|variant| variant["custom"] != ""));
    for variant in variants.iter().map(|variant| &variant["name"]) {
        let terms =
            json!({ "opponent": "engine", "level": 0, "color": "black", "variant": variant });
        let ticket = server.post("/api/games", terms);
        let mut black = server.enter(ticket["id"].as_str().unwrap(), &ticket["token"]);
        let reply = black.until_ply(1)["legal"][0].clone();
        assert_eq!(&black.state["variant"], variant);
        black.send_move(reply.as_str().unwrap());
        if black.until_ply(3)["outcome"].is_null() {
            black.send(offer("offer", "take-back"));
            black.until_ply(1);
            assert_eq!(black.refused(offer("offer", "draw")), "declined");
        }
    }
}
