//! Keeps a whole run within its time and memory.
//!
//! The solvers reserve their tables from a [`Budget`], which gets a part of the limit. Nobody
//! counts the rest (points, lists, stacks), so the front end has a [`Meter`] watch the process.

use std::num::NonZeroUsize;
use std::time::Duration;

use bytesize::ByteSize;
use modnim_solver::{Budget, Undecided};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// What the program takes before it does anything.
const BASE: u64 = 12 << 20;
const MOST_JOBS: usize = 1024;
/// How often a front end should call [`Meter::read`].
pub const INTERVAL: Duration = Duration::from_millis(10);

/// Reads a number of threads.
pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    let jobs = text.parse().ok();
    jobs.filter(|jobs: &NonZeroUsize| jobs.get() <= MOST_JOBS)
        .ok_or_else(|| format!("give a number from 1 to {MOST_JOBS}"))
}

/// Reads a limit on memory, such as `4GiB`.
pub fn memory(text: &str) -> Result<u64, String> {
    match text.parse::<ByteSize>()?.as_u64() {
        0 => Err("nothing can run in no memory; leave the limit out for the default".to_owned()),
        bytes => Ok(bytes),
    }
}

/// The limits of a run that has begun.
pub struct Meter {
    budget: Budget,
    limit: u64,
    /// What the process held beforehand for other ends, as a Python program does.
    others: u64,
    /// `None` on a system that sysinfo does not know, where the solvers' budget must do.
    system: Option<System>,
}

impl Meter {
    /// Starts the clock. The memory is also kept within what the machine allows.
    pub fn start(timeout: Option<Duration>, memory: Option<u64>) -> Meter {
        let mut system = System::new().ok();
        let machine = system.as_mut().map_or(u64::MAX, total);
        let limit = memory
            .unwrap_or(machine / 8 * 7)
            .min(address_space() / 3 * 2);
        let for_the_solvers = (limit / 4 * 3).saturating_sub(BASE).max(limit / 2);
        let budget = Budget::with_memory(for_the_solvers.try_into().unwrap_or(usize::MAX));
        Meter {
            budget: budget.within(timeout.unwrap_or(Duration::MAX)),
            limit: limit.max(2 * BASE),
            others: system.as_mut().map_or(0, resident).saturating_sub(BASE),
            system,
        }
    }

    /// What the run may use.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Stops the run if it is near its limit on memory. Says whether it is so far past the limit
    /// that it cannot be heeding its budget.
    pub fn read(&mut self) -> bool {
        let used = (self.system.as_mut().map_or(0, resident)).saturating_sub(self.others);
        if used > self.limit / 8 * 7 {
            self.budget.stop(Undecided::Memory);
        }
        used.saturating_sub(self.limit) > (self.limit / 8).max(2 * BASE)
    }
}

/// The memory of the machine, or of the control group that this process is in.
fn total(system: &mut System) -> u64 {
    system.refresh_memory();
    let cgroup = own(system).and_then(Process::cgroup_limits);
    cgroup.map_or(system.total_memory(), |cgroup| cgroup.total_memory)
}

fn resident(system: &mut System) -> u64 {
    own(system).map_or(0, Process::memory)
}

fn own(system: &mut System) -> Option<&Process> {
    let own = Pid::from_u32(std::process::id());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    system.process(own)
}

/// The cap of `ulimit -v` or `ulimit -d`, past which an allocation would abort the process.
#[cfg(unix)]
fn address_space() -> u64 {
    let caps = [rlimit::Resource::AS, rlimit::Resource::DATA]
        .map(|resource| resource.get_soft().unwrap_or(u64::MAX));
    caps[0].min(caps[1])
}

#[cfg(not(unix))]
fn address_space() -> u64 {
    u64::MAX
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// It tells only where the tests run in a limited group, as they do in a container or a job.
    #[test]
    fn the_default_is_within_the_limit_of_the_own_control_group() {
        let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
        let limit = Meter::start(None, None).limit;
        for line in read("/proc/self/cgroup").lines() {
            let file = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
                [_, "", group] => format!("/sys/fs/cgroup{group}/memory.max"),
                [_, "memory", group] => {
                    format!("/sys/fs/cgroup/memory{group}/memory.limit_in_bytes")
                }
                _ => continue,
            };
            let allowed = read(&file).trim().parse().unwrap_or(u64::MAX);
            assert!(limit <= allowed / 8 * 7, "{file}");
        }
    }
}
