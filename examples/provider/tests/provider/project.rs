//! A configuration that uses the provider, and pieces to write one with.

use std::path::PathBuf;

use serde_json::Value as Json;

use crate::terraform::{Folder, kubectl};

pub const OURS: &str = "example.com/k8s-tfstate/kubernetes";
pub const THEIRS: &str = "registry.terraform.io/hashicorp/kubernetes";
pub const BINARY: &str = env!("CARGO_BIN_EXE_terraform-provider-kubernetes");

/// A folder with our provider, and a namespace of its own.
pub struct Project {
    pub folder: Folder,
    pub namespace: String,
    pub source: &'static str,
}

impl Project {
    pub fn new(program: &'static str, name: &str) -> Self {
        Self::with_binary(program, name, BINARY.into())
    }

    pub fn with_binary(program: &'static str, name: &str, binary: PathBuf) -> Self {
        let (folder, namespace) = (Folder::new(program, name), format!("{program}-{name}"));
        let platform = format!(
            "{}_{}",
            std::env::consts::OS.replace("macos", "darwin"),
            if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" }
        );
        let plugins = folder.path.join(format!("plugins/{OURS}/0.1.0/{platform}"));
        std::fs::create_dir_all(&plugins).unwrap();
        std::os::unix::fs::symlink(binary, plugins.join("terraform-provider-kubernetes")).unwrap();
        kubectl(&format!("create namespace {namespace}"), "");
        Self { folder, namespace, source: OURS }
    }

    pub fn configure(&self, blocks: &str) {
        let header = format!(
            "terraform {{\nrequired_providers {{\nkubernetes = {{ source = \"{}\" }}\n}}\n}}\n",
            self.source
        );
        self.folder.write("main.tf", &(header + &blocks.replace("NAMESPACE", &self.namespace)));
        self.folder.run("init");
    }

    /// Applies, and checks that nothing is left to do.
    pub fn apply(&self, blocks: &str) {
        self.configure(blocks);
        self.folder.run("apply -auto-approve");
        self.folder.assert_no_changes();
    }

    /// Runs a command that must fail, and gives its errors with the line breaks taken out.
    #[track_caller]
    pub fn fail(&self, args: &str) -> String {
        let outcome = self.folder.try_run(args, "");
        assert_eq!(outcome.code, 1, "{}", outcome.stdout);
        unwrapped(&outcome.stderr)
    }

    pub fn set_env(&mut self, name: &'static str, value: impl Into<String>) {
        self.folder.env.push((name, value.into()));
    }

    pub fn service_count(&self) -> usize {
        kubectl(&format!("get services -n {} -o name", self.namespace), "").lines().count()
    }

    /// The Service `web`.
    pub fn live(&self) -> Json {
        self.object("service/web")
    }

    pub fn object(&self, name: &str) -> Json {
        let json = kubectl(&format!("get {name} -n {} -o json", self.namespace), "");
        serde_json::from_str(&json).unwrap()
    }

    /// Patches the Service `web`.
    pub fn patch(&self, flags: &str, patch: Json) {
        self.patch_object(&format!("service/web{flags}"), patch);
    }

    pub fn patch_object(&self, name: &str, patch: Json) {
        let args =
            format!("patch {name} -n {} --type=merge --patch-file=/dev/stdin", self.namespace);
        kubectl(&args, &patch.to_string());
    }

    pub fn stored(&self) -> Json {
        let state: Json = serde_json::from_str(&self.folder.read("terraform.tfstate")).unwrap();
        state["resources"].as_array().unwrap().last().unwrap()["instances"][0].clone()
    }
}

pub fn web(metadata: &str, spec: &str, rest: &str) -> String {
    format!(
        "resource \"kubernetes_service_v1\" \"web\" {{\nmetadata {{\nname = \"web\"\nnamespace = \"NAMESPACE\"\n{metadata}\n}}\nspec {{\n{spec}\n}}\n{rest}\n}}\n"
    )
}

pub fn port(name: &str, number: u16) -> String {
    format!("port {{\nname = \"{name}\"\nport = {number}\n}}\n")
}

/// Makes `local.late` the value, which is unknown at plan whenever it has changed.
pub fn late(value: Json) -> String {
    let resource =
        format!("resource \"terraform_data\" \"late\" {{ input = jsonencode({value}) }}");
    resource + "\nlocals { late = jsondecode(terraform_data.late.output) }\n"
}

pub fn on_both(test: impl Fn(&'static str)) {
    ["terraform", "tofu"].into_iter().for_each(test);
}

pub fn example(name: &str) -> PathBuf {
    PathBuf::from(BINARY).with_file_name("examples").join(name)
}

pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in: {text}");
    }
}
