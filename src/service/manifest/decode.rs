//! From a tree with the API's names to a typed Service.

use k8s_openapi::api::core::v1::Service;
use serde_json::Value as Json;
use serde_path_to_error::Segment;

use crate::schema::Place;
use crate::service::table::{ZERO_TIME, not_a_time};
use crate::service::{Shape, api_path};
use crate::state::nearest;
use crate::{Diagnostic, Error, ErrorKind, Path, Result, Severity, Step, Value};

#[derive(Default)]
pub(in crate::service) struct Decoded {
    pub(in crate::service) service: Service,
    pub(in crate::service) unknown_fields: Vec<Path>,
    /// Labels, annotations and selectors whose value is null.
    pub(in crate::service) null_entries: Vec<Path>,
}

/// Paths, in errors too, are the API's.
pub(in crate::service) fn decode(object: &Value) -> Result<Decoded> {
    let mut decoded = Decoded::default();
    let json = to_json(object, &mut Path::root(), &mut decoded.null_entries)?;
    let mut note = |path: serde_ignored::Path<'_>| decoded.unknown_fields.push(ignored_path(&path));
    decoded.service =
        serde_path_to_error::deserialize(serde_ignored::Deserializer::new(json, &mut note))
            .map_err(|error| {
                let step = |segment: &Segment| match segment {
                    Segment::Seq { index } => Some(Step::Index(*index)),
                    Segment::Map { key } => Some(key.as_str().into()),
                    _ => None,
                };
                let path: Path = error.path().iter().filter_map(step).collect();
                mismatch(
                    &error.inner().to_string(),
                    object.at(path.steps()).unwrap_or(&Value::Null),
                )
                .at(path)
            })?;
    Ok(decoded)
}

/// Rewords serde's message, which quotes the value and names Rust's types.
fn mismatch(message: &str, found: &Value) -> Error {
    let expected = message.rsplit_once(", expected ").map_or("", |(_, expected)| expected);
    match (expected, found) {
        ("i32" | "i64" | "IntOrString" | "a 32-bit integer" | "", Value::Number(_)) => {
            Error::new(ErrorKind::OutOfRange, "the number is too large or not whole")
        }
        ("a string", Value::Bool(_) | Value::Number(_)) => Error::new(
            ErrorKind::Type,
            format!("expected a string, found {}; put it in quotes", found.describe()),
        ),
        ("i32" | "i64", _) => found.unexpected("a number"),
        ("IntOrString", _) => found.unexpected("a number or a name"),
        ("a sequence", _) => found.unexpected("a list"),
        ("a string" | "a boolean" | "a map", _) => found.unexpected(expected),
        _ if expected.starts_with(char::is_uppercase) => found.unexpected("an object"),
        // Only times are left, and their parser has messages of its own.
        _ => not_a_time(),
    }
}

/// Also spells out what the server makes of the nulls that k8s-openapi would refuse.
fn to_json(value: &Value, path: &mut Path, null_entries: &mut Vec<Path>) -> Result<Json> {
    let mut child = |step: Step, child: &Value| {
        path.push(step);
        let json = to_json(child, path, null_entries);
        path.pop();
        json
    };
    Ok(match value.concrete() {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.to_f64().clamp(f64::MIN, f64::MAX).into(), Json::from),
        Value::String(text) => text.as_str().into(),
        Value::Unknown(_) => return Err(value.unexpected("a known value").at(path.clone())),
        Value::Null => match path.steps() {
            [_, Step::Name(map), Step::Name(_)]
                if matches!(map.as_str(), "labels" | "annotations" | "selector") =>
            {
                null_entries.push(path.clone());
                "".into()
            }
            _ => Json::Null,
        },
        keyed if keyed.is_keyed() => {
            let entries =
                keyed.entries().map(|(key, item)| Ok((key.to_owned(), child(key.into(), item)?)));
            let mut object = entries.collect::<Result<serde_json::Map<_, _>>>()?;
            if path.steps().len() == 3 && path.names().eq(["status", "conditions"]) {
                let time = object.entry("lastTransitionTime").or_insert(Json::Null);
                *time = if time.is_null() { ZERO_TIME.into() } else { time.take() };
            }
            object.into()
        }
        list => list
            .items()
            .iter()
            .enumerate()
            .map(|(i, item)| child(i.into(), item))
            .collect::<Result<_>>()?,
    })
}

fn ignored_path(path: &serde_ignored::Path<'_>) -> Path {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => Path::root(),
        Seq { parent, index } => ignored_path(parent).join(*index),
        Map { parent, key } => ignored_path(parent).join(key.as_str()),
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => {
            ignored_path(parent)
        }
    }
}

pub(super) fn unknown_field(field: &Path) -> Diagnostic {
    let (name, parent) = field
        .steps()
        .split_last()
        .map_or(("", &[][..]), |(last, parent)| (last.as_name().unwrap_or(""), parent));
    let mut path = api_path::translate_or_parent(&parent.into());
    let place = Place::root(Shape::Complete.schema()).at(path.steps());
    if place.holds_one() {
        path.push(0);
    }
    let known = place
        .block
        .into_iter()
        .flat_map(|block| block.attributes())
        .filter_map(|attribute| attribute.api_name);
    let fix = nearest(name, known).map_or("remove it, or check its indentation".into(), |near| {
        format!("did you mean `{near}`?")
    });
    Diagnostic::new(Severity::Warning, path, format!("unknown field `{field}`"), fix)
}
