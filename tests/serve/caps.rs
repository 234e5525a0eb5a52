//! Each cap, and that a game goes on beside whoever met it.

use std::fs;

use serde_json::{Value, json};
use tungstenite::Message;

use crate::client::{Server, eventually, play};

#[test]
fn a_message_has_at_most_4096_bytes() {
    let server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    let [mut white, mut black] = server.seat(&id, &tokens);
    let padded = |text, length| {
        Message::text(format!("{:length$}", json!({ "type": "move", "move": text }).to_string()))
    };
    white.socket.send(padded("e4", 4096)).unwrap();
    black.until_ply(1);
    black.socket.send(padded("e5", 4097)).unwrap();
    assert_eq!(black.refusal()["code"], "too-large");
    assert!(black.socket.read().unwrap().is_close());
    assert_eq!(server.enter(&id, &tokens[1]).state["moves"], json!(["e4"]));
    let terms = json!({ "opponent": "friend", "name": " ".repeat(4096) });
    assert_eq!(server.post("/api/games", terms)["code"], "too-large");
}

#[test]
fn a_flood_of_messages_ends_its_connection_only() {
    let server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    let (mut players, mut flooder) = (server.seat(&id, &tokens), server.enter(&id, &Value::Null));
    for _ in 0..500 {
        flooder.socket.write(Message::Pong(Default::default())).unwrap();
    }
    flooder.socket.flush().unwrap();
    assert_eq!(flooder.refusal()["code"], "too-fast");
    assert!(flooder.socket.read().unwrap().is_close());
    play(&mut players, "e4 e5");
}

#[test]
fn open_games_are_capped_and_an_idle_one_makes_room() {
    let server = Server::start(&["--max-games", "2", "--idle", "0"]);
    let create = || server.post("/api/games", json!({ "opponent": "friend" }));
    let open = |_| {
        let mut ticket = Value::Null;
        eventually(|| {
            ticket = create();
            ticket["id"].is_string()
        });
        server.enter(ticket["id"].as_str().unwrap(), &ticket["token"])
    };
    let [_kept, closed] = [0, 1].map(open);
    let refusal = create();
    assert_eq!(refusal["code"], "too-many-games");
    assert!(refusal["message"].as_str().unwrap().contains("limit of 2 open games"));
    drop(closed);
    assert_eq!(open(2).state["moves"], json!([]));
}

#[test]
fn a_busy_engine_takes_no_new_game_but_people_still_play() {
    let server = Server::start(&["--threads", "1"]);
    let (id, tokens) = server.pair(json!({}));
    let terms = json!({ "opponent": "engine", "color": "black" });
    let mut answers = (0..200).map(|_| server.post("/api/games", terms.clone()));
    let admitted = answers.position(|answer| answer["code"] == "engine-busy");
    assert!(admitted >= Some(8), "{admitted:?}");
    play(&mut server.seat(&id, &tokens), "e4 e5");
}

#[test]
fn watchers_are_capped_and_never_take_a_players_place() {
    let server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    let _watchers: Vec<_> = (0..64).map(|_| server.enter(&id, &Value::Null)).collect();
    assert_eq!(server.hello(&id, &Value::Null).refusal()["code"], "too-many-connections");
    let mut players = server.seat(&id, &tokens);
    let _tabs: Vec<_> = (1..8).map(|_| server.enter(&id, &tokens[0])).collect();
    assert_eq!(server.hello(&id, &tokens[0]).refusal()["code"], "too-many-connections");
    play(&mut players, "e4 e5");
}

#[test]
fn offers_are_capped_and_moves_go_on() {
    let mut server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    let [mut white, mut black] = server.seat(&id, &tokens);
    white.send(json!({ "type": "offer", "offer": "draw" }));
    black.until(|state| !state["offer"].is_null());
    black.send(json!({ "type": "decline", "offer": "draw" }));
    black.until(|state| state["offer"].is_null());
    server.kill();
    let text = fs::read_to_string(server.file(&id)).unwrap();
    let exchange: String = text.split_inclusive('\n').skip(3).collect();
    fs::write(server.file(&id), text + &exchange.repeat(499)).unwrap();
    server.restart(&[]);
    let mut players = server.seat(&id, &tokens);
    assert_eq!(players[0].refused(json!({ "type": "offer", "offer": "draw" })), "too-many-offers");
    play(&mut players, "e4");
}

#[test]
fn a_client_that_never_reads_holds_up_nobody() {
    let server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    // A name that no request could set makes each state 256 KiB, so that buffers soon fill.
    let join = json!({ "event": "join", "side": "black", "name": "x".repeat(1 << 18), "token": tokens[1] });
    let line = format!("{:08x} {join}\n", crc32fast::hash(join.to_string().as_bytes()));
    let text = fs::read_to_string(server.file(&id)).unwrap() + &line;
    let id = "00000000000000a1";
    fs::write(server.file(id), text).unwrap();

    let _deaf = server.enter(id, &Value::Null);
    let mut players = server.seat(id, &tokens);
    for ranks in [[3, 6], [4, 5]] {
        for file in 'a'..='h' {
            play(&mut players, &format!("{file}{} {file}{}", ranks[0], ranks[1]));
        }
    }
    assert_eq!(players[0].state["moves"][31], "h5");
}
