//! Changing a state without breaking its schema.

use super::{State, fill_block};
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
    /// # use k8s_tfstate::{State, service::Shape};
    /// let mut state = State::null(Shape::Complete.schema());
    /// state.set("metadata.labels.example.com/tier", "web")?;
    /// state.set("spec.port[0].port", 80)?;
    /// assert_eq!(state.get_i64("spec[0].port[0].port")?, Some(80));
    ///
    /// assert!(state.set("spec.port[0].port", "eighty").is_err());
    /// state.remove("spec.port[0]")?;
    /// assert_eq!(state.get_i64("spec.port.#")?, Some(0));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the path has a splat or count, or leads into a set or through an unknown, or if the
    /// schema forbids the result. The state is then unchanged.
    pub fn set(&mut self, path: impl ToPath, value: impl Into<Value>) -> Result<()> {
        let path = self.editable(path)?;
        write(&mut self.value, Place::root(&self.schema), path.steps(), value.into())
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
        let parent = Path::from(parent);
        let mut container = self.get_strict(&parent)?.concrete().clone();
        match (&mut container, last) {
            (Value::List(items) | Value::Tuple(items), Step::Index(index)) => {
                drop(items.remove(*index))
            }
            (Value::Map(map), Step::Name(key)) => drop(map.remove(key)),
            _ => return self.set(&path, Value::Null).map(|()| old),
        }
        self.set(&parent, container)?;

        // Marks follow their values to their new indexes.
        self.sensitive.retain(|mark| !mark.starts_with(&path));
        for mark in self.sensitive.iter_mut().filter(|mark| mark.starts_with(&parent)) {
            if let ([Step::Index(index), below @ ..], Step::Index(removed)) =
                (&mark.steps()[parent.steps().len()..], last)
                && index > removed
            {
                *mark = parent.join(index - 1).concat(below);
            }
        }
        Ok(old)
    }

    fn editable(&self, path: impl ToPath) -> Result<Path> {
        let path = self.resolve(path)?;
        if path.steps().iter().all(|step| matches!(step, Step::Name(_) | Step::Index(_))) {
            return Ok(path);
        }
        let message =
            "a splat, a count or a member of a set cannot be edited; set the whole collection";
        Err(Error::new(ErrorKind::Type, message).at(path))
    }
}

/// Changes nothing unless it succeeds.
fn write(target: &mut Value, place: Place<'_>, steps: &[Step], mut new: Value) -> Result<()> {
    let Some((step, rest)) = steps.split_first() else {
        place.ty.coerce(&mut new, Dynamics::Bare)?;
        admit(place, &mut new)?;
        *target = new;
        return Ok(());
    };
    match target {
        Value::Dynamic(dynamic) => {
            let ty = dynamic.ty().clone();
            return write(dynamic.value_mut(), Place::of_type(&ty), steps, new);
        }
        Value::Null => {
            let mut created = match (place.ty, place.block) {
                (Type::Object(_), Some(block)) => block.blank(),
                (Type::Object(object), None) => object.instantiate(object.nulls()),
                (Type::List(_) | Type::Map(_), _) => place.ty.zero(),
                _ => return Err(target.unexpected("a value to edit")),
            };
            write(&mut created, place, steps, new)?;
            *target = created;
            return Ok(());
        }
        _ => {}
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
    let mut verdict = Ok(());
    let mut visit = |attribute: &Attribute, value: &mut Value| {
        fill_block(attribute, value);
        let count = value.as_slice().map(<[_]>::len).filter(|count| *count > 0);
        if let Some(Err(error)) = count.map(|count| check_count(attribute, count)) {
            verdict = Err(error);
        }
    };
    match (place.attribute, place.block) {
        (Some(attribute), _) => {
            let empty = value.is_null() || attribute.is_block() && value.is_zero();
            if empty && attribute.usage == Usage::Required {
                return Err(Error::new(ErrorKind::Missing, "the attribute is required"));
            }
            attribute.for_each_mut(value, &mut visit);
        }
        (None, Some(block)) => block.for_each_mut(value, &mut visit),
        (None, None) => {}
    }
    verdict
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
