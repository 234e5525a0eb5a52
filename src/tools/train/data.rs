//! The training data file: whole games, at about four bytes a position.
//!
//! Each game has its own mark and checksum, so a reader steps over a torn one and a writer only
//! ever appends.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::rules::board::zobrist::scramble;
use crate::rules::board::{Color, Move};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

const MAGIC: &[u8; 8] = b"TABIYAGM";
/// Version 2 adds a variant's name. Games of chess have none, and stay at version 1.
const VERSION: u32 = 2;
/// More than any header takes that is worth reporting.
const MAX_HEADER_BYTES: u64 = 1024;
const GAME_MARK: [u8; 2] = [0xc4, 0x7b];
const NO_SCORE: i16 = i16::MIN;
/// More than any game takes.
const MAX_GAME_BYTES: usize = 4 * ScoredGame::MAX_PLIES + 512;
const READ_BYTES: u64 = 1 << 18;

/// A game with the search's opinion of each position.
#[derive(Clone, Debug)]
pub(crate) struct ScoredGame {
    pub start: AnyPosition,
    /// Each move, with the score for the side that made it.
    pub plies: Vec<(Move, Option<i16>)>,
    pub winner: Option<Color>,
}

impl ScoredGame {
    /// Longer games are cut here.
    pub const MAX_PLIES: usize = 2048;

    /// A hash of the start and the moves, which is the same for every copy of a game.
    pub fn identity(&self) -> u64 {
        let moves = self.plies.iter().take(Self::MAX_PLIES).map(|(mv, _)| mv.bits());
        hash_of_moves(moves) ^ self.start.key()
    }

    fn encode(&self) -> Vec<u8> {
        let (fen, plies) = (self.start.fen(), &self.plies[..self.plies.len().min(Self::MAX_PLIES)]);
        let mut bytes = GAME_MARK.to_vec();
        bytes.extend([self.winner.map_or(1, |winner| winner.choose(2, 0)), fen.len() as u8]);
        bytes.extend((plies.len() as u16).to_le_bytes());
        bytes.extend(fen.bytes());
        for (mv, score) in plies {
            bytes.extend(mv.bits().to_le_bytes());
            bytes.extend(score.unwrap_or(NO_SCORE).to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

/// A game whose checksum is right, and whose moves have not been played through yet.
pub(super) struct StoredGame<'a> {
    winner: Option<Color>,
    fen: &'a [u8],
    plies: &'a [[u8; 4]],
}

impl<'a> StoredGame<'a> {
    /// The game at the front of `bytes` and its length, if it is whole.
    fn at(bytes: &'a [u8]) -> Option<(Self, usize)> {
        let (&[result @ 0..=2, fen_bytes, low, high], rest) =
            bytes.strip_prefix(&GAME_MARK)?.split_first_chunk()?
        else {
            return None;
        };
        let count = Some(usize::from(u16::from_le_bytes([low, high])))
            .filter(|&count| count <= ScoredGame::MAX_PLIES)?;
        let (fen, rest) = rest.split_at_checked(fen_bytes.into())?;
        let (plies, rest) = rest.split_at_checked(4 * count)?;
        let length = bytes.len() - rest.len();
        let winner = [Some(Color::Black), None, Some(Color::White)][usize::from(result)];
        (*rest.first_chunk()? == crc32fast::hash(&bytes[..length]).to_le_bytes())
            .then(|| (Self { winner, fen, plies: plies.as_chunks().0 }, length + 4))
    }

    pub fn hash_of_moves(&self) -> u64 {
        hash_of_moves(self.plies.iter().map(|&[low, high, ..]| u16::from_le_bytes([low, high])))
    }

    /// The game, if it is legal.
    pub fn decode(&self, variant: &Variant) -> Option<ScoredGame> {
        let rules = if let Variant::Chess = variant { &Variant::Chess960 } else { variant };
        let start = rules.position(str::from_utf8(self.fen).ok()?).ok()?;
        let mut position = start.clone();
        let plies = self.plies.iter().map(|&[a, b, c, d]| {
            let mv =
                Move::from_bits(u16::from_le_bytes([a, b])).filter(|&mv| position.is_legal(mv))?;
            position.make(mv);
            Some((mv, Some(i16::from_le_bytes([c, d])).filter(|&score| score != NO_SCORE)))
        });
        Some(ScoredGame { plies: plies.collect::<Option<_>>()?, start, winner: self.winner })
    }
}

fn hash_of_moves(moves: impl Iterator<Item = u16>) -> u64 {
    moves.fold(0, |hash, bits| scramble(hash ^ u64::from(bits)))
}

/// Visits every sound game of a data file, and returns how many bytes were damaged.
pub(crate) fn for_each_game(
    file: impl Read,
    variant: &Variant,
    mut visit: impl FnMut(ScoredGame),
) -> io::Result<u64> {
    for_each_stored(file, variant, |stored| stored.decode(variant).map(&mut visit).is_some())
}

/// The same without playing the games through. `visit` says whether each is sound.
pub(super) fn for_each_stored(
    mut file: impl Read,
    variant: &Variant,
    mut visit: impl FnMut(&StoredGame) -> bool,
) -> io::Result<u64> {
    let (mut buffer, mut damaged, header) = (Vec::new(), 0, header(variant));
    (&mut file).take(MAX_HEADER_BYTES).read_to_end(&mut buffer)?;
    check_header(&buffer, variant)?;
    loop {
        let is_last = (&mut file).take(READ_BYTES).read_to_end(&mut buffer)? == 0;
        let mut rest = &buffer[..];
        while rest.len() > if is_last { 0 } else { MAX_GAME_BYTES } {
            let (length, is_sound) = match StoredGame::at(rest) {
                Some((game, length)) => (length, visit(&game)),
                // Files may simply have been joined.
                None if rest.starts_with(&header) => (header.len(), true),
                None => (1, false),
            };
            damaged += if is_sound { 0 } else { length as u64 };
            rest = &rest[length..];
        }
        if is_last {
            return Ok(damaged);
        }
        buffer.drain(..buffer.len() - rest.len());
    }
}

/// A data file that is open for appending, and locked against other writers.
pub(crate) struct DataFile(File);

impl DataFile {
    pub fn open(path: &Path, variant: &Variant) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another process is writing to it"));
        }
        let mut start = Vec::new();
        (&file).take(MAX_HEADER_BYTES).read_to_end(&mut start)?;
        match header(variant).strip_prefix(&start[..]) {
            Some(missing) => file.write_all(missing)?,
            None => check_header(&start, variant)?,
        }
        Ok(Self(file))
    }

    /// Whether a file begins as a data file does.
    pub fn check(path: &Path, variant: &Variant) -> io::Result<()> {
        for_each_game(File::open(path)?.take(MAX_HEADER_BYTES), variant, drop).map(drop)
    }

    pub fn len(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    pub fn append(&mut self, game: &ScoredGame) -> io::Result<()> {
        self.0.write_all(&game.encode())
    }
}

fn header(variant: &Variant) -> Vec<u8> {
    match variant {
        Variant::Fairy(_) => {
            [&MAGIC[..], &VERSION.to_le_bytes(), variant.name().as_bytes(), &[0]].concat()
        }
        _ => [&MAGIC[..], &1_u32.to_le_bytes()].concat(),
    }
}

fn check_header(content: &[u8], variant: &Variant) -> io::Result<()> {
    if content.starts_with(&header(variant)) {
        return Ok(());
    }
    let fields = content.strip_prefix(MAGIC).and_then(|rest| rest.split_first_chunk());
    let mismatch = |name: &str| format!("it holds games of {name}, not {}", variant.name());
    let problem = match fields.map(|(&version, rest)| (u32::from_le_bytes(version), rest)) {
        Some((1, _)) => mismatch("chess"),
        Some((VERSION, rest)) => match CStr::from_bytes_until_nul(rest) {
            Ok(name) => mismatch(&name.to_string_lossy()),
            Err(_) => "it is cut short".into(),
        },
        Some((version, _)) => {
            format!(
                "it has format version {version}, and this program reads up to version {VERSION}"
            )
        }
        None => "it is not Tabiya training data".into(),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, problem))
}
