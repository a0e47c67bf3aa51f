//! The files' ways to say which values are sensitive or unknown.

use serde::Serialize;

use crate::codec::json;
use crate::{Error, ErrorKind, Path, Result, State, Step, Type, Value};

/// Reads `sensitive_attributes`. A step that is not understood ends its path, which only widens it.
pub(super) fn from_steps(json: Option<&str>) -> Result<Vec<Path>> {
    let Some(json) = json.filter(|json| *json != "[]") else { return Ok(Vec::new()) };
    let step = |step: &Value| {
        let key = step.field("value");
        let key = key.get("value").unwrap_or(key);
        key.as_str().map(Step::from).or_else(|| Some(Step::Index(key.as_i64()?.try_into().ok()?)))
    };
    let path = |steps: &Value| Some(steps.as_slice()?.iter().map_while(step).collect());
    let paths = json::parse(json)?.as_slice().and_then(|paths| paths.iter().map(path).collect());
    paths.ok_or_else(|| {
        Error::new(ErrorKind::Type, "`sensitive_attributes` must be a list of paths")
    })
}

#[derive(Serialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub(super) enum StoredStep {
    GetAttr(String),
    Index {
        value: Value,
        #[serde(rename = "type")]
        ty: Type,
    },
}

/// Writes `sensitive_attributes`.
pub(super) fn to_steps(state: &State) -> Vec<Vec<StoredStep>> {
    let is_object = |steps: &[Step]| {
        matches!(state.schema().type_at(steps), Type::Object(_))
            || matches!(state.value().at(steps).map(Value::concrete), Some(Value::Object(_)))
    };
    let step = |steps: &[Step], i: usize| match &steps[i] {
        Step::Name(name) if is_object(&steps[..i]) => StoredStep::GetAttr(name.to_string()),
        Step::Name(key) => StoredStep::Index { value: key.clone().into(), ty: Type::String },
        index => StoredStep::Index {
            value: (index.as_index().unwrap_or(0) as i64).into(),
            ty: Type::Number,
        },
    };
    let path = |path: &Path| (0..path.steps().len()).map(|i| step(path.steps(), i)).collect();
    state.sensitive_paths().iter().map(path).collect()
}

/// The paths at which a mask of `show -json` is true.
pub(super) fn from_mask(json: Option<&str>) -> Result<Vec<Path>> {
    let Some(json) = json.filter(|json| json.contains("true")) else { return Ok(Vec::new()) };
    let mask = json::parse(json)?;
    Ok(mask
        .leaves()
        .filter(|(_, leaf)| leaf.as_bool() == Some(true))
        .map(|(path, _)| path)
        .collect())
}

/// Puts back the unknowns that a plan leaves out of objects, and writes as null in arrays.
pub(super) fn restore_unknowns(mut value: Value, mask: &Value) -> Value {
    match (&mut value, mask) {
        (_, Value::Bool(true)) => return Value::UNKNOWN,
        (Value::Object(object), Value::Object(_)) => {
            let restored = mask.entries().filter_map(|(name, mask)| {
                let known = object.get_mut(name).map(Value::take);
                (known.is_some() || mask.as_bool() == Some(true))
                    .then(|| (name, restore_unknowns(known.unwrap_or_default(), mask)))
            });
            let restored: Vec<_> = restored.collect();
            return Value::object(
                object.iter_mut().map(|(name, value)| (name, value.take())).chain(restored),
            );
        }
        (Value::Tuple(items), Value::Tuple(masks)) => {
            items.resize(items.len().max(masks.len()), Value::Null);
            items
                .iter_mut()
                .zip(masks)
                .for_each(|(item, mask)| *item = restore_unknowns(item.take(), mask));
        }
        _ => {}
    }
    value
}
