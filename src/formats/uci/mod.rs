//! UCI messages as types, parsed and printed in both directions. Moves and FENs stay text, since
//! only the receiver knows the rules that they are read by.

mod command;
mod go;
mod info;
mod option;
mod reply;
mod words;

pub(crate) use command::{Command, GenFens};
pub(crate) use go::Go;
pub(crate) use info::Info;
pub(crate) use option::{OptionDeclaration, OptionKind};
pub(crate) use reply::Reply;

/// The longest line, in bytes, that is read in either direction.
pub(crate) const LINE_LIMIT: usize = 1 << 20;
