use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::attack_inputs;
use super::evaluator::Evaluator;
use super::features::{Counters, FeatureSet, bucket};
use super::network::{ATTACK_WEIGHTS, Network};
use super::network_file::NetworkError;
use super::wdl::WdlModel;
use crate::rules::board::Color;
use crate::rules::chess::Chess;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::cpu;

const INPUTS: usize = 768;

fn random_network(features: FeatureSet, hidden: usize, buckets: usize) -> Arc<Network> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let attack_weights = if features.variant.is_none() { ATTACK_WEIGHTS } else { 0 };
    let weights: Vec<_> = (0..Network::weight_count(features.inputs(), hidden, buckets).unwrap()
        + attack_weights)
        .map(|_| rng.random_range(-60..=70))
        .collect();
    let biases = (0..buckets as i32).map(|bucket| 999 * bucket).collect();
    let wdl = WdlModel { scale: features.scale(), ..WdlModel::HAND_SET };
    Arc::new(Network::new(features, hidden, &weights, biases, wdl).unwrap())
}

/// The network's definition, in arithmetic that cannot overflow.
fn reference(network: &Network, position: &impl Position) -> i32 {
    let (features, inputs) = (&network.features, network.features.inputs());
    let (board, us, hidden) = (position.board(), position.side_to_move(), network.hidden());
    let weight = |row: usize, neuron: usize| i64::from(network.weights()[row * hidden + neuron]);
    let (bucket, mut total) = (bucket(board.occupied().count(), network.buckets()), 0);
    let mut attacks = Vec::new();
    if !network.attack_weights().is_empty() {
        attack_inputs::find(board, us, &mut attacks);
    }
    for (side, color) in [us, !us].into_iter().enumerate() {
        for neuron in 0..hidden {
            let view = features.view(board, color);
            let pieces = board.iter().map(|(square, piece)| view.input(piece, square));
            let counters = [(color, inputs - 128), (!color, inputs - 64)].into_iter().flat_map(
                |(owner, first)| {
                    Counters::of(position, owner)
                        .plane()
                        .into_iter()
                        .map(move |square| first + square.index())
                },
            );
            let sum: i64 =
                pieces.chain(counters).chain([inputs]).map(|row| weight(row, neuron)).sum();
            let attack_weight = |&input: &usize| {
                i64::from(network.attack_weights()[64 * input + 32 * side + neuron])
            };
            let sum = sum + attacks.iter().filter(|_| neuron < 32).map(attack_weight).sum::<i64>();
            total += sum.clamp(0, 255).pow(2) * weight(inputs + 1 + 2 * bucket + side, neuron);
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
    let networks = [random_network(FeatureSet::CHESS, 64, 4), Network::embedded()];
    for ((name, level), network) in
        cpu::available().into_iter().flat_map(|cpu| networks.clone().map(|it| (cpu, it)))
    {
        wander(
            || Evaluator::at_level(Some(network.clone()), 100, level),
            |evaluator, position| {
                let score = evaluator.evaluate(position);
                assert_eq!(score, reference(&network, position), "{name}: {}", position.fen());
            },
        );
    }
}

fn variant(name: &str) -> Variant {
    Variants::default().get(name).unwrap()
}

#[test]
fn a_variant_is_evaluated_by_the_definition_along_random_games() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for name in ["crazyhouse", "atomic", "3check", "horde", "racingkings", "antichess", "amazon"] {
        let network = random_network(FeatureSet::of(&variant(name)), 32, 2);
        let mut evaluator = Evaluator::new(Some(network.clone()), 0);
        let AnyPosition::Fairy(mut position) = variant(name).start() else { panic!("{name}") };
        for _ in 0..150 {
            assert_eq!(
                evaluator.evaluate(&position),
                reference(&network, &position),
                "{position:?}"
            );
            let Some(&mv) = position.legal_moves().choose(&mut rng) else { break };
            position.make(mv);
        }
    }
}

#[test]
fn a_view_uses_only_the_symmetries_that_the_rules_have() {
    let symmetries =
        |variant: &Variant| (FeatureSet::of(variant).flips, FeatureSet::of(variant).mirrors);
    assert_eq!(symmetries(&variant("horde")), (true, true));
    assert_eq!(symmetries(&variant("racingkings")), (false, true));
    let mut variants = Variants::default();
    variants.load_text("[lopsided:chess]\ncustomPiece1 = x:lW\n").unwrap();
    assert!(!symmetries(&variants.get("lopsided").unwrap()).1);
}

#[test]
fn counters_set_one_input_for_each_piece_in_hand_and_check_to_give() {
    let plane =
        |name, fen| Counters::of(&variant(name).position(fen).unwrap(), Color::White).plane().0;
    assert_eq!(plane("crazyhouse", "k7/8/8/8/8/8/8/K7[PPPQn] w - - 0 1"), 0b111 | 1 << 32);
    assert_eq!(plane("3check", "k7/8/8/8/8/8/8/K7 w - - 2+3 0 1"), 0b11 << 56);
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
            FeatureSet::CHESS,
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
fn a_file_of_version_3_keeps_its_meaning() {
    let file = include_bytes!("../../../tests/fixtures/v3.nnue");
    let network = Arc::new(Network::from_bytes(file).unwrap());
    assert!(network.to_bytes() == file);
    let scores = [
        "6k1/5ppp/2n5/3P4/8/8/Q7/4R1K1 w - -",
        "r1bq1rk1/pp2bppp/2n1p3/3pP3/3P3Q/3B1N2/PP3PPP/R1B2RK1 b - -",
        "8/5k2/1p2b3/1B6/3R4/6P1/2K4r/8 w - -",
    ]
    .map(|fen| fresh(Some(network.clone()), &Chess::from_fen(fen).unwrap()));
    assert_eq!(scores, [181, 26, 212]);
}

#[test]
fn the_unrolled_width_is_the_built_in_one() {
    assert_eq!(Network::embedded().width, super::built_in::BUILT_IN_WIDTH);
}

#[test]
fn a_network_file_is_read_whole_or_refused() {
    for features in [FeatureSet::CHESS, FeatureSet::of(&variant("crazyhouse"))] {
        check_file(random_network(features, 32, 2));
    }
}

fn check_file(network: Arc<Network>) {
    let bytes = network.to_bytes();
    assert_eq!(Network::from_bytes(&bytes).unwrap(), *network);
    for length in (0..60).chain([5000, bytes.len() - 1]) {
        assert!(Network::from_bytes(&bytes[..length]).is_err());
    }
    assert!(Network::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
    for (index, message) in
        [(0, "not a Tabiya network"), (9, "format version 51"), (12, "shape"), (900, "checksum")]
    {
        let mut changed = bytes.clone();
        changed[index] ^= 2;
        assert!(Network::from_bytes(&changed).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn a_hundred_centipawns_win_half_of_the_games() {
    let model = WdlModel {
        even_when_full: 300.0,
        even_when_empty: 200.0,
        spread: 0.5,
        ..WdlModel::HAND_SET
    };
    assert_eq!((model.centipawns(250, 16), model.per_mille(250, 16)), (100, [500, 482, 18]));
    for score in (-32_000..=32_000).step_by(37) {
        assert_eq!(model.per_mille(score, 9).iter().sum::<u32>(), 1000);
    }
}
