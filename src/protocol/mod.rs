//! UCI messages as types.
