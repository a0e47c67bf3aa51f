//! Cluster IPs and their families, external IPs and source ranges.

use std::{collections::HashSet, net::IpAddr};

use k8s_openapi::api::core::v1::ServiceSpec;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use super::findings::{Findings, in_metadata, in_spec};
use super::names::Form;
use super::spec::NEEDS_LOAD_BALANCER;
use crate::Path;
use crate::service::spec::{SpecExt, list};
use crate::service::{defaults, ip};

const RANGES_ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub(super) const IP: Form = Form {
    accepts: |text| ip::parse(text).is_some(),
    problem: "is not an IP address",
    fix: "write one such as 192.0.2.1 or 2001:db8::1",
};

const CIDR: Form = Form {
    accepts: |text| ip::parse_cidr(text.trim()).is_some(),
    problem: "is not a CIDR range",
    fix: "write one such as 192.0.2.0/24 or 192.0.2.1/32",
};

pub(super) fn check(findings: &mut Findings<'_>, metadata: &ObjectMeta, spec: &mut ServiceSpec) {
    external_ips(findings, spec);
    source_ranges(findings, metadata, spec);
    if spec.is_external_name() {
        let addresses = cluster_ips_at(findings, None);
        for (path, is_set) in [
            (addresses, spec.cluster_ips.is_some()),
            (in_spec("ip_families"), spec.ip_families.is_some()),
            (in_spec("ip_family_policy"), spec.ip_family_policy.is_some()),
        ] {
            if is_set {
                findings.error(
                    path,
                    "an ExternalName Service has no cluster_ips or IP families",
                    "remove it",
                );
            }
        }
        return;
    }
    findings.one_of(
        || in_spec("ip_family_policy"),
        spec.ip_family_policy.as_deref(),
        &["SingleStack", "PreferDualStack", "RequireDualStack"],
    );
    if findings.knows_spec(&["ip_families"]) {
        families(findings, list(&spec.ip_families));
    }
    if findings.knows_spec(&["cluster_ips"]) {
        cluster_ips(findings, spec);
    }
    let default_is_known = findings.knows_spec(&["type", "cluster_ip"])
        && (!spec.is_headless() || findings.knows_spec(&["selector"]));
    if default_is_known {
        defaults::default_policy(spec);
    }
    if spec.ip_family_policy.as_deref() == Some("SingleStack")
        && [&spec.cluster_ips, &spec.ip_families].iter().any(|given| list(given).len() == 2)
    {
        let fix = "set it to RequireDualStack or PreferDualStack";
        findings.error(
            in_spec("ip_family_policy"),
            "two IP families need a dual-stack policy",
            fix,
        );
    }
}

pub(super) fn cluster_ips_at(findings: &Findings<'_>, index: Option<usize>) -> Path {
    match index {
        _ if findings.lacks_cluster_ips => in_spec("cluster_ip"),
        Some(index) => in_spec("cluster_ips").join(index),
        None => in_spec("cluster_ips"),
    }
}

fn families(findings: &mut Findings<'_>, families: &[String]) {
    let mut seen = HashSet::new();
    for (i, family) in families.iter().enumerate() {
        findings.one_of(|| in_spec("ip_families").join(i), Some(family), &["IPv4", "IPv6"]);
        if !seen.insert(family) {
            findings.invalid(
                in_spec("ip_families").join(i),
                family,
                "is listed twice",
                "remove one",
            );
        }
    }
}

fn cluster_ips(findings: &mut Findings<'_>, spec: &ServiceSpec) {
    let addresses = list(&spec.cluster_ips);
    let Some(first) = addresses.first() else { return };
    let mut whole = |cause, fix| findings.error(in_spec("cluster_ips"), cause, fix);
    match &addresses[1..] {
        [_, ..] if first == "None" => {
            whole("`None` cannot stand beside an address", "keep one or the other")
        }
        [_, _, ..] => whole("there are more than two addresses", "keep one for each IP family"),
        [second] if ip::family(first).is_some() && ip::family(first) == ip::family(second) => {
            whole("both addresses are of one IP family", "keep one for each IP family");
        }
        _ => {}
    }
    if spec.cluster_ip.as_ref() != Some(first) && findings.knows_spec(&["cluster_ip"]) {
        findings.error(
            in_spec("cluster_ips"),
            "its first address is not `cluster_ip`",
            "set `cluster_ip` to that address too",
        );
    }
    if addresses == ["None"] && spec.has_node_ports() {
        let cause =
            "a NodePort or LoadBalancer Service needs real cluster_ips, so it cannot be headless";
        findings.error(
            cluster_ips_at(findings, Some(0)),
            cause,
            "leave the address out, or use type ClusterIP",
        );
    }
    let families =
        if findings.knows_spec(&["ip_families"]) { list(&spec.ip_families) } else { &[] };
    for (i, address) in
        addresses.iter().enumerate().filter(|(i, address)| *i > 0 || *address != "None")
    {
        let path = cluster_ips_at(findings, Some(i));
        match (ip::family(address), families.get(i).map(String::as_str)) {
            (None, _) => findings.invalid(
                path,
                address,
                IP.problem,
                "write one, or leave `cluster_ip` and `cluster_ips` out to have it allocated",
            ),
            (Some(family), Some(wanted @ ("IPv4" | "IPv6"))) if family != wanted => {
                findings.invalid(
                    path,
                    address,
                    "is not of the family that `ip_families` has for it",
                    "put `cluster_ips` and `ip_families` in the same order",
                );
            }
            _ => {}
        }
    }
}

fn external_ips(findings: &mut Findings<'_>, spec: &ServiceSpec) {
    for text in list(&spec.external_ips) {
        findings.require(&IP, || in_spec("external_ips"), text);
        let special = ip::parse(text).is_some_and(|address| match address.to_canonical() {
            address if address.is_unspecified() || address.is_loopback() => true,
            IpAddr::V4(address) => {
                address.is_link_local() || matches!(address.octets(), [224, 0, 0, _])
            }
            IpAddr::V6(address) => {
                address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02
            }
        });
        if special {
            findings.invalid(
                in_spec("external_ips"),
                text,
                "is an unspecified, loopback or link-local address",
                "use a routable one",
            );
        }
    }
}

/// The annotation is the field's forerunner, and counts only while the field is unset.
fn source_ranges(findings: &mut Findings<'_>, metadata: &ObjectMeta, spec: &ServiceSpec) {
    let annotation =
        metadata.annotations.as_ref().and_then(|annotations| annotations.get(RANGES_ANNOTATION));
    let (path, ranges): (_, Vec<_>) = match (&spec.load_balancer_source_ranges, annotation) {
        (Some(ranges), _) => {
            (in_spec("load_balancer_source_ranges"), ranges.iter().map(String::as_str).collect())
        }
        (None, Some(text)) if findings.knows_spec(&["load_balancer_source_ranges"]) => (
            in_metadata("annotations").join(RANGES_ANNOTATION),
            text.split(',').filter(|_| !text.trim().is_empty()).collect(),
        ),
        _ => return,
    };
    ranges.into_iter().for_each(|range| findings.require(&CIDR, || path.clone(), range));
    if !spec.is_load_balancer() && findings.knows_spec(&["type"]) {
        let [cause, fix] = NEEDS_LOAD_BALANCER;
        findings.error(path, cause, fix);
    }
}
