//! Small states and plans for the tests.

use serde_json::{Value as Json, json};

pub(crate) const PROVIDER: &str = r#"provider["registry.terraform.io/hashicorp/kubernetes"]"#;

/// A managed resource with one instance.
pub(crate) fn resource(type_name: &str, name: &str, instance: Json) -> Json {
    json!({"mode": "managed", "type": type_name, "name": name, "provider": PROVIDER, "instances": [instance]})
}

pub(crate) fn state(resources: impl IntoIterator<Item = Json>) -> String {
    json!({"version": 4, "serial": 1, "resources": Vec::from_iter(resources)}).to_string()
}

/// `show -json` of one `kubernetes_manifest` for each `manifest` and `object`.
pub(crate) fn manifests(pairs: impl IntoIterator<Item = (Json, Json)>) -> String {
    let resource = |(i, (manifest, object)): (usize, (Json, Json))| {
        let values = json!({"manifest": manifest, "object": object});
        json!({"mode": "managed", "type": "kubernetes_manifest", "name": "it", "index": i, "values": values})
    };
    let resources: Vec<_> = pairs.into_iter().enumerate().map(resource).collect();
    json!({"format_version": "1.0", "values": {"root_module": {"resources": resources}}})
        .to_string()
}

pub(crate) fn plan(type_name: &str, change: Json) -> String {
    let change = json!({"mode": "managed", "type": type_name, "name": "it", "change": change});
    json!({"format_version": "1.2", "resource_changes": [change]}).to_string()
}
