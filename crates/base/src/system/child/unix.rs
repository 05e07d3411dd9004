//! A family on Unix is a session. A process group would not do, as `timeout` and shells with job
//! control move their children into new groups.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use libc::{c_int, pid_t};

use crate::system::cleanup::Leftover;
use crate::system::memory;

#[derive(Clone)]
pub(super) struct Family {
    leader: pid_t,
}

impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: the closure makes only system calls that are safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                // The leader, at least, dies with this process even if that is killed outright.
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                if libc::setsid() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
            });
        }
        let child = command.spawn()?;
        let leader = child.id() as pid_t;
        Ok((child, Self { leader }))
    }

    pub(super) fn memory(&self) -> u64 {
        self.members().filter_map(|member| memory::held_by(member as u32)).sum()
    }

    fn members(&self) -> impl Iterator<Item = pid_t> {
        // SAFETY: `getsid` takes no pointers and changes nothing.
        let is_member = |&process: &pid_t| unsafe { libc::getsid(process) } == self.leader;
        all_processes().into_iter().filter(|&process| process > 0).filter(is_member)
    }

    /// Signals whole groups, which takes in a process that is born meanwhile.
    fn signal(&self, signal: c_int) {
        // SAFETY: these calls take no pointers. The leader has not been waited for, so its number
        // names this session and no other, and a group lies within one session.
        unsafe {
            libc::killpg(self.leader, signal);
            for group in self.members().map(|member| libc::getpgid(member)) {
                if group > 1 && group != self.leader {
                    libc::killpg(group, signal);
                }
            }
        }
    }
}

impl Leftover for Family {
    fn clear(&self) {
        self.signal(libc::SIGKILL);
    }

    fn pause(&self) {
        self.signal(libc::SIGSTOP);
    }

    fn resume(&self) {
        self.signal(libc::SIGCONT);
    }
}

/// Whether `child` has ended. It is left to be waited for.
pub(super) fn has_ended(child: &mut Child) -> io::Result<bool> {
    // SAFETY: zeros are a valid `siginfo_t`, and the pointer is to a live one.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        match libc::waitid(libc::P_PID, child.id() as libc::id_t, &mut info, options) {
            0 => Ok(info.si_signo != 0),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Empty where there is no `/proc`, which leaves only the leader's own group within reach.
#[cfg(not(target_os = "macos"))]
fn all_processes() -> Vec<pid_t> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

#[cfg(target_os = "macos")]
fn all_processes() -> Vec<pid_t> {
    const MOST_PROCESSES: usize = 1 << 15;
    let mut processes = vec![0; MOST_PROCESSES];
    let bytes = size_of_val(&processes[..]) as c_int;
    // SAFETY: the pointer is to that many live bytes.
    let count = unsafe { libc::proc_listallpids(processes.as_mut_ptr().cast(), bytes) };
    processes.truncate(usize::try_from(count).unwrap_or(0));
    processes
}
