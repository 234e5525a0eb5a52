//! Commands embedded in comments, such as `[%clk 0:03:00]` and `[%eval -0.31]`.

use std::ops::Range;
use std::time::Duration;

use crate::formats::score::Score;

/// Where the command `name` stands in a comment, and its value.
pub(super) fn find<'a>(comment: &'a str, name: &str) -> Option<(Range<usize>, &'a str)> {
    comment.match_indices("[%").find_map(|(start, _)| {
        let rest = comment[start + 2..].strip_prefix(name)?;
        let (value, after) = rest.strip_prefix(char::is_whitespace)?.split_once(']')?;
        Some((start..comment.len() - after.len(), value.trim()))
    })
}

pub(super) fn parse_clock(value: &str) -> Option<Duration> {
    let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
    let seconds = value.split(':').try_fold(0.0, add).filter(|seconds| *seconds >= 0.0)?;
    Some(Duration::from_millis((seconds * 1000.0).round() as u64))
}

/// `1:30:00`, with a fraction only if there is one.
pub(super) fn clock_text(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    let text = format!("{hours}:{minutes:02}:{:02}.{millis:03}", seconds % 60);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Pawns or `#N`, perhaps with a depth after a comma. Programs that add a depth to a whole number
/// mean centipawns.
pub(super) fn parse_eval(value: &str) -> Option<Score> {
    let (score, depth) = value.split_once(',').unwrap_or((value, ""));
    if let Some(moves) = score.strip_prefix('#') {
        return moves.parse().ok().map(Score::Mate);
    }
    let unit = if depth.is_empty() || score.contains('.') { 100.0 } else { 1.0 };
    let number = score.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(Score::Centipawns((number * unit).round() as i32))
}

pub(super) fn eval_text(score: Score) -> String {
    match score {
        Score::Centipawns(value) => format!("{:.2}", f64::from(value) / 100.0),
        Score::Mate(moves) => format!("#{moves}"),
    }
}
