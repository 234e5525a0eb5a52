//! Whole games in viriformat, which the trainer bullet reads. Its scores are for White.

use std::io::{self, BufRead, Read, Write};

use anyhow::Context;
use viriformat::chess::board::{Board, DrawType, GameOutcome, WinType};
use viriformat::chess::chessmove::Move;
use viriformat::dataformat::Game;

use super::data::ScoredGame;
use crate::rules::board::{Color, Square};
use crate::rules::notation::{coordinates, parse_coordinates};
use crate::rules::position::Position;
use crate::rules::variant::Variant;

/// Its filters drop a score this large, as they do a mate.
const NO_SCORE: i16 = i16::MAX;
const HEADER_BYTES: usize = 32;
const CASTLING_ROOK: u8 = 6;
const LONGEST_GAME: u64 = 1 << 16;

/// Returns the number of positions.
pub(crate) fn write(game: &ScoredGame, output: &mut impl Write) -> anyhow::Result<u64> {
    let mut position = game.start.clone();
    let mut board = Board::new();
    board.set_from_fen(&their_fen(game), true)?;
    let mut theirs = Game::new(&board);
    theirs.set_outcome(match game.winner {
        Some(Color::White) => GameOutcome::WhiteWin(WinType::Adjudication),
        Some(Color::Black) => GameOutcome::BlackWin(WinType::Adjudication),
        None => GameOutcome::Draw(DrawType::Adjudication),
    });
    for &(mv, score) in &game.plies {
        // This board only names the moves, so its count may stay clear of the crate's limit.
        *board.halfmove_clock_mut() = 0;
        let (text, mover) = (coordinates(&position, mv), position.side_to_move());
        let same = |it: &Move| it.display(true).to_string() == text;
        let their_move = board.legal_moves().into_iter().find(same).context("a move is unknown")?;
        theirs.add_move(their_move, score.map_or(NO_SCORE, |score| mover.choose(score, -score)));
        board.make_move_simple(their_move);
        position.make(mv);
    }
    theirs.serialise_into(output)?;
    Ok(game.plies.len() as u64)
}

/// The start's FEN as the crate takes it: with the castling letters of Shredder-FEN, and with no
/// fifty-move count over 100, at which it may panic.
fn their_fen(game: &ScoredGame) -> String {
    let (fen, board) = (game.start.fen(), game.start.board());
    let count = game.start.halfmove_clock().min(100).to_string();
    let fen = with_field(&fen, 4, &count);
    let rooks = game.start.castling_rooks().into_iter();
    with_castling(&fen, rooks.map(|rook| (board.mover(rook).color(), rook.file())))
}

fn with_castling(fen: &str, rooks: impl Iterator<Item = (Color, u8)>) -> String {
    let letters: String =
        rooks.map(|(side, file)| char::from(side.choose(b'A', b'a') + file)).collect();
    with_field(fen, 2, if letters.is_empty() { "-" } else { &letters })
}

fn with_field(fen: &str, index: usize, text: &str) -> String {
    let mut fields: Vec<_> = fen.split(' ').collect();
    fields[index] = text;
    fields.join(" ")
}

/// The next game, unless the source has ended.
pub(crate) fn read(source: &mut impl BufRead) -> anyhow::Result<Option<ScoredGame>> {
    if source.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    Game::deserialise_fast_into_buffer(&mut source.take(LONGEST_GAME), &mut bytes).map_err(
        |error| match error.kind() {
            io::ErrorKind::UnexpectedEof => anyhow::anyhow!("it is cut short, or has no end"),
            _ => error.into(),
        },
    )?;
    let (header, moves) = bytes.split_first_chunk().context("it has no header")?;
    let mut game = without_moves(header)?;
    let mut position = game.start.clone();
    for &[a, b, c, d] in moves[..moves.len() - 4].as_chunks().0 {
        let theirs = Move::from_raw(u16::from_le_bytes([a, b])).filter(|it| it.is_valid());
        let text = theirs.context("a move cannot be read")?.display(true).to_string();
        let (mv, mover) = (parse_coordinates(&position, &text)?, position.side_to_move());
        let score =
            Some(i16::from_le_bytes([c, d])).filter(|it| it.unsigned_abs() < NO_SCORE as u16);
        game.plies.push((mv, score.map(|score| mover.choose(score, -score))));
        position.make(mv);
    }
    Ok(Some(game))
}

/// The crate trusts a header, and would panic on a damaged one. It is a bitboard of the men, half a
/// byte for each of them, the turn with the en passant square, the two counters, a score and the result.
fn without_moves(header: &[u8; HEADER_BYTES]) -> anyhow::Result<ScoredGame> {
    let men = (0..64).filter(|square| header[usize::from(square / 8)] >> (square % 8) & 1 == 1);
    let mut codes = header[8..24].iter().flat_map(|byte| [byte & 15, byte >> 4]);
    let (mut ranks, mut rooks) = ([['1'; 8]; 8], Vec::new());
    for square in men {
        let code = codes.next().context("its start has over 32 men")?;
        let letters = if code < 8 { "PNBRQKR" } else { "pnbrqkr" };
        let letter = letters.chars().nth(usize::from(code % 8));
        ranks[usize::from(7 - square / 8)][usize::from(square % 8)] =
            letter.context("its start has an unknown piece")?;
        if code % 8 == CASTLING_ROOK {
            rooks.push((Color::ALL[usize::from(code / 8)], square % 8));
        }
    }
    let board = ranks.map(String::from_iter).join("/");
    let board =
        (2..=8).rev().fold(board, |text, run| text.replace(&"1".repeat(run), &run.to_string()));
    let (turn, passed) = (if header[24] < 128 { 'w' } else { 'b' }, header[24] % 128);
    let passed = if passed < 64 { Square::from_index(passed).to_string() } else { "-".into() };
    let (clock, number) = (header[25], u16::from_le_bytes([header[26], header[27]]));
    let fen =
        with_castling(&format!("{board} {turn} - {passed} {clock} {number}"), rooks.into_iter());
    let winner = [Some(Color::Black), None, Some(Color::White)].get(usize::from(header[30]));
    let (start, winner) =
        (Variant::Chess960.position(&fen)?, *winner.context("its result is unknown")?);
    Ok(ScoredGame { start, plies: Vec::new(), winner })
}
