//! Choosing the rules at run time. Everything above the search works with these types.

mod any_position;
mod catalogue;
mod rules;

pub use any_position::AnyPosition;
pub(crate) use any_position::with_rules;
pub use catalogue::{UnknownVariant, Variants};
pub use rules::Variant;
