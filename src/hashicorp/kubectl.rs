//! The object in a `kubectl_manifest`, which holds it as YAML.

use std::sync::LazyLock;

use super::layout::is_null_or_zero;
use super::{Content, Expanded, NoObject};
use crate::object::read_manifests;
use crate::path::path;
use crate::schema::{Attribute, Block, Usage};
use crate::upgrade::Stored;
use crate::{Error, ErrorKind, Path, Result, Schema, State, Type, Value};

const BODY: &str = "yaml_body";
/// The body as plans show it, with a placeholder for each sensitive field.
const SHOWN: &str = "yaml_body_parsed";
const NAMESPACE: &str = "override_namespace";

pub(super) fn read(stored: Stored<'_>) -> Result<Content> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
        let text = |name| Attribute::new(name, Type::String, Usage::Optional);
        Schema::new(1, Block::new([BODY, SHOWN, NAMESPACE].map(text)))
    });
    let (holder, _) = stored.read_values(&SCHEMA)?;
    if holder.value().field(BODY).is_unknown() {
        return Ok(Content::NoObject(NoObject::Unknown));
    }
    let mut expanded = Expanded::new(parse(&holder, BODY)?);

    // The body is always marked, so what the provider shows of it tells which parts are secret.
    // If that is marked too, or cannot be read, then all of it is.
    let shown = match parse(&holder, SHOWN) {
        Ok(shown) if !holder.is_sensitive(&path![SHOWN]) => shown,
        _ => Value::Null,
    };
    find_withheld(&expanded.object, &shown, &Path::root(), &mut expanded.sensitive);

    let namespace = holder.value().field(NAMESPACE);
    let field = path!["metadata", "namespace"];
    if namespace.is_unknown() {
        expanded.unknown.push(field);
    } else if !is_null_or_zero(namespace) {
        set_namespace(&mut expanded.object, namespace);
        // The provider shows the overriding namespace, which is no sign of a secret.
        expanded.sensitive.retain(|mark| *mark != field);
        if holder.is_sensitive(&path![NAMESPACE]) {
            expanded.sensitive.push(field);
        }
    }
    Ok(Content::Object(expanded.with_secrets_marked()))
}

/// The provider applies only the first document.
fn parse(holder: &State, attribute: &str) -> Result<Value> {
    let value = holder.value().field(attribute);
    let text = value.as_str().ok_or_else(|| value.unexpected("a string").within(attribute))?;
    match read_manifests(text).into_iter().next() {
        Some(Ok(manifest)) => Ok(manifest.tree),
        // The reader's message may quote the text, which is sensitive.
        _ => Err(Error::new(ErrorKind::Syntax, "the text is not a Kubernetes object in YAML")
            .within(attribute)),
    }
}

/// Adds the path of each value in `body` that `shown` does not have.
fn find_withheld(body: &Value, shown: &Value, path: &Path, withheld: &mut Vec<Path>) {
    let both_have_children = body.children().next().is_some() && shown.children().next().is_some();
    if both_have_children {
        for (step, child) in body.children() {
            let shown = shown.child(&step).unwrap_or(&Value::Null);
            find_withheld(child, shown, &path.join(step), withheld);
        }
    } else if body != shown {
        withheld.push(path.clone());
    }
}

fn set_namespace(object: &mut Value, namespace: &Value) {
    match object.get_mut("metadata") {
        Some(Value::Object(metadata)) => metadata.insert("namespace", namespace.clone()),
        Some(Value::Map(metadata)) => metadata.insert("namespace", namespace.clone()),
        _ => {}
    }
}
