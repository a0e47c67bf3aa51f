use insta::assert_snapshot;
use k8s_openapi::api::core::v1::Pod;
use k8s_tfstate::object::tree::{from_tree, to_tree};
use serde_json::{Value as Json, json};

use crate::support::lines;

#[test]
fn any_json_goes_to_a_tree_and_back() {
    let json = json!({"b": [1, -2, 0.1, u64::MAX, null, true], "a": {"": "text"}, "c": {}});
    assert_eq!(from_tree::<Json>(&to_tree(&json).unwrap()).unwrap(), json);
}

#[test]
fn errors_have_the_path_and_never_the_value() {
    let errors = [
        json!({"kind": "hush"}),
        json!({"metadata": {"creationTimestamp": "hush"}}),
        json!({"metadata": {"labels": {"a": 1}}}),
        json!({"spec": {"containers": "hush"}}),
        json!({"spec": {"containers": ["hush"]}}),
        json!({"spec": {"priority": 1.5}}),
    ];
    assert_snapshot!(lines(errors.map(|pod| from_tree::<Pod>(&to_tree(&pod).unwrap()).unwrap_err())), @"
    expected Pod
    metadata.creationTimestamp: expected a time such as 2026-01-15T10:30:00Z
    metadata.labels.a: expected a string, found a number; put it in quotes
    spec.containers: expected a list, found a string
    spec.containers[0]: expected an object, found a string
    spec.priority: the number is too large or not whole
    ");
}
