//! Ctrl-C and SIGTERM. A command that has work to keep is asked to wind up. Any other, or one that
//! is asked twice, ends at once, and neither leaves a temporary file.

use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, PoisonError};

type WindUp = Box<dyn FnOnce() + Send>;

static WIND_UP: Mutex<Option<WindUp>> = Mutex::new(None);
/// The signal that came, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// Listens from now on, and calls `wind_up` at the first signal. A server listens for itself.
pub fn wind_up_with(wind_up: impl FnOnce() + Send + 'static) {
    *WIND_UP.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(wind_up));
    listen();
}

pub fn has_come() -> bool {
    SIGNAL.load(Ordering::Relaxed) != 0
}

/// Listens from now on, only so that no temporary file is left.
pub fn listen() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]);
        let mut signals = signals.expect("these signals can be handled");
        std::thread::spawn(move || {
            for signal in signals.forever() {
                SIGNAL.store(signal, Ordering::Relaxed);
                let wind_up = WIND_UP.lock().unwrap_or_else(PoisonError::into_inner).take();
                wind_up.map_or_else(end_if_signalled, |wind_up| wind_up());
            }
        });
    }
}

/// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
pub fn end_if_signalled() {
    if has_come() {
        let _no_more_drafts = cogcade_io::draft::discard_drafts();
        // If the signal cannot be raised again, this aborts.
        let _ = signal_hook::low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed));
    }
}
