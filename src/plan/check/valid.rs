//! Whether a plan is valid for its configuration.

use super::Checker;
use crate::Value;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};

impl Checker {
    pub(super) fn planned_object(
        &mut self,
        block: &Block,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) {
        match (config, planned) {
            (Value::Null, Value::Null) | (Value::Unknown(_), Value::Unknown(_)) => {}
            (Value::Null, _) => {
                self.report("the plan has an object that the configuration lacks", config, planned)
            }
            (_, Value::Null) => {
                self.report("the plan lacks an object that the configuration has", config, planned)
            }
            (Value::Unknown(_), _) => {
                self.report("an unknown block must stay unknown", config, planned)
            }
            (_, Value::Unknown(_)) => self.report("a block must not be unknown", config, planned),
            _ => block.attributes().iter().for_each(|attribute| {
                let [prior, config, planned] =
                    [prior, config, planned].map(|object| object.field(attribute.name()));
                self.within(attribute.name(), |checker| {
                    checker.planned_attribute(attribute, prior, config, planned)
                });
            }),
        }
    }

    fn planned_attribute(
        &mut self,
        attribute: &Attribute,
        prior: &Value,
        config: &Value,
        planned: &Value,
    ) {
        let rule = match attribute.nested() {
            _ if attribute.write_only && planned.is_null() => return,
            _ if attribute.write_only => "a write-only attribute must be null",
            _ if planned == config => return,
            Some(nested) if nested.syntax == Syntax::Block => {
                return self.planned_items(nested, prior, config, planned);
            }
            _ if planned.equivalent(config)
                || !prior.is_null() && !config.is_null() && planned.equivalent(prior) =>
            {
                return;
            }
            _ if attribute.usage == Usage::Computed
                || attribute.usage.is_computed() && config.is_null() =>
            {
                return;
            }
            _ if config.is_null() => {
                "a value is planned for an attribute that is neither set nor computed"
            }
            Some(nested) if nested.syntax == Syntax::Attributes => {
                return self.planned_items(nested, prior, config, planned);
            }
            _ => "the planned value is neither the configured nor the prior one",
        };
        self.report(rule, config, planned);
    }

    fn planned_items(&mut self, nested: &Nested, prior: &Value, config: &Value, planned: &Value) {
        let keys = |value| Value::entries(value).map(|(key, _)| key);
        let rule = match nested.nesting {
            Nesting::Single | Nesting::Group => {
                return self.planned_object(&nested.block, prior, config, planned);
            }
            _ if config.is_unknown() || planned.is_unknown() => {
                return self.planned_object(&nested.block, prior, config, planned);
            }
            _ if planned.is_null() => "a collection of blocks must be empty, not null",
            Nesting::Set if nested.syntax == Syntax::Block || !planned.is_wholly_known() => {
                if !planned.items().iter().any(Value::is_unknown) {
                    return;
                }
                "a block must not be unknown"
            }
            _ if planned.items().len() != config.items().len() => {
                "the number of blocks differs from the configuration"
            }
            Nesting::Set => return,
            _ if !keys(planned).eq(keys(config)) => {
                "the keys of the blocks differ from the configuration"
            }
            _ => {
                for (step, config) in config.children() {
                    let [prior, planned] =
                        [prior, planned].map(|items| items.child(&step).unwrap_or(&Value::Null));
                    self.within(step, |checker| {
                        checker.planned_object(&nested.block, prior, config, planned)
                    });
                }
                return;
            }
        };
        self.report(rule, config, planned);
    }
}
