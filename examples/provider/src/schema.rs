//! The library's schemas as the protocol's messages.

use k8s_tfstate::schema::{Attribute, Block, Nesting, Schema, Usage};
use k8s_tfstate::service::{Id, Shape, TYPE_NAME};

use crate::proto;

pub fn provider() -> proto::ProviderSchema {
    let only = |shape: Shape| [(TYPE_NAME.to_owned(), schema(shape.schema()))].into();
    proto::ProviderSchema {
        provider: Some(schema(&Schema::new(0, Block::new([])))),
        resources: only(Shape::Complete),
        data_sources: only(Shape::CompleteData),
        capabilities: Some(proto::Capabilities { schema_is_optional: true, moves_state: true }),
    }
}

pub fn identities() -> proto::IdentitySchemas {
    let attribute = |attribute: &Attribute| {
        let proto::Attribute { name, r#type, required, optional, description, .. } =
            plain(attribute);
        proto::IdentityAttribute { name, r#type, required, optional, description }
    };
    let schema = Id::identity_schema();
    let attributes = schema.block().attributes().iter().map(attribute).collect();
    proto::IdentitySchemas {
        resources: [(
            TYPE_NAME.to_owned(),
            proto::IdentitySchema { version: schema.version() as i64, attributes },
        )]
        .into(),
    }
}

fn schema(schema: &Schema) -> proto::Schema {
    proto::Schema { version: schema.version() as i64, block: Some(block(schema.block(), "")) }
}

fn block(block: &Block, description: &str) -> proto::Block {
    let attributes = block.attributes().iter();
    proto::Block {
        attributes: attributes
            .clone()
            .filter(|attribute| !attribute.is_block())
            .map(plain)
            .collect(),
        blocks: attributes.filter_map(nested).collect(),
        description: description.to_owned(),
    }
}

fn plain(attribute: &Attribute) -> proto::Attribute {
    proto::Attribute {
        name: attribute.name().to_owned(),
        r#type: serde_json::to_vec(attribute.ty()).unwrap_or_default(),
        description: attribute.description.to_string(),
        required: attribute.usage == Usage::Required,
        optional: matches!(attribute.usage, Usage::Optional | Usage::OptionalComputed),
        computed: attribute.usage.is_computed(),
    }
}

fn nested(attribute: &Attribute) -> Option<proto::NestedBlock> {
    let nested = attribute.nested().filter(|_| attribute.is_block())?;
    Some(proto::NestedBlock {
        name: attribute.name().to_owned(),
        block: Some(block(&nested.block, &attribute.description)),
        nesting: match nested.nesting {
            Nesting::Single => 1,
            Nesting::List => 2,
            Nesting::Set => 3,
            Nesting::Map => 4,
            Nesting::Group => 5,
        },
        min_items: nested.min_items as i64,
        max_items: nested.max_items.unwrap_or(0) as i64,
    })
}
