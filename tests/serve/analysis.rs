//! The analysis board's routes and socket.

use serde_json::{Value, json};
use tabiya::pgn::Record;

use crate::client::{Client, Server, eventually};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn request(kind: &str, id: u64, moves: &str) -> Value {
    let moves: Vec<_> = moves.split_whitespace().collect();
    json!({ "type": kind, "id": id, "variant": "chess", "fen": START, "moves": moves })
}

fn answer(client: &mut Client, request: Value, kind: &str) -> Value {
    let id = request["id"].clone();
    client.send(request);
    client.find(|message| message["id"] == id && message["type"] == kind)
}

fn import(server: &Server, query: &str, text: impl AsRef<[u8]>) -> Value {
    let request = format!("POST /api/analysis/import{query}");
    serde_json::from_str(&server.http(&request, "Host: localhost", text).1).unwrap()
}

fn export(server: &Server, tree: &Value) -> (u16, String) {
    let headers = "Host: localhost\r\nContent-Type: application/json";
    server.http("POST /api/analysis/export", headers, tree.to_string())
}

#[test]
fn a_game_comes_back_from_the_page_s_tree_as_it_went_in() {
    let server = Server::start(&[]);
    for text in [
        "[White \"A \\\"B\\\" <c>\"]\n[Opening \"x\"]\n{Hi} 1. e4! {[%clk 0:01:00] Hm} ({Or} 1. d4 -- 2. c4 (2. Nf3)) e5 1-0",
        "[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/8/5KR1 w K - 0 9\"]\n9. O-O (9. Kf2) *",
    ] {
        let tree = &import(&server, "", text)["tree"];
        assert_eq!(export(&server, tree), (200, text.parse::<Record>().unwrap().to_string()));
    }
}

#[test]
fn an_import_takes_archives_and_asks_for_a_code_page() {
    let server = Server::start(&[]);
    let zip = |bytes: &[u8]| {
        let mut zip = zip::ZipWriter::new_stream(Vec::new());
        zip.start_file("a.pgn", zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let games = b"1. d4 *\n[White \"Dvo\xf8\xe1k\"]\n1. e4 *";
    for file in [games.to_vec(), zip(games)] {
        let refusal = import(&server, "", &file);
        assert_eq!(refusal["code"], "wrong-encoding");
        assert_eq!(refusal["message"], "line 2: the text is not UTF-8; choose the file's encoding");
        let tree = &import(&server, "?encoding=windows-1250&game=2", &file)["tree"];
        assert_eq!(tree["tags"][0], json!(["White", "Dvořák"]));
    }
    assert_eq!(import(&server, "?encoding=klingon", games)["code"], "bad-request");
    // Zstandard with a window of 2 GiB, and blocks that each stand for 128 KiB of spaces.
    let bomb = [&b"\x28\xb5\x2f\xfd\0\xa8"[..], &b"\x02\0\x10 ".repeat(1000)].concat();
    let message = &import(&server, "", bomb)["message"];
    assert_eq!(message, "the archive unpacks to more than the limit of 32 MiB");
}

#[test]
fn an_import_names_a_castling_right_that_it_drops() {
    let tree = &import(&Server::start(&[]), "", "4k3/8/8/8/8/8/8/4K2R w KQ - 0 1")["tree"];
    assert!(tree["comments"][0].as_str().unwrap().contains("castling 'Q' is dropped"), "{tree}");
}

#[test]
fn an_export_keeps_only_tags_that_agree_with_its_start_and_only_so_many() {
    let server = Server::start(&[]);
    let with = |tags: Value| {
        export(&server, &json!({ "variant": "chess", "fen": START, "tags": tags, "nodes": [] }))
    };
    assert!(with(json!([["Variant", "Standard"]])).1.contains("[Variant \"Standard\"]"));
    for tag in [["Variant", "atomic"], ["variant", "go"], ["FEN", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]]
    {
        assert_eq!(with(json!([["White", "A"], tag])), with(json!([["White", "A"]])));
    }
    let (status, refusal) = with(json!(vec![["White", "A"]; 2001]));
    assert!(status == 400 && refusal.contains("tags in an analysis"), "{refusal}");
}

#[test]
fn the_stored_analysis_of_version_1_exports_whole() {
    let stored = serde_json::from_str(include_str!("../fixtures/analysis-v1.json")).unwrap();
    let pgn =
        export(&Server::start(&[]), &stored).1.split_whitespace().collect::<Vec<_>>().join(" ");
    let moves = "2. g4 $6 { Too bold. } { [%eval #-1] } { Tabiya's review: Blunder. e4 was best. g4 \
                 allows mate with Qh4#. The ?! came with the game. [%review 06144bb2] } ( 2. e4 ) \
                 2... Qh4# 0-1";
    assert!(pgn.ends_with(moves), "{pgn}");
}

#[test]
fn an_import_lists_several_games_and_names_what_it_cannot_read() {
    let server = Server::start(&[]);
    let games = "[White \"A\"]\n1. e4 *\n\n[White \"B\"]\n1. e5 *\n\n[White \"C\"]\n1. d4 d5 1-0";
    let list = import(&server, "", games)["games"].take();
    assert_eq!(list[2], json!({ "tags": [["White", "C"]], "result": "1-0", "plies": 2 }));
    assert!(list[1]["error"].as_str().unwrap().contains("line 5"));
    assert_eq!(import(&server, "?game=3", games)["tree"]["nodes"][1]["san"], "d5");
    assert_eq!(import(&server, "", " 4k3/8/8/8/8/8/8/4K2R b K - 0 7\r\n")["tree"]["ply"], 13);
    assert_eq!(import(&server, "?variant=amazon", "")["tree"]["variant"], "amazon");
    for (query, text, words) in [
        ("?game=4", games, "no game 4"),
        ("?game=2", games, "1. e5"),
        ("", "Dear Sir", "neither a FEN nor PGN"),
        ("", "8/8/8/8/8/8/8/8 w - -", "0 kings"),
        ("?variant=go", "", "no variant 'go'"),
    ] {
        let refusal = import(&server, query, text);
        assert!(refusal["message"].as_str().unwrap().contains(words), "{refusal}");
    }
    let orphan =
        json!({ "variant": "chess", "fen": START, "nodes": [{ "parent": 0, "move": "e2e4" }] });
    assert_eq!(export(&server, &orphan).0, 400);
}

#[test]
fn a_position_comes_with_its_legal_moves_and_outcome() {
    let server = Server::start(&[]);
    let mut step = request("", 0, "f2f3 e7e5 g2g4");
    assert_eq!(
        server.post("/api/analysis/position", step.clone())["legal"].as_array().unwrap().len(),
        30
    );
    step["move"] = "Qh4".into();
    let mate = server.post("/api/analysis/position", step.clone());
    assert_eq!(mate["played"], json!({ "move": "d8h4", "san": "Qh4#", "squares": ["d8", "h4"] }));
    assert_eq!(json!([mate["outcome"]["result"], mate["position"]["check"]]), json!(["0-1", "e1"]));
    step["move"] = "Ke6".into();
    assert_eq!(server.post("/api/analysis/position", step)["code"], "illegal-move");
}

#[test]
fn an_explosion_counts_as_captures_and_a_castling_arrow_plays_castling() {
    let server = Server::start(&[]);
    let step = |variant: &str, fen: &str, text: &str| {
        server
            .post("/api/analysis/position", json!({ "variant": variant, "fen": fen, "move": text }))
    };
    let captured = |variant, fen, text| step(variant, fen, text)["position"]["captured"].take();
    let crowded = "rnbqkbnr/pppppppp/8/3N4/8/8/PPPPPPPP/R1BQKBNR w KQkq - 0 1";
    assert_eq!(captured("atomic", crowded, "Nxc7"), json!({ "white": "pnbq", "black": "N" }));
    assert_eq!(captured("chess", crowded, "Nxc7"), json!({ "white": "p", "black": "" }));
    let passing = "4k3/2r5/8/3pP3/8/8/8/4K3 w - d6 0 2";
    assert_eq!(captured("atomic", passing, "exd6"), json!({ "white": "pr", "black": "P" }));
    assert_eq!(captured("chess", passing, "exd6"), json!({ "white": "p", "black": "" }));
    let arrow = |variant, fen| step(variant, fen, "O-O")["played"]["squares"].take();
    assert_eq!(arrow("chess960", "4k3/8/8/8/8/8/8/5K1R w H - 0 1"), json!(["f1", "h1"]));
    assert_eq!(arrow("chess", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"), json!(["e1", "g1"]));
}

#[test]
fn the_longest_line_of_a_tree_has_a_position() {
    let server = Server::start(&[]);
    let mut line = request("", 0, &"g1f3 g8f6 f3g1 f6g8 ".repeat(5000));
    let fen = server.post("/api/analysis/position", line.clone())["position"]["fen"].take();
    assert!(fen.as_str().unwrap().ends_with(" 10001"), "{fen}");
    line["moves"].as_array_mut().unwrap().push("e2e4".into());
    assert_eq!(server.post("/api/analysis/position", line)["code"], "too-many");
}

#[test]
fn the_engine_gives_lines_a_review_and_a_verdict_on_one_move() {
    let server = Server::start(&[]);
    let mut page = server.socket("/api/analysis/socket");
    let mut analyse = request("analyse", 1, "f2f3 e7e5 g2g4");
    analyse["lines"] = 5.into();
    page.send(analyse.clone());
    let live = page.find(|message| message["lines"][4].is_object());
    assert_eq!(json!([live["lines"][0]["score"], live["wdl"]]), json!(["-M1", [0, 0, 1000]]));

    let review = answer(&mut page, request("review", 2, "f2f3 e7e5 g2g4 d8h4"), "review");
    assert_eq!(review["moves"][2]["fault"]["reason"], "g4 allows mate with Qh4#.");
    assert_eq!(
        json!([review["white"]["blunders"], review["moves"][3]["score"]]),
        json!([1, "0-1"])
    );
    let verdict = answer(&mut page, request("judge", 3, "f2f3 e7e5 g2g4 d8h4"), "review");
    assert_eq!(verdict["moves"], json!([review["moves"][3]]));

    analyse["lines"] = 6.into();
    assert_eq!(page.refused(analyse), "too-many");
    assert_eq!(page.refused(request("judge", 4, "")), "bad-request");
    assert_eq!(page.refused(request("review", 5, &"g1f3 g8f6 f3g1 f6g8 ".repeat(251))), "too-many");
}

#[test]
fn pages_take_turns_are_capped_and_hold_up_no_game() {
    let server = Server::start(&["--threads", "1", "--analysis-threads", "1"]);
    let greeting = |page: &mut Client| page.find(|_| true);
    let mut pages: Vec<_> = (0..16).map(|_| server.socket("/api/analysis/socket")).collect();
    pages.iter_mut().for_each(|page| assert_eq!(greeting(page)["type"], "welcome"));
    assert_eq!(server.socket("/api/analysis/socket").refusal()["code"], "analysis-busy");

    for page in &mut pages[..2] {
        assert_eq!(answer(page, request("analyse", 1, ""), "lines")["done"], false);
    }
    let ticket =
        server.post("/api/games", json!({ "opponent": "engine", "level": 0, "color": "black" }));
    server.enter(ticket["id"].as_str().unwrap(), &ticket["token"]).until_ply(1);

    // A page's place is free only once its search has stopped.
    pages.remove(1);
    eventually(|| greeting(&mut server.socket("/api/analysis/socket"))["type"] == "welcome");
}

#[test]
#[cfg(feature = "syzygy")]
#[ignore = "it needs Syzygy tables in TABIYA_SYZYGY"]
fn syzygy_results_heed_the_fifty_move_count() {
    let server = Server::start(&["--syzygy", &std::env::var("TABIYA_SYZYGY").unwrap()]);
    let mut page = server.socket("/api/analysis/socket");
    for (clock, expected) in [
        (0, "White wins"),
        (78, "White wins, unless the fifty-move rule draws"),
        (90, "Draw by the fifty-move rule"),
    ] {
        let mut analyse = request("analyse", clock, "");
        analyse["fen"] = format!("8/k7/8/5B2/1K4N1/8/8/8 w - - {clock} 1").into();
        let tables = answer(&mut page, analyse, "lines")["tablebase"].take();
        assert_eq!([&tables["result"], &tables["moves"][0]["result"]], [expected; 2]);
    }
}
