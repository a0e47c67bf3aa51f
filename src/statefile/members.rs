//! JSON objects kept as they were written, so that they can be written back.

use std::{borrow::Cow, fmt, marker::PhantomData};

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::codec::json;
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Value};

/// An object's members in their order, each still as text.
#[derive(Clone, Default)]
pub(super) struct Members<'a> {
    entries: Vec<(Text, Cow<'a, str>)>,
    pub(super) changed: bool,
}

impl<'a> Members<'a> {
    /// Reads an object. `own` may consume a member's value itself, and then returns true.
    pub(super) fn read<A: MapAccess<'a>>(
        mut map: A,
        mut own: impl FnMut(&str, &mut A) -> Result<bool, A::Error>,
    ) -> Result<Self, A::Error> {
        let mut entries = Vec::with_capacity(6);
        while let Some(key) = map.next_key::<Text>()? {
            let raw =
                if own(&key, &mut map)? { "[]" } else { map.next_value::<&RawValue>()?.get() };
            entries.push((key, raw.into()));
        }
        Ok(Self { entries, changed: false })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries.iter().map(|(key, raw)| (key.as_str(), &**raw))
    }

    /// The member's JSON, unless it is absent or null. As in Terraform, the last of a name wins.
    pub(super) fn raw(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|raw| &**raw)
    }

    fn entry(&self, key: &str) -> Option<&Cow<'a, str>> {
        let (_, raw) = self.entries.iter().rev().find(|(name, _)| name.as_str() == key)?;
        Some(raw).filter(|raw| *raw != "null")
    }

    /// The member as a `T`, which `expected` puts in words.
    pub(super) fn get<'s, T: Deserialize<'s>>(
        &'s self,
        key: &str,
        expected: &str,
    ) -> Result<Option<T>> {
        self.raw(key).map(|raw| parse_member(key, raw, expected)).transpose()
    }

    pub(super) fn text(&self, key: &str) -> Result<Option<Text>> {
        self.get(key, "a string")
    }

    /// The member as a tree. Null if it is absent.
    pub(super) fn tree(&self, key: &str) -> Result<Value> {
        self.raw(key).map_or(Ok(Value::Null), json::parse)
    }

    /// Sets a member to some JSON, unless it already means the same.
    pub(super) fn set_raw(&mut self, key: &str, raw: impl Into<Cow<'a, str>>) {
        let raw = raw.into();
        match self.entries.iter_mut().rev().find(|(name, _)| name.as_str() == key) {
            Some((_, old))
                if *old == raw
                    || json::parse(old).is_ok_and(|old| json::parse(&raw) == Ok(old)) =>
            {
                return;
            }
            Some((_, old)) => *old = raw,
            None => self.entries.push((key.into(), raw)),
        }
        self.changed = true;
    }

    /// Sets a member of an object that is `depth` levels into the file.
    pub(super) fn set(&mut self, key: &str, value: &(impl Serialize + ?Sized), depth: usize) {
        let json = serde_json::to_string_pretty(value).unwrap_or_default();
        self.set_raw(key, json.replace('\n', &format!("\n{}", "  ".repeat(depth + 1))));
    }

    pub(super) fn remove(&mut self, key: &str) {
        let before = self.entries.len();
        self.entries.retain(|(name, _)| name.as_str() != key);
        self.changed |= self.entries.len() < before;
    }

    /// Gives a member another name, in the same position.
    pub(super) fn rename(&mut self, from: &str, to: &str) {
        if self.raw(from).is_some() && self.raw(to).is_none() {
            self.remove(to);
            self.entries
                .iter_mut()
                .filter(|(name, _)| name.as_str() == from)
                .for_each(|(name, _)| *name = to.into());
            self.changed = true;
        }
        self.remove(from);
    }

    /// Some of the members, each under a new name.
    pub(super) fn pick(&self, renames: &[(&str, &str)]) -> Self {
        let entries =
            renames.iter().filter_map(|(from, to)| Some(((*to).into(), self.entry(from)?.clone())));
        Self { entries: entries.collect(), changed: false }
    }

    /// Adds members, replacing those of the same name.
    pub(super) fn extend(&mut self, other: Self) {
        self.entries.retain(|(name, _)| other.entry(name).is_none());
        self.entries.extend(other.entries);
    }

    /// Writes the object as it would stand `depth` levels into a file. `write_own` may write a
    /// member's value itself, and then returns true.
    pub(super) fn write(
        &self,
        out: &mut String,
        depth: usize,
        mut write_own: impl FnMut(&mut String, &str) -> bool,
    ) {
        bracket(out, ['{', '}'], depth, self.iter(), |out, (key, raw)| {
            out.push_str(&serde_json::Value::from(key).to_string());
            out.push_str(": ");
            if !write_own(out, key) {
                out.push_str(raw);
            }
        });
    }

    pub(super) fn to_json(&self, depth: usize) -> String {
        let mut out = String::new();
        self.write(&mut out, depth, |_, _| false);
        out
    }
}

/// Reading what is nested in text that still belongs to the file.
impl<'a> Members<'a> {
    /// The member as an object. Empty if it is absent.
    pub(super) fn object(&self, key: &str) -> Result<Self> {
        nested(key, self.entry(key), "an object")
    }

    /// The member as a list of objects. Empty if it is absent.
    pub(super) fn objects(&self, key: &str) -> Result<Vec<Self>> {
        nested(key, self.entry(key), "a list of objects")
    }

    /// The JSON of each item of the member. None if it is absent.
    pub(super) fn items(&self, key: &str) -> Result<Vec<&'a str>> {
        let items: Vec<&RawValue> = nested(key, self.entry(key), "a list")?;
        Ok(items.into_iter().map(RawValue::get).collect())
    }

    /// The member's JSON.
    pub(super) fn borrowed(&self, key: &str) -> Option<&'a str> {
        if let Cow::Borrowed(raw) = self.entry(key)? { Some(raw) } else { None }
    }

    /// Every member as an object.
    pub(super) fn members(&self) -> Result<Vec<(Text, Self)>> {
        self.entries
            .iter()
            .map(|(key, raw)| Ok((key.clone(), nested(key, Some(raw), "an object")?)))
            .collect()
    }
}

fn nested<'a, T: Deserialize<'a> + Default>(
    key: &str,
    raw: Option<&Cow<'a, str>>,
    expected: &str,
) -> Result<T> {
    match raw {
        Some(Cow::Borrowed(raw)) => parse_member(key, raw, expected),
        _ => Ok(T::default()),
    }
}

/// `expected` names the type, since serde's message would quote the value.
fn parse_member<'s, T: Deserialize<'s>>(key: &str, raw: &'s str, expected: &str) -> Result<T> {
    serde_json::from_str(raw)
        .map_err(|_| Error::new(ErrorKind::Type, format!("`{key}` must be {expected}")))
}

/// Writes `items` one to a line, between brackets that stand `depth` levels into a file.
pub(super) fn bracket<T>(
    out: &mut String,
    [open, close]: [char; 2],
    depth: usize,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut String, T),
) {
    out.push(open);
    let mut empty = true;
    for item in items {
        out.push_str(if empty { "" } else { "," });
        json::new_line(out, depth + 1);
        write(out, item);
        empty = false;
    }
    if !empty {
        json::new_line(out, depth);
    }
    out.push(close);
}

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Object<'a>(PhantomData<&'a str>);

        impl<'de> Visitor<'de> for Object<'de> {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                Members::read(map, |_, _| Ok(false))
            }
        }

        deserializer.deserialize_map(Object(PhantomData))
    }
}
