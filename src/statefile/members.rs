//! JSON objects kept as they were written, so that they can be written back.

use std::{borrow::Cow, fmt};

use indexmap::IndexMap;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::codec::json::{self, Writer};
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Value};

/// An object's members in their order, each still as text. As in Terraform, the last of a
/// repeated name wins.
#[derive(Clone, Default)]
pub(super) struct Members<'a> {
    /// Borrowed text is indented for its place in the file. Owned text is new, and is indented as
    /// if it stood alone.
    entries: IndexMap<Text, Cow<'a, str>>,
    pub(super) changed: bool,
}

impl<'a> Members<'a> {
    /// Reads an object whose member `list` is read as items, in the same pass. An empty list keeps
    /// its place among the members.
    pub(super) fn read_with_list<A: MapAccess<'a>, T: Deserialize<'a>>(
        mut map: A,
        list: &'static str,
    ) -> Result<(Self, Vec<T>), A::Error> {
        let mut members = Self::default();
        let mut items = Vec::new();
        while let Some(key) = map.next_key::<Text>()? {
            if key.as_str() != list {
                members.entries.insert(key, map.next_value::<&RawValue>()?.get().into());
                continue;
            }
            items = map.next_value::<Option<Vec<T>>>()?.unwrap_or_default();
            if members.entries.insert(key, "[]".into()).is_some() {
                return Err(de::Error::duplicate_field(list));
            }
        }
        Ok((members, items))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(Text::as_str)
    }

    /// The member's JSON, unless it is absent or null.
    pub(super) fn raw(&self, key: &str) -> Option<&str> {
        self.entries.get(key).map(|raw| &**raw).filter(|raw| *raw != "null")
    }

    /// Like [`raw`](Self::raw), for a member that is still the file's own text.
    pub(super) fn original(&self, key: &str) -> Option<&'a str> {
        match self.entries.get(key)? {
            Cow::Borrowed("null") | Cow::Owned(_) => None,
            Cow::Borrowed(raw) => Some(raw),
        }
    }

    /// The member as a `T`, which `expected` puts in words.
    pub(super) fn get<'s, T: Deserialize<'s>>(
        &'s self,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>> {
        self.raw(key).map(|raw| parse_member(key, raw, expected)).transpose()
    }

    /// Like [`get`](Self::get), for a `T` that borrows from the file. Its default if it is absent.
    pub(super) fn borrow<T: Deserialize<'a> + Default>(
        &self,
        key: &str,
        expected: &str,
    ) -> Result<T> {
        self.original(key).map_or_else(|| Ok(T::default()), |raw| parse_member(key, raw, expected))
    }

    /// The member, if it is a `T`.
    pub(super) fn lenient<'s, T: Deserialize<'s>>(&'s self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    /// The member as a tree. Null if it is absent.
    pub(super) fn tree(&self, key: &str) -> Result<Value> {
        self.raw(key).map_or(Ok(Value::Null), json::parse)
    }

    /// Sets a member to some JSON, unless it already means the same.
    pub(super) fn set_raw(&mut self, key: &str, new: impl Into<Cow<'a, str>>) {
        let new = new.into();
        let means_the_same = |old: &Cow<'_, str>| {
            *old == new || json::parse(old).is_ok_and(|old| json::parse(&new) == Ok(old))
        };
        if !self.entries.get(key).is_some_and(means_the_same) {
            self.entries.insert(key.into(), new);
            self.changed = true;
        }
    }

    /// Sets a member to the file's own text, if there is any.
    pub(super) fn copy(&mut self, key: &str, raw: Option<&'a RawValue>) {
        if let Some(raw) = raw {
            self.set_raw(key, raw.get());
        }
    }

    /// Sets a member to text, numbers or lists of them, which cannot fail to serialize.
    pub(super) fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized)) {
        self.set_raw(key, serde_json::to_string_pretty(value).unwrap_or_default());
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.changed |= self.entries.shift_remove(key).is_some();
    }

    /// Makes `to` the only one of the two names. If only `from` has a value, `to` takes it over,
    /// in the same position.
    pub(super) fn rename(&mut self, from: &str, to: &str) {
        if self.raw(to).is_none() && self.raw(from).is_some() {
            self.remove(to);
            if let Some((position, _, raw)) = self.entries.shift_remove_full(from) {
                self.entries.shift_insert(position, to.into(), raw);
                self.changed = true;
            }
        }
        self.remove(from);
    }

    pub(super) fn write(&self, writer: &mut Writer) -> Result<()> {
        self.write_with_list::<()>(writer, "", &[], |_, _| Ok(()))
    }

    /// Writes the object with `items` as its member `list`.
    pub(super) fn write_with_list<T>(
        &self,
        writer: &mut Writer,
        list: &str,
        items: &[T],
        write_item: impl Fn(&mut Writer, &T) -> Result<()>,
    ) -> Result<()> {
        writer.bracket(['{', '}'], self.entries.iter(), |writer, (key, raw)| {
            writer.key(key);
            if key.as_str() == list && !items.is_empty() {
                return writer.bracket(['[', ']'], items.iter(), &write_item);
            }
            match raw {
                Cow::Borrowed(in_place) => writer.verbatim(in_place),
                Cow::Owned(new) => writer.nest(new),
            }
            Ok(())
        })
    }
}

/// `expected` names the type, since serde's message would quote the value, which may be secret. For
/// the same reason, `T` must not look into an instance's attributes or a value's keys.
pub(super) fn parse_member<'s, T: Deserialize<'s>>(
    key: &str,
    raw: &'s str,
    expected: &str,
) -> Result<T> {
    serde_json::from_str(raw).map_err(|_| {
        // Tracking the path costs time, so only a second reading does it.
        let again =
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(raw));
        let place = again.err().map(|error| error.path().clone());
        let message = match place.filter(|place| place.iter().len() > 0) {
            Some(place) => format!("`{key}` must be {expected}, but is malformed at `{place}`"),
            None => format!("`{key}` must be {expected}"),
        };
        Error::new(ErrorKind::Type, message)
    })
}

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MembersVisitor)
    }
}

struct MembersVisitor;

impl<'de> Visitor<'de> for MembersVisitor {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = IndexMap::new();
        while let Some((key, raw)) = map.next_entry::<Text, &RawValue>()? {
            entries.insert(key, raw.get().into());
        }
        Ok(Members { entries, changed: false })
    }
}
