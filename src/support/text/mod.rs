//! Text as people really save it.

mod encoding;
mod excerpt;
mod lines;
mod raw;
mod window;

pub use encoding::{Encoding, EncodingError, UnknownEncoding};
pub(crate) use encoding::{Flaw, REPLACEMENT};
#[cfg(feature = "cli")]
pub(crate) use excerpt::plain_name;
pub(crate) use excerpt::{excerpt, one_line};
pub(crate) use lines::{Line, Lines};
pub(crate) use raw::as_utf16_bytes;
#[cfg(feature = "cli")]
pub(crate) use raw::{RawLines, encode};
pub(crate) use window::Window;
