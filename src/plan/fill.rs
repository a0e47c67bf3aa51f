//! Bending a prediction, in place, into a plan that Terraform accepts.

use crate::Value;
use crate::schema::{Attribute, Block, Nested, Nesting, Syntax, Usage};

pub(super) fn object(block: &Block, prior: &Value, config: &Value, planned: &mut Value) {
    let Value::Object(configured) = config else { return *planned = config.clone() };
    if !matches!(planned, Value::Object(_)) {
        let blank = if planned.is_unknown() { Value::UNKNOWN } else { Value::Null };
        *planned = Value::Object(configured.map_values(|_| blank.clone()));
    }
    let Value::Object(planned) = planned else { return };
    let priors = if let Value::Object(prior) = prior { prior.values() } else { &[] };
    for (i, ((attribute, config), planned)) in
        block.attributes().iter().zip(configured.values()).zip(planned.values_mut()).enumerate()
    {
        value(attribute, priors.get(i).unwrap_or(&Value::Null), config, planned);
    }
}

#[inline]
fn value(attribute: &Attribute, prior: &Value, config: &Value, planned: &mut Value) {
    match attribute.nested() {
        _ if attribute.write_only => *planned = Value::Null,
        _ if config.is_null() && !attribute.usage.is_computed() => *planned = Value::Null,
        _ if config.is_null() => {
            // A zero that means unset may stay, so that dropping it from the configuration is no change.
            if planned.is_null()
                && (attribute.usage == Usage::Computed
                    || attribute.zero_is_unset && prior.is_zero())
            {
                *planned = prior.clone();
            }
        }
        Some(nested) if nested.syntax != Syntax::Type => items(nested, prior, config, planned),
        _ if planned == config => {}
        _ if planned == prior && !prior.is_null() && config.is_wholly_known() => {}
        _ if planned.is_null()
            && attribute.zero_is_unset
            && prior.is_zero()
            && config.is_wholly_known() =>
        {
            *planned = prior.clone()
        }
        _ => *planned = config.clone(),
    }
}

fn items(nested: &Nested, prior: &Value, config: &Value, planned: &mut Value) {
    let block = &nested.block;
    let filler = if planned.is_unknown() { Value::UNKNOWN } else { Value::Null };
    match (nested.nesting, config) {
        (Nesting::Single | Nesting::Group, _) => object(block, prior, config, planned),
        (_, Value::List(configured)) => {
            let mut items =
                if let Value::List(items) = planned { std::mem::take(items) } else { Vec::new() };
            items.resize(configured.len(), filler);
            for (i, (config, planned)) in configured.iter().zip(&mut items).enumerate() {
                object(block, prior.items().get(i).unwrap_or(&Value::Null), config, planned);
            }
            *planned = Value::List(items);
        }
        (_, Value::Map(configured)) => {
            let entry = |(key, config)| {
                let mut item = planned.get_mut(key).map_or_else(|| filler.clone(), Value::take);
                object(block, prior.field(key), config, &mut item);
                (key, item)
            };
            *planned = Value::map(configured.iter().map(entry).collect::<Vec<_>>());
        }
        // A member has no identity but its content, so it takes the prediction that it agrees with.
        (_, Value::Set(configured)) => {
            let mut unused = planned.items().to_vec();
            let member = |config| {
                let filled = |mut member: Value| {
                    object(block, &Value::Null, config, &mut member);
                    member
                };
                let agreeing =
                    unused.iter().position(|predicted| filled(predicted.clone()) == *predicted);
                agreeing.map_or_else(|| filled(Value::UNKNOWN), |i| unused.remove(i))
            };
            *planned = Value::set(configured.as_slice().iter().map(member));
        }
        _ => *planned = config.clone(),
    }
}
