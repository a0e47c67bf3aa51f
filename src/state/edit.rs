//! Changing a state without breaking its schema.

use super::blocks::{collection_type, fill_attribute, fill_blocks, pack, unpack};
use super::{State, refuse_extras};
use crate::schema::{Attribute, Place, Usage};
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Path, Result, Step, ToPath, Type, Value};

impl State {
    /// Sets the value at `path`, which is read as by [`get`](Self::get).
    ///
    /// The value is conformed as by [`new`](Self::new). Null maps and blocks on the way are
    /// created, and an index one past the end appends.
    ///
    /// ```
    /// use k8s_tfstate::schema::{Attribute, Block, Nesting, Schema, Usage};
    /// use k8s_tfstate::{State, Type};
    ///
    /// let rule = Block::new([Attribute::new("port", Type::Number, Usage::Required)]);
    /// let schema = Schema::new(0, Block::new([Attribute::block("rule", Nesting::List, rule)]));
    /// let mut state = State::null(&schema);
    /// state.set("rule[0].port", 80)?;
    /// assert_eq!(state.get_i64("rule[0].port")?, Some(80));
    ///
    /// assert!(state.set("rule[0].port", "eighty").is_err());
    /// state.remove("rule[0]")?;
    /// assert_eq!(state.get_i64("rule.#")?, Some(0));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the path has a splat or count, or leads into a set or through an unknown, or if the
    /// schema forbids the result. The state is then unchanged.
    pub fn set(&mut self, path: impl ToPath, value: impl Into<Value>) -> Result<()> {
        let path = self.editable(path)?;
        let written = write(&mut self.value, Place::root(&self.schema), path.steps(), value.into());
        written.map_err(|error| self.withhold_error(error))
    }

    /// Removes a list's item or a map's key, or unsets an attribute, and returns what was there.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set), and if there is no such value.
    pub fn remove(&mut self, path: impl ToPath) -> Result<Value> {
        let path = self.editable(path)?;
        let old = self.get_strict(&path)?.into_owned();
        let Some((last, parent)) = path.steps().split_last() else { return Ok(self.value.take()) };
        if self.value.at(parent).is_some_and(|parent| matches!(parent.concrete(), Value::Object(_)))
        {
            self.set(&path, Value::Null)?;
            return Ok(old);
        }

        let place = Place::root(&self.schema).at(parent);
        match self.value.at_mut(parent) {
            // Taking one of several items can break no rule of the schema, so it is done in place.
            Some(list @ Value::List(_)) if list.items().len() > 1 => remove_child(list, last),
            Some(map @ Value::Map(_))
                if place.block.is_none() || map.entries().nth(1).is_some() =>
            {
                remove_child(map, last);
            }
            _ => {
                let parent = Path::from(parent);
                let mut collection = self.get_strict(&parent)?.concrete().clone();
                if collection.is_unknown() {
                    return Err(
                        self.withhold_error(collection.unexpected("a value to edit").at(parent))
                    );
                }
                remove_child(&mut collection, last);
                self.set(&parent, collection)?;
            }
        }
        self.close_gap_in_marks(&path);
        Ok(old)
    }

    /// The strict form of `path`, if it leads to one place that can be edited.
    fn editable(&self, path: impl ToPath) -> Result<Path> {
        let path = self.resolve(path)?;
        if path.steps().iter().all(Step::is_name_or_index) {
            return Ok(path);
        }
        let message =
            "a splat, a count or a member of a set cannot be edited; set the whole collection";
        Err(self.withhold_error(Error::new(ErrorKind::Type, message).at(path)))
    }
}

/// `collection` must have a child at `step`.
fn remove_child(collection: &mut Value, step: &Step) {
    match (collection, step) {
        (Value::List(items) | Value::Tuple(items), Step::Index(index)) => {
            drop(items.remove(*index))
        }
        (Value::Map(map), Step::Name(key)) => drop(map.remove(key)),
        _ => {}
    }
}

/// Puts `new` at `steps` below `target`, which is at `place`. Changes nothing unless it succeeds.
fn write(target: &mut Value, place: Place<'_>, steps: &[Step], mut new: Value) -> Result<()> {
    let Some((step, rest)) = steps.split_first() else {
        place.ty.conform(&mut new, Dynamics::Bare)?;
        admit(place, &mut new)?;
        *target = new;
        return Ok(());
    };
    let is_packed = *place.ty == Type::Dynamic;
    if let Some(nested) = place.attribute.and_then(Attribute::nested).filter(|_| is_packed) {
        let (mut items, _) = unpack(nested, target.clone())?;
        write(&mut items, Place { ty: &collection_type(nested), ..place }, steps, new)?;
        *target = pack(nested, items);
        return Ok(());
    }
    if let Value::Dynamic(dynamic) = target {
        let ty = dynamic.ty().clone();
        return write(dynamic.value_mut(), Place::of_type(&ty), steps, new);
    }
    if target.is_null() {
        let mut created = match (place.ty, place.block) {
            (Type::Object(_), Some(block)) => block.blank(),
            (Type::Object(object), None) => object.instantiate(object.nulls()),
            (Type::List(_) | Type::Map(_), _) => place.ty.zero(),
            _ => return Err(target.unexpected("a value to edit")),
        };
        if let (Type::Object(_), Some(block)) = (place.ty, place.block) {
            fill_blocks(block, &mut created)?;
        }
        write(&mut created, place, steps, new)?;
        *target = created;
        return Ok(());
    }

    let write_child = |child: &mut Value| {
        write(child, place.child(step), rest, new).map_err(|e| e.within(step.clone()))
    };
    if let Some(child) = target.at_mut(&steps[..1]) {
        return write_child(child);
    }
    let mut child = Value::Null;
    match (target, step) {
        (Value::Map(map), Step::Name(key)) => {
            write_child(&mut child).map(|()| map.insert(key, child))
        }
        (Value::List(items), Step::Index(index)) if *index == items.len() => {
            place.attribute.map_or(Ok(()), |attribute| check_count(attribute, index + 1))?;
            write_child(&mut child).map(|()| items.push(child))
        }
        (Value::List(items), _) => {
            let message = format!("the next free index is {}", items.len());
            Err(Error::new(ErrorKind::Missing, message).within(step.clone()))
        }
        (other, _) => Err(other.unexpected("a value to edit")),
    }
}

/// Fills the blocks in `value`, and checks it against what the schema demands at `place`.
fn admit(place: Place<'_>, value: &mut Value) -> Result<()> {
    match (place.attribute, place.block) {
        (Some(attribute), _) => {
            let is_unset = value.is_null() || attribute.is_block() && value.is_zero();
            if is_unset && attribute.usage == Usage::Required {
                return Err(Error::new(ErrorKind::Missing, "the attribute is required"));
            }
            refuse_extras(fill_attribute(attribute, value)?)?;
        }
        (None, Some(block)) => refuse_extras(fill_blocks(block, value)?)?,
        (None, None) => {}
    }
    check_counts(place, value)
}

/// Refuses more blocks than the schema allows, at any depth of `value`.
fn check_counts(place: Place<'_>, value: &Value) -> Result<()> {
    if place.block.is_none() {
        return Ok(());
    }
    if let Some(attribute) = place.attribute {
        check_count(attribute, value.items().len())?;
    }
    value.children().try_for_each(|(step, child)| check_counts(place.child(&step), child))
}

fn check_count(attribute: &Attribute, count: usize) -> Result<()> {
    match attribute.nested().and_then(|nested| nested.max_items) {
        Some(max) if count > max => Err(Error::new(
            ErrorKind::Type,
            format!("`{}` holds at most {max}, not {count}", attribute.name()),
        )),
        _ => Ok(()),
    }
}
