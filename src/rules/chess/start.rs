//! Starting positions.

pub(crate) const STANDARD_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The FEN in which each side has the Chess960 back rank of its own number.
pub(super) fn chess960_fen(white: u32, black: u32) -> Option<String> {
    let (white, black) = (back_rank(white)?.to_ascii_uppercase(), back_rank(black)?);
    Some(format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white} w KQkq - 0 1"))
}

/// Scharnagl's numbering: the digits of the number place the bishops, the queen and the knights,
/// and the king stands between the rooks on what is left.
fn back_rank(number: u32) -> Option<String> {
    let number = usize::try_from(number).ok().filter(|&number| number < 960)?;
    let (first_knight, second_knight) =
        (0..4).flat_map(|first| (first..4).map(move |second| (first, second))).nth(number / 96)?;
    let mut rank = [None; 8];
    rank[number % 4 * 2 + 1] = Some('b');
    rank[number / 4 % 4 * 2] = Some('b');
    let rest = [(number / 16 % 6, 'q'), (first_knight, 'n'), (second_knight, 'n')];
    for (vacancy, letter) in rest.into_iter().chain([(0, 'r'), (0, 'k'), (0, 'r')]) {
        *rank.iter_mut().filter(|square| square.is_none()).nth(vacancy)? = Some(letter);
    }
    rank.into_iter().collect()
}
