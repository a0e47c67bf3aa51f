//! The requests that carry out a plan.

use serde_json::{Map, Value as Json};

use super::{Forecast, Kind, fill_defaults};
use crate::codec::configurable::configurable;
use crate::object::tree::to_tree;
use crate::plan::side_by_side;
use crate::schema::Place;
use crate::{Result, State, Type, Value};

/// The object to create for a planned state: what can be configured, with the defaults. What is
/// unknown is left to the server. The [module](super) has an example.
///
/// # Errors
///
/// If the state has another schema, or cannot be expanded.
pub fn request<K: Kind>(planned: &State) -> Result<K::Object> {
    let schema = K::mapping().schema();
    let planned = planned.with_schema(schema)?;
    let tree = configurable(schema.block(), planned.value(), |it| it.stand_in.clone());
    expand_with_defaults::<K>(&State::trusted(schema, tree).with_marks(planned.sensitive_paths()))
}

/// What `state` knows of its object, with the defaults.
pub(super) fn expand_with_defaults<K: Kind>(state: &State) -> Result<K::Object> {
    // Most states are wholly known, and those need no search for what is not.
    let mapping = K::mapping();
    let mut object = mapping.expand(state).or_else(|_| mapping.expand_with_stand_ins(state))?;
    fill_defaults::<K>(&mut object);
    Ok(object)
}

/// The JSON merge patch (RFC 7386) that takes an object from its prior state to the planned one.
///
/// It names only what changes, so the labels, annotations and fields of others stay. If nothing
/// needs to be sent, it is `{}`.
///
/// # Errors
///
/// As [`request`].
pub fn patch<K: Kind>(prior: &State, planned: &State) -> Result<Json> {
    let old = request::<K>(prior)?;
    // A plan that says "let the server choose" still keeps what was allocated.
    let mut forecast = Forecast::new(Some(&old), request::<K>(planned)?, &[], &[]);
    K::forecast(&mut forecast);
    let root = Place::root(K::mapping().schema());
    Ok(Json::Object(changes(root, &to_tree(&old)?, &to_tree(&forecast.new)?)?))
}

/// The patch between two API objects, which stand at `place` in the state's schema.
fn changes(place: Place<'_>, old: &Value, new: &Value) -> Result<Map<String, Json>> {
    let mut patch = Map::new();
    for (name, old, new) in side_by_side(old, new) {
        let [old, new] = [old, new].map(|value| value.unwrap_or(&Value::Null));
        if old == new {
            continue;
        }
        let place = field_at(place, name);
        // A map that is shared with others is emptied key by key.
        let is_shared = place.attribute.is_some_and(|attribute| attribute.shared_keys);
        let change = if old.is_keyed() && (new.is_keyed() || is_shared) {
            Json::Object(changes(place, old, new)?)
        } else {
            Json::try_from(new)?
        };
        patch.insert(name.to_owned(), change);
    }
    Ok(patch)
}

/// Where the API field `name` of the object at `place` is in the schema.
fn field_at<'s>(place: Place<'s>, name: &str) -> Place<'s> {
    let mut attributes = place.block.into_iter().flat_map(|block| block.attributes());
    let object = if place.holds_one() { place.item(0) } else { Some(place) };
    let attribute = attributes.find(|attribute| attribute.api_name == Some(name));
    let field =
        object.zip(attribute).and_then(|(object, attribute)| object.field(attribute.name()));
    field.unwrap_or(Place::of_type(&Type::Dynamic))
}
