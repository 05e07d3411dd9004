//! Spreads jobs over threads, with one copy of the code that starts them for all kinds of job.

use std::sync::{Mutex, MutexGuard};

use pegplan_base::{Stop, workers};

/// As [`workers::map`].
pub(crate) fn map<S: Send, T: Send, R: Send>(
    states: &mut [S],
    jobs: impl IntoIterator<Item = T>,
    work: &(dyn Fn(&mut S, T) -> Result<R, Stop> + Sync),
) -> Result<Vec<R>, Stop> {
    let (mut shared, mut slots, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for state in states {
        shared.push(Mutex::new(state));
    }
    for job in jobs {
        slots.push(Mutex::new((Some(job), None)));
    }
    run(shared.len(), slots.len(), &|thread, index| {
        let (job, result) = &mut *locked(&slots[index]);
        *result = Some(work(&mut locked(&shared[thread]), job.take().expect("it runs once"))?);
        Ok(())
    })?;
    for slot in &slots {
        results.push(locked(slot).1.take().expect("every job has run"));
    }
    Ok(results)
}

fn run(
    threads: usize,
    jobs: usize,
    work: &(dyn Fn(usize, usize) -> Result<(), Stop> + Sync),
) -> Result<(), Stop> {
    let threads: &mut Vec<usize> = &mut (0..threads).collect();
    workers::map(threads, 0..jobs, |&mut thread, job| work(thread, job)).map(drop)
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread has panicked")
}
