//! Nobody in the wrong seat.

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;

use crate::client::{Server, play};

#[test]
fn it_listens_on_loopback_and_serves_its_own_page() {
    let server = Server::start(&[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.get("/").contains("/assets/app.js"));
    assert!(server.get("/assets/app.js").contains("import"));
    assert!(server.get("/assets/missing.js").contains("no-such-route"));
}

#[test]
fn a_wrong_token_gets_no_seat() {
    let server = Server::start(&[]);
    let ((id, tokens), (_, other_game)) = (server.pair(json!({})), server.pair(json!({})));
    let prefix = json!(tokens[0].as_str().unwrap()[..31]);
    for token in [&other_game[0], &prefix, &json!(""), &json!(id)] {
        assert_eq!(server.hello(&id, token).refusal()["code"], "wrong-token");
    }
    for id in ["0123456789abcdef", "lock", "..%2Flock"] {
        assert_eq!(server.hello(id, &tokens[0]).refusal()["code"], "no-such-game");
    }
    assert_eq!(server.hello(&id, &tokens[1]).find(|_| true)["side"], "black");
}

#[test]
fn an_invitation_seats_one_person_and_is_no_token() {
    let server = Server::start(&[]);
    let host = server.post("/api/games", json!({ "opponent": "friend" }));
    let id = host["id"].as_str().unwrap();
    let join =
        |token| server.post(&format!("/api/games/{id}/join"), json!({ "invitation": token }));
    let mut white = server.enter(id, &host["token"]);
    assert_eq!(white.refused(json!({ "type": "move", "move": "e4" })), "not-started");
    assert_eq!(join(&host["token"])["code"], "wrong-invitation");
    assert_eq!(join(&host["invitation"])["side"], "black");
    assert_eq!(join(&host["invitation"])["code"], "wrong-invitation");
    assert_eq!(server.hello(id, &host["invitation"]).refusal()["code"], "wrong-token");
}

#[test]
fn a_watcher_sees_the_game_but_no_token_and_cannot_play() {
    let server = Server::start(&[]);
    let host = server.post("/api/games", json!({ "opponent": "friend" }));
    let id = host["id"].as_str().unwrap();
    let mut watcher = server.enter(id, &Value::Null);
    let mut seen = watcher.state.to_string() + &server.get(&format!("/api/games/{id}/pgn"));
    let guest = json!({ "invitation": host["invitation"] });
    let guest = server.post(&format!("/api/games/{id}/join"), guest);
    play(&mut server.seat(id, &[host["token"].clone(), guest["token"].clone()]), "e4");
    seen += &watcher.until_ply(1).to_string();
    seen += &server.get(&format!("/api/games/{id}/pgn"));
    for secret in [&host["token"], &host["invitation"], &guest["token"]] {
        assert!(!seen.contains(secret.as_str().unwrap()));
    }
    assert_eq!(watcher.refused(json!({ "type": "move", "move": "e5" })), "watching");
    assert_eq!(watcher.refused(json!({ "type": "resign" })), "watching");
}

#[test]
fn host_and_origin_are_checked() {
    let server = Server::start(&["--allow-host", "chess.test"]);
    for (headers, status) in [
        ("Host: localhost:1", 200),
        ("Host: [::1]:1", 200),
        ("Host: Chess.test\r\nOrigin: https://chess.test", 200),
        ("Host: other.test", 403),
        ("Host: localhost.other.test", 403),
        ("Accept: */*", 403),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("Host: localhost:1\r\nOrigin: null", 403),
    ] {
        assert_eq!(server.http("GET /api/variants", headers, "").0, status, "{headers}");
    }
    let (id, _) = server.pair(json!({}));
    let address = format!("ws://{}/api/games/{id}/socket", server.address);
    let mut request = address.into_client_request().unwrap();
    request.headers_mut().insert("Origin", "http://other.test".parse().unwrap());
    let error = tungstenite::client(request, server.stream()).unwrap_err();
    assert!(error.to_string().contains("403"), "{error}");
}

#[test]
fn both_who_ask_for_a_rematch_get_the_same_game_also_after_a_restart() {
    let mut server = Server::start(&[]);
    let (id, tokens) =
        server.pair(json!({ "tc": "300+2", "variant": "kingofthehill", "name": "Ann" }));
    let ask = |server: &Server, token: &Value| {
        server.post(&format!("/api/games/{id}/rematch"), json!({ "token": token }))
    };
    assert_eq!(ask(&server, &tokens[0])["code"], "bad-offer");
    let [mut white, mut black] = server.seat(&id, &tokens);
    white.send(json!({ "type": "resign" }));
    black.outcome();
    assert_eq!(ask(&server, &json!("0"))["code"], "wrong-token");
    let first = ask(&server, &tokens[0]);
    black.until(|state| state["rematch"] == "white");

    server.restart(&[]);
    let second = ask(&server, &tokens[1]);
    assert_eq!(ask(&server, &tokens[0]), first);
    assert_eq!(
        json!([first["side"], second["side"], second["id"]]),
        json!(["black", "white", first["id"]])
    );
    let state = server.enter(first["id"].as_str().unwrap(), &second["token"]).state;
    assert_eq!(
        json!([state["variant"], state["tc"], state["players"]["black"]["name"], state["outcome"]]),
        json!(["kingofthehill", "300+2", "Ann", null])
    );
    let row: Value = serde_json::from_str(&server.get(&format!("/api/games/{id}"))).unwrap();
    assert_eq!([&row["title"], &row["outcome"]["result"]], ["King of the Hill", "0-1"]);
}

#[test]
fn a_guest_who_draws_the_token_can_ask_again() {
    let server = Server::start(&[]);
    let host = server.post("/api/games", json!({ "opponent": "friend" }));
    let join = |token: String| {
        let route = format!("/api/games/{}/join", host["id"].as_str().unwrap());
        server.post(&route, json!({ "invitation": host["invitation"], "token": token }))
    };
    assert_eq!(join("1".into())["code"], "bad-request");
    let ticket = join("a".repeat(32));
    assert_eq!(ticket["side"], "black");
    assert_eq!(join("a".repeat(32)), ticket);
    assert_eq!(join("b".repeat(32))["code"], "wrong-invitation");
}
