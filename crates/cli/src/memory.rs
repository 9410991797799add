//! Keeps the whole process within `--memory`.
//!
//! The solvers reserve their tables from a [`Budget`], which gets a part of the limit. Nobody
//! counts the rest (points, lists, stacks), so a thread watches the process and stops the run.

use std::time::Duration;

use modnim_solver::{Budget, Undecided};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// What the program takes before it does anything.
const BASE: u64 = 12 << 20;

/// A budget within `limit`, and within what the machine allows.
pub fn budget(limit: Option<u64>) -> Budget {
    // It fails only on a system that sysinfo does not know, where the solvers' budget must do.
    let mut system = System::new().ok();
    let machine = system.as_mut().map_or(u64::MAX, total);
    let limit = limit
        .unwrap_or(machine / 8 * 7)
        .min(address_space() / 3 * 2);
    let for_the_solvers = (limit / 4 * 3).saturating_sub(BASE).max(limit / 2);
    let budget = Budget::with_memory(for_the_solvers.try_into().unwrap_or(usize::MAX));

    let watched = budget.clone();
    std::thread::spawn(move || {
        while system.as_mut().map_or(0, resident) <= limit.max(2 * BASE) / 8 * 7 {
            std::thread::sleep(Duration::from_millis(10));
        }
        watched.stop(Undecided::Memory);
    });
    budget
}

fn total(system: &mut System) -> u64 {
    system.refresh_memory();
    system
        .cgroup_limits()
        .map_or(system.total_memory(), |cgroup| cgroup.total_memory)
}

fn resident(system: &mut System) -> u64 {
    let own = sysinfo::Pid::from_u32(std::process::id());
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
    system.process(own).map_or(0, sysinfo::Process::memory)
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
