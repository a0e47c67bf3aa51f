//! Reading Services from manifests.

mod decode;
mod documents;

use std::collections::HashSet;

use k8s_openapi::api::core::v1::Service;

pub(super) use self::decode::decode;
use self::decode::unknown_field;
use self::documents::Document;
use crate::path::path;
use crate::state::nearest;
use crate::value::Text;
use crate::{Diagnostic, Error, ErrorKind, Path, Result, Severity, Value};

/// A Service read from a manifest file.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// The Service.
    pub service: Service,
    /// Where it is in the file, such as `document 2 (line 14)`.
    pub position: String,
    /// What reading had to drop or decide: each unknown field, repeated key and null label.
    pub warnings: Vec<Diagnostic>,
    /// How many of the warnings, at the front, are about unknown fields.
    unknown_fields: usize,
}

impl Manifest {
    /// The warnings, then everything that [`validate`](super::validate) finds. As with kubectl,
    /// an unknown field is an error here.
    pub fn check(&self) -> Vec<Diagnostic> {
        let mut found = self.warnings.clone();
        found
            .iter_mut()
            .take(self.unknown_fields)
            .for_each(|unknown| unknown.severity = Severity::Error);
        found.extend(super::validate(&self.service));
        found
    }
}

/// Every v1 Service in a file of JSON or, with the `yaml` feature, YAML.
///
/// The file may hold several documents, empty ones, `List` and `ServiceList` objects, and other
/// kinds, which are skipped. A bad document is an error in its place, with its position as the
/// [origin](Error::origin) and an API field as the path; only broken syntax ends the list early.
///
/// ```
/// use k8s_tfstate::service::read_manifests;
///
/// let found = read_manifests(r#"
///     {"apiVersion": "v1", "kind": "ConfigMap"}
///     {"apiVersion": "v1", "kind": "Service", "spec": {"slector": {"app": "web"}}}
/// "#);
/// let [Ok(manifest)] = &found[..] else { panic!() };
/// assert_eq!(
///     manifest.warnings[0].to_string(),
///     "warning: spec[0]: unknown field `spec.slector`; did you mean `selector`?",
/// );
/// ```
pub fn read_manifests(text: &str) -> Vec<Result<Manifest>> {
    let mut found = Vec::new();
    for document in documents::split(text) {
        match document {
            Ok(document) => collect(&document, &document.tree, &Path::root(), false, &mut found),
            Err(error) => found.push(Err(error)),
        }
    }
    found
}

/// `implied` is set inside a `ServiceList`, whose items need not repeat their kind.
fn collect(
    document: &Document,
    object: &Value,
    at: &Path,
    implied: bool,
    found: &mut Vec<Result<Manifest>>,
) {
    let position = || {
        if at.is_root() {
            document.position.clone()
        } else {
            format!("{}, {at}", document.position)
        }
    };
    match classify(object, implied) {
        Ok(Kind::Other) => {}
        Ok(Kind::List { items, at: list, implied }) => {
            for (i, item) in items.iter().enumerate() {
                collect(document, item, &at.concat(list.steps()).join(i), implied, found);
            }
        }
        Ok(Kind::Service) => found.push(
            read(document, object, position()).map_err(|error| error.with_origin(position())),
        ),
        Err(error) => found.push(Err(error.with_origin(position()))),
    }
}

enum Kind<'v> {
    Service,
    List { items: &'v [Value], at: Path, implied: bool },
    Other,
}

fn classify(object: &Value, implied: bool) -> Result<Kind<'_>> {
    match object {
        Value::Null => return Ok(Kind::Other),
        Value::Tuple(items) => return Ok(Kind::List { items, at: Path::root(), implied }),
        Value::Object(_) => {}
        other => return Err(other.unexpected("a Kubernetes object")),
    }
    let field = |name, fallback| match object.field(name) {
        Value::String(text) => Ok(text.as_str()),
        Value::Null if implied => Ok(fallback),
        Value::Null => Err(Error::new(ErrorKind::Missing, format!("the object has no `{name}`"))),
        other => Err(other.unexpected("a string").within(name)),
    };
    let kind = field("kind", "Service")?;
    if !matches!(kind, "Service" | "ServiceList" | "List") {
        // The core group has no kind that is this close, so skipping it would hide a slip.
        let is_slip = !kind.is_ascii() || nearest(kind.trim(), ["Service"]).is_some();
        if is_slip && object.field("apiVersion").as_str() == Some("v1") {
            let message = format!("there is no kind {kind:?}; did you mean `Service`?");
            return Err(Error::new(ErrorKind::Unsupported, message).within("kind"));
        }
        return Ok(Kind::Other);
    }
    match (kind, field("apiVersion", "v1"), object.field("items")) {
        // Other API groups, such as Knative's, have Services of their own.
        (_, Ok(version), _) if version.contains('.') && version.contains('/') => Ok(Kind::Other),
        ("Service", Ok("v1"), _) => Ok(Kind::Service),
        ("Service", version, _) => {
            let message = format!("a Service is in `v1`, not `{}`", version?);
            Err(Error::new(ErrorKind::Unsupported, message).within("apiVersion"))
        }
        (_, _, items @ (Value::Tuple(_) | Value::Null)) => Ok(Kind::List {
            items: items.items(),
            at: path!["items"],
            implied: kind == "ServiceList",
        }),
        (_, _, other) => Err(other.unexpected("a list").within("items")),
    }
}

fn read(document: &Document, object: &Value, position: String) -> Result<Manifest> {
    let decoded = decode(object)?;
    let mut warnings: Vec<_> = decoded.unknown_fields.iter().map(unknown_field).collect();
    let unknown_fields = warnings.len();
    warnings.extend(decoded.null_entries.iter().map(|field| {
        let (path, cause) = (
            super::api_path::translate_or_parent(field),
            "the value is null, which the server reads as empty text",
        );
        Diagnostic::new(Severity::Warning, path, cause, r#"write "" or remove the key"#)
    }));
    let mut keys = HashSet::new();
    if !document.repeated.is_empty() {
        object.leaves().for_each(|(path, _)| keys.extend(path.names().map(Text::from)));
    }
    warnings.extend(document.repeated.iter().filter(|key| keys.remove(*key)).map(|key| {
        let cause = format!("the key `{key}` appears twice in this document, and as with kubectl the last one counts");
        Diagnostic::new(Severity::Warning, Path::root(), cause, "remove one of them")
    }));
    Ok(Manifest { service: decoded.service, position, warnings, unknown_fields })
}
