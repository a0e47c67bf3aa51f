//! What the API server does with a Service, where that depends on more than one field.

pub(super) mod defaults;
pub(super) mod forecast;
pub(super) mod questions;
pub(super) mod update;

use crate::Path;
use crate::path::path;

/// The state path of an attribute of the spec.
pub(super) fn in_spec(name: &str) -> Path {
    path!["spec", 0, name]
}

/// The state path of an attribute of one port.
pub(super) fn in_port(index: usize, name: &str) -> Path {
    path!["spec", 0, "port", index, name]
}
