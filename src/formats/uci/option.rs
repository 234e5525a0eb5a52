//! The options that an engine offers.

use std::fmt;

use super::words::{EMPTY, Words, single_spaced, string_value};
use crate::support::text::{excerpt, one_line};

/// One `option` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OptionDeclaration {
    pub name: String,
    pub kind: OptionKind,
}

/// An option's type, with its default and its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum OptionKind {
    Check { default: bool },
    Spin { default: i64, min: i64, max: i64 },
    Combo { default: String, choices: Vec<String> },
    Button,
    String { default: String },
}

impl OptionDeclaration {
    /// Whether this is the option that `name` means. Case does not matter.
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// `value` as the engine spells it, or why the option cannot take it. A button gives `None`.
    pub fn accept(&self, value: Option<&str>) -> Result<Option<String>, String> {
        let text = value.unwrap_or_default();
        let (accepted, wanted) = match &self.kind {
            OptionKind::Button => return Ok(None),
            OptionKind::String { .. } => return Ok(Some(text.into())),
            OptionKind::Check { .. } => {
                let flag = text.to_ascii_lowercase().parse::<bool>().ok();
                (flag.map(|flag| flag.to_string()), "true or false".into())
            }
            OptionKind::Spin { min, max, .. } => {
                let number = text.parse().ok().filter(|number| (*min..=*max).contains(number));
                (number.map(|number: i64| number.to_string()), format!("{min} to {max}"))
            }
            OptionKind::Combo { choices, .. } => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text));
                (choice.cloned(), format!("one of {}", choices.join(", ")))
            }
        };
        let refusal = || format!("{} takes {wanted}, not '{}'", self.name, excerpt(text));
        accepted.map(Some).ok_or_else(|| one_line(&refusal()))
    }

    /// Reads what follows the word `option`.
    pub(super) fn parse(mut words: Words<'_>) -> Option<Self> {
        let name = words.take_keyword("name").then(|| single_spaced(words.until(&["type"])))?;
        words.take_keyword("type");
        let kind = match words.keyword()?.as_str() {
            "button" => OptionKind::Button,
            kind @ ("check" | "spin" | "combo") => OptionKind::from_fields(kind, words),
            _ => {
                words.take_keyword("default");
                OptionKind::String { default: string_value(words.rest()) }
            }
        };
        Some(Self { name, kind })
    }
}

impl OptionKind {
    /// Engines leave out fields and write bounds as decimals, so whatever is unclear is left open.
    fn from_fields(kind: &str, mut words: Words<'_>) -> Self {
        let (mut default, mut min, mut max, mut choices) = ("", i64::MIN, i64::MAX, Vec::new());
        while let Some(field) = words.keyword() {
            let value = words.until(&["default", "min", "max", "var"]);
            match field.as_str() {
                "default" => default = value,
                "min" => min = value.parse().unwrap_or(min),
                "max" => max = value.parse().unwrap_or(max),
                "var" => choices.push(value.into()),
                _ => {}
            }
        }
        match kind {
            "check" => Self::Check { default: default.eq_ignore_ascii_case("true") },
            "spin" => Self::Spin { default: default.parse().unwrap_or_default(), min, max },
            _ => Self::Combo { default: default.into(), choices },
        }
    }
}

impl fmt::Display for OptionDeclaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "option name {} type ", self.name)?;
        match &self.kind {
            OptionKind::Check { default } => write!(f, "check default {default}"),
            OptionKind::Spin { default, min, max } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            OptionKind::Combo { default, choices } => {
                write!(f, "combo default {default}")?;
                choices.iter().try_for_each(|choice| write!(f, " var {choice}"))
            }
            OptionKind::Button => f.write_str("button"),
            OptionKind::String { default } => {
                write!(f, "string default {}", if default.is_empty() { EMPTY } else { default })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accept(declaration: &str, value: &str) -> Result<Option<String>, String> {
        let line = format!("name X type {declaration}");
        OptionDeclaration::parse(Words::new(&line)).unwrap().accept(Some(value))
    }

    #[test]
    fn values_are_checked_against_the_declaration() {
        assert_eq!(accept("check default false", "TRUE"), Ok(Some("true".into())));
        assert_eq!(accept("check", "1"), Err("X takes true or false, not '1'".into()));
        assert_eq!(accept("spin default 1 min 1 max 8", "8"), Ok(Some("8".into())));
        assert_eq!(accept("spin min 1 max 8", "9"), Err("X takes 1 to 8, not '9'".into()));
        assert_eq!(accept("spin default 20.000000", "-3"), Ok(Some("-3".into())));
        assert_eq!(accept("combo default A var A var B c", "b C"), Ok(Some("B c".into())));
        assert!(accept("combo default A var A", "B").is_err());
        assert_eq!(accept("button", ""), Ok(None));
    }
}
