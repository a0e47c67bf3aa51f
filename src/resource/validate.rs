//! What is wrong with a configuration: as far as we can tell, and as the server has said.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;

use super::{Kind, timeout};
use crate::mapping::Partial;
use crate::object::{self, Findings};
use crate::{Diagnostic, Error, Result, Severity, State, Value};

/// How many unreadable values a configuration is told about before the rest is left for later.
const MAX_UNREADABLE: usize = 100;

/// Everything that the server would refuse in a configuration, and then warnings.
///
/// A rule that depends on an unknown value waits. No value is quoted, because Terraform does not
/// tell a provider which came from a sensitive variable.
pub fn validate<K: Kind>(config: &State) -> Vec<Diagnostic> {
    let mut unreadable = Vec::new();
    let mut findings = Findings::default();
    match read::<K>(config, &mut unreadable) {
        Ok(Partial { known, unknown }) => {
            findings = Findings::new(config, unknown);
            K::validate(&known, &mut findings);
        }
        Err(error) => unreadable.push(error),
    }
    unreadable.extend(timeout::errors(config));
    let refusal = |error: Error| {
        Diagnostic::new(Severity::Error, error.path().clone(), error.message(), "correct the value")
    };
    unreadable.into_iter().map(refusal).chain(findings.finish()).collect()
}

/// Expands `config`, taking each value that cannot be read for unknown so that the rest is checked.
fn read<K: Kind>(config: &State, unreadable: &mut Vec<Error>) -> Result<Partial<K::Object>> {
    let mut config = config.with_schema(K::mapping().schema())?;
    loop {
        let error = match K::mapping().expand_partial(&config) {
            Ok(partial) => return Ok(partial),
            Err(error) => error,
        };
        let may_go_on = !error.path().is_root() && unreadable.len() < MAX_UNREADABLE;
        match config.to_mut().value_mut().at_mut(error.path().steps()) {
            Some(value) if may_go_on && !value.is_unknown() => *value = Value::UNKNOWN,
            _ => return Err(error),
        }
        unreadable.push(error);
    }
}

/// The causes of a refused request, each at its state path. See [`object::diagnose`].
///
/// `status` is anything that serializes as a `Status`, such as the one in `kube::Error::Api`.
/// `request` is the planned state or configuration, if there is one.
pub fn diagnose<K: Kind>(
    status: &impl serde::Serialize,
    request: Option<&State>,
) -> Vec<Diagnostic> {
    let status = object::tree::to_tree(status).and_then(|tree| object::tree::from_tree(&tree));
    let status = status.unwrap_or_else(|_| Status {
        message: Some("the server's reply is not a Status".into()),
        ..Status::default()
    });
    let mut found = object::diagnose(K::mapping().schema(), &status, request);
    if let Some(request) = request {
        for diagnostic in &mut found {
            diagnostic.path = K::blame(std::mem::take(&mut diagnostic.path), request);
        }
    }
    found
}
