//! Dealing jobs out to threads that last only as long as the work.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::sync_channel;
use std::{io, thread};

use super::crew::STACK_BYTES;

/// Gives each worker a thread, and deals out the numbers below `jobs`. A worker ends when it has no
/// result, and all end when `collect` breaks or fails.
pub(crate) fn in_parallel<W: Send, R: Send, E: From<io::Error>>(
    workers: Vec<W>,
    jobs: u64,
    work: impl Fn(&mut W, u64) -> Option<R> + Sync,
    mut collect: impl FnMut(R) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let next = AtomicU64::new(0);
    let take_job = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&job| job < jobs);
    thread::scope(|scope| {
        let (sender, results) = sync_channel(16);
        for mut worker in workers {
            let (sender, work) = (sender.clone(), &work);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                while let Some(result) = take_job().and_then(|job| work(&mut worker, job))
                    && sender.send(result).is_ok()
                {}
            })?;
        }
        drop(sender);
        for result in results {
            if collect(result)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Does some jobs on this thread and on others, and returns the results in any order.
pub(crate) fn share_out<J: Send, R: Send>(
    jobs: Vec<J>,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let jobs = Mutex::new(jobs.into_iter());
    let next = || jobs.lock().expect("taking a job cannot panic").next();
    let run = || std::iter::from_fn(next).map(&work).collect::<Vec<_>>();
    thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, run)).collect();
        let own = run();
        others
            .into_iter()
            .flat_map(|other| other.join().expect("no job panics"))
            .chain(own)
            .collect()
    })
}
