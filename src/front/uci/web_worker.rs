//! The two functions that `assets/wasm/tabiya.js` calls, in place of the two threads.

// SAFETY: no other symbol has either name.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::inbox::Inbox;
use super::output::Output;
use super::session::{read_lines, run_job};
use crate::formats::limits::Limits;
use crate::play::player::built_in::Engine;
use crate::support::host;

static INBOX: LazyLock<Inbox> = LazyLock::new(Inbox::default);
static OUTPUT: LazyLock<Arc<Output>> = LazyLock::new(Arc::default);

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(Limits::default(), OUTPUT.clone()));
}

/// Takes a message of this many bytes. It may be called while `tabiya_run` pauses.
#[unsafe(no_mangle)]
extern "C" fn tabiya_receive(length: usize) {
    read_lines(&host::message(length)[..], &INBOX, &OUTPUT);
}

/// Runs commands until none is waiting.
#[unsafe(no_mangle)]
extern "C" fn tabiya_run() {
    while let Some(job) = INBOX.next() {
        let result = ENGINE.with_borrow_mut(|engine| run_job(engine, &OUTPUT, &INBOX, job));
        result.unwrap_or_else(|problem| OUTPUT.tell(problem));
    }
}
