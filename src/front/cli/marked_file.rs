//! Files that a command may write again. It replaces only one that has its mark.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::support::files;

pub(super) struct MarkedFile {
    noun: &'static str,
    flag: &'static str,
    extension: &'static str,
    /// Its first line. Another program that saves the file puts its own there.
    mark: &'static str,
}

pub(super) const PLOT: MarkedFile = MarkedFile {
    noun: "plot",
    flag: "--plot",
    extension: "svg",
    mark: "<!-- A plot by Tabiya, which may draw it again. -->\n",
};

pub(super) const PAGE: MarkedFile = MarkedFile {
    noun: "report",
    flag: "--html",
    extension: "html",
    mark: "<!-- A report by Tabiya, which may write it again. -->\n",
};

impl MarkedFile {
    /// Shows, before any time is spent, that the file can be written.
    pub fn check(&self, path: &Path) -> anyhow::Result<()> {
        let Self { flag, extension, .. } = self;
        let fits = path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension));
        ensure!(fits, "the file of {flag} must end in .{extension}");
        let draft = self.ensure_replaceable(path).and_then(|()| files::draft(path));
        draft.map(drop).with_context(|| self.cannot_write(path))
    }

    pub fn write(&self, path: &Path, text: String) -> anyhow::Result<()> {
        let write = |()| files::replace(path, format!("{}{text}", self.mark).as_bytes());
        self.ensure_replaceable(path).and_then(write).with_context(|| self.cannot_write(path))
    }

    fn ensure_replaceable(&self, path: &Path) -> io::Result<()> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(self.mark.len() as u64).read_to_end(&mut start)?;
        }
        if start.is_empty() || start == self.mark.as_bytes() {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "it exists and is not marked as Tabiya's {}; remove it or give a new name",
            self.noun
        )))
    }

    fn cannot_write(&self, path: &Path) -> String {
        format!("cannot write the {} {}", self.noun, path.display())
    }
}
