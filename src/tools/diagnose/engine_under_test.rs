//! Another engine, compared with ours.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::time::Duration;

use super::descent::Descent;
use super::difference::Difference;
use super::error::DiagnoseError;
use super::perft_client::PerftClient;
use super::test_position::TestPosition;
use crate::play::player::{EngineRules, PlayerSetup, PlayerSpec};
use crate::rules::perft::Options;
use crate::support::cancel::Cancel;

/// A UCI engine whose move generator is in doubt. It is started when it is first needed, and ended
/// when this is dropped. The [module](super) has an example.
#[derive(Debug)]
pub struct EngineUnderTest {
    spec: PlayerSpec,
    setup: PlayerSetup,
    perft_command: Option<String>,
    options: Options,
    /// By rules, since a suite may mix chess and Chess960 and a process is told one set of rules.
    clients: HashMap<EngineRules, PerftClient>,
}

impl EngineUnderTest {
    /// Takes the engine's command, with any options after commas: `./engine,Threads=1`.
    pub fn new(command: &str) -> Result<Self, DiagnoseError> {
        command.parse().map(Self::of).map_err(DiagnoseError::Engine)
    }

    pub(crate) fn of(spec: PlayerSpec) -> Self {
        let setup = PlayerSetup { timeout: Duration::from_secs(30), ..PlayerSetup::default() };
        Self {
            spec,
            setup,
            perft_command: None,
            options: Options::default(),
            clients: HashMap::new(),
        }
    }

    /// Names the command that counts. The depth follows it, or takes the place of `{depth}`.
    /// Without this, the usual commands are tried in turn.
    pub fn set_perft_command(&mut self, command: &str) {
        self.perft_command = Some(command.into());
        self.clients.clear();
    }

    /// Sets how long the engine may be silent, besides a second for each million nodes. The default
    /// is 30 seconds.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.setup.timeout = timeout;
        self.clients.clear();
    }

    /// Names the file that defines the variant, which the engine gets as `VariantPath`.
    pub fn set_variant_file(&mut self, path: impl Into<PathBuf>) {
        self.setup.variant_file = Some(path.into());
        self.clients.clear();
    }

    /// Lets another thread stop a comparison.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.setup.cancel = cancel.clone();
        self.clients.clear();
    }

    /// Sets what our own counts may use.
    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// What the engine calls itself, or its command until it has been started.
    pub fn name(&self) -> String {
        let own = || self.clients.values().next().map(|client| client.name().into());
        self.spec.name.clone().or_else(own).unwrap_or_else(|| self.spec.kind.to_string())
    }

    /// The nearest place within `depth` plies of `position` where the engine goes wrong, if any.
    pub fn compare(
        &mut self,
        position: &TestPosition,
        depth: u32,
    ) -> Result<Option<Difference>, DiagnoseError> {
        let client = match self.clients.entry(EngineRules::of(position.position())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let command = self.perft_command.as_deref();
                new.insert(PerftClient::start(
                    &self.spec,
                    &self.setup,
                    position.position(),
                    command,
                )?)
            }
        };
        let found = Descent { client, options: &self.options, cancel: &self.setup.cancel }
            .find(position, depth);
        // After a failure the process may still be answering an old question.
        found.inspect_err(|_| self.clients.clear())
    }
}
