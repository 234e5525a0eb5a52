//! `tabiya serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::value_parser;

use super::args::{self, VariantArgs};
use super::terminal::{Verdict, all_cores, complain};
use crate::front::server::Server;
use crate::tools::hosting::settings::Settings;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The address to listen on; 0.0.0.0 lets other devices in
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    host: String,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 8064)]
    port: u16,
    /// Answer to this host name too, besides localhost and addresses; may be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// The folder for games and analyses [default: tabiya/games in the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The most games in memory at once
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_games: u32,
    /// The most engine moves being searched at once [default: half the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The most analyses and reviews being searched at once [default: the other cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    analysis_threads: Option<u16>,
    /// Folders of Syzygy tablebases for analysis, written like PATH
    #[arg(long, value_name = "DIR")]
    syzygy: Option<String>,
    /// How long a game stays in memory after its last connection closes
    #[arg(long, default_value_t = 60, value_name = "SECONDS")]
    idle: u32,
    #[command(flatten)]
    rules: VariantArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<Verdict> {
    args.rules.files().check()?;
    let data = args.data.or_else(|| Some(dirs::data_dir()?.join("tabiya").join("games")));
    let data = data.context("this user has no data folder; name one with --data")?;
    args.syzygy.as_deref().map(args::tablebase).transpose()?;
    let engine_threads = args.threads.map_or(all_cores().div_ceil(2), usize::from);
    let other_cores = all_cores().saturating_sub(engine_threads).max(1);
    let server = Server::bind(Settings {
        host: args.host,
        port: args.port,
        allowed_hosts: args.allow_host,
        data: data.clone(),
        max_games: args.max_games as usize,
        engine_threads,
        analysis_threads: args.analysis_threads.map_or(other_cores, usize::from),
        syzygy: args.syzygy,
        idle: Duration::from_secs(args.idle.into()),
        variants: args.rules.catalogue()?,
        usual_variant: args.rules.chosen()?.unwrap_or_default(),
    })?;
    let (port, ip) = (server.address().port(), server.address().ip());
    let reachable = if ip.is_unspecified() { IpAddr::V4(Ipv4Addr::LOCALHOST) } else { ip };
    writeln!(io::stdout(), "http://{}/", SocketAddr::new(reachable, port))?;
    complain(format_args!(
        "Open that address to play or analyse. Games and analyses are kept in {}.",
        data.display()
    ));
    if ip.is_unspecified() {
        complain(format_args!("Other devices use this computer's network address, port {port}."));
    }
    server.run()?;
    Ok(Verdict::Clean)
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let plain = text.chars().all(|symbol| symbol.is_ascii_alphanumeric() || "-._".contains(symbol));
    let hint = "give the name alone, as in chess.example.org, with no scheme or port";
    (plain && !text.is_empty()).then(|| text.into()).ok_or(hint)
}
