//! The pure half of plugin protocol 6.
