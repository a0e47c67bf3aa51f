//! Sets and maps. Both stay sorted, so that equality and output never depend on insertion order.

use std::collections::{VecDeque, vec_deque};
use std::{cmp::Ordering, fmt, iter, slice, vec};

use super::{Text, Value};
use crate::{Error, ErrorKind, Result};

/// Distinct values in a fixed order: known ones ascending, then unknown ones, then null.
///
/// Members with an unknown in them are all kept, since they may turn out to differ.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(Vec<Value>);

impl Set {
    /// The number of members.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The members, in order.
    pub fn iter(&self) -> slice::Iter<'_, Value> {
        self.0.iter()
    }

    /// The members, in order.
    #[inline]
    pub fn as_slice(&self) -> &[Value] {
        &self.0
    }

    /// The members, in order.
    pub fn into_vec(self) -> Vec<Value> {
        self.0
    }
}

impl From<Vec<Value>> for Set {
    fn from(mut members: Vec<Value>) -> Self {
        members.sort_unstable();
        members.dedup_by(|left, right| left == right && left.is_wholly_known());
        Self(members)
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(members: I) -> Self {
        Vec::from_iter(members).into()
    }
}

impl IntoIterator for Set {
    type Item = Value;
    type IntoIter = vec::IntoIter<Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Set {
    type Item = &'a Value;
    type IntoIter = slice::Iter<'a, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Values by key, sorted bytewise.
// A deque, so that adding or removing keys in either order moves no other entry.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Map(VecDeque<(Text, Value)>);

impl Map {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value at `key`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.position(key).ok().map(|i| &self.0[i].1)
    }

    /// The value at `key`, for editing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.position(key).ok().map(|i| &mut self.0[i].1)
    }

    /// Adds or replaces an entry.
    pub fn insert(&mut self, key: &str, value: Value) {
        match self.position(key) {
            Ok(i) => self.0[i].1 = value,
            Err(i) => self.0.insert(i, (key.into(), value)),
        }
    }

    /// Removes an entry and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let (_, value) = self.0.remove(self.position(key).ok()?)?;
        Some(value)
    }

    /// Keeps only the entries that `keep` approves.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Value) -> bool) {
        self.0.retain_mut(|(key, value)| keep(key, value));
    }

    /// The entries, sorted by key.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The entries, sorted by key, for editing.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (&str, &mut Value)> {
        self.0.iter_mut().map(|(key, value)| (key.as_str(), value))
    }

    #[inline]
    pub(super) fn entry(&self, position: usize) -> (&str, &Value) {
        let (key, value) = &self.0[position];
        (key, value)
    }

    /// Searches for a key that the caller has only in pieces. `compare` tells how a key of the map
    /// compares with the wanted one.
    pub(crate) fn find(&self, compare: impl Fn(&str) -> Ordering) -> Option<&Value> {
        self.0.binary_search_by(|(key, _)| compare(key)).ok().map(|i| &self.0[i].1)
    }

    /// Like collecting, but refuses a repeated key instead of letting one value win.
    pub(crate) fn from_distinct(mut entries: Vec<(Text, Value)>) -> Result<Self> {
        if !entries.is_sorted_by(|left, right| left.0 < right.0) {
            entries.sort_unstable_by(|left, right| left.0.cmp(&right.0));
            if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
                return Err(Self::repeated_key(&pair[0].0));
            }
        }
        Ok(Self(entries.into()))
    }

    #[cold]
    pub(crate) fn repeated_key(key: &str) -> Error {
        Error::new(ErrorKind::Conflict, "the key appears twice").within(key)
    }

    /// `entries` must be sorted and distinct.
    pub(crate) fn from_sorted(entries: Vec<(Text, Value)>) -> Self {
        debug_assert!(entries.is_sorted_by(|left, right| left.0 < right.0));
        Self(entries.into())
    }

    pub(crate) fn into_entries(self) -> Vec<(Text, Value)> {
        self.0.into()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(candidate, _)| Text::order(candidate, key))
    }
}

impl FromIterator<(Text, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Text, Value)>>(entries: I) -> Self {
        Self(sorted_by_key(entries).into())
    }
}

impl IntoIterator for Map {
    type Item = (Text, Value);
    type IntoIter = vec::IntoIter<(Text, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.into_entries().into_iter()
    }
}

impl<'a> IntoIterator for &'a Map {
    type Item = (&'a str, &'a Value);
    type IntoIter =
        iter::Map<vec_deque::Iter<'a, (Text, Value)>, fn(&'a (Text, Value)) -> Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Sorts `entries`, keeping the last of each repeated key.
pub(super) fn sorted_by_key<T>(entries: impl IntoIterator<Item = (Text, T)>) -> Vec<(Text, T)> {
    let mut entries = Vec::from_iter(entries);
    if !entries.is_sorted_by(|left, right| left.0 < right.0) {
        // The sort is stable and `dedup_by` keeps the first, so each repeat is swapped into its place.
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        entries.dedup_by(|later, kept| {
            let is_repeat = later.0 == kept.0;
            if is_repeat {
                std::mem::swap(later, kept);
            }
            is_repeat
        });
    }
    entries
}
