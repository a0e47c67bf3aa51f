//! What is wrong with a configuration: as far as we can tell, and as the server has said.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;

use super::{Kind, timeout};
use crate::mapping::{Partial, validate::refusal};
use crate::object::{self, Findings};
use crate::{Diagnostic, State};

/// Everything that the server would refuse in a configuration, and then warnings.
///
/// A rule that depends on an unknown value waits. No value is quoted, because Terraform does not
/// tell a provider which came from a sensitive variable.
///
/// ```
/// use k8s_tfstate::resource::{self, Kind};
/// use k8s_tfstate::{codec::json, service::ServiceKind};
///
/// let config = json::decode(ServiceKind::mapping().schema(), r#"{"metadata": [{"name": "Web"}]}"#)?;
/// let found = resource::validate::<ServiceKind>(&config);
/// assert_eq!(found[0].path.to_string(), "metadata[0].name");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn validate<K: Kind>(config: &State) -> Vec<Diagnostic> {
    let (partial, mut found) = K::mapping().read_config(config);
    found.extend(timeout::errors(config).map(|error| refusal(&error)));
    if let Some(Partial { known, unknown }) = partial {
        let mut findings = Findings::new(config, unknown);
        K::validate(&known, &mut findings);
        found.extend(findings.finish());
    }
    found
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
