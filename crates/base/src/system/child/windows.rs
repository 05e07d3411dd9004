//! A family on Windows is a job, which the system kills when this process ends in any way.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION as JobLimits,
    JobObjectExtendedLimitInformation as JOB_LIMITS, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::system::cleanup::Leftover;

const LENGTH: u32 = size_of::<JobLimits>() as u32;

#[derive(Clone)]
pub(super) struct Family {
    job: Arc<OwnedHandle>,
}

impl Family {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: both pointers may be null, and the result is null or a handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JobLimits::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // In a group of its own, the child is spared the Ctrl-C that would look like its crash.
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: the handles are open, and the pointer is to a live structure of that length.
        let has_joined = unsafe {
            let (job, limits) = (job.as_raw_handle(), (&raw const limits).cast());
            SetInformationJobObject(job, JOB_LIMITS, limits, LENGTH) != 0
                && AssignProcessToJobObject(job, child.as_raw_handle()) != 0
        };
        let error = io::Error::last_os_error();
        if !has_joined && !has_ended(&mut child)? {
            return child.kill().and(Err(error));
        }
        Ok((child, Self { job: Arc::new(job) }))
    }

    pub(super) fn memory(&self) -> u64 {
        let mut limits = JobLimits::default();
        let (job, room) = (self.job.as_raw_handle(), (&raw mut limits).cast());
        // SAFETY: the pointer is to a live structure of that length, which a failure leaves at zero.
        unsafe { QueryInformationJobObject(job, JOB_LIMITS, room, LENGTH, null_mut()) };
        limits.PeakJobMemoryUsed as u64
    }
}

impl Leftover for Family {
    fn clear(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }
}

pub(super) fn has_ended(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}
