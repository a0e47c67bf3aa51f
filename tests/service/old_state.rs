use insta::assert_snapshot;
use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::codec::flatmap::{self, Flatmap, SetHash};
use k8s_tfstate::schema::{Mode, ProviderSchemas};
use k8s_tfstate::service::{self, Id, Shape, expand, read_instance, upgrade_file};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{State, strategies, tooling};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{GENERATIONS, data, json, lines, recorded, seeded};

/// Each recorded state, with its folder and how many Services it holds.
pub(crate) fn recorded_states() -> impl Iterator<Item = (&'static str, String, usize)> {
    let others = [
        ("provider-3.1.0", "resource.tfstate", 60),
        ("provider-3.1.0", "data.tfstate", 54),
        ("provider-3.1.0", "flatmap-0.11.tfstate", 60),
        ("manifest-3.1.0", "terraform.tfstate", 4),
        ("manifest-3.1.0", "show.json", 4),
    ];
    let all = GENERATIONS.map(|folder| (folder, "terraform.tfstate", 5)).into_iter().chain(others);
    all.map(|(folder, file, count)| (folder, data(&format!("{folder}/{file}")), count))
}

pub(crate) fn states(text: &str) -> Vec<State> {
    StateFile::parse(text)
        .unwrap()
        .instances()
        .filter_map(|instance| read_instance(instance).unwrap())
        .map(|read| read.state)
        .collect()
}

pub(crate) fn live<'s>(services: &'s [Service], state: &State) -> Option<&'s Service> {
    services.iter().find(|service| Id::of(service) == Id::of_state(state).ok())
}

fn upgraded(file: &Json) -> (Json, String) {
    let text = file.to_string();
    let mut file = StateFile::parse(&text).unwrap();
    let notes = upgrade_file(&mut file, &ProviderSchemas::default());
    (json(&file.to_json().unwrap()), lines(notes))
}

/// Upgraded, and then with every Service moved to `kubernetes_service_v1`.
fn moved(file: &Json) -> (Json, String) {
    let text = file.to_string();
    let mut file = StateFile::parse(&text).unwrap();
    let mut notes = upgrade_file(&mut file, &ProviderSchemas::default());
    notes.extend(tooling::migrate(&mut file).unwrap().notes);
    notes.extend(tooling::migrate_manifests(&mut file, |_| true).unwrap().notes);
    (json(&file.to_json().unwrap()), lines(notes))
}

fn addresses(file: &Json) -> String {
    lines(StateFile::parse(&file.to_string()).unwrap().instances().map(|it| it.address()))
}

fn resource(type_name: &str, name: &str, instance: Json) -> Json {
    json!({"mode": "managed", "type": type_name, "name": name, "provider": "provider[\"registry.terraform.io/hashicorp/kubernetes\"]", "instances": [instance]})
}

fn file(resources: Json) -> Json {
    json!({"version": 4, "serial": 1, "resources": resources})
}

#[test]
fn recorded_states_expand_to_their_live_services() {
    /// Whether `whole` has everything that `part` has.
    fn contains(whole: &Json, part: &Json) -> bool {
        match (whole, part) {
            (_, Json::Object(fields)) => {
                fields.iter().all(|(name, part)| contains(&whole[name], part))
            }
            (Json::Array(whole), Json::Array(part)) => {
                whole.len() == part.len()
                    && whole.iter().zip(part).all(|(whole, part)| contains(whole, part))
            }
            _ => whole == part,
        }
    }
    // Every provider version has stored these.
    let always = [
        "type",
        "clusterIP",
        "selector",
        "externalIPs",
        "externalName",
        "loadBalancerSourceRanges",
        "healthCheckNodePort",
        "sessionAffinity",
    ];
    for (folder, text, count) in recorded_states() {
        let (services, states) = (recorded(folder), states(&text));
        assert_eq!(states.len(), count);
        for state in states {
            let (mut stored, live) = (
                json!(expand(&state).unwrap()),
                json!(service::normalize(live(&services, &state).unwrap())),
            );
            stored["metadata"].as_object_mut().unwrap().remove("resourceVersion");
            assert!(contains(&live, &stored), "{folder}: {stored}\n{live}");
            assert!(
                always.iter().all(|field| stored["spec"][field] == live["spec"][field]),
                "{folder}: {stored}"
            );
        }
    }
}

#[test]
fn the_recorded_flatmaps_are_written_back_key_for_key() {
    let schemas = ProviderSchemas::parse(&data("schemas/kubernetes-1.13.3.json")).unwrap();
    let schema = schemas.get("kubernetes", Mode::Managed, "kubernetes_service").unwrap();
    let file = json(&data("provider-3.1.0/flatmap-0.11.tfstate"));
    for resource in file["modules"][0]["resources"].as_object().unwrap().values() {
        let recorded = &resource["primary"]["attributes"];
        let flat: Flatmap = recorded
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| (key, value.as_str().unwrap()))
            .collect();
        let state = flatmap::decode(schema, &flat).unwrap();
        assert_eq!(json!(flatmap::encode(&state, SetHash::BareString).unwrap()), *recorded);
    }
}

#[test]
fn upgrading_a_file_keeps_its_addresses_and_services_and_is_idempotent() {
    for (_, text, _) in recorded_states().filter(|(_, text, _)| !text.contains("format_version")) {
        let (once, _) = upgraded(&json(&text));
        let services = |text: &str| {
            states(text).iter().map(|state| expand(state).unwrap()).collect::<Vec<_>>()
        };
        assert_eq!(services(&once.to_string()), services(&text));
        assert_eq!(addresses(&once), addresses(&json(&text)));
        assert_eq!(services(&moved(&once).0.to_string()), services(&text));
        assert_eq!(upgraded(&once), (once, String::new()));
    }
}

#[test]
fn version_0_reaches_version_2_the_same_directly_or_by_way_of_1() {
    for (_, text, _) in recorded_states() {
        let file = StateFile::parse(&text).unwrap();
        for instance in file
            .instances()
            .filter(|instance| instance.address().to_string().starts_with("kubernetes_service"))
        {
            let halfway = Shape::Hashicorp.upgrade(instance.stored().unwrap()).unwrap().state;
            let direct = Shape::Complete.upgrade(instance.stored().unwrap()).unwrap().state;
            assert_eq!(Shape::Complete.upgrade(halfway.into()).unwrap().state, direct);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn upgrading_twice_is_upgrading_once(service in strategies::service()) {
        let old = Shape::Hashicorp.convert(&service::flatten(&service))?.state;
        let once = Shape::Complete.upgrade(old.into())?.state;
        let twice = Shape::Complete.upgrade(once.clone().into())?;
        prop_assert_eq!((twice.state, twice.changes), (once, vec![]));
    }
}

#[test]
fn the_address_moves_into_the_status_with_its_mark() {
    let mark = json!([[{"type": "get_attr", "value": "load_balancer_ingress"}]]);
    let attributes = json!({"load_balancer_ingress": [{"ip": "192.0.2.5"}], "metadata": [{"name": "web", "self_link": "/x"}], "spec": {"port": null}});
    let old = resource(
        "kubernetes_service",
        "web",
        json!({"schema_version": 0, "attributes": attributes, "sensitive_attributes": mark}),
    );
    let user = resource(
        "other",
        "user",
        json!({"attributes": {}, "dependencies": ["kubernetes_service.web", "kubernetes_service.webs"]}),
    );
    let (new, notes) = moved(&file(json!([old, user])));
    assert_snapshot!(notes, @"
    kubernetes_service.web: moved load_balancer_ingress to status[0].load_balancer[0].ingress: provider 2.0 keeps it in the status
    kubernetes_service.web: dropped metadata[0].self_link: Kubernetes stopped setting it in 1.20
    ");
    assert_eq!(
        new["resources"][1]["instances"][0]["dependencies"],
        json!(["kubernetes_service_v1.web", "kubernetes_service.webs"])
    );

    let state = states(&new.to_string()).remove(0);
    assert_eq!(state.get_str("status.load_balancer.ingress[0].ip"), Ok(Some("192.0.2.5")));
    assert_eq!(state.get_str("status.load_balancer.ingress[0].ip_mode"), Ok(None));
    assert!(
        state.get("spec.ip_families").unwrap().is_null()
            && !state.to_string().contains("192.0.2.5")
    );
}

#[test]
fn self_link_is_pruned_at_any_version() {
    for (shape, version) in [(Shape::Hashicorp, 1), (Shape::HashicorpData, 0), (Shape::Complete, 2)]
    {
        let changes = shape
            .upgrade(Stored::json(version, br#"{"metadata": [{"self_link": "/x"}]}"#).unwrap())
            .unwrap()
            .changes;
        assert_eq!(
            lines(changes),
            "dropped metadata[0].self_link: Kubernetes stopped setting it in 1.20"
        );
    }
}

#[test]
fn a_bad_instance_is_named_and_left_untouched() {
    let good = json!({"schema_version": 0, "attributes": {"metadata": [{"name": "web"}]}});
    let before = file(json!([
        resource("kubernetes_service", "newer", json!({"schema_version": 3, "attributes": {}})),
        resource(
            "kubernetes_service",
            "typed",
            json!({"attributes": {"spec": [{"port": [{"port": "eighty"}]}]}})
        ),
        resource("kubernetes_service", "empty", json!({"attributes": null})),
        resource("kubernetes_service", "odd", json!(7)),
        resource("kubernetes_service", "good", good),
    ]));
    let (after, notes) = upgraded(&before);
    assert_snapshot!(notes, @"
    error: kubernetes_service.newer: schema version 3 is newer than 1, the newest supported
    error: kubernetes_service.typed: spec[0].port[0].port: expected a number, found other text
    error: kubernetes_service.empty: the instance has no attributes
    error: kubernetes_service.odd: the instance is not an object
    ");
    assert_eq!(
        after["resources"].as_array().unwrap()[..4],
        before["resources"].as_array().unwrap()[..4]
    );
}

#[test]
fn a_manifest_moves_with_only_its_own_keys() {
    let mut recorded = json(&data("manifest-3.1.0/terraform.tfstate"));
    let instance = &mut recorded["resources"][1]["instances"][0];
    instance["attributes"]["object"]["value"]["metadata"]["annotations"] =
        json!({"example.com/theirs": "1"});
    instance["attributes"]["computed_fields"] = json!(["metadata.labels"]);
    let step = |name| json!({"type": "get_attr", "value": name});
    instance["sensitive_attributes"] =
        json!([[step("manifest"), step("spec"), step("selector"), step("component")]]);
    let (after, notes) = moved(&recorded);
    assert_snapshot!(notes, @r#"
    kubernetes_service_v1.injector: dropped metadata[0].annotations["example.com/theirs"]: it is not in the manifest
    kubernetes_service_v1.injector: dropped computed_fields: only kubernetes_manifest has it
    "#);
    assert_eq!(
        lines(states(&after.to_string())[1].sensitive_paths()),
        "spec[0].selector.component"
    );

    let text = recorded.to_string();
    let file = StateFile::parse(&text).unwrap();
    let stored = || file.instance("kubernetes_manifest.injector").unwrap().stored().unwrap();
    let state = service::move_state("kubernetes_manifest", stored()).unwrap().state;
    assert_eq!(
        state.get("spec.port[*].target_port").unwrap().to_string(),
        "[\n    \"http\",\n    \"9102\",\n]"
    );
    assert!(service::move_state("kubernetes_pod", stored()).is_err());
}

#[test]
fn a_plan_is_read_with_its_unknowns() {
    let states = states(&data("manifest-3.1.0/plan.json"));
    assert!(states.len() == 4 && states.iter().all(|state| expand(state).is_err()));
    let partial = service::expand_partial(&states[2]).unwrap();
    assert_eq!(
        json!(partial.service.spec.unwrap().ports),
        json!([{"port": 80, "protocol": "TCP"}])
    );
    assert!(partial.unknown.contains(&"spec[0].port[0].node_port".parse().unwrap()));
    assert!(!states[2].to_string().contains("not-a-real-secret"));
}

#[test]
fn state_of_schema_version_2_opens_whole() {
    // Nulls are left out, since an attribute that is newer than the file reads as one.
    let set_lines = |attributes: &Json| {
        let text = format!("{attributes:#}").replace(",\n", "\n");
        Vec::from_iter(text.lines().filter(|line| !line.ends_with(": null")).map(str::to_owned))
    };
    let text = data("complete-v2.tfstate");
    let (file, stored) = (StateFile::parse(&text).unwrap(), json(&text));
    assert_eq!(file.instances().count(), 2);
    for (i, instance) in file.instances().enumerate() {
        let read = read_instance(instance).unwrap().unwrap();
        let attributes = &stored["resources"][i]["instances"][0]["attributes"];
        assert_eq!(set_lines(&json!(read.state.value())), set_lines(attributes));
        assert_eq!(read.changes, []);
    }
}

#[test]
fn a_moved_manifest_keeps_its_timeout_and_hides_a_sensitive_name() {
    let mut recorded = json(&data("manifest-3.1.0/terraform.tfstate"));
    let instance = &mut recorded["resources"][1]["instances"][0];
    instance["attributes"]["timeouts"] = json!([{"create": "5m", "delete": "1m", "update": null}]);
    instance["sensitive_attributes"] = json!([[{"type": "get_attr", "value": "manifest"}]]);
    let (after, notes) = moved(&recorded);
    let state = states(&after.to_string()).remove(1);
    assert_eq!(state.get_str("timeouts.create"), Ok(Some("5m")));
    assert!(notes.contains("dropped timeouts.delete") && !state.to_string().contains("injector"));
}

#[test]
fn a_manifest_stays_if_its_provider_has_no_such_type() {
    let mut recorded = json(&data("manifest-3.1.0/terraform.tfstate"));
    recorded["resources"][1]["provider"] =
        r#"provider["registry.terraform.io/hashicorp/kubernetes-alpha"]"#.into();
    let (after, notes) = moved(&recorded);
    assert_eq!(after, recorded);
    assert_snapshot!(notes, @"kubernetes_manifest.injector: not moved, because its provider is not `kubernetes`");
}

#[test]
fn version_3_reports_what_it_cannot_carry() {
    let flat = json!({"spec.#": "1", "spec.0.port.#": "1", "spec.0.port.0.port": "80", "spec.0.port.1.port": "81"});
    let (after, notes) = upgraded(
        &json!({"version": 3, "modules": [{"path": ["root", "m"], "outputs": {"ip": {"value": "x"}}, "resources": {
            "kubernetes_service.bad": {"primary": "junk"},
            "kubernetes_service.stale": {"primary": {"attributes": flat}, "deposed": [null]},
        }}]}),
    );
    assert_eq!(after["resources"][0]["instances"], json!(["junk"]));
    assert_snapshot!(lines(notes.lines().filter(|note| !note.contains("now uses"))), @"
    module.m.output.ip: dropped value: version 4 stores only the root module's outputs
    error: module.m.kubernetes_service.bad: the instance is not an object
    module.m.kubernetes_service.stale: dropped spec[0].port[1]: the flatmap's counts leave it out, so Terraform ignores it too
    ");
}
