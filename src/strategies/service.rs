//! A strategy for Services.
//!
//! Every struct is written out in full, so that a field that k8s-openapi adds fails the build.

use std::collections::BTreeMap;
use std::fmt::Debug;

use k8s_openapi::api::core::v1::*;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{
    Condition, ManagedFieldsEntry, ObjectMeta, OwnerReference, Time,
};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use k8s_openapi::jiff::Timestamp;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use super::text;

/// Any Service, valid or not, with every field sometimes absent, sometimes empty and sometimes set.
pub fn service() -> BoxedStrategy<Service> {
    (metadata(), weighted(0.9, spec()), maybe(status()))
        .prop_map(|(metadata, spec, status)| Service { metadata, spec, status })
        .boxed()
}

fn maybe<T: Debug + 'static>(
    inner: impl Strategy<Value = T> + 'static,
) -> BoxedStrategy<Option<T>> {
    weighted(0.7, inner).boxed()
}

fn some_of<T: Debug + 'static>(
    item: impl Strategy<Value = T> + 'static,
) -> BoxedStrategy<Option<Vec<T>>> {
    maybe(prop::collection::vec(item, 0..4))
}

fn word() -> BoxedStrategy<Option<String>> {
    maybe(text())
}

fn flag() -> BoxedStrategy<Option<bool>> {
    maybe(any::<bool>())
}

fn map() -> BoxedStrategy<Option<BTreeMap<String, String>>> {
    maybe(prop::collection::btree_map(text(), text(), 0..4))
}

fn int<T: Arbitrary + From<u8> + Clone + 'static>() -> BoxedStrategy<T> {
    prop_oneof![select(&[0, 1, 80][..]).prop_map(T::from), any::<T>()].boxed()
}

fn time() -> impl Strategy<Value = Time> {
    const YEAR_ONE: i64 = -62_135_596_800;
    let seconds = prop_oneof![Just(YEAR_ONE), YEAR_ONE..250_000_000_000];
    (seconds, select(&[0, 0, 123_456_789][..]))
        .prop_map(|(seconds, nanos)| Time(Timestamp::new(seconds, nanos).unwrap_or_default()))
}

prop_compose! {
    fn metadata()(
        (annotations, labels, finalizers) in (map(), map(), some_of(text())),
        (generate_name, name, namespace, resource_version, self_link, uid) in (word(), word(), word(), word(), word(), word()),
        (creation_timestamp, deletion_timestamp) in (maybe(time()), maybe(time())),
        (deletion_grace_period_seconds, generation) in (maybe(int()), maybe(int())),
        managed_fields in some_of(Just(ManagedFieldsEntry::default())),
        owner_references in some_of(owner()),
    ) -> ObjectMeta {
        ObjectMeta {
            annotations, creation_timestamp, deletion_grace_period_seconds, deletion_timestamp, finalizers,
            generate_name, generation, labels, managed_fields, name, namespace, owner_references,
            resource_version, self_link, uid,
        }
    }
}

prop_compose! {
    fn owner()(
        (api_version, kind, name, uid) in (text(), text(), text(), text()),
        (block_owner_deletion, controller) in (flag(), flag()),
    ) -> OwnerReference {
        OwnerReference { api_version, block_owner_deletion, controller, kind, name, uid }
    }
}

prop_compose! {
    fn spec()(
        type_ in prop_oneof![word(), select(&["ClusterIP", "LoadBalancer"][..]).prop_map(|name| Some(name.to_owned()))],
        (allocate_load_balancer_node_ports, publish_not_ready_addresses) in (flag(), flag()),
        (cluster_ip, external_name, load_balancer_class, load_balancer_ip) in (word(), word(), word(), word()),
        (external_traffic_policy, internal_traffic_policy, ip_family_policy) in (word(), word(), word()),
        (session_affinity, traffic_distribution) in (word(), word()),
        (cluster_ips, ip_families) in (some_of(text()), some_of(text())),
        (external_ips, load_balancer_source_ranges) in (some_of(text()), some_of(text())),
        (health_check_node_port, ports, selector) in (maybe(int()), some_of(port()), map()),
        timeout in maybe(maybe(maybe(int()))),
    ) -> ServiceSpec {
        let session_affinity_config = timeout.map(|client_ip| SessionAffinityConfig {
            client_ip: client_ip.map(|timeout_seconds| ClientIPConfig { timeout_seconds }),
        });
        ServiceSpec {
            allocate_load_balancer_node_ports, cluster_ip, cluster_ips, external_ips, external_name,
            external_traffic_policy, health_check_node_port, internal_traffic_policy, ip_families,
            ip_family_policy, load_balancer_class, load_balancer_ip, load_balancer_source_ranges, ports,
            publish_not_ready_addresses, selector, session_affinity, session_affinity_config,
            traffic_distribution, type_,
        }
    }
}

prop_compose! {
    fn port()(
        (app_protocol, name, protocol) in (word(), word(), word()),
        (node_port, port) in (maybe(int()), int()),
        target_port in maybe(prop_oneof![int().prop_map(IntOrString::Int), text().prop_map(IntOrString::String)]),
    ) -> ServicePort {
        ServicePort { app_protocol, name, node_port, port, protocol, target_port }
    }
}

prop_compose! {
    fn status()(conditions in some_of(condition()), ingress in maybe(some_of(ingress()))) -> ServiceStatus {
        ServiceStatus { conditions, load_balancer: ingress.map(|ingress| LoadBalancerStatus { ingress }) }
    }
}

prop_compose! {
    fn condition()(
        (message, reason, status, type_) in (text(), text(), text(), text()),
        (last_transition_time, observed_generation) in (time(), maybe(int())),
    ) -> Condition {
        Condition { last_transition_time, message, observed_generation, reason, status, type_ }
    }
}

prop_compose! {
    fn ingress()(
        (hostname, ip, ip_mode) in (word(), word(), word()),
        ports in some_of((word(), int(), text()).prop_map(|(error, port, protocol)| PortStatus { error, port, protocol })),
    ) -> LoadBalancerIngress {
        LoadBalancerIngress { hostname, ip, ip_mode, ports }
    }
}
