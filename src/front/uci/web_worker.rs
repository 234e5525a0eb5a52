//! The functions that `assets/wasm/tabiya.js` calls, in place of the two threads.

// SAFETY: no other symbol has any of these names.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::inbox::Inbox;
use super::output::Output;
use super::session::{Session, read_lines};
use crate::support::host;

static INBOX: LazyLock<Inbox> = LazyLock::new(Inbox::default);
static OUTPUT: LazyLock<Arc<Output>> = LazyLock::new(Arc::default);

thread_local! {
    static SESSION: RefCell<Session> = RefCell::new(Session::new(OUTPUT.clone()));
}

/// Takes a message of this many bytes. It may be called while `tabiya_run` pauses.
#[unsafe(no_mangle)]
extern "C" fn tabiya_receive(length: usize) {
    read_lines(&host::message(length)[..], &INBOX, &OUTPUT);
}

/// No more messages will come, so a search that would wait for one ends.
#[unsafe(no_mangle)]
extern "C" fn tabiya_close() {
    INBOX.close();
}

/// Runs commands until none is waiting.
#[unsafe(no_mangle)]
extern "C" fn tabiya_run() {
    while let Some(job) = INBOX.next() {
        let result = SESSION.with_borrow_mut(|session| session.run(&INBOX, job));
        result.unwrap_or_else(|problem| OUTPUT.tell(problem));
    }
}
