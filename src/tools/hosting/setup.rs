//! Turns a request for a new game into its first record.

use serde::{Deserialize, Serialize};

use super::limits::NAME_CHARACTERS;
use super::record::{Seat, Side, Start, now};
use super::refusal::Refusal;
use super::seated_game::SeatedGame;
use super::secret::{GameId, Token};
use super::settings::Settings;
use crate::engine::search::Strength;
use crate::rules::board::Color;
use crate::rules::game::TimeControl;
use crate::rules::position::Position;
use crate::rules::variant::Variant;

const FULL_STRENGTH: u8 = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewGame {
    pub opponent: Opponent,
    level: Option<u8>,
    #[serde(default)]
    color: ColorChoice,
    tc: Option<String>,
    variant: Option<String>,
    #[serde(default)]
    name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Opponent {
    Engine,
    Friend,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ColorChoice {
    #[default]
    White,
    Black,
    Random,
}

/// What someone who has just sat down is given.
#[derive(Serialize)]
pub(crate) struct Ticket {
    pub id: String,
    pub side: Side,
    pub token: Token,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invitation: Option<Token>,
}

impl NewGame {
    pub fn start(self, id: GameId, settings: &Settings) -> Result<(Start, Ticket), Refusal> {
        let variant = settings.variant(self.variant.as_deref())?;
        let control = self.tc.as_deref().map(str::parse::<TimeControl>);
        let control = control.transpose().map_err(Refusal::bad_request)?;
        let side = match self.color {
            ColorChoice::White => Color::White,
            ColorChoice::Black => Color::Black,
            ColorChoice::Random => Color::ALL[usize::from(rand::random::<bool>())],
        };
        let token = Token::random();
        let invitation = (self.opponent == Opponent::Friend).then(Token::random);
        let own = Seat::Person { name: tidy_name(&self.name)?, token: token.clone() };
        let other = match invitation.clone() {
            Some(invitation) => Seat::Empty { invitation },
            None => engine_seat(self.level.unwrap_or(FULL_STRENGTH))?,
        };
        let (white, black) = if side == Color::White { (own, other) } else { (other, own) };
        let start = Start {
            created: now().as_secs() as u32,
            variant: variant.name().into(),
            rules: Some(settings.variants.definition(variant.name())),
            fen: variant.random_start(&mut rand::rng()).fen(),
            tc: control.map(|control| control.to_string()),
            white,
            black,
        };
        Ok((start, Ticket { id: id.to_string(), side: side.into(), token, invitation }))
    }
}

/// The game after a finished one: the same terms and players, with the colours changed.
pub(crate) struct Rematch {
    pub id: GameId,
    pub start: Start,
    pub ticket: Ticket,
}

impl Rematch {
    /// The ticket is for the player who had `side`. Each keeps their token.
    pub fn of(earlier: &SeatedGame, id: GameId, side: Color, token: Token) -> Self {
        let variant = Variant::of(earlier.game.start());
        let [black, white] = earlier.seats.clone();
        let start = Start {
            created: now().as_secs() as u32,
            variant: variant.name().into(),
            rules: earlier.rules.clone(),
            fen: variant.random_start(&mut rand::rng()).fen(),
            tc: earlier.game.clock().map(|clock| clock.control().to_string()),
            white,
            black,
        };
        let ticket = Ticket { id: id.to_string(), side: (!side).into(), token, invitation: None };
        Self { id, start, ticket }
    }
}

fn engine_seat(level: u8) -> Result<Seat, Refusal> {
    Strength::level(level.into()).map(|_| Seat::Engine { level }).ok_or_else(|| {
        Refusal::BadRequest(format!("the level is {level}, and must be 0 to {FULL_STRENGTH}"))
    })
}

/// A name on one line. It is otherwise kept as typed, and escaped wherever it is written.
pub(crate) fn tidy_name(typed: &str) -> Result<String, Refusal> {
    let words = typed.split(|symbol: char| symbol.is_whitespace() || symbol.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match name.chars().count() {
        0 => Ok("Anonymous".into()),
        1..=NAME_CHARACTERS => Ok(name),
        _ => Err(Refusal::BadRequest(format!("a name has at most {NAME_CHARACTERS} characters"))),
    }
}
