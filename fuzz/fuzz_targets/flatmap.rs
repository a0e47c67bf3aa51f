#![no_main]

use k8s_tfstate::codec::flatmap::{self, Flatmap, SetHash};
use k8s_tfstate::{service::Shape, upgrade::Stored};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let flat: Flatmap = text.lines().filter_map(|line| line.split_once('=')).collect();
    for schema in k8s_tfstate_fuzz::schemas() {
        let Ok(read) = Stored::flatmap(0, flat.clone()).read(schema) else { continue };
        if let Ok(again) = flatmap::encode(&read.state, SetHash::Default) {
            flatmap::decode(schema, &again).unwrap();
        }
    }
    let _ = Shape::Complete.upgrade(Stored::flatmap(0, flat));
});
