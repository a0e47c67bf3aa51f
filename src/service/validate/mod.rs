//! What the API server would refuse, and what it accepts but should not be relied on.

mod addresses;
mod findings;
mod metadata;
mod names;
mod ports;
mod spec;
mod status;
mod update;
mod warnings;

use k8s_openapi::api::core::v1::Service;

use self::findings::Findings;
pub(super) use self::update::immutable_changes;
use super::{Partial, defaults, expand_partial, normalize, shape, wait};
use crate::{Diagnostic, Error, Severity, State, Value};

/// How many unreadable values a configuration is told about before the rest is left for later.
const MAX_UNREADABLE: usize = 100;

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
    let ignored = validate_status(service).into_iter().map(|found| Diagnostic {
        severity: Severity::Warning,
        cause: format!("{} (create ignores the status, but setting it would fail)", found.cause),
        ..found
    });
    findings.finish().into_iter().chain(ignored).collect()
}

/// Like [`validate`] for a configuration or state of any shape.
///
/// A rule that depends on an unknown value waits, and no value that is marked sensitive is quoted.
/// Terraform sends a provider no marks, so there only the schema's apply.
pub fn validate_config(config: &State) -> Vec<Diagnostic> {
    let mut unreadable = Vec::new();
    let mut found = match read_config(config, &mut unreadable) {
        Ok(Partial { service, unknown }) => {
            let mut findings = Findings::new(config, unknown);
            check(&mut findings, service, Request::Either);
            findings.finish()
        }
        Err(error) => {
            unreadable.push(error);
            Vec::new()
        }
    };
    unreadable.extend(wait::timeout_errors(config));
    let refusal = |error: Error| {
        Diagnostic::new(Severity::Error, error.path().clone(), error.message(), "correct the value")
    };
    found.splice(0..0, unreadable.into_iter().map(refusal));
    found
}

/// Everything that the server would refuse in replacing `old` with `new`, then warnings.
///
/// As on the server, allocated values that `new` omits are kept, and those that its type has no
/// use for are cleared if it leaves them unchanged.
pub fn validate_update(old: &Service, new: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    let new = update::check(&mut findings, old, new);
    check(&mut findings, new, Request::Update);
    findings.finish()
}

/// Everything that the server would refuse in setting the status of `service`.
pub fn validate_status(service: &Service) -> Vec<Diagnostic> {
    let mut findings = Findings::default();
    status::check(&mut findings, service);
    findings.finish()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Create,
    Update,
    /// A configuration, which may be for either.
    Either,
}

fn check(findings: &mut Findings<'_>, mut service: Service, request: Request) {
    normalize::drop_empty(&mut service);
    let spec = service.spec.get_or_insert_default();
    warnings::check(findings, &service.metadata, spec);
    findings.lacks_cluster_ips = spec.cluster_ips.is_none();
    defaults::apply_to_request(spec);

    metadata::check(findings, &service.metadata);
    spec::check(findings, spec);
    ports::check(findings, spec, request);
    addresses::check(findings, &service.metadata, spec);
}

/// Expands `config`, taking each value that cannot be read for unknown so that the rest is checked.
fn read_config(config: &State, unreadable: &mut Vec<Error>) -> Result<Partial, Error> {
    let mut config = shape::to_complete(config)?;
    loop {
        let error = match expand_partial(&config) {
            Ok(partial) => return Ok(partial),
            Err(error) => error,
        };
        let at_fault = config.value_mut().at_mut(error.path().steps());
        match at_fault.filter(|value| {
            !value.is_unknown() && !error.path().is_root() && unreadable.len() < MAX_UNREADABLE
        }) {
            Some(value) => *value = Value::UNKNOWN,
            None => return Err(error),
        }
        unreadable.push(error);
    }
}
