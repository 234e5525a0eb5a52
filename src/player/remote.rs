//! A person at the other end of a connection.
