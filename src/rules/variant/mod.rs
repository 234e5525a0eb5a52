//! Choosing the rules at run time. Everything above the search works with these types.

mod any_position;
mod catalogue;
mod ini;
mod keys;
mod names;
mod pieces;
mod refusal;
mod rules;
mod section;
mod values;

pub use any_position::AnyPosition;
pub(crate) use any_position::with_rules;
pub use catalogue::Variants;
#[cfg(feature = "serve")]
pub(crate) use names::title;
pub use refusal::{LoadError, NameTaken, Refusal, UnknownVariant};
pub use rules::Variant;
