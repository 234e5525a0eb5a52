//! Reads gzip, bzip2, Zstandard, tar and zip as a stream of text, known by content and not by name.

mod budget;
mod packing;
mod unpack;
mod zstandard;

pub(crate) use packing::is_packed;
pub(crate) use unpack::unpack;
