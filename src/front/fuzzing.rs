//! What the fuzz targets in tests/fuzz run: each parser, and then a use of whatever it accepted.

use std::io::{self, Cursor, Read};

use crate::engine::eval::network::ATTACK_WEIGHTS;
use crate::engine::eval::{Evaluator, Network};
use crate::formats::polyglot::Book;
use crate::formats::uci::{Command, LINE_LIMIT, Reply};
use crate::formats::{epd, pgn};
use crate::play::arena::NamedStandings;
use crate::rules::chess::Chess;
use crate::rules::fairy::{Army, Blueprint, Movement};
use crate::rules::notation;
use crate::rules::perft;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::archive;
use crate::support::text::{Line, Lines};
use crate::tools::diagnose::{DivideLine, Suite};
use crate::tools::train::{Target, for_each_game};
use crate::tools::tune::{Parameter, read_parameters};

/// UCI lines in both directions.
pub fn uci(input: &[u8]) {
    for line in Lines::new(input, LINE_LIMIT) {
        let Ok(Line::Text(line)) = line else { continue };
        if let Ok(Some(command)) = Command::parse(&line) {
            assert!(!command.to_string().contains('\n'));
        }
        if let Some(reply) = Reply::parse(&line) {
            assert!(!reply.to_string().contains('\n'));
        }
    }
}

/// A FEN, by each kind of rules.
pub fn fen(input: &[u8]) {
    static VARIANTS: std::sync::LazyLock<Variants> = std::sync::LazyLock::new(Variants::default);
    let text = String::from_utf8_lossy(input);
    for name in
        ["chess", "chess960", "berolina", "knightmate", "3check", "horde", "atomic", "crazyhouse"]
    {
        if let Ok(position) = VARIANTS.get(name).expect("it is built in").position(&text) {
            exercise(&position);
        }
    }
}

/// A FEN, and on the following lines moves in any notation.
pub fn san(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let mut position = lines.next().and_then(|fen| Chess::from_fen(fen).ok()).unwrap_or_default();
    for line in lines {
        if let Ok(mv) =
            notation::parse_coordinates(&position, line).or(notation::parse_san(&position, line))
        {
            assert!(position.is_legal(mv));
            position.make(mv);
        }
    }
}

/// An EPD file.
pub fn epd(input: &[u8]) {
    for record in epd::records(input).flatten() {
        let _ = (Variant::guess(&record.fen).position(&record.fen), record.operand("bm"));
    }
}

/// A PGN file. What is written of each game reads back to the same moves.
pub fn pgn(input: &[u8]) {
    for record in pgn::Reader::new(input).flatten() {
        let text = record.to_string();
        let again = pgn::Reader::new(text.as_bytes()).next().and_then(Result::ok);
        assert!(again.is_some_and(|again| again.moves().eq(record.moves())), "{text}");
    }
}

/// A piece in Betza notation.
pub fn betza(input: &[u8]) {
    let Ok(movement) = Movement::betza(&String::from_utf8_lossy(input)) else { return };
    let blueprint = Blueprint::chess("fuzz").piece('x', movement);
    if let Ok(army) = blueprint.and_then(|rules| {
        Army::new(rules.start_fen("1k4x1/pp3p2/8/3X4/8/2P5/P4PPP/4K2R w K - 0 1"))
    }) {
        exercise(&Variant::Fairy(army.into()).start());
    }
}

/// A variant file.
pub fn variants(input: &[u8]) {
    let mut variants = Variants::default();
    if variants.load_text(input).is_ok() {
        for name in variants.added() {
            exercise(&variants.get(name).expect("it is listed").start());
        }
    }
}

/// A network file as it is, and repeated to a whole file with the right checksum.
pub fn network(input: &[u8]) {
    const HEADER: usize = 32;
    let _ = Network::from_bytes(input);
    let Some((header, weights)) = input.split_at_checked(HEADER) else { return };
    let attack_weights = if header[8] == 3 { ATTACK_WEIGHTS } else { 0 };
    let weights_of_pieces = Network::weight_count(768, 32, 1).expect("that is the smallest shape");
    let length = 2 * (weights_of_pieces + attack_weights) + 4;
    let mut file = [header, &weights.repeat(length.div_ceil(weights.len().max(1)))].concat();
    file.resize(HEADER + length, 0);
    if let Ok(network) = Network::from_bytes(&with_checksum(file)) {
        let (model, mut evaluator) = (network.wdl, Evaluator::new(Some(network.into()), 0));
        let score = evaluator.evaluate(&Chess::default());
        assert_eq!(model.per_mille(score, 32).iter().sum::<u32>(), 1000);
    }
}

/// Training data as it is, and as one game with the right checksum.
pub fn data(input: &[u8]) {
    let target = Target { lambda: 0.8, ..Target::default() };
    for file in [input, &[b"TABIYAGM\x01\0\0\0", &with_checksum(input.to_vec())[..]].concat()] {
        let _ = for_each_game(file, &Variant::Chess, |game| {
            assert!(target.count(&game) <= game.plies.len())
        });
    }
}

/// A Polyglot book.
pub fn book(input: &[u8]) {
    if let Ok(book) = Book::from_bytes(input.to_vec()) {
        let position = Chess::default();
        assert!(Book::choose(&book.moves(&position, None)).is_none_or(|mv| position.is_legal(mv)));
    }
}

/// A compressed file or a tar archive.
pub fn archive(input: &[u8]) {
    // A few bytes may stand for gigabytes.
    if let Ok(content) = archive::unpack(Cursor::new(input.to_vec())) {
        let _ = io::copy(&mut content.take(1 << 20), &mut io::sink());
    }
}

/// The tuner's parameters. What is written of each reads back the same.
pub fn parameters(input: &[u8]) {
    for parameter in read_parameters(input).into_iter().flatten() {
        let start = parameter.rounded(parameter.start);
        assert!((parameter.min..=parameter.max).contains(&start));
        let again = parameter.to_string().parse::<Parameter>();
        assert_eq!(again.map(|again| again.max), Ok(parameter.max), "{parameter}");
    }
}

/// A perft suite, and another engine's answer to a divide.
pub fn suite(input: &[u8]) {
    let _ = Suite::read(input, None);
    String::from_utf8_lossy(input).lines().for_each(|line| drop(DivideLine::parse(line)));
}

/// PGN as the source of ratings.
pub fn ratings(input: &[u8]) {
    let mut standings = NamedStandings::default();
    for record in pgn::Reader::new(input).flatten() {
        standings.add(&record);
    }
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Every move of an accepted position has a name, leads to a legal position and can be counted.
fn exercise(position: &AnyPosition) {
    let (variant, mut replies) = (Variant::of(position), 0);
    for mv in position.legal_moves() {
        assert_eq!(
            notation::parse_san(position, &notation::san(position, mv)),
            Ok(mv),
            "{}",
            position.fen()
        );
        assert_eq!(
            notation::parse_coordinates(position, &notation::coordinates(position, mv)),
            Ok(mv)
        );
        let mut after = position.clone();
        after.make(mv);
        assert_eq!(
            variant.position(&after.fen()).map(|read| read.key()),
            Ok(after.key()),
            "{}",
            after.fen()
        );
        replies += after.legal_moves().len() as u128;
    }
    assert_eq!(
        perft::count(position, 2, &perft::Options::default()),
        Ok(replies),
        "{}",
        position.fen()
    );
}
