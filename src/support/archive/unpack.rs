//! Takes off one layer after another, and decodes each file that is left.

use std::io::{BufRead, BufReader, Cursor, ErrorKind, PipeReader, Read, Write};
use std::thread::JoinHandle;
use std::{io, thread};

use zip::result::ZipError;

use super::budget::Budget;
use super::zstandard::Frames;
use crate::support::text::Encoding;

/// An archive can hold itself.
const NESTING_LIMIT: u32 = 4;
const BUFFER: usize = 1 << 16;

/// The text of `source`, which need not be packed, as [`Encoding::decode`] gives it. The files of an
/// archive follow one another, with a blank line after each, and may unpack to `limit` bytes.
pub(crate) fn unpack(
    source: impl Read + Send + 'static,
    encoding: Encoding,
    limit: u64,
) -> io::Result<Box<dyn BufRead + Send>> {
    let (packing, mut source) = identify(source)?;
    if packing.is_none() {
        return Ok(Box::new(encoding.decode(source)));
    }
    // An archive's members borrow from it, so they cannot be returned as one reader.
    let (pipe, mut sink) = io::pipe()?;
    let unpacker = thread::Builder::new().spawn(move || {
        Unpacker { encoding, budget: Budget::new(limit) }.copy(&mut source, &mut sink, 0)
    })?;
    Ok(Box::new(BufReader::with_capacity(BUFFER, Unpacked { pipe, unpacker: Some(unpacker) })))
}

struct Unpacked {
    pipe: PipeReader,
    unpacker: Option<JoinHandle<io::Result<()>>>,
}

impl Read for Unpacked {
    /// An archive's failure takes the place of the end of the text.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        if let Some(unpacker) = self.unpacker.take_if(|_| length == 0 && !buffer.is_empty()) {
            unpacker.join().unwrap_or(Err(ErrorKind::InvalidData.into())).map_err(explain)?;
        }
        Ok(length)
    }
}

/// Decoders report damage in many ways, and an archive that is only beyond us is not damaged.
fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::Unsupported | ErrorKind::FileTooLarge | ErrorKind::StorageFull => error,
        _ => io::Error::other(format!("the archive is damaged or cut off: {error}")),
    }
}

struct Unpacker {
    encoding: Encoding,
    budget: Budget,
}

impl Unpacker {
    fn copy(&self, source: &mut dyn Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
        let (packing, source) = identify(source)?;
        let Some(packing) = packing else {
            return io::copy(&mut self.encoding.decode(source), sink).map(drop);
        };
        if depth == NESTING_LIMIT {
            let cause = format!("the archive is nested beyond the limit of {NESTING_LIMIT}");
            return Err(io::Error::new(ErrorKind::Unsupported, cause));
        }
        let (source, depth) = (BufReader::with_capacity(BUFFER, source), depth + 1);
        let inner: &mut dyn Read = match packing {
            Packing::Gzip => &mut flate2::bufread::MultiGzDecoder::new(source),
            Packing::Bzip2 => &mut bzip2::bufread::MultiBzDecoder::new(source),
            Packing::Zstandard => &mut Frames::new(source, &self.budget),
            Packing::Tar => return self.copy_tar(source, sink, depth),
            Packing::Zip => return self.copy_zip(source, sink, depth),
        };
        self.copy(&mut self.budget.meter(inner), sink, depth)
    }

    fn copy_tar(&self, source: impl Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
        for member in tar::Archive::new(source).entries()? {
            let mut member = member?;
            if member.header().entry_type().is_file() && !is_hidden(&member.path_bytes()) {
                self.copy_member(&mut member, sink, depth)?;
            }
        }
        Ok(())
    }

    /// Only the end of a zip file says what it holds, so it cannot be read as it arrives.
    fn copy_zip(&self, mut source: impl Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
        let mut whole = tempfile::spooled_tempfile(16 << 20);
        io::copy(&mut source, &mut whole)?;
        let mut archive = zip::ZipArchive::new(whole).map_err(zip_error)?;
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(zip_error)?;
            if member.is_file() && !is_hidden(member.name_raw()) {
                self.copy_member(&mut self.budget.meter(member), sink, depth)?;
            }
        }
        Ok(())
    }

    fn copy_member(&self, file: &mut dyn Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
        self.copy(file, sink, depth)?;
        sink.write_all(b"\n\n")
    }
}

/// macOS puts each file's attributes in a hidden one beside it.
fn is_hidden(path: &[u8]) -> bool {
    path.rsplit(|&byte| byte == b'/').next().is_some_and(|name| name.starts_with(b"."))
}

fn zip_error(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        ZipError::InvalidArchive(_) => io::Error::other(error),
        _ => io::Error::new(ErrorKind::Unsupported, format!("{error}; unpack it first")),
    }
}

const TAR_BLOCK: u64 = 512;

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Bzip2,
    Zstandard,
    Tar,
    Zip,
}

pub(crate) fn is_packed(content: &[u8]) -> bool {
    !matches!(identify(content), Ok((None, _)))
}

/// How `source` is packed, and the whole of it again.
fn identify<R: Read>(mut source: R) -> io::Result<(Option<Packing>, impl Read + use<R>)> {
    let mut head = Vec::new();
    source.by_ref().take(TAR_BLOCK).read_to_end(&mut head)?;
    let unknown = |tool| {
        let advice = format!("its compression is not supported; unpack it first with '{tool}'");
        Err(io::Error::new(io::ErrorKind::Unsupported, advice))
    };
    let packing = match head[..] {
        [0x1f, 0x8b, ..] => Some(Packing::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Packing::Bzip2),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Some(Packing::Zstandard)
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return unknown("unxz"),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Packing::Zip),
        [b'7', b'z', 0xbc, 0xaf, ..] => return unknown("7z e"),
        _ => matches!(head.get(257..263), Some(b"ustar\0" | b"ustar "))
            .then_some(Packing::Tar)
            .filter(|_| head.contains(&0)),
    };
    Ok((packing, Cursor::new(head).chain(source)))
}
