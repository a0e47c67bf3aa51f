use std::collections::BTreeSet;

use insta::assert_snapshot;
use k8s_openapi::api::core::v1::Secret;
use k8s_tfstate::hashicorp::{self, ResourceType, expand_tree, flatten, read_state};
use k8s_tfstate::object::tree::to_tree;
use k8s_tfstate::schema::Mode;
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{ErrorKind, Path, Schema, State, Step, Value};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::objects::{object, readable_types};
use crate::support::{data, json, lines, seeded};

/// Each recorded state, with its live object.
fn recorded(name: &str) -> Vec<(State, Json)> {
    let text = data(&format!("kinds/{name}.tfstate"));
    let file = StateFile::parse(&text).unwrap();
    let states = file.instances().map(|instance| read_state(instance).unwrap().unwrap().state);
    let live = json(&data(&format!("kinds/{name}.json")))["items"].take();
    states.zip(live.as_array().unwrap().clone()).collect()
}

fn at<'j>(json: &'j Json, path: &Path) -> &'j Json {
    path.steps().iter().fold(json, |json, step| match step {
        Step::Name(name) => &json[name.as_str()],
        Step::Index(index) => &json[*index],
        other => panic!("{other:?}"),
    })
}

/// The paths of the values in `from`, other than zeros, that `to` does not have.
fn missing(from: &Json, to: &Json, path: Path) -> Vec<Path> {
    match from {
        Json::Object(fields) => fields
            .iter()
            .flat_map(|(name, it)| missing(it, &to[name], path.join(&**name)))
            .collect(),
        Json::Array(items) => {
            items.iter().enumerate().flat_map(|(i, it)| missing(it, &to[i], path.join(i))).collect()
        }
        _ if from == to || [json!(null), json!(0), json!(""), json!(false)].contains(from) => {
            vec![]
        }
        _ => vec![path],
    }
}

/// The report covers whatever does not return, and nothing else. A dropped item moves later ones.
fn assert_exact_report(of: &ResourceType, object: &Json) {
    let flattened = of.flatten(&to_tree(object).unwrap()).unwrap();
    let back = json!(expand_tree(&flattened.state).unwrap().object);
    let covers = |reported: &Path, lost: &Path| match reported.steps() {
        [list @ .., Step::Index(_)] => lost.steps().starts_with(list),
        _ => lost.starts_with(reported),
    };
    // The type of a claim template follows from its place, and a typed object has it again.
    let is_implied = |path: &Path| {
        [".apiVersion", ".kind"]
            .iter()
            .any(|end| path.to_string() == format!("spec.volumeClaimTemplates[0]{end}"))
    };
    for lost in missing(object, &back, Path::root()).into_iter().filter(|it| !is_implied(it)) {
        assert!(flattened.changes.iter().any(|it| covers(&it.path, &lost)), "{of:?}: {lost}");
    }
    for change in &flattened.changes {
        let path = match change.path.steps() {
            [list @ .., Step::Index(_)] => list.into(),
            _ => change.path.clone(),
        };
        assert_ne!(at(object, &path), at(&back, &path), "{of:?}: {change}");
    }
}

#[test]
fn live_objects_flatten_to_their_imported_state() {
    let recorded = recorded("imported");
    assert_eq!(recorded.len(), 60);
    for (state, live) in recorded {
        assert_eq!(flatten(&live).unwrap().state.value(), state.value());
        if expand_tree(&state).is_ok() {
            assert_exact_report(ResourceType::of(&state).unwrap(), &live);
        }
    }
}

#[test]
fn applied_states_expand_to_nothing_that_their_live_objects_lack() {
    let mut lost = Vec::new();
    let mut invented = BTreeSet::new();
    for (state, live) in recorded("applied") {
        let expanded = match expand_tree(&state) {
            Ok(expanded) => expanded,
            Err(error) => {
                lost.push(format!("{error:?}"));
                continue;
            }
        };
        // Flattening both takes out what the provider hides, and the order of sets.
        let mut object = json!(expanded.object);
        object["metadata"] = live["metadata"].clone();
        assert_eq!(flatten(&object).unwrap().state, flatten(&live).unwrap().state);
        invented.extend(missing(
            &json!(expanded.object)["metadata"],
            &live["metadata"],
            Path::root(),
        ));
    }
    assert_eq!(invented, BTreeSet::new());
    assert_eq!(lost, ["data: the provider stored U+FFFD for bytes that are not UTF-8 (Lost)"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, max_shrink_iters: 0, ..seeded() })]

    #[test]
    fn every_type_round_trips_and_reports_exactly_what_does_not(mut dice in 1u64..) {
        let mut choose = || {
            dice = dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            [None, None, Some(true), Some(true), Some(false)][(dice >> 33) as usize % 5]
        };
        for of in readable_types() {
            let object = object(of, &mut choose);
            assert_exact_report(of, &object);

            let state = of.flatten(&to_tree(&object)?)?.state;
            prop_assert_eq!(&State::new(of.schema(), state.value().clone())?, &state);
            let again = of.flatten(&expand_tree(&state)?.object)?;
            let difference = k8s_tfstate::plan::diff(&state, &again.state);
            prop_assert!(again.state == state, "{:?}: {:?}", of, difference);
        }
    }
}

fn pod(spec: Json) -> Json {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec})
}

#[test]
fn a_false_that_tightens_security_is_kept_and_named() {
    let context = json!({"allowPrivilegeEscalation": false});
    let containers =
        json!([{"securityContext": context}, {"securityContext": {"privileged": true}}]);
    let expanded =
        expand_tree(&flatten(&pod(json!({"containers": containers}))).unwrap().state).unwrap();
    let containers = &json!(expanded.object)["spec"]["containers"];
    assert_eq!(containers[0]["securityContext"]["allowPrivilegeEscalation"], false);
    assert_eq!(containers[1]["securityContext"]["allowPrivilegeEscalation"], Json::Null);
    assert_snapshot!(lines(expanded.ambiguous), @"
    spec.automountServiceAccountToken
    spec.containers[0].securityContext.allowPrivilegeEscalation
    spec.containers[0].securityContext.runAsNonRoot
    spec.containers[1].securityContext.runAsNonRoot
    spec.enableServiceLinks
    ");
}

#[test]
fn a_volume_without_its_source_is_lost() {
    let flattened =
        flatten(&pod(json!({"volumes": [{"name": "a", "image": {"reference": "r"}}]}))).unwrap();
    assert_eq!(
        lines(flattened.changes),
        "dropped spec.volumes[0].image: the provider has no attribute for it"
    );
    let error = expand_tree(&flattened.state).unwrap_err();
    assert_eq!(
        (error.kind(), error.path().to_string()),
        (ErrorKind::Lost, "spec.volumes[0]".into())
    );
}

#[test]
fn a_hook_or_variable_without_its_choice_is_lost() {
    let containers = [
        json!({"lifecycle": {"preStop": {"sleep": {"seconds": 5}}}}),
        json!({"env": [{"name": "A", "valueFrom": {"fileKeyRef": {"key": "a"}}}]}),
    ];
    let errors = containers.map(|container| {
        let state = flatten(&pod(json!({"containers": [container]}))).unwrap().state;
        format!("{:?}", expand_tree(&state).unwrap_err())
    });
    assert_snapshot!(lines(errors), @"
    spec.containers[0].lifecycle.preStop: the hook has no handler, because the provider does not store the one that it had (Lost)
    spec.containers[0].env[0].valueFrom: the variable has no source, because the provider does not store the one that it had (Lost)
    ");
}

#[test]
fn a_mark_covers_its_value_after_an_unknown_item_is_left_out() {
    let containers = json!([{"name": "a", "args": ["later", "hush"]}]);
    let mut state = flatten(&pod(json!({"containers": containers}))).unwrap().state;
    state.set("spec.container[0].args[0]", Value::UNKNOWN).unwrap();
    state.mark_sensitive("spec.container[0].args[1]").unwrap();
    let expanded = expand_tree(&state).unwrap();
    assert_eq!(lines(&expanded.sensitive), "spec.containers[0].args");
    assert!(!format!("{expanded:?}").contains("hush"));
}

#[test]
fn an_unknown_projected_source_is_listed_beside_a_known_one() {
    let volume = json!({"name": "v", "projected": {"sources": [{"secret": {"name": "s"}}]}});
    let mut state = flatten(&pod(json!({"volumes": [volume]}))).unwrap().state;
    state.set("spec.volume[0].projected.sources[0].config_map", Value::UNKNOWN).unwrap();
    assert_eq!(lines(expand_tree(&state).unwrap().unknown), "spec.volumes[0].projected.sources");
}

#[test]
fn unknowns_and_marks_get_the_apis_paths() {
    let mut state =
        flatten(&pod(json!({"containers": [{"name": "a", "args": ["hush"]}]}))).unwrap().state;
    state.set("spec.container[0].image", Value::UNKNOWN).unwrap();
    state.mark_sensitive("spec.container[0].args").unwrap();
    let expanded = expand_tree(&state).unwrap();
    assert_eq!(lines(&expanded.unknown), "spec.containers[0].image");
    assert_eq!(lines(&expanded.sensitive), "spec.containers[0].args");
    assert!(!format!("{expanded:?}").contains("hush"));
}

#[test]
fn a_refresh_keeps_what_the_prior_state_has() {
    let live = json!({"apiVersion": "v1", "kind": "Secret", "data": {"raw": "/w==", "text": "aHVzaA=="},
        "metadata": {"name": "s", "labels": {"kubernetes.io/mine": "1", "kubernetes.io/theirs": "2"}}});
    let mut prior = flatten(&live).unwrap().state;
    prior.set("binary_data", Value::map([("raw", "")])).unwrap();
    prior.set("metadata.labels", Value::map([("kubernetes.io/mine", "0")])).unwrap();
    let of = ResourceType::of(&prior).unwrap();
    let mut state = of.refresh(&prior, &to_tree(&live).unwrap()).unwrap();

    let secret = hashicorp::expand::<Secret>(&state).unwrap();
    assert_eq!(json!(secret.object.data), live["data"]);
    assert_eq!(json!(secret.object.metadata.labels), json!({"kubernetes.io/mine": "1"}));
    assert_eq!(lines(&secret.sensitive), "data");

    state.set("data_wo_revision", 1).unwrap();
    assert_eq!(expand_tree(&state).unwrap_err().kind(), ErrorKind::Lost);
}

#[test]
fn a_cpu_target_is_a_number_in_the_older_autoscalers() {
    let metrics = json!([{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 70}}}]);
    let live = json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "spec": {"metrics": metrics}});
    let [_, either] = ["_v1", ""].map(|version| {
        let name = format!("kubernetes_horizontal_pod_autoscaler{version}");
        let of = ResourceType::find(Mode::Managed, &name).unwrap();
        let state = of.flatten(&to_tree(&live).unwrap()).unwrap().state;
        assert_eq!(state.get_i64("spec.target_cpu_utilization_percentage"), Ok(Some(70)));
        state
    });
    assert_eq!(json!(expand_tree(&either).unwrap().object)["spec"]["metrics"], metrics);

    // As if it were read with the schema that `terraform providers schema` prints.
    let from_elsewhere = Schema::new(0, either.schema().block().clone());
    let either = State::new(&from_elsewhere, either.value().clone()).unwrap();
    assert_eq!(json!(expand_tree(&either).unwrap().object)["spec"]["metrics"], metrics);
}
