//! Making the facts about an attribute agree with each other, and with what Terraform can do.
//!
//! This happens once all the facts are in, so the order in which they were stated cannot matter.
//! The docs of [`Block::new`](super::Block::new) list the rules.

use super::{Attribute, Nested, Nesting, Source, Syntax, Usage};

impl Attribute {
    pub(crate) fn settled(mut self) -> Self {
        // Terraform has these flags only for attributes.
        if self.is_block() && (self.usage == Usage::Computed || self.write_only) {
            self = self.into_nested_attribute();
        }
        match self.nested().map(|nested| nested.syntax) {
            Some(Syntax::Block) => self.settled_block(),
            Some(Syntax::Attributes | Syntax::Type) => self.settled_objects().settled_source(),
            None => self.settled_source(),
        }
    }

    fn settled_block(mut self) -> Self {
        let (is_required, is_sensitive) = (self.usage == Usage::Required, self.sensitive);
        self = self.edit_nested(|nested| {
            settle_limits(nested, is_required);
            // Terraform has no flag for a sensitive block, so its attributes must keep the secret.
            if is_sensitive {
                nested.block = nested.block.filter_map(|mut inner| {
                    inner.sensitive = true;
                    Some(inner)
                });
            }
        });
        // All that Terraform knows of a block's usage is its minimum, and it takes none for a map.
        let has_minimum = |nested: &Nested| nested.min_items > 0 && nested.nesting != Nesting::Map;
        self.usage =
            if self.nested().is_some_and(has_minimum) { Usage::Required } else { Usage::Optional };
        self
    }

    /// For nested objects that are not blocks.
    fn settled_objects(mut self) -> Self {
        self = self.edit_nested(|nested| {
            if nested.nesting == Nesting::Group {
                nested.nesting = Nesting::Single;
            }
            // Only an attribute with flags inside it can leave a part of its value out.
            if nested.block.has_write_only {
                nested.syntax = Syntax::Attributes;
            }
            // Terraform allows a block only in another block.
            if nested.block.attributes().iter().any(Self::is_block) {
                nested.block = nested.block.filter_map(|inner| Some(inner.into_nested_attribute()));
            }
        });
        // A plain type has no flags inside it, so the whole must keep the secret.
        let hides_a_secret = |it: &Nested| it.syntax == Syntax::Type && it.block.has_sensitive;
        self.sensitive |= self.nested().is_some_and(hides_a_secret);
        self
    }

    fn settled_source(mut self) -> Self {
        // Terraform lets no provider set a write-only attribute.
        if self.write_only && self.usage == Usage::OptionalComputed {
            self.usage = Usage::Optional;
            self.source = Source::Unset;
        }
        // It lets a plan fill in only what is computed.
        let has_default = matches!(self.source, Source::Default(_));
        if has_default && self.usage == Usage::Optional && !self.write_only {
            self.usage = Usage::OptionalComputed;
        }
        // A field of the remote API may be computed just so that a stored value can stay.
        let is_own = self.api_name.is_none() && !self.zero_is_unset;
        if is_own && self.usage.is_computed() && self.source == Source::Unset {
            self.source = Source::Allocated;
        }
        self
    }

    fn into_nested_attribute(self) -> Self {
        if !self.is_block() {
            return self;
        }
        self.edit_nested(|nested| nested.syntax = Syntax::Attributes)
    }
}

/// For a block, being required and having a minimum are one fact.
fn settle_limits(nested: &mut Nested, is_required: bool) {
    let min_items = nested.min_items.max(usize::from(is_required));
    match nested.nesting {
        Nesting::List | Nesting::Set | Nesting::Map => nested.min_items = min_items,
        // Terraform wants the limits of a single block to be equal.
        Nesting::Single => {
            nested.min_items = min_items.min(1);
            nested.max_items = (min_items > 0).then_some(1);
        }
        // A group is there whether or not it is written.
        Nesting::Group => {
            nested.min_items = 0;
            nested.max_items = None;
        }
    }
}
