//! A Service as a person would write it.

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use super::ownership::LAST_APPLIED;
use super::patch::as_request;
use super::spec::SpecExt;
use super::{defaults, expand, flatten};
use crate::{Result, State, Value};

/// What to do with the cluster IPs and node ports that the server chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Allocated {
    /// Leave them out, so that the result works in any cluster.
    #[default]
    Omit,
    /// Write them, so that a recreated Service gets the same ones.
    Pin,
}

/// A manifest that `kubectl apply` accepts, from a state of any shape: no status, no metadata
/// that the server owns, and no default. Sensitive values are in the clear.
///
/// # Errors
///
/// As [`expand`].
pub fn clean_manifest(state: &State, allocated: Allocated) -> Result<Service> {
    let mut service = as_request(expand(state)?);
    let metadata = &mut service.metadata;
    metadata.generate_name.take_if(|_| metadata.name.is_some());
    metadata.annotations.iter_mut().for_each(|annotations| drop(annotations.remove(LAST_APPLIED)));
    metadata.annotations.take_if(|annotations| annotations.is_empty());
    // A namespace is kept even if it is `default`, since kubectl's own default may be another.
    metadata.namespace.take_if(|_| {
        state.get_str("metadata.namespace").is_ok_and(|stored| stored.is_none_or(str::is_empty))
    });
    if let Some(spec) = &mut service.spec {
        if allocated == Allocated::Omit {
            drop_allocated(spec);
        }
        drop_defaults(spec);
    }
    Ok(service)
}

/// The configuration for a state of any shape, in the complete shape: [`clean_manifest`] as
/// attributes. Write it with [`hcl::resource`](crate::codec::hcl::resource).
///
/// ```
/// use k8s_tfstate::service::{self, Allocated};
///
/// let live = serde_json::from_str(r#"{"metadata": {"name": "web", "uid": "1"}, "spec": {
///     "type": "ClusterIP", "clusterIP": "10.96.0.7", "ports": [{"port": 80, "protocol": "TCP", "targetPort": 80}]
/// }}"#)?;
/// let config = service::configuration(&service::flatten(&live), Allocated::Omit)?;
/// let set: Vec<_> = config.leaves().filter(|(_, value)| !value.is_null() && !value.is_zero()).collect();
/// assert_eq!(set.len(), 2); // The name and the port.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As [`expand`].
pub fn configuration(state: &State, allocated: Allocated) -> Result<State> {
    let mut service = clean_manifest(state, allocated)?;
    service.metadata.namespace.take_if(|namespace| namespace == super::id::DEFAULT_NAMESPACE);
    let mut config = flatten(&service).with_marks(state.sensitive_paths());
    config.set("id", Value::Null)?;
    if state.value().field("wait_for_load_balancer").as_bool() == Some(false) {
        config.set("wait_for_load_balancer", false)?;
    }
    if let Some(timeouts) = state.value().get("timeouts") {
        config.set("timeouts", timeouts.clone())?;
    }
    Ok(config)
}

fn drop_allocated(spec: &mut ServiceSpec) {
    if !spec.is_headless() {
        (spec.cluster_ip, spec.cluster_ips) = (None, None);
    }
    // IPv4 first is what a cluster usually chooses; IPv6 first was probably asked for.
    spec.ip_families.take_if(|families| families.first().is_some_and(|first| first == "IPv4"));
    spec.health_check_node_port = None;
    if spec.allocates_node_ports() {
        spec.ports.iter_mut().flatten().for_each(|port| port.node_port = None);
    }
}

/// Unsets each field that the server would fill in with the very same value.
fn drop_defaults(spec: &mut ServiceSpec) {
    let ports = spec.ports.take();
    drop_restored(
        spec,
        defaults::apply_to_spec,
        &[
            |spec| spec.allocate_load_balancer_node_ports = None,
            |spec| spec.cluster_ips = None,
            |spec| spec.external_traffic_policy = None,
            |spec| spec.internal_traffic_policy = None,
            |spec| spec.ip_families = None,
            |spec| spec.ip_family_policy = None,
            |spec| spec.session_affinity_config = None,
            |spec| spec.session_affinity = None,
            |spec| spec.type_ = None,
        ],
    );
    spec.ports = ports;
    for port in spec.ports.iter_mut().flatten() {
        drop_restored(
            port,
            defaults::default_port,
            &[|port| port.protocol = None, |port| port.target_port = None],
        );
    }
}

fn drop_restored<T: Clone + PartialEq>(
    object: &mut T,
    default: fn(&mut T),
    removals: &[fn(&mut T)],
) {
    let defaulted = |mut object| {
        default(&mut object);
        object
    };
    let whole = defaulted(object.clone());
    for remove in removals {
        let mut smaller = object.clone();
        remove(&mut smaller);
        if defaulted(smaller.clone()) == whole {
            *object = smaller;
        }
    }
}
