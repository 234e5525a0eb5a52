//! Tells a game that a kill cut short from text that a person or another program has touched.

use super::game_result::{BOOK, FAULT_TAGS};
use super::scoresheet::EVENT;

/// Besides those for faults.
const TAGS: &str = "Event Site Date Round White Black Result Variant SetUp FEN TimeControl \
    WhiteTimeControl BlackTimeControl Termination TerminationDetails TabiyaMatch Conditions \
    Fingerprints PlyCount";
const RESULTS: [&str; 3] = ["1-0", "0-1", "1/2-1/2"];

/// Where the last game of a file begins, if it is the start of one exactly as a match writes it,
/// and ends before its result does.
pub(super) fn torn_game(text: &[u8]) -> Option<usize> {
    let first_line = format!("[Event \"{EVENT}\"]\n");
    let line_starts = || (0..text.len()).filter(|&at| at == 0 || text[at - 1] == b'\n');
    let last_game = line_starts().rfind(|&at| text[at..].starts_with(first_line.as_bytes()));
    let bare_start =
        line_starts().next_back().filter(|&at| first_line.as_bytes().starts_with(&text[at..]));
    // The cut may fall inside a character.
    last_game.filter(|&at| is_cut_game(&String::from_utf8_lossy(&text[at..]))).or(bare_start)
}

fn is_cut_game(text: &str) -> bool {
    match text.split_once("\n\n") {
        Some((tags, moves)) => tags.split('\n').all(is_tag) && are_cut_moves(moves),
        None => text
            .rsplit_once('\n')
            .is_some_and(|(tags, last)| tags.split('\n').all(is_tag) && is_cut_tag(last)),
    }
}

fn is_tag(line: &str) -> bool {
    line.ends_with("\"]") && is_cut_tag(line)
}

fn is_cut_tag(line: &str) -> bool {
    let mut openings = TAGS.split(' ').chain(FAULT_TAGS).map(|name| format!("[{name} \""));
    let has_nothing_after = line.split_once("\"]").is_none_or(|(_, after)| after.is_empty());
    has_nothing_after && openings.any(|it| line.starts_with(&it) || it.starts_with(line))
}

/// A match gives every move its number and one comment.
fn are_cut_moves(text: &str) -> bool {
    let (whole, last) = text.rsplit_once('}').unwrap_or(("", text));
    let is_cut_result = RESULTS.iter().any(|it| *it != last.trim() && it.starts_with(last.trim()));
    !text.contains('\r')
        && !text.contains("\n\n")
        && whole.split_terminator('}').all(|ply| ply.contains('{') && is_cut_ply(ply))
        && (is_cut_result || is_cut_ply(last))
}

/// The start of `12... Nf6 {+0.31/12 0.05s, how the game ended`.
fn is_cut_ply(text: &str) -> bool {
    let (words, comment) = text.split_once('{').unwrap_or((text, ""));
    let consists_of = |text: &str, class: fn(&char) -> bool, signs: &str| {
        text.chars().all(|symbol| class(&symbol) || signs.contains(symbol))
    };
    let is_number = |word| consists_of(word, char::is_ascii_digit, ".");
    let is_move = match words.split_whitespace().collect::<Vec<_>>()[..] {
        [number] => is_number(number),
        [number, san] => {
            is_number(number) && consists_of(san, char::is_ascii_alphanumeric, "-=@+#")
        }
        _ => false,
    };
    let (figures, reason) = comment.split_once(',').unwrap_or((comment, ""));
    let is_reason = [" White wins", " Black wins", " Draw"]
        .iter()
        .any(|it| reason.starts_with(it) || it.starts_with(reason));
    is_move
        && is_reason
        && (BOOK.starts_with(figures.trim_start())
            || consists_of(figures, char::is_ascii_digit, "+-M./s "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAMES: &str = include_str!("../../../tests/fixtures/match-v1.pgn");

    #[test]
    fn every_cut_before_the_end_of_the_result_is_torn() {
        let (second, end) = (GAMES.rfind("[Event").unwrap(), GAMES.trim_end().len());
        for cut in second - 2..=GAMES.len() {
            let expected = (second < cut && cut < end).then_some(second);
            assert_eq!(torn_game(&GAMES.as_bytes()[..cut]), expected, "{}", &GAMES[..cut]);
        }
    }

    #[test]
    fn a_cut_game_that_someone_has_touched_is_not() {
        let cut = GAMES.trim_end().strip_suffix(" 1-0").unwrap();
        assert!(torn_game(cut.as_bytes()).is_some());
        for (old, new) in [
            ("{book}", "{book} {mine}"),
            ("{book}", "{book, I think}"),
            ("{0s", "{Oops 0s"),
            ("Nf3", "Nf3!"),
            ("Nf3", "Nf3 (2. e4)"),
            ("time}", "time} ; why"),
            ("time}", "time} {note"),
            ("time}", "time} 1-0 {note}"),
            ("[Site", "[Note \"mine\"]\n[Site"),
            ("\n\n", "\n"),
            ("\n", "\r"),
        ] {
            assert_eq!(torn_game(cut.replace(old, new).as_bytes()), None, "{new}");
        }
    }
}
