use insta::assert_snapshot;
use k8s_tfstate::schema::{Mode, ProviderSchemas};
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::strategies::{self, Domain};
use k8s_tfstate::{ErrorKind, Path, Spelling, State, Step, Value};
use proptest::prelude::*;
use serde_json::json;

use crate::states;
use crate::support::{data, flat, lines, seeded, state};

const EXACT: [Spelling; 3] = [Spelling::Terraform, Spelling::Dotted, Spelling::Bracketed];

fn pending() -> State {
    flat(json!({
        "metadata": {"name": "web", "labels": {"app": "a", "app.kubernetes.io/name": "b", "007": "c"}},
        "spec": {"externalIPs": ["192.0.2.1"], "ports": [{"port": 80}]},
        "status": {"loadBalancer": {}},
    }))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn printing_then_parsing_is_the_identity(path in strategies::path()) {
        for spelling in EXACT {
            prop_assert_eq!(&path.spell(spelling).parse::<Path>()?, &path);
        }
    }

    #[test]
    fn any_text_parses_or_is_refused(text in r#"[a-b0-1.\[\]*#%"\\u$\{ é-]{0,12}|.*"#) {
        match text.parse::<Path>() {
            Ok(path) => prop_assert_eq!(path.to_string().parse::<Path>()?, path),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Syntax),
        }
    }

    #[test]
    fn every_leaf_is_found_in_every_spelling([state] in states(Domain::Msgpack)) {
        for (path, leaf) in state.leaves() {
            prop_assert_eq!(&state.resolve(&path)?, &path);
            for spelling in EXACT {
                prop_assert_eq!(&*state.get_strict(path.spell(spelling))?, leaf);
                prop_assert_eq!(&*state.get(path.spell(spelling))?, leaf);
            }
        }
    }

    #[test]
    fn every_leaf_of_a_service_is_found_without_quotes_or_single_indexes(service in strategies::service()) {
        let state = service::flatten(&service);
        for (path, leaf) in state.leaves() {
            let single = ["metadata", "spec", "status", "load_balancer", "session_affinity_config", "client_ip"];
            let short = single.iter().fold(path.spell(Spelling::Flat), |text, name| text.replacen(&format!("{name}.0."), &format!("{name}."), 1));
            prop_assert_eq!(&*state.get(path.spell(Spelling::Flat))?, leaf);
            prop_assert_eq!(state.resolve(short)?, path);
        }
    }

    #[test]
    fn get_after_set_gives_what_was_set(source in strategies::service(), target in strategies::service()) {
        let (source, mut target) = (service::flatten(&source), service::flatten(&target));
        for (path, leaf) in source.leaves().filter(|(path, _)| !path.steps().iter().any(|step| matches!(step, Step::Member(_)))) {
            let before = target.clone();
            match target.set(&path, leaf.clone()) {
                Ok(()) => prop_assert_eq!(&*target.get(&path)?, leaf),
                Err(error) => prop_assert_eq!((error.message(), &target), ("the attribute is required", &before)),
            }
        }
        prop_assert_eq!(State::new(target.schema(), target.value().clone())?, target);
    }
}

#[test]
fn spellings_meet_at_one_value() {
    let state = pending();
    for (paths, expected) in [
        (
            r#"metadata.name metadata.0.name metadata[0]["name"] metadata["0"].name metadata.*.name[0]"#,
            json!("web"),
        ),
        (
            r#"metadata.labels.app.kubernetes.io/name metadata.labels."app.kubernetes.io/name""#,
            json!("b"),
        ),
        ("metadata.labels.007", json!("c")),
        ("spec.port[*].port spec.port.*.port spec[0].port[*][\"port\"]", json!([80])),
        ("spec.port.# spec.# spec.external_ips.#", json!(1)),
        ("metadata.labels.%", json!(3)),
        ("status.load_balancer.ingress[*].ip", json!([])),
    ] {
        paths
            .split(' ')
            .for_each(|path| assert_eq!(json!(state.get(path).unwrap()), expected, "{path}"));
    }
}

#[test]
fn errors_show_the_failing_step_and_the_fix() {
    let state = pending();
    let paths = "spec.port.port spec.slector spec.clusterIP spec.ports[0].port load_balancer_ingress.0.ip metadata.self_link \
        status.load_balancer.ingress[0].ip status.load_balancer.ingress[*].ipp spec.port[3] spec.external_ips[0] metadata.labels.ap \
        spec.selector.app metadata.name.x metadata.labels.# spec[0][0].type status.load_balancer.nothing spec.port[-1] spec.port.http.port spec.ports[0].nodePort spec..type spec[x] a[\"b";
    let mut errors: Vec<_> = paths
        .split(' ')
        .map(|path| format!("{path}\n  {}", state.get(path).unwrap_err()))
        .collect();
    errors.push(state.get_strict("spec.type").unwrap_err().to_string());
    errors.push(state.get_i64("metadata.name").unwrap_err().to_string());
    assert_snapshot!(lines(errors));
}

#[test]
fn a_block_with_too_many_items_is_not_guessed_at() {
    let state = state(json!({"spec": [{"type": "A"}, {"type": "B"}]}));
    assert_snapshot!(state.get("spec.type").unwrap_err(), @"spec: expected one item, found 2; choose one, as in `spec[0].type`");
    assert_eq!(state.get_str("spec[1].type"), Ok(Some("B")));
}

#[test]
fn below_an_unknown_is_unknown_unless_misspelt() {
    let mut state = pending();
    state.set("status", Value::UNKNOWN).unwrap();
    for path in [
        "status.load_balancer.ingress[5].ip",
        "status.load_balancer.ingress[*].ip",
        "status.conditions.#",
    ] {
        assert!(state.get(path).unwrap().is_unknown(), "{path}");
    }
    assert_eq!(
        state.get("status.load_balancer.ingres").unwrap_err().kind(),
        ErrorKind::NoSuchAttribute
    );
    assert_eq!(
        state.get_str("status.load_balancer.ingress[0].ip").unwrap_err().kind(),
        ErrorKind::Unknown
    );
}

#[test]
fn a_foreign_schema_decides_by_max_items() {
    let schemas = ProviderSchemas::parse(&data("schemas/google-7.33.0.json")).unwrap();
    let cluster =
        State::null(schemas.get("google", Mode::Managed, "google_container_cluster").unwrap());
    assert_eq!(
        cluster.resolve("ip_allocation_policy.stack_type").unwrap().to_string(),
        "ip_allocation_policy[0].stack_type"
    );
    assert!(cluster.resolve("node_pool.name").is_err());
}

#[test]
fn edits_keep_the_tree_true_to_its_schema() {
    let mut state = pending();
    let errors = [
        state.set("spec[1].type", "x"),
        state.set("spec.port[2].port", 1),
        state.set("spec.port[0].port", true),
        state.set("spec.port[*].port", 1),
        state.set("spec.session_affinity_config.client_ip.timeout_seconds", "soon"),
        state.remove("spec.port[0].port").map(drop),
        state.remove("metadata[0]").map(drop),
        state.remove("metadata.labels.absent").map(drop),
    ];
    assert_snapshot!(lines(errors.map(Result::unwrap_err)), @"
    spec: `spec` holds at most 1, not 2
    spec[0].port[2]: the next free index is 1
    spec[0].port[0].port: expected a number, found a bool
    spec[0].port[*].port: a splat, a count or a member of a set cannot be edited; set the whole collection
    spec[0].session_affinity_config[0].client_ip[0].timeout_seconds: expected a number, found other text
    spec[0].port[0].port: the attribute is required
    metadata: the attribute is required
    metadata[0].labels.absent: the map has no such key
    ");
    assert_eq!(state, pending());
}

#[test]
fn a_mark_follows_its_item() {
    let mut state = State::null(Shape::Complete.schema());
    (0..3).for_each(|i| state.set(format!("spec.port[{i}].port"), i).unwrap());
    state
        .mark_sensitive("spec.port[0].port")
        .and(state.mark_sensitive("spec.port[2].port"))
        .unwrap();
    state.remove("spec.port[0]").unwrap();
    assert_eq!(lines(state.sensitive_paths()), "spec[0].port[1].port");
}

#[test]
fn the_largest_index_is_an_index_in_every_spelling() {
    let path = Path::from_iter([usize::MAX]);
    EXACT
        .into_iter()
        .for_each(|spelling| assert_eq!(path.spell(spelling).parse(), Ok(path.clone())));
}
