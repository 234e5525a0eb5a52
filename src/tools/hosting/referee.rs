//! Decides what a request leads to. It tries things on a copy of the game and changes nothing.

use serde::Deserialize;

use super::limits::OFFERS;
use super::record::{Cause, Event, OfferKind, Record, Side};
use super::refusal::Refusal;
use super::seated_game::{SeatedGame, exact_coordinates};
use crate::play::player::remote::RemotePlayer;
use crate::play::player::{Action, Offer, Player, play_turn};
use crate::rules::board::{Color, Move};
use crate::rules::game::{Ending, Game, Outcome};
use crate::rules::notation::{self, MoveError};
use crate::support::cancel::Cancel;

/// What a seated player can ask for.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Request {
    Move {
        #[serde(rename = "move")]
        text: String,
        /// How many moves the sender had seen.
        ply: Option<usize>,
    },
    Resign,
    Offer {
        offer: OfferKind,
    },
    Accept {
        offer: OfferKind,
    },
    Decline {
        offer: OfferKind,
    },
}

type Decision = Result<Vec<Record>, Refusal>;

/// `engine` answers an offer if the other seat is the engine's.
pub(crate) fn decide(
    seated: &SeatedGame,
    side: Color,
    request: Request,
    engine: &mut dyn Player,
) -> Decision {
    if !seated.is_under_way() {
        return Err(if seated.is_full() { Refusal::GameOver } else { Refusal::NotStarted });
    }
    let game = &seated.game;
    match request {
        Request::Move { .. } if side != game.side_to_move() => Err(Refusal::OutOfTurn),
        Request::Move { ply: Some(ply), .. } if ply != seated.scoresheet.len() => {
            Err(Refusal::Stale)
        }
        Request::Move { text, .. } => {
            let mv = read_move(game, &text)?;
            Ok(take_turn(game, Action::Move(mv), RemotePlayer::Silent))
        }
        Request::Resign => {
            Ok(trying(game, |game| game.end(Outcome::win(!side, Ending::Resignation))))
        }
        Request::Offer { offer } => propose(seated, side, offer, engine),
        Request::Accept { offer } | Request::Decline { offer }
            if seated.offer != Some((!side, offer)) =>
        {
            Err(Refusal::BadOffer("your opponent has no such offer open"))
        }
        Request::Accept { offer } => Ok(agree(game, terms(game, !side, offer)?)),
        Request::Decline { .. } => Ok(vec![Record::plain(Event::Decline)]),
    }
}

/// The end of the game, if the side to move has run out of time.
pub(crate) fn check_flag(game: &Game) -> Vec<Record> {
    trying(game, Game::check_flag)
}

/// Coordinates or SAN.
pub(crate) fn read_move(game: &Game, text: &str) -> Result<Move, Refusal> {
    let read = match notation::parse_coordinates(game.position(), text.trim()) {
        Err(MoveError::Syntax(_)) => notation::parse_san(game.position(), text.trim()),
        read => read,
    };
    read.map_err(|error| Refusal::IllegalMove(error.to_string()))
}

fn propose(seated: &SeatedGame, side: Color, kind: OfferKind, engine: &mut dyn Player) -> Decision {
    let (game, offer) = (&seated.game, terms(&seated.game, side, kind)?);
    match (seated.offer, seated.seat(!side).level()) {
        (Some(open), _) if open == (!side, OfferKind::Draw) && kind == OfferKind::Draw => {
            Ok(agree(game, offer))
        }
        (Some((by, _)), _) if by != side => Err(Refusal::BadOffer("answer the open offer first")),
        (Some((_, open)), _) if open == kind => Err(Refusal::BadOffer("that offer is still open")),
        _ if seated.offers_made >= OFFERS => Err(Refusal::TooManyOffers),
        (_, Some(_)) if engine.accepts(game, offer) => Ok(agree(game, offer)),
        (_, Some(_)) => Err(Refusal::Declined),
        (_, None) => Ok(vec![Record::plain(Event::Offer { by: side.into(), offer: kind })]),
    }
}

/// A take-back undoes the asker's last move, and the answer to it if there was one.
fn terms(game: &Game, asker: Color, kind: OfferKind) -> Result<Offer, Refusal> {
    let plies = if asker == game.side_to_move() { 2 } else { 1 };
    match kind {
        OfferKind::Draw => Ok(Offer::Draw),
        OfferKind::TakeBack if plies <= game.moves().len() => Ok(Offer::TakeBack(plies)),
        OfferKind::TakeBack => Err(Refusal::BadOffer("you have no move to take back")),
    }
}

/// The game loop hears offers only from the side to move. Once both agree, either can be it.
fn agree(game: &Game, offer: Offer) -> Vec<Record> {
    take_turn(game, Action::Offer(offer), RemotePlayer::Consenting(offer))
}

fn take_turn(game: &Game, action: Action, mut opponent: RemotePlayer) -> Vec<Record> {
    trying(game, |game| {
        let mut players: [&mut dyn Player; 2] = [&mut RemotePlayer::Acting(action), &mut opponent];
        if game.side_to_move() == Color::Black {
            players.reverse();
        }
        play_turn(game, players, &Cancel::new());
    })
}

fn trying(game: &Game, change: impl FnOnce(&mut Game)) -> Vec<Record> {
    let mut after = game.clone();
    change(&mut after);
    difference(game, &after)
}

/// The records that lead from a game in progress to the same game one turn later.
pub(crate) fn difference(before: &Game, after: &Game) -> Vec<Record> {
    let played = after.moves().nth(before.moves().len());
    let played =
        played.map(|mv| Event::Move { coordinates: exact_coordinates(before.position(), mv) });
    let plies = before.moves().len().saturating_sub(after.moves().len());
    let taken_back = (plies > 0).then_some(Event::TakeBack { plies });
    let events = [played, taken_back, after.outcome().and_then(declared_end)];
    events.into_iter().flatten().map(|event| Record::timed(event, after)).collect()
}

fn declared_end(outcome: Outcome) -> Option<Event> {
    let by = match outcome.ending {
        Ending::Rule(status) if status.is_final() => return None,
        Ending::Rule(_) => Cause::Claim,
        Ending::Resignation => Cause::Resignation,
        Ending::Agreement => Cause::Agreement,
        Ending::FlagFall(_) => Cause::Time,
        Ending::Forfeit(_) | Ending::Adjudication => {
            log::error!("the engine could not play: {outcome}");
            Cause::Forfeit
        }
    };
    Some(Event::End { winner: outcome.winner.map(Side::from), by })
}
