//! The questions about a spec that the server's rules turn on.

use k8s_openapi::api::core::v1::{ServicePort, ServiceSpec};

use crate::object::{list, text};

pub(crate) trait SpecExt {
    fn service_type(&self) -> &str;
    fn port_list(&self) -> &[ServicePort];
    fn is_headless(&self) -> bool;
    fn has_selector(&self) -> bool;
    fn is_reachable_from_outside(&self) -> bool;
    fn needs_health_check(&self) -> bool;
    fn allocates_node_ports(&self) -> bool;
    fn affinity_seconds(&self) -> Option<i32>;

    fn is_load_balancer(&self) -> bool {
        self.service_type() == "LoadBalancer"
    }

    fn is_external_name(&self) -> bool {
        self.service_type() == "ExternalName"
    }

    fn has_addresses(&self) -> bool {
        !self.is_external_name()
    }

    fn has_node_ports(&self) -> bool {
        matches!(self.service_type(), "NodePort" | "LoadBalancer")
    }
}

impl SpecExt for ServiceSpec {
    fn service_type(&self) -> &str {
        text(&self.type_).unwrap_or("ClusterIP")
    }

    fn port_list(&self) -> &[ServicePort] {
        list(&self.ports)
    }

    fn is_headless(&self) -> bool {
        text(&self.cluster_ip) == Some("None")
    }

    fn has_selector(&self) -> bool {
        self.selector.as_ref().is_some_and(|selector| !selector.is_empty())
    }

    fn is_reachable_from_outside(&self) -> bool {
        self.has_node_ports()
            || self.service_type() == "ClusterIP" && !list(&self.external_ips).is_empty()
    }

    fn needs_health_check(&self) -> bool {
        self.is_load_balancer() && text(&self.external_traffic_policy) == Some("Local")
    }

    fn allocates_node_ports(&self) -> bool {
        let has_opted_out =
            self.is_load_balancer() && self.allocate_load_balancer_node_ports == Some(false);
        self.has_node_ports() && !has_opted_out
    }

    fn affinity_seconds(&self) -> Option<i32> {
        self.session_affinity_config.as_ref()?.client_ip.as_ref()?.timeout_seconds
    }
}
