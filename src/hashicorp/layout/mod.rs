//! A block of the catalogue with its exceptions applied: what flatten and expand walk.

mod field;

use std::collections::HashMap;
use std::sync::LazyLock;

pub(super) use self::field::{Field, Form, find_rule, has_rule};
use super::exceptions::{Condition, RULES, Rule};
use super::table;
use crate::Value;
use crate::schema::Block;

/// Rules, each with the path to its attribute from the block at hand.
type Rules = Vec<(&'static str, Rule)>;

/// The rules of each owner that [`RULES`] names.
type RulesByOwner = HashMap<&'static str, Rules>;

/// One block, and how each of its attributes relates to the API's object.
pub(crate) struct Layout {
    pub(super) block: Block,
    /// In the order of the block's attributes.
    pub(super) fields: Vec<Field>,
    /// The position of each field that the API has, with its name there.
    by_api_name: Vec<(&'static str, usize)>,
    /// The values that the provider stores for fields that the object lacks.
    pub(super) unset: Vec<Value>,
    /// Whether an object with nothing in it is stored as zeros, and not as nulls.
    pub(super) always_written: bool,
    /// The API's field that names the account whose token is hidden.
    pub(super) account_field: Option<&'static str>,
    /// The position of the block whose attributes are fields of this very object.
    inline: Option<usize>,
    /// Rules about attributes that the block no longer has.
    pub(super) former: Rules,
}

impl Layout {
    /// The layout of a whole type. `mode` is `resource` or `data`.
    pub(super) fn root(mode: &str, block: &'static str, namespaced: bool) -> Self {
        static BY_OWNER: LazyLock<RulesByOwner> = LazyLock::new(|| {
            let mut by_owner = RulesByOwner::new();
            for (key, rule) in RULES {
                let (owner, path) = key.split_once('.').expect("a rule names an owner and a path");
                by_owner.entry(owner).or_default().push((path, *rule));
            }
            by_owner
        });
        let by_owner = &*BY_OWNER;
        let owners = [mode, &format!("{mode}:{}", table::api_type(block))];
        let rules = owners.iter().filter_map(|owner| by_owner.get(*owner)).flatten().copied();
        let mut root = Self::new(block, rules.collect(), by_owner);

        // The id spells out the name, so it is sensitive whenever that is.
        let id_parts: &[&str] =
            if namespaced { &["metadata.name", "metadata.namespace"] } else { &["metadata.name"] };
        root.block = root.block.filter_map(|mut attribute| {
            if attribute.name() == "id" {
                attribute.made_from = id_parts;
            }
            Some(attribute)
        });
        // At the top, an attribute that the API lacks is a setting, which an import leaves null.
        for (field, unset) in root.fields.iter().zip(&mut root.unset) {
            if field.api_name.is_none() && !has_rule!(field, Rule::UnsetIsText(_)) {
                *unset = Value::Null;
            }
        }
        root.always_written = true;
        root
    }

    /// `rules` are those that reach into this block from an enclosing one.
    fn new(block: &'static str, mut rules: Rules, by_owner: &RulesByOwner) -> Self {
        rules.extend(by_owner.get(table::api_type(block)).into_iter().flatten());
        let mut fields = Vec::new();
        let mut attributes = Vec::new();
        let mut unset = Vec::new();
        let mut by_api_name = Vec::new();
        for (position, row) in table::attributes(block).enumerate() {
            let field = Field::new(&row, &rules, by_owner);
            let attribute = field.attribute(&row);
            if let Some(api_name) = field.api_name {
                by_api_name.push((api_name, position));
            }
            unset.push(field.stored_when_unset(attribute.ty()));
            attributes.push(attribute);
            fields.push(field);
        }
        let account = fields.iter().find(|field| has_rule!(field, Rule::NamesAccount));
        Self {
            block: Block::new(attributes),
            always_written: fields.iter().any(|field| has_rule!(field, Rule::AlwaysWritten)),
            account_field: account.and_then(|field| field.api_name),
            inline: fields.iter().position(|field| has_rule!(field, Rule::Inline)),
            former: rules.into_iter().filter(is_about_former_attribute).collect(),
            by_api_name,
            unset,
            fields,
        }
    }

    /// The position of the field that the API calls `api_name`.
    pub(super) fn position(&self, api_name: &str) -> Option<usize> {
        // Scanning a block's few names wins, because most differ in length.
        self.by_api_name.iter().find(|(name, _)| *name == api_name).map(|(_, position)| *position)
    }

    /// The position of the field that the state calls `name`.
    pub(super) fn position_of_attribute(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The position and layout of the block whose attributes are fields of this very object.
    pub(super) fn inline_block(&self) -> Option<(usize, &Self)> {
        let position = self.inline?;
        Some((position, self.fields[position].layout()?))
    }

    /// What the provider stores for an object with nothing in it.
    pub(super) fn empty(&self) -> Value {
        let mut values = self.unset.clone();
        if !self.always_written {
            // The provider's SDK leaves the attributes null, but never a list of blocks.
            for (field, value) in self.fields.iter().zip(&mut values) {
                if field.layout().is_none() {
                    *value = Value::Null;
                }
            }
        }
        self.block.object_type().instantiate(values)
    }
}

fn is_about_former_attribute((path, rule): &(&str, Rule)) -> bool {
    match rule {
        Rule::Removed(_) | Rule::MovedToStatus => true,
        // With a longer path, it is about a block further down.
        Rule::Withdrawn(..) => *path == "*",
        _ => false,
    }
}

/// Whether `value` is one of the two that the provider may store for an unset field.
#[inline]
pub(super) fn is_null_or_zero(value: &Value) -> bool {
    value.is_null() || value.is_zero()
}

impl Condition {
    /// Whether it holds in `object`, or may once that is known.
    pub(super) fn holds(self, object: &Value) -> bool {
        let (Self::Is(name, _) | Self::IsSet(name) | Self::IsUnset(name)) = self;
        let value = object.field(name);
        if value.is_unknown() {
            return true;
        }
        match self {
            Self::Is(_, text) => value.as_str() == Some(text),
            Self::IsSet(_) => !is_null_or_zero(value),
            Self::IsUnset(_) => is_null_or_zero(value),
        }
    }
}
