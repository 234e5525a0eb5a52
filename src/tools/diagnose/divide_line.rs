//! Reads the lines of a divide, in the many layouts that engines print.

/// What one line of an engine's output says.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum DivideLine {
    /// A move in plain coordinates, and its count.
    Move(String, u128),
    Total(u128),
    /// The engine took the command for a search.
    Search,
    Ready,
    Other,
}

impl DivideLine {
    pub fn parse(line: &str) -> Self {
        let line = without_colours(line).to_ascii_lowercase();
        let is_gap = |symbol: char| symbol.is_whitespace() || ":;|>()[]{}\"".contains(symbol);
        let words: Vec<_> = line.split(is_gap).flat_map(split_assignment).collect();
        let says = |word| words.contains(&word);
        if says("readyok") {
            return Self::Ready;
        }
        if says("bestmove") || says("info") && (says("score") || says("pv")) {
            return Self::Search;
        }
        let first_move = words.iter().zip(1..).find_map(|(word, next)| Some((plain(word)?, next)));
        match first_move {
            Some(_) if says("position") || says("fen") => None,
            Some((mv, next)) => first_count(&words[next..]).map(|count| Self::Move(mv, count)),
            None => total(&words).map(Self::Total),
        }
        .unwrap_or(Self::Other)
    }
}

/// A terminal's colour code runs from an escape to the next letter.
fn without_colours(line: &str) -> String {
    let mut parts = line.split('\x1b');
    let first = parts.next();
    let rest = parts.filter_map(|part| part.split_once(|it: char| it.is_ascii_alphabetic()));
    first.into_iter().chain(rest.map(|(_, text)| text)).collect()
}

/// `nodes=20` is two words, and `e7e8=q` is one. Empty words are dropped.
fn split_assignment(word: &str) -> impl Iterator<Item = &str> {
    let word = word.trim_matches([',', '.', '=']);
    let parts = word.rsplit_once('=').filter(|(_, value)| parse_count(value).is_some());
    <[&str; 2]>::from(parts.unwrap_or((word, ""))).into_iter().filter(|part| !part.is_empty())
}

/// `e7e8q` for `e7-e8=q` or `pe7xe8q+`. Squares off the board pass, since a faulty engine has them.
fn plain(word: &str) -> Option<String> {
    let mut text = word.replace(['-', 'x', '=', '+', '#'], "");
    if text.get(..2).is_some_and(|start| start.bytes().all(|byte| byte.is_ascii_alphabetic())) {
        text.remove(0);
    }
    let is_square = |file: &u8, rank: &u8| file.is_ascii_alphabetic() && rank.is_ascii_digit();
    match text.as_bytes() {
        [a, b, c, d] | [a, b, c, d, b'a'..=b'z'] if is_square(a, b) && is_square(c, d) => {
            Some(text)
        }
        b"0000" => Some(text),
        _ => None,
    }
}

/// A bare number, or the number that goes with a word such as "nodes".
fn total(words: &[&str]) -> Option<u128> {
    let is_label = |word: &&str| matches!(*word, "nodes" | "total" | "leaves" | "positions");
    let is_other_figure = |word: &&str| matches!(*word, "per" | "time" | "moves");
    match (words, words.iter().position(is_label)) {
        ([only], _) => parse_count(only),
        (["perft", .., count], None) if words.len() > 2 => parse_count(count),
        (_, None) => None,
        (_, Some(label)) if words.get(label + 1).is_some_and(is_other_figure) => None,
        (_, Some(label)) => {
            let (before, after) = (words[..label].last(), &words[label + 1..]);
            let counted_before = after.first().is_none_or(|word| matches!(*word, "in" | "at"));
            if counted_before { parse_count(before?) } else { first_count(after) }
        }
    }
}

fn first_count(words: &[&str]) -> Option<u128> {
    words.iter().find_map(|word| parse_count(word))
}

/// A whole number, whose digits may be grouped in threes.
pub(super) fn parse_count(text: &str) -> Option<u128> {
    let groups: Vec<_> = text.split([',', '_', '\'', ' ']).collect();
    let is_grouped = groups.len() == 1
        || (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    is_grouped.then(|| groups.concat().parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_read_in_every_layout() {
        for line in [
            "e7e8q: 1234",
            "e7e8q 1234",
            "  e7e8Q - 1,234",
            "e7e8q:1234",
            "e7e8q=1234",
            "12. Pe7-e8=Q+ -> 1_234 (0.1 s)",
            "move: e7e8q  nodes: 1234",
            "move 3 : E7xE8q : 1234",
            "info string e7e8q: 1234",
            "info currmove e7e8q nodes 1234",
            "\x1b[1me7e8q\x1b[0m\t1234",
        ] {
            assert_eq!(DivideLine::parse(line), DivideLine::Move("e7e8q".into(), 1234), "{line}");
        }
    }

    #[test]
    fn a_total_is_read_in_every_layout() {
        for line in [
            "Nodes searched: 8902",
            "8902",
            "Total: 8,902",
            "total nodes=8902 time=3",
            "info depth 3 nodes 8902 time 1 nps 8902000",
            "8902 nodes in 12 ms",
            "Test complete : 8902 nodes",
            "perft(3) = 8902",
        ] {
            assert_eq!(DivideLine::parse(line), DivideLine::Total(8902), "{line}");
        }
    }

    #[test]
    fn other_lines_are_neither() {
        for line in [
            "",
            "Time: 0",
            "Total time: 0",
            "Nodes/second: 5",
            "Nodes per second: 5",
            "perft 3",
            "é",
        ] {
            assert_eq!(DivideLine::parse(line), DivideLine::Other, "{line}");
        }
        assert_eq!(DivideLine::parse("info depth 1 score cp 5 pv e2e4"), DivideLine::Search);
    }
}
