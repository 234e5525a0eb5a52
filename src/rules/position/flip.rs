//! The same position with the colours swapped.

/// It takes a FEN as this library writes it.
pub(crate) fn flipped_fen(fen: &str) -> String {
    let other_rank = |it: u8| char::from(if it.is_ascii_digit() { b'1' + (b'8' - it) } else { it });
    let field = |(index, text): (usize, &str)| match index {
        0 => {
            let (board, pockets) = text.split_at(text.find('[').unwrap_or(text.len()));
            other_case(&(reversed(board, "/") + pockets))
        }
        1 => if text == "w" { "b" } else { "w" }.into(),
        2 => other_case(text),
        3 => text.bytes().map(other_rank).collect(),
        // The checks that each side has still to give.
        _ => reversed(text, "+"),
    };
    fen.split(' ').enumerate().map(field).collect::<Vec<_>>().join(" ")
}

fn reversed(text: &str, separator: &str) -> String {
    text.rsplit(separator).collect::<Vec<_>>().join(separator)
}

fn other_case(text: &str) -> String {
    let swap = |it: char| {
        if it.is_lowercase() { it.to_ascii_uppercase() } else { it.to_ascii_lowercase() }
    };
    text.chars().map(swap).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_field_changes_sides() {
        let flipped = super::flipped_fen("r3k3/8/8/3pP3/8/8/8/Q~3K2R[Pnn] w Kq d6 3+1 0 9");
        assert_eq!(flipped, "q~3k2r/8/8/8/3Pp3/8/8/R3K3[pNN] b kQ d3 1+3 0 9");
    }
}
