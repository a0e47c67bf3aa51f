//! What the API server would refuse, and what it accepts but should not be relied on.

mod addresses;
mod metadata;
mod ports;
mod spec;
mod status;
mod update;
mod warnings;

use k8s_openapi::api::core::v1::Service;

use super::ServiceKind;
use super::rules::{defaults, in_port, in_spec};
use super::stored::to_complete;
use super::table::service_mapping;
use crate::mapping::Tidy;
use crate::object::Findings;
use crate::{Diagnostic, Severity, State, resource};

/// Everything that the server would refuse in creating `service`, then warnings, at state paths.
///
/// Only what every supported Kubernetes version refuses is an error. The
/// [guide](crate::guide::validation) lists what only a cluster can judge.
///
/// ```
/// use k8s_tfstate::service::validate;
///
/// let service = serde_json::from_str(r#"{"metadata": {"name": "web"}, "spec": {}}"#)?;
/// let found = validate(&service);
/// assert!(found[0].is_error());
/// assert_eq!(found[0].path.to_string(), "spec[0].port");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn validate(service: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    check(&mut findings, service.clone(), Request::Create);
    warnings::check_status(&mut findings, service);
    let ignored = status_errors(service).into_iter().map(|found| Diagnostic {
        severity: Severity::Warning,
        cause: format!("{} (create ignores the status, but setting it would fail)", found.cause),
        ..found
    });
    findings.finish().into_iter().chain(ignored).collect()
}

/// Like [`validate`] for a configuration or state of any shape.
///
/// A rule that depends on an unknown value waits. No value is quoted, because Terraform does not
/// tell a provider which came from a sensitive variable.
///
/// ```
/// use k8s_tfstate::{Value, service};
///
/// let web = serde_json::from_str(r#"{"metadata": {"name": "web"}, "spec": {"ports": [{"port": 70000}]}}"#)?;
/// let mut config = service::flatten(&web);
/// assert_eq!(service::validate_config(&config)[0].path.to_string(), "spec[0].port[0].port");
///
/// config.set("spec.port[0].port", Value::UNKNOWN)?;
/// assert_eq!(service::validate_config(&config), []);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn validate_config(config: &State) -> Vec<Diagnostic> {
    // A state of no shape at all gets the same refusal as for any kind.
    resource::validate::<ServiceKind>(to_complete(config).as_deref().unwrap_or(config))
}

/// Everything that the server would refuse in replacing `old` with `new`, then warnings.
///
/// As on the server, allocated values that `new` omits are kept, and those that its type has no
/// use for are cleared if it leaves them unchanged.
///
/// ```
/// use k8s_tfstate::service::validate_update;
///
/// let at = |address| serde_json::from_value(serde_json::json!({
///     "metadata": {"name": "web"}, "spec": {"clusterIP": address, "ports": [{"port": 80}]},
/// }));
/// let refused = validate_update(&at("10.96.0.7")?, &at("10.96.0.8")?);
/// assert_eq!(refused[0].path.to_string(), "spec[0].cluster_ip");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn validate_update(old: &Service, new: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    let new = update::check(&mut findings, old, new);
    check(&mut findings, new, Request::Update);
    findings.finish()
}

/// Everything that the server would refuse in setting the status of `service`, then warnings.
///
/// ```
/// use k8s_tfstate::service::validate_status;
///
/// let web = serde_json::from_str(r#"{
///     "spec": {"type": "LoadBalancer"}, "status": {"loadBalancer": {"ingress": [{"ip": "none"}]}}
/// }"#)?;
/// assert_eq!(validate_status(&web)[0].path.to_string(), "status[0].load_balancer[0].ingress[0].ip");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn validate_status(service: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    warnings::check_status(&mut findings, service);
    status_errors(service).into_iter().chain(findings.finish()).collect()
}

fn status_errors(service: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    status::check(&mut findings, service);
    findings.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Request {
    Create,
    Update,
    /// A configuration, which may be for either.
    Either,
}

pub(super) fn check(findings: &mut Findings<'_>, mut service: Service, request: Request) {
    // The server drops zeros as it reads a request.
    service_mapping().tidy(&mut service, Tidy::DropZeros);
    let mut spec = service.spec.take().unwrap_or_default();
    warnings::check(findings, &service.metadata, &spec);
    let given = addresses::Given::of(&spec);
    defaults::fill_before_validation(&mut spec);

    metadata::check(findings, &service);
    spec::check(findings, &spec);
    ports::check(findings, &spec, request);
    addresses::check(findings, &service.metadata, &mut spec, given);
}

/// Which parts of a Service's configuration are known.
trait Knows {
    fn knows_spec(&self, names: &[&str]) -> bool;
    fn knows_port(&self, index: usize, names: &[&str]) -> bool;
}

impl Knows for Findings<'_> {
    fn knows_spec(&self, names: &[&str]) -> bool {
        self.knows_all() || names.iter().all(|name| self.knows(&in_spec(name)))
    }

    fn knows_port(&self, index: usize, names: &[&str]) -> bool {
        self.knows_all() || names.iter().all(|name| self.knows(&in_port(index, name)))
    }
}
