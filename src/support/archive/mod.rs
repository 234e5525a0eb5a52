//! Reads gzip, bzip2, Zstandard, tar and zip as a stream of text, known by content and not by name.

mod budget;
mod unpack;
mod zstandard;

pub(crate) use unpack::{is_packed, unpack};
