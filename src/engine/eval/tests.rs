use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::evaluator::Evaluator;
use super::features::{INPUTS, View, bucket};
use super::network::Network;
use super::network_file::NetworkError;
use super::wdl::WdlModel;
use crate::rules::chess::Chess;
use crate::rules::position::Position;
use crate::support::cpu;

fn random_network(hidden: usize, buckets: usize) -> Arc<Network> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let weights: Vec<_> = (0..Network::weight_count(hidden, buckets).unwrap())
        .map(|_| rng.random_range(-60..=70))
        .collect();
    Arc::new(
        Network::new(
            hidden,
            &weights,
            (0..buckets as i32).map(|bucket| 999 * bucket).collect(),
            WdlModel::HAND_SET,
        )
        .unwrap(),
    )
}

/// The network's definition, in arithmetic that cannot overflow.
fn reference(network: &Network, position: &Chess) -> i32 {
    let (board, us, hidden) = (position.board(), position.side_to_move(), network.hidden());
    let weight = |row: usize, neuron: usize| i64::from(network.weights()[row * hidden + neuron]);
    let (bucket, mut total) = (bucket(board.occupied().count(), network.buckets()), 0);
    for (side, color) in [us, !us].into_iter().enumerate() {
        for neuron in 0..hidden {
            let inputs = board
                .iter()
                .map(|(square, piece)| weight(View::of(board, color).input(piece, square), neuron));
            let sum = weight(INPUTS, neuron) + inputs.sum::<i64>();
            total += sum.clamp(0, 255).pow(2) * weight(INPUTS + 1 + 2 * bucket + side, neuron);
        }
    }
    ((total / 255 + i64::from(network.output_biases()[bucket])) * 400 / (255 * 64))
        .clamp(-20_000, 20_000) as i32
}

fn fresh(network: Option<Arc<Network>>, position: &Chess) -> i32 {
    Evaluator::new(network, 0).evaluate(position)
}

/// Wanders forwards and back through random games, and checks now and then, as a search does.
fn wander(evaluator: impl Fn() -> Evaluator, mut check: impl FnMut(&mut Evaluator, &Chess)) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let busy = Chess::from_fen("r3k2r/1P2pppp/8/2pP4/8/8/PPP3p1/R3K2R w KQkq c6").unwrap();
    for game in 0..40 {
        let mut position =
            if game % 2 == 0 { busy.clone() } else { Chess::chess960(game, 23 * game).unwrap() };
        let (mut evaluator, mut trail) = (evaluator(), Vec::new());
        for _ in 0..100 {
            let mut moves = position.legal_moves();
            if rng.random_ratio(1, 2) && moves.iter().any(|mv| !mv.is_normal()) {
                moves.retain(|mv| !mv.is_normal());
            }
            if let Some(&mv) = moves.choose(&mut rng).filter(|_| rng.random_ratio(2, 3)) {
                evaluator.push(&position, mv);
                trail.push((mv, position.make(mv)));
            } else if let Some((mv, undo)) = trail.pop() {
                position.unmake(mv, undo);
                evaluator.pop(&position);
            }
            if rng.random_ratio(1, 3) {
                check(&mut evaluator, &position);
            }
        }
    }
}

#[test]
fn incremental_sums_equal_the_definition_at_every_cpu_level() {
    let network = random_network(64, 4);
    for (name, level) in cpu::available() {
        wander(
            || Evaluator::at_level(network.clone(), 100, level),
            |evaluator, position| {
                let score = evaluator.evaluate(position);
                assert_eq!(score, reference(&network, position), "{name}: {}", position.fen());
            },
        );
    }
}

fn with_colours_flipped(position: &Chess) -> Chess {
    let fen = position.fen();
    let ranks: Vec<_> = fen.split(' ').next().unwrap().rsplit('/').collect();
    let other_case = |letter: char| {
        if letter.is_alphabetic() { char::from(letter as u8 ^ 0x20) } else { letter }
    };
    let board: String = ranks.join("/").chars().map(other_case).collect();
    Chess::from_fen(&format!("{board} {} - -", position.side_to_move().choose('b', 'w'))).unwrap()
}

#[test]
fn both_colours_are_scored_alike() {
    let check = |position: &Chess| {
        for network in [None, Some(Network::embedded())] {
            assert_eq!(
                fresh(network.clone(), position),
                fresh(network, &with_colours_flipped(position)),
                "{}",
                position.fen()
            );
        }
    };
    wander(|| Evaluator::new(None, 0), |_, position| check(position));
    check(&Chess::from_fen("8/8/1k6/8/8/8/8/2KRR3 b - -").unwrap());
}

#[test]
fn the_largest_accepted_weights_do_not_overflow() {
    let build = |hidden: usize, inner: i16, outer: i16| {
        let weights = [vec![inner; (INPUTS + 1) * hidden], vec![outer; 2 * hidden]].concat();
        Network::new(
            hidden,
            &weights,
            vec![-i32::from(outer) * 255 * 2 * hidden as i32],
            WdlModel::HAND_SET,
        )
        .map(Arc::new)
    };
    for (inner, outer) in [(936, 128), (936, -128), (-936, 1)] {
        let network = build(128, inner, outer).unwrap();
        assert_eq!(
            fresh(Some(network.clone()), &Chess::default()),
            reference(&network, &Chess::default())
        );
    }
    for (hidden, inner, outer) in [(128, 937, 1), (128, 1, -129), (160, 1, 128), (32, i16::MIN, 1)]
    {
        assert!(matches!(build(hidden, inner, outer), Err(NetworkError::Damaged(_))));
    }
}

#[test]
fn a_network_file_is_read_whole_or_refused() {
    let network = random_network(32, 2);
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes).unwrap(), *network);
    for length in (0..40).chain([5000, bytes.len() - 1]) {
        assert!(Network::from_bytes(&bytes[..length]).is_err());
    }
    assert!(Network::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    for (index, message) in
        [(0, "not a Tabiya network"), (8, "format version 3"), (12, "shape"), (900, "checksum")]
    {
        let mut changed = bytes.clone();
        changed[index] ^= 2;
        assert!(Network::from_bytes(&changed).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn a_hundred_centipawns_win_half_of_the_games() {
    let model = WdlModel { even_when_full: 300.0, even_when_empty: 200.0, spread: 0.5 };
    assert_eq!((model.centipawns(250, 16), model.per_mille(250, 16)), (100, [500, 482, 18]));
    for score in (-32_000..=32_000).step_by(37) {
        assert_eq!(model.per_mille(score, 9).iter().sum::<u32>(), 1000);
    }
}
