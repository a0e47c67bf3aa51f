//! How each operation grows with the number of ports, labels or set members. Ten times the input
//! may cost twelve times the time, so a hundred times may cost 144.

mod support;

use std::hint::black_box;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::codec::flatmap::{self, SetHash};
use k8s_tfstate::codec::{hcl, json, msgpack};
use k8s_tfstate::schema::{ProviderSchemas, Removed};
use k8s_tfstate::service::{self, After, Allocated, Shape};
use k8s_tfstate::{Path, plan};
use serde_json::{Value, json};
use support::{Operation, operation, race};

const SIZES: [usize; 3] = [1, 100, 10_000];
const LIMIT: f64 = 144.0;

fn main() {
    let (mut met, mut total) = (0, 0);
    let mut report = |label: &str, operations: &mut [Operation<'_>]| {
        let times = race(operations, 15);
        let growth = [times[1] / times[0], times[2] / times[1]];
        let within = growth.iter().all(|growth| *growth <= LIMIT);
        let micros: String = times.iter().map(|time| format!("{:>11.2}", time * 1e6)).collect();
        println!(
            "  {label:<15}{micros}{:>7.0}x{:>6.0}x {}",
            growth[0],
            growth[1],
            if within { "" } else { "MISSED" }
        );
        (met, total) = (met + usize::from(within), total + 1);
    };
    for part in ["ports", "labels", "set members"] {
        println!("{part}: µs at {SIZES:?}, then the growth between them");
        let mut columns = SIZES.map(|size| operations(part, size).into_iter());
        while let [Some((label, small)), Some((_, medium)), Some((_, large))] =
            columns.each_mut().map(Iterator::next)
        {
            report(label, &mut [small, medium, large]);
        }
    }
    println!(
        "resource types: µs at {SIZES:?}; the last is {:.1} MB",
        provider_schemas(10_000).len() as f64 / 1e6
    );
    report(
        "load schemas",
        &mut SIZES
            .map(provider_schemas)
            .map(|text| operation(move || ProviderSchemas::parse(&text).unwrap())),
    );
    println!("{met} of {total} operations scale");
}

fn service(part: &str, size: usize) -> Value {
    let count = |name| 0..if part == name { size } else { 1 };
    let ports = count("ports")
        .map(|i| json!({"name": format!("p{i}"), "port": i + 1, "nodePort": i + 30_000}));
    let labels =
        count("labels").map(|i| (format!("example.com/label-{i:05}"), json!(format!("value-{i}"))));
    let ranges = count("set members").map(|i| format!("10.{}.{}.0/24", i / 256, i % 256));
    json!({
        "apiVersion": "v1", "kind": "Service",
        "metadata": {"name": "web", "namespace": "shop", "uid": "1", "labels": Value::from_iter(labels)},
        "spec": {
            "type": "LoadBalancer", "clusterIP": "10.96.0.9", "ports": Value::from_iter(ports),
            "loadBalancerSourceRanges": Value::from_iter(ranges),
        },
    })
}

fn operations(part: &str, size: usize) -> Vec<(&'static str, Operation<'static>)> {
    fn keep<T>(value: T) -> &'static T {
        Box::leak(Box::new(value))
    }
    let manifest = service(part, size);
    let text = keep(manifest.to_string());
    // The comment keeps the reader from taking it for JSON.
    let yaml = keep(format!("# flow style\n{text}"));
    let live = keep(service::with_defaults(&serde_json::from_value::<Service>(manifest).unwrap()));
    let state = keep(service::reconcile(live, After::Import).unwrap());
    let schema = state.schema();

    let mut config = service::configuration(state, Allocated::Omit).unwrap();
    config.set("spec.port[0].target_port", "http").unwrap();
    let config = keep(config);
    let planned = keep(service::plan(state, config).unwrap().state);
    let path: &Path = keep(
        state
            .leaves()
            .filter(|(path, _)| {
                path.to_string().contains(match part {
                    "ports" => "node_port",
                    "labels" => "labels",
                    _ => "source_ranges",
                })
            })
            .last()
            .unwrap()
            .0,
    );
    let smaller = keep(
        schema.with_removed(Removed::new("spec.port.protocol".parse().unwrap(), "an example")),
    );
    let (as_json, as_msgpack) = (keep(json::encode(state).unwrap()), keep(msgpack::encode(state)));
    let as_flatmap = keep(flatmap::encode(state, SetHash::Default).unwrap());

    vec![
        ("flatten", operation(|| service::flatten(live))),
        ("expand", operation(|| service::expand(state).unwrap())),
        ("to hashicorp", operation(|| Shape::Hashicorp.convert(state).unwrap())),
        (
            "JSON",
            operation(|| (json::encode(state).unwrap(), json::decode(schema, &*as_json).unwrap())),
        ),
        (
            "msgpack",
            operation(|| (msgpack::encode(state), msgpack::decode(schema, as_msgpack).unwrap())),
        ),
        (
            "flatmap",
            operation(|| {
                (
                    flatmap::encode(state, SetHash::Default).unwrap(),
                    flatmap::decode(schema, as_flatmap).unwrap(),
                )
            }),
        ),
        ("path lookup", operation(move || state.get(black_box(path)).unwrap())),
        ("clone and prune", operation(|| smaller.prune(&mut state.value().clone()))),
        ("validate", operation(|| service::validate_config(config))),
        ("plan", operation(|| service::plan(state, config).unwrap())),
        ("patch", operation(|| service::patch(state, planned).unwrap())),
        ("reconcile", operation(|| service::reconcile(live, After::Refresh(state)).unwrap())),
        ("diff", operation(|| plan::diff(state, config))),
        ("drift", operation(|| service::drift(state, Some(live)).unwrap())),
        ("HCL", operation(|| hcl::resource(service::TYPE_NAME, "web", config).unwrap())),
        ("JSON manifest", operation(|| service::read_manifests(text).remove(0).unwrap())),
        ("YAML manifest", operation(|| service::read_manifests(yaml).remove(0).unwrap())),
    ]
}

fn provider_schemas(types: usize) -> String {
    let attribute = |ty| json!({"type": ty, "description": "What this attribute is for, in a sentence or so.", "description_kind": "plain", "optional": true});
    let attributes = json!({"id": attribute(json!("string")), "size": attribute(json!("number")), "tags": attribute(json!(["map", "string"]))});
    let block = json!({"attributes": attributes, "block_types": {"rule": {"nesting_mode": "list", "block": {"attributes": attributes}}}});
    let resources =
        Value::from_iter((0..types).map(|i| {
            (format!("example_resource_type_{i}"), json!({"version": 0, "block": block}))
        }));
    json!({"format_version": "1.0", "provider_schemas": {"example.com/acme/example": {"resource_schemas": resources}}}).to_string()
}
