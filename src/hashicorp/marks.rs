//! From the marks of a state to the sensitive paths of its object.

use super::exceptions::Rule;
use super::layout::{Form, Layout, has_rule};
use crate::{Path, State, Step, Value};

/// The API paths of all that is sensitive in `state`, by a mark or by its schema.
pub(super) fn api_paths(layout: &Layout, state: &State) -> Vec<Path> {
    let marks = state.sensitive_paths().iter();
    let marked = marks.filter_map(|mark| api_path(layout, state.value(), mark.steps()));
    let declared = layout.block.attributes().iter().filter(|attribute| attribute.sensitive);
    let declared = declared.filter_map(|attribute| attribute.api_name);
    marked.chain(declared.map(|name| Path::from_iter([name]))).collect()
}

/// The API path that covers the value at `steps` in `block`, if the API has that value.
fn api_path(layout: &Layout, block: &Value, steps: &[Step]) -> Option<Path> {
    let Some((first, rest)) = steps.split_first() else { return Some(Path::root()) };
    let field = &layout.fields[layout.position_of_attribute(first.as_name()?)?];
    if field.api_name.is_none() && !has_rule!(field, Rule::Inline) {
        return None;
    }
    let mut path = Path::from_iter(field.api_name);
    let stored = block.field(field.name);

    // If items may have other positions in the object, a mark in one covers them all.
    let has_unknown_item = stored.items().iter().any(Value::is_unknown);
    if field.is_set || has_unknown_item || has_rule!(field, Rule::OneEach(_)) {
        return Some(path);
    }
    let (Some(inner), [index, below @ ..]) = (field.layout(), rest) else {
        return Some(path.concat(rest));
    };
    // The state has a list of one block where the API has a single object.
    if matches!(field.form, Form::Objects(_)) {
        path.push(index.clone());
    }
    let item = stored.child(index).unwrap_or(&Value::Null);
    Some(path.concat(api_path(inner, item, below)?.steps()))
}
