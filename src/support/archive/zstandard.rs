//! Zstandard, frame after frame.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::budget::Budget;

/// That of `zstd --long=31`, which is the longest that it writes.
const WINDOW_LIMIT: u64 = 1 << 31;
const LARGEST_BLOCK: u64 = 128 << 10;

/// The decoder reads one frame, and parallel compressors write many.
pub(super) struct Frames<'a, R> {
    source: R,
    frame: FrameDecoder,
    budget: &'a Budget,
}

impl<R: BufRead> Read for Frames<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The decoder holds a whole window back, which the budget must cover too.
        let mut held = 0;
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                self.budget.check(held)?;
                held += LARGEST_BLOCK;
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(io::Error::other)?;
            } else if !self.next_frame()? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

impl<'a, R: BufRead> Frames<'a, R> {
    pub fn new(source: R, budget: &'a Budget) -> Self {
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(WINDOW_LIMIT);
        Self { source, frame, budget }
    }

    /// Checks the finished frame, and starts the next if there is one.
    fn next_frame(&mut self) -> io::Result<bool> {
        let stored = self.frame.get_checksum_from_data();
        if stored.is_some() && stored != self.frame.get_calculated_checksum() {
            return Err(io::Error::other("a checksum is wrong"));
        }
        if self.source.fill_buf()?.is_empty() {
            return Ok(false);
        }
        match self.frame.reset(&mut self.source) {
            Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) => {
                io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?;
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                let cause = "its Zstandard window is longer than the limit of 2 GiB";
                return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
            }
            started => started.map_err(io::Error::other)?,
        }
        Ok(true)
    }
}
