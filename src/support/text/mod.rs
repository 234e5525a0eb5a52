//! Text as people really save it.

mod encoding;
mod excerpt;
mod lines;
mod raw;
mod window;

pub(crate) use excerpt::{excerpt, one_line};
pub(crate) use lines::{Line, Lines};
pub(crate) use raw::{RawLines, encode};
pub(crate) use window::Window;
