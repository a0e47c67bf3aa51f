//! One attribute of a block: how it relates to the API, and how the schema declares it.

use super::{Layout, Rules, RulesByOwner};
use crate::hashicorp::exceptions::{Rule, Zero};
use crate::hashicorp::scalar::Scalar;
use crate::hashicorp::table::AttributeRow;
use crate::schema::{Attribute, Nesting, Usage};
use crate::{Type, Value};

/// How one attribute relates to the API.
pub(crate) struct Field {
    pub(crate) name: &'static str,
    /// `None` if the API has no such field, as for a setting of the provider.
    pub(crate) api_name: Option<&'static str>,
    pub(crate) form: Form,
    /// Whether the state holds its items as a set, and so without their order.
    pub(crate) is_set: bool,
    pub(crate) zero: Zero,
    pub(crate) rules: Vec<Rule>,
}

/// What the API has for an attribute.
pub(crate) enum Form {
    Scalar(Scalar),
    /// A list of scalars.
    Items(Scalar),
    /// A map of scalars.
    Entries(Scalar),
    /// An object, of which the state has only this one text.
    Member(&'static str),
    /// One object, which the state holds as a list of one block.
    Object(Layout),
    /// A list of objects.
    Objects(Layout),
}

/// Whether a field has a rule that matches a pattern.
macro_rules! has_rule {
    ($field:expr, $pattern:pat) => {
        $field.rules.iter().any(|rule| matches!(rule, $pattern))
    };
}

/// What a field's first rule that matches a pattern holds.
macro_rules! find_rule {
    ($field:expr, $pattern:pat => $found:expr) => {
        $field.rules.iter().find_map(|rule| match rule {
            $pattern => Some($found),
            _ => None,
        })
    };
}
pub(crate) use {find_rule, has_rule};

impl Field {
    /// `rules` are those of the block that it is in.
    pub(super) fn new(row: &AttributeRow, rules: &Rules, by_owner: &RulesByOwner) -> Self {
        let mut own = Vec::new();
        let mut below = Rules::new();
        for (path, rule) in rules {
            let Some(rest) = path.strip_prefix(row.name) else { continue };
            if rest.is_empty() {
                own.push(*rule);
            } else if let Some(inner_path) = rest.strip_prefix('.') {
                below.push((inner_path, *rule));
            }
        }
        let mut form = match (Scalar::of(row), row.collection) {
            (Some(scalar), "") => Form::Scalar(scalar),
            (Some(scalar), "map") => Form::Entries(scalar),
            (Some(scalar), _) => Form::Items(scalar),
            (None, _) => {
                let layout = Layout::new(row.item, below, by_owner);
                if row.api_form.has("array") { Form::Objects(layout) } else { Form::Object(layout) }
            }
        };
        // The API wants a required field even if it is zero.
        let has_zero = matches!(form, Form::Scalar(scalar) if scalar.has_zero());
        let mut zero =
            if has_zero && row.api_form.has("required") { Zero::Meant } else { Zero::Unset };
        for rule in &own {
            match rule {
                Rule::ZeroIs(meaning) => zero = *meaning,
                Rule::Member(name) => form = Form::Member(name),
                _ => {}
            }
        }
        let is_set = row.collection == "set";
        Self { name: row.name, api_name: row.api_name, form, is_set, zero, rules: own }
    }

    /// Its declaration in the schema.
    pub(super) fn attribute(&self, row: &AttributeRow) -> Attribute {
        let nesting = match row.collection {
            "list" => Nesting::List,
            "set" => Nesting::Set,
            "map" => Nesting::Map,
            _ => Nesting::Single,
        };
        let mut attribute = match &self.form {
            Form::Object(layout) | Form::Objects(layout) => self.nested(row, nesting, layout),
            Form::Scalar(scalar) | Form::Items(scalar) | Form::Entries(scalar) => {
                Attribute::new(row.name, scalar.ty(), usage(row)).collected(nesting)
            }
            Form::Member(_) => Attribute::new(row.name, Type::String, usage(row)),
        };
        attribute.api_name = row.api_name;
        attribute.zero_is_unset = row.api_name.is_some() && self.zero == Zero::Unset;
        attribute.sensitive = row.flags.has("sensitive");
        attribute.write_only = row.flags.has("write_only");
        attribute.deprecated = row.flags.has("deprecated");
        for rule in &self.rules {
            if let Rule::MadeFrom(sources) = rule {
                attribute.made_from = sources;
            }
        }
        attribute
    }

    fn nested(&self, row: &AttributeRow, nesting: Nesting, layout: &Layout) -> Attribute {
        // Lookups need to know of a single object, and the provider does not declare them all.
        let is_in_api = row.api_name.is_some() || has_rule!(self, Rule::Inline);
        let holds_one = is_in_api && matches!(self.form, Form::Object(_));
        let mut attribute = Attribute::block(row.name, nesting, layout.block.clone());
        attribute = attribute.edit_nested(|nested| {
            nested.min_items = row.flags.number("min=").unwrap_or(0);
            nested.max_items = row.flags.number("max=").or(holds_one.then_some(1));
        });
        attribute.usage = usage(row);
        if row.flags.has("block") { attribute } else { attribute.into_computed() }
    }

    /// The layout of the blocks that it holds.
    pub(crate) fn layout(&self) -> Option<&Layout> {
        match &self.form {
            Form::Object(layout) | Form::Objects(layout) => Some(layout),
            _ => None,
        }
    }

    /// Whether the API and the state both have `value` as it is, with nothing to report. Most
    /// values are such, and copying them at once saves both walks a good part of their time.
    #[inline]
    pub(in crate::hashicorp) fn is_same_in_both(&self, value: &Value) -> bool {
        let is_plain = match (&self.form, value) {
            (Form::Scalar(Scalar::Text), Value::String(text)) => text.is_ascii(),
            (Form::Scalar(Scalar::Number), Value::Number(_)) => true,
            _ => false,
        };
        is_plain && self.rules.is_empty() && !value.is_zero()
    }

    /// Whether it means anything beside the other values of `block`.
    pub(crate) fn applies(&self, block: &Value) -> bool {
        !self.rules.iter().any(|rule| matches!(rule, Rule::OnlyIf(test) if !test.holds(block)))
    }

    /// Whether the provider reads this key of the map only if the earlier state has it.
    pub(crate) fn hides_key(&self, key: &str) -> bool {
        self.rules.iter().any(|rule| matches!(rule, Rule::HiddenKeys(is_hidden) if is_hidden(key)))
    }

    /// Whether `stored` can only stand for an unset field.
    #[inline]
    pub(crate) fn is_unset(&self, stored: &Value) -> bool {
        stored.is_null() || (self.zero == Zero::Unset && stored.is_zero())
    }

    pub(super) fn stored_when_unset(&self, ty: &Type) -> Value {
        let invented = self.rules.iter().find_map(|rule| match rule {
            Rule::UnsetIsText(text) => Some(Value::from(*text)),
            Rule::UnsetIsTrue => Some(true.into()),
            Rule::UnsetIsNull => Some(Value::Null),
            _ => None,
        });
        invented.unwrap_or_else(|| ty.zero())
    }
}

fn usage(row: &AttributeRow) -> Usage {
    if row.flags.has("required") || row.flags.number("min=").is_some() {
        return Usage::Required;
    }
    match (row.flags.has("optional"), row.flags.has("computed")) {
        (true, true) => Usage::OptionalComputed,
        (false, true) => Usage::Computed,
        (_, false) => Usage::Optional,
    }
}
