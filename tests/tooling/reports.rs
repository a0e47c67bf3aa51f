//! The JSON form of each report, as the guide gives it.

use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{Diagnostic, Severity, tooling};
use serde_json::json;

use crate::files::{plan, resource, state};

#[test]
fn a_diagnostic_is_four_strings() {
    let found = Diagnostic::new(Severity::Warning, "spec.type".parse().unwrap(), "why", "how");
    assert_eq!(
        json!(found),
        json!({"severity": "warning", "path": "spec.type", "cause": "why", "fix": "how"})
    );
}

#[test]
fn a_note_holds_its_change_or_failure_and_no_secret_key() {
    let old = json!({"attributes": {"metadata": [{"self_link": "/x"}]}});
    let bad = json!({"attributes": {"data": {"hush": []}}});
    let text = state([
        resource("kubernetes_namespace", "old", old),
        resource("kubernetes_secret", "bad", bad),
    ]);
    let notes =
        json!(tooling::upgrade_file(&mut StateFile::parse(&text).unwrap(), &Default::default()));
    let change = json!({"path": "metadata[0].self_link", "moved_to": null, "reason": "Kubernetes stopped setting it in 1.20"});
    assert_eq!(
        notes[0],
        json!({"address": "kubernetes_namespace.old", "event": "changed", "change": change})
    );
    assert_eq!((&notes[1]["event"], &notes[1]["path"]), (&json!("failed"), &json!("data")));
    assert!(!notes.to_string().contains("hush"));
}

#[test]
fn a_planned_change_has_no_value_and_its_diff_only_real_ones() {
    let text = plan(
        "pets_dog",
        json!({
            "actions": ["delete", "create"], "replace_paths": [["name"]],
            "before": {"id": "1", "name": "rex", "pin": 1}, "after": {"name": "max", "pin": 2},
            "after_unknown": {"id": true}, "after_sensitive": {"pin": true},
        }),
    );
    let file = StateFile::parse(&text).unwrap();
    let change = &file.changes().unwrap()[0];
    assert_eq!(
        json!(change),
        json!({"address": "pets_dog.it", "action": "replace", "replace_paths": ["name"]})
    );
    assert_eq!(
        json!(tooling::diff(change).unwrap()),
        json!([
            {"path": "id", "before": {"value": "1"}, "after": {"unknown": true}, "moved_from": null},
            {"path": "name", "before": {"value": "rex"}, "after": {"value": "max"}, "moved_from": null},
            {"path": "pin", "before": {"sensitive": true}, "after": {"sensitive": true}, "moved_from": null},
        ])
    );
}
