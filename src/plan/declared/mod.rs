//! Planning from the facts that a schema declares.

pub(crate) mod embedded;
pub(crate) mod pairing;
mod replace;

use std::cell::LazyCell;

use self::embedded::Plans;
use self::pairing::pair_items;
use self::replace::find_replacements;
use super::Plan;
use crate::schema::{Attribute, Block, Nested, Nesting, Source, Usage};
use crate::state::blocks::{is_loose, pack, unpack};
use crate::{Path, Result, State, Value};

impl Plan {
    /// The plan that follows from the schema's facts alone. A null `prior` is a create, and a null
    /// `config` a destroy. `private` is the [private state](Self::private) of the last plan, which
    /// only a resource that is embedded in this one reads and changes.
    ///
    /// | [`Source`] of an attribute that is left out | On create | On update |
    /// |---|---|---|
    /// | `Default` | the default | the default |
    /// | `Allocated` | unknown | the prior value |
    /// | `Revised`, `Observed` | unknown | unknown if anything else changes |
    ///
    /// Write-only attributes are null. If one that [replaces](Attribute::replaces) changes or is
    /// unknown, the state is that of a new object and [`replace`](Self::replace) says why.
    ///
    /// ```
    /// use k8s_tfstate::mapping::{Mapping, Scalar, field};
    /// use k8s_tfstate::{State, codec::json, plan::Plan};
    ///
    /// #[derive(Default)]
    /// struct Disk { id: String, zone: String, size: u32 }
    /// let mapping = Mapping::new([
    ///     field!(Disk.id, "id", Scalar).computed(),
    ///     field!(Disk.zone, "zone", Scalar).replaces(),
    ///     field!(Disk.size, "size", Scalar).default_value(10),
    /// ]);
    /// let prior = json::decode(mapping.schema(), r#"{"id": "d1", "zone": "a", "size": 20}"#)?;
    ///
    /// let plan = Plan::declared(&prior, &json::decode(mapping.schema(), r#"{"zone": "a"}"#)?, &[])?;
    /// assert_eq!(plan.state.get_str("id")?, Some("d1"));
    /// assert_eq!(plan.state.get_i64("size")?, Some(10));
    ///
    /// let plan = Plan::declared(&prior, &json::decode(mapping.schema(), r#"{"zone": "b"}"#)?, &[])?;
    /// assert_eq!(plan.replace[0].to_string(), "zone");
    /// assert!(plan.state.get("id")?.is_unknown());
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the two states are not of one schema.
    pub fn declared(prior: &State, config: &State, private: &[u8]) -> Result<Self> {
        let mut plan = Self::from_facts(prior, config, config.clone())?;
        let embedded = Plans::new(prior, config, private)?;
        plan.replace.extend(embedded.replacements());
        if !plan.replace.is_empty() {
            let create = Self::declared(&State::null(config.schema()), config, &[])?;
            return Ok(Self { replace: plan.replace, ..create });
        }
        embedded.place(&mut plan.state);
        if plan.is_update_of(prior) {
            plan.reopen(&[Source::Revised, Source::Observed]);
            // An embedded resource has decided for itself what its own update reopens.
            embedded.place(&mut plan.state);
        }
        plan.private = embedded.private().unwrap_or_else(|| private.to_vec());
        Ok(plan)
    }

    /// Like [`new`](Self::new), once the facts have filled in what `predicted` leaves unset.
    pub(crate) fn from_facts(prior: &State, config: &State, mut predicted: State) -> Result<Self> {
        super::same_type(config, prior)?;
        let block = config.schema().block();
        predict_object(block, prior.value(), config.value(), predicted.value_mut());
        let mut plan = Self::new(prior, config, predicted)?;
        open_what_is_made_from_unknowns(&mut plan.state);
        if !prior.is_null() && !config.is_null() {
            find_replacements(
                block,
                prior.value(),
                plan.state.value(),
                &mut Path::root(),
                &mut plan.replace,
            );
        }
        Ok(plan)
    }

    /// Whether this changes an object that exists.
    pub(crate) fn is_update_of(&self, prior: &State) -> bool {
        !prior.is_null() && self.state.value() != prior.value()
    }

    /// Makes unknown what comes from `sources`, since it may be written in answer to the update.
    pub(crate) fn reopen(&mut self, sources: &[Source]) {
        let mut reopen = |attribute: &Attribute, value: &mut Value| {
            let is_stirred = attribute.changes_remotely() && sources.contains(&attribute.source);
            // A remote system that has never revised an attribute does not keep it at all.
            let is_unused = || attribute.source == Source::Revised && attribute.is_unset(value);
            if is_stirred && !attribute.by_rule && !is_unused() {
                *value = Value::UNKNOWN;
            }
        };
        let schema = self.state.schema().clone();
        let Value::Object(planned) = self.state.value_mut() else { return };
        for (attribute, value) in schema.block().attributes().iter().zip(planned.values_mut()) {
            // Most of a resource is its spec, which has nothing to reopen.
            let holds_changing = attribute.nested().is_some_and(|nested| nested.block.has_changing);
            if attribute.changes_remotely() || holds_changing {
                attribute.for_each_mut(value, &mut reopen);
            }
        }
    }
}

/// Fills in one object of the prediction. `prior` is null if the object is new.
fn predict_object(block: &Block, prior: &Value, config: &Value, predicted: &mut Value) {
    let (Value::Object(configured), Value::Object(predicted)) = (config, predicted) else { return };
    // One walk of the object costs less than looking up each name that decides an attribute.
    let has_unknown = LazyCell::new(|| !config.is_wholly_known());
    let is_unknown = |name: &&str| *has_unknown && !config.field(name).is_wholly_known();

    let values = configured.values().iter().zip(predicted.values_mut());
    for (position, (attribute, (configured, predicted))) in
        block.attributes().iter().zip(values).enumerate()
    {
        // Terraform lets only what is not configured be unknown. A block's attributes can be.
        let may_be_unknown = || configured.is_null() || attribute.is_block();
        if attribute.decided_by.iter().any(is_unknown) && may_be_unknown() {
            *predicted = Value::UNKNOWN;
        } else if needs_prediction(attribute, configured, predicted) {
            let prior = (!prior.is_null()).then(|| prior.field_at(position));
            predict_unset(attribute, prior, predicted);
        } else if let Some(nested) = attribute.nested()
            && attribute.usage != Usage::Computed
        {
            let predict = if is_loose(attribute) { predict_loose_blocks } else { predict_objects };
            predict(nested, prior.field_at(position), configured, predicted);
        }
    }
}

/// Whether neither the configuration nor the prediction so far has a value for a computed attribute.
fn needs_prediction(attribute: &Attribute, configured: &Value, predicted: &Value) -> bool {
    // A struct's member that cannot be unset says so with its stand-in.
    let is_unpredicted = || attribute.is_unset(predicted) || *predicted == attribute.stand_in;
    attribute.usage.is_computed() && attribute.is_unset(configured) && is_unpredicted()
}

/// There is no `prior` value if the object is new.
fn predict_unset(attribute: &Attribute, prior: Option<&Value>, predicted: &mut Value) {
    *predicted = match &attribute.source {
        Source::Default(value) => value.clone(),
        Source::Allocated if attribute.by_rule => return,
        Source::Allocated | Source::Revised | Source::Observed => {
            prior.cloned().unwrap_or(Value::UNKNOWN)
        }
        Source::Unset | Source::Derived => return,
    };
}

/// Blocks that hold a dynamic attribute are predicted as the list or map that they stand for.
fn predict_loose_blocks(nested: &Nested, prior: &Value, config: &Value, predicted: &mut Value) {
    let unpacked = [prior, config, &*predicted].map(|blocks| unpack(nested, blocks.clone()));
    // `Plan::new` unpacks them too, and reports what does not fit.
    if let [Ok((prior, _)), Ok((config, _)), Ok((mut items, _))] = unpacked {
        predict_objects(nested, &prior, &config, &mut items);
        *predicted = pack(nested, items);
    }
}

fn predict_objects(nested: &Nested, prior: &Value, config: &Value, predicted: &mut Value) {
    let block = &nested.block;
    match (nested.nesting, &mut *predicted) {
        (Nesting::Single | Nesting::Group, _) => predict_object(block, prior, config, predicted),
        (_, Value::Map(map)) => {
            for (key, item) in map.iter_mut() {
                predict_object(block, prior.field(key), config.field(key), item);
            }
        }
        (_, Value::List(items)) => {
            let priors = priors_to_predict_from(nested, prior, config);
            for ((item, prior), config) in items.iter_mut().zip(priors).zip(config.items()) {
                predict_object(block, prior, config, item);
            }
        }
        // A set has no order to pair by, so each member is predicted from its configuration.
        (_, Value::Set(_)) => {
            let priors = pair_items(nested, prior.items(), config.items());
            let mut members = config.items().to_vec();
            for ((member, prior), config) in members.iter_mut().zip(priors).zip(config.items()) {
                predict_object(block, prior, config, member);
            }
            *predicted = Value::set(members);
        }
        _ => {}
    }
}

/// Like [`pair_items`], but saves the pairing if no prediction would read the prior object.
fn priors_to_predict_from<'v>(nested: &Nested, prior: &'v Value, config: &Value) -> Vec<&'v Value> {
    let reads_prior = |attribute: &Attribute| match attribute.source {
        Source::Allocated if attribute.by_rule => attribute.nested().is_some(),
        Source::Allocated | Source::Revised | Source::Observed => true,
        Source::Default(_) | Source::Unset | Source::Derived => attribute.nested().is_some(),
    };
    if nested.block.attributes().iter().any(reads_prior) {
        return pair_items(nested, prior.items(), config.items());
    }
    vec![&Value::Null; config.items().len()]
}

/// An id, for instance, is not known before the name that it is made from.
fn open_what_is_made_from_unknowns(planned: &mut State) {
    let schema = planned.schema().clone();
    for attribute in schema.block().attributes() {
        let is_unknown = |path: &&str| {
            // A lookup is slow, and needless if the attribute that it starts at is wholly known.
            let start = path.split(['.', '[']).next().unwrap_or_default();
            !planned.value().field(start).is_wholly_known()
                && planned.get(path).is_ok_and(|value| value.is_unknown())
        };
        if attribute.usage == Usage::Computed && attribute.made_from.iter().any(is_unknown) {
            planned.value_mut().replace_at(&[attribute.name().into()], Value::UNKNOWN);
        }
    }
}
