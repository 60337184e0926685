//! Threads that share a step's work with the caller's.

use std::sync::{Mutex, PoisonError};
use std::{mem, process};

use cogcade_seats::RunError;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// It is called often, on the caller's thread, and its error cuts the work short.
pub type Pulse<'a> = &'a mut dyn FnMut() -> Result<(), RunError>;

pub(crate) struct Workers {
    helpers: usize,
    /// With the process that started it. It starts when it is first needed.
    pool: Option<(ThreadPool, u32)>,
}

impl Workers {
    pub fn new(threads: usize) -> Workers {
        Workers { helpers: threads.saturating_sub(1), pool: None }
    }

    /// A forked child has none of its parent's threads, and may have a lock that one of them held.
    fn forget_inherited_pool(&mut self) {
        mem::forget(self.pool.take_if(|(_, owner)| *owner != process::id()));
    }

    /// If the system will start no thread, the caller's does all the work.
    fn pool(&mut self) -> Option<&ThreadPool> {
        self.forget_inherited_pool();
        if self.helpers > 0 && self.pool.is_none() {
            let pool = ThreadPoolBuilder::new().num_threads(self.helpers).build();
            self.pool = pool.ok().map(|pool| (pool, process::id()));
        }
        self.pool.as_ref().map(|(pool, _)| pool)
    }

    pub fn share<T>(
        &mut self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), RunError> + Sync,
        pulse: Pulse,
    ) -> Result<(), RunError> {
        // The first error takes the place of the work that is left, which stops every thread.
        let queue = Mutex::new(Ok(items));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut().ok()?.next();
        let serve = |pulse: Pulse| {
            while let Some(item) = next() {
                if let Err(error) = work(item).and_then(|()| pulse()) {
                    *lock() = Err(error);
                }
            }
        };
        match self.pool() {
            None => serve(pulse),
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| serve(&mut || Ok(())));
                serve(pulse);
            }),
        }
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).map(drop)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.forget_inherited_pool();
    }
}
