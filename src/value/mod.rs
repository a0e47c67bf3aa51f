//! The attribute tree and its types.

mod collections;
mod conform;
mod convert;
pub(crate) mod display;
mod dynamic;
mod heredoc;
mod number;
mod object;
mod placeholder;
mod prune;
pub(crate) mod serde;
mod text;
mod tree;
mod type_json;
mod types;
mod unknown;

pub use self::collections::{Map, Set};
pub(crate) use self::conform::Dynamics;
pub use self::dynamic::Dynamic;
pub use self::number::Number;
pub use self::object::Object;
pub(crate) use self::placeholder::Reported;
pub(crate) use self::prune::{Pruned, append_below};
pub use self::text::Text;
pub use self::types::{ObjectType, Type};
pub use self::unknown::{Refinements, Unknown};
use crate::{Error, ErrorKind};

/// A node of Terraform's attribute tree.
///
/// Null, unknown and empty are different values, and an absent attribute is none of them. A
/// value knows nothing of sensitivity: print the [`State`](crate::State) to have marks honoured.
///
/// ```
/// use k8s_tfstate::Value;
///
/// assert_eq!(Value::set(["b", "a", "b"]), Value::set(["a", "b"]));
/// assert_ne!(Value::list(["b", "a"]), Value::list(["a", "b"]));
///
/// let port = Value::object([("port", Value::from(80)), ("address", Value::UNKNOWN)]);
/// assert_eq!(port.get("port").and_then(Value::as_i64), Some(80));
/// assert!(!port.is_wholly_known());
/// ```
// The order of the variants is the order of a set's members: known, unknown, null.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number of any size.
    Number(Number),
    /// Text.
    String(Text),
    /// Items of one type, in order.
    List(Vec<Value>),
    /// Distinct items of one type.
    Set(Set),
    /// Items of one type, by key.
    Map(Map),
    /// Attributes, each with a type of its own.
    Object(Object),
    /// Items in order, each with a type of its own.
    Tuple(Vec<Value>),
    /// A value that carries its type, where the schema leaves the type open.
    Dynamic(Dynamic),
    /// Not known until apply. In a report it may be [withheld](Self::is_withheld) instead.
    Unknown(Unknown),
    /// Unset.
    #[default]
    Null,
}

impl Value {
    /// An unknown value with no refinements.
    pub const UNKNOWN: Self = Self::Unknown(Unknown::PLAIN);

    /// What stands for a sensitive value in a report.
    pub(crate) const WITHHELD: Self = Self::Unknown(Unknown::WITHHELD);

    /// A list of `items`.
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// A set of `members`.
    pub fn set(members: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::Set(members.into_iter().map(Into::into).collect())
    }

    /// A map of `entries`. The last of a repeated key wins.
    pub fn map(entries: impl IntoIterator<Item = (impl Into<Text>, impl Into<Self>)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    /// An object of `attributes`. The last of a repeated name wins.
    pub fn object(
        attributes: impl IntoIterator<Item = (impl Into<Text>, impl Into<Self>)>,
    ) -> Self {
        Self::Object(
            attributes.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
        )
    }

    /// The value inside any [`Dynamic`] wrapper. The accessors below all look through it.
    #[inline]
    pub fn concrete(&self) -> &Self {
        match self {
            Self::Dynamic(dynamic) => dynamic.value(),
            other => other,
        }
    }

    /// Whether this is null.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.concrete(), Self::Null)
    }

    /// Whether this value itself is unknown.
    #[inline]
    pub fn is_unknown(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(unknown) if !unknown.is_withheld())
    }

    /// Whether this stands for a sensitive value that a diff or violation does not show. A
    /// [`State`](crate::State) never holds one.
    pub fn is_withheld(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(unknown) if unknown.is_withheld())
    }

    /// Whether this is unknown or withheld.
    pub(crate) fn is_placeholder(&self) -> bool {
        matches!(self.concrete(), Self::Unknown(_))
    }

    /// Whether neither this value nor anything in it is unknown or withheld.
    #[inline]
    pub fn is_wholly_known(&self) -> bool {
        // Most values are primitives, which this answers without a call.
        let is_primitive =
            matches!(self, Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_));
        is_primitive || !self.holds_placeholder()
    }

    fn holds_placeholder(&self) -> bool {
        let children = match self {
            Self::Unknown(_) => return true,
            Self::Dynamic(dynamic) => return dynamic.value().holds_placeholder(),
            Self::Map(map) => return !map.iter().all(|(_, value)| value.is_wholly_known()),
            Self::Object(object) => object.values(),
            other => other.items(),
        };
        !children.iter().all(Self::is_wholly_known)
    }

    /// Whether this is `""`, `0`, `false` or a collection with nothing in it.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self.concrete() {
            Self::Bool(flag) => !flag,
            Self::Number(number) => number.as_i64() == Some(0),
            Self::String(text) => text.is_empty(),
            Self::Map(map) => map.is_empty(),
            other => other.as_slice().is_some_and(<[_]>::is_empty),
        }
    }

    /// The flag, if this is a bool.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        match self.concrete() {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if this is a whole number that fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self.concrete() {
            Self::Number(number) => number.as_i64(),
            _ => None,
        }
    }

    /// The nearest `f64`, if this is a number.
    pub fn as_f64(&self) -> Option<f64> {
        match self.concrete() {
            Self::Number(number) => Some(number.to_f64()),
            _ => None,
        }
    }

    /// The text, if this is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self.concrete() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The items, if this is a list, set or tuple.
    #[inline]
    pub fn as_slice(&self) -> Option<&[Self]> {
        match self.concrete() {
            Self::List(items) | Self::Tuple(items) => Some(items),
            Self::Set(set) => Some(set.as_slice()),
            _ => None,
        }
    }

    /// The attribute of an object, or the entry of a map.
    pub fn get(&self, name: &str) -> Option<&Self> {
        match self.concrete() {
            Self::Object(object) => object.get(name),
            Self::Map(map) => map.get(name),
            _ => None,
        }
    }

    /// Like [`get`](Self::get), for editing. Does not look into a [`Dynamic`].
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Object(object) => object.get_mut(name),
            Self::Map(map) => map.get_mut(name),
            _ => None,
        }
    }

    /// The attributes of an object or the entries of a map, sorted; nothing for other values.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (&str, &Self)> {
        let keyed = self.concrete();
        let count = match keyed {
            Self::Object(object) => object.values.len(),
            Self::Map(map) => map.len(),
            _ => 0,
        };
        // Going by position is faster than chaining an iterator of each sort.
        (0..count).map(move |i| match keyed {
            Self::Object(object) => (object.names.as_slice()[i].as_str(), &object.values[i]),
            Self::Map(map) => map.entry(i),
            _ => unreachable!("it has no entries"),
        })
    }

    /// Moves the value out, leaving null.
    #[inline]
    pub fn take(&mut self) -> Self {
        std::mem::take(self)
    }

    /// What this is, for messages that must not quote it.
    pub(crate) fn describe(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) | Self::Tuple(_) => "a list",
            Self::Set(_) => "a set",
            Self::Map(_) => "a map",
            Self::Object(_) => "an object",
            Self::Dynamic(dynamic) => dynamic.value().describe(),
            Self::Unknown(_) => "unknown",
            Self::Null => "null",
        }
    }

    /// The error for finding this value where `expected`, such as `"a string"`, is needed.
    #[cold]
    pub fn unexpected(&self, expected: &str) -> Error {
        match self.concrete() {
            Self::Unknown(unknown) if unknown.is_withheld() => Error::new(
                ErrorKind::Lost,
                "the value is a placeholder for a sensitive one; take it from the state, not from a report",
            ),
            Self::Unknown(_) => {
                Error::new(ErrorKind::Unknown, "the value is not known until apply")
            }
            Self::Null => {
                Error::new(ErrorKind::Missing, format!("expected {expected}, found null"))
            }
            other => Error::new(
                ErrorKind::Type,
                format!("expected {expected}, found {}", other.describe()),
            ),
        }
    }
}
