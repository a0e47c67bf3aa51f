//! The flat form that Terraform 0.11 and earlier stored: `rule.0.ports.# = "2"`.
//!
//! Decoding what was encoded gives the same tree, with two exceptions: an unknown loses its
//! refinements, and an object attribute with only nulls in it comes back null.
//!
//! ```
//! use k8s_tfstate::codec::flatmap::{self, Flatmap, SetHash};
//! use k8s_tfstate::schema::{Attribute, Block, Schema, Usage};
//! use k8s_tfstate::Type;
//!
//! let tags = Attribute::new("tags", Type::map(Type::String), Usage::Optional);
//! let schema = Schema::new(0, Block::new([tags]));
//!
//! let flat = Flatmap::from_iter([("tags.%", "1"), ("tags.example.com/tier", "web")]);
//! let state = flatmap::decode(&schema, &flat)?;
//! assert_eq!(state.get_str(r#"tags["example.com/tier"]"#)?, Some("web"));
//! assert_eq!(flatmap::encode(&state, SetHash::Default)?, flat);
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

mod hash;
mod read;
mod write;

use std::{fmt, ops::Range};

pub use self::hash::SetHash;
pub(crate) use self::read::read;
pub use self::write::encode;
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Result, Schema, State, Type, Value};

/// Stands for an unknown value or count.
const UNKNOWN: &str = "74D93920-ED26-11E3-AC10-0800200C9A66";

/// Reads a state. A missing collection of blocks is empty.
///
/// # Errors
///
/// If a value or count is malformed, counts promise more than 1,024 items that have no entry,
/// or an entry has no place in the schema. An [`Upgrader`](crate::upgrade::Upgrader) prunes those.
pub fn decode(schema: &Schema, flatmap: &Flatmap) -> Result<State> {
    State::decoded(schema, read_without_strays(flatmap, schema.ty()))
}

fn read_without_strays(flatmap: &Flatmap, ty: &Type) -> Result<Value> {
    let (tree, strays) = read(flatmap, ty)?;
    if let Some(stray) = strays.into_iter().next() {
        let message = "the schema has no place for this entry";
        return Err(Error::new(ErrorKind::NoSuchAttribute, message).at(stray));
    }
    Ok(tree)
}

/// Text by key, sorted. `Debug` shows no entry, since any may be sensitive.
#[derive(Clone, Default)]
pub struct Flatmap {
    /// Every key followed by its value, so that an entry needs no allocation of its own.
    text: String,
    entries: Vec<Entry>,
}

/// Where one entry is in the text.
#[derive(Clone)]
struct Entry {
    key: Range<usize>,
    /// The end of the value, which starts where the key ends.
    end: usize,
}

impl Flatmap {
    /// The value at `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.entries.binary_search_by(|entry| self.key(entry).cmp(key));
        found.ok().map(|i| self.value(&self.entries[i]))
    }

    /// The entries, sorted by key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.entries.iter().map(|entry| (self.key(entry), self.value(entry)))
    }

    /// Reads a JSON object of primitives, already parsed.
    pub(crate) fn from_tree(mut tree: Value) -> Result<Self> {
        Type::map(Type::String).conform(&mut tree, Dynamics::Bare)?;
        Ok(tree.entries().filter_map(|(key, value)| Some((key, value.as_str()?))).collect())
    }

    fn key(&self, entry: &Entry) -> &str {
        &self.text[entry.key.clone()]
    }

    fn value(&self, entry: &Entry) -> &str {
        &self.text[entry.key.end..entry.end]
    }

    fn push(&mut self, key: &str, value: &str) {
        let start = self.text.len();
        self.text.push_str(key);
        self.text.push_str(value);
        self.entries.push(Entry { key: start..start + key.len(), end: self.text.len() });
    }

    /// Sorts what was pushed. The last of a repeated key wins.
    fn sorted(mut self) -> Self {
        let key = |entry: &Entry| &self.text.as_bytes()[entry.key.clone()];
        if !self.entries.is_sorted_by(|left, right| key(left) < key(right)) {
            // Of equal keys, the one that was pushed last sorts first, and `dedup_by` keeps it.
            self.entries
                .sort_by(|left, right| key(left).cmp(key(right)).then(right.end.cmp(&left.end)));
            self.entries.dedup_by(|later, earlier| key(later) == key(earlier));
        }
        self
    }
}

impl<K: AsRef<str>, V: AsRef<str>> FromIterator<(K, V)> for Flatmap {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut flatmap = Self::default();
        for (key, value) in entries {
            flatmap.push(key.as_ref(), value.as_ref());
        }
        flatmap.sorted()
    }
}

impl PartialEq for Flatmap {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Flatmap {}

impl fmt::Debug for Flatmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Flatmap({} entries)", self.entries.len())
    }
}

impl serde::Serialize for Flatmap {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
