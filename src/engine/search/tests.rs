//! Faults that cost strength without ever showing themselves.

use super::frame::{Frame, Role, Window};
use super::shared::{Shared, Task};
use super::table::{Bound, Entry, Table};
use super::units::{Depth, MAX_PLY, Value};
use super::worker::{Worker, Workspace};
use crate::engine::eval::Evaluator;
use crate::engine::tablebase::Tablebase;
use crate::formats::limits::Limits;
use crate::rules::board::Move;
use crate::rules::chess::Chess;
use crate::rules::notation::parse_coordinates;
use crate::rules::position::Position;
use crate::support::cancel::Cancel;
use crate::support::cpu::with_target;

const MIDDLE_GAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

/// A position with a table and histories that last from one search to the next.
struct Rig {
    position: Chess,
    table: Table,
    workspace: Workspace,
    limits: Limits,
}

impl Rig {
    fn new(fen: &str) -> Self {
        let frames = Box::new(std::array::from_fn(|_| Frame::default()));
        let workspace = Workspace {
            history: crate::support::memory::HugeBox::zeroed().unwrap(),
            evaluator: Evaluator::new(None, MAX_PLY),
            frames,
        };
        Self {
            position: Chess::from_fen(fen).unwrap(),
            table: Table::new(1).unwrap(),
            workspace,
            limits: Limits::default(),
        }
    }

    /// Searches the position as one below the root.
    fn search(&mut self, excluded: Option<Move>, role: Role, window: Window, depth: i32) -> Value {
        let (position, cancel, tablebase) =
            (&self.position.clone().into(), &Cancel::new(), Tablebase::default());
        let task =
            Task { position, earlier_keys: &[], limits: &self.limits, cancel, ponder_hit: None };
        let shared = Shared::new(task, &self.table, &tablebase, None);
        with_target!(target => {
            let mut worker = Worker::new(target, self.position.clone(), &shared, &mut self.workspace, None);
            worker.ply = 1;
            if depth == 0 { worker.quiescence(role, window) } else { worker.search_without(excluded, role, window, Depth(depth)) }
        })
    }

    fn value(&mut self, depth: i32) -> Value {
        self.search(None, Role::Principal, Window::FULL, depth)
    }

    fn plant(&self, mv: Option<Move>, value: i32) {
        let entry = Entry {
            mv,
            value: Value(value),
            eval: None,
            depth: Depth(50),
            bound: Bound::Exact,
            was_principal: false,
        };
        self.table.store(self.position.key(), 1, entry);
    }

    fn stored(&self) -> Option<Entry> {
        self.table.probe(self.position.key(), 1)
    }
}

#[test]
fn the_table_cuts_off_only_away_from_the_best_line() {
    let mut rig = Rig::new(MIDDLE_GAME);
    rig.plant(None, 7777);
    assert_eq!(rig.search(None, Role::Cut, Window::at_least(Value(0)), 3), Value(7777));
    assert!(rig.value(3).0.abs() < 500);
}

#[test]
fn a_wrong_move_in_the_table_is_never_made() {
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
fn an_aborted_search_stores_nothing_of_its_position() {
    let mut rig = Rig::new(MIDDLE_GAME);
    rig.limits = Limits::nodes(200);
    rig.value(12);
    assert_eq!(rig.stored(), None);
}

#[test]
fn the_singular_search_neither_reads_nor_writes_its_entry() {
    let mut rig = Rig::new(MIDDLE_GAME);
    let mv = parse_coordinates(&rig.position, "e2a6").ok();
    rig.plant(mv, 7777);
    rig.table.grow_older();
    let planted = rig.stored();
    assert!(rig.search(mv, Role::Cut, Window::at_least(Value(1000)), 4) < Value(1000));
    assert_eq!(rig.stored(), planted);
}

#[test]
fn the_stored_evaluation_is_the_raw_one() {
    let [plain, corrected] = [0, 2000].map(|error| {
        let mut rig = Rig::new(&format!("{MIDDLE_GAME} {} 90", error / 50));
        rig.workspace.history.correct(rig.position.board(), rig.position.side_to_move(), error);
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
        assert!(!rig.search(None, Role::All, Window::at_least(Value(3000)), depth).is_decisive());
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
