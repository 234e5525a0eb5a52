//! Counting the leaves of the move tree.
