//! A variant's FEN: that of chess, with pockets, promoted pieces and counts of checks.

use std::fmt::Write;

use super::definition::Definition;
use super::state::State;
use crate::rules::board::{Bitboard, Color, Kind, Square, attacks};
use crate::rules::position::{CastlingStyle, FenDialect, FenError, Pocket, Setup, kind_of};
use crate::support::text::excerpt;

/// Both hands together. With the board's 64, any count fits a byte.
const POCKET_LIMIT: usize = 64;
const CHECK_LIMIT: u8 = 99;

/// Lichess counts the checks given, and only ever up to this many.
const LICHESS_CHECKS: u8 = 3;

/// Reads a FEN and checks it, except for its en passant chance. The key is not set.
pub(super) fn read(definition: &Definition, fen: &str) -> Result<State, FenError> {
    read_with(definition, fen, definition.start.castling_style)
}

/// The same, with another meaning for `K` and `Q`.
pub(super) fn read_with(
    definition: &Definition,
    fen: &str,
    castling: CastlingStyle,
) -> Result<State, FenError> {
    let mut fields: Vec<_> = fen.trim_start_matches('\u{feff}').split_whitespace().collect();
    let checks_left = match definition.rules.check_counting {
        true => take_checks(definition, &mut fields).map_err(|it| FenError::Field("checks", it))?,
        false => [0; 2],
    };
    let (board, hand) = split_pockets(definition, fields.first().copied().unwrap_or_default());
    let pockets = read_pockets(definition, hand).map_err(|it| FenError::Field("pocket", it))?;
    let (board, marked) = match definition.rules.has_pockets() || !definition.royal {
        true => take_marks(board),
        false => (board.into(), Bitboard::EMPTY),
    };
    let rest = fields.get(1..).unwrap_or_default().join(" ");
    let dialect = FenDialect { castling, ..definition.dialect() };
    let mut setup = dialect.parse_unchecked(&format!("{board} {rest}"))?;
    check_kings(definition, &setup)?;
    check_pawns(definition, &setup)?;
    let promoted = definition.kinds(|piece| piece.promoted_to.contains(&true)).into_iter();
    let promoted = promoted.fold(Bitboard::EMPTY, |all, kind| all | setup.board.of_kind(kind));
    let promoted =
        if definition.rules.tracks_promotions() { promoted & marked } else { Bitboard::EMPTY };
    setup.castling &= if definition.may_castle { !promoted } else { Bitboard::EMPTY };
    Ok(State { setup, pockets, promoted, checks_left })
}

/// Spelled as python-chess and Fairy-Stockfish spell it.
pub(super) fn write(definition: &Definition, state: &State) -> String {
    let plain = definition.dialect().write(&state.setup, false);
    let mut fen = String::with_capacity(plain.len() + 16);
    for (index, field) in plain.split(' ').enumerate() {
        if index == 0 {
            write_board(field, state.promoted, &mut fen);
            if definition.rules.has_pockets() {
                write_pockets(definition, &state.pockets, &mut fen);
            }
            continue;
        }
        if index == 4 && definition.rules.check_counting {
            let _ = write!(fen, " {}+{}", state.checks_left[0], state.checks_left[1]);
        }
        let _ = write!(fen, " {field}");
    }
    fen
}

/// Takes out `2+3`, the checks left, or Lichess's `+1+0`, the checks given.
fn take_checks(definition: &Definition, fields: &mut Vec<&str>) -> Result<[u8; 2], String> {
    let Some(index) = (4..fields.len()).find(|&index| fields[index].contains('+')) else {
        return Ok(definition.start.checks.unwrap_or([1; 2]));
    };
    let text = fields.remove(index);
    let given = text.strip_prefix('+');
    let number = |digits: &str| {
        let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse::<u8>().ok().filter(|&count| is_plain && count <= CHECK_LIMIT)
    };
    let counts = given.unwrap_or(text).split_once('+');
    let counts = counts.and_then(|(white, black)| Some([number(white)?, number(black)?]));
    let counts = counts.ok_or_else(|| {
        format!("'{}' is not like 3+3 or +0+0, with counts up to {CHECK_LIMIT}", excerpt(text))
    })?;
    if given.is_none() {
        return Ok(counts);
    }
    let needed = definition.start.checks.unwrap_or([LICHESS_CHECKS; 2]);
    Ok([0, 1].map(|side| needed[side].saturating_sub(counts[side])))
}

/// The pockets stand in brackets, or as a ninth rank.
fn split_pockets<'a>(definition: &Definition, field: &'a str) -> (&'a str, &'a str) {
    let bracketed = field.strip_suffix(']').and_then(|text| text.split_once('['));
    let ninth_rank = field.rsplit_once('/').filter(|_| field.matches('/').count() == 8);
    bracketed.or(ninth_rank).filter(|_| definition.rules.has_pockets()).unwrap_or((field, ""))
}

fn read_pockets(definition: &Definition, text: &str) -> Result<[Pocket; 2], String> {
    if text.chars().nth(POCKET_LIMIT).is_some() {
        return Err(format!("it holds more than {POCKET_LIMIT} pieces"));
    }
    let mut pockets = [Pocket::default(); 2];
    for letter in text.chars().filter(|_| text != "-") {
        match kind_of(&definition.letters, letter) {
            None => return Err(format!("'{}' is no piece", letter.escape_debug())),
            Some(Kind::KING) if definition.royal => return Err("it holds a king".into()),
            Some(kind) => pockets[usize::from(letter.is_ascii_lowercase())].add(kind),
        }
    }
    Ok(pockets)
}

fn write_pockets(definition: &Definition, pockets: &[Pocket; 2], fen: &mut String) {
    fen.push('[');
    for color in Color::ALL {
        for (index, &letter) in definition.letters.iter().enumerate().rev() {
            let count = pockets[color.index()].count(Kind::from_index(index));
            let letter = char::from(color.choose(letter.to_ascii_uppercase(), letter));
            fen.extend(std::iter::repeat_n(letter, count as usize));
        }
    }
    fen.push(']');
}

/// Each character of a board field, with the square of the piece that it is or that it follows.
fn with_squares(board: &str) -> impl Iterator<Item = (char, Option<Square>)> {
    let (mut file, mut rank, mut square) = (0_u8, 7_u8, None);
    board.chars().map(move |symbol| {
        match symbol {
            '~' => {}
            '/' => (file, rank, square) = (0, rank.saturating_sub(1), None),
            '0'..='9' => (file, square) = (file.saturating_add(symbol as u8 - b'0'), None),
            _ => (file, square) = (file.saturating_add(1), Square::new(file, rank)),
        }
        (symbol, square)
    })
}

/// Takes out each `~` that follows a piece, and returns the squares of those pieces too.
fn take_marks(board: &str) -> (String, Bitboard) {
    let (mut plain, mut marked) = (String::new(), Bitboard::EMPTY);
    for (symbol, square) in with_squares(board) {
        match (symbol, square) {
            ('~', Some(square)) => marked |= Bitboard::of(square),
            _ => plain.push(symbol),
        }
    }
    (plain, marked)
}

fn write_board(board: &str, promoted: Bitboard, fen: &mut String) {
    for (symbol, square) in with_squares(board) {
        fen.push(symbol);
        fen.extend(square.filter(|&square| promoted.contains(square)).map(|_| '~'));
    }
}

fn check_kings(definition: &Definition, setup: &Setup) -> Result<(), FenError> {
    if !definition.royal {
        return Ok(());
    }
    let (board, us, explosions) = (&setup.board, setup.side, definition.rules.explosions);
    let has_exploded = explosions && board.of_kind(Kind::KING).any();
    let may_be_missing = has_exploded || definition.start.has_king != [true; 2];
    for color in Color::ALL {
        let count = board.pieces(color, Kind::KING).count();
        if count > 1 || (count == 0 && !may_be_missing) {
            return Err(FenError::Kings(color, count));
        }
    }
    let own_king = board.pieces(us, Kind::KING);
    let Some(king) = board.pieces(!us, Kind::KING).first() else { return Ok(()) };
    let has_lost = own_king.is_empty() && definition.start.has_king[us.index()];
    if explosions && (has_lost || (attacks::king(king) & own_king).any()) {
        return Ok(());
    }
    let takes_king = |from| {
        let piece = definition.piece_type(board.mover(from).kind());
        piece.is_some_and(|it| it.movement.attacks(us, from, board.occupied()).contains(king))
    };
    let capturers = board.of_color(us) ^ if explosions { own_king } else { Bitboard::EMPTY };
    match capturers.into_iter().any(takes_king) {
        true => Err(FenError::KingCapturable(!us)),
        false => Ok(()),
    }
}

fn check_pawns(definition: &Definition, setup: &Setup) -> Result<(), FenError> {
    let rules = &definition.rules;
    for color in Color::ALL {
        let first_rank = Bitboard::relative_rank(color, 0);
        let is_open = definition.start.has_first_rank_pawns
            || rules.drops.first_rank_pawns
            || (rules.double_step_regions[color.index()] & first_rank).any();
        let closed = Bitboard::END_RANKS ^ if is_open { first_rank } else { Bitboard::EMPTY };
        if let Some(square) = (setup.board.pieces(color, Kind::PAWN) & closed).first() {
            return Err(FenError::PawnOnEndRank(square));
        }
    }
    Ok(())
}
