//! The provider's types, each loaded when it is first used.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use super::exceptions::{DEFAULT_ACCOUNT, NO_TWIN, REMOVED_APIS, TWINS};
use super::layout::Layout;
use super::table::{self, TypeRow};
use super::{Expanded, autoscaler, expand, flatten, history, secret};
use crate::schema::{Mode, Storage};
use crate::upgrade::Upgrader;
use crate::{Converted, Error, ErrorKind, Result, Schema, State, Value};

/// A resource type or data source of hashicorp/kubernetes that stands for one object.
///
/// ```
/// use k8s_tfstate::hashicorp::{ResourceType, Twin};
/// use k8s_tfstate::schema::Mode;
///
/// let old = ResourceType::find(Mode::Managed, "kubernetes_daemonset").unwrap();
/// assert_eq!((old.api_version(), old.kind()), ("apps/v1", "DaemonSet"));
///
/// let newest = ResourceType::for_kind("apps/v1", "DaemonSet").unwrap();
/// assert_eq!(newest.name(), "kubernetes_daemon_set_v1");
/// assert_eq!(old.twin(), Twin::Is(newest));
/// ```
pub struct ResourceType {
    row: TypeRow,
    kind: &'static str,
    /// The API version whose shape it has, if that was removed.
    removed_api: Option<&'static str>,
    loaded: OnceLock<Loaded>,
    pub(super) upgrader: OnceLock<Upgrader>,
}

/// The parts of a type that take time to build.
struct Loaded {
    layout: Layout,
    schema: Schema,
}

/// The type that a deprecated one can move to with no change of its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twin {
    /// The type is not deprecated.
    NotNeeded,
    /// This type has the same schema, and uses the same API.
    Is(&'static ResourceType),
    /// There is none, for this reason.
    Lacking(&'static str),
}

impl ResourceType {
    /// Every type: the resources by name, and then the data sources.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<ResourceType>> =
            LazyLock::new(|| table::types().map(ResourceType::new).collect());
        &ALL
    }

    fn new(row: TypeRow) -> Self {
        let kind = table::api_type(row.block);
        let removed_api = look_up(REMOVED_APIS, row.name);
        Self { row, kind, removed_api, loaded: OnceLock::new(), upgrader: OnceLock::new() }
    }

    /// The type of this mode and name.
    pub fn find(mode: Mode, name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|it| it.name() == name && it.mode() == mode)
    }

    /// The newest resource type for objects of this API version and kind.
    pub fn for_kind(api_version: &str, kind: &str) -> Option<&'static Self> {
        static NEWEST: LazyLock<Vec<&ResourceType>> = LazyLock::new(|| {
            let resources = ResourceType::all().iter().filter(|it| it.mode() == Mode::Managed);
            resources.filter(|it| it.is_first_choice()).collect()
        });
        NEWEST.iter().copied().find(|it| it.kind == kind && it.api_version() == api_version)
    }

    /// Whether it is the type that a new configuration would use for any object of its kind.
    fn is_first_choice(&self) -> bool {
        !self.is_deprecated() && self.name() != DEFAULT_ACCOUNT
    }

    /// The type whose schema a state has. A state that was read with a schema from elsewhere gets
    /// the newest type with the same attributes.
    ///
    /// # Errors
    ///
    /// If no type has that schema.
    pub fn of(state: &State) -> Result<&'static Self> {
        let schema = state.schema();
        let is_own = |it: &&Self| it.loaded.get().is_some_and(|loaded| loaded.schema.is(schema));
        if let Some(own) = Self::all().iter().find(is_own) {
            return Ok(own);
        }
        // Only a schema from elsewhere needs every type loaded.
        let alike = Self::all().iter().filter(|it| it.schema().has_type_of(schema));
        alike.min_by_key(|it| !it.is_first_choice()).ok_or_else(|| {
            let message =
                "the state has no current schema of hashicorp/kubernetes; upgrade it first";
            Error::new(ErrorKind::WrongSchema, message)
        })
    }

    /// The name, such as `kubernetes_deployment_v1`.
    pub fn name(&self) -> &'static str {
        self.row.name
    }

    /// Whether it is a resource or a data source.
    pub fn mode(&self) -> Mode {
        if self.row.mode == "data" { Mode::Data } else { Mode::Managed }
    }

    /// The `apiVersion` of its objects. A type for a beta API has the stable version, if that has
    /// the same fields.
    pub fn api_version(&self) -> &'static str {
        self.removed_api.unwrap_or(self.row.api_version)
    }

    /// The `kind` of its objects.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// What `kubectl get` calls its objects, such as `deployments`.
    pub fn plural(&self) -> &'static str {
        self.row.plural
    }

    /// Whether its objects are in a namespace.
    pub fn is_namespaced(&self) -> bool {
        self.row.flags.has("namespaced")
    }

    /// Whether the provider has deprecated it.
    pub fn is_deprecated(&self) -> bool {
        self.row.flags.has("deprecated")
    }

    /// Whether its attributes are those of a removed API, as `kubernetes_ingress`'s are. Its state
    /// can be upgraded and looked into, but not flattened to or expanded.
    pub fn has_removed_api(&self) -> bool {
        self.removed_api.is_some()
    }

    /// The `_v1` type that replaces it, if it is deprecated.
    pub fn twin(&self) -> Twin {
        if !self.is_deprecated() {
            return Twin::NotNeeded;
        }
        if let Some(reason) = look_up(NO_TWIN, self.name()) {
            return Twin::Lacking(reason);
        }
        let twin = match look_up(TWINS, self.name()) {
            Some(name) => Self::find(self.mode(), name),
            None => Self::find(self.mode(), &format!("{}_v1", self.name())),
        };
        twin.map_or(Twin::Lacking("it has no `_v1` type"), Twin::Is)
    }

    /// The provider's schema, without descriptions. Wherever the API has a single object,
    /// `max_items` is 1, also where the provider does not say so.
    ///
    /// A state file stores its states only in instances of a type that has the same schema.
    pub fn schema(&self) -> &Schema {
        &self.load().schema
    }

    /// Like [`flatten_tree`](super::flatten_tree), to this type.
    ///
    /// ```
    /// use k8s_openapi::api::core::v1::Pod;
    /// use k8s_tfstate::{hashicorp::ResourceType, object::tree::to_tree, schema::Mode};
    ///
    /// let pod: Pod = serde_json::from_str(r#"{"status": {"phase": "Running"}}"#)?;
    /// let data_source = ResourceType::find(Mode::Data, "kubernetes_pod_v1").unwrap();
    /// let state = data_source.flatten(&to_tree(&pod)?)?.state;
    /// assert_eq!(state.get_str("status")?, Some("Running"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the object is of another kind or version, or a field has the wrong type.
    pub fn flatten(&self, tree: &Value) -> Result<Converted> {
        self.read(tree, &Value::Null)
    }

    /// The state that a refresh of `prior` stores once the object has become `live`.
    ///
    /// Unlike an import, it keeps the settings and marks of `prior`, and reads the hidden keys and
    /// optional parts that `prior` has. Where the provider would keep a null, this has a zero.
    ///
    /// ```
    /// use k8s_tfstate::{hashicorp, hashicorp::ResourceType, object::tree::to_tree};
    ///
    /// let mut live = serde_json::json!({"apiVersion": "apps/v1", "kind": "Deployment"});
    /// let mut prior = hashicorp::flatten(&live)?.state;
    /// prior.set("wait_for_rollout", true)?;
    ///
    /// live["spec"] = serde_json::json!({"replicas": 3});
    /// let state = ResourceType::of(&prior)?.refresh(&prior, &to_tree(&live)?)?;
    /// assert_eq!(state.get_str("spec.replicas")?, Some("3"));
    /// assert_eq!(state.get_bool("wait_for_rollout")?, Some(true));
    /// # Ok::<(), k8s_tfstate::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `prior` is of another type. Also as [`flatten`](Self::flatten).
    pub fn refresh(&self, prior: &State, live: &Value) -> Result<State> {
        Ok(self.refresh_with_changes(prior, live)?.state)
    }

    /// The changes name, by its API path, each live field that the state does not hold.
    pub(super) fn refresh_with_changes(&self, prior: &State, live: &Value) -> Result<Converted> {
        if !self.schema().has_type_of(prior.schema()) {
            let message = format!("the state is not that of a {}", self.name());
            return Err(Error::new(ErrorKind::WrongSchema, message));
        }
        let Converted { mut state, changes } = self.read(live, prior.value())?;
        if self.kind == secret::KIND {
            secret::refresh(state.value_mut(), prior.value(), live);
        }
        Ok(Converted { state: state.with_marks_of(prior), changes })
    }

    fn read(&self, tree: &Value, prior: &Value) -> Result<Converted> {
        self.check_api()?;
        match self.kind {
            secret::KIND => secret::withhold_keys(self.read_fields(tree, prior)),
            autoscaler::KIND => {
                let tree = autoscaler::as_read(self, tree);
                let mut converted = self.read_fields(&tree, prior)?;
                autoscaler::store_cpu_target(self, &tree, &mut converted);
                Ok(converted)
            }
            _ => self.read_fields(tree, prior),
        }
    }

    fn read_fields(&self, tree: &Value, prior: &Value) -> Result<Converted> {
        for (name, expected) in [("kind", self.kind), ("apiVersion", self.api_version())] {
            if tree.field(name).as_str() != Some(expected) {
                let message =
                    format!("{} takes a {} {}", self.name(), self.api_version(), self.kind);
                return Err(Error::new(ErrorKind::WrongInput, message).within(name));
            }
        }
        flatten::root(self, tree, prior)
    }

    pub(super) fn expand(&self, state: &State) -> Result<Expanded> {
        self.check_api()?;
        let mut expanded = expand::root(self, state)?;
        match self.kind {
            secret::KIND => secret::add_binary_data(state.value(), &mut expanded)?,
            autoscaler::KIND => autoscaler::add_cpu_metric(self, state, &mut expanded),
            _ => {}
        }
        Ok(expanded.with_secrets_marked())
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.load().layout
    }

    fn load(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let layout = Layout::root(self.row.mode, self.row.block, self.is_namespaced());
            let schema = Schema::new(self.row.version, layout.block.clone());
            let schema =
                history::with_removals(schema, &layout, |_| true).with_storage(self.storage());
            Loaded { layout, schema }
        })
    }

    /// The table stores equal blocks once, so its rows alone tell which types share a schema.
    fn storage(&self) -> Storage {
        let schema_key = |it: &Self| (it.row.block, it.row.version, it.row.mode);
        let alike = Self::all().iter().filter(|it| schema_key(it) == schema_key(self));
        let name = format!("the state of this {}", self.kind);
        Storage::new(&name, self.mode(), alike.map(Self::name))
    }

    fn check_api(&self) -> Result<()> {
        let Some(api) = self.removed_api else { return Ok(()) };
        let message =
            format!("{} has the shape of {api}, which Kubernetes has removed", self.name());
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
}

impl PartialEq for ResourceType {
    fn eq(&self, other: &Self) -> bool {
        (self.mode(), self.name()) == (other.mode(), other.name())
    }
}

impl Eq for ResourceType {}

impl fmt::Debug for ResourceType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.row.mode, self.name())
    }
}
