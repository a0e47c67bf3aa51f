//! Translating between state paths and the API's field paths.

use super::Shape;
use crate::schema::Place;
use crate::state::nearest;
use crate::{Error, ErrorKind, Path, Result, State, Step, ToPath, Type};

/// The API field that a state path, strict or not, refers to.
///
/// ```
/// use k8s_tfstate::service::{from_api_path, to_api_path};
///
/// assert_eq!(to_api_path("spec[0].port[1].node_port")?.to_string(), "spec.ports[1].nodePort");
/// assert_eq!(from_api_path("spec.ports[1].nodePort")?.to_string(), "spec[0].port[1].node_port");
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the path is not in the schema, or is of an attribute that only the provider has.
pub fn to_api_path(path: impl ToPath) -> Result<Path> {
    let schema = Shape::Complete.schema();
    let strict = State::null(schema).resolve(path)?;
    let (mut place, mut field) = (Place::root(schema), Path::root());
    for step in strict.steps() {
        let child = place.child(step);
        match (child.attribute.map(|attribute| attribute.api_name), step) {
            (Some(Some(name)), _) => field.push(name),
            (Some(None), _) => {
                return Err(Error::new(ErrorKind::Unsupported, "the API has no such field")
                    .at(strict.clone()));
            }
            (None, Step::Index(0) | Step::Splat) if place.holds_one() => {}
            (None, _) if place.holds_one() => {
                return Err(Error::new(
                    ErrorKind::Type,
                    "in the API this is one object, not a list",
                )
                .at(strict.clone()));
            }
            (None, Step::Member(index)) => field.push(*index),
            (None, _) => field.push(step.clone()),
        }
        place = child;
    }
    Ok(field)
}

/// The strict state path of an API field, also as the server's errors spell it: in any case, and
/// with keys unquoted. An item of a list that is a set in state gives the path of the set.
///
/// # Errors
///
/// If a Service has no such field. The error's path is the state path of the nearest parent.
pub fn from_api_path(field: &str) -> Result<Path> {
    let unquoted_key = || {
        let (map, key) = field.strip_suffix(']')?.split_once('[')?;
        Some(map.parse::<Path>().ok()?.join(key))
    };
    translate(&field.parse().or_else(|error| unquoted_key().ok_or(error))?)
}

pub(super) fn translate(field: &Path) -> Result<Path> {
    let (mut place, mut path) = (Place::root(Shape::Complete.schema()), Path::root());
    for (i, step) in field.steps().iter().enumerate() {
        if place.holds_one() {
            path.push(0);
            place = place.child(&Step::Index(0));
        }
        let step = match (place.ty, place.block, step) {
            (Type::Object(_), Some(block), Step::Name(name)) => {
                let names = block
                    .attributes()
                    .iter()
                    .filter_map(|attribute| Some((attribute.api_name?, attribute.name())));
                let Some((_, found)) =
                    names.clone().find(|(api, _)| api.eq_ignore_ascii_case(name))
                else {
                    let hint = nearest(name, names.map(|(api, _)| api))
                        .map(|near| format!("; did you mean `{near}`?"));
                    let message =
                        format!("the API has no field `{name}` here{}", hint.unwrap_or_default());
                    return Err(Error::new(ErrorKind::NoSuchAttribute, message).at(path));
                };
                found.into()
            }
            (Type::Set(_), ..) => break,
            (Type::Map(_), ..) => {
                return State::null(Shape::Complete.schema())
                    .resolve(path.concat(&field.steps()[i..]))
                    .map_err(|error| error.at(path));
            }
            (Type::List(_), _, Step::Index(_) | Step::Splat | Step::Count) => step.clone(),
            (ty, ..) => {
                return Err(Error::new(
                    ErrorKind::Type,
                    format!("this is {} in the API", ty.describe()),
                )
                .at(path));
            }
        };
        place = place.child(&step);
        path.push(step);
    }
    Ok(path)
}

/// The state path of `field`, or of its nearest parent that has one.
pub(super) fn translate_or_parent(field: &Path) -> Path {
    translate(field).unwrap_or_else(|error| error.path().clone())
}
