//! Kinds and objects by name, and the names that users give to kinds.

use std::collections::BTreeSet;
use std::fmt;

use crate::hashicorp::ResourceType;
use crate::object::DEFAULT_NAMESPACE;
use crate::value::Text;
use crate::{Error, ErrorKind, Result, Value};

/// kubectl's short names for the kinds in the catalogue, and for custom resource definitions.
const SHORT_NAMES: [(&str, &str); 23] = [
    ("cj", "CronJob"),
    ("cm", "ConfigMap"),
    ("crd", "CustomResourceDefinition"),
    ("crds", "CustomResourceDefinition"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("hpa", "HorizontalPodAutoscaler"),
    ("ing", "Ingress"),
    ("limits", "LimitRange"),
    ("netpol", "NetworkPolicy"),
    ("ns", "Namespace"),
    ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"),
    ("po", "Pod"),
    ("pv", "PersistentVolume"),
    ("pvc", "PersistentVolumeClaim"),
    ("quota", "ResourceQuota"),
    ("rc", "ReplicationController"),
    ("sa", "ServiceAccount"),
    ("sc", "StorageClass"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

/// A kind in one API version. `Display` gives it as `kubectl get` takes it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Kind {
    pub(super) name: Text,
    /// Empty for the core group.
    pub(super) group: Text,
    version: Text,
}

impl Kind {
    pub(super) fn new(api_version: &str, name: &str) -> Self {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Self { name: name.into(), group: group.into(), version: version.into() }
    }

    pub(super) fn of_type(of: &ResourceType) -> Self {
        Self::new(of.api_version(), of.kind())
    }

    pub(super) fn api_version(&self) -> String {
        let slash = if self.group.is_empty() { "" } else { "/" };
        format!("{}{slash}{}", self.group, self.version)
    }

    /// Whether `wanted`, in lower case, is one of its names, perhaps with its version and group.
    fn is_called(&self, wanted: &str) -> bool {
        let (name, rest) = wanted.split_once('.').unwrap_or((wanted, ""));
        let group = rest.strip_prefix(self.version.as_str()).and_then(|it| it.strip_prefix('.'));
        if !rest.is_empty() && rest != self.group.as_str() && group != Some(&self.group) {
            return false;
        }
        let singular = self.name.to_ascii_lowercase();
        let is_plural = matches!(name.strip_prefix(&singular), Some("s" | "es"))
            || singular.strip_suffix('y').is_some_and(|stem| name == format!("{stem}ies"));
        name == singular || is_plural || SHORT_NAMES.contains(&(name, &self.name))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.group.is_empty() {
            return f.write_str(&self.name);
        }
        write!(f, "{}.{}.{}", self.name, self.version, self.group)
    }
}

/// What names one object in a cluster.
pub(super) struct Name {
    pub(super) kind: Kind,
    /// Empty if none is given.
    pub(super) namespace: Text,
    pub(super) name: Text,
}

impl Name {
    /// # Errors
    ///
    /// If the metadata has no name, or the name or namespace is not known yet.
    pub(super) fn new(kind: Kind, metadata: &Value) -> Result<Self> {
        let [namespace, name] = ["namespace", "name"].map(|field| metadata.field(field));
        if namespace.is_unknown() || name.is_unknown() {
            return Err(Error::new(
                ErrorKind::Unknown,
                "the object's name is not known until apply",
            ));
        }
        let Some(name) = name.as_str().filter(|name| !name.is_empty()) else {
            return Err(Error::new(ErrorKind::Missing, format!("the {} has no name", kind.name)));
        };
        let namespace = namespace.as_str().unwrap_or_default();
        Ok(Self { kind, namespace: namespace.into(), name: name.into() })
    }

    pub(super) fn of_tree(object: &Value) -> Result<Self> {
        Self::new(kind_of_tree(object), object.field("metadata"))
    }

    /// The namespaces that an export may list the object under, the likeliest first. Nothing here
    /// tells whether a custom kind has namespaces, and the server ignores one that it does not need.
    pub(super) fn namespaces(&self) -> [&str; 2] {
        [if self.namespace.is_empty() { DEFAULT_NAMESPACE } else { &self.namespace }, ""]
    }
}

pub(super) fn kind_of_tree(object: &Value) -> Kind {
    let text = |field| object.field(field).as_str().unwrap_or_default();
    Kind::new(text("apiVersion"), text("kind"))
}

/// The kinds that the user named.
pub(super) struct Selection(Vec<Wanted>);

struct Wanted {
    /// In lower case.
    name: String,
    /// The groups of the built-in kinds of that name. As with kubectl, they win over custom ones.
    built_in_groups: Vec<Text>,
}

impl Selection {
    pub(super) fn new(names: &[String]) -> Self {
        let wanted = |name: &String| {
            let name = name.trim().to_ascii_lowercase();
            let kinds = ResourceType::all().iter().map(Kind::of_type);
            let groups = kinds.filter(|kind| kind.is_called(&name)).map(|kind| kind.group);
            Wanted { built_in_groups: groups.collect(), name }
        };
        Self(names.iter().map(wanted).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn allows(&self, kind: &Kind) -> bool {
        self.is_empty() || self.0.iter().any(|wanted| wanted.matches(kind))
    }

    /// Fails if a name stands for no kind, or for kinds of several groups.
    pub(super) fn check(
        &self,
        in_state: &BTreeSet<Kind>,
        in_export: &BTreeSet<Kind>,
    ) -> Result<()> {
        for wanted in self.0.iter().filter(|wanted| wanted.built_in_groups.is_empty()) {
            let name = &wanted.name;
            let mut matches = in_state.iter().chain(in_export).filter(|kind| wanted.matches(kind));
            let Some(first) = matches.next() else {
                let message =
                    format!("neither the state nor the export has a kind called `{name}`");
                return Err(Error::new(ErrorKind::Missing, message));
            };
            if let Some(second) = matches.find(|kind| kind.group != first.group) {
                let message = format!("`{name}` may be {first} or {second}; give its group too");
                return Err(Error::new(ErrorKind::Conflict, message));
            }
        }
        Ok(())
    }
}

impl Wanted {
    fn matches(&self, kind: &Kind) -> bool {
        let groups = &self.built_in_groups;
        kind.is_called(&self.name) && (groups.is_empty() || groups.contains(&kind.group))
    }
}
