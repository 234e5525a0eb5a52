//! The result of one trial.

use serde::Serialize;

/// What a failure goes against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    /// UCI asks for it.
    Protocol,
    /// UCI does not ask for it, but common clients do.
    Habit,
    Rules,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    /// What should hold.
    pub trial: &'static str,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub(crate) enum Verdict {
    Passed,
    Skipped {
        reason: String,
    },
    Failed {
        breaks: Severity,
        problem: String,
        /// How to see it again: `>` marks a line to the engine, and `<` one from it.
        conversation: Vec<String>,
    },
}
