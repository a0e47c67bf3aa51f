//! What the server demands of a Service's metadata, beyond what it does of any object's.

use k8s_openapi::api::core::v1::Service;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::object::Findings;
use crate::object::validate::metadata::in_metadata;
use crate::object::validate::names::DNS_LABEL;

pub(super) const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";
pub(super) const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";

/// The server cuts a prefix to this many bytes, to leave room for five random characters.
const MAX_PREFIX: usize = 58;

pub(super) fn check(findings: &mut Findings<'_>, service: &Service) {
    name(findings, &service.metadata);
    findings.check_metadata(service);

    let annotation = |key| service.metadata.annotations.as_ref()?.get(key);
    if let (Some(mode), Some(hints)) = (annotation(TOPOLOGY_MODE), annotation(TOPOLOGY_HINTS))
        && mode != hints
    {
        let cause = format!("it differs from `{TOPOLOGY_HINTS}`");
        findings.error(
            in_metadata("annotations").join(TOPOLOGY_MODE),
            cause,
            "remove that older annotation",
        );
    }
}

fn name(findings: &mut Findings<'_>, metadata: &ObjectMeta) {
    if let Some(prefix) = &metadata.generate_name {
        if !is_prefix(prefix) {
            findings.invalid(
                in_metadata("generate_name"),
                prefix,
                "is not the start of a DNS label",
                DNS_LABEL.fix,
            );
        }
        let generated = format!("{}a", &prefix[..prefix.floor_char_boundary(MAX_PREFIX)]);
        if metadata.name.is_none() && !(DNS_LABEL.accepts)(&generated) {
            findings.error(
                in_metadata("name"),
                "no valid name can be made from `generate_name`",
                DNS_LABEL.fix,
            );
        }
    }
    if let Some(name) = &metadata.name {
        findings.require(&DNS_LABEL, || in_metadata("name"), name);
    }
}

/// The server lets a prefix end in a hyphen by replacing its last two bytes with a letter.
fn is_prefix(prefix: &str) -> bool {
    let start = prefix.len().checked_sub(2).and_then(|length| prefix.get(..length));
    match start.filter(|_| prefix.ends_with('-')) {
        Some(start) => (DNS_LABEL.accepts)(&format!("{start}a")),
        None => (DNS_LABEL.accepts)(prefix),
    }
}
