//! The analyses that the server keeps.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::client::Server;

const ID: &str = "0123456789abcdef0123456789abcdef";
const ROUTE: &str = "/api/analyses/0123456789abcdef0123456789abcdef";
const VERSION_2: &str = include_str!("../fixtures/analysis-v2.analysis");

fn import(server: &Server, pgn: &str) -> Value {
    serde_json::from_str(&server.http("POST /api/analysis/import", "Host: localhost", pgn).1)
        .unwrap()
}

fn create(server: &Server, tree: Value) -> Value {
    server.call(&format!("PUT {ROUTE}"), tree)
}

fn with_game(pgn: &str) -> Server {
    let server = Server::start(&[]);
    assert_eq!(create(&server, import(&server, pgn)["tree"].take()), json!({}));
    server
}

fn file(server: &Server) -> PathBuf {
    server.data.path().join(format!("{ID}.analysis"))
}

fn read(server: &Server, query: &str) -> Value {
    serde_json::from_str(&server.get(&format!("{ROUTE}{query}"))).unwrap()
}

fn summary(server: &Server) -> Value {
    server.post("/api/analyses/summaries", json!([ID]))[0].take()
}

fn movetext(server: &Server) -> String {
    let pgn = server.get(&format!("{ROUTE}/pgn"));
    pgn.split_once("\n\n").expect(&pgn).1.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn comment(server: &Server, node: usize, from: &[&str], to: &[&str]) -> Value {
    server.post(
        ROUTE,
        json!({ "type": "comment", "place": { "after": node }, "from": from, "to": to }),
    )
}

fn undo(server: &Server, done: &Value) -> Value {
    server.post(ROUTE, json!({ "type": "undo", "revision": done["made"] }))
}

#[test]
fn an_undo_takes_back_one_edit_and_leaves_later_ones_also_after_a_restart() {
    let mut server = with_game("1. e4 e5 (1... c5 2. Nf3) 2. Nf3 *");
    let promoted = server.post(ROUTE, json!({ "type": "promote", "node": 3 }));
    let deleted = server.post(ROUTE, json!({ "type": "delete", "node": 1 }));
    comment(&server, 0, &[], &["Theirs"]);
    assert_eq!(movetext(&server), "1. e4 { Theirs } 1... c5 2. Nf3 *");
    server.restart(&[]);
    undo(&server, &deleted);
    let demoted = undo(&server, &promoted);
    assert_eq!(movetext(&server), "1. e4 { Theirs } 1... e5 ( 1... c5 2. Nf3 ) 2. Nf3 *");
    assert_eq!(read(&server, "")["undoable"], json!([3]));
    undo(&server, &demoted);
    assert_eq!(movetext(&server), "1. e4 { Theirs } 1... c5 ( 1... e5 2. Nf3 ) 2. Nf3 *");
}

#[test]
fn edits_that_cross_lose_no_words() {
    let server = with_game("1. e4 {Old} e5 *");
    let mine = comment(&server, 0, &["Old"], &["Mine"]);
    comment(&server, 0, &["Old"], &["Theirs"]);
    assert_eq!(comment(&server, 0, &["Old"], &["Theirs"])["made"], Value::Null);
    assert_eq!(movetext(&server), "1. e4 { Mine } { Theirs } 1... e5 *");
    undo(&server, &mine);
    assert_eq!(movetext(&server), "1. e4 { Theirs } { Old } 1... e5 *");

    let line = json!({ "type": "play", "after": 0, "moves": ["e7e5", "g1f3", "b8c6"] });
    let played = server.post(ROUTE, line);
    server.post(ROUTE, json!({ "type": "delete", "node": 0 }));
    comment(&server, 2, &[], &["Late"]);
    undo(&server, &played);
    assert_eq!(movetext(&server), "1. e4 { Theirs } { Old } 1... e5 2. Nf3 { Late } *");
}

#[test]
fn a_page_is_sent_only_what_it_lacks() {
    let server = with_game("1. e4 e5 2. Nf3 *");
    assert_eq!(read(&server, "?since=0"), Value::Null);
    comment(&server, 1, &[], &["New"]);
    let nodes = read(&server, "?since=0")["nodes"].take();
    assert_eq!(json!([nodes[0]["id"], nodes[0]["comments"], nodes[1]]), json!([1, ["New"], null]));
}

#[test]
fn a_row_counts_notes_and_knows_another_copy_of_its_game() {
    let server =
        with_game("[Event \"Club\"]\n1. e4 {[%clk 0:01:00]} e5 {Good [%clk 0:01:00]} (1... c5) *");
    server.post(ROUTE, json!({ "type": "rename", "name": " Tuesday " }));
    let row = summary(&server);
    assert_eq!(
        json!([row["name"], row["tags"], row["comments"], row["variations"], row["reviewed"]]),
        json!(["Tuesday", [["Event", "Club"]], 1, 1, false])
    );
    assert_eq!(import(&server, "1. e4 e5 *")["fingerprint"], row["fingerprint"]);
    assert_ne!(import(&server, "1. e4 c5 *")["fingerprint"], row["fingerprint"]);
}

#[test]
fn both_stored_versions_open_whole() {
    let server = Server::start(&[]);
    let stored: Value = serde_json::from_str(include_str!("../fixtures/analysis-v1.json")).unwrap();
    create(&server, stored.clone());
    let mut kept = read(&server, "");
    for node in kept["nodes"].as_array_mut().unwrap() {
        node.as_object_mut().unwrap().retain(|key, _| !["id", "rank", "deleted"].contains(&&**key));
    }
    for field in ["variant", "fen", "ply", "tags", "comments", "review", "nodes"] {
        assert_eq!(kept[field], stored[field], "{field}");
    }
    assert_eq!(summary(&server)["changed"], stored["changed"]);

    server.call(&format!("DELETE {ROUTE}"), json!({}));
    assert_eq!(read(&server, "")["code"], "no-such-analysis");
    fs::write(file(&server), VERSION_2).unwrap();
    let moves = "{ Prepared. } 1. e4 { [%eval 0.30] } 1... c5 { Sharp. } ( { Or } 1... e5 ) *";
    assert_eq!(movetext(&server), moves);
    assert_eq!(
        json!([summary(&server)["name"], summary(&server)["reviewed"]]),
        json!(["Sicilian", true])
    );
}

#[test]
fn a_damaged_file_is_refused_and_left_alone() {
    let server = Server::start(&[]);
    let tree = import(&server, "1. d4 *")["tree"].take();
    for (text, words) in [
        (VERSION_2.replace("Sharp", "Blunt"), "line 5 is damaged"),
        (VERSION_2.replace("analysis 2", "analysis 3"), "version 3, not 2"),
    ] {
        fs::write(file(&server), &text).unwrap();
        assert!(summary(&server)["message"].as_str().unwrap().contains(words));
        assert_eq!(create(&server, tree.clone())["code"], "unreadable-analysis");
        assert_eq!(fs::read_to_string(file(&server)).unwrap(), text);
    }
}

#[test]
fn a_bad_edit_or_a_second_creation_changes_nothing() {
    let server = with_game("1. e4 *");
    for (edit, words) in [
        (json!({ "type": "delete", "node": 1 }), "no move 1"),
        (json!({ "type": "play", "after": 0, "moves": ["e7e5", "e4e5"] }), "e4e5 is illegal"),
        (json!({ "type": "undo", "revision": 0 }), "no revision 0"),
        (json!({ "type": "rename", "name": "x".repeat(101) }), "100 characters"),
        (json!({ "type": "review", "node": 0, "summary": {}, "verdicts": [] }), "one verdict"),
    ] {
        let refusal = server.post(ROUTE, edit);
        assert!(refusal["message"].as_str().unwrap().contains(words), "{refusal}");
    }
    create(&server, import(&server, "1. d4 *")["tree"].take());
    assert_eq!(movetext(&server), "1. e4 *");
    assert!(server.get("/api/analyses/1").contains("32 of 0-9"));
}

#[test]
fn the_size_and_the_number_of_analyses_are_capped() {
    let server = with_game("1. e4 *");
    let [one, other] = ["a", "b"].map(|letter| letter.repeat(1_000_000));
    let texts = [[&*one, &other], [&other, &one]].into_iter().cycle().take(10);
    let mut answers = texts.map(|[from, to]| comment(&server, 0, &[from], &[to])["code"].take());
    assert_eq!(answers.find(|code| !code.is_null()).unwrap(), "analysis-full");
    assert!(fs::metadata(file(&server)).unwrap().len() <= 16 << 20);
    assert!(movetext(&server).len() > 1_000_000);

    for number in 1..2000 {
        fs::write(server.data.path().join(format!("{number:032x}.analysis")), "").unwrap();
    }
    let tree = import(&server, "1. d4 *")["tree"].take();
    let another = || server.call(&format!("PUT /api/analyses/{}", "f".repeat(32)), tree.clone());
    assert_eq!(another()["code"], "too-many-analyses");
    server.call(&format!("DELETE {ROUTE}"), json!({}));
    assert_eq!(another(), json!({}));
}
