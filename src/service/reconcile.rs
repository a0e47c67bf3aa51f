//! From the live object to the state to store.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use super::defaults::{self, DEFAULT_AFFINITY_SECONDS, affinity_seconds};
use super::hashicorp::is_hidden_key;
use super::plan::require_complete;
use super::spec::SpecExt;
use super::{Shape, expand_partial, flatten, ownership};
use crate::schema::{Attribute, Block, Syntax, Usage};
use crate::{Result, State, Value};

/// The operation that has just read the live object.
#[derive(Clone, Copy, Debug)]
pub enum After<'a> {
    /// A create or update of this planned state.
    Apply(&'a State),
    /// A refresh of this prior state.
    Refresh(&'a State),
    /// An import.
    Import,
    /// A data source's read of this configuration, in the [data shape](Shape::CompleteData).
    Read(&'a State),
}

/// The state to store for `live`.
///
/// - A value keeps its planned or prior spelling if it means the same, such as `{}` for null or
///   `"080"` for `"80"`, and a block is not added for the server's default.
/// - Only the labels and annotations that the planned or prior state has are kept. An import
///   keeps those of the Service's author, as `managedFields` tells, and a data source all.
/// - The provider's own attributes are kept, or given their defaults.
/// - Every other difference is stored as it is, for Terraform to report. Two are no fault of an
///   apply, and wait for the next refresh: a status, finalizer or owner that a controller has
///   changed since it was planned as known, and a value that the new type has no use for.
///
/// # Errors
///
/// If the planned or prior state has another shape, or cannot be expanded.
pub fn reconcile(live: &Service, after: After<'_>) -> Result<State> {
    let mut state = match after {
        After::Apply(reference) | After::Refresh(reference) if !reference.is_null() => {
            merge(live, reference, matches!(after, After::Apply(_)))?
        }
        After::Read(config) => {
            return Shape::CompleteData.reshape(flatten(live).with_marks(config.sensitive_paths()));
        }
        _ => import(live),
    };
    if let Some(wait @ Value::Null) = state.value_mut().get_mut("wait_for_load_balancer") {
        *wait = true.into();
    }
    Ok(state)
}

fn import(live: &Service) -> State {
    let mut service = live.clone();
    ownership::retain_keys(
        &mut service.metadata,
        ownership::authors_keys(&live.metadata, |key| !is_hidden_key(key)),
    );
    if let Some(spec) = service
        .spec
        .as_mut()
        .filter(|spec| affinity_seconds(spec) == Some(DEFAULT_AFFINITY_SECONDS))
    {
        spec.session_affinity_config = None;
    }
    flatten(&service)
}

pub(super) fn merge(live: &Service, reference: &State, applied: bool) -> Result<State> {
    require_complete([reference])?;
    let mut expected = expand_partial(reference)?.service;
    defaults::apply(&mut expected);
    if applied {
        expected.spec.iter_mut().for_each(drop_unused);
    }
    let mut state = flatten(live);
    Merge { applied }.object(
        reference.schema().block(),
        reference.value(),
        flatten(&expected).value(),
        state.value_mut(),
    );
    Ok(state.with_marks(reference.sensitive_paths()))
}

/// What the server clears when the type changes. A plan can still hold it through `ignore_changes`.
fn drop_unused(spec: &mut ServiceSpec) {
    if spec.is_external_name() {
        (spec.cluster_ip, spec.cluster_ips, spec.ip_families, spec.ip_family_policy) =
            (None, None, None, None);
    }
    if !spec.has_node_ports() {
        spec.ports.iter_mut().flatten().for_each(|port| port.node_port = None);
    }
    if !spec.is_load_balancer() {
        (spec.allocate_load_balancer_node_ports, spec.load_balancer_class) = (None, None);
    }
    if !spec.is_reachable_from_outside() {
        spec.external_traffic_policy = None;
    }
    if !spec.needs_health_check() {
        spec.health_check_node_port = None;
    }
}

/// Walks three trees: the `reference` as spelled, what it is `expected` to mean, and what is `live`.
struct Merge {
    applied: bool,
}

impl Merge {
    fn object(&self, block: &Block, reference: &Value, expected: &Value, live: &mut Value) {
        let (Value::Object(reference), Value::Object(live)) = (reference, live) else { return };
        let expected = if let Value::Object(expected) = expected { expected.values() } else { &[] };
        for (i, (attribute, live)) in block.attributes().iter().zip(live.values_mut()).enumerate() {
            self.attribute(
                attribute,
                &reference.values()[i],
                expected.get(i).unwrap_or(&Value::Null),
                live,
            );
        }
    }

    fn attribute(
        &self,
        attribute: &Attribute,
        reference: &Value,
        expected: &Value,
        live: &mut Value,
    ) {
        if matches!(attribute.name(), "annotations" | "labels") && !reference.is_unknown() {
            keep_keys(live, reference);
        }
        if let (Some(nested), Value::List(items)) = (attribute.nested(), &mut *live)
            && nested.syntax == Syntax::Block
            && (items.len() == reference.items().len() || items != expected.items())
        {
            for (i, (reference, live)) in reference.items().iter().zip(items).enumerate() {
                self.object(
                    &nested.block,
                    reference,
                    expected.items().get(i).unwrap_or(&Value::Null),
                    live,
                );
            }
        } else if reference != live
            && reference.is_wholly_known()
            && self.keeps(attribute, reference, expected, live)
        {
            *live = reference.clone();
        }
    }

    fn keeps(
        &self,
        attribute: &Attribute,
        reference: &Value,
        expected: &Value,
        live: &Value,
    ) -> bool {
        match attribute.name() {
            "id" | "uid" | "creation_timestamp" => false,
            _ if attribute.api_name.is_none() => true,
            _ if attribute.usage == Usage::Computed => self.applied,
            _ if reference.is_null() => false,
            _ if expected.equivalent(live) => true,
            // A zero, or the start of a list, asks the server for the rest. The plan had to say
            // what the configuration says, so only the next refresh can store the answer.
            _ => {
                let started =
                    reference.as_slice().is_some_and(|start| live.items().starts_with(start));
                self.applied && attribute.default.is_some() && (reference.is_zero() || started)
            }
        }
    }
}

fn keep_keys(live: &mut Value, reference: &Value) {
    if let Value::Map(map) = live {
        let mut is_owned = ownership::key_test(reference);
        map.retain(|key, _| is_owned(key));
        if map.is_empty() {
            *live = Value::Null;
        }
    }
}
