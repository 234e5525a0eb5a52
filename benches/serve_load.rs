//! Loads `tabiya serve` over loopback with 50 games and then 500, each moving once a second, and
//! times every move from its sending until the opponent has it. That includes the sync to disk.

#[allow(dead_code)]
#[path = "../tests/serve/client.rs"]
mod client;

use std::process::{Command, ExitCode};
use std::thread;
use std::time::{Duration, Instant};

use client::{Client, Server};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tabiya::{Game, Status, notation};

/// The moves in each game, and so the seconds in each round.
const PLIES: usize = 30;
const TARGET: Duration = Duration::from_millis(50);

fn main() -> ExitCode {
    // `cargo test --benches` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    println!("games   moves  moves/s    median       p99     worst  memory");
    let worst = [50, 500].map(round).into_iter().max();
    if worst < Some(TARGET) {
        return ExitCode::SUCCESS;
    }
    eprintln!("the 99th percentile is not under {TARGET:?}");
    ExitCode::FAILURE
}

/// Prints a row, and returns the 99th percentile.
fn round(games: usize) -> Duration {
    let server = Server::start(&[]);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let set_up = |_| {
        let (id, tokens) = server.pair(json!({ "tc": "600+1" }));
        let offset = Duration::from_secs_f64(rng.random());
        (server.seat(&id, &tokens), random_moves(&mut rng), offset)
    };
    let mut tables: Vec<_> = (0..games).map(set_up).collect();
    let start = Instant::now() + Duration::from_secs(1);
    let mut delays: Vec<Duration> = thread::scope(|scope| {
        let playing = tables.iter_mut().map(|(players, moves, offset)| {
            scope.spawn(move || play(players, moves, start + *offset))
        });
        playing.collect::<Vec<_>>().into_iter().flat_map(|game| game.join().unwrap()).collect()
    });
    let rate = delays.len() as f64 / start.elapsed().as_secs_f64();
    delays.sort_unstable();
    let [median, p99, worst] = [50, 99, 100].map(|p| delays[(delays.len() * p).div_ceil(100) - 1]);
    let (moves, memory) = (delays.len(), resident_memory(&server).unwrap_or("unknown".into()));
    println!("{games:5} {moves:7} {rate:8.0} {median:>9.1?} {p99:>9.1?} {worst:>9.1?}  {memory}");
    p99
}

/// The moves of a game that does not end.
fn random_moves(rng: &mut Xoshiro256PlusPlus) -> Vec<String> {
    let (mut game, mut texts) = (Game::new(), Vec::new());
    while texts.len() < PLIES {
        let mv = *game.legal_moves().choose(rng).unwrap();
        texts.push(notation::coordinates(game.position(), mv));
        game.play_move(mv).unwrap();
        if !matches!(game.status(), Status::Active | Status::Check) {
            return random_moves(rng);
        }
    }
    texts
}

fn play(players: &mut [Client; 2], moves: &[String], start: Instant) -> Vec<Duration> {
    let timed = moves.iter().enumerate().map(|(ply, text)| {
        let due = start + Duration::from_secs(ply as u64);
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let sent = Instant::now();
        players[ply % 2].send_move(text);
        players[1 - ply % 2].until_ply(ply + 1);
        let delay = sent.elapsed();
        players[ply % 2].until_ply(ply + 1);
        delay
    });
    timed.collect()
}

fn resident_memory(server: &Server) -> Option<String> {
    let id = server.process.id().to_string();
    let output = Command::new("ps").args(["-o", "rss=", "-p", &id]).output().ok()?;
    let kibibytes: f64 = String::from_utf8_lossy(&output.stdout).trim().parse().ok()?;
    Some(format!("{:.1} MiB", kibibytes / 1024.0))
}
