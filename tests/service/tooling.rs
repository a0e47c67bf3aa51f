use insta::assert_snapshot;
use k8s_tfstate::codec::hcl;
use k8s_tfstate::plan::{check_result, diff};
use k8s_tfstate::service::{self, Allocated, Drift, Shape, drift, flatten};
use k8s_tfstate::{State, Value, strategies};
use proptest::prelude::*;
use serde_json::json;

use crate::old_state::{live, recorded_states, states};
use crate::support::{flat, lines, parse, recorded, seeded};

fn present(drift: Drift) -> service::Drifted {
    let Drift::Present(drifted) = drift else { panic!("{drift}") };
    drifted
}

#[test]
fn no_recorded_state_has_drifted() {
    for (folder, text, _) in recorded_states() {
        let services = recorded(folder);
        for state in states(&text) {
            let drift = drift(&state, live(&services, &state)).unwrap();
            assert!(!drift.has_drifted(), "{folder}: {drift}");
        }
    }
}

#[test]
fn one_edit_is_drift_at_exactly_its_path() {
    let mut edits = 0;
    for (folder, text, _) in recorded_states() {
        let services = recorded(folder);
        for stored in states(&text).into_iter().step_by(3) {
            let live = flatten(live(&services, &stored).unwrap());
            let identifying =
                ["id", "metadata[0].resource_version", "metadata[0].uid", "metadata[0].generation"];
            for (path, leaf) in stored
                .leaves()
                .filter(|(path, _)| !identifying.contains(&path.to_string().as_str()))
            {
                let new: Value = match (leaf, live.get(&path)) {
                    (_, Err(_)) => continue,
                    (Value::String(text), _) => format!("{text}x").into(),
                    (Value::Number(_), _) => (leaf.as_i64().unwrap() + 1).into(),
                    (Value::Bool(flag), _) => (!flag).into(),
                    _ => continue,
                };
                let mut edited = live.clone();
                // A set's member has no place to be edited in, and the provider's own flag is not live.
                if edited.set(&path, new).is_err() || service::to_api_path(&path).is_err() {
                    continue;
                }
                let drifted =
                    present(drift(&stored, Some(&service::expand(&edited).unwrap())).unwrap());
                let mut paths: Vec<_> = drifted
                    .changes
                    .differences()
                    .iter()
                    .map(|difference| &difference.path)
                    .collect();
                paths.dedup();
                assert!(paths == [&path], "{folder}, {path}: {paths:?}\n{stored}");
                edits += 1;
            }
        }
    }
    assert!(edits > 1000, "{edits}");
}

#[test]
fn what_the_state_cannot_hold_or_does_not_own_is_listed_apart() {
    let stored = Shape::Hashicorp
        .convert(&flat(json!({"metadata": {"uid": "1"}, "spec": {"externalIPs": ["192.0.2.1"]}})))
        .unwrap()
        .state;
    let mut live = parse(json!({
        "metadata": {"uid": "1", "resourceVersion": "9", "labels": {"theirs": "x"}},
        "spec": {"externalIPs": ["192.0.2.2", "192.0.2.1"], "trafficDistribution": "PreferClose"},
    }));
    let drifted = present(drift(&stored, Some(&live)).unwrap());
    assert_snapshot!(lines(drifted.changes.differences()), @r#"+ spec[0].external_ips.*[1] = "192.0.2.2""#);
    assert_eq!(
        (lines(drifted.not_stored), lines(drifted.foreign_keys)),
        ("spec[0].traffic_distribution".into(), "metadata[0].labels.theirs".into())
    );

    live.metadata.uid = Some("2".into());
    assert!(matches!(drift(&stored, Some(&live)), Ok(Drift::Recreated(_))));
    assert_eq!(drift(&stored, None), Ok(Drift::Gone));
}

#[test]
fn a_diff_reads_like_a_plan_and_knows_ports_by_identity() {
    let port = |name, port| json!({"name": name, "port": port});
    let before = flat(
        json!({"metadata": {"labels": {"a.b": "1", "gone": "x"}}, "spec": {"externalIPs": ["1.1.1.1", "2.2.2.2"], "ports": [port("a", 1), port("b", 2), port("c", 3)]}}),
    );
    let after = flat(
        json!({"metadata": {"labels": {"a.b": "2"}}, "spec": {"externalIPs": ["3.3.3.3", "2.2.2.2"], "ports": [port("c", 3), port("b", 22), port("d", 4)]}}),
    );
    assert_snapshot!(diff(&before, &after));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_diff_is_empty_exactly_when_the_trees_are_equal(service in strategies::service(), other in strategies::service()) {
        let mut reordered = service.clone();
        reordered.spec.iter_mut().flat_map(|spec| &mut spec.ports).for_each(|ports| ports.reverse());
        let before = flatten(&service);
        for after in [&service, &reordered, &other].map(flatten) {
            let diff = diff(&before, &after);
            prop_assert_eq!((diff.is_empty(), diff.to_string().is_empty()), (before == after, before == after));
        }
    }
}

#[test]
fn a_sensitive_value_is_shown_nowhere() {
    let with = |secret: &str| {
        parse(
            json!({"metadata": {"name": "web", "labels": {"token": secret}}, "spec": {"selector": {secret: secret}, "externalIPs": [secret]}}),
        )
    };
    let (mut stored, live) = (flatten(&with("hush one")), with("hush two"));
    for path in ["metadata.labels.token", "spec.selector", "spec.external_ips"] {
        stored.mark_sensitive(path).unwrap();
    }
    let theirs = Shape::Hashicorp.convert(&stored).unwrap();
    let refusal = json!({"message": "hush one is bad", "details": {"causes": [{"field": "metadata.labels", "message": "hush one"}, {"message": "hush one"}]}});
    let (other, drift): (State, _) = (flatten(&live), drift(&theirs.state, Some(&live)).unwrap());
    let shown = [
        format!("{stored} {stored:?} {} {theirs:?}", json!(stored)),
        format!("{drift} {drift:?}"),
        format!("{} {:?}", diff(&other, &stored), diff(&stored, &State::null(stored.schema()))),
        format!("{:?}", check_result(&stored, &other)),
        format!("{:?}", service::validate_config(&stored)),
        format!("{:?}", service::diagnose_any(&refusal, Some(&stored))),
        format!("{:?}", stored.get(r#"spec.selector["hush on"]"#).unwrap_err().message()),
        format!("{:?}", service::plan(&stored, &other).unwrap()),
    ];
    assert!(drift.has_drifted());
    shown.iter().for_each(|text| assert!(!text.contains("hush"), "{text}"));
    assert_eq!(service::expand(&theirs.state), Ok(with("hush one")));
}

#[test]
fn the_configuration_is_what_a_person_would_write() {
    let live = service::with_defaults(&parse(json!({
        "metadata": {"name": "web", "uid": "1", "labels": {"a.example.test/tier": "x", "for": "y", "007": "z"}, "annotations": {"t": "${a} 5%${1+1}"}},
        "spec": {"type": "NodePort", "clusterIP": "10.96.0.7", "externalIPs": ["192.0.2.1"], "sessionAffinity": "ClientIP",
            "ports": [{"name": "a", "port": 80, "nodePort": 30080}, {"name": "b", "port": 53, "protocol": "UDP", "targetPort": "dns"}]},
    })));
    let theirs = Shape::Hashicorp.convert(&flatten(&live)).unwrap().state;
    let write = |allocated| {
        hcl::resource(
            service::TYPE_NAME,
            "web",
            &service::configuration(&theirs, allocated).unwrap(),
        )
        .unwrap()
    };
    assert_snapshot!(write(Allocated::Omit));
    assert!(
        write(Allocated::Pin).contains("= 30080")
            && write(Allocated::Pin).contains("\"10.96.0.7\"")
    );
    assert_snapshot!(json!(service::clean_manifest(&theirs, Allocated::Omit).unwrap()), @r#"{"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"t":"${a} 5%${1+1}"},"labels":{"007":"z","a.example.test/tier":"x","for":"y"},"name":"web","namespace":"default"},"spec":{"externalIPs":["192.0.2.1"],"ports":[{"name":"a","port":80},{"name":"b","port":53,"protocol":"UDP","targetPort":"dns"}],"sessionAffinity":"ClientIP","type":"NodePort"}}"#);
}

#[test]
fn adoption_reports_what_the_provider_cannot_manage() {
    let named = |name: &str, spec| {
        parse(
            json!({"metadata": {"name": name, "namespace": "shop", "labels": {"kubernetes.io/x": "1"}}, "spec": spec}),
        )
    };
    let services = [
        named("a-b", json!({"trafficDistribution": "PreferClose"})),
        named("a-b", json!({})),
        named("c", json!({"loadBalancerIP": "any"})),
    ];
    let adoption = service::adopt(&services, Allocated::Omit, "lineage").unwrap();
    assert_snapshot!(lines(adoption.notes), @"
    kubernetes_service_v1.shop_a_b: dropped spec[0].traffic_distribution: the hashicorp shape does not hold it
    error: kubernetes_service_v1.shop_a_b_2: shop/a-b is listed twice
    error: kubernetes_service_v1.shop_c: spec[0].load_balancer_ip: the provider refuses this spelling of an address
    ");
    assert_snapshot!(adoption.configuration);
    assert_eq!(states(&adoption.state).len(), 1);
}

#[test]
fn a_sensitive_value_stays_masked_in_whichever_port_it_lands() {
    let port = |name, port, target| json!({"name": name, "port": port, "targetPort": target});
    let mut stored = flat(json!({"spec": {"ports": [port("a", 1, "x"), port("b", 2, "hush")]}}));
    stored.mark_sensitive("spec.port[1].target_port").unwrap();
    for ports in [json!([port("c", 3, "hush")]), json!([port("a", 1, "hush"), port("b", 2, "x")])] {
        let drift = drift(&stored, Some(&parse(json!({"spec": {"ports": ports}})))).unwrap();
        assert!(drift.has_drifted() && !format!("{drift} {drift:?}").contains("hush"), "{drift}");
    }
}

#[test]
fn finalizers_and_what_was_never_read_are_not_drift() {
    let stored = flat(json!({"spec": {"ports": [{"port": 80}]}}));
    let live = parse(
        json!({"metadata": {"uid": "1", "finalizers": ["example.com/x"]}, "spec": {"clusterIP": "10.96.0.7", "ports": [{"port": 80}]}}),
    );
    assert!(!drift(&stored, Some(&service::with_defaults(&live))).unwrap().has_drifted());

    let mut not_found = State::null(Shape::HashicorpData.schema());
    not_found.set("metadata.name", "web").unwrap();
    assert!(!drift(&not_found, None).unwrap().has_drifted());
}

#[test]
fn adoption_configures_the_authors_keys_and_names_those_of_others() {
    let service = parse(json!({"metadata": {
        "name": "web",
        "annotations": {"mine.kubernetes.io/a": "1", "theirs.kubernetes.io/b": "2", "example.com/theirs": "3"},
        "managedFields": [{"fieldsV1": {"f:metadata": {"f:annotations": {"f:mine.kubernetes.io/a": {}}}, "f:spec": {"f:type": {}}}}],
    }}));
    let adoption = service::adopt([&service], Allocated::Omit, "lineage").unwrap();
    assert!(
        adoption.configuration.contains("mine.kubernetes.io/a")
            && !adoption.configuration.contains("theirs.kubernetes.io")
    );
    assert_snapshot!(lines(adoption.notes), @r#"
    kubernetes_service_v1.web: metadata[0].annotations["example.com/theirs"] was written by another, but the provider would delete it if it were not configured
    kubernetes_service_v1.web: dropped metadata[0].annotations["theirs.kubernetes.io/b"]: the Service's author did not write it
    "#);
}

#[test]
fn a_wholly_sensitive_block_drifts_only_if_it_has_changed() {
    let mut stored = flat(
        json!({"metadata": {"name": "web", "resourceVersion": "1"}, "spec": {"externalName": "a"}}),
    );
    stored.mark_sensitive("metadata").and(stored.mark_sensitive("spec")).unwrap();
    let report = |name| {
        let live = json!({"metadata": {"name": "web", "resourceVersion": "2", "uid": "1"}, "spec": {"externalName": name}});
        drift(&stored, Some(&parse(live))).unwrap().to_string()
    };
    assert_eq!(report("a"), "no drift");
    assert_eq!(report("b"), "changed\n  ~ spec = (sensitive value) -> (sensitive value)");
}
