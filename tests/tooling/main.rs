//! Jobs on whole states and plans, as a platform engineer would call them.

mod drift;
mod export;
mod files;
mod migration;
mod plans;
mod reading;
mod reports;
#[path = "../support/mod.rs"]
mod support;
