//! The games that a report is about.

use anyhow::ensure;

use super::archive::Archive;
use super::played::Played;
use crate::formats::pgn::Record;
use crate::support::text::excerpt;
use crate::tools::filter::Filter;

pub(crate) struct Selection {
    /// It names the player.
    pub filter: Filter,
    pub records: Vec<Record>,
}

impl Selection {
    pub fn new(mut filter: Filter) -> Self {
        // Exports that overlap would count their common games twice.
        filter.seen.get_or_insert_default();
        Self { filter, records: Vec::new() }
    }

    pub fn player(&self) -> &str {
        self.filter.player.as_ref().map_or("", |name| &name.typed)
    }

    /// Takes a game that the filter has admitted.
    pub fn add(&mut self, mut record: Record) {
        record.remove_variations();
        self.records.extend(Some(record).filter(|record| record.moves().len() > 0));
    }

    pub fn ensure_some(&self) -> anyhow::Result<()> {
        let player = excerpt(self.player());
        ensure!(!self.records.is_empty(), "no game of '{player}' has moves and fits the filters");
        Ok(())
    }

    /// Those that have been reviewed, in the order in which they were played.
    pub fn reviewed<'a>(&'a self, archive: &'a Archive) -> Vec<Played<'a>> {
        let played = |record| {
            Some(Played {
                record,
                digest: archive.find(record)?,
                side: self.filter.side_in(record)?,
            })
        };
        let mut games: Vec<_> = self.records.iter().filter_map(played).collect();
        games.sort_by_cached_key(|game| (game.record.date(), game.record.tag("UTCTime")));
        games
    }
}
