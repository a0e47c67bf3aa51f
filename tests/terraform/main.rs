//! What holds for any provider: codecs, pruning, paths, planning and state files.

mod codecs;
mod mappings;
mod migrations;
mod paths;
mod planning;
mod protocol;
mod pruning;
mod secrets;
mod statefiles;
#[path = "../support/mod.rs"]
mod support;
mod values;

use k8s_tfstate::schema::{Attribute, Block, Usage};
use k8s_tfstate::strategies::{self, Domain};
use k8s_tfstate::{Schema, State, Type};
use proptest::prelude::*;

/// States of one random schema.
fn states<const N: usize>(domain: Domain) -> impl Strategy<Value = [State; N]> {
    strategies::schema(domain)
        .prop_flat_map(move |schema| prop::array::uniform(strategies::state(&schema, domain)))
}

/// A schema with one attribute, `a`, of a type in its JSON spelling.
fn schema_of(ty: &str) -> Schema {
    Schema::new(
        0,
        Block::new([Attribute::new(
            "a",
            serde_json::from_str::<Type>(ty).unwrap(),
            Usage::Optional,
        )]),
    )
}
