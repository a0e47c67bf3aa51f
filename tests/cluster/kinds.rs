//! The catalogue of hashicorp/kubernetes, against the real provider and API server.
//!
//! After a change of either, or of the exceptions, write the catalogue anew:
//!
//! `UPDATE_CATALOGUE=1 .ci/stack.sh cargo test --all-features --test cluster -- --ignored catalogue`

#[allow(dead_code)]
#[path = "../../src/hashicorp/exceptions.rs"]
mod exceptions;
#[path = "../kinds/generator.rs"]
mod generator;

use serde_json::Value as Json;

use crate::support::terraform::{Folder, kubectl};

const PROVIDER: &str = "registry.terraform.io/hashicorp/kubernetes";
const REQUIREMENTS: &str = "terraform {\n  required_providers {\n    kubernetes = { source = \"hashicorp/kubernetes\" }\n  }\n}\n";

fn project(name: &str) -> Folder {
    let folder = Folder::new("terraform", name);
    folder.write("providers.tf", REQUIREMENTS);
    folder.run("init");
    folder
}

#[test]
#[ignore = "needs a cluster"]
fn the_catalogue_is_current() {
    let schemas = project("catalogue").json("providers schema -json");
    let openapi: Json = serde_json::from_str(&kubectl("get --raw /openapi/v2", "")).unwrap();
    let generated = generator::catalogue(&schemas["provider_schemas"][PROVIDER], &openapi);

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/hashicorp/catalogue.txt");
    if std::env::var_os("UPDATE_CATALOGUE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == generated;
    assert!(is_current, "run this test with UPDATE_CATALOGUE=1, and read the diff");
}
