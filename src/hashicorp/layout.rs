//! A block of the catalogue with its exceptions applied: what flatten and expand walk.

use std::collections::HashMap;

use super::exceptions::{Condition, RULES, Rule, Zero};
use super::scalar::Scalar;
use super::table::{self, AttributeRow};
use crate::schema::{Attribute, Block, Nesting, Usage};
use crate::{Type, Value};

/// Rules, each with the path to its attribute from the block at hand.
type Rules = Vec<(&'static str, Rule)>;

/// One block, and how each of its attributes relates to the API's object.
pub(super) struct Layout {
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
    pub(super) inline: Option<usize>,
    /// Rules about attributes that the block no longer has.
    pub(super) former: Rules,
}

/// How one attribute relates to the API.
pub(super) struct Field {
    pub(super) name: &'static str,
    pub(super) api_name: Option<&'static str>,
    pub(super) form: Form,
    pub(super) is_set: bool,
    pub(super) zero: Zero,
    pub(super) rules: Vec<Rule>,
}

/// What the API has for an attribute.
pub(super) enum Form {
    Scalar(Scalar),
    Items(Scalar),
    Entries(Scalar),
    /// An object, of which the state has only this one text.
    Member(&'static str),
    /// One object, which the state holds as a list of one block.
    Object(Layout),
    Objects(Layout),
}

/// Whether a field has a rule that matches a pattern.
macro_rules! has_rule {
    ($field:expr, $pattern:pat) => {
        $field.rules.iter().any(|rule| matches!(rule, $pattern))
    };
}
pub(super) use has_rule;

impl Layout {
    /// The layout of a whole type. `mode` is `resource` or `data`.
    pub(super) fn root(mode: &str, block: &'static str, namespaced: bool) -> Self {
        let mut by_owner: HashMap<&str, Rules> = HashMap::new();
        for (key, rule) in RULES {
            let (owner, path) = key.split_once('.').expect("a rule names an owner and a path");
            by_owner.entry(owner).or_default().push((path, *rule));
        }
        let owners = [mode, &format!("{mode}:{}", table::api_type(block))];
        let rules = owners.iter().filter_map(|owner| by_owner.get(*owner)).flatten().copied();
        let mut root = Self::new(block, rules.collect(), &by_owner);

        root.block = root.block.filter_map(|mut attribute| {
            if attribute.name() == "id" {
                attribute.made_from = if namespaced {
                    &["metadata.name", "metadata.namespace"]
                } else {
                    &["metadata.name"]
                };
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

    fn new(block: &'static str, mut rules: Rules, by_owner: &HashMap<&str, Rules>) -> Self {
        rules.extend(by_owner.get(table::api_type(block)).into_iter().flatten());
        let fields = table::attributes(block).map(|row| Field::new(&row, &rules, by_owner));
        let (fields, attributes): (Vec<_>, Vec<_>) = fields.unzip();

        let named = fields.iter().enumerate().filter_map(|(i, field)| Some((field.api_name?, i)));
        let by_api_name: Vec<_> = named.collect();
        rules.retain(|(path, rule)| {
            *path == "*" || matches!(rule, Rule::Removed(_) | Rule::MovedToStatus)
        });
        let account = fields.iter().find(|field| has_rule!(field, Rule::NamesAccount));
        Self {
            unset: fields.iter().zip(&attributes).map(|(field, it)| field.unset(it.ty())).collect(),
            always_written: fields.iter().any(|field| has_rule!(field, Rule::AlwaysWritten)),
            account_field: account.and_then(|field| field.api_name),
            inline: fields.iter().position(|field| has_rule!(field, Rule::Inline)),
            block: Block::new(attributes),
            former: rules,
            by_api_name,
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

    /// The layout of the inline block, if there is one.
    pub(super) fn inlined(&self) -> Option<&Self> {
        self.fields[self.inline?].layout()
    }

    /// What the provider stores for an object with nothing in it.
    pub(super) fn empty(&self) -> Value {
        if self.always_written {
            return self.block.object_type().instantiate(self.unset.clone());
        }
        let value = |(field, unset): (&Field, &Value)| field.layout().map(|_| unset.clone()).into();
        self.block
            .object_type()
            .instantiate(self.fields.iter().zip(&self.unset).map(value).collect())
    }
}

impl Field {
    fn new(
        row: &AttributeRow,
        rules: &Rules,
        by_owner: &HashMap<&str, Rules>,
    ) -> (Self, Attribute) {
        let mut own = Vec::new();
        let mut below = Rules::new();
        for (path, rule) in rules {
            match path.strip_prefix(row.name).map(|rest| (rest, rest.strip_prefix('.'))) {
                Some(("", _)) => own.push(*rule),
                Some((_, Some(rest))) => below.push((rest, *rule)),
                _ => {}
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
        let field = Self { name: row.name, api_name: row.api_name, form, is_set, zero, rules: own };
        let attribute = field.attribute(row);
        (field, attribute)
    }

    fn attribute(&self, row: &AttributeRow) -> Attribute {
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
    pub(super) fn layout(&self) -> Option<&Layout> {
        match &self.form {
            Form::Object(layout) | Form::Objects(layout) => Some(layout),
            _ => None,
        }
    }

    /// Whether it means anything beside the other values of `block`.
    pub(super) fn applies(&self, block: &Value) -> bool {
        !self.rules.iter().any(|rule| matches!(rule, Rule::OnlyIf(test) if !test.holds(block)))
    }

    /// Whether the provider reads this key of the map only if the earlier state has it.
    pub(super) fn hides_key(&self, key: &str) -> bool {
        self.rules.iter().any(|rule| matches!(rule, Rule::HiddenKeys(is_hidden) if is_hidden(key)))
    }

    fn unset(&self, ty: &Type) -> Value {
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

impl Condition {
    /// Whether it holds in `object`, or may once that is known.
    pub(super) fn holds(self, object: &Value) -> bool {
        let (Self::Is(name, _) | Self::IsSet(name) | Self::IsUnset(name)) = self;
        let value = object.field(name);
        let is_unset = value.is_null() || value.is_zero();
        let holds = match self {
            Self::Is(_, text) => value.as_str() == Some(text),
            Self::IsSet(_) => !is_unset,
            Self::IsUnset(_) => is_unset,
        };
        holds || value.is_unknown()
    }
}
