#![no_main]

use k8s_tfstate::codec::msgpack;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for schema in k8s_tfstate_fuzz::schemas() {
        let Ok(state) = msgpack::decode(schema, bytes) else { continue };
        assert_eq!(msgpack::decode(schema, &msgpack::encode(&state)).unwrap(), state);
        k8s_tfstate_fuzz::exercise(&state);
    }
});
