//! Whether a later value keeps the promises of a plan.

use super::Checker;
use crate::value::Refinements;
use crate::{Type, Value};

impl Checker {
    pub(super) fn compatible(&mut self, planned: &Value, actual: &Value) {
        let rule = match (planned, actual) {
            _ if planned == actual => return,
            (Value::Dynamic(old), Value::Dynamic(new)) if !conforms(new.ty(), old.ty()) => {
                // Look for the difference inside first, so as to name it.
                let count = self.found.len();
                self.compatible(old.value(), new.value());
                if self.found.len() > count {
                    return;
                }
                "the type changed"
            }
            (Value::Dynamic(_), _) | (_, Value::Dynamic(_)) => {
                return self.compatible(planned.concrete(), actual.concrete());
            }
            (Value::Unknown(unknown), _)
                if unknown.refinements().is_none_or(|known| allows(known, actual)) =>
            {
                return;
            }
            (Value::Unknown(_), _) => "the value is outside what was promised of it",
            (_, Value::Unknown(_)) => "a known value became unknown",
            (Value::Null, _) => "a null value was set",
            (_, Value::Null) => "a value became null",
            _ if std::mem::discriminant(planned) != std::mem::discriminant(actual) => {
                "the type changed"
            }
            (Value::Set(old), Value::Set(new)) => match set_rule(old.as_slice(), new.as_slice()) {
                Some(rule) => rule,
                None => return,
            },
            (Value::List(_) | Value::Tuple(_) | Value::Map(_) | Value::Object(_), _) => {
                return self.compatible_children(planned, actual);
            }
            _ => "a known value changed",
        };
        self.report(rule, planned, actual);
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
fn set_rule(planned: &[Value], actual: &[Value]) -> Option<&'static str> {
    let fits = |old: &Value, new: &Value| {
        let mut checker = Checker::default();
        checker.compatible(old, new);
        checker.found.is_empty()
    };
    let vanished =
        |old| actual.binary_search(old).is_err() && !actual.iter().any(|new| fits(old, new));
    let appeared =
        |new| planned.binary_search(new).is_err() && !planned.iter().any(|old| fits(old, new));
    if planned.iter().any(vanished) || actual.iter().any(appeared) {
        return Some("a member of the set has no counterpart");
    }
    (actual.len() > planned.len()).then_some("the set grew")
}

fn allows(known: &Refinements, value: &Value) -> bool {
    match value {
        Value::Unknown(_) => true,
        Value::Null => !known.not_null,
        Value::String(text) => known.prefix.as_ref().is_none_or(|prefix| text.starts_with(prefix)),
        Value::Number(number) => {
            known
                .min
                .as_ref()
                .is_none_or(|(min, inclusive)| number > min || *inclusive && number == min)
                && known
                    .max
                    .as_ref()
                    .is_none_or(|(max, inclusive)| number < max || *inclusive && number == max)
        }
        collection => {
            let length = collection.children().count() as u64;
            (known.min_len.unwrap_or(0)..=known.max_len.unwrap_or(u64::MAX)).contains(&length)
        }
    }
}

/// Whether `actual` is `planned`, with anything at all where that is dynamic.
fn conforms(actual: &Type, planned: &Type) -> bool {
    let all = |left: &[Type], right: &[Type]| {
        left.len() == right.len() && left.iter().zip(right).all(|(a, p)| conforms(a, p))
    };
    match (actual, planned) {
        (_, Type::Dynamic) => true,
        (Type::List(a), Type::List(p))
        | (Type::Set(a), Type::Set(p))
        | (Type::Map(a), Type::Map(p)) => conforms(a, p),
        (Type::Object(a), Type::Object(p)) => a.names() == p.names() && all(a.types(), p.types()),
        (Type::Tuple(a), Type::Tuple(p)) => all(a, p),
        _ => actual == planned,
    }
}
