//! Schemas as the protocol's messages. They must have passed the [rules](super::rules).

use super::messages;
use super::rules::{min_items, stays_block};
use crate::Schema;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};

pub(super) fn schema(schema: &Schema) -> messages::Schema {
    messages::Schema { version: schema.version(), block: Some(block(schema.block(), false)) }
}

pub(super) fn identity(schema: &Schema) -> messages::IdentitySchema {
    let declare = |attribute: &Attribute| messages::IdentityAttribute {
        name: attribute.name().to_owned(),
        ty: type_of(attribute),
        required: attribute.usage == Usage::Required,
        optional: attribute.usage != Usage::Required,
        description: attribute.description.to_string(),
    };
    let attributes = schema.block().attributes().iter().map(declare).collect();
    messages::IdentitySchema { version: schema.version(), attributes }
}

/// A block has no flag for being `sensitive`, so it hands that down to its attributes.
fn block(block: &Block, sensitive: bool) -> messages::Block {
    let mut sent = messages::Block::default();
    for member in block.attributes() {
        match member.nested().filter(|_| stays_block(member)) {
            Some(nested) => sent.blocks.push(nested_block(member, nested, sensitive)),
            None => sent.attributes.push(attribute(member, sensitive)),
        }
    }
    sent
}

fn nested_block(attribute: &Attribute, nested: &Nested, sensitive: bool) -> messages::NestedBlock {
    let min = min_items(attribute, nested);
    // A maximum of 0 means no limit.
    let (min, max) = match nested.nesting {
        Nesting::List | Nesting::Set => (min, nested.max_items.unwrap_or(0)),
        Nesting::Single => (min.min(1), min.min(1)),
        Nesting::Group | Nesting::Map => (0, 0),
    };
    let signed = |count: usize| (count as u64).min(i64::MAX as u64);
    messages::NestedBlock {
        name: attribute.name().to_owned(),
        block: Some(messages::Block {
            description: attribute.description.to_string(),
            deprecated: attribute.deprecated,
            ..block(&nested.block, sensitive || attribute.sensitive)
        }),
        nesting: nesting(nested.nesting),
        min_items: signed(min),
        max_items: signed(max),
    }
}

fn attribute(attribute: &Attribute, sensitive: bool) -> messages::Attribute {
    let mut sent = messages::Attribute {
        name: attribute.name().to_owned(),
        description: attribute.description.to_string(),
        required: attribute.usage == Usage::Required,
        optional: matches!(attribute.usage, Usage::Optional | Usage::OptionalComputed),
        // What is never stored is never computed.
        computed: attribute.usage.is_computed() && !attribute.write_only,
        sensitive: sensitive || attribute.sensitive,
        deprecated: attribute.deprecated,
        write_only: attribute.write_only,
        ty: Vec::new(),
        nested_type: None,
    };
    match attribute.nested() {
        Some(nested) if nested.syntax != Syntax::Type => sent.nested_type = Some(objects(nested)),
        plain => {
            sent.ty = type_of(attribute);
            // A plain type has no flags inside it, so the whole must keep the secret.
            sent.sensitive |= plain.is_some_and(|nested| nested.block.has_sensitive);
        }
    }
    sent
}

fn objects(nested: &Nested) -> messages::NestedType {
    let members = nested.block.attributes().iter();
    messages::NestedType {
        attributes: members.map(|member| attribute(member, false)).collect(),
        nesting: match nested.nesting {
            Nesting::Group => nesting(Nesting::Single),
            other => nesting(other),
        },
    }
}

fn nesting(nesting: Nesting) -> i32 {
    match nesting {
        Nesting::Single => 1,
        Nesting::List => 2,
        Nesting::Set => 3,
        Nesting::Map => 4,
        Nesting::Group => 5,
    }
}

fn type_of(attribute: &Attribute) -> Vec<u8> {
    serde_json::to_vec(attribute.ty()).expect("a type is spelt with strings, arrays and objects")
}
