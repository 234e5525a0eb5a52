//! Keeps the games that end in mate within 25 moves:
//! `cargo run --release --example filter_pgn < games.pgn > miniatures.pgn`.

use std::io::{self, BufWriter, Write};

use tabiya::Status;
use tabiya::pgn::{ReadError, Reader};

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for record in Reader::new(io::stdin().lock()) {
        match record {
            Ok(record) => {
                if record.moves().len() <= 50 && record.to_game().status() == Status::Checkmate {
                    write!(out, "{record}")?;
                }
            }
            Err(ReadError::Io(error)) => return Err(error),
            Err(ReadError::Encoding(error)) => return Err(error.into()),
            Err(fault) => eprintln!("{fault}"),
        }
    }
    out.flush()
}
