use k8s_openapi::api::core::v1::{Service, ServiceSpec, ServiceStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

/// What a Service looks like after a round trip: `expand(flatten(s)) == normalize(s)`.
///
/// 1. `managedFields` and `selfLink` are dropped.
/// 2. Empty is absent wherever the API server cannot tell them apart: every empty list and map,
///    and `""`, `0` or `false` in each optional field except `appProtocol`, `loadBalancerClass`,
///    `ipFamilyPolicy`, `internalTrafficPolicy`, `trafficDistribution`, `ipMode`, a port's
///    `error`, `allocateLoadBalancerNodePorts`, `timeoutSeconds`, `deletionGracePeriodSeconds`
///    and an owner's two flags.
/// 3. `externalIPs` and `loadBalancerSourceRanges` are sets: sorted, and without repeats.
/// 4. A `targetPort` string that is a number, such as `"080"`, becomes that number.
pub fn normalize(service: &Service) -> Service {
    let mut service = service.clone();
    (service.metadata.managed_fields, service.metadata.self_link) = (None, None);
    if let Some(spec) = &mut service.spec {
        for set in
            [&mut spec.external_ips, &mut spec.load_balancer_source_ranges].into_iter().flatten()
        {
            set.sort_unstable();
            set.dedup();
        }
        read_numeric_targets(spec);
    }
    drop_empty(&mut service);
    service
}

pub(super) fn read_numeric_targets(spec: &mut ServiceSpec) {
    for port in spec.ports.iter_mut().flatten() {
        if let Some(IntOrString::String(text)) = &port.target_port
            && let Ok(number) = text.parse()
        {
            port.target_port = Some(IntOrString::Int(number));
        }
    }
}

/// Rule 2, which is also what the server does on reading a request.
pub(super) fn drop_empty(service: &mut Service) {
    drop_empty_metadata(&mut service.metadata);
    service.spec.iter_mut().for_each(drop_empty_spec);
    service.status.iter_mut().for_each(drop_empty_status);
}

fn omit<T: Default + PartialEq, const N: usize>(fields: [&mut Option<T>; N]) {
    for field in fields {
        field.take_if(|value| *value == T::default());
    }
}

fn drop_empty_metadata(metadata: &mut ObjectMeta) {
    let ObjectMeta { generate_name, name, namespace, resource_version, uid, .. } = metadata;
    omit([generate_name, name, namespace, resource_version, uid]);
    omit([&mut metadata.annotations, &mut metadata.labels]);
    omit([&mut metadata.finalizers]);
    omit([&mut metadata.generation]);
    omit([&mut metadata.owner_references]);
}

fn drop_empty_spec(spec: &mut ServiceSpec) {
    omit([
        &mut spec.cluster_ip,
        &mut spec.external_name,
        &mut spec.external_traffic_policy,
        &mut spec.load_balancer_ip,
        &mut spec.session_affinity,
        &mut spec.type_,
    ]);
    omit([
        &mut spec.cluster_ips,
        &mut spec.external_ips,
        &mut spec.ip_families,
        &mut spec.load_balancer_source_ranges,
    ]);
    omit([&mut spec.health_check_node_port]);
    omit([&mut spec.ports]);
    omit([&mut spec.publish_not_ready_addresses]);
    omit([&mut spec.selector]);
    for port in spec.ports.iter_mut().flatten() {
        omit([&mut port.name, &mut port.protocol]);
        omit([&mut port.node_port]);
        port.target_port.take_if(|target| match target {
            IntOrString::Int(number) => *number == 0,
            IntOrString::String(name) => name.is_empty(),
        });
    }
}

fn drop_empty_status(status: &mut ServiceStatus) {
    omit([&mut status.conditions]);
    status
        .conditions
        .iter_mut()
        .flatten()
        .for_each(|condition| omit([&mut condition.observed_generation]));
    let Some(load_balancer) = &mut status.load_balancer else { return };
    omit([&mut load_balancer.ingress]);
    for ingress in load_balancer.ingress.iter_mut().flatten() {
        omit([&mut ingress.hostname, &mut ingress.ip]);
        omit([&mut ingress.ports]);
    }
}
