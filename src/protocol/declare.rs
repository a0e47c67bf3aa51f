//! Schemas as the protocol's messages. They must have passed the [rules](super::rules).

use super::messages;
use crate::Schema;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};

pub(super) fn schema(schema: &Schema) -> messages::Schema {
    messages::Schema { version: schema.version(), block: Some(block(schema.block())) }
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

fn block(block: &Block) -> messages::Block {
    let mut sent = messages::Block::default();
    for member in block.attributes() {
        match member.nested().filter(|_| member.is_block()) {
            Some(nested) => sent.blocks.push(nested_block(member, nested)),
            None => sent.attributes.push(attribute(member)),
        }
    }
    sent
}

fn nested_block(attribute: &Attribute, nested: &Nested) -> messages::NestedBlock {
    // Terraform takes no limits for a map, and a maximum of 0 means none.
    let (min, max) = match nested.nesting {
        Nesting::Map => (0, 0),
        _ => (nested.min_items, nested.max_items.unwrap_or(0)),
    };
    let signed = |count: usize| (count as u64).min(i64::MAX as u64);
    messages::NestedBlock {
        name: attribute.name().to_owned(),
        block: Some(messages::Block {
            description: attribute.description.to_string(),
            deprecated: attribute.deprecated,
            ..block(&nested.block)
        }),
        nesting: nesting(nested.nesting),
        min_items: signed(min),
        max_items: signed(max),
    }
}

fn attribute(attribute: &Attribute) -> messages::Attribute {
    let nested = attribute.nested().filter(|nested| nested.syntax != Syntax::Type);
    messages::Attribute {
        name: attribute.name().to_owned(),
        description: attribute.description.to_string(),
        required: attribute.usage == Usage::Required,
        optional: matches!(attribute.usage, Usage::Optional | Usage::OptionalComputed),
        computed: attribute.usage.is_computed(),
        sensitive: attribute.sensitive,
        deprecated: attribute.deprecated,
        write_only: attribute.write_only,
        ty: if nested.is_some() { Vec::new() } else { type_of(attribute) },
        nested_type: nested.map(nested_type),
    }
}

fn nested_type(nested: &Nested) -> messages::NestedType {
    messages::NestedType {
        attributes: nested.block.attributes().iter().map(attribute).collect(),
        nesting: nesting(nested.nesting),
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
