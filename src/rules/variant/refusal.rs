//! What can go wrong with variants by name and from files.

use std::path::PathBuf;
use std::{fmt, io};

use super::ini::LineError;

/// No variant has the name that was asked for.
///
/// ```
/// let error = tabiya::Variants::default().get("shogi").unwrap_err();
/// assert!(error.to_string().starts_with("there is no variant 'shogi'; the known ones are chess"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownVariant(pub(super) String);

/// A part of a variant file that cannot be used. The variant that it belongs to is not loaded.
///
/// ```
/// let refusals = tabiya::Variants::default().load_text("[gates:chess]\ngating = true")?;
/// let [refusal] = &refusals[..] else { panic!() };
/// assert_eq!((refusal.variant(), refusal.line(), refusal.column()), (Some("gates"), 2, 1));
/// assert_eq!(refusal.reason(), "the key 'gating' is not supported");
/// # Ok::<(), tabiya::LoadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(super) variant: Option<String>,
    pub(super) fault: LineError,
}

impl Refusal {
    /// The name of the variant, or none for text before the first header.
    pub fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.fault.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> usize {
        self.fault.column
    }

    /// What is wrong there.
    pub fn reason(&self) -> &str {
        &self.fault.reason
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: ", self.line(), self.column())?;
        if let Some(name) = &self.variant {
            write!(f, "variant '{name}' is refused: ")?;
        }
        f.write_str(self.reason())
    }
}

impl std::error::Error for Refusal {}

/// Why nothing could be taken from a variant file.
///
/// ```
/// use tabiya::{LoadError, Variants};
///
/// assert!(matches!(Variants::default().load_text("1. e4 e5"), Err(LoadError::NoVariants)));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file cannot be opened or read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// It is larger than 1 MiB.
    #[error("a variant file may have at most 1 MiB")]
    TooLarge,
    /// It has more than 1,024 variants.
    #[error("a variant file may have at most 1024 variants")]
    TooManyVariants,
    /// It has no header, so it is not a variant file.
    #[error("the variant file has no header such as [name:chess]")]
    NoVariants,
    /// It is UTF-16 with no byte order mark, or no text at all.
    #[error("the variant file, {0}")]
    NotText(io::Error),
}

/// A variant cannot be added under the name of a built-in variant.
///
/// ```
/// assert!(tabiya::Variants::default().add(tabiya::fairy::Army::chess()).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the name belongs to the built-in variant '{0}'")]
pub struct NameTaken(pub(super) String);
