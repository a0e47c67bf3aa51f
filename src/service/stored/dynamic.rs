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
use crate::object::tree::from_tree_with_ignored;
use crate::path::path;
use crate::schema::Block;
use crate::service::convert::read_numeric_targets;
use crate::value::{Dynamic, Dynamics};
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
    static TYPE: LazyLock<Type> = LazyLock::new(|| {
        let fields =
            api_fields(Shape::Complete.schema().block()).filter(|(name, _)| *name != "status");
        Type::object(fields.chain([("apiVersion", Type::String), ("kind", Type::String)]))
    });
    to_service(&without(manifest, Value::is_unknown))?;
    let mut object = manifest.clone();
    TYPE.conform(&mut object, Dynamics::Bare)?;
    open_up(&mut object);
    for map in ["labels", "annotations"] {
        object.replace_at(path!["metadata", map].steps(), Value::UNKNOWN);
    }
    Ok(Dynamic::wrap(TYPE.clone(), object))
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
    let ty = if let Value::Dynamic(dynamic) = planned {
        dynamic.ty().clone()
    } else {
        Type::of(planned)
    };
    let mut object = from_service(reply)?.concrete().clone();
    let mut left_out = Vec::new();
    narrow(&mut object, planned, &ty, &mut Path::root(), &mut left_out);
    Ok((Dynamic::typed(ty, object)?, left_out))
}

fn narrow(
    reply: &mut Value,
    planned: &Value,
    ty: &Type,
    path: &mut Path,
    left_out: &mut Vec<Change>,
) {
    let is_empty =
        |value: &Value| value.is_zero() || value.is_keyed() && value.entries().next().is_none();
    if reply.is_null() && is_empty(planned) {
        *reply = planned.concrete().clone();
    }
    let owned_by_key = planned.is_keyed() && path.names().next() == Some("metadata");
    match reply {
        Value::Object(object) if matches!(ty, Type::Object(_) | Type::Map(_)) => object
            .edit_as_map(|fields| {
                for (name, _) in planned.entries().filter(|(_, value)| is_empty(value)) {
                    fields.insert(name, fields.get(name).cloned().unwrap_or_default());
                }
                fields.retain(|name, value| {
                    let ty = match ty {
                        Type::Object(object) => object.get(name),
                        map => map.item(0).filter(|_| !owned_by_key || planned.get(name).is_some()),
                    };
                    path.push(name);
                    match ty {
                        Some(ty) => narrow(value, planned.field(name), ty, path, left_out),
                        None => left_out.push(Change::dropped(path.clone(), "it was not planned")),
                    }
                    path.pop();
                    ty.is_some()
                });
            }),
        Value::Tuple(items) => {
            for (i, item) in items.iter_mut().enumerate() {
                path.push(i);
                narrow(
                    item,
                    planned.items().get(i).unwrap_or(&Value::Null),
                    ty.item(i).unwrap_or(&Type::Dynamic),
                    path,
                    left_out,
                );
                path.pop();
            }
        }
        _ => {}
    }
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

fn open_up(value: &mut Value) {
    match value {
        Value::Null => *value = Value::UNKNOWN,
        Value::Object(object) => object.values_mut().iter_mut().for_each(open_up),
        Value::List(items) => items.iter_mut().for_each(open_up),
        _ => {}
    }
}

fn api_fields(block: &Block) -> impl Iterator<Item = (&'static str, Type)> {
    block.attributes().iter().filter_map(|attribute| {
        let ty = match (attribute.nested(), attribute.ty()) {
            (Some(nested), _) => {
                let object = Type::object(api_fields(&nested.block).collect::<Vec<_>>());
                if attribute.holds_one() { object } else { Type::list(object) }
            }
            (None, Type::Set(member)) => Type::List(member.clone()),
            (None, ty) => ty.clone(),
        };
        Some((attribute.api_name?, ty))
    })
}
