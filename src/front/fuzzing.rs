//! What the fuzz targets in tests/fuzz run: each parser, and then a use of whatever it accepted.

use std::io::{self, Cursor, Write};
use std::sync::LazyLock;

use tempfile::NamedTempFile;

use crate::engine::eval::second_layer::SecondLayer;
use crate::engine::eval::{Evaluator, Extras, FeatureSet, Network, Shape};
use crate::formats::polyglot::Book;
use crate::formats::uci::{Command, LINE_LIMIT, Reply};
use crate::formats::{epd, pgn};
use crate::play::adjudication::{DrawRule, ResignRule};
use crate::play::arena::{
    Conditions, Existing, Fingerprints, MatchFile, NamedStandings, Pentanomial, Rules, Schedule,
    Sprt, Standings, Terms,
};
use crate::play::openings::{Openings, Selection};
use crate::play::player::{PlayerSetup, PlayerSpec};
use crate::rules::chess::Chess;
use crate::rules::fairy::{Army, Blueprint, Movement};
use crate::rules::game::TimeControl;
use crate::rules::notation;
use crate::rules::perft;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::archive;
use crate::support::text::{Encoding, Line, Lines};
use crate::tools::diagnose::{DivideLine, Suite};
use crate::tools::learn::State;
use crate::tools::train::{Checkpoint, Target, for_each_game, text, viri};
use crate::tools::tune::{Parameter, StateFile, Tuner, read_parameters};

static VARIANTS: LazyLock<Variants> = LazyLock::new(Variants::default);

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
    let text = String::from_utf8_lossy(input);
    for name in
        ["chess", "chess960", "berolina", "knightmate", "3check", "horde", "atomic", "crazyhouse"]
    {
        if let Ok(position) = built_in(name).position(&text) {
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
        let _ = (record.position(), record.operand("bm"));
    }
}

/// A PGN file. What is written of each game reads back to the same moves.
pub fn pgn(input: &[u8]) {
    for record in pgn::Reader::new(input).lossy().flatten() {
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
    let (extras, more_header, second_layer) = match header[8] {
        3 => (Extras::AllAttacks, 0, 0),
        4 => (Extras::Standard, 12, 64 * SecondLayer::groups(1) + 256),
        _ => (Extras::None, 0, 0),
    };
    let shape = Shape::new(&FeatureSet::CHESS, extras, 32, 1).expect("that is the smallest shape");
    let length = more_header + shape.weight_bytes() + 4 + second_layer;
    let mut file = [header, &weights.repeat(length.div_ceil(weights.len().max(1)))].concat();
    file.resize(HEADER + length, 0);
    if let Ok(network) = Network::from_bytes(&with_checksum(file)) {
        let (model, mut evaluator) = (network.wdl, Evaluator::new(Some(network.into()), 0));
        let score = evaluator.evaluate(&Chess::default());
        assert_eq!(model.per_mille(score, 32).iter().sum::<u32>(), 1000);
    }
}

/// A variant's network from its three bytes of shape and its weights, in a file that is otherwise right.
pub fn variant_network(input: &[u8]) {
    let Some((&[kinds, flips, mirrors], weights)) = input.split_first_chunk() else { return };
    let inputs = 128 * (usize::from(kinds % 32) + 1);
    let length = Shape { inputs, extras: Extras::None, hidden: 32, buckets: 1 }.weight_bytes() + 4;
    let mut weights = weights.repeat(length.div_ceil(weights.len().max(1)));
    weights.resize(length, 0);
    let numbers = [2, 32, 1, 10_f32.to_bits(), 10_f32.to_bits(), 10_f32.to_bits()];
    let (numbers, shape) = (numbers.map(u32::to_le_bytes).concat(), [kinds % 32, flips, mirrors]);
    let file = [b"TABIYANN", &numbers[..], &shape, b"fuzz\0", &weights].concat();
    let Ok(network) = Network::from_bytes(&with_checksum(file)) else { return };
    let mut evaluator = Evaluator::new(Some(network.into()), 0);
    for name in ["horde", "crazyhouse", "3check"] {
        if let AnyPosition::Fairy(start) = built_in(name).start() {
            evaluator.evaluate(&start);
        }
    }
}

/// Training data as it is, and as one game with the right checksum.
pub fn data(input: &[u8]) {
    let target = Target::USUAL;
    let game = with_checksum(input.to_vec());
    let headers =
        [("chess", &b"TABIYAGM\x01\0\0\0"[..]), ("crazyhouse", b"TABIYAGM\x02\0\0\0crazyhouse\0")];
    for (name, header) in headers {
        for file in [input, &[header, &game].concat()] {
            let _ = for_each_game(file, &built_in(name), |game| {
                assert!(target.count(&game) <= game.plies.len())
            });
        }
    }
}

/// Another trainer's data. A game in viriformat reads back the same once it is written.
pub fn exchange(mut input: &[u8]) {
    for line in String::from_utf8_lossy(input).lines() {
        if let Ok(Some(game)) = text::read(line) {
            assert!(text::write(&game, &mut io::sink()).is_ok_and(|written| written <= 1));
        }
    }
    while let Ok(Some(game)) = viri::read(&mut input) {
        let mut bytes = Vec::new();
        if viri::write(&game, &mut bytes).is_ok() {
            let again = viri::read(&mut &bytes[..]).ok().flatten().expect("it was just written");
            assert_eq!((again.plies, again.winner), (game.plies, game.winner));
        }
    }
}

/// A learner's state, and a training checkpoint as it is and with the right header and checksum.
pub fn learner(input: &[u8]) {
    if let Ok(state) = State::from_json(input) {
        assert!(super::cli::progress_svg(&state.rounds).is_ok());
    }
    let _ = Checkpoint::from_bytes(input);
    let file = with_checksum([b"TABIYACP\x03\0\0\0", input].concat());
    if let Ok(checkpoint) = Checkpoint::from_bytes(&file) {
        assert_eq!(checkpoint.to_bytes(), file);
    }
}

/// A Polyglot book.
pub fn book(input: &[u8]) {
    if let Ok(book) = Book::from_bytes(input.to_vec()) {
        let position = Chess::default();
        assert!(Book::choose(&book.moves(&position, None)).is_none_or(|mv| position.is_legal(mv)));
    }
}

/// A compressed file or an archive.
pub fn archive(input: &[u8]) {
    if let Ok(mut text) = archive::unpack(Cursor::new(input.to_vec()), Encoding::default(), 1 << 20)
    {
        let _ = io::copy(&mut text, &mut io::sink());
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
    for record in pgn::Reader::new(input).outcomes().flatten() {
        standings.add(&record);
    }
}

/// The value of a match's flag.
pub fn flags(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let _ = (text.parse::<PlayerSpec>(), text.parse::<DrawRule>(), text.parse::<ResignRule>());
    let _ = text.parse::<TimeControl>();
    if let Ok(sprt) = text.parse::<Sprt>() {
        assert!(sprt.llr(&Pentanomial([1, 0, 20, 9, 0])).is_finite());
    }
}

/// The file that a match or a tune goes on from. Once it is accepted, it always reads the same.
pub fn resume(input: &[u8]) {
    for count in [count_games, count_iterations] {
        let mut file = NamedTempFile::new().expect("there is a temporary folder");
        file.write_all(input).expect("the disk has room");
        match count(&file) {
            None => assert_eq!(std::fs::read(&file).ok().as_deref(), Some(input)),
            accepted => assert_eq!(count(&file), accepted),
        }
    }
}

/// What the analysis board sends to the server, and what the server stores of it.
pub fn analysis(input: &[u8]) {
    crate::tools::study::fuzz_analysis(input, &VARIANTS);
    crate::tools::study::fuzz_notebook(input, &VARIANTS);
}

fn count_games(file: &NamedTempFile) -> Option<u64> {
    let (mut rules, mut standings) = (match_rules(), Standings::default());
    let schedule = Schedule::new(3, rules.format, rules.games);
    let mut file = MatchFile::open(file.path(), Existing::Resume, VARIANTS.clone()).ok()?;
    file.seed().ok()?;
    let terms =
        Terms { conditions: &Conditions::parse("seed 0"), fingerprints: &Fingerprints::default() };
    file.resume(&schedule, &mut rules, terms, |it| standings.add(it)).ok()?;
    Some(standings.games())
}

fn count_iterations(file: &NamedTempFile) -> Option<u64> {
    let tuner = Tuner {
        engine: "minimax".parse().expect("it is built in"),
        parameters: vec!["width, int, 50, 0, 100, 4, 0.1".parse().expect("it is well formed")],
        iterations: 9,
        setup: PlayerSetup::default(),
        rules: match_rules(),
        concurrency: 1,
    };
    let (mut file, mut count) = (StateFile::open(file.path(), true).ok()?, 0);
    file.seed().ok()?;
    file.resume(&tuner, &Fingerprints::default(), |_| count += 1).ok().map(|()| count)
}

fn match_rules() -> Rules {
    Rules::new(
        4,
        Openings::random(Selection {
            variant: None,
            plies: Some(0),
            count: 2,
            seed: 0,
            order: Default::default(),
        }),
    )
}

fn built_in(name: &str) -> Variant {
    VARIANTS.get(name).expect("it is built in")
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
