//! The schemas that cannot be sent in any form.

use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};
use crate::{Error, ErrorKind, Result, Schema, Type};

/// Terraform takes these for itself in a `resource` or `data` block.
pub(super) const RESERVED_IN_TYPE: &[&str] =
    &["count", "depends_on", "for_each", "lifecycle", "provider"];
/// And these in a `provider` block.
pub(super) const RESERVED_IN_PROVIDER: &[&str] =
    &["alias", "count", "depends_on", "for_each", "lifecycle", "source", "version"];

/// Why Terraform cannot be given a schema. It is the [cause](Error::cause) of an error whose path
/// names the attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SchemaError {
    /// A block's name has a character other than `a-z`, `0-9` and `_`.
    #[error("a block's name may hold only lowercase letters, digits and underscores")]
    BlockName,
    /// A configurable attribute at the root has the name of a meta-argument, such as `count`.
    #[error("Terraform takes this name for a meta-argument")]
    Reserved,
    /// More items are required than allowed.
    #[error("more items are required than allowed")]
    Limits,
    /// A set of nested objects holds a dynamic type.
    #[error("a set of nested objects cannot hold a dynamic type")]
    DynamicInSet,
    /// A list or map block that holds a dynamic type is computed, or is in a nested attribute.
    #[error("this block holds a dynamic type, so it cannot be computed or in a nested attribute")]
    DynamicBlock,
    /// A block is write-only.
    #[error("a block cannot be write-only; make it a nested attribute")]
    WriteOnlyBlock,
    /// A write-only attribute is one that only the provider sets.
    #[error("an attribute that only the provider sets cannot be write-only")]
    WriteOnlyComputed,
    /// A set, a plain type or an attribute that only the provider sets holds a write-only one.
    #[error("a set, a plain type or a computed attribute cannot hold a write-only attribute")]
    WriteOnlyInside,
    /// An attribute of an identity is not a primitive or a list of primitives.
    #[error("an identity may hold only primitives and lists of them")]
    IdentityType,
    /// The version does not fit a signed 64-bit integer.
    #[error("the version is too large")]
    Version,
}

impl From<SchemaError> for Error {
    fn from(cause: SchemaError) -> Self {
        Self::caused_by(ErrorKind::Unsupported, cause)
    }
}

/// Whether an attribute of a block is sent as a block. The protocol has no computed blocks.
pub(super) fn stays_block(attribute: &Attribute) -> bool {
    attribute.is_block() && attribute.usage != Usage::Computed
}

/// A required list or set of blocks has at least one item.
pub(super) fn min_items(attribute: &Attribute, nested: &Nested) -> usize {
    let is_required_block = attribute.is_block() && attribute.usage == Usage::Required;
    nested.min_items.max(usize::from(is_required_block))
}

pub(super) fn check_schema(schema: &Schema, reserved: &[&str]) -> Result<()> {
    check_version(schema)?;
    for attribute in schema.block().attributes() {
        if attribute.usage != Usage::Computed && reserved.contains(&attribute.name()) {
            return Err(Error::from(SchemaError::Reserved).within(attribute.name()));
        }
    }
    check_block(schema.block(), Syntax::Block)
}

pub(super) fn check_identity(schema: &Schema) -> Result<()> {
    check_version(schema)?;
    for attribute in schema.block().attributes() {
        let item = match attribute.ty() {
            Type::List(item) => item,
            single => single,
        };
        if !matches!(item, Type::Bool | Type::Number | Type::String) {
            return Err(Error::from(SchemaError::IdentityType).within(attribute.name()));
        }
    }
    Ok(())
}

fn check_version(schema: &Schema) -> Result<()> {
    i64::try_from(schema.version()).map(drop).map_err(|_| SchemaError::Version.into())
}

/// `sent_as` is the syntax in which the block itself is sent.
fn check_block(block: &Block, sent_as: Syntax) -> Result<()> {
    for attribute in block.attributes() {
        let as_block = sent_as == Syntax::Block && stays_block(attribute);
        check_attribute(attribute, as_block).map_err(|error| error.within(attribute.name()))?;
    }
    Ok(())
}

fn check_attribute(attribute: &Attribute, as_block: bool) -> Result<()> {
    let is_computed = attribute.usage == Usage::Computed;
    if attribute.write_only && is_computed {
        return Err(SchemaError::WriteOnlyComputed.into());
    }
    let Some(nested) = attribute.nested() else { return Ok(()) };
    let is_set = nested.nesting == Nesting::Set;
    let is_plain = nested.syntax == Syntax::Type;

    if as_block && !is_block_name(attribute.name()) {
        return Err(SchemaError::BlockName.into());
    }
    if as_block && attribute.write_only {
        return Err(SchemaError::WriteOnlyBlock.into());
    }
    if nested.max_items.is_some_and(|max| max < min_items(attribute, nested)) {
        return Err(SchemaError::Limits.into());
    }
    // Terraform handles each of these as one value, so it cannot leave a part out.
    if (is_set || is_plain || is_computed) && has_write_only(&nested.block) {
        return Err(SchemaError::WriteOnlyInside.into());
    }
    if is_plain {
        return Ok(());
    }
    if is_set && has_dynamic(attribute.ty()) {
        return Err(SchemaError::DynamicInSet.into());
    }
    // Such a block is typed value by value and an attribute is not, so their encodings differ.
    if !as_block && *attribute.ty() == Type::Dynamic {
        return Err(SchemaError::DynamicBlock.into());
    }
    check_block(&nested.block, if as_block { Syntax::Block } else { Syntax::Attributes })
}

fn is_block_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn has_write_only(block: &Block) -> bool {
    block.attributes().iter().any(|attribute| {
        attribute.write_only || attribute.nested().is_some_and(|inner| has_write_only(&inner.block))
    })
}

fn has_dynamic(ty: &Type) -> bool {
    match ty {
        Type::Dynamic => true,
        Type::Bool | Type::Number | Type::String => false,
        Type::List(item) | Type::Set(item) | Type::Map(item) => has_dynamic(item),
        Type::Object(object) => object.types().iter().any(has_dynamic),
        Type::Tuple(items) => items.iter().any(has_dynamic),
    }
}
