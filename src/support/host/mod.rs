//! Time, output and waiting, which a Web Worker gets from its script and not from a system.

#[cfg(not(web_worker))]
mod native;
#[cfg(web_worker)]
mod web_worker;

#[cfg(not(web_worker))]
pub(crate) use native::*;
#[cfg(web_worker)]
pub(crate) use web_worker::*;
