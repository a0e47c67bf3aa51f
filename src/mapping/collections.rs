//! Converters that store many values, or one, as a collection.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Convert, Tidy};
use crate::schema::{Attribute, Nesting};
use crate::{Error, ErrorKind, Result, Value};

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

    fn is_zero(&self, source: &Vec<T>) -> bool {
        source.is_empty()
    }

    fn tidy(&self, target: &mut Vec<T>, tidy: Tidy) {
        target.iter_mut().for_each(|item| self.0.tidy(item, tidy));
    }
}

/// A `BTreeSet` or a `Vec`, stored as a set. The order and repeats of a `Vec` are not kept.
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

    fn is_zero(&self, source: &Vec<T>) -> bool {
        source.is_empty()
    }

    fn tidy(&self, target: &mut Vec<T>, tidy: Tidy) {
        target.iter_mut().for_each(|item| self.0.tidy(item, tidy));
    }
}

impl<T: Ord, C: Convert<T>> Convert<BTreeSet<T>> for SetOf<C> {
    fn attribute(&self, name: &str) -> Attribute {
        self.0.attribute(name).collected(Nesting::Set)
    }

    fn to_value(&self, source: &BTreeSet<T>) -> Value {
        Value::set(source.iter().map(|member| self.0.to_value(member)))
    }

    fn to_rust(&self, value: &Value) -> Result<BTreeSet<T>> {
        expand_items(&self.0, value).map(BTreeSet::from_iter)
    }

    fn tidy(&self, target: &mut BTreeSet<T>, tidy: Tidy) {
        // A member cannot be edited in place, since that may change its order.
        let mut members = Vec::from_iter(std::mem::take(target));
        Convert::<Vec<T>>::tidy(self, &mut members, tidy);
        target.extend(members);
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

/// A `BTreeMap` or a `HashMap` with string keys, stored as a map. A null entry, as from
/// `condition ? value : null`, is absent unless the item's converter takes null.
#[derive(Clone, Copy, Debug)]
pub struct MapOf<C>(pub C);

macro_rules! maps {
    ($($map:ident),+) => {$(
        impl<T, C: Convert<T>> Convert<$map<String, T>> for MapOf<C> {
            fn attribute(&self, name: &str) -> Attribute {
                self.0.attribute(name).collected(Nesting::Map)
            }

            fn to_value(&self, source: &$map<String, T>) -> Value {
                Value::map(source.iter().map(|(key, item)| (key, self.0.to_value(item))))
            }

            fn to_rust(&self, value: &Value) -> Result<$map<String, T>> {
                expand_entries(&self.0, value).map($map::from_iter)
            }

            fn is_zero(&self, source: &$map<String, T>) -> bool {
                source.is_empty()
            }

            fn tidy(&self, target: &mut $map<String, T>, tidy: Tidy) {
                target.values_mut().for_each(|item| self.0.tidy(item, tidy));
            }
        }
    )+};
}

maps!(BTreeMap, HashMap);

fn expand_entries<T>(convert: &impl Convert<T>, value: &Value) -> Result<Vec<(String, T)>> {
    let Value::Map(map) = value.concrete() else { return Err(value.unexpected("a map")) };
    let mut entries = Vec::with_capacity(map.len());
    for (key, item) in map.iter() {
        match convert.to_rust(item) {
            Ok(expanded) => entries.push((key.to_owned(), expanded)),
            Err(_) if item.is_null() => {}
            Err(error) => return Err(error.within(key)),
        }
    }
    Ok(entries)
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

    fn is_zero(&self, _: &T) -> bool {
        false
    }

    fn tidy(&self, target: &mut T, tidy: Tidy) {
        self.0.tidy(target, tidy);
    }
}
