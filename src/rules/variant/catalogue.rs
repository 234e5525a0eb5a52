//! The variants that can be asked for by name.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::ini::{self, LineError, Origin, Section};
use super::names::{canonical, synonym};
use super::refusal::{LoadError, NameTaken, Refusal, UnknownVariant};
use super::rules::Variant;
use super::section;
use crate::rules::fairy::{Army, Blueprint};
use crate::support::text::{Line, Lines, excerpt};

const SIZE_LIMIT: usize = 1 << 20;
const VARIANT_LIMIT: usize = 1024;

/// Enough to show why a variant is refused, and too few to flood a terminal or a GUI.
const FAULTS_SHOWN: usize = 20;

static BUILT_IN: LazyLock<Variants> = LazyLock::new(|| {
    let entries = [Variant::Chess, Variant::Chess960].map(|it| (canonical(it.name()), it)).into();
    let mut variants =
        Variants { entries, built_in: 0, refused: HashMap::new(), origins: HashMap::new() };
    variants.load_built_in(include_str!("builtin.ini"));
    variants.built_in = variants.entries.len();
    // These can be replaced, because older files may define variants of the same names.
    variants.load_built_in(include_str!("lichess.ini"));
    variants.load_built_in(include_str!("relatives.ini"));
    variants
});

/// Variants by name. The default holds the built-in ones.
///
/// ```
/// use tabiya::{Position, Variants};
///
/// let mut variants = Variants::default();
/// assert_eq!(variants.get("Knight Mate")?.name(), "knightmate");
///
/// let refusals = variants.load_text("[camels:chess]\ncustomPiece1 = n:C")?;
/// assert!(refusals.is_empty() && variants.names().contains(&"camels"));
/// assert_eq!(variants.get("camels")?.start().legal_moves().len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Variants {
    /// Each with its canonical name.
    entries: Vec<(String, Variant)>,
    /// How many of the entries, from the first, cannot be replaced.
    built_in: usize,
    /// The first fault of each variant that a file could not give, by canonical name.
    refused: HashMap<String, Refusal>,
    /// Of each variant that a file gave, by canonical name.
    origins: HashMap<String, Arc<Origin>>,
}

impl Default for Variants {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Variants {
    /// The name of every variant, starting with `chess`.
    pub fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|(_, variant)| variant.name()).collect()
    }

    /// The names of the variants that were added or loaded.
    #[cfg(feature = "cli")]
    pub(crate) fn added(&self) -> Vec<&str> {
        let is_added =
            |it: &&Variant| matches!(it, Variant::Fairy(army) if !Self::is_built_in(army));
        let variants = self.entries.iter().map(|(_, variant)| variant);
        variants.filter(is_added).map(Variant::name).collect()
    }

    /// Whether these are the very rules that came with the program, and not others of their name.
    pub(crate) fn is_built_in(army: &Arc<Army>) -> bool {
        let mut known = BUILT_IN.entries.iter();
        known.any(|(_, known)| matches!(known, Variant::Fairy(it) if Arc::ptr_eq(it, army)))
    }

    /// The variant of a name, in any of the spellings that programs use.
    pub fn get(&self, name: &str) -> Result<Variant, UnknownVariant> {
        let key = self.resolve(name);
        match (self.index_of(&key), self.refused.get(&key)) {
            (Some(index), _) => Ok(self.entries[index].1.clone()),
            (None, Some(refusal)) => Err(UnknownVariant(format!("the variant file, {refusal}"))),
            (None, None) => Err(UnknownVariant(format!(
                "there is no variant '{}'; the known ones are {}",
                excerpt(name),
                self.names().join(", ")
            ))),
        }
    }

    /// The variant of a PGN's Variant tag. In one such as `Crazyhouse960`, the number says only that
    /// the FEN tag has a shuffled start.
    pub(crate) fn of_tag(&self, name: &str) -> Result<Variant, UnknownVariant> {
        self.get(name).or_else(|unknown| {
            let key = canonical(name);
            let base = ["chess960", "960"].iter().find_map(|suffix| key.strip_suffix(suffix));
            base.and_then(|base| self.get(base).ok()).ok_or(unknown)
        })
    }

    /// A variant file that defines the variant of this name. It is empty for a built-in one.
    #[cfg(feature = "cli")]
    pub(crate) fn definition(&self, name: &str) -> String {
        self.origins.get(&self.resolve(name)).map(|origin| origin.text()).unwrap_or_default()
    }

    /// Makes a variant known by its name. It replaces one that was added or loaded earlier, or one
    /// of Lichess's seven or their three relatives.
    pub fn add(&mut self, army: Army) -> Result<(), NameTaken> {
        let key = canonical(army.name());
        self.vacate(&key)?;
        self.entries.push((key, army.into()));
        Ok(())
    }

    /// Loads the variants of a file in Fairy-Stockfish's `variants.ini` syntax, and returns what
    /// it refused. A variant with a refused part is left out, and the others still load.
    ///
    /// A variant replaces one of the same name from an earlier call. After an error nothing has
    /// changed.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Vec<Refusal>, LoadError> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| LoadError::Unreadable(path.into(), error))?;
        self.load_text(bytes)
    }

    /// Like [`load`](Self::load), from the contents of a file.
    pub fn load_text(&mut self, text: impl AsRef<[u8]>) -> Result<Vec<Refusal>, LoadError> {
        let lines = lines(text.as_ref())?;
        let document = ini::parse(&lines);
        match document.sections.len() {
            0 => return Err(LoadError::NoVariants),
            1..=VARIANT_LIMIT => {}
            _ => return Err(LoadError::TooManyVariants),
        }
        let stray = document.stray.map(|fault| Refusal { variant: None, fault });
        let (mut refusals, mut seen) = (Vec::from_iter(stray), HashSet::new());
        for section in &document.sections {
            let key = canonical(section.name.text);
            let faults = match seen.insert(key.clone()) {
                true => self.define(&key, section).err().unwrap_or_default(),
                false => vec![section.name.fault("the file has an earlier variant of this name")],
            };
            for fault in faults.into_iter().take(FAULTS_SHOWN) {
                let refusal = Refusal { variant: Some(excerpt(section.name.text)), fault };
                self.refused.entry(key.clone()).or_insert_with(|| refusal.clone());
                refusals.push(refusal);
            }
        }
        Ok(refusals)
    }

    fn load_built_in(&mut self, text: &str) {
        let refusals = self.load_text(text);
        assert!(refusals.is_ok_and(|it| it.is_empty()), "the built-in variants are supported");
        self.origins.clear();
    }

    /// The canonical name of the variant that `name` asks for.
    fn resolve(&self, name: &str) -> String {
        let key = canonical(name);
        let is_known = self.index_of(&key).is_some() || self.refused.contains_key(&key);
        synonym(&key).filter(|_| !is_known).map_or(key, String::from)
    }

    fn define(&mut self, key: &str, section: &Section<'_>) -> Result<(), Vec<LineError>> {
        let inherited = self.inheritance(section);
        let parent =
            section.parent.and_then(|it| self.origins.get(&self.resolve(it.text)).cloned());
        // An older variant of this name must not stand in for one that is refused.
        self.vacate(key).map_err(|taken| vec![section.name.fault(taken)])?;
        let army = section::build(section, inherited.map_err(|fault| vec![fault])?)?;
        self.entries.push((key.into(), army.into()));
        self.origins.insert(key.into(), Arc::new(Origin::new(section, parent)));
        Ok(())
    }

    fn inheritance(&self, section: &Section<'_>) -> Result<Blueprint, LineError> {
        let name = section.name.text;
        let Some(parent) = section.parent else {
            return Ok(Blueprint { pieces: Vec::new(), ..Blueprint::chess(name) });
        };
        let key = self.resolve(parent.text);
        let problem = match self.index_of(&key).map(|index| &self.entries[index].1) {
            Some(Variant::Chess) => return Ok(Blueprint::chess(name)),
            Some(Variant::Fairy(army)) => return Ok(army.blueprint(name)),
            Some(Variant::Chess960) => "which is not supported as a parent",
            None if self.refused.contains_key(&key) => "which is refused",
            None => "which is neither built in nor defined above",
        };
        Err(parent.fault(format!("it inherits from {}, {problem}", parent.quoted())))
    }

    fn vacate(&mut self, key: &str) -> Result<(), NameTaken> {
        self.refused.remove(key);
        self.origins.remove(key);
        match self.index_of(key) {
            Some(index) if index < self.built_in => {
                return Err(NameTaken(self.entries[index].1.name().into()));
            }
            Some(index) => drop(self.entries.remove(index)),
            None => {}
        }
        Ok(())
    }

    fn index_of(&self, key: &str) -> Option<usize> {
        self.entries.iter().position(|(known, _)| known == key)
    }
}

fn lines(bytes: &[u8]) -> Result<Vec<String>, LoadError> {
    if bytes.len() > SIZE_LIMIT {
        return Err(LoadError::TooLarge);
    }
    let text = |line: io::Result<Line>| match line.map_err(LoadError::NotText)? {
        Line::Text(text) => Ok(text),
        Line::TooLong => Err(LoadError::TooLarge),
    };
    Lines::of_file(bytes, usize::MAX).map(text).collect()
}
