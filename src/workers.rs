//! Spreads tasks over threads that each keep their own buffers between calls.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Stop;

/// Applies `work` to every task, with a thread for each of `states`, and returns the results in
/// the order of the tasks.
///
/// Tasks are handed out in order, one at a time, so that neighbouring tasks share the cache, which
/// a work-stealing pool would not keep. A thread that cannot be started leaves its share to the rest.
pub(crate) fn map<S: Send, T: Sync, R: Send>(
    states: &mut [S],
    tasks: &[T],
    work: impl Fn(&mut S, &T) -> Result<R, Stop> + Sync,
) -> Result<Vec<R>, Stop> {
    let threads = states.len().min(tasks.len());
    let (own, others) = states.split_first_mut().expect("there is at least one worker");
    if threads <= 1 {
        return tasks.iter().map(|task| work(own, task)).collect();
    }
    let next = AtomicUsize::new(0);
    let finished = Mutex::new(Vec::with_capacity(tasks.len()));
    let serve = |state: &mut S| {
        let mut results = Vec::new();
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && index < tasks.len()
        {
            let result = work(state, &tasks[index]);
            if result.is_err() {
                next.store(tasks.len(), Ordering::Relaxed);
            }
            results.push((index, result));
        }
        finished.lock().expect("appending does not panic").append(&mut results);
    };
    std::thread::scope(|scope| {
        for state in &mut others[..threads - 1] {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || serve(state));
        }
        serve(own);
    });
    let mut finished = finished.into_inner().expect("appending does not panic");
    finished.sort_by_key(|&(index, _)| index);
    finished.into_iter().map(|(_, result)| result).collect()
}
