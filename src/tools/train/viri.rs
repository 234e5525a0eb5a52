//! Whole games in viriformat, which the trainer bullet reads. Its scores are for White.

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, ensure};
use viriformat::chess::board::{Board, DrawType, GameOutcome, WinType};
use viriformat::chess::chessmove::Move;
use viriformat::dataformat::Game;

use super::data::ScoredGame;
use crate::rules::board::Color;
use crate::rules::notation::{coordinates, parse_coordinates};
use crate::rules::position::Position;
use crate::rules::variant::Variant;

/// Its filters drop a score this large, as they do a mate.
const NO_SCORE: i16 = i16::MAX;
const HEADER_BYTES: usize = 32;
const LONGEST_GAME: u64 = 1 << 16;

/// Returns the number of positions.
pub(crate) fn write(game: &ScoredGame, output: &mut impl Write) -> anyhow::Result<u64> {
    let mut position = game.start.clone();
    let mut board = Board::new();
    board.set_from_fen(&with_rook_files(game), true)?;
    let mut theirs = Game::new(&board);
    theirs.set_outcome(match game.winner {
        Some(Color::White) => GameOutcome::WhiteWin(WinType::Adjudication),
        Some(Color::Black) => GameOutcome::BlackWin(WinType::Adjudication),
        None => GameOutcome::Draw(DrawType::Adjudication),
    });
    for &(mv, score) in &game.plies {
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

/// The start's FEN, with the castling letters of Shredder-FEN.
fn with_rook_files(game: &ScoredGame) -> String {
    let (fen, board) = (game.start.fen(), game.start.board());
    let rooks = game.start.castling_rooks().into_iter();
    with_castling(&fen, rooks.map(|rook| (board.mover(rook).color(), rook.file())))
}

fn with_castling(fen: &str, rooks: impl Iterator<Item = (Color, u8)>) -> String {
    let letters: String =
        rooks.map(|(side, file)| char::from(side.choose(b'A', b'a') + file)).collect();
    let mut fields: Vec<_> = fen.split(' ').collect();
    fields[2] = if letters.is_empty() { "-" } else { &letters };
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
    let (header, moves) = bytes.split_at(HEADER_BYTES);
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

fn without_moves(header: &[u8]) -> anyhow::Result<ScoredGame> {
    let mut bytes = [header, &[0; 4]].concat();
    ensure!(is_sound(header), "its start is no position of chess");
    // Some programs leave the move number at 0, which the crate cannot take.
    bytes[26] = if bytes[26..28] == [0, 0] { 1 } else { bytes[26] };
    let theirs = Game::deserialise_from(&mut &bytes[..], Vec::new())?;
    let (board, _, result, _) = theirs.initial_position.unpack();
    let rights = board.castling_rights();
    let rooks = [[rights.wk, rights.wq], [rights.bk, rights.bq]].into_iter().zip(Color::ALL);
    let rooks = rooks
        .flat_map(|(both, side)| both.into_iter().flatten().map(move |it| (side, it.file() as u8)));
    let start = Variant::Chess960.position(&with_castling(&board.to_string(), rooks))?;
    let winner = [Some(Color::Black), None, Some(Color::White)].get(usize::from(result));
    Ok(ScoredGame { start, plies: Vec::new(), winner: *winner.context("its result is unknown")? })
}

/// The crate trusts its input, and would panic on these. A header is a bitboard of the men, and then
/// half a byte for each: a colour bit, and a kind, of which 5 is the king and 7 is none.
fn is_sound(header: &[u8]) -> bool {
    let men = header[..8].iter().map(|byte| byte.count_ones() as usize).sum();
    let codes = || header[8..24].iter().flat_map(|byte| [byte & 15, byte >> 4]).take(men);
    let has_one = |king| codes().filter(|&code| code == king).count() == 1;
    men <= 32 && codes().all(|code| code & 7 != 7) && has_one(5) && has_one(13)
}
