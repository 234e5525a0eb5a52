//! Text as people really save it.

mod encoding;
mod excerpt;
mod lines;
mod window;

pub(crate) use excerpt::{excerpt, one_line};
pub(crate) use lines::{Line, Lines};
pub(crate) use window::Window;
