//! The finish: a last pass over slow games, which takes out the bias of the fast ones.

use super::passes::Loss;
use super::recipe::Recipe;
use super::target::Target;

impl Target {
    /// Slow games have few blunders. What happens far ahead in them, or at a stroke, is just what the
    /// evaluation has missed.
    pub fn for_finish(self) -> Self {
        Self { lambda: 0.96, largest_change: 1.0, ..self }
    }
}

impl Recipe {
    /// The games are few and their targets noisy, so the inputs' many weights take very small steps,
    /// and the head's few take larger ones.
    pub fn for_finish(self) -> Self {
        let (batch, loss) = (self.batch.min(4096), Loss { huber: 1.0, ..self.loss });
        Self { epochs: 1, batch, rate: 1e-5, head_pace: 20.0, loss, ..self }
    }
}
