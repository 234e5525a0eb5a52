//! Text as people really save it.

mod encoding;
mod excerpt;
mod lines;
#[cfg(feature = "cli")]
mod name;
mod raw;
mod window;

pub use encoding::{Encoding, EncodingError, UnknownEncoding};
pub(crate) use encoding::{Flaw, REPLACEMENT};
pub(crate) use excerpt::{excerpt, one_line};
pub(crate) use lines::{Line, Lines};
#[cfg(feature = "cli")]
pub(crate) use name::plain_name;
pub(crate) use raw::{RawLines, as_utf16_bytes, encode};
pub(crate) use window::Window;
