//! Helpers for the test binaries, each of which uses only some.
#![allow(dead_code, unreachable_pub)]

pub mod generate;
pub mod lifecycle;
pub mod terraform;
pub mod texts;
pub mod verdict;

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::{State, codec};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

pub const GENERATIONS: [&str; 3] = [
    "terraform-0.11-provider-1.13.3",
    "terraform-0.12-provider-1.13.3",
    "terraform-1.15-provider-2.38.0",
];

pub fn data(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn json(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

/// The live Services recorded in a folder.
pub fn recorded(folder: &str) -> Vec<Service> {
    service::read_manifests(&data(&format!("{folder}/services.json")))
        .into_iter()
        .map(|found| found.unwrap().service)
        .collect()
}

pub fn parse(service: Json) -> Service {
    serde_json::from_value(service).unwrap()
}

pub fn flat(service: Json) -> State {
    service::flatten(&parse(service))
}

/// A state or configuration in the complete shape, from as many attributes as matter.
pub fn state(attributes: Json) -> State {
    State::new(Shape::Complete.schema(), codec::json::decode_plain(attributes.to_string()).unwrap())
        .unwrap()
}

pub fn lines(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join("\n")
}

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}
