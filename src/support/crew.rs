//! Threads that wait for work, so that none is started for each move. Each always takes the job of
//! its own number, and so finds its memory near it.

use std::sync::Mutex;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// The stack of a thread that searches. Platforms' defaults differ, and unused pages cost nothing.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The calling thread, and its helpers if it has any.
#[derive(Default)]
pub(crate) struct Crew(Option<ThreadPool>);

impl Crew {
    /// `None` if the system will not start so many threads.
    pub fn new(size: usize) -> Option<Self> {
        if size <= 1 {
            return Some(Self(None));
        }
        let builder = ThreadPoolBuilder::new().num_threads(size - 1).stack_size(STACK_BYTES);
        Some(Self(Some(builder.build().ok()?))).filter(|crew| crew.size() == size)
    }

    pub fn size(&self) -> usize {
        1 + self.0.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs `own` on this thread, while each helper does one of the jobs.
    pub fn beside<J: Send, R>(
        &self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) + Sync,
        own: impl FnOnce() -> R,
    ) -> R {
        let jobs: Vec<_> = jobs.map(|job| Mutex::new(Some(job))).collect();
        assert!(jobs.len() < self.size(), "each job needs a helper");
        let Some(pool) = self.0.as_ref().filter(|_| !jobs.is_empty()) else { return own() };
        let take = |index: usize| jobs.get(index)?.lock().ok()?.take();
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| take(helper.index()).into_iter().for_each(&work));
            own()
        })
    }

    /// Gives each thread an equal share of some items.
    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        let mut shares = items.chunks_mut(items.len().div_ceil(self.size()).max(1));
        let (own, work) = (shares.next(), |share: &mut [T]| share.iter_mut().for_each(&work));
        self.beside(shares, work, || own.map(work));
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn each_share_stays_with_its_own_thread() {
        let (crew, mut items) = (Crew::new(3).unwrap(), [None; 5]);
        crew.for_each(&mut items, |item| *item = Some(thread::current().id()));
        crew.for_each(&mut items, |item| assert_eq!(*item, Some(thread::current().id())));
        assert_eq!(items[..2], [Some(thread::current().id()); 2]);
        assert!(items[2] == items[3] && items[1] != items[2] && items[3] != items[4]);
    }
}
