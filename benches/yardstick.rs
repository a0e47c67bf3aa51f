//! Each operation's cost in yardsticks, beside its target. A yardstick is the time that
//! `serde_json::from_slice::<Service>` takes on the same Service in the same run.

mod support;

use std::hint::black_box;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::codec::flatmap::{self, SetHash};
use k8s_tfstate::codec::{json, msgpack};
use k8s_tfstate::service::{self, After, Allocated, Shape};
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{Result, State};
use support::{operation, race};

const SERVICES: [(&str, &[u8]); 3] = [
    ("small", include_bytes!("data/small.json")),
    ("typical", include_bytes!("data/typical.json")),
    ("large", include_bytes!("data/large.json")),
];

fn main() -> Result<()> {
    let (mut met, mut total) = (0, 0);
    for (name, bytes) in SERVICES {
        let service: Service = serde_json::from_slice(bytes).unwrap();
        let (state, schema) = (service::flatten(&service), Shape::Complete.schema());
        let (as_json, as_msgpack) = (json::encode(&state)?, msgpack::encode(&state));
        let as_flatmap = flatmap::encode(&state, SetHash::Default)?;
        let version_0 = version_0(&state)?;

        let prior = service::reconcile(&service, After::Import)?;
        let mut config = service::configuration(&prior, Allocated::Omit)?;
        config.set("spec.port[0].port", 81)?;
        let (prior, config) = (msgpack::encode(&prior), msgpack::encode(&config));
        let upgrade = || {
            Shape::Complete
                .upgrade(Stored::json(0, black_box(version_0.as_bytes()))?)
                .map(|new| msgpack::encode(&new.state))
        };
        let plan = || {
            let (prior, config) = (
                msgpack::decode(schema, black_box(&prior))?,
                msgpack::decode(schema, black_box(&config))?,
            );
            service::plan(&prior, &config).map(|plan| msgpack::encode(&plan.state))
        };

        let (labels, mut operations): (Vec<_>, Vec<_>) = [
            (
                ("yardstick", None),
                operation(|| serde_json::from_slice::<Service>(black_box(bytes)).unwrap()),
            ),
            (("Service::clone", None), operation(|| black_box(&service).clone())),
            (("flatten", Some(0.5)), operation(|| service::flatten(black_box(&service)))),
            (("expand", Some(0.6)), operation(|| service::expand(black_box(&state)).unwrap())),
            (
                ("JSON decode", Some(1.3)),
                operation(|| json::decode(schema, black_box(&as_json)).unwrap()),
            ),
            (("JSON encode", Some(0.6)), operation(|| json::encode(black_box(&state)).unwrap())),
            (
                ("msgpack decode", Some(0.8)),
                operation(|| msgpack::decode(schema, black_box(&as_msgpack)).unwrap()),
            ),
            (("msgpack encode", Some(0.35)), operation(|| msgpack::encode(black_box(&state)))),
            (
                ("flatmap decode", Some(2.0)),
                operation(|| flatmap::decode(schema, black_box(&as_flatmap)).unwrap()),
            ),
            (
                ("flatmap encode", Some(2.0)),
                operation(|| flatmap::encode(black_box(&state), SetHash::Default).unwrap()),
            ),
            (("upgrade", Some(2.5)), operation(|| upgrade().unwrap())),
            (("plan", Some(4.0)), operation(|| plan().unwrap())),
        ]
        .into_iter()
        .unzip();

        let times = race(&mut operations, 101);
        println!("{name}: {} bytes, yardstick {:.2} µs", bytes.len(), times[0] * 1e6);
        for ((label, target), time) in labels.into_iter().zip(&times).skip(1) {
            let ratio = time / times[0];
            let verdict = target.map(|target| {
                format!("target {target:<4} {}", if ratio <= target { "met" } else { "MISSED" })
            });
            println!("  {label:<15}{ratio:>5.2}  {}", verdict.unwrap_or_default());
            total += usize::from(target.is_some());
            met += usize::from(target.is_some_and(|target| ratio <= target));
        }
    }
    println!("{met} of {total} targets met");
    Ok(())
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
    old["spec"][0]["port"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|port| remove(port, "app_protocol"));
    old["load_balancer_ingress"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|ingress| remove(ingress, "ip_mode"));
    Ok(old.to_string())
}
