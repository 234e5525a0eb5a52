//! Positions whose pieces are composed from movement rules.

mod army;
mod position;

pub use army::Army;
pub use position::Fairy;
