//! The training data file: whole games, at about four bytes a position.
//!
//! Each game has its own mark and checksum, so a reader steps over a torn one and a writer only
//! ever appends.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::rules::board::{Color, Move};
use crate::rules::chess::Chess;
use crate::rules::position::Position;

const MAGIC: &[u8; 8] = b"TABIYAGM";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 12;
const GAME_MARK: [u8; 2] = [0xc4, 0x7b];
const NO_SCORE: i16 = i16::MIN;

/// A game with the search's opinion of each position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ScoredGame {
    pub start: Chess,
    /// Each move, with the score for the side that made it.
    pub plies: Vec<(Move, Option<i16>)>,
    pub winner: Option<Color>,
}

impl ScoredGame {
    /// Longer games are cut here.
    pub const MAX_PLIES: usize = 2048;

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

    /// The game at the front of `bytes` and its length, if it is whole and legal.
    fn decode(bytes: &[u8]) -> Option<(Self, usize)> {
        let (&[result @ 0..=2, fen_bytes, low, high], rest) =
            bytes.strip_prefix(&GAME_MARK)?.split_first_chunk()?
        else {
            return None;
        };
        let count = Some(usize::from(u16::from_le_bytes([low, high])))
            .filter(|&count| count <= Self::MAX_PLIES)?;
        let (fen, rest) = rest.split_at_checked(fen_bytes.into())?;
        let start = Chess::from_chess960_fen(str::from_utf8(fen).ok()?).ok()?;
        let (moves, rest) = rest.split_at_checked(4 * count)?;
        let length = bytes.len() - rest.len();
        if *rest.first_chunk()? != crc32fast::hash(&bytes[..length]).to_le_bytes() {
            return None;
        }
        let mut position = start.clone();
        let plies = moves.as_chunks().0.iter().map(|&[a, b, c, d]| {
            let mv =
                Move::from_bits(u16::from_le_bytes([a, b])).filter(|&mv| position.is_legal(mv))?;
            position.make(mv);
            Some((mv, Some(i16::from_le_bytes([c, d])).filter(|&score| score != NO_SCORE)))
        });
        let winner = [Some(Color::Black), None, Some(Color::White)][usize::from(result)];
        Some((Self { plies: plies.collect::<Option<_>>()?, start, winner }, length + 4))
    }
}

/// Visits every sound game in a file's content, and returns how many bytes were damaged.
pub(crate) fn read_games(content: &[u8], mut visit: impl FnMut(ScoredGame)) -> io::Result<usize> {
    check_header(content)?;
    let (mut rest, mut damaged, header) = (content, 0, header());
    while !rest.is_empty() {
        if let Some((game, length)) = ScoredGame::decode(rest) {
            visit(game);
            rest = &rest[length..];
        } else if let Some(games) = rest.strip_prefix(&header[..]) {
            // Files may simply have been joined.
            rest = games;
        } else {
            damaged += 1;
            rest = &rest[1..];
        }
    }
    Ok(damaged)
}

/// A data file that is open for appending, and locked against other writers.
pub(crate) struct DataFile(File);

impl DataFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another process is writing to it"));
        }
        let mut start = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut start)?;
        match header().strip_prefix(&start[..]) {
            Some(missing) => file.write_all(missing)?,
            None => check_header(&start)?,
        }
        Ok(Self(file))
    }

    pub fn len(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    pub fn append(&mut self, game: &ScoredGame) -> io::Result<()> {
        self.0.write_all(&game.encode())
    }
}

fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

fn check_header(content: &[u8]) -> io::Result<()> {
    let problem = match content
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.first_chunk())
        .map(|&word| u32::from_le_bytes(word))
    {
        Some(VERSION) => return Ok(()),
        Some(version) => {
            format!("it has format version {version}, and this program reads version {VERSION}")
        }
        None => "it is not Tabiya training data".into(),
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, problem))
}
