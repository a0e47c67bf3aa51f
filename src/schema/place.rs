use super::{Attribute, Block, Schema};
use crate::{Step, Type};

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
        let child = match (step, self.ty) {
            (Step::Name(name), Type::Object(_)) => self.field(name),
            (Step::Index(index) | Step::Member(index), _) => self.item(*index),
            _ => self.item(0),
        };
        child.unwrap_or(Self::of_type(&Type::Dynamic))
    }

    pub(crate) fn at(self, steps: &[Step]) -> Self {
        steps.iter().fold(self, Self::child)
    }

    pub(crate) fn holds_one(self) -> bool {
        self.attribute.is_some_and(Attribute::holds_one)
    }

    pub(crate) fn is_sensitive(self) -> bool {
        self.attribute.is_some_and(|attribute| attribute.sensitive)
    }
}
