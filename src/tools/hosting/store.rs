//! Games and analyses on disk: a file each, that only grows, with a checksum on every line.

use std::fmt::Display;
use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::refusal::Refusal;
use crate::support::journal::{Appender, Outlast};
use crate::support::text::excerpt;

/// The name of something that has a file, and what that file holds.
pub(crate) trait Filed: Copy + Display {
    /// The file's extension, and the end of its magic word.
    const KIND: &str;
    const VERSION: &str;
    const MISSING: Refusal;
    const UNREADABLE: fn(String) -> Refusal;
    type Start: Serialize + DeserializeOwned;
    type Record: Serialize + DeserializeOwned;
}

/// The data folder, which one server holds at a time.
pub(crate) struct Store {
    folder: PathBuf,
    _lock: File,
}

/// What a file held, each record with its line number.
pub(crate) struct Stored<Id: Filed> {
    pub start: Id::Start,
    pub records: Vec<(usize, Id::Record)>,
}

impl Store {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let lock =
            File::options().append(true).create(true).read(true).open(folder.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { folder: folder.into(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(io::Error::other("another server is using it")),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn path<Id: Filed>(&self, id: Id) -> PathBuf {
        self.folder.join(format!("{id}.{}", Id::KIND))
    }

    pub fn count<Id: Filed>(&self) -> io::Result<usize> {
        fs::read_dir(&self.folder)?.try_fold(0, |count, entry| {
            Ok(count + usize::from(entry?.path().extension().is_some_and(|it| it == Id::KIND)))
        })
    }

    /// Succeeds if it is gone already.
    pub fn remove(&self, id: impl Filed) -> io::Result<()> {
        match fs::remove_file(self.path(id)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    /// The file appears whole or not at all, and only its owner can read the tokens in it.
    pub fn create<Id: Filed>(&self, id: Id, start: &Id::Start) -> io::Result<Journal> {
        let text = format!("{} {}\n{}\n", magic::<Id>(), Id::VERSION, with_checksum(start)?);
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        let file = draft.persist_noclobber(self.path(id))?;
        #[cfg(unix)]
        File::open(&self.folder)?.sync_all()?;
        let file = Appender::new(file, Outlast::PowerCut);
        Ok(Journal { file, length: text.len() as u64, line_open: false })
    }

    /// Reading never changes a file.
    pub fn load<Id: Filed>(&self, id: Id) -> Result<(Journal, Stored<Id>), Refusal> {
        let mut file = match File::options().read(true).write(true).open(self.path(id)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Id::MISSING)?,
            opened => opened?,
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let (stored, length) = parse(&bytes).map_err(Id::UNREADABLE)?;
        if !bytes[length..].trim_ascii().is_empty() {
            log::warn!("{} {id}: the last record is incomplete, and is left out", Id::KIND);
        }
        let line_open = !bytes[..length].ends_with(b"\n");
        let mut file = Appender::new(file, Outlast::PowerCut);
        file.mark_torn(length as u64..bytes.len() as u64);
        Ok((Journal { file, length: length as u64, line_open }, stored))
    }
}

/// The open file of one game or analysis.
pub(crate) struct Journal {
    file: Appender,
    /// Where the last good record ends.
    length: u64,
    /// Whether the last good record lacks its line end.
    line_open: bool,
}

impl Journal {
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Returns once the records would outlast a power cut.
    pub fn append(&mut self, records: &[impl Serialize]) -> io::Result<()> {
        let mut text = String::from(if self.line_open { "\n" } else { "" });
        for record in records {
            text += &(with_checksum(record)? + "\n");
        }
        self.file.append(&text)?;
        self.length += text.len() as u64;
        self.line_open = false;
        Ok(())
    }
}

fn magic<Id: Filed>() -> String {
    format!("tabiya-{}", Id::KIND)
}

fn with_checksum(value: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(format!("{:08x} {json}", crc32fast::hash(json.as_bytes())))
}

/// A line that is not blank.
struct Line<'a> {
    number: usize,
    text: &'a [u8],
    /// The offset after its line end.
    end: usize,
}

impl Line<'_> {
    /// The JSON, if its checksum holds.
    fn verified(&self) -> Option<&str> {
        let (checksum, json) = str::from_utf8(self.text).ok()?.split_once(' ')?;
        (u32::from_str_radix(checksum, 16) == Ok(crc32fast::hash(json.as_bytes()))).then_some(json)
    }

    /// Whether it is a record that a crash cut short, or in which a power cut left zeros.
    fn is_torn(&self, file: &[u8]) -> bool {
        let is_open = !b"\r\n".contains(&file[self.end - 1]);
        let has_checksum = self.text.iter().take(8).all(u8::is_ascii_hexdigit);
        self.verified().is_none() && ((is_open && has_checksum) || self.text.contains(&0))
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, String> {
        let json = self.verified().ok_or_else(|| format!("line {} is damaged", self.number))?;
        // The parser's own words could quote a token.
        serde_json::from_str(json).map_err(|_| format!("line {} is no known record", self.number))
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let (mut number, mut end) = (0, 0);
    bytes.split_inclusive(|byte| b"\r\n".contains(byte)).filter_map(move |line| {
        let completes_crlf = line == b"\n" && bytes[..end].ends_with(b"\r");
        number += usize::from(!completes_crlf);
        end += line.len();
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        (!text.is_empty()).then_some(Line { number, text, end })
    })
}

/// The records, and the offset where the last good one ends.
fn parse<Id: Filed>(bytes: &[u8]) -> Result<(Stored<Id>, usize), String> {
    let (mut lines, magic, version) = (lines(bytes), magic::<Id>(), Id::VERSION);
    let header = String::from_utf8_lossy(lines.next().map_or(&[], |line| line.text));
    match header.strip_prefix(&magic).map(str::trim) {
        Some(found) if found == version => {}
        Some(other) => Err(format!("its format is version {}, not {version}", excerpt(other)))?,
        None => Err(format!("it does not begin with '{magic}' in UTF-8"))?,
    }
    let first = lines.next().ok_or("it has no records")?;
    let mut later: Vec<_> = lines.collect();
    // Only the last write can have been cut short, and nobody was told that it had succeeded.
    later.pop_if(|last| last.is_torn(bytes));
    let start = first.read()?;
    let records = later.iter().map(|line| line.read().map(|record| (line.number, record)));
    let stored = Stored { start, records: records.collect::<Result<_, _>>()? };
    Ok((stored, later.last().unwrap_or(&first).end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::hosting::record::{Event, Record};
    use crate::tools::hosting::secret::GameId;

    const SAMPLE: &[u8] = include_bytes!("../../../tests/fixtures/game-v1.game");

    #[test]
    fn a_file_cut_at_any_byte_keeps_its_whole_records_and_takes_new_ones() {
        let folder = tempfile::tempdir().unwrap();
        let (store, id) = (Store::open(folder.path()).unwrap(), GameId::random());
        let ends: Vec<_> = lines(SAMPLE).map(|line| line.end - 1).collect();
        for cut in 0..SAMPLE.len() {
            let whole = ends.iter().filter(|&&end| end <= cut).count().checked_sub(2);
            let read = parse::<GameId>(&SAMPLE[..cut]).ok();
            assert_eq!(read.map(|(stored, _)| stored.records.len()), whole, "cut at {cut}");
        }
        for (cut, whole) in [(ends[4] - 1, 2), (ends[4], 3), (ends[4] + 1, 3), (ends[4] + 2, 3)] {
            std::fs::write(store.path(id), &SAMPLE[..cut]).unwrap();
            store.load(id).unwrap().0.append(&[Record::plain(Event::Decline)]).unwrap();
            let (journal, stored) = store.load(id).unwrap();
            let length = store.path(id).metadata().unwrap().len();
            assert_eq!((stored.records.len(), journal.length), (whole + 1, length));
        }
    }
}
