//! Giving a loosely built tree the exact form of a type. Every lenient reading goes through here.

use super::{Dynamic, Object, ObjectType, Type, Value};
use crate::path::path;
use crate::{Error, ErrorKind, Path, Result, Step};

/// How a tree holds the values whose type is dynamic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dynamics {
    /// As they are.
    Bare,
    /// As `{"value": …, "type": …}`, like state files.
    Wrapped,
}

/// Attributes that were taken out of a tree, with their paths.
pub(crate) type Pruned = Vec<(Path, Value)>;

impl Type {
    /// Converts `value` in place. Missing attributes become null, and extra ones are an error.
    pub(crate) fn coerce(&self, value: &mut Value, dynamics: Dynamics) -> Result<()> {
        Coercion { dynamics, pruned: None }.value(self, value)
    }

    /// Like [`coerce`](Self::coerce), but takes extra attributes out and returns them.
    pub(crate) fn conform(&self, value: &mut Value, dynamics: Dynamics) -> Result<Pruned> {
        let mut coercion = Coercion { dynamics, pruned: Some(Vec::new()) };
        coercion.value(self, value).map(|()| coercion.pruned.unwrap_or_default())
    }

    /// Reads `text` as a value of this type, which must be primitive.
    #[inline]
    pub(crate) fn parse_primitive(&self, text: &str) -> Result<Value> {
        match (self, text) {
            (Self::String, _) => Ok(text.into()),
            (Self::Number, _) => text.parse().map(Value::Number),
            (Self::Bool, "true" | "1") => Ok(true.into()),
            (Self::Bool, "false" | "0") => Ok(false.into()),
            _ => Err(Value::from("").unexpected(self.describe())),
        }
    }

    /// Refuses a length that a tuple type does not have.
    #[inline]
    pub(crate) fn check_length(&self, length: usize) -> Result<()> {
        match self {
            Self::Tuple(types) if types.len() != length => {
                let message =
                    format!("expected a tuple of length {}, found length {length}", types.len());
                Err(Error::new(ErrorKind::Type, message))
            }
            _ => Ok(()),
        }
    }
}

impl ObjectType {
    #[cold]
    pub(crate) fn extra_attribute(name: &str) -> Error {
        Error::new(ErrorKind::NoSuchAttribute, "the schema has no such attribute").within(name)
    }
}

struct Coercion {
    dynamics: Dynamics,
    /// Where extra attributes go, unless they are an error.
    pruned: Option<Pruned>,
}

impl Coercion {
    #[inline(always)]
    fn child(&mut self, step: impl Into<Step>, ty: &Type, value: &mut Value) -> Result<()> {
        if needs_nothing(ty, value) {
            return Ok(());
        }
        let first = self.pruned.as_ref().map_or(0, Vec::len);
        match (self.value(ty, value), &mut self.pruned) {
            (Err(error), _) => return Err(error.within(step)),
            (Ok(()), Some(pruned)) if pruned.len() > first => {
                prefix(&mut pruned[first..], &step.into())
            }
            (Ok(()), _) => {}
        }
        Ok(())
    }

    fn value(&mut self, ty: &Type, value: &mut Value) -> Result<()> {
        *value = match (ty, &mut *value) {
            (Type::Object(ty), Value::Object(object)) => return self.object(ty, object),
            (
                Type::List(_) | Type::Set(_) | Type::Tuple(_),
                Value::List(items) | Value::Tuple(items),
            ) => {
                ty.check_length(items.len())?;
                for (i, item) in items.iter_mut().enumerate() {
                    self.child(i, ty.item(i).unwrap_or(&Type::Dynamic), item)?;
                }
                *value = ty.sequence(std::mem::take(items));
                return Ok(());
            }
            (Type::Map(item), Value::Map(map)) => {
                return map.iter_mut().try_for_each(|(key, value)| self.child(key, item, value));
            }
            (_, value) if needs_nothing(ty, value) => return Ok(()),
            (_, Value::Dynamic(dynamic)) => dynamic.value_mut().take(),
            (Type::Dynamic, _) => return make_dynamic(value, self.dynamics),
            (Type::Bool | Type::Number, Value::String(text)) => ty.parse_primitive(text)?,
            (Type::String, Value::Bool(flag)) => flag.to_string().into(),
            (Type::String, Value::Number(number)) => number.to_string().into(),
            (Type::Object(_), Value::Map(map)) => Value::Object(std::mem::take(map).into()),
            (Type::Map(_), Value::Object(object)) => Value::Map(object.drain_to_map()),
            // A block saved as a bare object can only mean a list of that one object.
            (Type::List(item) | Type::Set(item), Value::Object(_))
                if matches!(**item, Type::Object(_)) =>
            {
                Value::List(vec![value.take()])
            }
            (Type::List(_) | Type::Set(_) | Type::Tuple(_), Value::Set(set)) => {
                Value::List(std::mem::take(set).into_vec())
            }
            _ => return Err(value.unexpected(ty.describe())),
        };
        self.value(ty, value)
    }

    fn object(&mut self, ty: &ObjectType, object: &mut Object) -> Result<()> {
        if ty.names_match(object) {
            return object
                .iter_mut()
                .zip(ty.types())
                .try_for_each(|((name, value), ty)| self.child(name, ty, value));
        }
        let (mut values, mut next) = (ty.nulls(), 0);
        for (name, value) in object.iter_mut() {
            match (ty.position_from(next, name.as_bytes()), &mut self.pruned) {
                (Some(i), _) => {
                    self.child(name, &ty.types()[i], value)?;
                    std::mem::swap(&mut values[i], value);
                    next = i + 1;
                }
                (None, Some(pruned)) => pruned.push((path![name], value.take())),
                (None, None) => return Err(ObjectType::extra_attribute(name)),
            }
        }
        *object = Object { names: ty.names.clone(), values: values.into() };
        Ok(())
    }
}

#[inline(always)]
fn needs_nothing(ty: &Type, value: &Value) -> bool {
    matches!(
        (ty, value),
        (_, Value::Null | Value::Unknown(_))
            | (Type::Bool, Value::Bool(_))
            | (Type::Number, Value::Number(_))
            | (Type::String, Value::String(_))
            | (Type::Dynamic, Value::Dynamic(_))
    )
}

/// Puts `step` in front of the paths that were pruned below it.
pub(crate) fn prefix(pruned: &mut [(Path, Value)], step: &Step) {
    pruned.iter_mut().for_each(|(path, _)| path.prepend(step.clone()));
}

fn make_dynamic(value: &mut Value, dynamics: Dynamics) -> Result<()> {
    let (ty, mut inner) = match dynamics {
        Dynamics::Bare => (Type::of(value), value.take()),
        Dynamics::Wrapped if value.entries().map(|(name, _)| name).eq(["type", "value"]) => {
            let ty = Type::from_spelling(value.field("type"))?;
            (ty, value.get_mut("value").map(Value::take).unwrap_or_default())
        }
        Dynamics::Wrapped => {
            return Err(value.unexpected(r#"a dynamic value with "type" and "value""#));
        }
    };
    ty.coerce(&mut inner, dynamics)?;
    *value = Dynamic::wrap(ty, inner);
    Ok(())
}
