//! The only file that knows `shakmaty` and `shakmaty-syzygy`, which are GPL-3.0.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use shakmaty::{ByColor, ByRole, CastlingMode, FromSetup, PositionError};
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};
use shakmaty_syzygy::{MaybeRounded, SyzygyError};

use super::error::TablebaseError;
use super::wdl::{Dtz, Probe, Wdl};
use crate::rules::board::{Color, Kind};
use crate::rules::chess::Chess;
use crate::rules::position::{Position, Sealed};
use crate::support::open_files;

/// How many more tables may stay open in this process. A full set has thousands, and half of the
/// limit on open files is left for everything else.
static SPARE_HANDLES: LazyLock<AtomicU64> =
    LazyLock::new(|| (open_files::raise_limit() / 2).into());

pub(super) struct Tables(shakmaty_syzygy::Tablebase<shakmaty::Chess>);

impl Default for Tables {
    fn default() -> Self {
        Self(shakmaty_syzygy::Tablebase::with_filesystem(Arc::new(Rationed)))
    }
}

impl Tables {
    /// Adds a folder's tables. It returns their number, and what is wrong with the others.
    pub fn add_folder(&mut self, folder: &Path) -> io::Result<(usize, Vec<TablebaseError>)> {
        let (mut added, mut problems) = (0, Vec::new());
        for entry in folder.read_dir()? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "rtbw" || extension == "rtbz")
            {
                match self.0.add_file(&path) {
                    Ok(()) => added += 1,
                    Err(error) => problems.push(TablebaseError::File(path, error)),
                }
            }
        }
        Ok((added, problems))
    }

    pub fn most_pieces(&self) -> u32 {
        self.0.max_pieces() as u32
    }

    pub fn wdl(&self, position: &Chess) -> Probe<Wdl> {
        use shakmaty_syzygy::Wdl as Theirs;
        probe(position, |position| {
            Ok(match self.0.probe_wdl_after_zeroing(position)? {
                Theirs::Loss => Wdl::Loss,
                Theirs::BlessedLoss => Wdl::BlessedLoss,
                Theirs::Draw => Wdl::Draw,
                Theirs::CursedWin => Wdl::CursedWin,
                Theirs::Win => Wdl::Win,
            })
        })
    }

    pub fn dtz(&self, position: &Chess) -> Probe<Dtz> {
        probe(position, |position| {
            let dtz = self.0.probe_dtz(position)?;
            Ok(Dtz {
                plies: dtz.ignore_rounding().0,
                is_exact: matches!(dtz, MaybeRounded::Precise(_)),
            })
        })
    }
}

fn probe<T>(
    position: &Chess,
    look_up: impl FnOnce(&shakmaty::Chess) -> Result<T, SyzygyError>,
) -> Probe<T> {
    match convert(position).as_ref().map(look_up).transpose() {
        Err(error @ SyzygyError::ProbeFailed { .. }) => Err(error.to_string()),
        found => Ok(found.ok().flatten()),
    }
}

fn convert(position: &Chess) -> Option<shakmaty::Chess> {
    let board = position.board();
    let [pawn, knight, bishop, rook, queen, king] =
        Kind::STANDARD.map(|kind| shakmaty::Bitboard(board.of_kind(kind).0));
    let [white, black] = Color::ALL.map(|color| shakmaty::Bitboard(board.of_color(color).0));
    let roles = ByRole { pawn, knight, bishop, rook, queen, king };
    let setup = shakmaty::Setup {
        board: shakmaty::Board::try_from_bitboards(roles, ByColor { white, black }).ok()?,
        turn: position.side_to_move().choose(shakmaty::Color::White, shakmaty::Color::Black),
        ep_square: position
            .setup()
            .en_passant
            .map(|chance| shakmaty::Square::new(chance.passed.index() as u32)),
        ..shakmaty::Setup::empty()
    };
    shakmaty::Chess::from_setup(setup, CastlingMode::Standard)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

/// The system's files, of which only so many stay open.
struct Rationed;

enum TableFile {
    Open(Box<dyn RandomAccessFile>),
    /// It is opened for each read.
    Closed(PathBuf),
}

impl Filesystem for Rationed {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        OsFilesystem::new().regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let file = OsFilesystem::new().open(path)?;
        Ok(Box::new(match SPARE_HANDLES.fetch_update(Relaxed, Relaxed, |it| it.checked_sub(1)) {
            Ok(_) => TableFile::Open(file),
            Err(_) => TableFile::Closed(path.into()),
        }))
    }
}

impl RandomAccessFile for TableFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        match self {
            Self::Open(file) => file.read_at(buffer, offset, hint),
            Self::Closed(path) => OsFilesystem::new().open(path)?.read_at(buffer, offset, hint),
        }
    }
}

impl Drop for TableFile {
    fn drop(&mut self) {
        if let Self::Open(_) = self {
            SPARE_HANDLES.fetch_add(1, Relaxed);
        }
    }
}
