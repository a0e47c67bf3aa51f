#![no_main]

use std::sync::LazyLock;

use k8s_tfstate::statefile::Address;
use k8s_tfstate::{Path, Spelling, State, codec::json, service};

static STATE: LazyLock<State> = LazyLock::new(|| {
    let manifests = service::read_manifests(include_str!("../../benches/data/typical.json"));
    service::flatten(&manifests[0].as_ref().unwrap().service)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(address) = text.parse::<Address>() {
        assert_eq!(address.to_string().parse().as_ref(), Ok(&address));
    }
    let _ = service::from_api_path(text);
    let Ok(path) = text.parse::<Path>() else { return };
    for spelling in [Spelling::Terraform, Spelling::Dotted, Spelling::Bracketed] {
        assert_eq!(path.spell(spelling).parse().as_ref(), Ok(&path));
    }
    let _ = service::to_api_path(&path);
    if let Ok(value) = STATE.get(&path) {
        assert_eq!(STATE.get_strict(STATE.resolve(&path).unwrap()).unwrap(), value);
    }
    let mut state = STATE.clone();
    let _ = (state.set(&path, "80"), state.mark_sensitive(&path), state.remove(&path));
    json::decode(state.schema(), json::encode(&state).unwrap()).unwrap();
});
