//! Whether a later value keeps the promises of a plan.

use super::Checker;
use crate::plan::members::Index;
use crate::value::{Dynamic, Number, Refinements};
use crate::{Type, Value};

const TYPE_CHANGED: &str = "the type changed";

impl Checker {
    /// Checks that `actual` is `planned`, with nothing but its unknowns filled in.
    pub(super) fn compatible(&mut self, planned: &Value, actual: &Value) {
        if planned == actual {
            return;
        }
        let broken_rule = match (planned, actual) {
            (Value::Dynamic(old), Value::Dynamic(new)) => self.compatible_dynamic(old, new),
            (Value::Dynamic(_), _) | (_, Value::Dynamic(_)) => {
                return self.compatible(planned.concrete(), actual.concrete());
            }
            // An unknown may become anything that its refinements allow.
            (Value::Unknown(unknown), _) => {
                let is_allowed = unknown.refinements().is_none_or(|known| allows(known, actual));
                (!is_allowed).then_some("the value is outside what was promised of it")
            }
            (_, Value::Unknown(_)) => Some("a known value became unknown"),
            // Terraform takes no zero for null here: `[]` in the place of a planned null is refused.
            (Value::Null, _) => Some("a null value was set"),
            (_, Value::Null) => Some("a value became null"),
            (Value::Set(old), Value::Set(new)) => broken_set_rule(old.as_slice(), new.as_slice()),
            (Value::List(_), Value::List(_))
            | (Value::Tuple(_), Value::Tuple(_))
            | (Value::Map(_), Value::Map(_))
            | (Value::Object(_), Value::Object(_)) => {
                return self.compatible_children(planned, actual);
            }
            (Value::Bool(_), Value::Bool(_))
            | (Value::Number(_), Value::Number(_))
            | (Value::String(_), Value::String(_)) => Some("a known value changed"),
            _ => Some(TYPE_CHANGED),
        };
        if let Some(rule) = broken_rule {
            self.report(rule, planned, actual);
        }
    }

    /// Blames the type only if the values agree, since a difference inside has the more exact path.
    fn compatible_dynamic(&mut self, planned: &Dynamic, actual: &Dynamic) -> Option<&'static str> {
        let found_before = self.found.len();
        self.compatible(planned.value(), actual.value());
        let is_explained = self.found.len() > found_before;
        (!is_explained && !has_planned_type(actual.ty(), planned.ty())).then_some(TYPE_CHANGED)
    }

    fn compatible_children(&mut self, planned: &Value, actual: &Value) {
        for (step, old) in planned.children() {
            let new = actual.child(&step);
            self.within(step, |checker| match new {
                Some(new) => checker.compatible(old, new),
                None => checker.report("an item vanished", old, &Value::Null),
            });
        }
        for (step, new) in actual.children().filter(|(step, _)| planned.child(step).is_none()) {
            self.within(step, |checker| checker.report("an item appeared", &Value::Null, new));
        }
    }
}

/// A set may shrink, since unknown members can turn out equal, but each member needs a counterpart.
fn broken_set_rule(planned: &[Value], actual: &[Value]) -> Option<&'static str> {
    if !all_have_counterparts(planned, actual) {
        return Some("a member of the set has no counterpart");
    }
    (actual.len() > planned.len()).then_some("the set grew")
}

/// Whether each member of either set is compatible with some member of the other.
fn all_have_counterparts(planned: &[Value], actual: &[Value]) -> bool {
    let index = Index::new(actual);
    let mut was_planned = vec![false; actual.len()];
    // Equal members, which a set keeps if they hold unknowns, have the same counterparts.
    for equals in planned.chunk_by(|left, right| left == right) {
        let old = &equals[0];
        let mut has_counterpart = false;
        for &position in index.candidates(old) {
            let tells_nothing_new = has_counterpart && was_planned[position];
            if !tells_nothing_new && is_compatible(old, &actual[position]) {
                has_counterpart = true;
                was_planned[position] = true;
            }
        }
        if !has_counterpart {
            return false;
        }
    }
    !was_planned.contains(&false)
}

fn is_compatible(planned: &Value, actual: &Value) -> bool {
    let mut checker = Checker::default();
    checker.compatible(planned, actual);
    checker.found.is_empty()
}

/// Whether `value` is within what was `known` of it.
fn allows(known: &Refinements, value: &Value) -> bool {
    match value {
        Value::Unknown(_) => true,
        Value::Null => !known.not_null,
        Value::String(text) => known.prefix.as_ref().is_none_or(|prefix| text.starts_with(prefix)),
        Value::Number(number) => is_within_bounds(known, number),
        collection => {
            let length = collection.children().count() as u64;
            (known.min_len.unwrap_or(0)..=known.max_len.unwrap_or(u64::MAX)).contains(&length)
        }
    }
}

fn is_within_bounds(known: &Refinements, number: &Number) -> bool {
    let is_too_low = match &known.min {
        Some((min, inclusive)) => number < min || (number == min && !inclusive),
        None => false,
    };
    let is_too_high = match &known.max {
        Some((max, inclusive)) => number > max || (number == max && !inclusive),
        None => false,
    };
    !is_too_low && !is_too_high
}

/// Whether `actual` is the type `planned`, in which a dynamic part stands for any type.
fn has_planned_type(actual: &Type, planned: &Type) -> bool {
    match (actual, planned) {
        (_, Type::Dynamic) => true,
        (Type::List(actual), Type::List(planned))
        | (Type::Set(actual), Type::Set(planned))
        | (Type::Map(actual), Type::Map(planned)) => has_planned_type(actual, planned),
        (Type::Object(actual), Type::Object(planned)) => {
            actual.names() == planned.names() && have_planned_types(actual.types(), planned.types())
        }
        (Type::Tuple(actual), Type::Tuple(planned)) => have_planned_types(actual, planned),
        _ => actual == planned,
    }
}

fn have_planned_types(actual: &[Type], planned: &[Type]) -> bool {
    actual.len() == planned.len()
        && actual.iter().zip(planned).all(|(actual, planned)| has_planned_type(actual, planned))
}
