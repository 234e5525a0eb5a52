//! The text that defines a variant, by which a stored game or result keeps its rules.

use std::sync::Arc;

use super::ini::Section;

/// A section of a variant file, and those that it inherits from.
#[derive(Debug)]
pub(super) struct Origin {
    /// Without comments or spacing, which change no rule.
    section: String,
    parent: Option<Arc<Origin>>,
}

impl Origin {
    pub fn new(section: &Section<'_>, parent: Option<Arc<Self>>) -> Self {
        let inherits = section.parent.map(|it| format!(":{}", it.text)).unwrap_or_default();
        let mut text = format!("[{}{inherits}]\n", section.name.text);
        text.extend(
            section.settings.iter().map(|it| format!("{} = {}\n", it.key.text, it.value.text)),
        );
        Self { section: text, parent }
    }

    /// A variant file that needs only the built-in variants.
    pub fn text(&self) -> String {
        let chain = std::iter::successors(Some(self), |it| it.parent.as_deref());
        chain.map(|it| it.section.as_str()).collect::<Vec<_>>().into_iter().rev().collect()
    }
}
