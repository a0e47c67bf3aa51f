//! Reading, editing and writing state files and plans.

mod editing;
mod plans;
mod storing;

use insta::assert_snapshot;
use k8s_tfstate::codec::json::{NotText, to_text};
use k8s_tfstate::statefile::{Format, StateFile, Unreadable};
use k8s_tfstate::{ErrorKind, service};
use serde_json::json;

use crate::support::{data, json, lines};

const RECORDED: &str = "manifest-3.1.0/terraform.tfstate";

fn addresses(file: &StateFile<'_>) -> String {
    lines(file.instances().map(|instance| {
        format!("{}{}", instance.address(), if instance.is_tainted() { " tainted" } else { "" })
    }))
}

#[test]
fn an_untouched_file_is_written_back_byte_for_byte() {
    for path in [RECORDED, "terraform-0.12-provider-1.13.3/terraform.tfstate"] {
        let text = data(path).replacen("\"serial\"", "\"future\": 1.000e2,\n  \"serial\"", 1);
        assert_eq!(StateFile::parse(&text).unwrap().to_json().unwrap().trim_end(), text.trim_end());
    }
}

#[test]
fn the_serial_rises_only_with_a_change_and_nothing_else_moves() {
    let text = data(RECORDED);
    let mut file = StateFile::parse(&text).unwrap();
    let instance = file.instances_mut().last().unwrap();
    let mut state = service::read_instance(instance).unwrap().unwrap().state;
    instance.store(&state).unwrap();
    assert!(!file.is_changed());

    state.set("spec.port[0].port", 81).unwrap();
    file.instances_mut().last().unwrap().store(&state).unwrap();
    let written = file.to_json().unwrap();
    assert_eq!(written.lines().count(), text.lines().count());
    let changed = written
        .lines()
        .zip(text.lines())
        .filter(|(new, old)| new != old)
        .map(|(new, _)| new.trim());
    assert_eq!(lines(changed), "\"serial\": 5,\n\"port\": 81,");
}

#[test]
fn files_as_people_save_them_give_the_same_states() {
    let read = |text: &str| {
        let file = StateFile::parse(text).unwrap();
        file.instances()
            .map(|instance| (instance.address().clone(), service::read_instance(instance).unwrap()))
            .collect::<Vec<_>>()
    };
    for path in
        [RECORDED, "manifest-3.1.0/plan.json", "terraform-0.11-provider-1.13.3/terraform.tfstate"]
    {
        let text = data(path).replace("injector", "café");
        let sorted = json(&text).to_string();
        for variant in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('é', "\\u00e9"),
            sorted,
        ] {
            assert_eq!(read(&variant), read(&text));
        }
    }
}

#[test]
fn version_3_becomes_version_4() {
    let object =
        |id: &str| json!({"id": id, "attributes": {"size": "1"}, "meta": {"schema_version": "2"}});
    let text = json!({"version": 3, "serial": 4, "lineage": "x", "modules": [
        {"path": ["root"], "outputs": {"ids": {"type": "list", "sensitive": true, "value": ["a"]}}, "resources": {
            "pet_dog.rex.10": {"primary": {"id": "b", "tainted": true}, "depends_on": ["module.farm", "data.pet_vet.near.*", "var.x"]},
            "pet_dog.rex.9": {"primary": object("a"), "deposed": [object("old")], "provider": "provider.pet.west"},
            "data.pet_vet.near": {"primary": object("v")},
        }},
        {"path": ["root", "farm"], "resources": {"pet_cat.tom": {"primary": object("c")}}},
    ]})
    .to_string();
    let file = StateFile::parse(&text).unwrap();
    assert_eq!(file.format(), Format::Version3);
    assert_snapshot!(addresses(&file), @"
    pet_dog.rex[9]
    pet_dog.rex[9] (deposed object 00000001)
    pet_dog.rex[10] tainted
    data.pet_vet.near
    module.farm.pet_cat.tom
    ");
    let written = json(&file.to_json().unwrap());
    assert_eq!((&written["version"], &written["serial"]), (&json!(4), &json!(5)));
    assert_eq!(
        written["outputs"],
        json!({"ids": {"value": ["a"], "type": ["tuple", ["string"]], "sensitive": true}})
    );
    let rex = &written["resources"][0];
    assert_eq!(rex["provider"], "provider.pet.west");
    assert_eq!(
        rex["instances"][0],
        json!({"index_key": 9, "schema_version": 2, "attributes_flat": {"id": "a", "size": "1"}, "private": "eyJzY2hlbWFfdmVyc2lvbiI6IjIifQ=="})
    );
    assert_eq!(
        rex["instances"][2]["dependencies"],
        json!(["data.pet_vet.near", "module.farm.pet_cat.tom"])
    );
}

#[test]
fn an_instance_is_found_by_its_address() {
    let instances = json!([{"index_key": "a\"b.c", "deposed": "0badf00d", "attributes": {"id": "old"}}, {"index_key": "a\"b.c", "attributes": {"id": "new"}}]);
    let text = json!({"version": 4, "resources": [{"module": "module.m[0]", "mode": "managed", "type": "pet", "name": "rex", "instances": instances}]}).to_string();
    let file = StateFile::parse(&text).unwrap();
    let id = |address| {
        file.instance(address)
            .unwrap()
            .read_untyped()
            .unwrap()
            .get_str("id")
            .unwrap()
            .unwrap()
            .to_owned()
    };
    assert_eq!(id(r#"module.m[0].pet.rex["a\"b.c"]"#), "new");
    assert_eq!(id(r#"module.m[0].pet.rex["a\"b.c"] (deposed object 0badf00d)"#), "old");
    assert_snapshot!(file.instance("pet.rex").unwrap_err(), @r#"pet.rex: no such instance; did you mean `module.m[0].pet.rex["a\"b.c"] (deposed object 0badf00d)`?"#);
}

#[test]
fn show_json_gives_the_same_states_as_the_file() {
    let [stored, shown] = [data(RECORDED), data("manifest-3.1.0/show.json")];
    let [stored, shown] = [&stored, &shown].map(|text| StateFile::parse(text).unwrap());
    assert_eq!(addresses(&stored), addresses(&shown));
    for (stored, shown) in stored.instances().zip(shown.instances()) {
        assert_eq!(service::read_instance(stored), service::read_instance(shown));
    }
    assert!(shown.to_json().is_err() && !format!("{stored:?} {shown:?}").contains("secret"));
}

#[test]
fn what_is_no_state_is_refused_with_its_cause() {
    let texts = [
        "",
        &data(RECORDED)[..500],
        r#"{"serial": 1, "meta": {}, "encrypted_data": "AA==", "encryption_version": "v0"}"#,
        r#"{"version": 3, "backend": {"type": "s3"}}"#,
        r#"{"version": 5, "resources": {}}"#,
        r#"{"version": 1}"#,
        r#"{"format_version": "2.0"}"#,
        r#"{"format_version": "1.0", "provider_schemas": {}}"#,
        r#"{"version": 4, "resources": "secret"}"#,
        r#"{"version": 4, "resources": [{"mode": "managed"}]}"#,
        r#"{"kind": "Service"}"#,
        "[]",
        "PK\x03\x04",
        "{\"@level\":\"info\",\"@message\":\"Terraform\"}\n{\"@level\":\"info\"}\n",
        "[command]/bin/terraform show -json\n{\"format_version\": \"1.0\"}\n",
        "{\"format_version\": \"1.0\"}\n::debug::exitcode: 0\n",
        r#"{"format_version": "1.2", "planned_values": {}, "errored": true}"#,
    ];
    assert_snapshot!(lines(texts.map(|text| StateFile::parse(text).unwrap_err())), @"
    the file is empty
    the JSON is cut short: EOF while parsing a string at line 20 column 19
    the state is encrypted by OpenTofu; read the output of `tofu state pull` instead
    this file holds a backend's settings, not its state; read the output of `terraform state pull` instead
    state format version 5 is newer than 4, the newest supported
    state format version 1 is older than 3; refresh it with Terraform 0.11
    JSON output format 2.0 is newer than 1.x, the newest supported
    this holds provider schemas, not a state
    `resources` and `instances` must be lists of objects, at line 1 column 36
    resources[0]: `type` is missing
    this is not a Terraform state or plan: expected an object with `version` or `format_version`
    this is not a Terraform state or plan: expected an object with `version` or `format_version`
    this is a saved plan, or another zip archive; read the output of `terraform show -json` for it
    this is the log of `terraform plan -json`; run `terraform plan -out=FILE`, and read the output of `terraform show -json FILE`
    line 1 is not part of the JSON; if a wrapper around Terraform printed it, turn the wrapper off or remove the line
    line 2 is not part of the JSON; if a wrapper around Terraform printed it, turn the wrapper off or remove the line
    the plan errored, so it does not hold every change; fix the error and plan again
    ");
    let error = |text| StateFile::parse(text).unwrap_err();
    assert_eq!(error(texts[4]).kind(), ErrorKind::Version);
    assert_eq!(error(texts[16]).kind(), ErrorKind::WrongInput);
    assert_eq!(error(texts[16]).cause(), Some(&Unreadable::ErroredPlan));
}

#[test]
fn bytes_become_text_or_are_named() {
    let text = r#"{"é": "🦀"}"#;
    let units = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [&little, &big, &format!("\u{feff}{text}").into_bytes()] {
        assert_eq!(to_text(bytes).unwrap(), text);
    }
    for (bytes, cause) in [
        (&b"PK\x03\x04\xff"[..], NotText::Zip),
        (b"\x1f\x8b\x08", NotText::Gzip),
        (b"\"caf\xe9\"", NotText::Malformed),
        (&little[..little.len() - 1], NotText::Malformed),
    ] {
        assert_eq!(to_text(bytes).unwrap_err().cause(), Some(&cause));
    }
}
