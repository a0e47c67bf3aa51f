//! What is measured on Services.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::codec::flatmap::{self, SetHash};
use k8s_tfstate::codec::{hcl, json, msgpack};
use k8s_tfstate::service::{self, After, Allocated, Shape};
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{Result, State, hashicorp};

use crate::{Row, prepare, row};

pub(crate) fn rows(services: &[Service]) -> Vec<Row> {
    let services = prepare(services, Service::clone);
    [complete_shape, lifecycle, hashicorp_shape].iter().flat_map(|rows| rows(services)).collect()
}

fn complete_shape(services: &'static [Service]) -> Vec<Row> {
    let schema = Shape::Complete.schema();
    let states = prepare(services, service::flatten);
    let to_json = |state: &State| json::encode(state).unwrap();
    let to_flatmap = |state: &State| flatmap::encode(state, SetHash::Default).unwrap();
    let as_json = prepare(states, to_json);
    let as_msgpack = prepare(states, msgpack::encode);
    let as_flatmap = prepare(states, to_flatmap);
    let manifests = prepare(services, |service| serde_json::to_string(service).unwrap());
    vec![
        row("Service::clone", None, services, Service::clone),
        row("flatten", 0.5, services, service::flatten),
        row("expand", 0.6, states, |state| service::expand(state).unwrap()),
        row("JSON decode", 1.3, as_json, |text| json::decode(schema, text).unwrap()),
        row("JSON encode", 0.6, states, to_json),
        row("msgpack decode", 0.8, as_msgpack, |bytes| msgpack::decode(schema, bytes).unwrap()),
        row("msgpack encode", 0.35, states, msgpack::encode),
        row("flatmap decode", 2.0, as_flatmap, |flat| flatmap::decode(schema, flat).unwrap()),
        row("flatmap encode", 2.0, states, to_flatmap),
        row("configuration and HCL", 2.5, states, |state| {
            let config = service::configuration(state, Allocated::Omit).unwrap();
            hcl::resource(service::TYPE_NAME, "web", &config).unwrap()
        }),
        row("JSON manifest", 2.0, manifests, |text| {
            service::read_manifests(text).remove(0).unwrap()
        }),
    ]
}

/// A provider's calls, for a change of one port.
fn lifecycle(services: &'static [Service]) -> Vec<Row> {
    let schema = Shape::Complete.schema();
    let old = prepare(services, |service| version_0(&service::flatten(service)).unwrap());
    let updates = prepare(services, |service| {
        let prior = service::reconcile(service, After::Import).unwrap();
        let mut config = service::configuration(&prior, Allocated::Omit).unwrap();
        config.set("spec.port[0].port", 81).unwrap();
        (prior, config)
    });
    let encoded = prepare(updates, |(prior, config)| [prior, config].map(msgpack::encode));
    let planned = prepare(updates, |(prior, config)| {
        (prior.clone(), service::plan(prior, config).unwrap().state)
    });
    vec![
        row("upgrade", 2.5, old, |text| {
            let stored = Stored::json(0, text.as_bytes()).unwrap();
            msgpack::encode(&Shape::Complete.upgrade(stored).unwrap().state)
        }),
        row("plan", 4.0, encoded, |[prior, config]| {
            let [prior, config] = [prior, config].map(|it| msgpack::decode(schema, it).unwrap());
            msgpack::encode(&service::plan(&prior, &config).unwrap().state)
        }),
        row("patch", 1.7, planned, |(prior, planned)| service::patch(prior, planned).unwrap()),
    ]
}

fn hashicorp_shape(services: &'static [Service]) -> Vec<Row> {
    let convert = |service: &Service| Shape::Hashicorp.convert(&service::flatten(service)).unwrap();
    let states = prepare(services, |service| convert(service).state);
    let pairs = prepare(services, |live| (convert(live).state, live.clone()));
    vec![
        row("to HashiCorp's: convert", 1.2, services, convert),
        row("to HashiCorp's: flatten", 1.2, services, |live| hashicorp::flatten(live).unwrap()),
        row("from it: service::expand", 0.6, states, |state| service::expand(state).unwrap()),
        row("from it: hashicorp::expand", 0.6, states, |state| {
            hashicorp::expand::<Service>(state).unwrap()
        }),
        row("drift", 1.3, pairs, |(state, live)| service::drift(state, Some(live)).unwrap()),
    ]
}

/// The Service as provider 1.13 stored it.
fn version_0(state: &State) -> Result<String> {
    let mut old: serde_json::Value =
        serde_json::from_str(&json::encode(&Shape::Hashicorp.convert(state)?.state)?).unwrap();
    let remove = |object: &mut serde_json::Value, names: &str| {
        names.split(' ').for_each(|name| drop(object.as_object_mut().unwrap().remove(name)))
    };
    old["load_balancer_ingress"] = old["status"][0]["load_balancer"][0]["ingress"].take();
    old["metadata"][0]["self_link"] = "/api/v1/namespaces/default/services/web".into();
    remove(&mut old, "status wait_for_load_balancer");
    remove(
        &mut old["spec"][0],
        "allocate_load_balancer_node_ports cluster_ips internal_traffic_policy ip_families",
    );
    remove(&mut old["spec"][0], "ip_family_policy load_balancer_class session_affinity_config");
    for port in old["spec"][0]["port"].as_array_mut().into_iter().flatten() {
        remove(port, "app_protocol");
    }
    for ingress in old["load_balancer_ingress"].as_array_mut().into_iter().flatten() {
        remove(ingress, "ip_mode");
    }
    Ok(old.to_string())
}
