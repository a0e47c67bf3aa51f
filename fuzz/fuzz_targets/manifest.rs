#![no_main]

use k8s_tfstate::service::{self, Allocated};
use k8s_tfstate::{hashicorp, object};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for manifest in object::read_manifests(text).into_iter().flatten() {
        if let Ok(flat) = hashicorp::flatten_tree(&manifest.tree) {
            let _ = hashicorp::expand_tree(&flat.state);
            let _ = hashicorp::drift(&flat.state, Some(&manifest.tree)).map(|it| it.to_string());
        }
        let Ok(Some(manifest)) = service::Manifest::of(manifest) else { continue };
        let _ = manifest.check();
        assert_eq!(
            service::expand(&service::flatten(&manifest.service)).unwrap(),
            service::normalize(&manifest.service)
        );
        service::adopt([&manifest.service], Allocated::Omit, "lineage").unwrap();
    }
});
