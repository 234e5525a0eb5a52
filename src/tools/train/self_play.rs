//! The engine against itself: to make training data, and to test one network against another.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::data::ScoredGame;
use super::plausible::PlausibleMoves;
use super::target::DECIDED;
use crate::engine::Searcher;
use crate::engine::eval::Network;
use crate::engine::search::{Limits, Task};
use crate::formats::score::Score;
use crate::play::adjudication::{Adjudication, Adjudicator};
use crate::play::openings::RandomMoves;
use crate::play::player::{Action, Assessment, Player, PlayerError, play_game};
use crate::rules::board::{Board, Color, Kind, Square};
use crate::rules::chess::Chess;
use crate::rules::game::Game;
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};
use crate::support::cancel::Cancel;
use crate::support::memory::ResourceError;

/// One game in this many is played to the end, or won positions would never be learned.
const PLAYED_OUT: u32 = 8;
/// The games that follow from one seed.
pub(super) const SERIES: u64 = 3;
/// One new game of chess in this many starts from a random ending, with more nodes a move.
const ENDINGS: u32 = 12;
const ENDING_EFFORT: u64 = 3;
/// Of the others, one in this many starts from random moves, which bring positions that no player chooses.
const RANDOM_OPENINGS: u32 = 5;
/// Up to this score a game is still open.
const LEVEL: u16 = 200;
/// The mistake that lost a game is often made a little before the score shows it.
const PLIES_BEFORE_MISTAKE: usize = 4;

/// One thread's engine. Both sides of a game may be the same one, and then share what it learns.
pub(crate) struct SelfPlay {
    searcher: Mutex<Searcher>,
    plausible: PlausibleMoves,
    nodes: u64,
    variant: Variant,
}

impl SelfPlay {
    /// Each move finishes the iteration that passes `nodes`.
    pub fn new(
        variant: &Variant,
        network: Option<Arc<Network>>,
        nodes: u64,
    ) -> Result<Self, ResourceError> {
        let mut searcher = Searcher::new();
        searcher.scales_by_material = false;
        searcher.set_network(network.clone());
        searcher.set_threads(1)?;
        searcher.set_hash(1 + (nodes / 4000).min(64) as usize)?;
        let plausible = PlausibleMoves::new(network);
        Ok(Self { searcher: Mutex::new(searcher), plausible, nodes, variant: variant.clone() })
    }

    /// The games that follow from `seed`, until they are cancelled. A blunder decides most quick
    /// games early, so the next starts from before it: level endgames would be rare otherwise.
    pub fn series(&mut self, seed: u64, cancel: &Cancel) -> impl Iterator<Item = ScoredGame> {
        let (mut rng, mut restart) = (Xoshiro256PlusPlus::seed_from_u64(seed), None);
        self.searcher().clear();
        std::iter::from_fn(move || {
            let (start, effort) = match restart.take() {
                Some(position) => (self.vary(&position, 2..=3, &mut rng), 1),
                None if self.is_chess() && rng.random_ratio(1, ENDINGS) => {
                    (self.ending(&mut rng), ENDING_EFFORT)
                }
                None if self.is_chess() && !rng.random_ratio(1, RANDOM_OPENINGS) => {
                    (self.plausible_opening(&mut rng), 1)
                }
                None => (self.random_opening(&mut rng), 1),
            };
            let length = match rng.random_ratio(1, PLAYED_OUT) {
                true => Length::Whole,
                false if self.is_chess() => Length::UntilDecided,
                false => Length::AsInMatches,
            };
            let game = play_scored(start, [self, self], (effort, length), cancel)?;
            restart = before_the_mistake(&game).filter(|_| self.is_chess());
            Some(game)
        })
    }

    fn plausible_opening(&mut self, rng: &mut impl RngExt) -> AnyPosition {
        let opening = self.plausible.opening(rng);
        self.first_playable(opening).unwrap_or_else(|| self.random_opening(rng))
    }

    /// In chess a tenth are double Chess960, which brings pieces to unusual squares.
    fn random_opening(&self, rng: &mut impl RngExt) -> AnyPosition {
        let shuffled = Chess::chess960(rng.random_range(0..960), rng.random_range(0..960));
        let is_shuffled = rng.random_ratio(1, 10) && self.is_chess();
        let start =
            shuffled.filter(|_| is_shuffled).map_or_else(|| self.variant.start(), Into::into);
        self.vary(&start, RandomMoves::OPENING.plies, rng)
    }

    /// An ending that is still open. A network that finds none gets an opening instead.
    fn ending(&self, rng: &mut impl RngExt) -> AnyPosition {
        let endings = (0..100).filter_map(|_| random_ending(rng));
        self.first_playable(endings).unwrap_or_else(|| self.random_opening(rng))
    }

    fn first_playable(&self, positions: impl IntoIterator<Item = Chess>) -> Option<AnyPosition> {
        let mut positions = positions.into_iter().map(AnyPosition::from);
        positions.find(|it| self.random_moves(0..=0).is_playable(it, &mut self.searcher()))
    }

    fn vary(
        &self,
        start: &AnyPosition,
        plies: RangeInclusive<u32>,
        rng: &mut impl RngExt,
    ) -> AnyPosition {
        self.random_moves(plies).play(start, &mut self.searcher(), rng)
    }

    /// Judging them must not take much of a fast game's time.
    fn random_moves(&self, plies: RangeInclusive<u32>) -> RandomMoves {
        RandomMoves {
            plies,
            nodes: self.nodes.saturating_mul(2).clamp(200, RandomMoves::OPENING.nodes),
        }
    }

    fn is_chess(&self) -> bool {
        !matches!(self.variant, Variant::Fairy(_))
    }

    fn searcher(&self) -> std::sync::MutexGuard<'_, Searcher> {
        self.searcher.lock().expect("no search panics")
    }
}

/// A candidate network and the best one so far.
pub(crate) struct TestPlay(pub [SelfPlay; 2]);

impl TestPlay {
    /// The candidate's half-points from one opening, played with each colour.
    pub fn play_pair(&mut self, seed: u64) -> Option<usize> {
        let ([candidate, best], cancel) = (&self.0, &Cancel::new());
        best.searcher().clear();
        let start = best.random_opening(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let half_points = |color: Color| {
            self.0.iter().for_each(|engine| engine.searcher().clear());
            let sides = color.choose([candidate, best], [best, candidate]);
            let game = play_scored(start.clone(), sides, (1, Length::AsInMatches), cancel)?;
            Some(game.winner.map_or(1, |winner| 2 * usize::from(winner == color)))
        };
        Color::ALL.into_iter().map(half_points).sum()
    }
}

/// A late position of a decided game in which both sides still had chances.
fn before_the_mistake(game: &ScoredGame) -> Option<AnyPosition> {
    game.winner?;
    let is_level = |score: i16| score.unsigned_abs() <= LEVEL;
    let last_level = game.plies.iter().rposition(|(_, score)| score.is_some_and(is_level))?;
    let mut position = game.start.clone();
    for &(mv, _) in &game.plies[..last_level.checked_sub(PLIES_BEFORE_MISTAKE)?] {
        position.make(mv);
    }
    Some(position)
}

#[derive(Clone, Copy)]
enum Length {
    /// A third of a quick game's moves come later, where no result hangs on the evaluation.
    UntilDecided,
    AsInMatches,
    Whole,
}

impl Length {
    /// The rules are on the evaluation's own scale.
    fn adjudication(self) -> Adjudication {
        let resign = match self {
            Self::UntilDecided => format!("{DECIDED},2").parse().ok(),
            Self::AsInMatches => "1800,3".parse().ok(),
            Self::Whole => None,
        };
        let max_moves = (ScoredGame::MAX_PLIES as u32 / 2).try_into().ok();
        Adjudication { resign, draw: resign.and("12,5,40".parse().ok()), max_moves }
    }
}

fn play_scored(
    start: AnyPosition,
    engines: [&SelfPlay; 2],
    (effort, length): (u64, Length),
    cancel: &Cancel,
) -> Option<ScoredGame> {
    let mut adjudicator = Adjudicator::new(length.adjudication());
    let [mut white, mut black] = engines.map(|engine| Mover::new(engine, effort));
    let (mut game, mut plies) = (Game::from_position(start.clone()), Vec::new());
    let outcome = play_game(&mut game, [&mut white, &mut black], cancel, |game, turn| {
        let score = turn.assessment.map(|assessment| assessment.score);
        if let (Action::Move(mv), Some(Score::Centipawns(value))) = (turn.action, score) {
            plies.push((mv, Some(value as i16)));
        }
        if let Some(outcome) = adjudicator.judge(game.position(), score) {
            game.end(outcome);
        }
    })?;
    Some(ScoredGame { start, plies, winner: outcome.winner })
}

/// A player whose scores stay on the evaluation's own scale.
struct Mover<'a> {
    engine: &'a SelfPlay,
    limits: Limits,
    assessment: Option<Assessment>,
}

impl<'a> Mover<'a> {
    fn new(engine: &'a SelfPlay, effort: u64) -> Self {
        let nodes = engine.nodes.saturating_mul(effort);
        let limits = Limits { soft_nodes: Some(nodes), ..Limits::nodes(nodes.saturating_mul(10)) };
        Self { engine, limits, assessment: None }
    }
}

impl Player for Mover<'_> {
    fn name(&self) -> String {
        "Tabiya".into()
    }

    fn act(&mut self, game: &Game, cancel: &Cancel) -> Result<Action, PlayerError> {
        let pv = self.engine.searcher().best_line(Task::of(game, &self.limits, cancel));
        if cancel.is_cancelled() {
            return Err(PlayerError::Cancelled);
        }
        self.assessment = Some(Assessment::new(Score::Centipawns(pv.value.0), pv.depth.0 as u32));
        Ok(pv.moves.first().map_or(Action::Resign, |&mv| Action::Move(mv)))
    }

    fn assessment(&self) -> Option<Assessment> {
        self.assessment
    }
}

/// In about the proportions in which they reach an ending.
const PIECES: [Kind; 6] =
    [Kind::ROOK, Kind::ROOK, Kind::ROOK, Kind::BISHOP, Kind::KNIGHT, Kind::QUEEN];

/// Each side has up to three pawns and two pieces. It is `None` if they fall into an illegal position.
fn random_ending(rng: &mut impl RngExt) -> Option<Chess> {
    let mut board = Board::EMPTY;
    for color in Color::ALL {
        let (pawns, pieces) = (rng.random_range(0..=3), rng.random_range(0..=2));
        let mut kinds = vec![Kind::PAWN; pawns];
        kinds.extend(PIECES.sample(rng, pieces));
        for kind in kinds.into_iter().chain([Kind::KING]) {
            let square = Square::from_index(rng.random_range(if kind == Kind::PAWN {
                8..56
            } else {
                0..64
            }));
            board.piece_at(square).is_none().then(|| board.put(square, kind.of(color)))?;
        }
    }
    Chess::default().with_board(board).ok()
}
