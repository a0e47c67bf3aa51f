//! Adopting Services beside the other resources of a project.

use k8s_tfstate::service::{Allocated, adopt_beside};
use k8s_tfstate::statefile::StateFile;
use serde_json::json;

use crate::support::{data, lines, parse};

#[test]
fn a_service_of_a_helm_release_in_the_state_is_left_out() {
    let installed = |name, namespace| {
        let release = json!({"meta.helm.sh/release-name": "chart", "meta.helm.sh/release-namespace": namespace});
        parse(json!({"metadata": {"name": name, "annotations": release}}))
    };
    let text = data("kinds/mixed.tfstate");
    let live = [installed("held", "mixed"), installed("free", "elsewhere")];
    let adoption =
        adopt_beside(&StateFile::parse(&text).unwrap(), &live, Allocated::Omit, "new").unwrap();
    assert_eq!(
        lines(&adoption.notes),
        "kubernetes_service_v1.held: left out, because helm_release.chart installed default/held"
    );
    assert!(adoption.configuration.contains("free") && !adoption.configuration.contains("held"));
}
