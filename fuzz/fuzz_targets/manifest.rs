#![no_main]

use k8s_tfstate::service::{self, Allocated};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for manifest in service::read_manifests(text).into_iter().flatten() {
        let _ = manifest.check();
        assert_eq!(
            service::expand(&service::flatten(&manifest.service)).unwrap(),
            service::normalize(&manifest.service)
        );
        service::adopt([&manifest.service], Allocated::Omit, "lineage").unwrap();
    }
});
