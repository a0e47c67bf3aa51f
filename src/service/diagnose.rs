//! The server's refusals as diagnostics.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Status, StatusCause};

use super::from_api_path;
use super::spec::{list, text};
use crate::path::path;
use crate::{Diagnostic, Path, Severity, State};

/// The causes of a refused request, each at its state path. A cause that names no attribute is
/// kept at the nearest path there is, and a failure with no causes gives one diagnostic.
///
/// `request` is the planned state or configuration, if there is one. It shows which attribute
/// the user set, and keeps the server from quoting a value that it marks as sensitive.
///
/// ```
/// use k8s_tfstate::service::diagnose;
///
/// let status = serde_json::from_str(r#"{"status": "Failure", "details": {"causes": [
///     {"field": "spec.ports[1].nodePort", "message": "provided port is already allocated"}
/// ]}}"#)?;
/// assert_eq!(diagnose(&status, None)[0].path.to_string(), "spec[0].port[1].node_port");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn diagnose(status: &Status, request: Option<&State>) -> Vec<Diagnostic> {
    let causes = status.details.as_ref().map_or(&[][..], |details| list(&details.causes));
    let mut found: Vec<_> = causes.iter().map(|cause| of_cause(cause, request)).collect();
    if found.is_empty() && text(&status.status) != Some("Success") {
        let fix = match text(&status.reason) {
            Some("AlreadyExists") => "import that Service, or choose another name",
            Some("NotFound") => "check that the namespace and the Service exist",
            Some("Conflict") => "refresh and try again",
            Some("Forbidden" | "Unauthorized") => {
                "check the credentials, and the cluster's policies and quotas"
            }
            _ => "correct the request, or try again",
        };
        let cause = text(&status.message)
            .or(text(&status.reason))
            .unwrap_or("the server refused the request");
        found.push(Diagnostic::new(Severity::Error, Path::root(), scrub(cause, request), fix));
    }
    let mut seen = std::collections::HashSet::new();
    found.retain(|diagnostic| seen.insert(diagnostic.clone()));
    found
}

/// [`diagnose`] for any type that serializes as a `Status`, such as the one in `kube::Error::Api`.
pub fn diagnose_any(status: &impl serde::Serialize, request: Option<&State>) -> Vec<Diagnostic> {
    let status = serde_json::to_value(status).and_then(serde_json::from_value);
    let unreadable = |_| Status {
        message: Some("the server's reply is not a Status".into()),
        ..Status::default()
    };
    diagnose(&status.unwrap_or_else(unreadable), request)
}

fn of_cause(cause: &StatusCause, request: Option<&State>) -> Diagnostic {
    let (field, message) = (
        text(&cause.field).unwrap_or_default(),
        text(&cause.message).or(text(&cause.reason)).unwrap_or("refused"),
    );
    let (mut path, mut message) = match from_api_path(field) {
        Ok(path) => (path, scrub(message, request)),
        Err(error) => (error.path().clone(), scrub(&format!("{field}: {message}"), request)),
    };
    if let Some(request) = request {
        // The server speaks only of `clusterIPs`, even if it made that list from `clusterIP`.
        let is_given = request.get_str("spec.cluster_ip").is_ok_and(|address| address.is_some());
        let says_more =
            request.get_list("spec.cluster_ips").is_ok_and(|addresses| addresses.len() > 1);
        if path.starts_with(&path!["spec", 0, "cluster_ips"]) && is_given && !says_more {
            path = path!["spec", 0, "cluster_ip"];
        }
        if !path.is_root() && request.touches_sensitive(&path) {
            (path, message) = (request.withhold_path(path), WITHHELD.into());
        }
    }
    let fix = match text(&cause.reason) {
        Some("FieldValueRequired") => "set it",
        Some("FieldValueForbidden") => "remove it",
        Some("FieldValueDuplicate") => "remove or change the repeat",
        Some("FieldValueNotSupported") => "use a supported value",
        _ => "correct the value",
    };
    Diagnostic::new(Severity::Error, path, message, fix)
}

const WITHHELD: &str = "the server refused the request, in words that may quote a sensitive value";

/// Withholds a message that has a sensitive value in it, wherever the server placed the blame.
fn scrub(message: &str, request: Option<&State>) -> String {
    let quotes_secret = |request: &State| {
        let marked =
            request.sensitive_paths().iter().filter_map(|mark| request.value().at(mark.steps()));
        marked.flat_map(|value| value.leaves()).any(|(_, leaf)| {
            match (leaf.as_str(), leaf.as_i64()) {
                (Some(secret), _) => {
                    !secret.is_empty()
                        && (message.contains(secret)
                            || message.contains(&secret.escape_debug().to_string()))
                }
                (_, Some(secret)) => message.contains(&secret.to_string()),
                _ => false,
            }
        })
    };
    if request.is_some_and(quotes_secret) { WITHHELD } else { message }.to_owned()
}
