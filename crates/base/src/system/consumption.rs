//! The processor time and the memory that this process has used, together with all that it started.

use std::time::Duration;

/// Makes this process the parent of descendants whose own parent dies, as a solver's does when its
/// wrapper script is killed. Their time would otherwise be lost.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    // SAFETY: the call takes no pointers.
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1_usize, 0_usize, 0_usize, 0_usize);
    }
}

/// Waits a moment for children that were killed. No other code may be waiting for one.
pub fn reap_orphans() {
    #[cfg(unix)]
    for _ in 0..200 {
        // SAFETY: the pointer may be null.
        let reap = || unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) };
        if std::iter::repeat_with(reap).find(|&child| child <= 0) != Some(0) {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(unix)]
fn usage(who: libc::c_int) -> libc::rusage {
    // SAFETY: zeros are a valid `rusage`, and the pointer is to a live one.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(who, &mut usage);
        usage
    }
}

/// User and system time. Only Linux tells that of children which are still running.
#[cfg(unix)]
pub fn processor_time() -> Option<Duration> {
    let usages = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(usage);
    let times = usages.iter().flat_map(|usage| [usage.ru_utime, usage.ru_stime]);
    let ended: Duration =
        times.map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)).sum();
    Some(ended + time_of_living_descendants())
}

#[cfg(not(unix))]
pub fn processor_time() -> Option<Duration> {
    None
}

#[cfg(unix)]
fn time_of_living_descendants() -> Duration {
    // SAFETY: zeros are a valid `siginfo_t`, the pointer is to a live one, and no child is reaped.
    let (has_child, ticks_a_second) = unsafe {
        let (mut info, options) =
            (std::mem::zeroed(), libc::WEXITED | libc::WNOHANG | libc::WNOWAIT);
        (libc::waitid(libc::P_ALL, 0, &mut info, options) == 0, libc::sysconf(libc::_SC_CLK_TCK))
    };
    if !has_child {
        return Duration::ZERO;
    }
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let children = itertools::Itertools::into_group_map(ids.filter_map(parent_and_ticks));
    let (mut parents, mut ticks) = (vec![std::process::id()], 0);
    while let Some(parent) = parents.pop() {
        for &(child, own) in children.get(&parent).into_iter().flatten() {
            ticks += own;
            parents.push(child);
        }
    }
    Duration::from_secs(ticks) / ticks_a_second.max(1) as u32
}

/// The parent of a process, and the process with its ticks and those of the children that it has
/// waited for.
#[cfg(unix)]
fn parent_and_ticks(id: u32) -> Option<(u32, (u32, u64))> {
    let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The fields follow the program's name, which may hold anything.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let ticks = fields.get(11..15)?.iter().filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
    Some((fields[1].parse().ok()?, (id, ticks)))
}

/// The most resident memory, in bytes, of this process or of any one descendant that has ended.
#[cfg(unix)]
pub fn peak_memory() -> Option<u64> {
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let [own, children] =
        [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| usage(who).ru_maxrss as u64 * unit);
    // Linux's `rusage` starts from the size of the process that started this one.
    let since_start = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kibibytes.parse::<u64>().ok()? * 1024)
    };
    Some(since_start().unwrap_or(own).max(children))
}

#[cfg(not(unix))]
pub fn peak_memory() -> Option<u64> {
    None
}
