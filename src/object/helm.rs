//! Telling which objects a state manages through a `helm_release`.

use std::collections::HashMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;

use crate::Result;
use crate::statefile::{Address, StateFile};

/// The address of each Helm release in a state file, by the release's namespace and name.
pub(crate) struct Releases(HashMap<(String, String), Address>);

impl Releases {
    pub(crate) fn of(file: &StateFile<'_>) -> Result<Self> {
        let mut releases = HashMap::new();
        for instance in file.instances().filter(|it| it.address().type_name() == "helm_release") {
            let state = instance.read_untyped()?;
            let text = |name| state.value().field(name).as_str().unwrap_or_default().to_owned();
            releases.insert((text("namespace"), text("name")), instance.address().clone());
        }
        Ok(Self(releases))
    }

    /// The release that installed an object. Helm names it in two annotations.
    pub(crate) fn installer_of(&self, metadata: &ObjectMeta) -> Option<&Address> {
        let text = |key| metadata.annotations.as_ref()?.get(key).cloned();
        self.0.get(&(text("meta.helm.sh/release-namespace")?, text("meta.helm.sh/release-name")?))
    }
}
