//! How much memory the process may have, how much it holds, and giving freed memory back.

use std::path::Path;
use std::time::Duration;

/// For a system that does not tell its size.
const USUAL_MACHINE: u64 = 8 << 30;

/// The machine's memory, or the tightest limit that control groups or `ulimit` set on this process.
pub(crate) fn allowed() -> u64 {
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = cgroup_limits(&groups, Path::new("/sys/fs/cgroup")).into_iter();
    limits.chain(address_space()).fold(physical().unwrap_or(USUAL_MACHINE), u64::min)
}

/// How long a watcher of memory may look away when `room` bytes are left.
pub fn time_to_fill(room: u64) -> Duration {
    const BYTES_PER_MICROSECOND: u64 = 4000;
    Duration::from_micros((room / BYTES_PER_MICROSECOND).clamp(1000, 10_000))
}

/// `groups` is the text of `/proc/self/cgroup`, and `root` is where the groups are mounted.
fn cgroup_limits(groups: &str, root: &Path) -> Vec<u64> {
    let mut limits = Vec::new();
    for line in groups.lines() {
        let (root, files, group): (_, &[&str], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..]
        {
            // Past `memory.high` a process is not killed, but slowed to a crawl.
            [_, "", group] => (root.to_owned(), &["memory.max", "memory.high"], group),
            [_, "memory", group] => (root.join("memory"), &["memory.limit_in_bytes"], group),
            _ => continue,
        };
        // A parent's limit binds its children too.
        for folder in Path::new(group.trim_start_matches('/')).ancestors() {
            limits.extend(files.iter().filter_map(|file| {
                let text = std::fs::read_to_string(root.join(folder).join(file)).ok()?;
                text.trim().parse::<u64>().ok()
            }));
        }
    }
    limits
}

/// The tighter of `ulimit -v` and `ulimit -d`, past which the system refuses memory.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    let limits = [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().filter_map(|resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live `rlimit`.
        let is_known = unsafe { libc::getrlimit(resource, &mut limit) } == 0;
        (is_known && limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as _)
    });
    limits.min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

#[cfg(unix)]
fn pages_as_bytes(pages: u64) -> Option<u64> {
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    pages.checked_mul(u64::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok()?)
}

#[cfg(unix)]
fn physical() -> Option<u64> {
    // SAFETY: `sysconf` takes no pointers and changes nothing.
    pages_as_bytes(u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).ok()?)
}

#[cfg(windows)]
fn physical() -> Option<u64> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    // SAFETY: the pointer is to a live structure that states its own length.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then_some(status.ullTotalPhys)
}

/// A module cannot see the machine, and this is all that it can address.
#[cfg(target_arch = "wasm32")]
fn physical() -> Option<u64> {
    Some(1 << 32)
}

/// The most that this module has ever held: its memory cannot shrink.
#[cfg(target_arch = "wasm32")]
pub fn held() -> u64 {
    const PAGE: u64 = 64 << 10;
    std::arch::wasm32::memory_size(0) as u64 * PAGE
}

/// The memory that this process holds, or 0 where the system does not tell.
#[cfg(unix)]
pub fn held() -> u64 {
    held_by(std::process::id()).unwrap_or(0)
}

/// The memory that this process holds, or 0 where the system does not tell.
#[cfg(windows)]
pub fn held() -> u64 {
    use windows_sys::Win32::System::ProcessStatus::{
        K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS,
    };
    use windows_sys::Win32::System::Threading::GetCurrentProcess;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let length = size_of_val(&counters) as u32;
    // SAFETY: the pointer is to a live structure of that length, which a failure leaves at zero.
    unsafe { K32GetProcessMemoryInfo(GetCurrentProcess(), &mut counters, length) };
    counters.WorkingSetSize as u64
}

/// Resident memory, less the program's code and other pages that files stand behind.
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) fn held_by(process: u32) -> Option<u64> {
    use std::io::{Read, Write};
    // Nothing is allocated, as the watchdog must still be able to look when memory has run out.
    let (mut path, mut text) = (std::io::Cursor::new([0; 32]), [0; 128]);
    write!(path, "/proc/{process}/statm").ok()?;
    let path = str::from_utf8(&path.get_ref()[..path.position() as usize]).ok()?;
    let length = std::fs::File::open(path).ok()?.read(&mut text).ok()?;
    let text = str::from_utf8(&text[..length]).ok()?;
    let mut pages = text.split(' ').skip(1).map(|field| field.parse::<u64>().ok());
    let (resident, shared) = (pages.next()??, pages.next()??);
    pages_as_bytes(resident.saturating_sub(shared))
}

/// The footprint, which leaves out the program's code and memory that has been freed.
#[cfg(target_os = "macos")]
pub(super) fn held_by(process: u32) -> Option<u64> {
    let mut usage = std::mem::MaybeUninit::<libc::rusage_info_v0>::uninit();
    // SAFETY: the pointer is to room for the version that is asked for, which success fills.
    unsafe {
        let failed =
            libc::proc_pid_rusage(process as i32, libc::RUSAGE_INFO_V0, usage.as_mut_ptr().cast());
        (failed == 0).then(|| usage.assume_init().ri_phys_footprint)
    }
}

/// Hands back to the system what the allocator has kept of freed memory.
pub(crate) fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Trades a little speed for less waste, where that waste would be a large part of `limit`.
pub(crate) fn economise(limit: u64) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls take no pointers, and only tune later allocations.
    unsafe {
        // Left alone, each thread's heap keeps up to 64 MB that has been freed.
        if limit < 1 << 30 {
            libc::mallopt(libc::M_MMAP_THRESHOLD, (limit / 256).max(128 << 10) as i32);
        }
        // Huge pages round every large buffer up to 2 MB.
        if limit < 256 << 20 {
            libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize);
        }
        // Each heap takes 64 MB of address space, so this leaves them an eighth of it.
        if let Some(bytes) = address_space() {
            libc::mallopt(libc::M_ARENA_MAX, (bytes >> 29).clamp(1, 1024) as i32);
        }
    }
    let _ = limit;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_limit_of_a_group_and_of_its_parents_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("memory.max", "900\n"),
            ("user/memory.high", "500\n"),
            ("user/job/memory.max", "max\n"),
            ("other/memory.max", "1\n"),
            ("memory/old/memory.limit_in_bytes", "700\n"),
        ] {
            let path = root.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_limits("0::/user/job\n", root.path()), [500, 900]);
        assert_eq!(cgroup_limits("3:cpu:/other\n4:memory:/old\n", root.path()), [700]);
    }
}
