//! Giving a loosely built tree the exact form of a type. Every lenient reading goes through here.

use super::{Dynamic, ObjectType, Type, Value};
use crate::{Error, ErrorKind, Result};

/// How a tree holds the values whose type is dynamic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dynamics {
    /// As they are.
    Bare,
    /// As `{"value": …, "type": …}`, like state files.
    Wrapped,
}

impl Type {
    /// Converts `value` in place. Missing attributes become null, and extra ones are an error.
    #[inline]
    pub(crate) fn coerce(&self, value: &mut Value, dynamics: Dynamics) -> Result<()> {
        match (self, &*value) {
            (_, Value::Null | Value::Unknown(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::String, Value::String(_))
            | (Self::Dynamic, Value::Dynamic(_)) => Ok(()),
            _ => self.convert(value, dynamics),
        }
    }

    fn convert(&self, value: &mut Value, dynamics: Dynamics) -> Result<()> {
        *value = match (self, &mut *value) {
            (_, Value::Dynamic(dynamic)) => dynamic.value_mut().take(),
            (Self::Dynamic, _) => return make_dynamic(value, dynamics),
            (Self::Bool | Self::Number, Value::String(text)) => self.parse_primitive(text)?,
            (Self::String, Value::Bool(flag)) => flag.to_string().into(),
            (Self::String, Value::Number(number)) => number.to_string().into(),
            (Self::Object(ty), Value::Object(_) | Value::Map(_)) => {
                return coerce_object(ty, value, dynamics);
            }
            (Self::Map(_), Value::Object(object)) => Value::Map(object.drain_to_map()),
            (Self::Map(item), Value::Map(map)) => {
                let entry = |(key, value): (&str, _)| {
                    item.coerce(value, dynamics).map_err(|e| e.within(key))
                };
                return map.iter_mut().try_for_each(entry);
            }
            // A block saved as a bare object can only mean a list of that one object.
            (Self::List(item) | Self::Set(item), Value::Object(_))
                if matches!(**item, Self::Object(_)) =>
            {
                Value::List(vec![value.take()])
            }
            (Self::List(_) | Self::Set(_) | Self::Tuple(_), Value::Set(set)) => {
                Value::List(std::mem::take(set).into_vec())
            }
            (
                Self::List(_) | Self::Set(_) | Self::Tuple(_),
                Value::List(items) | Value::Tuple(items),
            ) => {
                self.check_length(items.len())?;
                for (i, item) in items.iter_mut().enumerate() {
                    self.item(i)
                        .unwrap_or(&Self::Dynamic)
                        .coerce(item, dynamics)
                        .map_err(|e| e.within(i))?;
                }
                *value = self.sequence(std::mem::take(items));
                return Ok(());
            }
            _ => return Err(value.unexpected(self.describe())),
        };
        self.coerce(value, dynamics)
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

fn coerce_object(ty: &ObjectType, value: &mut Value, dynamics: Dynamics) -> Result<()> {
    if let Value::Map(map) = value {
        *value = Value::Object(std::mem::take(map).into());
    }
    let Value::Object(object) = value else { return Ok(()) };
    if ty.names_match(object) {
        let mut attributes = object.iter_mut().zip(ty.types());
        return attributes.try_for_each(|((name, value), ty)| {
            ty.coerce(value, dynamics).map_err(|e| e.within(name))
        });
    }
    let (mut values, mut next) = (ty.nulls(), 0);
    for (name, value) in object.iter_mut() {
        let i = ty
            .position_from(next, name.as_bytes())
            .ok_or_else(|| ObjectType::extra_attribute(name))?;
        ty.types()[i].coerce(value, dynamics).map_err(|e| e.within(name))?;
        (values[i], next) = (value.take(), i + 1);
    }
    *value = ty.instantiate(values);
    Ok(())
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
