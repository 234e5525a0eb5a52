//! Lazy SMP: every thread searches the same position, and they help each other only through the
//! tables that they share.

use std::sync::RwLock;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::deepening::Pv;
use super::shared::Shared;
use super::time::Timer;
use super::worker::{ThreadData, Worker};
use crate::rules::variant::with_rules;
use crate::support::cpu::with_target;

/// The stack of a thread that searches. Platforms' defaults differ, and unused pages cost nothing.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Searches on the calling thread with the first of `threads`, and on helpers with the rest.
pub(super) fn search_in_parallel<'a>(
    shared: &'a Shared<'a>,
    threads: &'a mut [ThreadData],
    timer: Timer<'a>,
    multi_pv: usize,
    listen: &mut dyn FnMut(&[Pv]),
) -> Pv {
    let (main, helpers) = threads.split_first_mut().expect("there is a thread");
    if helpers.is_empty() || shared.handicap.is_some() {
        return work(shared, main, Some(timer), multi_pv, listen);
    }
    let mut pvs = thread::scope(|scope| {
        let stop_helpers = StopOnDrop(shared);
        let spawn = |data| {
            let helper = move || work(shared, data, None, 1, &mut |_| {});
            let spawned =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, helper);
            spawned.inspect_err(|error| log::warn!("a search thread did not start: {error}")).ok()
        };
        let helpers: Vec<_> = helpers.iter_mut().filter_map(spawn).collect();
        let mut pvs = vec![work(shared, main, Some(timer), multi_pv, listen)];
        drop(stop_helpers);
        pvs.extend(helpers.into_iter().filter_map(|helper| helper.join().ok()));
        pvs
    });
    // With these limits the main thread alone knows whether the question has been answered.
    let limits = shared.task.limits;
    let is_open = multi_pv == 1 && limits.depth.is_none() && limits.mate.is_none();
    let winner = if is_open { vote(&pvs) } else { 0 };
    if winner > 0 {
        listen(&pvs[winner..=winner]);
    }
    pvs.swap_remove(winner)
}

/// Thread voting: each thread backs its move by its depth and its score. A proof outweighs them all.
fn vote(pvs: &[Pv]) -> usize {
    let lowest = pvs.iter().map(|pv| pv.value).min().unwrap_or_default();
    let weight = |pv: &Pv| i64::from((pv.value - lowest + 10) * pv.depth);
    let votes = |pv: &Pv| -> i64 {
        pvs.iter().filter(|other| other.moves.first() == pv.moves.first()).map(weight).sum()
    };
    let rank = |pv: &Pv| (pv.value.is_win().then_some(pv.value), votes(pv), pv.depth);
    (0..pvs.len()).rev().max_by_key(|&index| rank(&pvs[index])).unwrap_or(0)
}

/// The one place that asks for the variant and the CPU level.
fn work<'a>(
    shared: &'a Shared<'a>,
    data: &'a mut ThreadData,
    timer: Option<Timer<'a>>,
    multi_pv: usize,
    listen: &mut dyn FnMut(&[Pv]),
) -> Pv {
    with_rules!(shared.task.position, position => with_target!(target => {
        Worker::new(target, position.clone(), shared, data, timer).deepen(multi_pv, listen)
    }))
}

/// Stops the helpers however the main thread leaves, even by a listener's panic.
struct StopOnDrop<'a>(&'a Shared<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}

/// Whether this many more threads can run at once.
pub(super) fn can_start(threads: usize) -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        let wait = || drop(gate.read());
        (0..threads).all(|_| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, wait).is_ok()
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::units::{Depth, Value};
    use crate::rules::board::Move;

    fn winner(threads: &[(u16, i32, i32)]) -> usize {
        let pv = |&(bits, value, depth)| Pv {
            moves: Vec::from_iter(Move::from_bits(bits)),
            value: Value(value),
            mean: Value(value),
            depth: Depth(depth),
            selective_depth: 0,
        };
        vote(&threads.iter().map(pv).collect::<Vec<_>>())
    }

    #[test]
    fn two_threads_outvote_one_unless_it_has_a_mate() {
        assert_eq!(winner(&[(1, 25, 10), (2, 20, 10), (2, 20, 11)]), 2);
        assert_eq!(winner(&[(1, 20, 10), (2, 20, 10)]), 0);
        let mate = |ply| Value::mate_at(ply).0;
        assert_eq!(winner(&[(1, mate(9), 30), (1, mate(9), 30), (2, mate(7), 8)]), 2);
    }
}
