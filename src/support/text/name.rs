//! Comparing people's names.

use unicode_normalization::UnicodeNormalization;

use super::excerpt::one_line;

/// The one spelling of a name, however it is spaced and whether or not its accents are composed.
pub(crate) fn plain_name(name: &str) -> String {
    one_line(name).nfc().collect()
}
