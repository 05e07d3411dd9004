//! The one way to use threads: spreads jobs over threads that each keep their own buffers between calls.

use std::sync::Mutex;

use crate::Stop;

/// Applies `work` to every job, with a thread for each of `states`, and returns the results in
/// the order of the jobs.
///
/// Jobs are handed out in order, one at a time, so that neighbouring jobs share the cache, which
/// a work-stealing pool would not keep. A thread that cannot be started leaves its share to the rest.
pub fn map<S: Send, T, R: Send>(
    states: &mut [S],
    jobs: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(&mut S, T) -> Result<R, Stop> + Sync,
) -> Result<Vec<R>, Stop> {
    let jobs = jobs.into_iter();
    let threads = states.len().min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let (own, others) = states.split_first_mut().expect("there is at least one worker");
    if threads <= 1 {
        return jobs.map(|job| work(own, job)).collect();
    }
    // A job that is stopped takes the queue away.
    let queue = Mutex::new(Some(jobs.enumerate()));
    let next = || queue.lock().ok()?.as_mut()?.next();
    let finished = Mutex::new(Vec::new());
    let serve = |state: &mut S| {
        let mut results = Vec::new();
        while let Some((index, job)) = next() {
            let result = work(state, job);
            if result.is_err()
                && let Ok(mut queue) = queue.lock()
            {
                *queue = None;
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

/// Applies `work` to every job, in order, on so many threads. The caller's thread first does
/// `own_job`, which need not be one that can be sent.
pub fn beside<T: Send>(
    own_job: impl FnOnce(),
    threads: usize,
    jobs: Vec<T>,
    work: impl Fn(T) + Sync,
) {
    let others = jobs.len().min(threads - 1);
    let queue = Mutex::new(jobs.into_iter());
    let serve = || std::iter::from_fn(|| queue.lock().ok()?.next()).for_each(&work);
    std::thread::scope(|scope| {
        for _ in 0..others {
            let _ = std::thread::Builder::new().spawn_scoped(scope, serve);
        }
        own_job();
        serve();
    });
}
