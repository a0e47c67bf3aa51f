#![no_main]

use k8s_tfstate::{schema::ProviderSchemas, service, statefile::StateFile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut file) = StateFile::parse(text) else { return };
    for instance in file.instances() {
        let _ = instance.read_untyped().map(|state| state.to_string());
        if let Ok(Some(read)) = service::read_instance(instance) {
            k8s_tfstate_fuzz::exercise(&read.state);
        }
    }
    service::upgrade_file(&mut file, &ProviderSchemas::default());
    if let Ok(written) = file.to_json() {
        assert_eq!(
            StateFile::parse(&written).unwrap().instances().count(),
            file.instances().count()
        );
    }
});
