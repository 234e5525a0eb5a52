//! The options of the `minimax` player. They have the names that they have over UCI.

use std::error::Error;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::minimax::MinimaxPlayer;
use super::setup::{PlayerSetup, Setting};
use super::traits::PlayerError;
use crate::engine::eval::Network;
use crate::engine::search::{MAX_HASH, MAX_THREADS, Searcher, Strength};
use crate::support::text::{excerpt, one_line};

const OPTIONS: &str = "Hash, Threads, Skill Level, UCI_Elo and EvalFile";

pub(super) fn minimax(own: &[Setting], setup: &PlayerSetup) -> Result<MinimaxPlayer, PlayerError> {
    let mut player = MinimaxPlayer::new(setup.limits.clone());
    // Now, memory that cannot be had is a refusal and not a failure in mid-game.
    player
        .searcher_mut()
        .set_threads(1)
        .map_err(|error| PlayerError::Failed(format!("minimax: {error}")))?;
    for Setting { name, value } in setup.shared_settings(own).iter().chain(own) {
        apply(player.searcher_mut(), name, value.as_deref().unwrap_or_default())
            .map_err(|error| PlayerError::Failed(format!("minimax, {}: {error}", excerpt(name))))?;
    }
    Ok(player)
}

fn apply(searcher: &mut Searcher, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
    let strength = |known: Option<Strength>| known.ok_or("there is no such strength");
    match name.to_ascii_lowercase().as_str() {
        "hash" => searcher.set_hash(within(1..=MAX_HASH, value)?)?,
        "threads" => searcher.set_threads(within(1..=MAX_THREADS, value)?)?,
        "skill level" => searcher.set_strength(strength(Strength::level(within(0..=20, value)?))?),
        "uci_elo" => {
            searcher.set_strength(strength(Strength::elo(within(Strength::ELO_RANGE, value)?))?);
        }
        "evalfile" => {
            let network = Network::choose(value.as_ref());
            searcher.set_network(network.map_err(|error| format!("{}: {error}", one_line(value)))?);
        }
        _ => return Err(format!("there is no such option; it offers {OPTIONS}").into()),
    }
    Ok(())
}

fn within<T>(range: RangeInclusive<T>, value: &str) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let number = value.parse().ok().filter(|number| range.contains(number));
    let (min, max) = range.into_inner();
    number.ok_or_else(|| format!("it takes {min} to {max}, not '{}'", excerpt(value)))
}
