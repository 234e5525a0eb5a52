//! The count of one position: plain, divided or with statistics.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, IsTerminal};
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;

use super::args::Args;
use super::output::{print, transient_bar};
use crate::front::cli::terminal::complain;
use crate::rules::perft::{self, Divide, Statistics};
use crate::rules::position::Position;
use crate::rules::variant::{AnyPosition, Variant};

#[derive(Serialize)]
struct Count {
    variant: String,
    fen: String,
    depth: u32,
    nodes: u128,
    seconds: f64,
    #[serde(flatten)]
    detail: Option<Detail>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Detail {
    Divide(#[serde(serialize_with = "by_move")] Divide),
    Stats(Vec<Row>),
}

#[derive(Serialize)]
struct Row {
    depth: u32,
    #[serde(flatten)]
    moves: Statistics,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let game = args.position.game()?;
    let (position, start) = (game.position(), Instant::now());
    let (nodes, detail) = if args.stats {
        let rows = rows(position, args);
        (rows.last().map_or(0, |row| row.moves.nodes.into()), Some(Detail::Stats(rows)))
    } else {
        let divide =
            perft::divide_watched(position, args.depth, &args.options(), &transient_bar(1))?;
        let divide = divide.context("interrupted")?;
        (divide.total, args.divide.then_some(Detail::Divide(divide)))
    };
    let seconds = start.elapsed().as_secs_f64();
    let variant = Variant::of(position).name().into();
    let count = Count { variant, fen: position.fen(), depth: args.depth, nodes, seconds, detail };
    print(&count, args.json)?;
    if seconds >= 0.01 && !args.json && io::stderr().is_terminal() {
        let speed = nodes as f64 / seconds / 1e6;
        complain(format_args!("{seconds:.2} s, {speed:.0} million nodes a second"));
    }
    Ok(())
}

fn rows(position: &AnyPosition, args: &Args) -> Vec<Row> {
    let row = |depth| {
        let bar = transient_bar(1).with_message(format!("depth {depth}"));
        Row { depth, moves: perft::statistics(position, depth, args.options().threads, &bar) }
    };
    (args.depth.min(1)..=args.depth).map(row).collect()
}

fn by_move<S: serde::Serializer>(divide: &Divide, serializer: S) -> Result<S::Ok, S::Error> {
    divide.moves.iter().cloned().collect::<BTreeMap<_, _>>().serialize(serializer)
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            None => write!(f, "{}", self.nodes),
            Some(Detail::Divide(divide)) => write!(f, "{divide}"),
            Some(Detail::Stats(rows)) => f.write_str(&table(rows)),
        }
    }
}

fn table(rows: &[Row]) -> String {
    let header = ["Depth", "Nodes", "Captures", "E.p.", "Castles", "Promotions", "Checks", "Mates"];
    let mut lines = vec![header.map(String::from)];
    lines.extend(rows.iter().map(|&Row { depth, moves }| {
        let Statistics { nodes, captures, en_passant, castles, promotions, checks, mates } = moves;
        [depth.into(), nodes, captures, en_passant, castles, promotions, checks, mates]
            .map(|count| count.to_string())
    }));
    let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
    let line = |cells: &[String; 8]| {
        let aligned =
            (0..cells.len()).map(|column| format!("{:>1$}", cells[column], width(column)));
        aligned.collect::<Vec<_>>().join("  ")
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
