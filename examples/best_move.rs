//! Searches a position for a second: `cargo run --release --example best_move -- [FEN]`.

use std::error::Error;
use std::time::Duration;

use tabiya::{Cancel, Chess, Game, Limits, Searcher, notation};

fn main() -> Result<(), Box<dyn Error>> {
    let position = std::env::args().nth(1).map_or(Ok(Chess::default()), |fen| fen.parse())?;
    let game = Game::from_position(position);
    let limits = Limits::movetime(Duration::from_secs(1));

    let best = Searcher::new().analyse(&game, &limits, &Cancel::new(), |report| {
        println!("depth {:2}  {:>6}  {} nodes", report.depth, report.score, report.nodes);
    });
    let mv = best.best_move().ok_or("there is no legal move")?;
    println!("{}", notation::san(game.position(), mv));
    Ok(())
}
