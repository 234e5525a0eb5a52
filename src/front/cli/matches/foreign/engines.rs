//! The keys of `-engine` and `-each`, and `engines.json`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::words::{Flag, parse};
use crate::front::cli::files::open_text;
use crate::play::player::{CommandLine, PlayerSpec};
use crate::support::text::{excerpt, one_line};

const CONFIGURATIONS: &str = "engines.json";

pub(super) struct Engine {
    pub spec: PlayerSpec,
    /// In milliseconds.
    pub margin: u32,
}

/// `each` has the words of `-each`, which an engine's own outrank.
pub(super) fn engine(each: &[String], own: &[String]) -> anyhow::Result<Engine> {
    let mut keys = Flag { name: String::new(), words: [each, own].concat() };
    if let Some(name) = keys.key::<String>("conf")? {
        keys.words.splice(..0, configuration(&name).context(CONFIGURATIONS)?);
    }
    keys.choice("proto", &[("uci", ())])?;
    let command = command_line(&mut keys)?;
    let name = keys.key::<String>("name")?.unwrap_or_else(|| command.program_name());
    let mut spec = PlayerSpec::of(command);
    spec.name = Some(one_line(&name));
    spec.restarts =
        keys.choice("restart", &[("on", true), ("off", false), ("auto", false)])?.unwrap_or(false);
    read_limits(&mut keys, &mut spec)?;
    read_options(&mut keys, &mut spec)?;
    let margin = keys.key("timemargin")?.unwrap_or(0);
    keys.finish()?;
    Ok(Engine { spec, margin })
}

fn command_line(keys: &mut Flag) -> anyhow::Result<CommandLine> {
    let (program, folder) = (keys.needed::<String>("cmd")?, keys.key::<PathBuf>("dir")?);
    let folder = folder.filter(|folder| folder != "");
    let is_file = folder.as_deref().unwrap_or(Path::new(".")).join(&program).is_file();
    let mut command =
        if is_file { CommandLine::of(&program) } else { CommandLine::parse(&program)? };
    // They take a bare name from the working folder.
    command.folder = folder.or(is_file.then(|| ".".into()));
    command.arguments.extend(keys.all("arg"));
    for words in keys.all("args") {
        command.arguments.extend(CommandLine::split(&words).context("args: a quote is open")?);
    }
    Ok(command)
}

fn read_limits(keys: &mut Flag, spec: &mut PlayerSpec) -> anyhow::Result<()> {
    let control = keys.key::<String>("tc")?.filter(|it| !matches!(&**it, "inf" | "infinite"));
    let control = control.map(|it| it.trim_end_matches('s').replace("s+", "+"));
    spec.control = control.map(|it| parse(&it).context("tc")).transpose()?;
    let seconds = keys.key::<f64>("st")?.map(Duration::try_from_secs_f64);
    spec.limits.movetime = seconds.transpose().context("st")?;
    spec.limits.nodes = keys.key("nodes")?;
    spec.limits.depth = keys.key("depth")?.or(keys.key("plies")?);
    let is_limited = spec.control.is_some() || spec.limits.is_bounded();
    ensure!(is_limited, "it needs a limit: tc=, st=, nodes= or depth=");
    Ok(())
}

fn read_options(keys: &mut Flag, spec: &mut PlayerSpec) -> anyhow::Result<()> {
    let mut options: Vec<_> = keys.words.extract_if(.., |it| it.starts_with("option.")).collect();
    // Engines clear the transposition table with their threads.
    options.sort_by_key(|word| !word.starts_with("option.Threads="));
    for word in options {
        let Some((name, value)) = word["option.".len()..].split_once('=') else {
            bail!("'{}' needs a value", excerpt(&word));
        };
        spec.set_option(name, value.into());
    }
    if keys.switch("ponder")? == Some(true) {
        spec.set_option("Ponder", "true".into());
    }
    Ok(())
}

/// An entry of `engines.json`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Configuration {
    name: String,
    command: String,
    working_directory: String,
    protocol: Option<String>,
    ponder: bool,
    options: Vec<Setting>,
}

#[derive(Deserialize)]
struct Setting {
    name: String,
    #[serde(default)]
    value: Value,
}

/// The keys that an entry stands for.
fn configuration(wanted: &str) -> anyhow::Result<Vec<String>> {
    let all: Vec<Configuration> = serde_json::from_reader(open_text(CONFIGURATIONS.as_ref())?)?;
    let found = all.into_iter().find(|entry| entry.name == wanted);
    let entry = found.with_context(|| format!("no engine is named '{}'", excerpt(wanted)))?;
    let mut words = vec![
        format!("name={}", entry.name),
        format!("cmd={}", entry.command),
        format!("dir={}", entry.working_directory),
        format!("ponder={}", entry.ponder),
    ];
    words.extend(entry.protocol.map(|protocol| format!("proto={protocol}")));
    words.extend(entry.options.into_iter().filter_map(|Setting { name, value }| match value {
        Value::Null => None,
        Value::String(text) => Some(format!("option.{name}={text}")),
        value => Some(format!("option.{name}={value}")),
    }));
    Ok(words)
}
