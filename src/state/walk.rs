//! Following a path through a tree and its schema together.

use std::borrow::Cow;

use super::hints::{Failure, Fault};
use super::key::Key;
use crate::schema::Place;
use crate::{Path, Step, Type, Value};

static UNKNOWN: Value = Value::UNKNOWN;

/// Which paths a walk accepts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// Only those that Terraform does.
    Strict,
    /// Also those that leave out the index of a block of one item, or the quotes of a dotted key.
    Lenient,
    /// Those of `Lenient` that the schema has. Whatever the data lacks is taken for unknown.
    Schema,
}

/// One walk along a path.
pub(super) struct Walk<'t> {
    pub(super) rules: Rules,
    /// The strict steps taken so far, if the caller wants them.
    pub(super) trail: Option<&'t mut Path>,
}

/// Where a step led.
struct Stride<'v> {
    value: &'v Value,
    place: Place<'v>,
    /// How many of the path's steps it used up: none for an index that was left out, and several
    /// for a dotted key.
    steps_used: usize,
}

impl Walk<'_> {
    /// The value at `steps` from `value`, which is at `place`.
    pub(super) fn walk<'v>(
        &mut self,
        mut value: &'v Value,
        mut place: Place<'v>,
        mut steps: &[Step],
    ) -> Result<Cow<'v, Value>, Failure<'v>> {
        while let Some((step, rest)) = steps.split_first() {
            if let Value::Dynamic(dynamic) = value {
                value = dynamic.value();
                place = Place::of_type(dynamic.ty());
            }
            let fail = |fault| Failure { fault, value, place, remaining: steps.len() };
            let stride = match step {
                Step::Splat => return self.splat(value, place, rest),
                Step::Count | Step::KeyCount if !rest.is_empty() => {
                    return Err(fail(Fault::AfterCount));
                }
                Step::Count | Step::KeyCount => {
                    return self.count(value, place, step).map(Cow::Owned).map_err(fail);
                }
                _ => self.stride(value, place, steps).map_err(fail)?,
            };
            value = stride.value;
            place = stride.place;
            steps = &steps[stride.steps_used..];
        }
        Ok(Cow::Borrowed(value))
    }

    /// Takes the first of `steps`, which is no splat or count.
    fn stride<'v>(
        &mut self,
        value: &'v Value,
        place: Place<'v>,
        steps: &[Step],
    ) -> Result<Stride<'v>, Fault> {
        let step = &steps[0];
        let is_lenient = self.rules != Rules::Strict;
        match (place.ty, step) {
            // Only null and unknown stay dynamic, and nothing is known of what they would hold.
            (Type::Dynamic, _) => {
                let value = self.arrive(value, None, || step.clone())?;
                Ok(Stride { value, place, steps_used: 1 })
            }
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), _) => self.item(value, place, step),
            // A splat takes any other value for a list of itself.
            (_, Step::Member(index)) => {
                let only_item = (*index == 0).then_some(value);
                let value = self.arrive(value, only_item, || step.clone())?;
                Ok(Stride { value, place, steps_used: 1 })
            }
            (Type::Map(item), _) => {
                // Nothing can follow a primitive, so all the remaining steps must be its key.
                let key = Key::new(steps, is_lenient && item.is_primitive());
                let entry = if let Value::Map(map) = value { key.find(map) } else { None };
                let value = self.arrive(value, entry, || key.to_step())?;
                Ok(Stride { value, place: place.child(step), steps_used: key.step_count() })
            }
            (Type::Object(object), _) => {
                // Inside a dynamic value a map is an object, so its names may have dots too.
                let dotted = Key::new(steps, is_lenient && place.block.is_none());
                let find = |key: Key<'_>| Some((key.find_name(object.names())?, key.step_count()));
                let found = find(dotted).or_else(|| find(Key::new(steps, false)));
                let (name, steps_used) = found.ok_or(Fault::NoSuchAttribute)?;
                let place = place.field(name).ok_or(Fault::NoSuchAttribute)?;
                let value = self.arrive(value, value.get(name), || name.into())?;
                Ok(Stride { value, place, steps_used })
            }
            (Type::Bool | Type::Number | Type::String, _) => Err(Fault::Primitive),
        }
    }

    /// Takes `step` into a list, set or tuple.
    fn item<'v>(
        &mut self,
        value: &'v Value,
        place: Place<'v>,
        step: &Step,
    ) -> Result<Stride<'v>, Fault> {
        let is_set = matches!(place.ty, Type::Set(_));
        let (index, steps_used) = match (step, step.as_index()) {
            (Step::Member(index), _) => (*index, 1),
            // Terraform refuses an index on a set, although a splat works.
            (_, Some(_)) if is_set => return Err(Fault::SetIndex),
            (_, Some(index)) => (index, 1),
            (_, None) => {
                let may_omit_index = self.rules != Rules::Strict && place.holds_one();
                if !may_omit_index {
                    return Err(Fault::NeedsIndex);
                }
                if self.rules == Rules::Lenient && value.items().len() > 1 {
                    return Err(Fault::Several);
                }
                // The step is left for the only item to take.
                (0, 0)
            }
        };
        let item_place = place.item(index).ok_or(Fault::Absent)?;
        let value = self.arrive(value, value.items().get(index), || item_step(place, index))?;
        Ok(Stride { value, place: item_place, steps_used })
    }

    /// Goes from `parent` to `child`, and adds `step` to the trail. `child` is `None` if the data
    /// lacks it, which below an unknown is no fault: every part of an unknown is unknown.
    fn arrive<'v>(
        &mut self,
        parent: &Value,
        child: Option<&'v Value>,
        step: impl FnOnce() -> Step,
    ) -> Result<&'v Value, Fault> {
        let needs_data = self.rules != Rules::Schema;
        if needs_data && parent.is_null() {
            return Err(Fault::Null);
        }
        if needs_data && child.is_none() && !parent.is_unknown() {
            return Err(Fault::Absent);
        }
        if let Some(trail) = &mut self.trail {
            trail.push(step());
        }
        Ok(child.unwrap_or(&UNKNOWN))
    }

    /// The answer to `.#` or `.%`.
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

    /// Walks `rest` from each item of `value`, and collects the results.
    fn splat<'v>(
        &mut self,
        value: &'v Value,
        place: Place<'v>,
        rest: &[Step],
    ) -> Result<Cow<'v, Value>, Failure<'v>> {
        let is_sequence = matches!(place.ty, Type::List(_) | Type::Set(_) | Type::Tuple(_));
        // Terraform refuses a splat on a null list.
        if is_sequence && value.is_null() && self.rules != Rules::Schema {
            return Err(Failure { fault: Fault::Null, value, place, remaining: rest.len() + 1 });
        }
        // It takes a value of any other type for a list of itself, or if null for an empty list.
        let is_one_item = !is_sequence && !value.is_null() && !value.is_unknown();
        let items = if is_one_item { std::slice::from_ref(value) } else { value.items() };
        let item_place = |index| if is_sequence { place.child(&Step::Index(index)) } else { place };

        if items.is_empty() || self.rules == Rules::Schema {
            // There is nothing to collect, but a misspelt `rest` must still be an error.
            if let Some(trail) = &mut self.trail {
                trail.push(Step::Splat);
            }
            self.walk(items.first().unwrap_or(&UNKNOWN), item_place(0), rest)?;
            let result = if value.is_unknown() { Value::UNKNOWN } else { Value::List(Vec::new()) };
            return Ok(Cow::Owned(result));
        }

        let start = self.trail.as_deref().cloned();
        let mut results = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            // An error should name the item that caused it.
            if let (Some(trail), Some(start)) = (&mut self.trail, &start) {
                **trail =
                    if is_sequence { start.join(item_step(place, index)) } else { start.clone() };
            }
            results.push(self.walk(item, item_place(index), rest)?.into_owned());
        }
        // As in Terraform, a splat on anything but a list or set gives a tuple.
        let has_one_item_type = matches!(place.ty, Type::List(_) | Type::Set(_));
        Ok(Cow::Owned(if has_one_item_type { Value::List(results) } else { Value::Tuple(results) }))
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
