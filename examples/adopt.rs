//! Writes `main.tf` and `terraform.tfstate` for live Services. It never overwrites.

mod support;

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use k8s_tfstate::service::{self, Allocated};
use k8s_tfstate::statefile::Note;

fn main() -> ExitCode {
    support::run(|args| {
        let [live, dir] = *args else { return Err("usage: adopt LIVE DIR".into()) };
        let manifests = service::read_manifests(&support::read(live)?)
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        if manifests.is_empty() {
            return Err(format!("{live} holds no v1 Service").into());
        }
        let lineage = format!("{:016x}", RandomState::new().hash_one(live));
        let adoption = service::adopt(
            manifests.iter().map(|manifest| &manifest.service),
            Allocated::Omit,
            &lineage,
        )?;

        let files = [("main.tf", &adoption.configuration), ("terraform.tfstate", &adoption.state)];
        let files = files.map(|(name, text)| (Path::new(dir).join(name), text));
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(format!("{} already exists", path.display()).into());
        }
        fs::create_dir_all(dir).map_err(|error| format!("{dir}: {error}"))?;
        for (path, text) in files {
            File::create_new(path)?.write_all(text.as_bytes())?;
        }
        for manifest in &manifests {
            manifest
                .warnings
                .iter()
                .for_each(|warning| eprintln!("{}: {warning}", manifest.position));
        }
        adoption.notes.iter().for_each(|note| eprintln!("{note}"));
        Ok(if adoption.notes.iter().any(Note::is_failure) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    })
}
