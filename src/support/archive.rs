//! Reads gzip, bzip2, Zstandard and tar as a stream, known by content and not by name.

use std::io::{self, BufRead, BufReader, Cursor, PipeReader, Read, Write};
use std::thread::{self, JoinHandle};

use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// An archive can hold itself.
const NESTING_LIMIT: u32 = 4;
const TAR_BLOCK: u64 = 512;

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Bzip2,
    Zstandard,
    Tar,
}

/// What `source` holds, or itself if it is not packed. The files of a tar archive follow one
/// another, with a blank line after each. Other archives are `Unsupported`, with advice.
pub(crate) fn unpack(source: impl Read + Send + 'static) -> io::Result<Box<dyn Read>> {
    let (packing, mut source) = identify(source)?;
    if packing.is_none() {
        return Ok(Box::new(source));
    }
    // A tar archive's members borrow from it, so they cannot be returned as one reader.
    let (pipe, mut sink) = io::pipe()?;
    let unpacker = thread::Builder::new().spawn(move || copy(&mut source, &mut sink, 0))?;
    Ok(Box::new(Unpacked { pipe, unpacker: Some(unpacker) }))
}

pub(crate) fn is_packed(content: &[u8]) -> bool {
    !matches!(identify(content), Ok((None, _)))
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
            let outcome = unpacker.join().unwrap_or(Err(io::ErrorKind::InvalidData.into()));
            outcome.map_err(|why| {
                io::Error::other(format!("the archive is damaged or cut off: {why}"))
            })?;
        }
        Ok(length)
    }
}

/// How `source` is packed, and the whole of it again.
fn identify<R: Read>(mut source: R) -> io::Result<(Option<Packing>, impl Read + use<R>)> {
    let mut head = Vec::new();
    source.by_ref().take(TAR_BLOCK).read_to_end(&mut head)?;
    let unknown = |tool| {
        let advice = format!("pipe it through '{tool}' and give - as the file");
        Err(io::Error::new(io::ErrorKind::Unsupported, advice))
    };
    let packing = match head[..] {
        [0x1f, 0x8b, ..] => Some(Packing::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Packing::Bzip2),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Some(Packing::Zstandard)
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return unknown("xzcat"),
        [b'P', b'K', 3, 4, ..] => return unknown("unzip -p"),
        [b'7', b'z', 0xbc, 0xaf, ..] => return unknown("7z e -so"),
        _ => matches!(head.get(257..263), Some(b"ustar\0" | b"ustar "))
            .then_some(Packing::Tar)
            .filter(|_| head.contains(&0)),
    };
    Ok((packing, Cursor::new(head).chain(source)))
}

fn copy(source: &mut dyn Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
    let (packing, source) = identify(source)?;
    let mut source = BufReader::with_capacity(1 << 16, source);
    let mut copy_inner = |inner: &mut dyn Read| copy(inner, sink, depth + 1);
    match packing {
        None => io::copy(&mut source, sink).map(drop),
        Some(_) if depth == NESTING_LIMIT => {
            Err(io::Error::other(format!("it is nested beyond the limit of {NESTING_LIMIT}")))
        }
        Some(Packing::Gzip) => copy_inner(&mut flate2::bufread::MultiGzDecoder::new(source)),
        Some(Packing::Bzip2) => copy_inner(&mut bzip2::bufread::MultiBzDecoder::new(source)),
        Some(Packing::Zstandard) => copy_inner(&mut Frames { source, frame: FrameDecoder::new() }),
        Some(Packing::Tar) => copy_members(source, sink, depth + 1),
    }
}

fn copy_members(source: impl Read, sink: &mut dyn Write, depth: u32) -> io::Result<()> {
    for member in tar::Archive::new(source).entries()? {
        let mut member = member?;
        // macOS puts each file's attributes in a hidden one beside it.
        let is_hidden = member
            .path()?
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if member.header().entry_type().is_file() && !is_hidden {
            copy(&mut member, sink, depth)?;
            sink.write_all(b"\n\n")?;
        }
    }
    Ok(())
}

/// The frames of a Zstandard file in turn. The decoder reads one, and parallel compressors write many.
struct Frames<R> {
    source: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            } else if !self.next_frame()? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

impl<R: BufRead> Frames<R> {
    /// Checks the finished frame, and starts the next if there is one.
    fn next_frame(&mut self) -> io::Result<bool> {
        let stored = self.frame.get_checksum_from_data();
        if stored.is_some() && stored != self.frame.get_calculated_checksum() {
            return Err(io::Error::other("a checksum is wrong"));
        }
        if self.source.fill_buf()?.is_empty() {
            return Ok(false);
        }
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) => {
                io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?;
            }
            started => started.map_err(io::Error::other)?,
        }
        Ok(true)
    }
}
