//! Ctrl-C and SIGTERM.

use std::sync::OnceLock;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::limit::Limit;

static SIGNALLED: OnceLock<Limit> = OnceLock::new();

/// Returns a limit that is cancelled by Ctrl-C and SIGTERM. From now on, these signals no longer
/// end the process by themselves.
pub(crate) fn listen_for_signals() -> Limit {
    let listen = || {
        let limit = Limit::default();
        for signal in [SIGINT, SIGTERM] {
            // If this fails, the signal keeps its usual effect.
            let _ = signal_hook::flag::register(signal, limit.flag());
        }
        // If a file exceeds its quota, the write then fails with an error instead of ending the
        // process.
        #[cfg(unix)]
        let _ =
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
        limit
    };
    SIGNALLED.get_or_init(listen).clone()
}

pub(crate) fn was_signalled() -> bool {
    SIGNALLED.get().is_some_and(Limit::is_cancelled)
}
