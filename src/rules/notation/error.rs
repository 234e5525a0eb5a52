//! Why text is not a move.

/// Why text names no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text does not have the form of a move.
    #[error("'{0}' is not a move")]
    Syntax(String),
    /// The move is against the rules, for the reason given second.
    #[error("{0} is illegal: {1}")]
    Illegal(String, String),
    /// The text fits each of the moves listed second.
    #[error("{} is ambiguous: it could be {}", .0, .1.join(" or "))]
    Ambiguous(String, Vec<String>),
}
