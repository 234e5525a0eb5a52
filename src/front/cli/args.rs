//! Flags that mean the same in every command.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, anyhow};
use clap::Args;

use super::distinct::NamedFiles;
use super::files::open_encoded;
use super::terminal::complain;
use crate::engine::search::Limits;
use crate::engine::tablebase::Tablebase;
use crate::engine::{MAX_HASH, MAX_THREADS};
use crate::rules::game::Game;
use crate::rules::notation;
use crate::rules::variant::{AnyPosition, Variant, Variants};
use crate::support::text::{Encoding, EncodingError, Flaw};

#[derive(Args, Clone, Debug, Default)]
pub(super) struct VariantArgs {
    /// The rules: chess, chess960 or another variant's name
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// More variants, in Fairy-Stockfish's variants.ini syntax
    #[arg(long, value_name = "FILE")]
    pub variant_file: Option<PathBuf>,
    /// The file may be a pipe, and its refusals are to be shown once.
    #[arg(skip)]
    loaded: OnceLock<Variants>,
}

impl VariantArgs {
    /// The built-in variants and those of the file. What the file cannot give goes to stderr.
    pub fn catalogue(&self) -> anyhow::Result<Variants> {
        let Some(path) = &self.variant_file else { return Ok(Variants::default()) };
        if let Some(variants) = self.loaded.get() {
            return Ok(variants.clone());
        }
        let mut variants = Variants::default();
        for refusal in variants.load(path).context("--variant-file")? {
            complain(format_args!("{}: {refusal}", path.display()));
        }
        let added = variants.added();
        if self.variant.is_none() && !added.is_empty() {
            complain(format_args!(
                "note: without --variant the rules are chess, unless a game names others; \
                 the variant file has {}",
                added.join(", ")
            ));
        }
        Ok(self.loaded.get_or_init(|| variants).clone())
    }

    /// The start of a command's list of files.
    pub fn files(&self) -> NamedFiles {
        NamedFiles::default().reads("--variant-file", self.variant_file.as_ref())
    }

    /// The variant that was asked for, if any.
    pub fn chosen(&self) -> anyhow::Result<Option<Variant>> {
        let catalogue = self.catalogue()?;
        Ok(self.variant.as_deref().map(|name| catalogue.get(name)).transpose()?)
    }
}

#[derive(Args, Clone, Debug)]
pub(super) struct PositionArgs {
    /// The position to start from
    #[arg(long)]
    pub fen: Option<String>,
    /// Moves to play first, in coordinates or SAN
    #[arg(long)]
    pub moves: Option<String>,
    #[command(flatten)]
    pub rules: VariantArgs,
}

impl PositionArgs {
    pub fn game(&self) -> anyhow::Result<Game> {
        let mut game = Game::from_position(self.start()?);
        for (index, text) in
            self.moves.iter().flat_map(|moves| moves.split_whitespace()).enumerate()
        {
            let mv = notation::parse_coordinates(game.position(), text)
                .or_else(|error| notation::parse_san(game.position(), text).or(Err(error)))
                .with_context(|| format!("--moves, move {}", index + 1))?;
            game.advance(mv);
        }
        Ok(game)
    }

    fn start(&self) -> anyhow::Result<AnyPosition> {
        let variant = self.rules.chosen()?;
        match &self.fen {
            None => Ok(variant.unwrap_or_default().start()),
            Some(fen) => Variant::position_by(variant.as_ref(), fen).context("--fen"),
        }
    }
}

#[derive(Args, Clone, Copy, Debug, Default)]
pub(super) struct TextArgs {
    /// The encoding of a file with no byte order mark, such as windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    pub encoding: Encoding,
}

impl TextArgs {
    pub fn open(self, path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
        open_encoded(path, self.encoding)
    }

    /// The error for a file that failed while it was read, with the cure if that is this flag.
    pub fn cannot_read(self, path: &Path, error: impl Into<io::Error>) -> anyhow::Error {
        let (error, name) = (error.into(), path.display());
        let Some(EncodingError { line, flaw }) = EncodingError::within(&error) else {
            return anyhow!(error).context(format!("cannot read {name}"));
        };
        let (flaw, cure) = match flaw {
            Flaw::Bytes(_) if self.encoding != Encoding::default() => {
                (Flaw::Bytes(self.encoding), "; give another --encoding")
            }
            Flaw::Bytes(_) => (flaw, "; give its code page, most likely --encoding windows-1252"),
            Flaw::Unmarked => (flaw, "; for that, give --encoding utf-16le or utf-16be"),
            Flaw::Joined => (flaw, ""),
        };
        anyhow!("{name}:{line}: {flaw}{cure}")
    }
}

#[derive(Args, Clone, Debug, Default)]
pub(super) struct LimitArgs {
    /// Search each move to this depth
    #[arg(long, value_name = "PLIES")]
    pub depth: Option<u32>,
    /// Search this many positions for each move
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// Think this long about each move
    #[arg(long, value_name = "MS")]
    pub movetime: Option<u64>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let movetime = self.movetime.map(Duration::from_millis);
        Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() }
    }
}

/// Reads a flag's value in seconds.
pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0")
}

/// Reads `--threads`.
pub(super) fn threads(text: &str) -> Result<usize, String> {
    up_to(MAX_THREADS, text)
}

/// Reads an engine's `--hash`.
pub(super) fn megabytes(text: &str) -> Result<usize, String> {
    up_to(MAX_HASH, text)
}

fn up_to(most: usize, text: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| format!("write a whole number from 1 to {most}"))
}

/// The tables that `--syzygy` names.
pub(super) fn tablebase(folders: &str) -> anyhow::Result<Tablebase> {
    let mut tables = Tablebase::default();
    let notes: Vec<_> = tables.set_folders(folders).into_iter().map(|(_, note)| note).collect();
    anyhow::ensure!(tables.reach() > 0, "--syzygy gives no tables: {}", notes.join("; "));
    notes.iter().for_each(|note| complain(format_args!("note: {note}")));
    Ok(tables)
}
