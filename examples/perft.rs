//! A perft with no allocation: `cargo run --release --example perft -- [DEPTH] [FEN]`.

use std::error::Error;

use tabiya::{Chess, Position};

fn perft(position: &mut Chess, depth: u32) -> usize {
    match depth {
        0 => return 1,
        1 => return position.count_moves(),
        _ => {}
    }
    let mut nodes = 0;
    for &mv in &position.moves() {
        let undo = position.make(mv);
        nodes += perft(position, depth - 1);
        position.unmake(mv, undo);
    }
    nodes
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let depth = args.next().map_or(Ok(5), |depth| depth.parse())?;
    let mut position = args.next().map_or(Ok(Chess::default()), |fen| fen.parse())?;
    println!("{}", perft(&mut position, depth));
    Ok(())
}
