//! The schemas that mean nothing that Terraform could be told.

use crate::schema::{Attribute, Block, Nesting, Syntax, Usage, has_dynamic};
use crate::state::blocks::is_loose;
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
    /// A write-only attribute is one that only the provider sets.
    #[error("an attribute that only the provider sets cannot be write-only")]
    WriteOnlyComputed,
    /// A set, or an attribute that only the provider sets, holds a write-only one.
    #[error("a set or a computed attribute cannot hold a write-only attribute")]
    WriteOnlyInside,
    /// A map of blocks holds both a dynamic type and a write-only attribute.
    #[error("a map of blocks cannot hold both a dynamic type and a write-only attribute")]
    WriteOnlyBesideDynamic,
    /// A set holds a resource that is embedded with its own rules.
    #[error("a set cannot hold an embedded resource, since its members have no lasting place")]
    EmbeddedInSet,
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

pub(super) fn check_schema(schema: &Schema, reserved: &[&str]) -> Result<()> {
    check_version(schema)?;
    for attribute in schema.block().attributes() {
        if attribute.usage != Usage::Computed && reserved.contains(&attribute.name()) {
            return Err(Error::from(SchemaError::Reserved).within(attribute.name()));
        }
    }
    check_block(schema.block())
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

fn check_block(block: &Block) -> Result<()> {
    for attribute in block.attributes() {
        check_attribute(attribute).map_err(|error| error.within(attribute.name()))?;
    }
    Ok(())
}

fn check_attribute(attribute: &Attribute) -> Result<()> {
    let is_computed = attribute.usage == Usage::Computed;
    if attribute.write_only && is_computed {
        return Err(SchemaError::WriteOnlyComputed.into());
    }
    let Some(nested) = attribute.nested() else { return Ok(()) };
    let is_set = nested.nesting == Nesting::Set;

    if attribute.is_block() && !is_block_name(attribute.name()) {
        return Err(SchemaError::BlockName.into());
    }
    if nested.max_items.is_some_and(|max| max < nested.min_items) {
        return Err(SchemaError::Limits.into());
    }
    // Terraform handles each of these as one value, so it cannot leave a part out.
    if (is_set || is_computed) && nested.block.has_write_only {
        return Err(SchemaError::WriteOnlyInside.into());
    }
    // Terraform keeps such blocks in an object, and then fails every plan that has one of them.
    if nested.nesting == Nesting::Map && is_loose(attribute) && nested.block.has_write_only {
        return Err(SchemaError::WriteOnlyBesideDynamic.into());
    }
    if nested.syntax == Syntax::Type {
        return Ok(());
    }
    let is_embedded = |inner: &Attribute| inner.nested().is_some_and(|it| it.rules.is_some());
    if is_set && attribute.has(&is_embedded) {
        return Err(SchemaError::EmbeddedInSet.into());
    }
    if is_set && has_dynamic(attribute.ty()) {
        return Err(SchemaError::DynamicInSet.into());
    }
    check_block(&nested.block)
}

fn is_block_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
