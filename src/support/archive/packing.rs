//! Tells how a file is packed from its first bytes.

use std::io::{self, Cursor, Read};

const TAR_BLOCK: u64 = 512;

#[derive(Clone, Copy)]
pub(super) enum Packing {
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
pub(super) fn identify<R: Read>(
    mut source: R,
) -> io::Result<(Option<Packing>, impl Read + use<R>)> {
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
