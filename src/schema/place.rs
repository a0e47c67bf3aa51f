//! Walking a schema beside a tree.

use super::{Attribute, Block, Schema};
use crate::{Path, Step, Type};

/// A position in a schema, for walking it beside a tree.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub(crate) ty: &'a Type,
    /// The attribute, if this is its whole value and not an item of it.
    pub(crate) attribute: Option<&'a Attribute>,
    /// The block that describes this object, or the objects in this collection.
    pub(crate) block: Option<&'a Block>,
}

impl<'a> Place<'a> {
    pub(crate) fn root(schema: &'a Schema) -> Self {
        Self { block: Some(schema.block()), ..Self::of_type(schema.ty()) }
    }

    /// A place of which only the type is known.
    pub(crate) fn of_type(ty: &'a Type) -> Self {
        Self { ty, attribute: None, block: None }
    }

    fn of_attribute(attribute: &'a Attribute) -> Self {
        Self {
            ty: attribute.ty(),
            attribute: Some(attribute),
            block: attribute.nested().map(|nested| &nested.block),
        }
    }

    /// The attribute `name`, if this is an object that has it.
    pub(crate) fn field(self, name: &str) -> Option<Self> {
        let Type::Object(object) = self.ty else { return None };
        object.position(name).map(|index| self.nth_field(index))
    }

    /// The attribute at `index` of this object.
    #[inline]
    pub(crate) fn nth_field(self, index: usize) -> Self {
        match (self.ty, self.block) {
            (Type::Object(_), Some(block)) => Self::of_attribute(&block.attributes()[index]),
            (Type::Object(object), None) => Self::of_type(&object.types()[index]),
            _ => Self::of_type(&Type::Dynamic),
        }
    }

    /// Item `index`, if this is a list, set or tuple, or any entry if it is a map.
    pub(crate) fn item(self, index: usize) -> Option<Self> {
        Some(Self { ty: self.ty.item(index)?, attribute: None, block: self.block })
    }

    /// Where `step` leads. Dynamic wherever the schema has nothing to say.
    pub(crate) fn child(self, step: &Step) -> Self {
        // Blocks that hold a dynamic attribute are one dynamic value, whose items are the blocks.
        if let (Type::Dynamic, Some(block)) = (self.ty, self.block) {
            return Self { ty: block.ty(), attribute: None, block: self.block };
        }
        let child = match (step, self.ty) {
            (Step::Name(name), Type::Object(_)) => self.field(name),
            (Step::Index(index) | Step::Member(index), _) => self.item(*index),
            _ => self.item(0),
        };
        child.unwrap_or(Self::of_type(&Type::Dynamic))
    }

    /// Where `steps` lead, one after another.
    pub(crate) fn at(self, steps: &[Step]) -> Self {
        steps.iter().fold(self, Self::child)
    }

    /// Whether this is a collection that the schema limits to one object.
    pub(crate) fn holds_one(self) -> bool {
        self.attribute.is_some_and(Attribute::holds_one)
    }

    /// Whether the schema forbids showing the value here. Terraform shows no write-only value.
    pub(crate) fn is_sensitive(self) -> bool {
        self.attribute.is_some_and(|attribute| attribute.sensitive || attribute.write_only)
    }

    /// Whether the schema forbids showing any attribute inside the value here.
    pub(crate) fn holds_sensitive(self) -> bool {
        self.block.is_some_and(|block| block.has_sensitive || block.has_write_only)
    }

    /// `path`, which starts here, cut off before the first key inside a sensitive value. The names
    /// of attributes stay, since the schema shows them anyway.
    pub(super) fn withhold_keys(self, path: Path) -> Path {
        let mut place = self;
        let mut in_secret = false;
        for (depth, step) in path.steps().iter().enumerate() {
            if in_secret && matches!(place.ty, Type::Map(_) | Type::Dynamic) {
                return path.steps()[..depth].into();
            }
            place = place.child(step);
            in_secret |= place.is_sensitive();
        }
        path
    }
}
