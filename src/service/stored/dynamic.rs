//! Services as `kubernetes_manifest` holds them: dynamic values with the API's own names.
//!
//! ```
//! use k8s_tfstate::{codec::json, service::{dynamic, with_defaults}};
//!
//! let manifest = json::decode_plain(r#"{
//!     "apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
//!     "spec": {"ports": [{"port": 80, "targetPort": "http"}]}
//! }"#)?;
//! let planned = dynamic::plan(&manifest)?;
//! assert!(!planned.is_wholly_known());
//!
//! let reply = with_defaults(&dynamic::to_service(&manifest)?);
//! let (object, _left_out) = dynamic::conform(&planned, &reply)?;
//! assert!(object.is_wholly_known());
//! # Ok::<(), k8s_tfstate::Error>(())
//! ```

use std::sync::LazyLock;

use k8s_openapi::api::core::v1::Service;

use super::Shape;
use crate::codec::json;
use crate::hashicorp::manifest_plan;
use crate::object::tree::from_tree_with_ignored;
use crate::service::convert::read_numeric_targets;
use crate::value::Dynamics;
use crate::{Change, Error, ErrorKind, Path, Result, Type, Value};

/// A Service as a configuration would write it: objects and tuples, with only the fields it has.
///
/// # Errors
///
/// If a time is outside the years that the API can write.
pub fn from_service(service: &Service) -> Result<Value> {
    let mut value = json::parse(&serde_json::to_string(service).map_err(Error::json)?)?;
    Type::Dynamic.conform(&mut value, Dynamics::Bare).map(|()| value)
}

/// The Service in a `manifest` or `object`. Nulls are unset, and a numeric `targetPort` string
/// is a number.
///
/// # Errors
///
/// If it is not a v1 Service, or a field is unknown to Kubernetes, of the wrong type or not known
/// until apply. The path is the API's.
pub fn to_service(value: &Value) -> Result<Service> {
    let (service, unknown_fields) = decode(&without(value, Value::is_null))?;
    match unknown_fields.into_iter().next() {
        Some(field) => {
            Err(Error::new(ErrorKind::NoSuchAttribute, "a Service has no such field").at(field))
        }
        None => Ok(service),
    }
}

/// The `object` to plan for a new `manifest`: in the API's types, and unknown wherever the
/// server may fill something in, labels and annotations included.
///
/// # Errors
///
/// As [`to_service`], except that values other than `apiVersion` and `kind` may be unknown.
pub fn plan(manifest: &Value) -> Result<Value> {
    static TYPE: LazyLock<Type> =
        LazyLock::new(|| manifest_plan::object_type(Shape::Complete.schema().block()));
    to_service(&without(manifest, Value::is_unknown))?;
    manifest_plan::plan(&TYPE, manifest)
}

/// The server's `reply` in the type of the `planned` value, and what that type leaves out.
///
/// Labels and annotations that were not planned are left out too, and a planned empty value
/// that the server omits is kept. Any other difference stays, for Terraform to see.
///
/// # Errors
///
/// If a field of the reply cannot take the planned type.
pub fn conform(planned: &Value, reply: &Service) -> Result<(Value, Vec<Change>)> {
    manifest_plan::conform(planned, from_service(reply)?.concrete().clone())
}

fn decode(value: &Value) -> Result<(Service, Vec<Path>)> {
    if !value.is_keyed() {
        return Err(value.unexpected("an object"));
    }
    for (name, expected) in [("apiVersion", "v1"), ("kind", "Service")] {
        match value.field(name).as_str() {
            Some(found) if found == expected => {}
            Some(_) => {
                return Err(Error::new(ErrorKind::WrongInput, format!("expected {expected:?}"))
                    .within(name));
            }
            None => return Err(value.field(name).unexpected("a string").within(name)),
        }
    }
    let (mut service, unknown_fields) = from_tree_with_ignored::<Service>(value)?;
    service.spec.iter_mut().for_each(read_numeric_targets);
    Ok((service, unknown_fields))
}

/// A copy without the values that are `unwanted`, and without the objects that held nothing
/// else, which is how the provider stores an absent one.
fn without(value: &Value, unwanted: fn(&Value) -> bool) -> Value {
    fn is_hollow(value: &Value, unwanted: fn(&Value) -> bool) -> bool {
        unwanted(value)
            || value.entries().next().is_some()
                && value.entries().all(|(_, child)| is_hollow(child, unwanted))
    }
    match value.as_slice() {
        Some(items) => Value::Tuple(
            items
                .iter()
                .filter(|item| !unwanted(item))
                .map(|item| without(item, unwanted))
                .collect(),
        ),
        None if value.is_keyed() => {
            let kept = value.entries().filter(|(_, child)| !is_hollow(child, unwanted));
            Value::object(kept.map(|(name, child)| (name, without(child, unwanted))))
        }
        None => value.concrete().clone(),
    }
}
