//! Text as people really save it.

mod excerpt;
mod lines;

pub(crate) use excerpt::{excerpt, one_line};
pub(crate) use lines::{Line, Lines};
