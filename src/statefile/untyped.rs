//! Reading an instance without its schema, and what may be stored after that.

use std::collections::BTreeSet;

use serde_json::value::RawValue;

use super::instance::Form;
use super::{Instance, Members, marks};
use crate::codec::json;
use crate::schema::{Attribute, Block, Provenance, Usage};
use crate::upgrade::{Body, Stored};
use crate::value::Dynamics;
use crate::{Error, ErrorKind, Path, Result, Schema, State, Type, Value};

impl Instance<'_> {
    /// The attributes with no schema but what their JSON shows, so that every index is needed.
    ///
    /// The state can be edited and [stored](Self::store), unless that gives a value to an
    /// attribute that was null, whose type the JSON does not show.
    ///
    /// ```
    /// # use k8s_tfstate::statefile::StateFile;
    /// let file = StateFile::parse(r#"{"version": 4, "resources": [{
    ///     "mode": "managed", "type": "pets_dog", "name": "rex",
    ///     "instances": [{"attributes": {"collar": [{"colour": "red"}]}}]
    /// }]}"#)?;
    /// let rex = file.instance("pets_dog.rex")?.read_untyped()?;
    /// assert_eq!(rex.get_str("collar[0].colour")?, Some("red"));
    /// assert!(rex.get("collar.colour").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`stored`](Self::stored), and for a flatmap, which cannot be read without a schema.
    pub fn read_untyped(&self) -> Result<State> {
        let Stored { version, body, sensitive } = self.stored()?;
        let read = || {
            let mut tree = match body {
                Body::Json(text, _) => json::parse(&text)?,
                Body::Tree(tree) => tree,
                Body::Flatmap(_) => {
                    let message = "a flatmap cannot be read without its schema";
                    return Err(Error::new(ErrorKind::Unsupported, message));
                }
            };
            let provenance = match self.form {
                Form::Stored => {
                    let text = self.members.raw("attributes").unwrap_or_default();
                    let mut dynamic = BTreeSet::new();
                    unwrap_dynamics(&mut tree, text, &Path::root(), &mut dynamic);
                    Provenance::GuessedFromState { dynamic }
                }
                _ => Provenance::GuessedFromShown,
            };
            let attribute =
                |(name, value): (&str, _)| Attribute::new(name, Type::of(value), Usage::Optional);
            let schema = Schema::new(version, Block::new(tree.entries().map(attribute)));
            let state = State::new(&schema.with_provenance(provenance), tree)?;
            Ok(with_marks_widened(state, &sensitive))
        };
        read().map_err(|error| self.blame(marks::withhold_error(error, &sensitive)))
    }
}

/// Marks `state` as far along each path as its tree goes. With no schema, a path that leaves the
/// tree may yet mean something in it, as with a dynamic value that is still in its wrapper.
pub(super) fn with_marks_widened(state: State, marks: &[Path]) -> State {
    let mut widened = Vec::new();
    for mark in marks {
        let steps = mark.steps();
        let exists = |depth: &usize| state.value().at(&steps[..*depth]).is_some();
        let depth = (1..=steps.len()).take_while(exists).count();
        let is_of_another_attribute = depth == 0 && !mark.is_root();
        if !is_of_another_attribute {
            widened.push(Path::from(&steps[..depth]));
        }
    }
    state.with_marks(&widened)
}

/// Turns each wrapper in `value` into the dynamic value that it holds, and notes its path. `text`
/// is the JSON that `value` was parsed from.
fn unwrap_dynamics(value: &mut Value, text: &str, path: &Path, found: &mut BTreeSet<Path>) {
    if !path.is_root() && is_wrapper(value, text) {
        let mut unwrapped = value.clone();
        if Type::Dynamic.conform(&mut unwrapped, Dynamics::Wrapped).is_ok() {
            *value = unwrapped;
            found.insert(path.clone());
            return;
        }
    }
    match value {
        Value::Object(object) => {
            let members: Members<'_> = serde_json::from_str(text).unwrap_or_default();
            for (name, child) in object.iter_mut() {
                unwrap_dynamics(
                    child,
                    members.raw(name).unwrap_or_default(),
                    &path.join(name),
                    found,
                );
            }
        }
        Value::Tuple(items) => {
            let texts: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
            for (i, (item, text)) in items.iter_mut().zip(texts).enumerate() {
                unwrap_dynamics(item, text.get(), &path.join(i), found);
            }
        }
        _ => {}
    }
}

/// An ordinary object or map can hold `{"type": "string", "value": "x"}` too. Terraform sorts
/// those keys, but writes a wrapper's `value` first. Tools sort both, so a type that is more than
/// a word also counts.
fn is_wrapper(value: &Value, text: &str) -> bool {
    let has_just_those_keys = value.entries().map(|(key, _)| key).eq(["type", "value"]);
    let has_value_first = text.trim_start_matches('{').trim_start().starts_with(r#""value""#);
    let has_compound_type = value.field("type").as_slice().is_some();
    has_just_those_keys && (has_value_first || has_compound_type)
}

/// Refuses a value that was set where the JSON had a null. It may need a dynamic value's wrapper
/// or not, and Terraform cannot load the wrong guess.
pub(super) fn check_edits(value: &Value, path: &Path, dynamic: &BTreeSet<Path>) -> Result<()> {
    if !matches!(value, Value::Dynamic(_)) {
        return value
            .children()
            .try_for_each(|(step, child)| check_edits(child, &path.join(step), dynamic));
    }
    if dynamic.contains(path) {
        return Ok(());
    }
    let message =
        "this was null, so its type is not known; read the instance with its schema to set it";
    Err(Error::new(ErrorKind::WrongSchema, message).at(path.clone()))
}
