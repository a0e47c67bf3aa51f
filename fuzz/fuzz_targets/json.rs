#![no_main]

use k8s_tfstate::codec::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for schema in k8s_tfstate_fuzz::schemas() {
        let Ok(state) = json::decode(schema, bytes) else { continue };
        assert_eq!(json::decode(schema, json::encode(&state).unwrap()).unwrap(), state);
        k8s_tfstate_fuzz::exercise(&state);
    }
});
