//! Bounds on memory, and on what each layer may use. This binary counts allocations.

use std::fs;
use std::path::PathBuf;

use k8s_tfstate::codec::flatmap::{self, Flatmap};
use k8s_tfstate::codec::{json, msgpack};
use k8s_tfstate::schema::{Attribute, Block, ProviderSchemas, Usage};
use k8s_tfstate::service::{self, Shape};
use k8s_tfstate::statefile::StateFile;
use k8s_tfstate::{Error, Path, Schema, State, Type};

const MEGABYTE: u64 = 1 << 20;

#[track_caller]
fn assert_refused<T>(cause: &str, megabytes: u64, attempt: impl FnOnce() -> Result<T, Error>) {
    Shape::Complete.schema();
    let mut error = None;
    let used = allocation_counter::measure(|| error = attempt().err()).bytes_max;
    let error = error.expect("the input was accepted").to_string();
    assert!(error.contains(cause), "{error}");
    assert!(
        used < megabytes * MEGABYTE && error.len() < 2000,
        "{used} bytes, and a message of {}",
        error.len()
    );
}

fn dynamic() -> Schema {
    Schema::new(0, Block::new([Attribute::new("a", Type::Dynamic, Usage::Optional)]))
}

#[test]
fn a_flatmap_count_is_not_believed() {
    let decode = |entries: Vec<(String, &str)>| {
        flatmap::decode(Shape::Complete.schema(), &Flatmap::from_iter(entries))
    };
    assert_refused("promise more than", 1, || decode(vec![("spec.#".into(), "4000000000")]));
    assert_refused("promise more than", 1, || decode(vec![("spec.#".into(), "64924")]));
    let many =
        (0..1000).map(|i| (format!("spec.{i}.port.#"), "1000")).chain([("spec.#".into(), "1000")]);
    assert_refused("promise more than", 2, || decode(many.collect()));
}

#[test]
fn a_msgpack_length_is_not_believed() {
    for lie in [
        &b"\xdf\xff\xff\xff\xff"[..],
        b"\x81\xa4spec\xdd\xff\xff\xff\xff",
        b"\x81\xa2id\xdb\xff\xff\xff\xff",
        b"\xc9\xff\xff\xff\xff\x0c",
    ] {
        assert_refused("greater than the bytes", 1, || {
            msgpack::decode(Shape::Complete.schema(), lie)
        });
    }
}

#[test]
fn deep_nesting_is_refused_by_every_reader() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_refused("levels deep", 1, || json::decode(&dynamic(), format!(r#"{{"a": {deep}}}"#)));
    assert_refused("recursion limit", 1, || {
        let block = format!(r#"{{"attributes": {{"a": {{"type": {deep}}}}}}}"#);
        ProviderSchemas::parse(&format!(
            r#"{{"provider_schemas": {{"p": {{"resource_schemas": {{"r": {{"block": {block}}}}}}}}}}}"#
        ))
    });
    let wrapped =
        [&b"\x81\xa1a"[..], &b"\x92\xc4\x12[\"list\",\"dynamic\"]\x91".repeat(100_000)].concat();
    assert_refused("levels deep", 1, || msgpack::decode(&dynamic(), &wrapped));
    assert_refused("document 1", 2, || service::read_manifests(&deep).remove(0));
    assert_refused("document 1", 2, || service::read_manifests(&"- ".repeat(100_000)).remove(0));
    assert_refused("more than 256 steps", 1, || "[*]".repeat(100_000).parse::<Path>());

    let instance = format!(r#"{{"attributes": {{"spec": {deep}}}}}"#);
    let text = format!(
        r#"{{"version": 4, "resources": [{{"mode": "managed", "type": "kubernetes_service", "name": "a", "instances": [{instance}]}}]}}"#
    );
    assert_refused("levels deep", 1, || {
        service::read_instance(StateFile::parse(&text)?.instance("kubernetes_service.a")?)
    });
}

#[test]
fn the_deepest_tree_that_is_accepted_can_be_used() {
    let tree = json::decode_plain(format!(r#"{{"a": {}1.5{}}}"#, "[".repeat(255), "]".repeat(255)))
        .unwrap();
    let state = State::new(&dynamic(), tree).unwrap();
    assert!(state.to_string().contains("1.5") && json::encode(&state).is_ok());
    assert_eq!(k8s_tfstate::plan::diff(&state, &State::null(&dynamic())).differences().len(), 1);
}

#[test]
fn an_alias_bomb_is_refused() {
    let level =
        |i: usize| format!("l{}: &l{0} [{}]\n", i + 1, vec![format!("*l{i}"); 9].join(", "));
    let bomb = "l0: &l0 [ha]\n".to_owned() + &(0..12).map(level).collect::<String>();
    assert_refused("invalid YAML", 16, || service::read_manifests(&bomb).remove(0));
    let wide = format!("a: &a {}\nb: [{}]\n", "x".repeat(100_000), "*a, ".repeat(10_000));
    assert_refused("invalid YAML", 16, || service::read_manifests(&wide).remove(0));
}

#[test]
fn a_huge_exponent_is_refused() {
    assert_refused("digits", 1, || json::decode_plain("1e999999999"));
}

#[test]
fn looking_up_a_parsed_path_allocates_nothing() {
    let state = service::flatten(
        &service::read_manifests(include_str!("../benches/data/typical.json"))
            .remove(0)
            .unwrap()
            .service,
    );
    for path in [
        "spec.0.port.1.name",
        "status.load_balancer.ingress[0].ip",
        "metadata.labels.app.kubernetes.io/component",
        "spec.port.#",
    ] {
        let path: Path = path.parse().unwrap();
        assert_eq!(
            allocation_counter::measure(|| assert!(!state.get(&path).unwrap().is_null()))
                .count_total,
            0,
            "{path}"
        );
    }
}

#[test]
fn public_types_are_send_and_sync() {
    use k8s_tfstate::{mapping, plan, statefile, upgrade};
    fn check<T: Send + Sync>() {}
    check::<(
        Error,
        Path,
        State,
        Schema,
        ProviderSchemas,
        Flatmap,
        k8s_tfstate::Converted,
        k8s_tfstate::Diagnostic,
    )>();
    check::<(
        mapping::Mapping<String>,
        plan::Plan,
        plan::Diff,
        plan::Violation,
        StateFile<'_>,
        statefile::Note,
    )>();
    check::<(
        upgrade::Upgrader,
        upgrade::Migration,
        upgrade::Stored<'_>,
        k8s_tfstate::codec::hcl::Names,
    )>();
    check::<(
        service::Manifest,
        service::Partial,
        service::Drift,
        service::Adoption,
        service::After<'_>,
        service::Readiness,
    )>();
    assert!(std::ptr::eq(Shape::Complete.schema(), Shape::Complete.schema()));
}

/// The modules of each layer in order, from the table that opens `docs/architecture.md`.
fn layers() -> Vec<Vec<&'static str>> {
    let (table, _) = include_str!("../docs/architecture.md").split_once("\n## ").unwrap();
    let first_cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    first_cells.map(|(modules, _)| modules.split("`, `").collect()).collect()
}

fn layer_of(layers: &[Vec<&str>], name: &str) -> Option<usize> {
    // The crate's root exports these. Its other types are of the first layer.
    let module = match name {
        "Schema" => "schema",
        "State" | "Converted" => "state",
        module => module,
    };
    layers.iter().position(|modules| modules.contains(&module))
}

/// The layer, path and text of each source file but `lib.rs`.
fn sources(layers: &[Vec<&str>]) -> Vec<(usize, PathBuf, String)> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::from("src")]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let module = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
            if path.is_dir() {
                folders.push(path);
            } else if module != "lib" && path.extension().is_some_and(|it| it == "rs") {
                let layer = layer_of(layers, module).expect("the table has every module");
                let text = fs::read_to_string(&path).unwrap();
                found.push((layer, path, text));
            }
        }
    }
    found
}

/// The names that follow `crate::` outside comments, each of a `crate::{…}` included.
fn names_from_root(text: &str) -> Vec<String> {
    let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut names = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let paths = match rest.strip_prefix('{') {
            Some(group) => group.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        for path in paths {
            let name = path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_');
            names.push(name.collect());
        }
    }
    names
}

#[test]
fn no_layer_uses_a_later_one() {
    let layers = layers();
    for (layer, path, text) in sources(&layers) {
        for name in names_from_root(&text) {
            let is_later = layer_of(&layers, &name).is_some_and(|used| used > layer);
            assert!(!is_later, "{} uses `{name}`", path.display());
        }
    }
}

#[test]
fn the_terraform_layers_know_no_kubernetes() {
    let layers = layers();
    let first_of_kubernetes = layer_of(&layers, "object").unwrap();
    for (layer, path, text) in sources(&layers) {
        let text = text.to_lowercase().replace("k8s_tfstate", "");
        let word = ["kube", "k8s", "service"].into_iter().find(|word| text.contains(word));
        assert!(layer >= first_of_kubernetes || word.is_none(), "{}: {word:?}", path.display());
    }
}
