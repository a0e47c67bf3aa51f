//! The files' ways to say which values are sensitive or unknown.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::members::parse_member;
use crate::codec::json;
use crate::schema::Provenance;
use crate::{Error, Path, Result, State, Step, Type, Value};

/// One step of a path in `sensitive_attributes`. Terraform ignores a mark that has `get_attr`
/// where the value is a map, or `index` where it is an object, and then prints the value.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub(super) enum StoredStep {
    GetAttr(String),
    Index {
        value: Json,
        #[serde(rename = "type", default)]
        ty: Json,
    },
    #[serde(untagged)]
    Other(Json),
}

pub(super) type StoredMark = Vec<StoredStep>;

pub(super) fn parse_stored(json: Option<&str>) -> Result<Vec<StoredMark>> {
    json.map_or(Ok(Vec::new()), |json| {
        parse_member("sensitive_attributes", json, "a list of paths")
    })
}

/// Reads `sensitive_attributes`.
pub(super) fn from_steps(json: Option<&str>) -> Result<Vec<Path>> {
    Ok(parse_stored(json)?.iter().map(path_of).collect())
}

/// A step that is not understood ends its path, which only widens the mark.
pub(super) fn path_of(mark: &StoredMark) -> Path {
    let step = |step: &StoredStep| match step {
        StoredStep::GetAttr(name) => Some(name.as_str().into()),
        StoredStep::Index { value, .. } => step_to(value),
        StoredStep::Other(_) => None,
    };
    mark.iter().map_while(step).collect()
}

/// The step to a map's key or a list's index. `None` for a set's member, which is a whole value.
pub(super) fn step_to(key: &Json) -> Option<Step> {
    match key {
        Json::String(name) => Some(name.as_str().into()),
        other => Some(Step::Index(other.as_u64()?.try_into().ok()?)),
    }
}

/// Spells a mark of `state` for `sensitive_attributes`. It ends early, and so covers more, at a
/// step that could be spelt either way.
pub(super) fn spell(state: &State, mark: &Path) -> StoredMark {
    let is_guessed =
        matches!(state.schema().provenance(), Some(Provenance::GuessedFromState { .. }));
    let mut is_in_dynamic = false;
    let mut spelt = Vec::new();
    for (depth, step) in mark.steps().iter().enumerate() {
        let above = &mark.steps()[..depth];
        let parent = state.value().at(above).unwrap_or(&Value::Null);
        is_in_dynamic |= matches!(parent, Value::Dynamic(_));
        let is_object = matches!(parent.concrete(), Value::Object(_))
            || matches!(state.schema().type_at(above), Type::Object(_));
        // JSON writes maps and objects alike, and only a dynamic value brings its type along.
        let may_be_map = is_guessed && depth > 0 && !is_in_dynamic;
        spelt.push(match step {
            Step::Name(_) if may_be_map => break,
            Step::Name(name) if is_object => StoredStep::GetAttr(name.to_string()),
            Step::Name(key) => {
                StoredStep::Index { value: key.as_str().into(), ty: "string".into() }
            }
            // Likewise lists and sets, and a set's members have no index.
            Step::Index(index) if !may_be_map => {
                StoredStep::Index { value: (*index).into(), ty: "number".into() }
            }
            _ => break,
        });
    }
    spelt
}

/// The paths at which a mask of `show -json` is true.
pub(super) fn from_mask(json: Option<&str>) -> Result<Vec<Path>> {
    let mask = json.map_or(Ok(Value::Null), json::parse)?;
    let covered = mask.leaves().filter(|(_, leaf)| leaf.as_bool() == Some(true));
    Ok(covered.map(|(path, _)| path).collect())
}

pub(super) fn covers_anything(mask: &Value) -> bool {
    mask.as_bool() == Some(true) || mask.children().any(|(_, inner)| covers_anything(inner))
}

/// Puts back the unknowns that a plan leaves out of objects, and writes as null in arrays.
pub(super) fn restore_unknowns(value: Value, mask: &Value) -> Value {
    match (value, mask) {
        (_, Value::Bool(true)) => Value::UNKNOWN,
        (Value::Object(mut object), Value::Object(masks)) => {
            let mut entries: BTreeMap<_, _> =
                object.iter_mut().map(|(name, value)| (name, value.take())).collect();
            for (name, mask) in masks.iter().filter(|(_, mask)| covers_anything(mask)) {
                let entry = entries.entry(name).or_default();
                *entry = restore_unknowns(entry.take(), mask);
            }
            Value::object(entries)
        }
        (Value::Tuple(mut items), Value::Tuple(masks)) => {
            items.resize(items.len().max(masks.len()), Value::Null);
            for (item, mask) in items.iter_mut().zip(masks) {
                *item = restore_unknowns(item.take(), mask);
            }
            Value::Tuple(items)
        }
        (known, _) => known,
    }
}

/// `path`, cut off at the first mark that it lies in, since the keys below that are secret too.
pub(super) fn withhold_path(path: &Path, marks: &BTreeSet<Path>) -> Path {
    let mut ancestors = (0..path.steps().len()).map(|depth| Path::from(&path.steps()[..depth]));
    ancestors.find(|ancestor| marks.contains(ancestor)).unwrap_or_else(|| path.clone())
}

/// For an error in text that is not yet a state. Its path may lead through the wrapper of a dynamic
/// value, as marks do not, so it is cut off at any attribute that holds a mark.
pub(super) fn withhold_error(error: Error, marks: &[Path]) -> Error {
    let attributes = marks.iter().map(|mark| mark.steps().iter().take(1).cloned().collect());
    let path = withhold_path(error.path(), &attributes.collect());
    error.at(path)
}
