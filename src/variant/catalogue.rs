//! The variants that can be asked for by name.

use super::rules::Variant;
use crate::text::excerpt;

/// No variant has the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no variant '{name}'; the known ones are {known}")]
pub struct UnknownVariant {
    name: String,
    known: String,
}

/// Variants by name. The default holds the built-in ones.
#[derive(Clone, Debug)]
pub struct Variants(Vec<Variant>);

impl Default for Variants {
    fn default() -> Self {
        Self(vec![Variant::Chess, Variant::Chess960])
    }
}

impl Variants {
    /// The name of every variant, starting with `chess`.
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(Variant::name).collect()
    }

    /// The variant of a name, in any of the spellings that programs use.
    pub fn get(&self, name: &str) -> Result<Variant, UnknownVariant> {
        let wanted = canonical(name);
        self.0
            .iter()
            .find(|variant| canonical(variant.name()) == wanted)
            .cloned()
            .ok_or_else(|| UnknownVariant { name: excerpt(name), known: self.names().join(", ") })
    }
}

fn canonical(name: &str) -> String {
    let plain = name.replace([' ', '-', '_'], "").to_lowercase();
    match plain.as_str() {
        "standard" | "normal" | "classical" | "fromposition" => "chess".into(),
        "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "freestyle" => "chess960".into(),
        _ => plain,
    }
}
