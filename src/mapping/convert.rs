//! Converters between Rust values and the tree, and ways to combine them.

use std::collections::BTreeMap;

use crate::schema::{Attribute, Nesting, Usage};
use crate::value::Map;
use crate::{Error, ErrorKind, Result, Type, Value};

/// How a Rust value of type `T` is stored. Implement it for types of your own.
pub trait Convert<T>: Clone + Send + Sync + 'static {
    /// The attribute that holds such a value.
    fn attribute(&self, name: &str) -> Attribute;

    /// The stored form, which must be of the attribute's type.
    fn to_value(&self, source: &T) -> Value;

    /// The Rust form.
    ///
    /// # Errors
    ///
    /// If `value` has none. [`Value::unexpected`] makes the usual errors.
    fn to_rust(&self, value: &Value) -> Result<T>;
}

/// A `String`, `bool` or integer, stored as it is.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

impl Convert<String> for Scalar {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::String, Usage::Required)
    }

    #[inline]
    fn to_value(&self, source: &String) -> Value {
        source.into()
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<String> {
        value.as_str().map(str::to_owned).ok_or_else(|| value.unexpected("a string"))
    }
}

impl Convert<bool> for Scalar {
    fn attribute(&self, name: &str) -> Attribute {
        Attribute::new(name, Type::Bool, Usage::Required)
    }

    #[inline]
    fn to_value(&self, source: &bool) -> Value {
        (*source).into()
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<bool> {
        value.as_bool().ok_or_else(|| value.unexpected("a bool"))
    }
}

macro_rules! integers {
    ($($int:ty),+) => {$(
        impl Convert<$int> for Scalar {
            fn attribute(&self, name: &str) -> Attribute {
                Attribute::new(name, Type::Number, Usage::Required)
            }

            #[inline]
            fn to_value(&self, source: &$int) -> Value {
                i64::from(*source).into()
            }

            #[inline]
            fn to_rust(&self, value: &Value) -> Result<$int> {
                let int = value.as_i64().and_then(|int| int.try_into().ok());
                int.ok_or_else(|| not_an_integer(value, <$int>::MIN.into(), <$int>::MAX.into()))
            }
        }
    )+};
}

integers!(u8, u16, u32, i16, i32, i64);

#[cold]
fn not_an_integer(value: &Value, min: i64, max: i64) -> Error {
    match value.concrete() {
        Value::Number(_) => Error::new(
            ErrorKind::OutOfRange,
            format!("expected a whole number from {min} to {max}"),
        ),
        other => other.unexpected("a number"),
    }
}

/// An `Option`, stored as null when it is `None`.
#[derive(Clone, Copy, Debug)]
pub struct Optional<C>(pub C);

impl<T, C: Convert<T>> Convert<Option<T>> for Optional<C> {
    fn attribute(&self, name: &str) -> Attribute {
        let mut attribute = self.0.attribute(name);
        attribute.usage = Usage::Optional;
        attribute
    }

    #[inline]
    fn to_value(&self, source: &Option<T>) -> Value {
        source.as_ref().map_or(Value::Null, |inner| self.0.to_value(inner))
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<Option<T>> {
        if value.is_null() { Ok(None) } else { self.0.to_rust(value).map(Some) }
    }
}

/// Like [`Optional`], but `""`, `0`, `false` and empty collections also mean unset, both ways.
#[derive(Clone, Copy, Debug)]
pub struct OmitEmpty<C>(pub C);

impl<T, C: Convert<T>> Convert<Option<T>> for OmitEmpty<C> {
    fn attribute(&self, name: &str) -> Attribute {
        let mut attribute = self.0.attribute(name);
        (attribute.usage, attribute.zero_is_unset) = (Usage::Optional, true);
        attribute
    }

    #[inline]
    fn to_value(&self, source: &Option<T>) -> Value {
        let Some(inner) = source else { return Value::Null };
        let value = self.0.to_value(inner);
        if value.is_zero() { Value::Null } else { value }
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<Option<T>> {
        let all_null =
            matches!(value, Value::Map(map) if map.iter().all(|(_, item)| item.is_null()));
        if value.is_null() || value.is_zero() || all_null {
            Ok(None)
        } else {
            self.0.to_rust(value).map(Some)
        }
    }
}

/// A `Vec`, stored as a list.
#[derive(Clone, Copy, Debug)]
pub struct List<C>(pub C);

impl<T, C: Convert<T>> Convert<Vec<T>> for List<C> {
    fn attribute(&self, name: &str) -> Attribute {
        self.0.attribute(name).collected(Nesting::List)
    }

    #[inline]
    fn to_value(&self, source: &Vec<T>) -> Value {
        Value::List(source.iter().map(|item| self.0.to_value(item)).collect())
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<Vec<T>> {
        expand_items(&self.0, value)
    }
}

/// A `Vec`, stored as a set, so that its order and repeats are not kept.
#[derive(Clone, Copy, Debug)]
pub struct SetOf<C>(pub C);

impl<T, C: Convert<T>> Convert<Vec<T>> for SetOf<C> {
    fn attribute(&self, name: &str) -> Attribute {
        self.0.attribute(name).collected(Nesting::Set)
    }

    fn to_value(&self, source: &Vec<T>) -> Value {
        Value::set(source.iter().map(|member| self.0.to_value(member)))
    }

    fn to_rust(&self, value: &Value) -> Result<Vec<T>> {
        expand_items(&self.0, value)
    }
}

#[inline]
fn expand_items<T>(convert: &impl Convert<T>, value: &Value) -> Result<Vec<T>> {
    let items = value.as_slice().ok_or_else(|| value.unexpected("a list"))?;
    let mut expanded = Vec::with_capacity(items.len());
    for (i, item) in items.iter().enumerate() {
        expanded.push(convert.to_rust(item).map_err(|error| error.within(value.item_step(i)))?);
    }
    Ok(expanded)
}

/// A `BTreeMap` with string keys, stored as a map. A null entry, as from `condition ? value : null`,
/// is absent unless the item's converter takes null.
#[derive(Clone, Copy, Debug)]
pub struct MapOf<C>(pub C);

impl<T, C: Convert<T>> Convert<BTreeMap<String, T>> for MapOf<C> {
    fn attribute(&self, name: &str) -> Attribute {
        self.0.attribute(name).collected(Nesting::Map)
    }

    fn to_value(&self, source: &BTreeMap<String, T>) -> Value {
        let mut entries = Vec::with_capacity(source.len());
        entries.extend(source.iter().map(|(key, item)| (key.into(), self.0.to_value(item))));
        Value::Map(Map::from_sorted(entries))
    }

    fn to_rust(&self, value: &Value) -> Result<BTreeMap<String, T>> {
        let Value::Map(map) = value.concrete() else { return Err(value.unexpected("a map")) };
        let mut entries = Vec::with_capacity(map.len());
        for (key, item) in map.iter() {
            match self.0.to_rust(item) {
                Ok(expanded) => entries.push((key.to_owned(), expanded)),
                Err(_) if item.is_null() => {}
                Err(error) => return Err(error.within(key)),
            }
        }
        Ok(entries.into_iter().collect())
    }
}

/// A single struct, stored as a list of one item, as the legacy SDK stores a single block.
#[derive(Clone, Copy, Debug)]
pub struct One<C>(pub C);

impl<T, C: Convert<T>> Convert<T> for One<C> {
    fn attribute(&self, name: &str) -> Attribute {
        self.0
            .attribute(name)
            .collected(Nesting::List)
            .edit_nested(|nested| nested.max_items = Some(1))
    }

    #[inline]
    fn to_value(&self, source: &T) -> Value {
        Value::List(vec![self.0.to_value(source)])
    }

    #[inline]
    fn to_rust(&self, value: &Value) -> Result<T> {
        match value.as_slice() {
            Some([item]) => self.0.to_rust(item).map_err(|error| error.within(0)),
            Some(items) => Err(Error::new(
                ErrorKind::Type,
                format!("expected one item, found {}", items.len()),
            )),
            None => Err(value.unexpected("a list of one item")),
        }
    }
}
