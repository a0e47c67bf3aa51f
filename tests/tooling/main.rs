//! Jobs on whole states and plans, as a platform engineer would call them.

mod adoption;
mod drift;
mod export;
mod files;
mod gate;
mod migration;
mod plans;
mod programs;
mod reading;
mod reports;
#[path = "../support/mod.rs"]
mod support;
