//! A thread that turns signals and limits into the end of the run's budget.
//!
//! Work looks at its budget, and ends with what it has decided. Where it cannot, as when it waits
//! for input, this thread ends the process.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use modnim_facade::limits::{INTERVAL, Meter};
use modnim_solver::Undecided;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::terminal;

/// `timeout` sends its signal twice, to the process and to its group. That is not a second Ctrl-C.
const ECHO: Duration = Duration::from_millis(250);
/// The time for winding up, and a twentieth of the run more, since a long run has much to free.
const GRACE: Duration = Duration::from_secs(5);

static CTRL_C: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and its like leave the rest of the work undecided.
pub fn catch_signals() {
    let signals = [
        (SIGINT, &CTRL_C),
        (SIGTERM, &TERMINATED),
        #[cfg(unix)]
        (libc::SIGHUP, &TERMINATED),
    ];
    for (signal, flag) in signals {
        if !is_ignored(signal) {
            // Without the handler the signal still ends the run, only with no report.
            let _ = signal_hook::flag::register(signal, Arc::clone(flag));
        }
    }
}

/// Whether whoever started the process chose to ignore `signal`, as `nohup` does.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only the C library can tell")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Watches until the process ends.
pub fn start(mut meter: Meter) {
    std::thread::spawn(move || {
        let (began, mut first_ctrl_c, mut overtime) = (Instant::now(), None, Duration::ZERO);
        loop {
            std::thread::sleep(INTERVAL);
            let ctrl_c = CTRL_C.swap(false, Relaxed);
            if ctrl_c && first_ctrl_c.get_or_insert_with(Instant::now).elapsed() > ECHO {
                std::process::exit(130);
            }
            if ctrl_c || TERMINATED.load(Relaxed) {
                meter.budget().interrupt();
            }
            if meter.read() {
                abandon(Undecided::Memory);
            }
            // A slow reader, such as a pager, must not cost the run its results.
            if let (Err(why), false) = (meter.budget().check(), terminal::is_writing()) {
                overtime += INTERVAL;
                if overtime > GRACE + began.elapsed() / 20 {
                    abandon(why);
                }
            }
        }
    });
}

fn abandon(why: Undecided) -> ! {
    terminal::clear_bar();
    terminal::note(format_args!(
        "undecided: {why}; the run could not be wound up"
    ));
    std::process::exit(3)
}
