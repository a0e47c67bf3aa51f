//! The requests that carry out a plan.

use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde_json::{Map, Value as Json};

use super::plan::{Forecast, require_complete};
use super::{defaults, expand_partial};
use crate::{Error, Result, State};

/// The Service to create for a planned state: what can be configured, with the defaults. What is
/// unknown is left to the server.
///
/// # Errors
///
/// As [`expand_partial`].
pub fn request(planned: &State) -> Result<Service> {
    Ok(as_request(expand_partial(planned)?.service))
}

pub(super) fn as_request(mut service: Service) -> Service {
    let ObjectMeta { annotations, generate_name, labels, name, namespace, .. } = service.metadata;
    service.metadata =
        ObjectMeta { annotations, generate_name, labels, name, namespace, ..ObjectMeta::default() };
    service.status = None;
    defaults::apply(&mut service);
    service
}

/// The JSON merge patch (RFC 7386) that takes a Service from its prior state to the planned one.
///
/// It names only what changes, so the labels, annotations and fields of others stay. If nothing
/// needs to be sent, it is `{}`.
///
/// ```
/// use k8s_tfstate::{State, service::{self, Shape}};
///
/// let mut prior = State::null(Shape::Complete.schema());
/// prior.set("metadata.labels.old", "x")?;
/// let mut planned = prior.clone();
/// planned.remove("metadata.labels")?;
///
/// let patch = service::patch(&prior, &planned)?;
/// assert_eq!(patch.to_string(), r#"{"metadata":{"labels":{"old":null}}}"#);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If a state is not in the complete shape, or cannot be expanded.
pub fn patch(prior: &State, planned: &State) -> Result<Json> {
    require_complete([prior, planned])?;
    let mut old = request(prior)?;
    let mut new = Forecast::new(Some(&old), request(planned)?, &[]).service;
    // A list is sent whole or not at all, so the old ports need not be turned into JSON.
    if let (Some(old), Some(new)) = (&mut old.spec, &mut new.spec) {
        let changed = old.ports != new.ports;
        old.ports = changed.then(Vec::new);
        new.ports.take_if(|_| !changed);
    }
    let [old, new] = [old, new].map(|service| serde_json::to_value(service).map_err(Error::json));
    let mut patch = Json::Object(changes(&old?, new?));
    patch.sort_all_objects();
    Ok(patch)
}

fn changes(old: &Json, new: Json) -> Map<String, Json> {
    let mut new = if let Json::Object(fields) = new { fields } else { Map::new() };
    for key in old.as_object().into_iter().flat_map(Map::keys) {
        new.entry(key).or_insert(Json::Null);
    }
    let change = |(key, new): (String, Json)| match &old[&key] {
        old if *old == new => None,
        // These two maps are shared with others, so even emptying them goes key by key.
        old @ Json::Object(_)
            if new.is_object() || matches!(key.as_str(), "annotations" | "labels") =>
        {
            Some((key, changes(old, new).into()))
        }
        _ => Some((key, new)),
    };
    new.into_iter().filter_map(change).collect()
}
