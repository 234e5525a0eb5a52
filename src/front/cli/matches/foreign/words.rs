//! Their syntax: a flag has one dash, and takes the words up to the next flag.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, anyhow, bail};

use crate::support::text::excerpt;

/// Whose defaults hold, or whose lines are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::front::cli::matches) enum Dialect {
    Fastchess,
    Cutechess,
}

/// A command line that was written for one of them.
pub(in crate::front::cli) struct Call {
    pub(super) dialect: Dialect,
    words: Vec<OsString>,
}

impl Call {
    /// Our own flags have two dashes or one letter, so the first flag tells the two kinds apart.
    pub fn recognise(mut words: impl Iterator<Item = OsString>) -> Option<Self> {
        let program = words.next()?;
        let is_cutechess = Path::new(&program).file_stem()? == "cutechess-cli";
        let mut words = words.peekable();
        words.next_if(|word| word == "match");
        words.peek()?.to_str().filter(|word| is_flag(word) && word.len() > 2)?;
        let dialect = if is_cutechess { Dialect::Cutechess } else { Dialect::Fastchess };
        Some(Self { dialect, words: words.collect() })
    }

    pub(super) fn flags(self) -> anyhow::Result<Vec<Flag>> {
        let mut flags: Vec<Flag> = Vec::new();
        for word in self.words {
            let word = word.into_string().map_err(|word| anyhow!("{word:?} is not UTF-8"))?;
            match flags.last_mut() {
                Some(flag) if !is_flag(&word) && !word.starts_with("--") => flag.words.push(word),
                _ => flags.push(Flag { name: word, words: Vec::new() }),
            }
        }
        Ok(flags)
    }
}

fn is_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// A flag, with the words that have not been understood yet.
pub(super) struct Flag {
    pub name: String,
    pub words: Vec<String>,
}

impl Flag {
    /// Takes the next word, if there is one.
    pub fn next<T: FromStr<Err: Display>>(&mut self) -> anyhow::Result<Option<T>> {
        (!self.words.is_empty()).then(|| parse(&self.words.remove(0))).transpose()
    }

    pub fn value<T: FromStr<Err: Display>>(&mut self) -> anyhow::Result<T> {
        self.next()?.context("it needs a value")
    }

    /// Takes every `key=value` of this key, and returns the values.
    pub fn all(&mut self, key: &str) -> Vec<String> {
        let prefix = format!("{key}=");
        let words = self.words.extract_if(.., |word| word.starts_with(&prefix));
        words.map(|word| word[prefix.len()..].into()).collect()
    }

    /// The same for a key whose last value holds.
    pub fn key<T: FromStr<Err: Display>>(&mut self, key: &str) -> anyhow::Result<Option<T>> {
        self.all(key).last().map(|value| parse(value).context(key.to_owned())).transpose()
    }

    pub fn needed<T: FromStr<Err: Display>>(&mut self, key: &str) -> anyhow::Result<T> {
        self.key(key)?.with_context(|| format!("it needs {key}="))
    }

    /// Takes a key that names one of several choices.
    pub fn choice<T: Copy>(&mut self, key: &str, of: &[(&str, T)]) -> anyhow::Result<Option<T>> {
        self.all(key).last().map(|value| choose(value, of).context(key.to_owned())).transpose()
    }

    /// Takes `key=true` or `key=false`, or the bare word.
    pub fn switch(&mut self, key: &str) -> anyhow::Result<Option<bool>> {
        let is_bare = self.words.extract_if(.., |word| word == key).count() > 0;
        Ok(self.key(key)?.or(is_bare.then_some(true)))
    }

    /// Refuses a word that is left.
    pub fn finish(&self) -> anyhow::Result<()> {
        match self.words.first() {
            Some(word) => bail!("'{}' is not supported", excerpt(word)),
            None => Ok(()),
        }
    }
}

pub(super) fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> anyhow::Result<T> {
    let found = choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice);
    let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
    found.with_context(|| {
        format!("'{}' is not supported; use {}", excerpt(word), names.join(" or "))
    })
}

pub(super) fn parse<T: FromStr<Err: Display>>(word: &str) -> anyhow::Result<T> {
    word.parse().map_err(|error| anyhow!("cannot use '{}': {error}", excerpt(word)))
}
