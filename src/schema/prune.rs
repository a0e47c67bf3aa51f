//! Attributes that a schema no longer has: declaring them, and reporting that they were pruned.

use std::sync::Arc;

use super::{Attribute, Block, Definition, Place, Schema};
use crate::{Change, Path, Step, Type, Value};

/// An attribute that a schema once had. See [`Schema::with_removed`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removed {
    path: Path,
    message: String,
    replacement: Option<Path>,
}

impl Removed {
    /// The attribute at `path`, in every item of each collection on the way. Indexes may be left
    /// out; for a map's key write `[*]`.
    pub fn new(path: Path, message: impl Into<String>) -> Self {
        Self { path, message: message.into(), replacement: None }
    }

    /// Names what to use instead, for reports and lookup errors. The value is not moved.
    pub fn replaced_by(self, replacement: Path) -> Self {
        Self { replacement: Some(replacement), ..self }
    }

    /// The message, and where to find what lay `below` the attribute.
    pub(crate) fn explain(&self, below: &[Step]) -> String {
        match &self.replacement {
            Some(replacement) => format!("{}; use `{}`", self.message, replacement.concat(below)),
            None => self.message.clone(),
        }
    }
}

impl Schema {
    /// This schema without an attribute, whether or not it still lists it. The attribute is
    /// then pruned with the given message, and looking it up explains what became of it.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Removed, Schema, Usage};
    /// use k8s_tfstate::{Type, Value};
    ///
    /// let flag = |name| Attribute::new(name, Type::Bool, Usage::Optional);
    /// let schema = Schema::new(0, Block::new([flag("legacy"), flag("fast")]))
    ///     .with_removed(Removed::new("legacy".parse()?, "it is always on"));
    ///
    /// let mut tree = Value::object([("legacy", false), ("fast", true)]);
    /// let pruned = schema.prune(&mut tree);
    /// assert_eq!(tree, Value::object([("fast", true)]));
    /// assert_eq!(pruned[0].to_string(), "dropped legacy: it is always on");
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    pub fn with_removed(&self, removed: Removed) -> Self {
        let names: Vec<_> = self.attribute_names(&removed.path).collect();
        let mut parent = removed.path.clone();
        parent.pop();
        // An item or a key is data, and declaring one removed must not take its whole attribute.
        let is_attribute = self.attribute_names(&parent).count() < names.len();
        // Most removals name what the schema already lacks, and then its block stays as it is.
        let block = if is_attribute && has_attribute(self.ty(), &names) {
            block_without(self.block(), &names)
        } else {
            self.block().clone()
        };
        let removed = self.0.removed.iter().cloned().chain([removed]).collect();
        Self(Arc::new(Definition { version: self.version(), block, removed }))
    }

    /// Removes, at every depth, each attribute that this schema does not have, and reports it.
    /// Nothing else changes: [`State::new`](crate::State::new) converts types and fills gaps.
    pub fn prune(&self, tree: &mut Value) -> Vec<Change> {
        let report = |(path, _)| {
            let change = self.pruned(path);
            Change { path: Place::root(self).withhold_keys(change.path), ..change }
        };
        self.ty().prune(tree).into_iter().map(report).collect()
    }

    /// The report for having pruned `path`.
    pub(crate) fn pruned(&self, path: Path) -> Change {
        let reason = self.removal(&path).map(|removed| removed.explain(&[]));
        Change::dropped(path, reason.unwrap_or_else(|| "the schema has no place for it".into()))
    }

    /// The declaration that covers `path`, if any.
    pub(crate) fn removal(&self, path: &Path) -> Option<&Removed> {
        let covers =
            |removed: &&Removed| self.attribute_names(&removed.path).eq(self.attribute_names(path));
        self.0.removed.iter().find(covers)
    }

    /// The attribute names in `path`, without its indexes and its keys of maps.
    fn attribute_names<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a str> {
        let mut ty = self.ty();
        let mut steps = path.steps().iter();
        std::iter::from_fn(move || {
            for step in steps.by_ref() {
                // A path may leave out its indexes, so lists and sets are passed through at once.
                while let Type::List(item) | Type::Set(item) = ty {
                    ty = item;
                }
                // In a map, the step is a key.
                if let Type::Map(item) = ty {
                    ty = item;
                    continue;
                }
                let Some(name) = step.as_name() else { continue };
                if let Type::Object(object) = ty {
                    ty = object.get(name).unwrap_or(&Type::Dynamic);
                }
                return Some(name);
            }
            None
        })
    }
}

/// Whether `ty` has the attribute that `names` lead to.
fn has_attribute(ty: &Type, names: &[&str]) -> bool {
    let Some((first, rest)) = names.split_first() else { return true };
    match ty {
        Type::Object(object) => object.get(first).is_some_and(|ty| has_attribute(ty, rest)),
        Type::List(item) | Type::Set(item) | Type::Map(item) => has_attribute(item, names),
        Type::Tuple(items) => items.iter().any(|item| has_attribute(item, names)),
        // A block that holds a dynamic attribute is dynamic itself.
        other => *other == Type::Dynamic,
    }
}

/// `block` without the attribute that `names` lead to.
fn block_without(block: &Block, names: &[&str]) -> Block {
    block.filter_map(|attribute| match names {
        [last] if *last == attribute.name() => None,
        [first, rest @ ..] if *first == attribute.name() => {
            Some(attribute_without(attribute, rest))
        }
        _ => Some(attribute),
    })
}

fn attribute_without(attribute: Attribute, names: &[&str]) -> Attribute {
    if attribute.nested().is_some() {
        return attribute.edit_nested(|nested| nested.block = block_without(&nested.block, names));
    }
    let ty = type_without(attribute.ty(), names);
    attribute.with_type(ty)
}

fn type_without(ty: &Type, names: &[&str]) -> Type {
    match ty {
        Type::List(item) => Type::list(type_without(item, names)),
        Type::Set(item) => Type::set(type_without(item, names)),
        Type::Map(item) => Type::map(type_without(item, names)),
        Type::Tuple(items) => {
            Type::Tuple(items.iter().map(|item| type_without(item, names)).collect())
        }
        Type::Object(object) => Type::object(object.iter().filter_map(|(name, ty)| match names {
            [last] if *last == name => None,
            [first, rest @ ..] if *first == name => Some((name, type_without(ty, rest))),
            _ => Some((name, ty.clone())),
        })),
        other => other.clone(),
    }
}
