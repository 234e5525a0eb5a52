//! The flags that choose games, in every command that reads them.

use anyhow::{Context, ensure};
use clap::ValueEnum;

use crate::front::cli::args::VariantArgs;
use crate::rules::board::Color;
use crate::rules::position::Position;
use crate::rules::variant::Variant;
use crate::tools::filter::{Date, Eco, Ending, Filter, Span};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing games")]
pub(in crate::front::cli) struct FilterArgs {
    /// Only the games of this player, by the whole name in any case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Only those with this colour
    #[arg(long, alias = "color", requires = "player", ignore_case = true)]
    colour: Option<Colour>,
    /// Only this result; win and loss are those of --player
    #[arg(long, ignore_case = true)]
    result: Option<Outcome>,
    /// Only games in which both ratings are in a range, as in 2000..2400 or 2600..
    #[arg(long, value_name = "RANGE")]
    rating: Option<Span<u32>>,
    /// Only games of a time, as in 2024 or 2024.01..2024.06
    #[arg(long, value_name = "RANGE")]
    date: Option<Span<Date>>,
    /// Only these opening codes, as in B9 or C60..C99
    #[arg(long, value_name = "RANGE")]
    eco: Option<Span<Eco>>,
    /// Only these games of each file, from 1, as in 10..20
    #[arg(long, value_name = "RANGE")]
    games: Option<Span<u64>>,
    /// Only games whose main line reaches this board, with the same side to move
    #[arg(long, value_name = "FEN")]
    reaches: Option<String>,
    /// Leave out a game with the players, date, moves and result of an earlier one
    #[arg(long)]
    unique: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Colour {
    White,
    Black,
}

#[derive(Clone, Copy, ValueEnum)]
enum Outcome {
    #[value(name = "1-0")]
    White,
    #[value(name = "0-1")]
    Black,
    #[value(alias = "1/2-1/2")]
    Draw,
    Win,
    Loss,
}

impl FilterArgs {
    pub fn filter(&self, rules: &VariantArgs) -> anyhow::Result<Filter> {
        let result = self.result.map(|outcome| match outcome {
            Outcome::White => Ending::WonBy(Color::White),
            Outcome::Black => Ending::WonBy(Color::Black),
            Outcome::Draw => Ending::Draw,
            Outcome::Win => Ending::Win,
            Outcome::Loss => Ending::Loss,
        });
        let is_personal = matches!(result, Some(Ending::Win | Ending::Loss));
        ensure!(self.player.is_some() || !is_personal, "--result win and loss need --player");
        let variant = rules.chosen()?;
        let position = self.reaches.as_ref().map(|fen| Variant::position_by(variant.as_ref(), fen));
        let position = position.transpose().context("--reaches")?;
        Ok(Filter {
            player: self.player.as_deref().map(Into::into),
            colour: self
                .colour
                .map(|it| if it == Colour::White { Color::White } else { Color::Black }),
            result,
            rating: self.rating.clone(),
            date: self.date.clone(),
            eco: self.eco.clone(),
            games: self.games.clone(),
            reaches: position.map(|it| (it.board().clone(), it.side_to_move())),
            seen: self.unique.then(Default::default),
        })
    }
}
