#![no_main]

use k8s_tfstate::tooling::{self, Secrets};
use k8s_tfstate::{object, schema::ProviderSchemas, service, statefile::StateFile};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut file) = StateFile::parse(text) else { return };
    for instance in file.instances() {
        let _ = instance.read_untyped().map(|state| state.to_string());
        let _ = tooling::look_up(&file, &instance.address().to_string(), "metadata.name");
        if let Ok(Some(read)) = service::read_instance(instance) {
            k8s_tfstate_fuzz::exercise(&read.state);
        }
    }
    for change in file.changes().unwrap_or_default() {
        let _ = tooling::diff(change).map(|diff| diff.to_string());
    }
    // Whatever is exported must be YAML that reads back.
    let export = tooling::export(file.instances(), Secrets::Include);
    for manifest in object::read_manifests(&export.yaml) {
        assert!(!manifest.is_err_and(|error| error.kind() == k8s_tfstate::ErrorKind::Syntax));
    }

    tooling::upgrade_file(&mut file, &ProviderSchemas::default());
    let _ = tooling::migrate(&mut file);
    let _ = tooling::migrate_manifests(&mut file, |_| true);
    if let Ok(written) = file.to_json() {
        assert_eq!(
            StateFile::parse(&written).unwrap().instances().count(),
            file.instances().count()
        );
    }
});
