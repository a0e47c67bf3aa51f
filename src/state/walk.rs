//! Following a path through a tree and its schema together.

use std::borrow::Cow;

use super::hints::{Failure, Fault};
use super::key::Key;
use crate::schema::Place;
use crate::{Path, Step, Type, Value};

static UNKNOWN: Value = Value::UNKNOWN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    Strict,
    Lenient,
    /// Lenient, with whatever the data lacks taken for unknown.
    Schema,
}

pub(super) struct Walk<'t> {
    pub(super) rules: Rules,
    /// The strict steps taken so far.
    pub(super) trail: Option<&'t mut Path>,
}

/// Where a step led, and how many of the path's steps it used up.
type Stride<'v> = (&'v Value, Place<'v>, usize);

impl Walk<'_> {
    pub(super) fn walk<'v>(
        &mut self,
        mut value: &'v Value,
        mut place: Place<'v>,
        mut steps: &[Step],
    ) -> Result<Cow<'v, Value>, Failure<'v>> {
        while let Some((step, rest)) = steps.split_first() {
            if let Value::Dynamic(dynamic) = value {
                (value, place) = (dynamic.value(), Place::of_type(dynamic.ty()));
            }
            let fail = |fault| Failure { fault, value, place, remaining: steps.len() };
            let used;
            (value, place, used) = match step {
                Step::Splat => return self.splat(value, place, rest),
                Step::Count | Step::KeyCount if !rest.is_empty() => {
                    return Err(fail(Fault::AfterCount));
                }
                Step::Count | Step::KeyCount => {
                    return self.count(value, place, step).map(Cow::Owned).map_err(fail);
                }
                _ => self.stride(value, place, steps).map_err(fail)?,
            };
            steps = &steps[used..];
        }
        Ok(Cow::Borrowed(value))
    }

    fn stride<'v>(
        &mut self,
        value: &'v Value,
        place: Place<'v>,
        steps: &[Step],
    ) -> Result<Stride<'v>, Fault> {
        let step = &steps[0];
        let lenient = self.rules != Rules::Strict;
        match (place.ty, step, step.as_index()) {
            // Only null and unknown stay dynamic, and nothing is known of what they would hold.
            (Type::Dynamic, ..) => {
                self.arrive(value, None, || step.clone()).map(|child| (child, place, 1))
            }
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), &Step::Member(index), _)
            | (Type::List(_) | Type::Tuple(_), _, Some(index)) => {
                let item = place.item(index).ok_or(Fault::Absent)?;
                Ok((
                    self.arrive(value, value.items().get(index), || item_step(place, index))?,
                    item,
                    1,
                ))
            }
            (_, Step::Member(index), _) => {
                let item = Some(value).filter(|_| *index == 0);
                Ok((self.arrive(value, item, || step.clone())?, place, 1))
            }
            (Type::List(_) | Type::Set(_), _, None) if lenient && place.holds_one() => {
                if value.items().len() > 1 && self.rules != Rules::Schema {
                    return Err(Fault::Several);
                }
                Ok((
                    self.arrive(value, value.items().first(), || item_step(place, 0))?,
                    place.child(&Step::Index(0)),
                    0,
                ))
            }
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), _, None) => Err(Fault::NeedsIndex),
            (Type::Set(_), ..) => Err(Fault::SetIndex),
            (Type::Map(item), ..) => {
                let key = Key::new(steps, lenient && item.is_primitive());
                let entry = if let Value::Map(map) = value { key.find(map) } else { None };
                Ok((self.arrive(value, entry, || key.to_step())?, place.child(step), key.0.len()))
            }
            (Type::Object(object), ..) => {
                // Without a schema, as in a manifest, a map of labels is an object.
                let dotted = Key::new(steps, lenient && place.block.is_none());
                let (key, name) = [dotted, Key::new(steps, false)]
                    .into_iter()
                    .find_map(|key| Some((key, key.find_name(object.names())?)))
                    .ok_or(Fault::NoSuchAttribute)?;
                let field = place.field(name).ok_or(Fault::NoSuchAttribute)?;
                Ok((self.arrive(value, value.get(name), || name.into())?, field, key.0.len()))
            }
            (Type::Bool | Type::Number | Type::String, ..) => Err(Fault::Primitive),
        }
    }

    /// Takes `step` from `parent` to `child`, if the data has that child.
    fn arrive<'v>(
        &mut self,
        parent: &Value,
        child: Option<&'v Value>,
        step: impl FnOnce() -> Step,
    ) -> Result<&'v Value, Fault> {
        let child = match child {
            _ if parent.is_null() && self.rules != Rules::Schema => return Err(Fault::Null),
            Some(child) => child,
            None if parent.is_unknown() || self.rules == Rules::Schema => &UNKNOWN,
            None => return Err(Fault::Absent),
        };
        if let Some(trail) = &mut self.trail {
            trail.push(step());
        }
        Ok(child)
    }

    fn count(&mut self, value: &Value, place: Place<'_>, step: &Step) -> Result<Value, Fault> {
        let count = match (place.ty, step) {
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), Step::Count) => value.items().len(),
            (Type::Map(_) | Type::Object(_), Step::KeyCount) => value.entries().count(),
            (Type::Dynamic, _) => 0,
            _ => return Err(Fault::NotCountable),
        };
        self.arrive(value, Some(value), || step.clone())?;
        Ok(if value.is_unknown() { Value::UNKNOWN } else { Value::Number((count as u64).into()) })
    }

    fn splat<'v>(
        &mut self,
        value: &'v Value,
        place: Place<'v>,
        rest: &[Step],
    ) -> Result<Cow<'v, Value>, Failure<'v>> {
        let sequence = matches!(place.ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        let item_place = |index| if sequence { place.child(&Step::Index(index)) } else { place };
        if sequence && value.is_null() && self.rules != Rules::Schema {
            return Err(Failure { fault: Fault::Null, value, place, remaining: rest.len() + 1 });
        }
        // Terraform takes anything else for a list of itself, and null for an empty list.
        let items = match value {
            _ if sequence => value.items(),
            Value::Null | Value::Unknown(_) => &[],
            single => std::slice::from_ref(single),
        };
        if let Some(trail) = &mut self.trail {
            trail.push(Step::Splat);
        }
        if items.is_empty() || self.rules == Rules::Schema {
            self.walk(items.first().unwrap_or(&UNKNOWN), item_place(0), rest)?;
            return Ok(Cow::Owned(if value.is_unknown() {
                Value::UNKNOWN
            } else {
                Value::List(Vec::new())
            }));
        }
        let before = self
            .trail
            .as_deref()
            .map(|trail| Path::from(&trail.steps()[..trail.steps().len() - 1]));
        let each = |(index, item)| {
            if let (Some(trail), Some(before)) = (&mut self.trail, &before) {
                **trail = before.join(item_step(place, index));
            }
            self.walk(item, item_place(index), rest).map(Cow::into_owned)
        };
        let results = items.iter().enumerate().map(each).collect::<Result<_, _>>()?;
        Ok(Cow::Owned(if matches!(place.ty, Type::List(_) | Type::Set(_)) {
            Value::List(results)
        } else {
            Value::Tuple(results)
        }))
    }
}

/// The strict step to an item.
fn item_step(place: Place<'_>, index: usize) -> Step {
    if matches!(place.ty, Type::List(_) | Type::Tuple(_)) {
        Step::Index(index)
    } else {
        Step::Member(index)
    }
}
