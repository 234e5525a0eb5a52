//! What players and watchers are shown. Everyone gets the same, so no token may appear here.

use serde_json::{Value, json};

use super::record::{Side, millis};
use super::seated_game::{SeatedGame, exact_coordinates};
use crate::formats::pgn;
use crate::rules::board::{Bitboard, Board, Color, Kind, Move, MoveKind, Piece};
use crate::rules::game::Game;
use crate::rules::notation;
use crate::rules::position::{Position, STANDARD_LETTERS, Sealed};
use crate::rules::variant::{AnyPosition, Variant, title};
use crate::tools::guide::{Guide, NewPiece};

pub(crate) const PGN_TYPE: (&str, &str) =
    ("content-type", "application/x-chess-pgn; charset=utf-8");

/// The whole state of a game, so that a client that misses one has lost nothing.
pub(crate) fn state(seated: &SeatedGame, online: [bool; 2], paused: bool) -> String {
    let game = &seated.game;
    let player = |side: Color| {
        let seat = seated.seat(side);
        let online = online[side.index()] || seat.level().is_some();
        seat.name().map(|name| json!({ "name": name, "level": seat.level(), "online": online }))
    };
    let clock = game.clock().map(|clock| {
        json!({
            "white": millis(clock.remaining(Color::White)),
            "black": millis(clock.remaining(Color::Black)),
            "running": clock.running().map(Side::from),
            "paused": paused,
        })
    });
    json!({
        "type": "state",
        "variant": Variant::of(game.start()).name(),
        "custom": custom_letters(game.start()),
        "tc": game.clock().map(|clock| clock.control().to_string()),
        "players": { "white": player(Color::White), "black": player(Color::Black) },
        "position": position(game),
        "turn": Side::from(game.side_to_move()),
        "moves": seated.scoresheet.iter().map(|entry| &entry.san).collect::<Vec<_>>(),
        "start": game.start().fen(),
        "coordinates": game.moves().map(|mv| exact_coordinates(game.start(), mv)).collect::<Vec<_>>(),
        "legal": if seated.is_under_way() { move_texts(game) } else { Vec::new() },
        "clock": clock,
        "offer": seated.offer.map(|(by, offer)| json!({ "by": Side::from(by), "offer": offer })),
        "outcome": outcome(game),
        "rematch": seated.rematch.map(|(by, _)| Side::from(by)),
    })
    .to_string()
}

/// A game as a row of a list.
pub(crate) fn summary(seated: &SeatedGame) -> Value {
    let [white, black] = Color::ALL.map(|side| seated.seat(side).name());
    json!({
        "title": title(Variant::of(seated.game.start()).name()),
        "names": { "white": white, "black": black },
        "outcome": outcome(&seated.game),
    })
}

pub(crate) fn outcome(game: &Game) -> Option<Value> {
    game.outcome().map(|end| json!({ "result": end.result(), "text": end.to_string() }))
}

/// The position on the board.
pub(crate) fn position(game: &Game) -> Value {
    let mut replay = Replay::new(game);
    game.moves().for_each(|mv| replay.play(mv));
    replay.view()
}

/// A move as a page sends it, prints it and draws it.
pub(crate) fn played(position: &AnyPosition, mv: Move) -> Value {
    let (coordinates, san) = (exact_coordinates(position, mv), notation::san(position, mv));
    // In Chess960 a step to where the king lands may be a plain move, so the arrow shows the rook.
    let onto_rook = mv.kind() == MoveKind::Castle && position.is_chess960();
    let squares =
        if onto_rook { Some([mv.from(), mv.to()].map(|it| it.to_string())) } else { squares(mv) };
    json!({ "move": coordinates, "san": san, "squares": squares })
}

/// Where the piece starts and lands; for castling, the king.
fn squares(mv: Move) -> Option<[String; 2]> {
    let to = if mv.kind() == MoveKind::Castle { mv.castling_targets().0 } else { mv.to() };
    (mv != Move::NULL).then(|| [mv.from().to_string(), to.to_string()])
}

/// The position before the first move, and after each.
pub(crate) fn positions(game: &Game) -> Vec<Value> {
    let mut replay = Replay::new(game);
    let mut positions = vec![replay.view()];
    for mv in game.moves() {
        replay.play(mv);
        positions.push(replay.view());
    }
    positions
}

pub(crate) fn variant(variant: &Variant) -> Value {
    let (start, guide) = (variant.start(), Guide::of(variant));
    json!({
        "name": variant.name(),
        "title": title(variant.name()),
        "fen": start.fen(),
        "custom": custom_letters(&start),
        "rules": guide.rules,
        "goal": square_names(guide.goal),
        "letters": guide.letters,
        "pieces": guide.pieces.iter().map(new_piece).collect::<Vec<_>>(),
    })
}

/// A game's own rules, which may be older than those of their name.
pub(crate) fn variant_of(seated: &SeatedGame) -> Value {
    let mut shown = variant(&Variant::of(seated.game.start()));
    shown["offered"] = seated.is_offered.into();
    shown
}

fn square_names(set: Bitboard) -> Vec<String> {
    set.into_iter().map(|square| square.to_string()).collect()
}

fn new_piece(NewPiece { letter, name, text, figure, diagram }: &NewPiece) -> Value {
    json!({
        "letter": letter,
        "name": name,
        "text": text,
        "figure": figure.0,
        "badge": figure.1,
        "from": diagram.from.to_string(),
        "moves": square_names(diagram.moves),
        "captures": square_names(diagram.captures),
        "hurdles": square_names(diagram.hurdles),
    })
}

pub(crate) fn pgn(seated: &SeatedGame) -> String {
    let mut record = pgn::Record::from_game(&seated.game);
    record.set_tag("Event", "Casual game");
    record.set_date(seated.created);
    for side in Color::ALL {
        record.set_tag(&side.to_string(), seated.seat(side).name().as_deref().unwrap_or("?"));
    }
    for (ply, entry) in record.plies_mut().iter_mut().zip(&seated.scoresheet) {
        entry.time_left.into_iter().for_each(|time| ply.set_clock(time));
    }
    record.to_string()
}

/// The legal moves in coordinates. Castling is listed as the king taking its rook too, which people often try.
pub(crate) fn move_texts(game: &Game) -> Vec<String> {
    let mut texts = Vec::new();
    for mv in game.legal_moves() {
        for text in
            [notation::coordinates(game.position(), mv), exact_coordinates(game.position(), mv)]
        {
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    texts
}

/// The letters that do not stand for what they do in ordinary chess.
fn custom_letters(position: &AnyPosition) -> String {
    let letters = position.letters().iter().enumerate();
    let custom =
        letters.filter(|&(i, letter)| *letter != 0 && STANDARD_LETTERS.get(i) != Some(letter));
    custom.map(|(_, &letter)| char::from(letter)).collect()
}

/// What a move takes off the board: its victim, and all that an explosion takes with it.
fn casualties(before: &Board, after: &Board, mv: Move) -> Vec<Piece> {
    if before.victim(mv).is_none() {
        return Vec::new();
    }
    let mut squares = before.occupied() & !after.occupied() | Bitboard::of(mv.to());
    if after.piece_at(mv.to()).is_some() {
        squares &= !Bitboard::of(mv.from());
    }
    squares.into_iter().filter_map(|square| before.piece_at(square)).collect()
}

/// Walks through a game, and notes what a board shows besides the pieces.
struct Replay {
    position: AnyPosition,
    last: Option<Move>,
    /// What each side's opponent has lost.
    captured: [Vec<Kind>; 2],
}

impl Replay {
    fn new(game: &Game) -> Self {
        Self { position: game.start().clone(), last: None, captured: Default::default() }
    }

    fn play(&mut self, mv: Move) {
        let before = self.position.board().clone();
        self.position.make(mv);
        for piece in casualties(&before, self.position.board(), mv) {
            self.captured[(!piece.color()).index()].push(piece.kind());
        }
        self.last = Some(mv);
    }

    fn view(&self) -> Value {
        let position = &self.position;
        let captured = |side: Color| {
            let mut kinds = self.captured[side.index()].clone();
            kinds.sort_unstable();
            kinds.into_iter().map(|kind| position.letter(kind.of(!side))).collect::<String>()
        };
        let king = || position.board().king(position.side_to_move()).to_string();
        json!({
            "fen": position.fen(),
            "last": self.last.and_then(squares),
            "check": position.in_check().then(king),
            "captured": { "white": captured(Color::White), "black": captured(Color::Black) },
        })
    }
}
