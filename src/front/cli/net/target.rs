//! The flags that say what a network should learn of a position.

use crate::tools::train::Target;

#[derive(clap::Args)]
pub(super) struct TargetArgs {
    /// The target is a λ-return: each later change of the score counts, fading by this much a ply
    /// [default: 0.8; in a finish, 0.96]
    #[arg(long, value_parser = fraction)]
    lambda: Option<f32>,
    /// A flat share of the game's result in each target [default: 0; where captures are forced, 0.7]
    #[arg(long, value_parser = fraction)]
    result_share: Option<f32>,
}

impl TargetArgs {
    pub fn applied_to(&self, usual: Target) -> Target {
        Target {
            lambda: self.lambda.unwrap_or(usual.lambda),
            result_share: self.result_share.unwrap_or(usual.result_share),
            ..usual
        }
    }
}

pub(super) fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("it must be a number from 0 to 1")
}
