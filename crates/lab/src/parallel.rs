//! Doing jobs on several threads, and taking their results in order.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};

/// How far past the oldest unfinished job each thread may run.
const LEAD_PER_THREAD: u64 = 16;

pub fn available_threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

struct Line<T, F, B> {
    started: u64,
    taken: u64,
    finished: std::collections::BTreeMap<u64, T>,
    take: F,
    stop: Option<ControlFlow<B>>,
}

/// Runs `work` on each of `0..count`, and gives the results to `take` in that order, so the outcome
/// does not depend on `threads`. If `take` breaks, no new job starts and later results are dropped.
/// Memory does not grow with `count`.
pub fn in_order<T: Send, B: Send>(
    count: u64,
    threads: usize,
    work: impl Fn(u64) -> T + Sync,
    take: impl FnMut(u64, T) -> ControlFlow<B> + Send,
) -> ControlFlow<B> {
    let threads = (threads as u64).clamp(1, count.max(1));
    let line =
        Mutex::new(Line { started: 0, taken: 0, finished: Default::default(), take, stop: None });
    let moved = Condvar::new();
    let lock = || line.lock().unwrap_or_else(PoisonError::into_inner);
    // Whichever thread finishes the oldest job hands on the results, so none sits idle to do it.
    let serve = || {
        let _release_others = OnExit(|| {
            if std::thread::panicking() {
                lock().stop = Some(ControlFlow::Continue(()));
            }
            moved.notify_all();
        });
        let mut held = lock();
        while held.stop.is_none() && held.started < count {
            if held.started - held.taken >= threads * LEAD_PER_THREAD {
                held = moved.wait(held).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let job = held.started;
            held.started += 1;
            drop(held);
            let result = work(job);
            held = lock();
            let line = &mut *held;
            let was_blocked = line.started - line.taken >= threads * LEAD_PER_THREAD;
            line.finished.insert(job, result);
            while line.stop.is_none()
                && let Some(result) = line.finished.remove(&line.taken)
            {
                line.stop = Some((line.take)(line.taken, result)).filter(ControlFlow::is_break);
                line.taken += 1;
            }
            if was_blocked {
                moved.notify_all();
            }
        }
    };
    std::thread::scope(|scope| {
        (1..threads).for_each(|_| drop(scope.spawn(serve)));
        serve();
    });
    lock().stop.take().unwrap_or(ControlFlow::Continue(()))
}

struct OnExit<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_a_break() {
        for threads in [1, 5] {
            let mut seen = Vec::new();
            let outcome = in_order(
                u64::MAX,
                threads,
                |job| job * 2,
                |job, double| {
                    seen.push(double);
                    if job == 999 {
                        ControlFlow::Break("enough")
                    } else {
                        ControlFlow::Continue(())
                    }
                },
            );
            assert_eq!(outcome, ControlFlow::Break("enough"));
            assert_eq!(seen, (0..1000).map(|job| job * 2).collect::<Vec<_>>());
        }
    }

    #[test]
    #[should_panic = "panicked"]
    fn a_panic_does_not_leave_other_threads_waiting() {
        let _ = in_order(
            9999,
            3,
            |job| assert!(job != 7, "a job panicked"),
            |_, ()| ControlFlow::<()>::Continue(()),
        );
    }
}
