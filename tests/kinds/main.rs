//! Every kind that hashicorp/kubernetes has a type for.

mod catalogue;
mod conversion;
mod history;
mod instances;
mod objects;
#[path = "../support/mod.rs"]
mod support;
mod trees;
