//! Whether a plan is valid for its configuration.

use std::ops::RangeInclusive;

use super::Checker;
use crate::Value;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};

const COUNT_DIFFERS: &str = "the number of blocks differs from the configuration";
const UNKNOWN_BLOCK: &str = "a block must not be unknown";

impl Checker {
    /// Checks the plan for one instance of `block`.
    pub(super) fn planned_object(
        &mut self,
        block: &Block,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) {
        let rule = match (config.concrete(), planned.concrete()) {
            (Value::Null, Value::Null) | (Value::Unknown(_), Value::Unknown(_)) => return,
            (Value::Null, _) => "the plan has an object that the configuration lacks",
            (_, Value::Null) => "the plan lacks an object that the configuration has",
            (Value::Unknown(_), _) => "an unknown block must stay unknown",
            (_, Value::Unknown(_)) => UNKNOWN_BLOCK,
            _ => return self.planned_attributes(block, prior, config, planned),
        };
        self.report(rule, config, planned);
    }

    fn planned_attributes(
        &mut self,
        block: &Block,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) {
        for attribute in block.attributes() {
            let name = attribute.name();
            let [prior, config, planned] =
                [prior, config, planned].map(|object| object.field(name));
            self.within(name, |checker| {
                checker.planned_attribute(attribute, prior, config, planned)
            });
        }
    }

    fn planned_attribute(
        &mut self,
        attribute: &Attribute,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) {
        // Write-only attributes have a check of their own.
        if attribute.write_only || planned == config {
            return;
        }
        let nested = attribute.nested();
        // A block has no flags of its own, so only what is inside it can be computed.
        if let Some(blocks) = nested
            && blocks.syntax == Syntax::Block
        {
            return self.planned_objects(blocks, prior, config, planned);
        }

        // Terraform accepts any value for a computed attribute that the configuration does not set.
        let is_left_to_compute = attribute.usage.is_computed() && config.is_null();
        let provider_decides = attribute.usage == Usage::Computed || is_left_to_compute;
        if provider_decides || planned.equivalent(config) {
            return;
        }
        // Terraform refuses even a zero here, such as `""` or `[]`.
        if config.is_null() && !planned.is_null() {
            let rule = "a value is planned for an attribute that is neither set nor computed";
            return self.report(rule, config, planned);
        }
        // Planning the prior value says that the configured one means the same.
        if !config.is_null() && !prior.is_null() && planned.equivalent(prior) {
            return;
        }
        // Nested attributes are checked one by one. Any other value is compared as a whole.
        if let Some(nested) = nested
            && nested.syntax == Syntax::Attributes
        {
            return self.planned_objects(nested, prior, config, planned);
        }
        let rule = "the planned value is neither the configured nor the prior one";
        self.report(rule, config, planned);
    }

    /// A plan must have exactly the nested objects of the configuration.
    fn planned_objects(&mut self, nested: &Nested, prior: &Value, config: &Value, planned: &Value) {
        let is_single = matches!(nested.nesting, Nesting::Single | Nesting::Group);
        // A collection that is null or unknown as a whole falls under the rules for one object.
        let has_no_items = config.is_unknown() || planned.is_unknown() || planned.is_null();
        if is_single || has_no_items {
            return self.planned_object(&nested.block, prior, config, planned);
        }
        if let Some(rule) = broken_collection_rule(nested, config, planned) {
            return self.report(rule, config, planned);
        }
        // Terraform cannot tell which members of two sets belong together, so it looks no further.
        if nested.nesting == Nesting::Set {
            return;
        }
        // It pairs the items of a list by index, and those of a map by key.
        for (step, config) in config.children() {
            let [prior, planned] =
                [prior, planned].map(|items| items.child(&step).unwrap_or(&Value::Null));
            self.within(step, |checker| {
                checker.planned_object(&nested.block, prior, config, planned)
            });
        }
    }
}

/// What is wrong with the number or the keys of the planned objects, if anything.
fn broken_collection_rule(
    nested: &Nested,
    config: &Value,
    planned: &Value,
) -> Option<&'static str> {
    match (nested.nesting, nested.syntax) {
        // Terraform does not count a set of blocks.
        (Nesting::Set, Syntax::Block) => {
            planned.items().iter().any(Value::is_unknown).then_some(UNKNOWN_BLOCK)
        }
        // It counts a set of nested attributes, if the configured size is certain.
        (Nesting::Set, _) => {
            let configured = possible_sizes(config);
            let is_certain = configured.start() == configured.end();
            let disagrees = is_certain && !possible_sizes(planned).contains(configured.end());
            disagrees.then_some(COUNT_DIFFERS)
        }
        (Nesting::Map, _) => {
            let keys = |value| Value::entries(value).map(|(key, _)| key);
            let keys_differ = keys(planned).ne(keys(config));
            keys_differ.then_some("the keys of the blocks differ from the configuration")
        }
        _ => (planned.items().len() != config.items().len()).then_some(COUNT_DIFFERS),
    }
}

/// How many members a set can have in the end. Those with unknowns may turn out to be equal.
fn possible_sizes(set: &Value) -> RangeInclusive<usize> {
    let size = set.items().len();
    if set.is_wholly_known() { size..=size } else { 1..=size }
}
