//! Lazy SMP: every thread searches the same position, and they help each other only through the
//! tables that they share.

use std::sync::atomic::Ordering::Relaxed;

use super::deepening::Pv;
use super::shared::Shared;
use super::time::Timer;
use super::worker::{Role, ThreadData, Worker};
use crate::rules::variant::with_rules;
use crate::support::cpu::with_target;
use crate::support::crew::Crew;

/// Searches on the calling thread with the first of `threads`, and on helpers with the rest.
pub(in crate::engine) fn search_in_parallel<'a>(
    shared: &'a Shared<'a>,
    (crew, threads): (&Crew, &'a mut [ThreadData]),
    timer: Timer<'a>,
    multi_pv: usize,
    listen: &mut dyn FnMut(&[Pv]),
) -> Pv {
    let (main, helpers) = threads.split_first_mut().expect("there is a thread");
    if helpers.is_empty() || shared.handicap.is_some() {
        return work(shared, main, Role::Main(timer), multi_pv, listen);
    }
    let mut found = vec![None; helpers.len()];
    let help = |((data, pv), number): ((_, &mut _), _)| {
        *pv = Some(work(shared, data, Role::Helper(number), 1, &mut |_| {}));
    };
    let mut pvs = vec![crew.beside(helpers.iter_mut().zip(&mut found).zip(1..), help, || {
        let _stop_helpers = StopOnDrop(shared);
        work(shared, main, Role::Main(timer), multi_pv, listen)
    })];
    pvs.extend(found.into_iter().flatten());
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
    role: Role<'a>,
    multi_pv: usize,
    listen: &mut dyn FnMut(&[Pv]),
) -> Pv {
    with_rules!(shared.task.position, position => with_target!(target => {
        Worker::new(target, position.clone(), shared, data, role).deepen(multi_pv, listen)
    }))
}

/// Stops the helpers however the main thread leaves, even by a listener's panic.
struct StopOnDrop<'a>(&'a Shared<'a>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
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
