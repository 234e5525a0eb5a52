//! The file of `--plot`. A plot replaces only an earlier plot.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use crate::support::files;

/// The first line of each plot. A drawing program that saves the file puts its own there.
const MARK: &str = "<!-- A plot by Tabiya, which may draw it again. -->\n";

/// Shows, before any time is spent, that a plot can be written.
pub(super) fn check_plot(path: &Path) -> anyhow::Result<()> {
    let is_svg = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "the file of --plot must end in .svg");
    ensure_replaceable(path)
        .and_then(|()| files::draft(path))
        .with_context(|| cannot_write(path))?;
    Ok(())
}

pub(super) fn write_plot(path: &Path, svg: String) -> anyhow::Result<()> {
    let write = |()| files::replace(path, format!("{MARK}{svg}").as_bytes());
    ensure_replaceable(path).and_then(write).with_context(|| cannot_write(path))
}

fn ensure_replaceable(path: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(MARK.len() as u64).read_to_end(&mut start)?;
    }
    if start.is_empty() || start == MARK.as_bytes() {
        return Ok(());
    }
    Err(io::Error::other(
        "it exists and is not marked as Tabiya's plot; remove it or give a new name",
    ))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the plot {}", path.display())
}
