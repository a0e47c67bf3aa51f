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
use crate::hashicorp::manifest_plan;
use crate::object::dynamic::{from_object, to_object, without};
use crate::service::convert::read_numeric_targets;
use crate::{Change, Result, Type, Value};

/// A Service as a configuration would write it: objects and tuples, with only the fields it has.
///
/// # Errors
///
/// If a time is outside the years that the API can write.
pub fn from_service(service: &Service) -> Result<Value> {
    from_object(service)
}

/// The Service in a `manifest` or `object`. Nulls are unset, and a numeric `targetPort` string
/// is a number.
///
/// # Errors
///
/// If it is not a v1 Service, or a field is unknown to Kubernetes, of the wrong type or not known
/// until apply. The path is the API's.
pub fn to_service(value: &Value) -> Result<Service> {
    let mut service: Service = to_object(value)?;
    service.spec.iter_mut().for_each(read_numeric_targets);
    Ok(service)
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
    // Whatever is known already must fit a Service.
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
