//! Changing a state without breaking its schema.

use super::blocks::{fill_attribute, fill_blocks};
use super::loose::{collection_type, pack, unpack};
use super::marks::range_within;
use super::{State, refuse_extras};
use crate::schema::{Attribute, Place, Usage};
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Path, Result, Step, ToPath, Type, Value};

impl State {
    /// Sets the value at `path`, which is read as by [`get`](Self::get).
    ///
    /// The value is conformed as by [`new`](Self::new). Null maps and blocks on the way are
    /// created, and an index one past the end appends. Marks stay, and follow the items of a list
    /// as in [`with_marks_of`](Self::with_marks_of).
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
        // A marked value inside the old one may be in another item of the new one.
        let inner_marks = &self.marks[range_within(&self.marks, &path)];
        let is_in_item = |mark: &Path| {
            mark.steps()[path.steps().len()..].iter().any(|step| matches!(step, Step::Index(_)))
        };
        let before = inner_marks.iter().any(is_in_item).then(|| self.clone());

        self.write(&path, value.into())?;
        if let Some(before) = before {
            *self = self.clone().with_marks_of(&before);
        }
        Ok(())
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
        let parent_value = self.value.at(parent).map(Value::concrete);
        if let Some(Value::Object(_)) = parent_value {
            // An object always has every attribute of its type.
            self.set(&path, Value::Null)?;
        } else {
            self.remove_item(parent, last)?;
            self.close_gap_in_marks(&path);
        }
        Ok(old)
    }

    /// Changes the value at a strict `path`, and no mark.
    fn write(&mut self, path: &Path, value: Value) -> Result<()> {
        let written = write(&mut self.value, Place::root(&self.schema), path.steps(), value);
        written.map_err(|error| self.withhold_error(error))
    }

    /// Takes the item or key at `step` out of the collection at `parent`.
    fn remove_item(&mut self, parent: &[Step], step: &Step) -> Result<()> {
        let place = Place::root(&self.schema).at(parent);
        if let Some(collection) = self.value.at_mut(parent)
            && can_lose_an_item(collection, place)
        {
            remove_child(collection, step);
            return Ok(());
        }
        // The schema may forbid the result, so a copy is edited and writing it checks it.
        let parent = Path::from(parent);
        let mut collection = self.get_strict(&parent)?.concrete().clone();
        if collection.is_unknown() {
            let error = collection.unexpected("a value to edit").at(parent);
            return Err(self.withhold_error(error));
        }
        remove_child(&mut collection, step);
        self.write(&parent, collection)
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

/// Whether taking one item out of `collection` is sure to break no rule of the schema.
fn can_lose_an_item(collection: &Value, place: Place<'_>) -> bool {
    match collection {
        // The last item may be a block that is required.
        Value::List(items) => items.len() > 1,
        Value::Map(map) => map.len() > 1 || place.block.is_none(),
        _ => false,
    }
}

/// Removes the child at `step`, which `collection` must have.
fn remove_child(collection: &mut Value, step: &Step) {
    match (collection, step) {
        (Value::List(items) | Value::Tuple(items), Step::Index(index)) => {
            items.remove(*index);
        }
        (Value::Map(map), Step::Name(key)) => {
            map.remove(key);
        }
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
    // Loose blocks are edited as the list or map that they stand for.
    if let Some(nested) = place.attribute.and_then(Attribute::nested)
        && *place.ty == Type::Dynamic
    {
        let (mut items, _) = unpack(nested, target.clone())?;
        write(&mut items, Place { ty: &collection_type(nested), ..place }, steps, new)?;
        *target = pack(nested, items);
        return Ok(());
    }
    // Inside a dynamic value, its own type takes the place of the schema.
    if let Value::Dynamic(dynamic) = target {
        let ty = dynamic.ty().clone();
        return write(dynamic.value_mut(), Place::of_type(&ty), steps, new);
    }
    if target.is_null() {
        let mut created = empty_container(place)?;
        write(&mut created, place, steps, new)?;
        *target = created;
        return Ok(());
    }
    write_child(target, place, step, |child| {
        write(child, place.child(step), rest, new).map_err(|error| error.within(step.clone()))
    })
}

/// What to put in the place of a null, so that something can be written into it.
fn empty_container(place: Place<'_>) -> Result<Value> {
    match (place.ty, place.block) {
        (Type::Object(_), Some(block)) => {
            let mut instance = block.blank();
            fill_blocks(block, &mut instance)?;
            Ok(instance)
        }
        (Type::Object(object), None) => Ok(object.instantiate(object.nulls())),
        (Type::List(_) | Type::Map(_), _) => Ok(place.ty.zero()),
        _ => Err(Value::Null.unexpected("a value to edit")),
    }
}

/// Calls `edit` on the child of `parent` at `step`. A new key or item is added if that succeeds.
fn write_child(
    parent: &mut Value,
    place: Place<'_>,
    step: &Step,
    edit: impl FnOnce(&mut Value) -> Result<()>,
) -> Result<()> {
    if let Some(child) = parent.at_mut(std::slice::from_ref(step)) {
        return edit(child);
    }
    let mut child = Value::Null;
    match (parent, step) {
        (Value::Map(map), Step::Name(key)) => {
            edit(&mut child)?;
            map.insert(key, child);
        }
        (Value::List(items), _) => {
            if *step != Step::Index(items.len()) {
                let message = format!("the next free index is {}", items.len());
                return Err(Error::new(ErrorKind::Missing, message).within(step.clone()));
            }
            if let Some(attribute) = place.attribute {
                check_count(attribute, items.len() + 1)?;
            }
            edit(&mut child)?;
            items.push(child);
        }
        (other, _) => return Err(other.unexpected("a value to edit")),
    }
    Ok(())
}

/// Fills the blocks in `value`, and checks it against what the schema demands at `place`.
fn admit(place: Place<'_>, value: &mut Value) -> Result<()> {
    match (place.attribute, place.block) {
        (Some(attribute), _) => {
            let is_unset = value.is_null() || (attribute.is_block() && value.is_zero());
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
    let max_items = attribute.nested().and_then(|nested| nested.max_items);
    if let Some(max) = max_items
        && count > max
    {
        let message = format!("`{}` holds at most {max}, not {count}", attribute.name());
        return Err(Error::new(ErrorKind::Type, message));
    }
    Ok(())
}
