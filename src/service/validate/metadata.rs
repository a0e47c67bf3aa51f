//! What the server demands of a Service's metadata, beyond what it does of any object's.

use k8s_openapi::api::core::v1::Service;

use crate::object::Findings;
use crate::object::validate::metadata::{self, in_metadata};

pub(super) const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";
pub(super) const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";

pub(super) fn check(findings: &mut Findings<'_>, service: &Service) {
    metadata::dns_label_name(findings, &service.metadata);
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
