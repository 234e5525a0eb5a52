//! Nothing lost.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::client::{Server, command, eventually, play};

const SAMPLE: &str = include_str!("../fixtures/game-v1.game");
const SAMPLE_ID: &str = "00000000000000a1";

#[test]
fn a_game_goes_on_after_a_kill_and_nobody_pays_for_the_downtime() {
    let mut server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({ "tc": "3600+1", "variant": "chess960" }));
    let mut players = server.seat(&id, &tokens);
    play(&mut players, "e4 e5");
    let blacks_time = players[0].state["clock"]["black"].clone();
    play(&mut players, "h3");
    let before = players[0].state.clone();
    players[0].send(json!({ "type": "offer", "offer": "draw" }));
    players[0].until(|state| !state["offer"].is_null());
    server.kill();
    std::thread::sleep(Duration::from_millis(200));
    server.restart(&[]);

    let white = server.enter(&id, &tokens[0]);
    let clock = json!({
        "white": before["clock"]["white"], "black": blacks_time, "running": null, "paused": true,
    });
    assert_eq!((&white.state["clock"], &white.state["position"]), (&clock, &before["position"]));
    assert_eq!(white.state["offer"]["by"], "white");
    let mut players = [white, server.enter(&id, &tokens[1])];
    assert_eq!(players[1].state["clock"]["running"], "black");
    play(&mut players, "h6");
}

#[test]
fn the_engine_makes_the_move_that_it_owed_at_the_kill() {
    let mut server = Server::start(&[]);
    let ticket =
        server.post("/api/games", json!({ "opponent": "engine", "color": "black", "level": 0 }));
    let id = ticket["id"].as_str().unwrap();
    server.kill();
    let text = fs::read_to_string(server.file(id)).unwrap();
    fs::write(server.file(id), text.split_inclusive('\n').take(2).collect::<String>()).unwrap();
    server.restart(&[]);
    assert_eq!(server.enter(id, &ticket["token"]).until_ply(1)["turn"], "black");
}

#[test]
fn a_claimed_draw_and_a_fallen_flag_outlast_a_restart() {
    let mut server = Server::start(&[]);
    let (repeated, tokens) = server.pair(json!({}));
    play(&mut server.seat(&repeated, &tokens), &"Nf3 Nf6 Ng1 Ng8 ".repeat(2));
    let (late, tokens) = server.pair(json!({ "tc": "0.5" }));
    let mut players = server.seat(&late, &tokens);
    play(&mut players, "e4 e5");
    players[0].outcome();
    server.restart(&[]);
    assert_eq!(server.enter(&repeated, &Value::Null).outcome(), "Draw by threefold repetition");
    assert_eq!(server.enter(&late, &Value::Null).outcome(), "Black wins on time");
}

#[test]
fn a_torn_last_record_is_dropped_and_the_game_goes_on() {
    let mut server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({}));
    play(&mut server.seat(&id, &tokens), "e4 e5 Nf3");
    server.kill();
    let bytes = fs::read(server.file(&id)).unwrap();
    fs::write(server.file(&id), [&bytes[..bytes.len() - 9], &[0; 500]].concat()).unwrap();
    server.restart(&[]);
    play(&mut server.seat(&id, &tokens), "f4 d5");
    server.restart(&[]);
    assert_eq!(server.enter(&id, &Value::Null).state["moves"], json!(["e4", "e5", "f4", "d5"]));
}

#[test]
fn version_1_opens_even_after_an_editor_has_saved_it() {
    let server = Server::start(&[]);
    let edited = format!("\u{feff}{}\r\n", SAMPLE.replace('\n', " \r\n\r\n"));
    for (index, text) in [SAMPLE, &edited, &SAMPLE.replace('\n', "\r")].iter().enumerate() {
        let id = format!("{index:016x}");
        fs::write(server.file(&id), text).unwrap();
        let mut black = server.enter(&id, &json!("3".repeat(32)));
        assert_eq!(black.outcome(), "White wins by resignation");
        assert_eq!(black.state["moves"], json!(["e4", "e5", "Nf3"]));
        assert_eq!(black.state["clock"]["black"], 3_400_000);
        assert_eq!(black.state["players"]["white"]["name"], "Zoë");
    }
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_alone() {
    let server = Server::start(&[]);
    let without_e5: String = SAMPLE.split_inclusive('\n').filter(|l| !l.contains("e7e5")).collect();
    for (text, words) in [
        (SAMPLE.replace("e7e5", "e7e6").replace('\n', "\r\n"), "line 5 is damaged"),
        (SAMPLE.replace("resignation", "agreement"), "line 13 is damaged"),
        (format!("{SAMPLE}My note"), "line 14 is damaged"),
        (without_e5, "line 5: d1h5 is illegal"),
        (SAMPLE.replace("tabiya-game 1", "tabiya-game 2"), "version 2"),
        (String::new(), "does not begin with"),
    ] {
        fs::write(server.file(SAMPLE_ID), &text).unwrap();
        let refusal = server.hello(SAMPLE_ID, &Value::Null).refusal();
        assert!(refusal["message"].as_str().unwrap().contains(words), "{refusal}");
        assert_eq!(fs::read_to_string(server.file(SAMPLE_ID)).unwrap(), text);
    }
}

#[test]
fn a_game_of_a_custom_variant_needs_no_variant_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("variants.ini");
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RZBQKBZR w KQkq - 0 1";
    fs::write(&file, format!("[zoo:chess]\ncustomPiece1 = z:Z\nstartFen = {start}\n")).unwrap();
    let flags = ["--variant-file", file.to_str().unwrap()];
    let mut server = Server::start(&flags);
    let (id, tokens) = server.pair(json!({ "variant": "zoo" }));
    play(&mut server.seat(&id, &tokens), "b1d4");

    server.restart(&[]);
    let state = server.enter(&id, &tokens[0]).state;
    assert_eq!((&state["moves"], &state["custom"]), (&json!(["Zd4"]), &json!("z")));
    assert_eq!(variant(&server, &id)["pieces"][0]["letter"], "z");
}

fn variant(server: &Server, id: &str) -> Value {
    serde_json::from_str(&server.get(&format!("/api/games/{id}/variant"))).unwrap()
}

#[test]
fn a_game_keeps_its_rules_when_the_variant_file_changes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("variants.ini");
    fs::write(&file, "[base:chess]\n[mine:base]\n").unwrap();
    let flags = ["--variant-file", file.to_str().unwrap()];
    let mut server = Server::start(&flags);
    let games = ["mine", "kingofthehill"].map(|name| {
        let (id, tokens) = server.pair(json!({ "variant": name }));
        play(&mut server.seat(&id, &tokens), "f3 e5 g4 Qh4");
        assert_eq!(variant(&server, &id)["offered"], true);
        id
    });
    let edited = "[base:chess]\ncheckmateValue = win\n[mine:base]\n[kingofthehill:base]\n";
    fs::write(&file, edited).unwrap();
    server.restart(&flags);
    for id in games {
        assert_eq!(server.enter(&id, &Value::Null).state["outcome"]["result"], "0-1");
        assert_eq!(variant(&server, &id)["offered"], false);
        assert_eq!(
            server.hello(&id, &Value::Null).find(|_| true)["variant"],
            variant(&server, &id)
        );
    }
}

#[test]
fn a_game_without_stored_rules_waits_for_its_variant_file() {
    let mut server = Server::start(&[]);
    let start = SAMPLE.lines().nth(1).unwrap();
    let json = start[9..].replace("chess", "zoo");
    let renamed = format!("{:08x} {json}", crc32fast::hash(json.as_bytes()));
    fs::write(server.file(SAMPLE_ID), SAMPLE.replace(start, &renamed)).unwrap();
    let refusal = server.hello(SAMPLE_ID, &Value::Null).refusal();
    let message = refusal["message"].as_str().unwrap();
    assert!(message.contains("'zoo'") && message.contains("--variant-file"), "{refusal}");

    let file = server.data.path().join("variants.ini");
    fs::write(&file, "[zoo:chess]\n").unwrap();
    server.restart(&["--variant-file", file.to_str().unwrap()]);
    assert_eq!(server.enter(SAMPLE_ID, &Value::Null).outcome(), "White wins by resignation");
}

#[test]
fn an_idle_game_leaves_memory_and_its_clock_runs_on() {
    let server = Server::start(&["--idle", "0"]);
    let (id, tokens) = server.pair(json!({ "tc": "3600" }));
    play(&mut server.seat(&id, &tokens), "e4 e5");
    eventually(|| fs::read_to_string(server.file(&id)).unwrap().contains("idle"));
    let left = Instant::now();
    std::thread::sleep(Duration::from_millis(300));
    let away = left.elapsed().as_millis() as u64;
    let clock = server.enter(&id, &Value::Null).state["clock"].clone();
    assert_eq!(clock["running"], "white");
    assert!(clock["white"].as_u64().unwrap() <= 3_600_002 - away, "{clock}");
}

#[test]
fn a_game_that_cannot_be_stored_is_refused() {
    let server = Server::start(&[]);
    // Windows keeps a folder that has an open file.
    if fs::remove_dir_all(server.data.path()).is_ok() {
        assert_eq!(server.post("/api/games", json!({ "opponent": "friend" }))["code"], "storage");
    }
}

#[cfg(unix)]
#[test]
fn a_move_that_does_not_fit_on_the_disk_is_refused_and_not_played() {
    let mut server = Server::start(&[]);
    let (id, tokens) = server.pair(json!({ "tc": "3600" }));
    let (plain, mut cramped) = (command(&server.data), std::process::Command::new("sh"));
    cramped.args(["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$@""#, "sh"]);
    cramped.arg(plain.get_program()).args(plain.get_args());
    server.restart_as(&mut cramped);

    let mut players = server.seat(&id, &tokens);
    let moves: Vec<_> = ('a'..='h').flat_map(|f| [format!("{f}3"), format!("{f}6")]).collect();
    let refused = (0..moves.len()).find(|&ply| {
        players[ply % 2].send_move(&moves[ply]);
        let settled = |told: &Value| told["code"] == "storage" || !told["moves"][ply].is_null();
        players[ply % 2].find(settled)["code"] == "storage"
    });
    let (played, rest) = moves.split_at(refused.unwrap());
    assert_eq!(server.enter(&id, &Value::Null).state["moves"], json!(played));
    server.restart(&[]);
    play(&mut server.seat(&id, &tokens), &rest.join(" "));
}

#[test]
fn two_servers_cannot_share_a_folder() {
    let server = Server::start(&[]);
    let mut second = assert_cmd::Command::from_std(command(&server.data));
    let output = second.timeout(Duration::from_secs(60)).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("another server is using it"));
}
