//! Telling the addresses and node ports that the server chose from those that someone pinned.

use std::collections::HashSet;

use k8s_openapi::api::core::v1::{Service, ServicePort, ServiceSpec};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::object::ownership::{Author, LAST_APPLIED};
use crate::object::{list, text};
use crate::service::rules::questions::SpecExt;
use crate::service::rules::{in_port, in_spec};
use crate::{Change, Path};

/// What to do with the cluster IPs and node ports that the server chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Allocated {
    /// Leave them out, so that the result works in any cluster. Those that `managedFields`, or
    /// kubectl's record of its last apply, shows someone to have set are kept.
    #[default]
    Omit,
    /// Write them, so that a recreated Service gets the same ones.
    Pin,
}

impl Allocated {
    /// Unsets in `service` what this choice leaves out, and names each value.
    ///
    /// ```
    /// use k8s_tfstate::service::Allocated;
    ///
    /// let mut live = serde_json::from_str(r#"{
    ///     "metadata": {"managedFields": [{"fieldsV1": {"f:spec": {"f:clusterIP": {}}}}]},
    ///     "spec": {"type": "NodePort", "clusterIP": "10.96.0.53", "ports": [{"port": 53, "nodePort": 31053}]}
    /// }"#)?;
    /// let omitted = Allocated::Omit.apply(&mut live);
    /// assert_eq!(omitted[0].path.to_string(), "spec[0].port[0].node_port");
    /// assert_eq!(live.spec.unwrap().cluster_ip.as_deref(), Some("10.96.0.53"));
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn apply(self, service: &mut Service) -> Vec<Change> {
        let (Self::Omit, Some(spec)) = (self, &mut service.spec) else { return Vec::new() };
        let authors: Vec<_> = Author::all(&service.metadata).collect();
        let is_owned = |field: &[&str]| authors.iter().any(|author| author.wrote(field));
        let applied = last_applied(&service.metadata).unwrap_or_default();
        let mut omitted = Vec::new();

        let pins_addresses =
            is_owned(&["f:spec", "f:clusterIPs"]) || !list(&applied.cluster_ips).is_empty();
        if !spec.is_headless() && !pins_addresses {
            if !is_owned(&["f:spec", "f:clusterIP"]) && applied.cluster_ip != spec.cluster_ip {
                omitted.extend(take(&mut spec.cluster_ip, in_spec("cluster_ip")));
            }
            // A list of one says no more than `cluster_ip`.
            if spec.cluster_ips.take().is_some_and(|addresses| addresses.len() > 1) {
                omitted.push(in_spec("cluster_ips"));
            }
        }
        // IPv4 first is what a cluster usually chooses; IPv6 first was probably asked for.
        let is_usual = list(&spec.ip_families).first().is_some_and(|first| first == "IPv4");
        let pins_families =
            is_owned(&["f:spec", "f:ipFamilies"]) || !list(&applied.ip_families).is_empty();
        if is_usual && !pins_families {
            omitted.extend(take(&mut spec.ip_families, in_spec("ip_families")));
        }
        let pins_health_check = is_owned(&["f:spec", "f:healthCheckNodePort"])
            || applied.health_check_node_port == spec.health_check_node_port;
        if !pins_health_check {
            omitted
                .extend(take(&mut spec.health_check_node_port, in_spec("health_check_node_port")));
        }
        if spec.allocates_node_ports() {
            let applied_ports: HashSet<_> =
                applied.port_list().iter().map(|port| (record_key(port), port.node_port)).collect();
            let may_be_pinned = !authors.is_empty() || !applied_ports.is_empty();
            for (i, port) in spec.ports.iter_mut().flatten().enumerate() {
                let key = may_be_pinned.then(|| record_key(port));
                let is_pinned = key.is_some_and(|key| {
                    is_owned(&["f:spec", "f:ports", &key, "f:nodePort"])
                        || applied_ports.contains(&(key, port.node_port))
                });
                if !is_pinned {
                    omitted.extend(take(&mut port.node_port, in_port(i, "node_port")));
                }
            }
        }

        let reason = match authors[..] {
            [] => "with no managedFields to say who chose it, it is left to the server",
            _ => "the server chose it",
        };
        omitted.into_iter().map(|path| Change::dropped(path, reason)).collect()
    }
}

/// The spec that kubectl last applied. An export has this even if it leaves out `managedFields`.
fn last_applied(metadata: &ObjectMeta) -> Option<ServiceSpec> {
    let record = metadata.annotations.as_ref()?.get(LAST_APPLIED)?;
    serde_json::from_str::<Service>(record).ok()?.spec
}

fn take<T>(field: &mut Option<T>, path: Path) -> Option<Path> {
    field.take().map(|_| path)
}

/// How `managedFields` names a port.
fn record_key(port: &ServicePort) -> String {
    format!(r#"k:{{"port":{},"protocol":"{}"}}"#, port.port, text(&port.protocol).unwrap_or("TCP"))
}
