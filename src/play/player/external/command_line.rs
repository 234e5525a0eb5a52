//! The command that starts an engine.

use std::env;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::failure::EngineError;

/// Debian installs engines here, which is often missing from `PATH`.
const GAMES_FOLDER: &str = "/usr/games";

/// A program and its arguments. No shell ever reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CommandLine {
    program: String,
    pub arguments: Vec<String>,
    /// Its working folder, if that is not ours.
    pub folder: Option<PathBuf>,
}

impl CommandLine {
    /// Splits at spaces outside quotes. The path of an existing file needs no quotes.
    pub fn parse(text: &str) -> Result<Self, EngineError> {
        let text = text.trim();
        if Path::new(text).is_file() {
            return Ok(Self::of(text));
        }
        let refuse = |reason: &str| EngineError::Start(reason.into());
        let words = Self::split(text).ok_or_else(|| refuse("a quote is not closed"))?;
        let (program, arguments) = words.split_first().ok_or_else(|| refuse("no command given"))?;
        Ok(Self { program: program.clone(), arguments: arguments.to_vec(), folder: None })
    }

    /// The words of a text, unless a quote is left open.
    pub fn split(text: &str) -> Option<Vec<String>> {
        // On Windows a backslash separates folders and escapes nothing.
        shlex::split(&if cfg!(windows) { text.replace('\\', "\\\\") } else { text.into() })
    }

    /// Without its folders and `.exe`.
    #[cfg(feature = "cli")]
    pub fn program_name(&self) -> String {
        let name = Path::new(&self.program).file_name().unwrap_or_default().to_string_lossy();
        name.trim_end_matches(".exe").into()
    }

    /// A program without arguments.
    pub fn of(program: &str) -> Self {
        Self { program: program.into(), arguments: Vec::new(), folder: None }
    }

    pub(super) fn to_command(&self) -> Result<Command, EngineError> {
        let mut command = Command::new(self.program_path()?);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command.args(&self.arguments);
        Ok(command)
    }

    /// The program's file, if it can be found.
    #[cfg(feature = "cli")]
    pub fn program_file(&self) -> Option<PathBuf> {
        let path = self.program_path().ok()?;
        let names = [path.clone(), path.with_added_extension(env::consts::EXE_EXTENSION)];
        // `locate` leaves this search to Windows.
        let listed = env::var_os("PATH").filter(|_| cfg!(windows)).unwrap_or_default();
        let folders = [PathBuf::new()].into_iter().chain(env::split_paths(&listed));
        folders
            .flat_map(|folder| names.each_ref().map(|name| folder.join(name)))
            .find(|it| it.is_file())
    }

    /// Each argument with its name, as in `--weights=a.bin`, or else with the argument before it.
    #[cfg(feature = "cli")]
    pub fn labelled_arguments(&self) -> impl Iterator<Item = (&str, &str)> {
        let earlier = [""].into_iter().chain(self.arguments.iter().map(String::as_str));
        earlier.zip(&self.arguments).map(|(before, it)| it.split_once('=').unwrap_or((before, it)))
    }

    /// The program is looked for in its working folder first.
    fn program_path(&self) -> Result<PathBuf, EngineError> {
        let Some(folder) = &self.folder else { return self.locate() };
        if !folder.is_dir() {
            return Err(EngineError::Start(format!("there is no folder {}", folder.display())));
        }
        let inside = folder.join(&self.program);
        let program = if inside.is_file() { inside } else { self.locate()? };
        // Platforms differ on which folder a relative path starts from.
        let absolute = std::path::absolute(&program).ok().filter(|path| path.is_file());
        Ok(absolute.unwrap_or(program))
    }

    fn locate(&self) -> Result<PathBuf, EngineError> {
        let program = &self.program;
        // Windows has its own search, which knows the extensions of programs.
        if cfg!(windows) || program.contains('/') {
            return Ok(program.into());
        }
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain([GAMES_FOLDER.into()]);
        folders.map(|folder| folder.join(program)).find(|file| file.is_file()).ok_or_else(|| {
            let mut reason = format!("there is no such program in PATH or {GAMES_FOLDER}");
            if Path::new(program).is_file() {
                reason += &format!("; for the file in this folder, write ./{program}");
            }
            EngineError::Start(reason)
        })
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.program)?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))
    }
}
