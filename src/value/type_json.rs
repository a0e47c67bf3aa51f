//! Terraform's JSON spelling of a type, such as `"string"` or `["list", "number"]`.

use super::{Type, Value};
use crate::{Error, ErrorKind, Result};

impl Type {
    /// The JSON spelling, as a tree.
    pub(crate) fn spelling(&self) -> Value {
        let compound = |kind: &str, inner| Value::Tuple(vec![kind.into(), inner]);
        match self {
            Self::Bool => "bool".into(),
            Self::Number => "number".into(),
            Self::String => "string".into(),
            Self::Dynamic => "dynamic".into(),
            Self::List(item) => compound("list", item.spelling()),
            Self::Set(item) => compound("set", item.spelling()),
            Self::Map(item) => compound("map", item.spelling()),
            Self::Tuple(items) => {
                compound("tuple", Value::Tuple(items.iter().map(Self::spelling).collect()))
            }
            Self::Object(object) => {
                let attributes = object.types().iter().map(Self::spelling).collect();
                compound("object", object.instantiate(attributes))
            }
        }
    }

    /// Reads the JSON spelling, already parsed into a tree.
    pub(crate) fn from_spelling(spelling: &Value) -> Result<Self> {
        // A third item names an object's optional attributes, which a stored value always has.
        if let [kind, inner, ..] = spelling.items() {
            return read_compound(kind, inner);
        }
        match spelling.as_str() {
            Some("bool") => Ok(Self::Bool),
            Some("number") => Ok(Self::Number),
            Some("string") => Ok(Self::String),
            Some("dynamic") => Ok(Self::Dynamic),
            _ => Err(not_a_type()),
        }
    }
}

/// Reads `[kind, inner]`.
fn read_compound(kind: &Value, inner: &Value) -> Result<Type> {
    match kind.as_str() {
        Some("list") => Type::from_spelling(inner).map(Type::list),
        Some("set") => Type::from_spelling(inner).map(Type::set),
        Some("map") => Type::from_spelling(inner).map(Type::map),
        Some("tuple") => {
            let items = inner.as_slice().ok_or_else(not_a_type)?;
            let types = items.iter().map(Type::from_spelling).collect::<Result<_>>()?;
            Ok(Type::Tuple(types))
        }
        Some("object") if inner.is_keyed() => {
            let mut attributes = Vec::new();
            for (name, spelling) in inner.entries() {
                attributes.push((name, Type::from_spelling(spelling)?));
            }
            Ok(Type::object(attributes))
        }
        _ => Err(not_a_type()),
    }
}

fn not_a_type() -> Error {
    Error::new(ErrorKind::Syntax, r#"expected a type, such as "string" or ["list","number"]"#)
}
