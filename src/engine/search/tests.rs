//! Faults that cost strength without ever showing themselves.

use super::correction::CorrectionSlots;
use super::frame::{Candidate, Node, NodeType, Window};
use super::history::HISTORY_LIMIT;
use super::limits::Limits;
use super::lookup::tt_key_of;
use super::picker::Picker;
use super::shared::{Interim, Shared, Tables, Task};
use super::transposition::{Bound, Entry, TranspositionTable};
use super::units::{Depth, Value};
use super::worker::{Role, ThreadData, Worker};
use crate::engine::eval::Network;
use crate::engine::tablebase::Tablebase;
use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::support::cancel::Cancel;
use crate::support::cpu::with_target;
use crate::support::crew::Crew;
use crate::support::host::Instant;

const MIDDLE_GAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

/// A position with a TT and histories that last from one search to the next.
struct Rig {
    position: Chess,
    tables: Tables,
    thread: ThreadData,
    limits: Limits,
}

/// Gives `body` a worker that stands in the rig's position, one ply below the root.
macro_rules! with_worker {
    ($rig:ident, $worker:ident => $body:expr) => {{
        let (position, cancel, tablebase) =
            (&$rig.position.clone().into(), &Cancel::new(), Tablebase::default());
        let task = Task::new(position, &$rig.limits, cancel);
        let shared = Shared::new(task, &$rig.tables, &tablebase, None, Instant::now());
        with_target!(target => {
            let (position, thread) = ($rig.position.clone(), &mut $rig.thread);
            let mut $worker = Worker::new(target, position, &shared, thread, Role::Helper(1));
            $worker.ply = 1;
            $worker.describe_position();
            $body
        })
    }};
}

impl Rig {
    fn new(fen: &str) -> Self {
        Self {
            position: Chess::from_fen(fen).unwrap(),
            tables: Tables::new(TranspositionTable::new(1, &Crew::default()).unwrap()),
            thread: ThreadData::new(None).unwrap(),
            limits: Limits::default(),
        }
    }

    fn search(
        &mut self,
        excluded: Option<Move>,
        kind: NodeType,
        window: Window,
        depth: i32,
    ) -> Value {
        with_worker!(self, worker => {
            if depth == 0 { worker.quiescence(kind, window, Depth(0)) } else { worker.search_without(excluded, kind, window, Depth(depth)) }
        })
    }

    fn value(&mut self, depth: i32) -> Value {
        self.search(None, NodeType::Pv, Window::FULL, depth)
    }

    fn plant(&self, mv: Option<Move>, value: i32) {
        self.plant_at(Depth(50), mv, value);
    }

    fn plant_at(&self, depth: Depth, mv: Option<Move>, value: i32) {
        let entry =
            Entry { mv, value: Value(value), eval: None, depth, bound: Bound::Exact, pv: false };
        self.tables.tt.store(tt_key_of(&self.position), 1, entry);
    }

    fn stored(&self) -> Option<Entry> {
        self.tables.tt.probe(tt_key_of(&self.position), 1)
    }
}

#[test]
fn the_tt_cuts_off_only_away_from_the_pv() {
    let mut rig = Rig::new(MIDDLE_GAME);
    rig.plant(None, 7777);
    assert_eq!(rig.search(None, NodeType::Cut, Window::at_least(Value(0)), 3), Value(7777));
    assert!(rig.value(3).0.abs() < 500);
}

#[test]
fn a_wrong_tt_move_is_never_made() {
    for bits in (1..=u16::MAX).step_by(331) {
        let mut rig = Rig::new("4k3/8/8/8/8/8/4r3/R3K2N w Q -");
        rig.plant(Move::from_bits(bits), 0);
        rig.value(2);
        assert_eq!(rig.stored().unwrap().mv, parse_coordinates(&rig.position, "e1e2").ok());
    }
}

#[test]
fn quiescence_does_not_stand_pat_in_check() {
    assert_eq!(Rig::new("6rk/5Npp/8/8/8/8/1q6/6K1 b - -").value(0), -Value::mate_at(1));
    let forked = Rig::new("q3k3/p1N5/8/8/8/8/PP6/6K1 b - -").value(0);
    assert!(forked < Value(0), "the queen is lost, but the value is {forked:?}");
}

#[test]
fn standing_pat_leaves_a_searched_entry_alone() {
    let mut rig = Rig::new("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -");
    rig.value(2);
    let searched = rig.stored().unwrap();
    assert_eq!(searched.depth, 2);
    rig.search(None, NodeType::Pv, Window::at_least(Value(-500)), 0);
    assert_eq!(rig.stored(), Some(searched));
}

#[test]
fn a_stored_lower_bound_needs_a_ply_more_than_an_upper_one() {
    for (value, kind, deepest) in [(7777, NodeType::Cut, 2), (-7777, NodeType::All, 3)] {
        let is_taken = |depth| {
            let mut rig = Rig::new(MIDDLE_GAME);
            rig.plant_at(Depth(3), None, value);
            with_worker!(rig, worker => {
                let mut node = Node::new(kind, Window::at_least(Value(0)), Depth(depth), false);
                worker.probe_tt(&mut node);
                worker.tt_cutoff(&node).is_break()
            })
        };
        assert!(is_taken(deepest) && !is_taken(deepest + 1));
    }
}

#[test]
fn a_bound_covers_the_moves_that_futility_pruning_skips() {
    let mut rig = Rig::new(MIDDLE_GAME);
    let mv = parse_coordinates(&rig.position, "a2a3").unwrap();
    let quiet = Candidate { mv, is_noisy: false, gives_check: false, history: 0 };
    let mut node = Node::new(NodeType::All, Window::at_least(Value(600)), Depth(1), false);
    (node.eval, node.best, node.move_count) = (Value(0), Value(-300), 2);
    assert!(
        with_worker!(rig, worker => worker.prunes(&mut node, quiet, &mut Picker::all(None, None)))
    );
    assert!(node.eval < node.best && node.best <= node.alpha);
}

#[test]
fn an_aborted_search_stores_no_value_of_its_position() {
    let mut rig = Rig::new(MIDDLE_GAME);
    rig.limits = Limits::nodes(200);
    rig.value(12);
    assert_eq!(rig.stored().map(|entry| (entry.bound, entry.mv)), Some((Bound::None, None)));
}

#[test]
fn the_singular_search_neither_reads_nor_writes_its_entry() {
    let mut rig = Rig::new(MIDDLE_GAME);
    let mv = parse_coordinates(&rig.position, "e2a6").ok();
    rig.plant(mv, 7777);
    rig.tables.tt.next_generation();
    let planted = rig.stored();
    assert!(rig.search(mv, NodeType::Cut, Window::at_least(Value(1000)), 4) < Value(1000));
    assert_eq!(rig.stored(), planted);
}

#[test]
fn the_stored_evaluation_is_the_raw_one() {
    let [plain, corrected] = [0, 2000].map(|error| {
        let mut rig = Rig::new(&format!("{MIDDLE_GAME} {} 90", error / 200));
        rig.tables.corrections.update(CorrectionSlots::of(&rig.position, [0; 2]), error);
        rig.value(1);
        rig.stored().unwrap().eval.unwrap()
    });
    assert_eq!(plain, corrected);
}

#[test]
fn the_value_of_a_bare_king_does_not_fade() {
    let [fresh, late] =
        [0, 60].map(|clock| Rig::new(&format!("8/8/8/4k3/8/8/8/2B1KB2 w - - {clock} 90")).value(3));
    assert_eq!(fresh, late);
}

#[test]
fn pruning_never_hides_the_only_escape_from_mate() {
    // Only giving up the queen stops mate on the back rank.
    let mut rig = Rig::new("4R1k1/5ppp/8/8/8/q7/5PPP/1Q4K1 b - -");
    for depth in 0..6 {
        assert!(
            !rig.search(None, NodeType::All, Window::at_least(Value(3000)), depth).is_decisive()
        );
    }
}

#[test]
fn a_quiet_sacrifice_that_mates_is_not_pruned_in_a_decided_game() {
    // Morphy's problem: only 1. Ra6 mates in two.
    let mut rig = Rig::new("kbK5/pp6/1P6/8/8/8/8/R7 w - -");
    let value = rig.search(None, NodeType::Cut, Window::at_least(Value(1300)), 6);
    assert_eq!(value, Value::mate_at(4));
}

#[test]
fn a_stored_mate_does_not_count_if_fifty_moves_come_first() {
    let mate = Value::mate_at(14);
    for (clock, counts) in [(80, true), (90, false)] {
        let mut rig = Rig::new(&format!("{MIDDLE_GAME} {clock} 90"));
        rig.plant(None, mate.0);
        assert_eq!(rig.search(None, NodeType::Cut, Window::at_least(Value(0)), 3) == mate, counts);
    }
}

#[test]
fn no_history_drifts_far_from_zero() {
    let mut rig = Rig::new(MIDDLE_GAME);
    rig.thread = ThreadData::new(Some(Network::embedded())).unwrap();
    for depth in 1..=11 {
        rig.value(depth);
    }
    let history = &rig.thread.history;
    let tables = [
        bytemuck::cast_slice(&history.butterfly),
        history.continuation.as_flattened(),
        history.pawn.as_flattened(),
        history.capture.as_flattened(),
    ];
    for (index, table) in tables.into_iter().enumerate() {
        let used: Vec<_> =
            table.iter().map(|&entry| i32::from(entry)).filter(|&entry| entry != 0).collect();
        let mean = used.iter().sum::<i32>() / used.len() as i32;
        assert!(mean.abs() < HISTORY_LIMIT / 6, "table {index} has a mean of {mean}");
    }
}

#[test]
fn a_null_move_gives_up_en_passant() {
    let mut position = Chess::from_fen("4k3/8/8/3pP3/8/8/8/4K3 w - d6").unwrap();
    position.make(Move::NULL);
    assert_eq!(position.key(), Chess::from_fen("4k3/8/8/3pP3/8/8/8/4K3 b - -").unwrap().key());
}

#[test]
fn exchanges_are_played_out_with_pieces_from_behind() {
    use crate::rules::position::Rules;
    for (fen, mv, gain) in [
        ("4k3/8/2p5/3p4/8/8/3R4/4K3 w - -", "d2d5", 100 - 500),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("3qk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100 - 500),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("4k3/8/8/2p5/8/8/2N5/4K3 w - -", "c2d4", -320),
        ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -100),
    ] {
        let position = Chess::from_fen(fen).unwrap();
        let mv = parse_coordinates(&position, mv).unwrap();
        assert!(position.see_at_least(mv, gain) && !position.see_at_least(mv, gain + 1), "{fen}");
    }
}

#[test]
fn a_watcher_hears_each_root_move_and_the_bounds_once_its_delay_is_over() {
    let heard_after = |delay| {
        let heard = std::sync::Mutex::new(Vec::new());
        let listen = |news| heard.lock().unwrap().push(news);
        let (position, limits) = (Chess::from_fen(MIDDLE_GAME).unwrap().into(), Limits::depth(10));
        let cancel = Cancel::new();
        let task =
            Task { watcher: Some((delay, &listen)), ..Task::new(&position, &limits, &cancel) };
        crate::engine::Searcher::new().search(task, &mut |_| {});
        heard.into_inner().unwrap()
    };
    assert!(heard_after(std::time::Duration::MAX).is_empty());
    let heard = heard_after(std::time::Duration::ZERO);
    assert!(heard.iter().any(|news| matches!(news, Interim::Move { number: 48, depth: 10, .. })));
    assert!(
        heard
            .iter()
            .any(|news| matches!(news, Interim::Bound(_, report) if !report.line.is_empty()))
    );
}

#[test]
fn the_attacker_leads_by_far_or_holds_a_draw_from_far_behind() {
    let attacker = |fen: &str, value: i32| {
        let mut rig = Rig::new(fen);
        with_worker!(rig, worker => worker.find_attacker(Value(value)))
    };
    let without_rooks = |side| format!("r2qk2r/pppppppp/8/8/8/8/PPPPPPPP/3QK3 {side} - -");
    assert_eq!(attacker(&without_rooks('w'), 0), Some(Color::White));
    assert_eq!(attacker(&without_rooks('b'), 0), Some(Color::White));
    assert_eq!(attacker(&without_rooks('w'), -900), Some(Color::Black));
    assert_eq!(attacker(&without_rooks('w'), -300), None);
    assert_eq!(attacker("3qk3/pppppppp/8/8/8/8/PPPPPPPP/3QK3 w - -", 0), None);
}

#[test]
fn a_proved_mate_is_reported_whole_for_either_side_and_within_the_moves_allowed() {
    // Edward Lasker against Thomas, London 1912, before and after 11. Qxh7+.
    let start: Chess = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ -".parse().unwrap();
    let [sacrifice, quiet] = ["h5h7", "a2a3"].map(|mv| parse_coordinates(&start, mv).unwrap());
    let mut after = start.clone();
    after.make(sacrifice);
    let mate = |root: &Chess, moves| {
        let (mut position, limits) =
            (root.clone().into(), Limits { moves, ..Limits::nodes(20_000) });
        let pv =
            crate::engine::Searcher::new().best_line(Task::new(&position, &limits, &Cancel::new()));
        pv.moves.iter().for_each(|&mv| _ = position.make(mv));
        assert_eq!(position.legal_moves().is_empty(), pv.value.is_decisive());
        pv.value.mate_in_moves()
    };
    assert!(matches!([mate(&start, vec![]), mate(&after, vec![])], [Some(7..=8), Some(-7..=-6)]));
    assert_eq!(mate(&start, vec![quiet]), None);
}

#[test]
fn self_play_looks_at_every_reply_to_its_move() {
    let position = Chess::default().into();
    let search = |limits| {
        let (cancel, mut searcher) = (Cancel::new(), crate::engine::Searcher::new());
        searcher.search(Task::new(&position, &limits, &cancel), &mut |_| {})
    };
    let teaching = search(Limits { soft_nodes: Some(1), ..Limits::default() });
    assert_eq!(teaching.depth, 2);
    // Each iteration visits the twenty first moves, and the second also the twenty replies to one.
    assert!(teaching.nodes >= 60 && teaching.nodes > search(Limits::depth(2)).nodes);
}
