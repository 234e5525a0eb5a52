//! Checksums of what a run's games come from, so that games from different sources never add up.

use std::fmt;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use twox_hash::XxHash64;

use crate::play::openings::Openings;
use crate::play::player::{PlayerKind, PlayerSpec};
use crate::rules::variant::{Variant, Variants};
use crate::support::files;
use crate::support::text::excerpt;

/// The players' programs and files, the rules and the openings. A run's file keeps them as
/// `the rules 1c2d3e4f; the openings 5a6b7c8d; player 1's program 9e0f1a2b`.
#[derive(Default)]
pub(crate) struct Fingerprints {
    prints: Vec<Print>,
    has_seen_play: bool,
}

struct Print {
    name: String,
    checksum: u32,
    /// If it is a file that a player reads each time it starts.
    file: Option<Watched>,
}

struct Watched {
    path: PathBuf,
    /// The size and time of its last change. They spare reading it again.
    stamp: Option<(u64, SystemTime)>,
    is_program: bool,
}

impl Fingerprints {
    pub fn take(players: &[PlayerSpec], openings: &Openings, variants: &Variants) -> Self {
        let variant = Variant::of(openings.game(0).start());
        let rules = format!("{}\n{}", variant.name(), variants.definition(variant.name()));
        let fixed = |name, checksum| Print { name, checksum, file: None };
        let mut prints = vec![
            fixed("the rules".into(), crc32fast::hash(rules.as_bytes())),
            fixed("the openings".into(), openings.checksum()),
        ];
        for (player, number) in players.iter().zip(1..) {
            let name = |part: &str| {
                format!("player {number}'s {}", part.replace([';', '"', '\\', ']'], "_"))
            };
            if player.kind == PlayerKind::Minimax {
                let own = files::own_code().and_then(|path| checksum(&path));
                prints.extend(own.map(|checksum| fixed(name("program"), checksum)));
            }
            prints.extend(player.files().into_iter().filter_map(|(part, path)| {
                let (stamp, checksum) = (stamp(&path), checksum(&path).ok()?);
                let file = Some(Watched { path, stamp, is_program: part == "program" });
                Some(Print { name: name(&part), checksum, file })
            }));
        }
        Self { prints, has_seen_play: false }
    }

    /// Names those of the `earlier` ones that differ. What was not recorded cannot differ.
    pub fn check(&self, earlier: &str) -> Result<(), String> {
        let differs = |entry: &&str| !self.prints.iter().any(|it| it.to_string() == *entry);
        let entries = earlier.split(';').map(str::trim).filter(|entry| !entry.is_empty());
        let describe = |entry: &str| {
            let name = entry.rsplit_once(' ').map_or(entry, |(name, _)| name);
            let known = self.prints.iter().find(|it| it.name == name);
            known.map_or_else(|| excerpt(name), Print::describe)
        };
        let changed: Vec<_> = entries.filter(differs).take(20).map(describe).collect();
        if changed.is_empty() {
            return Ok(());
        }
        Err(format!(
            "changed since it was played: {}; restore that, or start a new file",
            changed.join(", ")
        ))
    }

    /// Is told that play has gone on. A file that has changed by the first time is one that its
    /// engine writes, and is forgotten.
    pub fn note_play(&mut self) {
        if !std::mem::replace(&mut self.has_seen_play, true) {
            self.prints
                .retain(|it| it.file.as_ref().is_none_or(|it| it.is_program) || !it.has_changed());
        }
    }

    /// Whether a player that starts now is still the same player.
    pub fn check_files(&self) -> Result<(), String> {
        let changed = self.prints.iter().find(|print| print.has_changed());
        changed.map_or(Ok(()), |it| Err(format!("{} has changed during the run", it.describe())))
    }
}

impl Print {
    fn has_changed(&self) -> bool {
        self.file.as_ref().is_some_and(|file| {
            stamp(&file.path) != file.stamp && checksum(&file.path).ok() != Some(self.checksum)
        })
    }

    fn describe(&self) -> String {
        match &self.file {
            Some(file) => format!("{} ({})", self.name, file.path.display()),
            None => self.name.clone(),
        }
    }
}

impl fmt::Display for Print {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:08x}", self.name, self.checksum)
    }
}

impl fmt::Display for Fingerprints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.prints.iter().map(Print::to_string).collect::<Vec<_>>().join("; "))
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// Not a CRC-32, which is the same for all files that end in their own CRC-32, as networks do.
fn checksum(path: &Path) -> io::Result<u32> {
    let (mut source, mut hasher) = (BufReader::new(File::open(path)?), XxHash64::with_seed(0));
    while let block @ [_, ..] = source.fill_buf()? {
        let length = block.len();
        hasher.write(block);
        source.consume(length);
    }
    Ok(hasher.finish() as u32)
}
