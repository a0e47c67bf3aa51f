#![no_main]

use k8s_tfstate::schema::ProviderSchemas;
use k8s_tfstate::{State, Value};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(schemas) = ProviderSchemas::parse(text) else { return };
    for (.., schema) in schemas.iter() {
        let blank = State::new(schema, Value::Object(Default::default())).unwrap();
        let _ = blank.to_string();
        assert_eq!(schema.prune(&mut blank.into_value()), []);
    }
});
