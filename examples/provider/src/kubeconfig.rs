//! Which cluster the provider block and the environment name. In doubt, none.

use std::env;
use std::path::{Path, PathBuf};

use k8s_tfstate::schema::{Attribute, Block, Usage};
use k8s_tfstate::{Schema, State, Type};
use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig, KubeconfigError};

use crate::failure::{Failure, Result};

/// With these, HashiCorp's provider goes to another server, or as another user.
const UNSUPPORTED: [&str; 12] = [
    "KUBE_CLIENT_CERT_DATA",
    "KUBE_CLIENT_KEY_DATA",
    "KUBE_CLUSTER_CA_CERT_DATA",
    "KUBE_CTX_AUTH_INFO",
    "KUBE_CTX_CLUSTER",
    "KUBE_HOST",
    "KUBE_INSECURE",
    "KUBE_PASSWORD",
    "KUBE_PROXY_URL",
    "KUBE_TLS_SERVER_NAME",
    "KUBE_TOKEN",
    "KUBE_USER",
];

const FIX: &str = "check `config_path` and `config_context`, or the variables that stand for them";

pub fn schema() -> Schema {
    let text = |name, about| Attribute::new(name, Type::String, Usage::Optional).describe(about);
    let attributes = [
        text("config_path", "The kubeconfig file. `KUBE_CONFIG_PATH` if unset."),
        text("config_context", "The context in it. `KUBE_CTX` if unset, or else the current one."),
    ];
    Schema::new(0, Block::new(attributes))
}

pub async fn load(block: &State) -> Result<Config> {
    if let Some(name) = UNSUPPORTED.into_iter().find(|name| variable(name).is_some()) {
        let cause = format!("{name} is set, and this provider does not support it");
        return Err(Failure::new(cause, "put the setting in a kubeconfig file, and unset it"));
    }
    if let Some(path) = block.unknown_paths().first() {
        let cause =
            format!("the provider's {path} is not known until apply, so the cluster is not");
        return Err(Failure::new(cause, "apply what it depends on first, with -target"));
    }
    let path = setting(block, "config_path", "KUBE_CONFIG_PATH")?;
    let context = setting(block, "config_context", "KUBE_CTX")?;

    let mut files = named_files(path);
    if files.is_empty() {
        let default = expand_home(Path::new("~/.kube/config"));
        if variable("KUBERNETES_SERVICE_HOST").is_some() && context.is_none() {
            return in_cluster(&default);
        }
        files.push(default);
    }
    let unusable = |error| Failure::caused_by("the kubeconfig cannot be used", &error, FIX);
    let options = KubeConfigOptions { context, ..KubeConfigOptions::default() };
    let merged = merge(&files).map_err(unusable)?;
    Config::from_custom_kubeconfig(merged, &options).await.map_err(unusable)
}

fn named_files(path: Option<String>) -> Vec<PathBuf> {
    if let Some(path) = path {
        return vec![expand_home(path.as_ref())];
    }
    if let Some(list) = variable("KUBE_CONFIG_PATHS") {
        return split(&list);
    }
    let listed = split(&variable("KUBECONFIG").unwrap_or_default());
    // As kubectl does, pass over missing files. If all are missing, reading one will say so.
    let existing: Vec<_> = listed.iter().filter(|path| path.exists()).cloned().collect();
    if existing.is_empty() { listed } else { existing }
}

/// In a pod, HashiCorp's provider takes the pod's cluster, and kubectl the default file.
fn in_cluster(default: &Path) -> Result<Config> {
    if default.exists() {
        let cause = format!("both this pod's cluster and {} could be meant", default.display());
        return Err(Failure::new(cause, "set `config_path`, or remove the file"));
    }
    Config::incluster()
        .map_err(|error| Failure::caused_by("the pod's account cannot be used", &error, FIX))
}

/// The first file to set something wins.
fn merge(files: &[PathBuf]) -> std::result::Result<Kubeconfig, KubeconfigError> {
    let mut merged = Kubeconfig::default();
    for file in files {
        merged = merged.merge(Kubeconfig::read_from(file)?)?;
    }
    Ok(merged)
}

fn setting(block: &State, attribute: &str, fallback: &str) -> Result<Option<String>> {
    let configured = block.get_str(attribute)?.filter(|text| !text.is_empty());
    Ok(configured.map(str::to_owned).or_else(|| variable(fallback)))
}

fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn split(list: &str) -> Vec<PathBuf> {
    let paths = env::split_paths(list).filter(|path| !path.as_os_str().is_empty());
    paths.map(|path| expand_home(&path)).collect()
}

fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
