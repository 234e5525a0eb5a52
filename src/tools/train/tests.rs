use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use fearless_simd::dispatch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::data::{DataFile, ScoredGame, for_each_game};
use super::dataset::{Dataset, Deal};
use super::import::import;
use super::model::{Model, Table};
use super::optimiser::{Decay, Optimiser, Step};
use super::passes::Loss;
use super::plausible::PlausibleMoves;
use super::recipe::Recipe;
use super::sample::{Sample, sigmoid};
use super::self_play::SelfPlay;
use super::target::Target;
use super::trainer::Trainer;
use super::{passes, wdl_fit};
use crate::engine::eval::{Evaluator, Extras, FeatureSet, Network, Shape, WdlModel};
use crate::rules::board::{Board, Color, Square};
use crate::rules::chess::Chess;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::cancel::Cancel;
use crate::support::cpu;

const LOSS: Loss = Loss { huber: 0.2, sparsity: 0.0 };

static GAMES: LazyLock<Vec<ScoredGame>> = LazyLock::new(|| {
    let mut player = SelfPlay::new(&Variant::Chess, None, 30).unwrap();
    (0..300).map(|seed| player.series(seed, &Cancel::new()).next().unwrap()).collect()
});

fn file_of(games: &[ScoredGame]) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut data = DataFile::open(file.path(), &Variant::Chess).unwrap();
    games.iter().for_each(|game| data.append(game).unwrap());
    drop(data);
    std::fs::read(file.path()).unwrap()
}

fn games_in(content: &[u8]) -> (Vec<ScoredGame>, u64) {
    let mut games = Vec::new();
    let damaged = for_each_game(content, &Variant::Chess, |game| games.push(game)).unwrap();
    (games, damaged)
}

fn outline(games: &[ScoredGame]) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    games.iter().map(|game| (game.start.fen(), game.plies.clone(), game.winner)).collect()
}

/// The file must outlive the dataset.
fn dataset(games: &[ScoredGame], memory: usize) -> (Dataset, tempfile::NamedTempFile) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), file_of(games)).unwrap();
    let target = Target { result_share: 0.1, ..Target::USUAL };
    (Dataset::open(&[file.path().into()], &Variant::Chess, target, memory).unwrap(), file)
}

fn shape(hidden: usize, buckets: usize) -> Shape {
    Shape::new(&FeatureSet::CHESS, Extras::Standard, hidden, buckets).unwrap()
}

fn trainer(threads: usize) -> Trainer {
    let recipe = Recipe { epochs: 4, batch: 512, ..Recipe::new(shape(64, 2), 0, 1, 1) };
    Trainer::new(recipe, dataset(&GAMES, usize::MAX).0, None, threads).unwrap()
}

/// A model in which every weight has a say.
fn busy_model(shape: Shape) -> Model {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut model = Model::random(shape, &mut rng);
    for table in Table::all(shape) {
        let most = if table == Table::Tails { 0.2 } else { 0.01 };
        let weights = model.table_mut(table).iter_mut().flat_map(|block| &mut block.0);
        weights.for_each(|weight| *weight += rng.random_range(-most..most));
    }
    model
}

fn outputs(features: &FeatureSet, model: &Model, samples: &[Sample]) -> Vec<f32> {
    dispatch!(cpu::level(), simd => passes::outputs(simd, features, model, samples))
}

fn gradient(model: &Model, samples: &mut [Sample], loss: Loss) -> Model {
    let (mut gradient, model) = (Model::zero(model.shape), (&FeatureSet::CHESS, model));
    dispatch!(cpu::level(), simd => passes::learn(simd, model, samples, loss, &mut gradient));
    gradient
}

fn positions() -> Vec<Chess> {
    let middle = |game: &ScoredGame| {
        let AnyPosition::Chess(mut position) = game.start.clone() else { panic!("it is chess") };
        for &(mv, _) in &game.plies[..game.plies.len() / 2] {
            position.make(mv);
        }
        position
    };
    GAMES[..30]
        .iter()
        .map(middle)
        .filter(|position| position.board().occupied().count() > 12)
        .collect()
}

#[test]
fn a_seed_decides_its_game_whatever_was_played_before() {
    let again =
        SelfPlay::new(&Variant::Chess, None, 30).unwrap().series(7, &Cancel::new()).next().unwrap();
    assert_eq!(outline(&[again]), outline(&GAMES[7..8]));
    assert!((2..=12).contains(&GAMES.iter().filter(|game| game.start.is_chess960()).count()));
    let is_ending = |game: &&ScoredGame| game.start.board().occupied().count() <= 12;
    assert!((10..=45).contains(&GAMES.iter().filter(is_ending).count()));
}

#[test]
fn plausible_openings_differ_and_often_castle_and_keep_material_level() {
    let mut moves = PlausibleMoves::new(Some(Network::embedded()));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let openings: Vec<_> = (0..110).filter_map(|_| moves.opening(&mut rng)).take(100).collect();
    assert_eq!(openings.iter().map(Chess::fen).collect::<HashSet<_>>().len(), 100);
    let count = |test: fn(&Board) -> bool| openings.iter().filter(|it| test(it.board())).count();
    let castled = count(|board| board.king(Color::White) == Square::G1);
    let level = count(|board| {
        let [white, black] = Color::ALL.map(|color| board.of_color(color).count());
        white.abs_diff(black) <= 1
    });
    assert!(castled >= 12 && level >= 90, "{castled} {level}");
}

#[test]
fn a_decided_game_is_played_again_from_later_than_its_opening() {
    let mut player = SelfPlay::new(&Variant::Chess, None, 30).unwrap();
    let (mut restarts, mut fresh) = (0, 0);
    for seed in 0..40 {
        let games: Vec<_> = player.series(seed, &Cancel::new()).take(2).collect();
        let is_restart = games[1].start.fullmove_number() > 13;
        assert!(games[0].winner.is_some() || !is_restart, "{seed}");
        *if is_restart { &mut restarts } else { &mut fresh } += 1;
    }
    assert!(restarts > fresh && fresh > 0, "{restarts} {fresh}");
}

#[test]
fn a_torn_game_costs_only_itself() {
    let (first, two) = (file_of(&GAMES[..1]), file_of(&GAMES[..2]));
    for kept in [first.len() + 1, first.len() + 40, two.len() - 1] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), &two[..kept]).unwrap();
        DataFile::open(file.path(), &Variant::Chess).unwrap().append(&GAMES[2]).unwrap();
        let (games, damaged) = games_in(&std::fs::read(file.path()).unwrap());
        assert_eq!(outline(&games), outline(&[GAMES[0].clone(), GAMES[2].clone()]));
        assert_eq!(damaged as usize, kept - first.len());
    }
    let (joined, damaged) = games_in(&[first, two].concat());
    assert_eq!((joined.len(), damaged), (3, 0));
}

#[test]
fn a_file_of_any_length_is_read_whole() {
    let (games, damaged) = games_in(&file_of(&GAMES).repeat(5));
    assert_eq!((games.len(), damaged), (5 * GAMES.len(), 0));
    let identities: std::collections::HashSet<_> = games.iter().map(ScoredGame::identity).collect();
    assert_eq!(identities, GAMES.iter().map(ScoredGame::identity).collect());
    assert_eq!(identities.len(), GAMES.len());
}

#[test]
fn the_parts_fit_in_memory_and_hold_every_position_once() {
    let targets = |games, memory| {
        let ((mut data, _file), mut targets) = (dataset(games, memory), Vec::new());
        let mut deal = Deal::new(1);
        while let Some(samples) = data.take_part(&mut deal).unwrap() {
            assert!(samples.capacity() * size_of::<Sample>() <= memory);
            targets.extend(samples.iter().map(|sample| sample.target().to_bits()));
            data.put_back(samples);
        }
        targets.sort_unstable();
        targets
    };
    let with_the_same_moves: Vec<_> = GAMES[..3].iter().cycle().take(300).cloned().collect();
    for games in [&GAMES[..], &with_the_same_moves] {
        let whole = targets(games, usize::MAX);
        for share in 2..=12 {
            assert!(targets(games, whole.len() * size_of::<Sample>() / share) == whole, "{share}");
        }
    }
}

#[test]
fn a_lambda_return_adds_the_later_changes_but_plays_down_blunders() {
    let mut game =
        GAMES.iter().find(|game| game.start.side_to_move() == Color::White).unwrap().clone();
    game.plies.truncate(4);
    // White's chances are 50%, unknown, 55% and 55%, and then it wins.
    game.plies
        .iter_mut()
        .zip([Some(0), None, Some(80), Some(-80)])
        .for_each(|(ply, score)| ply.1 = score);
    game.winner = Some(Color::White);
    let per_mille = |target: Target| -> Vec<_> {
        target.lambda_returns(&game).iter().map(|points| (1000.0 * points).round()).collect()
    };
    let returns = |lambda| per_mille(Target { lambda, ..Target::USUAL });
    assert_eq!(returns(0.0), [500.0, 450.0, 550.0, 450.0]);
    assert_eq!(returns(0.5), [537.0, 425.0, 575.0, 400.0]);
    assert_eq!(returns(1.0), [650.0, 350.0, 650.0, 350.0]);
    // A finish takes the win in full: 0.45 more, times 0.96 for each scored ply before it.
    assert_eq!(per_mille(Target::USUAL.for_finish()), [946.0, 35.0, 965.0, 18.0]);
}

#[test]
fn a_game_that_was_stopped_by_its_score_does_not_confirm_that_score() {
    let mut game = GAMES[0].clone();
    game.plies.truncate(1);
    let mover = game.start.side_to_move();
    let surplus = |(score, winner)| {
        (game.plies[0].1, game.winner) = (Some(score), winner);
        let target = Target::USUAL.lambda_returns(&game)[0];
        (100.0 * (target - sigmoid(f32::from(score) / 400.0))).round()
    };
    let endings = [
        (700, Some(mover)),
        (-700, Some(!mover)),
        (300, Some(mover)),
        (700, Some(!mover)),
        (700, None),
    ];
    assert_eq!(endings.map(surplus), [0.0, 0.0, 8.0, -8.0, -8.0]);
}

#[test]
fn most_games_stop_once_they_are_decided() {
    let last_score =
        |game: &ScoredGame| game.plies.last().and_then(|ply| ply.1).map_or(0, i16::abs);
    let won = GAMES.iter().filter(|game| game.winner.is_some());
    let played_out = won.clone().filter(|game| last_score(game) > 30_000).count();
    let stopped = won.clone().filter(|game| last_score(game) < 1800).count();
    assert!(played_out > 10 && 2 * stopped > won.count(), "{played_out} {stopped}");
}

#[test]
fn the_result_is_learned_only_where_captures_are_forced() {
    let variants = crate::rules::variant::Variants::default();
    let share = |name| Target::of(&variants.get(name).unwrap()).result_share;
    assert_eq!(["chess", "kingofthehill", "antichess"].map(share), [0.0, 0.0, 0.7]);
}

#[test]
fn another_kind_of_file_is_never_appended_to() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for content in [&b"notes"[..], b"TABIYAGM\x03\0\0\0"] {
        std::fs::write(file.path(), content).unwrap();
        assert!(DataFile::open(file.path(), &Variant::Chess).is_err());
        assert_eq!(std::fs::read(file.path()).unwrap(), content);
    }
}

#[test]
fn gradients_match_finite_differences_in_every_table() {
    const STEP: f32 = 0.002;
    let mut model = busy_model(shape(128, 2));
    for fen in [
        "r3k2r/pp3ppp/2n5/3p4/1b1P4/2N2N2/PP3PPP/R1BQ1RK1 w kq -",
        "8/5k2/1p6/1P6/3R4/6P1/2K5/8 b - -",
    ] {
        let mut samples = [Sample::new(&Chess::from_fen(fen).unwrap(), 0.4, None)];
        let gradient = gradient(&model, &mut samples, LOSS);
        let output = |model: &Model| outputs(&FeatureSet::CHESS, model, &samples)[0];
        let pull = LOSS.slope(sigmoid(output(&model)), samples[0].target());
        for table in Table::all(model.shape) {
            let blocks = gradient.table(table).iter().enumerate();
            // A sample of the blocks with no gradient must have none.
            let blocks = blocks.filter(|(row, block)| block.0 != [0.0; 32] || row % 97 == 0);
            let (mut error, mut size) = (0.0, 0.0);
            for (row, block) in blocks {
                for lane in (row % 5..32).step_by(5) {
                    let weight = model.table(table)[row].0[lane];
                    let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                        model.table_mut(table)[row].0[lane] = weight + step;
                        output(&model)
                    });
                    error += ((above - below) / (2.0 * STEP) - block.0[lane] / pull).abs();
                    size += (block.0[lane] / pull).abs();
                }
            }
            assert!(error < 0.02 * size, "{fen}: {error} of {size}");
        }
    }
}

#[test]
fn a_large_miss_pulls_no_harder_than_the_bound() {
    let pull = |target, huber| (Loss { huber, ..LOSS }.slope(0.5, target) * -200.0).round();
    assert_eq!([0.55, 0.9, 0.1].map(|target| pull(target, 1.0)), [5.0, 40.0, -40.0]);
    assert_eq!([0.55, 0.9, 0.1].map(|target| pull(target, 0.1)), [5.0, 10.0, -10.0]);
}

#[test]
fn a_position_gets_the_same_output_in_any_company() {
    let model = busy_model(shape(32, 2));
    let outputs = |samples: &[Sample]| outputs(&FeatureSet::CHESS, &model, samples);
    let samples: Vec<_> =
        positions().iter().map(|position| Sample::new(position, 0.5, None)).collect();
    let alone: Vec<_> = samples.chunks(1).flat_map(outputs).collect();
    assert_eq!(outputs(&samples.repeat(60)), alone.repeat(60));
}

#[test]
fn the_integer_network_matches_the_float_one_at_any_width() {
    let mut trainer = trainer(2);
    let losses: Vec<_> = (0..4).map(|_| trainer.run_epoch(&mut |_| {}).unwrap()).collect();
    assert!(losses[3].training < losses[0].training / 2.0);
    let network = Arc::new(trainer.network(0).unwrap());
    assert!((trainer.loss_of(&network) / losses[3].validation - 1.0).abs() < 0.05);
    for shape in [network.shape, shape(96, 2), shape(320, 4)] {
        let mut model = Model::random(shape, &mut Xoshiro256PlusPlus::seed_from_u64(3));
        model.adopt(&network);
        for position in positions() {
            let float =
                outputs(&FeatureSet::CHESS, &model, &[Sample::new(&position, 0.5, None)])[0];
            let integer = Evaluator::new(Some(network.clone()), 0).evaluate(&position);
            assert!((400.0 * float - integer as f32).abs() < 3.0, "{float} against {integer}");
        }
        let again = model.quantise(FeatureSet::CHESS, network.wdl).unwrap();
        assert!(shape != network.shape || again.weights == network.weights);
    }
}

#[test]
fn changes_too_small_for_the_file_survive_rounding_on_average() {
    let shape = shape(64, 1);
    let weights_after = |change: f32| {
        let mut model = Model::zero(shape);
        model.dither(&mut Xoshiro256PlusPlus::seed_from_u64(3));
        let inputs = model.table_mut(Table::Column(0)).iter_mut().take(shape.inputs);
        inputs.flat_map(|block| &mut block.0).for_each(|weight| *weight += change / 255.0);
        model.quantise(FeatureSet::CHESS, WdlModel::HAND_SET).unwrap().weights.numbers(shape)
    };
    assert!(weights_after(0.0).iter().all(|&weight| weight == 0));
    let sum: f32 = weights_after(0.1).into_iter().map(f32::from).sum();
    assert!((sum / (32 * shape.inputs) as f32 - 0.1).abs() < 0.005, "{sum}");
}

#[test]
fn a_network_without_king_buckets_or_a_second_layer_is_taken_over_whole() {
    let (old, mut rng) = (Network::starting_point(), Xoshiro256PlusPlus::seed_from_u64(3));
    let mut model = Model::random(shape(160, 2 * old.shape.buckets), &mut rng);
    model.adopt(&old);
    for position in positions() {
        let before = Evaluator::new(Some(old.clone()), 0).evaluate(&position);
        let after = outputs(&FeatureSet::CHESS, &model, &[Sample::new(&position, 0.5, None)])[0];
        assert!((400.0 * after - before as f32).abs() < 1.5, "{before} became {after}");
    }
}

#[test]
fn the_trainer_and_the_search_see_a_variant_alike() {
    for name in ["crazyhouse", "3check", "racingkings", "horde", "almost"] {
        let variant = Variants::default().get(name).unwrap();
        let features = FeatureSet::of(&variant);
        let mut model = busy_model(Shape::new(&features, Extras::None, 32, 2).unwrap());
        let network = Arc::new(model.quantise(features.clone(), WdlModel::HAND_SET).unwrap());
        model.adopt(&network);
        let mut evaluator = Evaluator::new(Some(network), 0);
        let game =
            SelfPlay::new(&variant, None, 10).unwrap().series(1, &Cancel::new()).next().unwrap();
        let AnyPosition::Fairy(mut position) = game.start else { panic!("{name}") };
        for (mv, _) in game.plies {
            let float = outputs(&features, &model, &[Sample::new(&position, 0.5, None)])[0];
            assert!(
                (400.0 * float - evaluator.evaluate(&position) as f32).abs() < 3.0,
                "{position:?}"
            );
            position.make(mv);
        }
    }
}

#[test]
fn an_experienced_network_takes_small_steps_however_many_positions_are_new() {
    let millionths = |(old, new): (u64, u64)| {
        (Recipe::new(shape(64, 1), old * 1_000_000, new * 1_000_000, 1).rate * 1e6).round()
    };
    assert_eq!([(0, 300), (1, 1), (500, 10)].map(millionths), [2500.0, 1051.0, 18.0]);
    assert_eq!([(500, 100), (500, 900), (3000, 900)].map(millionths), [140.0, 140.0, 100.0]);
}

#[test]
fn in_a_finish_the_head_takes_larger_steps_than_the_inputs() {
    let shape = shape(64, 1);
    let step_with = |Recipe { head_pace, .. }| {
        let (mut model, decay) = (Model::zero(shape), Decay { usual: 0.0, rare: 0.0 });
        let step = Step { number: 1, rate: 1e-4, head_pace, decay };
        Optimiser::new(&model).step(&mut model, &mut [busy_model(shape)], step);
        model
    };
    let usual = Recipe::new(shape, 0, 1, 1);
    let models = [usual, usual.for_finish()].map(step_with);
    let pace = |table| {
        let [usual, finish] = models.each_ref().map(|model| model.table(table)[0].0[0]);
        (finish / usual).round()
    };
    let tables =
        [Table::Column(0), Table::PawnPairs(0), Table::Attacks, Table::Products, Table::Tails];
    assert_eq!(tables.map(pace), [1.0, 1.0, 1.0, 20.0, 20.0]);
}

#[test]
fn training_goes_on_from_a_checkpoint() {
    let (mut first, mut second) = (trainer(1), trainer(1));
    first.run_epoch(&mut |_| {}).unwrap();
    let mut checkpoint = first.checkpoint();
    second.resume(&checkpoint).unwrap();
    assert_eq!(second.checkpoint(), checkpoint);
    let [unbroken, resumed] =
        [&mut first, &mut second].map(|trainer| trainer.run_epoch(&mut |_| {}).unwrap().training);
    assert!((resumed / unbroken - 1.0).abs() < 0.1);
    checkpoint[99] ^= 1;
    assert_eq!(second.resume(&checkpoint), Err("it is damaged"));
}

#[test]
fn the_fit_finds_the_model_that_made_the_results() {
    let truth = WdlModel {
        even_when_full: 330.0,
        even_when_empty: 150.0,
        spread: 0.5,
        ..WdlModel::HAND_SET
    };
    let mut observations = Vec::new();
    for (score, pieces) in (-600..=600).step_by(200).flat_map(|score| [(score, 6), (score, 30)]) {
        for (share, half_points) in truth.per_mille(score, pieces).into_iter().zip([2, 1, 0]) {
            observations.extend(vec![(score, pieces, half_points); share as usize]);
        }
    }
    let fitted = wdl_fit::fit(&observations, truth.scale);
    assert!((fitted.even_score(30) / truth.even_score(30) - 1.0).abs() < 0.04, "{fitted:?}");
    assert!(
        (fitted.even_score(6) / truth.even_score(6) - 1.0).abs() < 0.04
            && (fitted.spread - 0.5).abs() < 0.03
    );
}

#[test]
fn imported_scores_come_from_the_wanted_player_alone() {
    let pgn = "[White \"Tabiya dev\"]\n[Black \"Other\"]\n\n1. e4 {book} e5 {-0.20/9 0.1s} 2. Nf3 {+0.31/12 0.05s} Nc6 {0.00/9} 3. Bb5 {+M3/7} 0-1";
    let record = crate::formats::pgn::Reader::new(pgn.as_bytes()).next().unwrap().unwrap();
    let scores = |player| {
        let game =
            import(&record, player, WdlModel { even_when_full: 200.0, ..WdlModel::HAND_SET })?;
        assert_eq!(game.winner, Some(Color::Black));
        Ok(game.plies.iter().map(|&(_, score)| score).collect::<Vec<_>>())
    };
    assert_eq!(scores(""), Ok(vec![None, Some(-40), Some(62), Some(0), None]));
    assert_eq!(scores("Tabiya"), Ok(vec![None, None, Some(62), None, None]));
    assert_eq!(scores("Nobody"), Err("no scores"));
}
