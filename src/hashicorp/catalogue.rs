//! The provider's types, each loaded when it is first used.

use std::borrow::Cow;
use std::fmt;
use std::sync::{LazyLock, OnceLock};

use super::exceptions::{NO_TWIN, REMOVED_APIS, TWINS};
use super::layout::Layout;
use super::table::{self, TypeRow};
use super::{Expanded, autoscaler, expand, flatten, history, secret};
use crate::schema::Mode;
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
    loaded: OnceLock<(Layout, Schema)>,
    pub(super) upgrader: OnceLock<Upgrader>,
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
        let (kind, removed_api) = (table::api_type(row.block), look_up(REMOVED_APIS, row.name));
        Self { row, kind, removed_api, loaded: OnceLock::new(), upgrader: OnceLock::new() }
    }

    /// The type of this mode and name.
    pub fn find(mode: Mode, name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|it| it.name() == name && it.mode() == mode)
    }

    /// The newest resource type for objects of this API version and kind.
    pub fn for_kind(api_version: &str, kind: &str) -> Option<&'static Self> {
        // The name must go on with the kind, which rules out the default service account.
        let initial = kind.chars().next()?.to_ascii_lowercase();
        Self::all().iter().find(|it| {
            it.kind == kind
                && it.api_version() == api_version
                && it.mode() == Mode::Managed
                && it.name().trim_start_matches("kubernetes_").starts_with(initial)
                && !it.is_deprecated()
        })
    }

    /// The type whose schema a state has. A state that was read with a schema from elsewhere gets
    /// the newest type with the same attributes.
    ///
    /// # Errors
    ///
    /// If no type has that schema.
    pub fn of(state: &State) -> Result<&'static Self> {
        let is_own = |it: &&Self| it.loaded.get().is_some_and(|(_, own)| own.is(state.schema()));
        let equal = || {
            let equal = Self::all().iter().filter(|it| it.schema().has_type_of(state.schema()));
            equal.min_by_key(|it| it.is_deprecated())
        };
        Self::all().iter().find(is_own).or_else(equal).ok_or_else(|| {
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
        let name =
            look_up(TWINS, self.name()).map_or_else(|| format!("{}_v1", self.name()), String::from);
        Self::find(self.mode(), &name).map_or(Twin::Lacking("it has no `_v1` type"), Twin::Is)
    }

    /// The provider's schema, without descriptions. Wherever the API has a single object,
    /// `max_items` is 1, also where the provider does not say so.
    pub fn schema(&self) -> &Schema {
        &self.load().1
    }

    /// Like [`flatten_tree`](super::flatten_tree), to this type.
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
        let is_autoscaler = self.kind == autoscaler::KIND;
        let tree =
            if is_autoscaler { autoscaler::as_read(self, tree) } else { Cow::Borrowed(tree) };
        for (name, expected) in [("kind", self.kind), ("apiVersion", self.api_version())] {
            if tree.field(name).as_str() != Some(expected) {
                let message =
                    format!("{} takes a {} {}", self.name(), self.api_version(), self.kind);
                return Err(Error::new(ErrorKind::WrongInput, message).within(name));
            }
        }
        let mut converted = flatten::root(self, &tree, prior);
        if let (true, Ok(converted)) = (is_autoscaler, &mut converted) {
            autoscaler::store_cpu_target(self, &tree, converted);
        }
        if self.kind == secret::KIND { secret::withhold_keys(converted) } else { converted }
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
        &self.load().0
    }

    fn load(&self) -> &(Layout, Schema) {
        self.loaded.get_or_init(|| {
            let layout = Layout::root(self.row.mode, self.row.block, self.is_namespaced());
            let schema = history::with_removals(
                Schema::new(self.row.version, layout.block.clone()),
                &layout,
            );
            (layout, schema)
        })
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
