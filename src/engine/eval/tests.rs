use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::attack_inputs::{self, ATTACK_INPUTS};
use super::evaluator::Evaluator;
use super::features::{Counters, Extras, FeatureSet, bucket};
use super::network::{Head, Network};
use super::network_file::NetworkError;
use super::pawn_pairs;
use super::second_layer::{GroupWeights, SecondLayer, blocks_of, pair_count};
use super::shape::Shape;
use super::wdl::WdlModel;
use super::weights::Weights;
use crate::rules::board::{Color, Kind};
use crate::rules::chess::Chess;
use crate::rules::position::{Position, flipped_fen};
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::cpu;

const INPUTS: usize = 768;

/// With a second layer, unless it has all the attack inputs.
fn random_network(
    features: FeatureSet,
    extras: Extras,
    hidden: usize,
    buckets: usize,
) -> Arc<Network> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    let shape = Shape::new(&features, extras, hidden, buckets).unwrap();
    let weights: Vec<i16> = (0..shape.weight_count()).map(|_| rng.random_range(-60..=64)).collect();
    let layer = |_| SecondLayer {
        weights: (0..SecondLayer::groups(shape.width()))
            .map(|_| GroupWeights([[(); 4]; 16].map(|it| it.map(|()| rng.random_range(-64..=64)))))
            .collect(),
        numbers: [2e-5, 1.0, 1.0, 1.0].map(|most| [(); 16].map(|()| rng.random_range(-most..most))),
    };
    let head = Head {
        biases: (0..buckets as i32).map(|bucket| 999 * bucket).collect(),
        second_layers: (0..buckets).filter(|_| extras != Extras::AllAttacks).map(layer).collect(),
    };
    let wdl = WdlModel { scale: features.scale(), ..WdlModel::HAND_SET };
    let network = Network::new(features, shape, Weights::new(shape, &weights), head, wdl).unwrap();
    Arc::new(Network { experience: (extras != Extras::AllAttacks).then_some(7), ..network })
}

/// One view's clipped hidden values, by the definition.
fn hidden_values(
    network: &Network,
    weights: &[i16],
    position: &impl Position,
    side: usize,
) -> Vec<i64> {
    let (Shape { inputs, extras, hidden, .. }, features) = (network.shape, &network.features);
    let (board, us) = (position.board(), position.side_to_move());
    let (view, mut sums) = (features.view(extras, board, [us, !us][side]), vec![0; hidden]);
    let mut add = |start: usize, length: usize| {
        sums.iter_mut()
            .zip(&weights[start..][..length])
            .for_each(|(sum, &it)| *sum += i64::from(it));
    };
    add(inputs * hidden, hidden);
    board.iter().for_each(|(square, piece)| add(view.input(piece, square) * hidden, hidden));
    for (owner, first) in [(view.color, inputs - 128), (!view.color, inputs - 64)] {
        let counters = Counters::of(position, owner).plane();
        counters.into_iter().for_each(|square| add((first + square.index()) * hidden, hidden));
    }
    let pawns = board.iter().filter(|(_, piece)| piece.kind() == Kind::PAWN);
    let pawns: Vec<_> = pawns.map(|(square, piece)| view.piece(piece, square)).collect();
    let is_there = |(file, rank, is_theirs)| pawns.contains(&(64 * is_theirs + 8 * rank + file));
    for (index, pair) in pawn_pairs::all().enumerate().filter(|_| extras == Extras::Standard) {
        if pair.map(pawn_pairs::place).into_iter().all(is_there) {
            add(network.shape.rows() * hidden + 256 * index, 256);
        }
    }
    if extras != Extras::None {
        let (mut attacks, with_retired) = (Vec::new(), extras == Extras::AllAttacks);
        attack_inputs::find(board, us, with_retired, &mut attacks);
        attacks
            .iter()
            .for_each(|input| add(weights.len() - 64 * (ATTACK_INPUTS - input) + 32 * side, 32));
    }
    sums.into_iter().map(|sum| sum.clamp(0, 255)).collect()
}

/// The network's definition, in arithmetic that cannot overflow.
fn reference(network: &Network, weights: &[i16], position: &impl Position) -> i32 {
    let (shape, values) =
        (network.shape, [0, 1].map(|side| hidden_values(network, weights, position, side)));
    let bucket = bucket(position.board().occupied().count(), shape.buckets);
    let weights = &weights[(shape.inputs + 1 + 2 * bucket) * shape.hidden..];
    let total: i64 =
        values.concat().iter().zip(weights).map(|(value, &it)| value * value * i64::from(it)).sum();
    let mut output = total / 255 + i64::from(network.head.biases[bucket]);
    if let Some(SecondLayer { weights, numbers }) = network.head.second_layers.get(bucket) {
        for neuron in 0..16 {
            let term = |byte: usize| {
                let factors = blocks_of(byte / 64, shape.width())
                    .map(|it| values[byte % 2][32 * it + byte % 64 / 2]);
                (factors[0] * factors[1] + 128) / 256
                    * i64::from(weights[byte / 4].0[neuron][byte % 4])
            };
            let sum: i64 = (0..64 * pair_count(shape.width())).map(term).sum();
            let [scale, bias, linear, squared] = numbers.map(|it| it[neuron]);
            let value = sum as f32 * scale + bias;
            output += ((value.clamp(0.0, 1.0) * linear + (value * value).min(1.0) * squared)
                * 16320.0) as i64;
        }
    }
    (output * 400 / (255 * 64)).clamp(-20_000, 20_000) as i32
}

fn fresh(network: Option<Arc<Network>>, position: &Chess) -> i32 {
    Evaluator::new(network, 0).evaluate(position)
}

/// Wanders forwards and back through random games, and checks now and then, as a search does.
fn wander(evaluator: impl Fn() -> Evaluator, mut check: impl FnMut(&mut Evaluator, &Chess)) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let busy = Chess::from_fen("r3k2r/1P2pppp/8/2pP4/8/8/PPP3p1/R3K2R w KQkq c6").unwrap();
    for game in 0..24 {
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
    let random = |extras, hidden| random_network(FeatureSet::CHESS, extras, hidden, 4);
    let networks =
        [random(Extras::AllAttacks, 64), random(Extras::Standard, 160), Network::embedded()];
    for ((name, level), network) in
        cpu::available().into_iter().flat_map(|cpu| networks.clone().map(|it| (cpu, it)))
    {
        let weights = network.weights.numbers(network.shape);
        wander(
            || Evaluator::at_level(Some(network.clone()), 100, level),
            |evaluator, position| {
                let score = evaluator.evaluate(position);
                assert_eq!(
                    score,
                    reference(&network, &weights, position),
                    "{name}: {}",
                    position.fen()
                );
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
        let network = random_network(FeatureSet::of(&variant(name)), Extras::None, 32, 2);
        let weights = network.weights.numbers(network.shape);
        let mut evaluator = Evaluator::new(Some(network.clone()), 0);
        let AnyPosition::Fairy(mut position) = variant(name).start() else { panic!("{name}") };
        for _ in 0..150 {
            assert_eq!(
                evaluator.evaluate(&position),
                reference(&network, &weights, &position),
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
    Chess::from_fen(&flipped_fen(&position.fen())).unwrap()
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
        let shape = Shape::new(&FeatureSet::CHESS, Extras::None, hidden, 1).unwrap();
        let head = Head {
            biases: vec![-i32::from(outer) * 255 * 2 * hidden as i32],
            second_layers: Vec::new(),
        };
        Network::new(
            FeatureSet::CHESS,
            shape,
            Weights::new(shape, &weights),
            head,
            WdlModel::HAND_SET,
        )
        .map(Arc::new)
    };
    for (inner, outer) in [(936, 128), (936, -128), (-936, 1)] {
        let network = build(128, inner, outer).unwrap();
        assert_eq!(
            fresh(Some(network.clone()), &Chess::default()),
            reference(&network, &network.weights.numbers(network.shape), &Chess::default())
        );
    }
    for (hidden, inner, outer) in [(128, 937, 1), (128, 1, -129), (160, 1, 128), (32, i16::MIN, 1)]
    {
        assert!(matches!(build(hidden, inner, outer), Err(NetworkError::Damaged(_))));
    }
}

#[test]
fn files_of_versions_3_and_4_keep_their_meaning() {
    assert_eq!(scores_by(include_bytes!("../../../tests/fixtures/v3.nnue")), [181, 26, 212]);
    assert_eq!(scores_by(include_bytes!("../../../tests/fixtures/v4.nnue")), [1672, -92, -31]);
}

fn scores_by(file: &[u8]) -> [i32; 3] {
    let network = Arc::new(Network::from_bytes(file).unwrap());
    assert!(network.to_bytes() == file);
    [
        "6k1/5ppp/2n5/3P4/8/8/Q7/4R1K1 w - -",
        "r1bq1rk1/pp2bppp/2n1p3/3pP3/3P3Q/3B1N2/PP3PPP/R1B2RK1 b - -",
        "8/5k2/1p2b3/1B6/3R4/6P1/2K4r/8 w - -",
    ]
    .map(|fen| fresh(Some(network.clone()), &Chess::from_fen(fen).unwrap()))
}

#[test]
fn a_second_layer_that_cpus_could_work_out_differently_is_refused() {
    let network = random_network(FeatureSet::CHESS, Extras::Standard, 32, 1);
    let changes: [fn(&mut SecondLayer); 3] = [
        |it| it.weights[3].0[0][0] = 65,
        |it| it.numbers[2][0] = f32::NAN,
        |it| it.numbers[3][5] = 1e9,
    ];
    for change in changes {
        let (mut head, shape) = (network.head.clone(), network.shape);
        let weights = Weights::new(shape, &network.weights.numbers(shape));
        change(&mut head.second_layers[0]);
        assert!(Network::new(FeatureSet::CHESS, shape, weights, head, network.wdl).is_err());
    }
}

#[test]
fn weights_come_back_as_given_unless_a_byte_cannot_hold_them() {
    for extras in [Extras::None, Extras::AllAttacks, Extras::Standard] {
        let shape = Shape::new(&FeatureSet::CHESS, extras, 64, 2).unwrap();
        let given: Vec<_> = (0..shape.weight_count()).map(|it| (it % 601) as i16 - 300).collect();
        let kept = |(index, &number): (usize, &i16)| {
            let is_byte = extras == Extras::Standard && !(4608 * 64..4613 * 64).contains(&index);
            if is_byte { number.clamp(-128, 127) } else { number }
        };
        assert!(given.iter().enumerate().map(kept).eq(Weights::new(shape, &given).numbers(shape)));
    }
}

#[test]
fn the_unrolled_width_is_the_built_in_one() {
    let shape = Network::embedded().shape;
    assert_eq!((shape.width(), shape.extras), super::built_in::BUILT_IN);
}

#[test]
fn a_network_file_is_read_whole_or_refused() {
    for features in [FeatureSet::CHESS, FeatureSet::of(&variant("crazyhouse"))] {
        check_file(random_network(features.clone(), features.extras(), 32, 2));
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
        [(0, "not a Tabiya network"), (9, "format version 516"), (12, "shape"), (900, "checksum")]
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
