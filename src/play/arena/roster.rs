//! The players that one thread has started.

use crate::play::player::{Faults, Player, PlayerError, PlayerKind, PlayerSetup, PlayerSpec};

/// The most players that a thread keeps running. The longest idle makes way for another.
pub(super) const MOST_RUNNING: usize = 8;

/// A player that is running.
pub(super) struct Entrant {
    pub id: usize,
    pub player: Box<dyn Player>,
    pub faults: Faults,
}

/// One thread's players, the last used at the end.
#[derive(Default)]
pub(super) struct Roster(Vec<Entrant>);

impl Roster {
    /// Takes a player out for a game, and starts it if need be. `random` starts anew each time, so
    /// that its moves depend on `setup.seed` alone.
    pub fn take(
        &mut self,
        id: usize,
        spec: &PlayerSpec,
        setup: &PlayerSetup,
    ) -> Result<Entrant, PlayerError> {
        let running =
            self.0.iter().position(|entrant| entrant.id == id).map(|at| self.0.remove(at));
        if let Some(entrant) = running.filter(|_| spec.kind != PlayerKind::Random && !spec.restarts)
        {
            return Ok(entrant);
        }
        let faults = Faults::default();
        let player = spec.build(&PlayerSetup { faults: faults.clone(), ..setup.clone() })?;
        Ok(Entrant { id, player, faults })
    }

    pub fn put_back(&mut self, entrant: Entrant) {
        if self.0.len() == MOST_RUNNING {
            self.0.remove(0);
        }
        self.0.push(entrant);
    }
}
