//! Objects, which share their attribute names with their type.

use std::{fmt, iter, slice, sync::Arc, vec};

use super::{Map, ObjectType, Text, Value};

/// Sorted attribute names, shared by an object type and all objects made from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Names(Arc<NameTable>);

#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct NameTable {
    names: Box<[Text]>,
    /// Whether every name is an identifier.
    plain: bool,
}

impl Names {
    pub(super) fn new(names: Vec<Text>) -> Self {
        let plain = names.iter().all(|name| super::display::is_identifier(name));
        Self(Arc::new(NameTable { names: names.into(), plain }))
    }

    #[inline]
    pub(super) fn as_slice(&self) -> &[Text] {
        &self.0.names
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        let names = self.as_slice();
        // Scanning a schema's few names wins, because most differ in length.
        if names.len() <= 32 {
            names.iter().position(|candidate| candidate.as_str() == name)
        } else {
            names.binary_search_by(|candidate| candidate.as_str().cmp(name)).ok()
        }
    }
}

/// Named attributes, sorted by name.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Object {
    pub(super) names: Names,
    pub(super) values: Box<[Value]>,
}

impl Object {
    /// The attribute called `name`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(self.names.position(name)?)
    }

    /// The attribute called `name`, for editing.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        self.values.get_mut(self.names.position(name)?)
    }

    /// Adds or replaces an attribute.
    pub fn insert(&mut self, name: &str, value: Value) {
        match self.get_mut(name) {
            Some(slot) => *slot = value,
            None => self.edit_as_map(|map| map.insert(name, value)),
        }
    }

    /// Removes an attribute and returns its value.
    pub fn remove(&mut self, name: &str) -> Option<Value> {
        self.names.position(name)?;
        self.edit_as_map(|map| map.remove(name))
    }

    /// The attributes, sorted by name.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.names.as_slice().iter().map(Text::as_str).zip(&self.values)
    }

    /// The attributes, sorted by name, for editing.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut Value)> {
        self.names.as_slice().iter().map(Text::as_str).zip(&mut self.values)
    }

    #[inline]
    pub(crate) fn values(&self) -> &[Value] {
        &self.values
    }

    #[inline]
    pub(crate) fn values_mut(&mut self) -> &mut [Value] {
        &mut self.values
    }

    /// Whether every name is an identifier, which encoders can copy without escaping.
    pub(crate) fn has_plain_names(&self) -> bool {
        self.names.0.plain
    }

    /// An object with the same names, and what `convert` makes of each value.
    pub(crate) fn map_values(&self, convert: impl FnMut(&Value) -> Value) -> Self {
        Self { names: self.names.clone(), values: self.values.iter().map(convert).collect() }
    }

    /// An object with the same names, and one of `values` for each.
    pub(crate) fn with_values(&self, values: impl Iterator<Item = Value>) -> Self {
        Self { names: self.names.clone(), values: values.collect() }
    }

    /// Removes the attributes that `ty` lacks.
    pub(super) fn restrict_to(&mut self, ty: &ObjectType) {
        let mut kept = Vec::with_capacity(ty.names().len());
        let mut next = 0;
        for (name, value) in self.iter_mut() {
            if let Some(index) = ty.position_from(next, name.as_bytes()) {
                kept.push(value.take());
                next = index + 1;
            }
        }
        // An object that has all of the type's attributes can share its table of names.
        self.names = if kept.len() == ty.names().len() {
            ty.names.clone()
        } else {
            let names = self.names.as_slice().iter().filter(|name| ty.get(name).is_some());
            Names::new(names.cloned().collect())
        };
        self.values = kept.into();
    }

    /// Changes which attributes there are.
    pub(crate) fn edit_as_map<T>(&mut self, edit: impl FnOnce(&mut Map) -> T) -> T {
        let mut map = self.drain_to_map();
        let result = edit(&mut map);
        *self = map.into();
        result
    }

    /// Moves the values into a map, and leaves nulls behind.
    pub(super) fn drain_to_map(&mut self) -> Map {
        Map::from_sorted(self.iter_mut().map(|(name, value)| (name.into(), value.take())).collect())
    }
}

impl From<Map> for Object {
    fn from(map: Map) -> Self {
        let (names, values): (Vec<_>, Vec<_>) = map.into_entries().into_iter().unzip();
        Self { names: Names::new(names), values: values.into() }
    }
}

impl FromIterator<(Text, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(attributes: I) -> Self {
        Map::from_iter(attributes).into()
    }
}

impl IntoIterator for Object {
    type Item = (Text, Value);
    type IntoIter = vec::IntoIter<(Text, Value)>;

    fn into_iter(mut self) -> Self::IntoIter {
        self.drain_to_map().into_iter()
    }
}

impl<'a> IntoIterator for &'a Object {
    type Item = (&'a str, &'a Value);
    type IntoIter = iter::Zip<
        iter::Map<slice::Iter<'a, Text>, fn(&'a Text) -> &'a str>,
        slice::Iter<'a, Value>,
    >;

    fn into_iter(self) -> Self::IntoIter {
        let as_str: fn(&'a Text) -> &'a str = Text::as_str;
        self.names.as_slice().iter().map(as_str).zip(&self.values)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
