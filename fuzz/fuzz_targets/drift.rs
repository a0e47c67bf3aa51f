#![no_main]

use k8s_tfstate::{statefile::StateFile, tooling};

// The input is a state, a zero byte, and an export of the cluster.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((state, export)) = text.split_once('\0') else { return };
    let Ok(state) = StateFile::parse(state) else { return };
    let Ok(report) = tooling::drift(&state, export, &Default::default()) else { return };
    for instance in &report.instances {
        let _ = instance.to_string();
    }
});
