//! The rules that the API server holds every object to, and a place to collect those of a kind.

mod findings;
pub(crate) mod metadata;
pub(crate) mod names;

pub use self::findings::Findings;
