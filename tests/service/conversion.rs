use insta::assert_snapshot;
use k8s_tfstate::codec::flatmap::{self, SetHash};
use k8s_tfstate::codec::{json as cty, msgpack};
use k8s_tfstate::schema::{Attribute, Mode, ProviderSchemas};
use k8s_tfstate::service::{self, Id, Readiness, Shape, expand, flatten, normalize};
use k8s_tfstate::{ErrorKind, Step, Value, strategies};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::support::{data, flat, json, lines, parse, recorded, seeded, state};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_round_trip_normalizes(service in strategies::service()) {
        let (state, normal) = (flatten(&service), normalize(&service));
        prop_assert_eq!(&expand(&state)?, &normal);
        prop_assert_eq!(&flatten(&normal), &state);
        prop_assert_eq!(normalize(&normal), normal);
    }

    #[test]
    fn each_part_makes_the_trip_alone(service in strategies::service()) {
        let normal = normalize(&service);
        let (metadata, spec, status) = (service::metadata_mapping(), service::spec_mapping(), service::status_mapping());
        prop_assert_eq!(metadata.expand(&metadata.flatten(&service.metadata))?, normal.metadata);
        prop_assert_eq!(service.spec.map(|part| spec.expand(&spec.flatten(&part))).transpose()?, normal.spec);
        prop_assert_eq!(service.status.map(|part| status.expand(&status.flatten(&part))).transpose()?, normal.status);
    }

    #[test]
    fn a_service_survives_each_codec(service in strategies::service()) {
        let state = flatten(&service);
        prop_assert_eq!(&cty::decode(state.schema(), cty::encode(&state)?)?, &state);
        prop_assert_eq!(&msgpack::decode(state.schema(), &msgpack::encode(&state))?, &state);
        match flatmap::encode(&state, SetHash::Default) {
            Ok(flat) => prop_assert_eq!(flatmap::decode(state.schema(), &flat)?, state),
            Err(error) => prop_assert!(error.path().to_string().ends_with(r#"["%"]"#), "{}", error),
        }
    }

    #[test]
    fn a_projection_reports_exactly_what_it_loses(service in strategies::service(), shape in prop::sample::select(&Shape::ALL[..])) {
        let state = flatten(&service);
        let projected = shape.convert(&state)?;
        let back = Shape::Complete.convert(&projected.state)?.state;
        prop_assert_eq!(expand(&projected.state)?, expand(&back)?);
        for (path, leaf) in state.leaves().filter(|(_, leaf)| !leaf.is_null() && leaf.as_slice().is_none()) {
            let reported = projected.changes.iter().any(|change| path.starts_with(&change.path));
            prop_assert!(reported || *back.get_strict(&path)? == *leaf, "{} is lost silently", path);
        }
        for change in &projected.changes {
            prop_assert_ne!(back.get_strict(&change.path).ok(), state.get_strict(&change.path).ok());
        }
    }
}

#[test]
fn both_ways_to_hashicorps_shape_give_one_state() {
    for service in recorded("provider-3.1.0") {
        let converted = Shape::Hashicorp.convert(&flatten(&service)).unwrap();
        let direct = k8s_tfstate::hashicorp::flatten(&service).unwrap();
        assert_eq!(converted.state, direct.state);
        let by_catalogue = k8s_tfstate::hashicorp::expand(&direct.state).unwrap().object;
        assert_eq!(expand(&direct.state).unwrap(), normalize(&by_catalogue));
    }
}

/// The laws would hold even if two fields were swapped both ways, so this checks each against
/// k8s-openapi's own JSON. It also shows that the strategy reaches every attribute.
#[test]
fn every_attribute_holds_the_field_that_it_names() {
    let mut unseen = crate::reference::attributes(Shape::Complete.schema());
    unseen.retain(|(path, attribute)| {
        attribute.nested().is_none() && service::to_api_path(path).is_ok()
    });
    let mut runner = TestRunner::new(seeded());
    for _ in 0..100 {
        let service = normalize(&strategies::service().new_tree(&mut runner).unwrap().current());
        let api = cty::decode_plain(json!(service).to_string()).unwrap();
        for (path, leaf) in flatten(&service)
            .leaves()
            .filter(|(_, leaf)| !leaf.is_null() && leaf.as_slice().is_none())
        {
            let Ok(field) = service::to_api_path(&path) else { continue };
            let found = field.steps().iter().try_fold(&api, |value, step| match step {
                Step::Name(name) => value.get(name),
                Step::Index(index) => value.as_slice()?.get(*index),
                _ => None,
            });
            // The API writes a numeric target port as a number, and times in whole seconds.
            let text =
                |value: &Value| value.to_string().replace('"', "").replace(".123456789Z", "Z");
            assert_eq!(found.map(text), Some(text(leaf)), "{path}");
            unseen.retain(|(unseen, _)| {
                !path
                    .to_string()
                    .replace(|c: char| c.is_ascii_digit(), "0")
                    .starts_with(&unseen.to_string().replace('*', "0"))
            });
        }
    }
    assert_eq!(lines(unseen.iter().map(|(path, _)| path)), "");
}

#[test]
fn recorded_services_flatten_to_what_the_provider_stored() {
    let services = recorded("provider-3.1.0");
    for (file, shape, count) in
        [("resource", Shape::Hashicorp, 60), ("data", Shape::HashicorpData, 54)]
    {
        let stored = json(&data(&format!("provider-3.1.0/{file}.tfstate")));
        let resources = stored["resources"].as_array().unwrap();
        assert_eq!(resources.len(), count);
        for resource in resources {
            let instance = &resource["instances"][0];
            let service = services
                .iter()
                .find(|service| service.metadata.name.as_deref() == resource["name"].as_str())
                .unwrap();
            let ours = shape.convert(&flatten(service)).unwrap().state;
            assert_eq!(json(&cty::encode(&ours).unwrap()), instance["attributes"]);
            if shape == Shape::Hashicorp {
                assert_eq!(json!(Id::of(service).unwrap().to_identity()), instance["identity"]);
            }
        }
    }
}

#[test]
fn hashicorp_schemas_equal_the_recorded_ones() {
    fn outline(attribute: &Attribute) -> String {
        let nested = attribute.nested().filter(|_| attribute.is_block()).map(|nested| {
            (
                nested.nesting,
                nested.min_items,
                nested.max_items,
                nested.block.attributes().iter().map(outline).collect::<Vec<_>>(),
            )
        });
        let flags =
            (attribute.usage, attribute.sensitive, attribute.write_only, attribute.deprecated);
        format!("{} {} {flags:?} {nested:?}", attribute.name(), attribute.ty())
    }
    let schemas = ProviderSchemas::parse(&data("schemas/kubernetes-3.1.0.json")).unwrap();
    for (mode, shape) in [(Mode::Managed, Shape::Hashicorp), (Mode::Data, Shape::HashicorpData)] {
        let [ours, theirs] =
            [shape.schema(), schemas.get("kubernetes", mode, service::TYPE_NAME).unwrap()];
        assert_eq!(ours.version(), theirs.version());
        assert_eq!(
            lines(ours.block().attributes().iter().map(outline)),
            lines(theirs.block().attributes().iter().map(outline))
        );
    }
}

#[test]
fn each_type_reads_like_terraform_state_show() {
    let ports = json!([{"name": "http", "port": 80, "targetPort": "web"}, {"name": "dns", "port": 53, "protocol": "UDP"}]);
    let ready = json!({"ingress": [{"ip": "192.0.2.7", "ipMode": "VIP", "ports": [{"port": 80, "protocol": "TCP"}]}]});
    for (name, spec, load_balancer) in [
        (
            "cluster_ip",
            json!({"clusterIP": "10.96.0.7", "selector": {"app": "web"}, "ports": ports}),
            json!({}),
        ),
        ("headless", json!({"clusterIP": "None"}), json!({})),
        (
            "node_port",
            json!({"type": "NodePort", "sessionAffinity": "ClientIP", "ports": [{"port": 80, "nodePort": 30080}]}),
            json!({}),
        ),
        (
            "external_name",
            json!({"type": "ExternalName", "externalName": "db.example.test"}),
            json!({}),
        ),
        (
            "pending_load_balancer",
            json!({"type": "LoadBalancer", "ports": [{"port": 80}]}),
            json!({}),
        ),
        ("ready_load_balancer", json!({"type": "LoadBalancer", "ports": [{"port": 80}]}), ready),
    ] {
        let mut service =
            service::with_defaults(&parse(json!({"metadata": {"name": "web"}, "spec": spec})));
        service.status = serde_json::from_value(json!({"loadBalancer": load_balancer})).unwrap();
        assert_snapshot!(name, flatten(&service));
    }
}

#[test]
fn the_loss_report_names_what_hashicorp_cannot_hold() {
    let state = flat(json!({
        "metadata": {"generateName": "web-", "labels": {"kubernetes.io/x": "1", "app": "web"}},
        "spec": {"trafficDistribution": "PreferClose", "loadBalancerClass": "example.com/lb"},
        "status": {
            "conditions": [{"type": "Ready", "lastTransitionTime": "2026-01-15T10:30:00Z"}],
            "loadBalancer": {"ingress": [{"ip": "192.0.2.7", "ipMode": "VIP", "ports": [{"port": 80}]}]},
        },
    }));
    assert_snapshot!(lines(Shape::Hashicorp.convert(&state).unwrap().changes), @r#"
    dropped metadata[0].labels["kubernetes.io/x"]: the hashicorp shape does not hold it
    dropped spec[0].load_balancer_class: the hashicorp shape does not hold it
    dropped spec[0].traffic_distribution: the hashicorp shape does not hold it
    dropped status[0].conditions: the hashicorp shape does not hold it
    dropped status[0].load_balancer[0].ingress[0].ports: the hashicorp shape does not hold it
    "#);
    for shape in Shape::ALL {
        let converted = shape.convert(&state).unwrap().state;
        assert_eq!(converted.get_str("status.load_balancer.ingress[0].ip_mode"), Ok(Some("VIP")));
    }
}

#[test]
fn hashicorp_fillers_do_not_reach_the_service() {
    let service = parse(
        json!({"metadata": {"name": "web"}, "spec": {"type": "ClusterIP", "ports": [{"port": 80}]}}),
    );
    let theirs = Shape::Hashicorp.convert(&flatten(&service)).unwrap().state;
    assert_eq!(theirs.get_bool("spec.allocate_load_balancer_node_ports"), Ok(Some(true)));
    assert_eq!(theirs.get_str("spec.port[0].app_protocol"), Ok(Some("")));
    assert_eq!(expand(&theirs).unwrap(), service);
}

#[test]
fn expand_refuses_by_path() {
    let mut unknown = state(json!({"metadata": {}, "spec": {"selector": {}}}));
    unknown.set("spec.selector.app", Value::UNKNOWN).unwrap();
    let with_port =
        |port| state(json!({"metadata": {}, "spec": {"port": [{"port": 80}, {"port": port}]}}));
    let states = [
        unknown,
        with_port(json!(2_147_483_648_u64)),
        with_port(json!(80.5)),
        with_port(json!(null)),
        state(json!({"metadata": {}, "spec": [{}, {}]})),
        state(json!({"metadata": {"creation_timestamp": "yesterday"}})),
        state(json!({})),
    ];
    let errors = states.map(|state| expand(&state).unwrap_err());
    assert_eq!([errors[0].kind(), errors[1].kind()], [ErrorKind::Unknown, ErrorKind::OutOfRange]);
    assert_snapshot!(lines(errors), @"
    spec[0].selector.app: the value is not known until apply; `expand_partial` reads past it
    spec[0].port[1].port: expected a whole number from -2147483648 to 2147483647
    spec[0].port[1].port: expected a whole number from -2147483648 to 2147483647
    spec[0].port[1].port: expected a number, found null
    spec: expected one item, found 2
    metadata[0].creation_timestamp: expected a time such as 2026-01-15T10:30:00Z
    metadata: expected one item, found 0
    ");
}

#[test]
fn readiness_has_four_answers() {
    let of = |kind: &str, status| {
        let service = parse(json!({"spec": {"type": kind}, "status": status}));
        for shape in Shape::ALL {
            assert_eq!(
                Readiness::of_state(&shape.convert(&flatten(&service)).unwrap().state),
                Ok(Readiness::of(&service))
            );
        }
        Readiness::of(&service)
    };
    assert_eq!(of("ClusterIP", json!({"loadBalancer": {}})), Readiness::NotApplicable);
    assert_eq!(of("LoadBalancer", json!(null)), Readiness::NotRead);
    assert_eq!(of("LoadBalancer", json!({"loadBalancer": {}})), Readiness::Pending);
    assert_eq!(of("LoadBalancer", json!({"loadBalancer": {"ingress": [{}]}})), Readiness::Pending);
    let ready = of(
        "LoadBalancer",
        json!({"loadBalancer": {"ingress": [{"ip": "192.0.2.7", "ipMode": "Proxy"}]}}),
    );
    assert_eq!(
        json!(ready),
        json!({"Ready": [{"ip": "192.0.2.7", "hostname": null, "ip_mode": "Proxy"}]})
    );
}

#[test]
fn ids_have_two_plain_parts() {
    assert_eq!(
        flat(json!({"metadata": {"name": "web", "namespace": "shop"}})).get_str("id"),
        Ok(Some("shop/web"))
    );
    assert_eq!(flat(json!({"metadata": {"name": "web"}})).get_str("id"), Ok(None));
    for id in ["web", "/web", "shop/", "a/b/c", "shop/..", "shop/web?watch"] {
        assert!(id.parse::<Id>().is_err(), "{id}");
    }
}

#[test]
fn what_kubectl_applied_stays_pinned_without_managed_fields() {
    let spec = |second: Option<i32>| {
        let ports = json!([
            {"name": "a", "port": 53, "protocol": "UDP", "nodePort": 30080},
            {"name": "b", "port": 53, "nodePort": second},
        ]);
        json!({"type": "NodePort", "clusterIP": "10.96.0.53", "ports": ports})
    };
    let applied = json!({"spec": spec(None)}).to_string();
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": applied});
    let live = parse(
        json!({"metadata": {"name": "dns", "annotations": annotations}, "spec": spec(Some(31999))}),
    );

    let adopted = service::Adopted::new(&live, "dns", service::Allocated::Omit).unwrap();
    let has = |text| adopted.resource.contains(text);
    assert!(has("10.96.0.53") && has("30080"), "{}", adopted.resource);
    assert!(!has("31999") && !has("last-applied"), "{}", adopted.resource);
    assert!(lines(adopted.notes).contains("dropped spec[0].port[1].node_port"));

    let clean = service::clean_manifest(&flatten(&live), service::Allocated::Omit).unwrap();
    assert_eq!(clean.spec, parse(json!({"spec": spec(None)})).spec);
}

#[test]
fn what_the_server_copies_from_a_marked_value_is_withheld_in_every_shape() {
    let mut state = flatten(&parse(json!({"spec": {
        "clusterIP": "10.9.8.7", "clusterIPs": ["10.9.8.7"], "ports": [{"port": 47777, "targetPort": 47777}]
    }})));
    state.mark_sensitive("spec.cluster_ip").unwrap();
    state.mark_sensitive("spec.port[0].port").unwrap();
    for shape in Shape::ALL {
        let shown = shape.convert(&state).unwrap().state.to_string();
        assert!(!shown.contains("47777") && !shown.contains("10.9.8.7"), "{shape}: {shown}");
    }
}
