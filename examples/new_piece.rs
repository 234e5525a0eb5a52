//! Chess with a piece of your own, which the engine plays at once:
//! `cargo run --release --example new_piece`.

use std::error::Error;

use tabiya::fairy::{Army, Blueprint, Movement};
use tabiya::{Cancel, Game, Limits, Searcher, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    // The gnu leaps as a knight or as a camel.
    let gnu = Movement::leap(1, 2).or(Movement::leap(1, 3));
    let blueprint = Blueprint::chess("gnus")
        .piece('g', gnu)?
        .start_fen("rnbgkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBGKBNR w KQkq - 0 1");
    let mut game = Game::from_position(Variant::from(Army::new(blueprint)?).start());

    let mut searcher = Searcher::new();
    for _ in 0..10 {
        let report = searcher.analyse(&game, &Limits::depth(6), &Cancel::new(), |_| {});
        let Some(mv) = report.best_move() else { break };
        game.play_move(mv)?;
    }
    println!("{game}");
    Ok(())
}
