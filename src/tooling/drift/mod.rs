//! The drift of a whole state from an export of the cluster.

mod kinds;
mod live;
mod managed;
mod report;

use std::collections::BTreeSet;

use self::kinds::{Kind, Selection};
pub use self::live::FailedExport;
use self::live::Live;
use self::managed::{Managed, Reading};
pub use self::report::{DriftReport, DriftSummary, InstanceDrift, NotCompared};
use crate::hashicorp::IgnoredKeys;
use crate::object::Drift;
use crate::schema::Mode;
use crate::statefile::{Format, Instance, StateFile};
use crate::{Error, ErrorKind, Path, Result};

/// What [`DriftOptions::provider`] calls a configuration that has no alias.
const NO_ALIAS: &str = "default";

/// Which instances [`drift`] compares, and what it overlooks. By default it compares all of them,
/// and overlooks nothing.
///
/// ```
/// use k8s_tfstate::{statefile::StateFile, tooling::{DriftOptions, drift}};
///
/// let state = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace_v1", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let mut options = DriftOptions::default();
/// options.kinds.push("namespaces".into());
///
/// let export = r#"{"apiVersion": "v1", "kind": "List", "items": []}"#;
/// assert_eq!(drift(&state, export, &options)?.summary().gone, 1);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DriftOptions {
    /// The kinds that the export was asked for. An object of these that it lacks is gone, and
    /// every other kind is out of scope.
    ///
    /// Each is a name that `kubectl get` takes, in any case: `Deployment`, `deployments`, `deploy`
    /// or `deployments.apps`.
    pub kinds: Vec<String>,
    /// The alias of the provider whose cluster was exported, or `default` for the one that has
    /// none. The instances of the others are out of scope.
    pub provider: Option<String>,
    /// The provider's `ignore_labels` and `ignore_annotations`.
    pub ignored: IgnoredKeys,
}

/// Compares every managed Kubernetes instance in a state with an export of the cluster.
///
/// `export` is what `kubectl get` prints as JSON or, with the `yaml` feature, as YAML: any number of
/// lists and objects, one after another. An object that it lacks is gone only if it holds another
/// of that kind, or [`DriftOptions::kinds`] names the kind. The [guide](crate::guide::drift) has the
/// rules.
///
/// ```
/// use k8s_tfstate::statefile::StateFile;
/// use k8s_tfstate::tooling::{DriftOptions, drift};
///
/// let state = StateFile::parse(r#"{"version": 4, "resources": [{
///     "mode": "managed", "type": "kubernetes_namespace_v1", "name": "shop",
///     "instances": [{"attributes": {"metadata": [{"name": "shop"}]}}]
/// }]}"#)?;
/// let export = r#"{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "other"}}"#;
///
/// let report = drift(&state, export, &DriftOptions::default())?;
/// assert_eq!(report.instances[0].to_string(), "kubernetes_namespace_v1.shop: gone");
/// assert_eq!(report.summary().gone, 1);
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If the export is malformed or [has failed](FailedExport), or the options name a kind or alias
/// that does not exist. A malformed instance is no error: it is [not compared](NotCompared).
pub fn drift(state: &StateFile<'_>, export: &str, options: &DriftOptions) -> Result<DriftReport> {
    let live = Live::parse(export)?;
    if live.is_empty() && options.kinds.is_empty() {
        return Err(FailedExport::NoObjects.into_error());
    }
    let selection = Selection::new(&options.kinds);
    let mut report = DriftReport::default();
    let (mut kinds_in_state, mut aliases) = (BTreeSet::new(), BTreeSet::new());
    for instance in state.instances().filter(|it| it.address().mode() == Mode::Managed) {
        let Some(Reading { kind, managed }) = Reading::of(instance) else { continue };
        aliases.insert(alias(instance));
        kinds_in_state.extend(kind.clone());

        let is_selected = match &kind {
            Some(kind) => selection.allows(kind),
            // What cannot be read may be of any kind.
            None => selection.is_empty() || matches!(managed, Err(NotCompared::Unreadable(_))),
        };
        if !is_selected || options.provider.as_ref().is_some_and(|it| it != alias(instance)) {
            report.out_of_scope += 1;
            continue;
        }
        if managed.is_ok() {
            report.kinds.extend(kind.as_ref().map(Kind::to_string));
            report.providers.insert(alias(instance).to_owned());
        }
        let (drift, computed_fields) = match managed.and_then(|it| compare(&it, &live, options)) {
            Ok((drift, computed_fields)) => (Ok(drift), computed_fields),
            Err(reason) => (Err(reason), Vec::new()),
        };
        let address = instance.address().clone();
        report.instances.push(InstanceDrift { address, drift, computed_fields });
    }
    // A misspelt option would put everything out of scope, which reads as no drift.
    selection.check(&kinds_in_state, live.kinds())?;
    check_provider(state, options, &aliases)?;
    Ok(report)
}

/// Also gives the [computed fields](InstanceDrift::computed_fields) that have changed.
fn compare(
    managed: &Managed,
    live: &Live<'_>,
    options: &DriftOptions,
) -> Result<(Drift, Vec<Path>), NotCompared> {
    let copies = live.find(&managed.name)?;
    let Some(first) = copies.first() else {
        let is_covered = !options.kinds.is_empty() || live.has_kind(&managed.name.kind);
        if !is_covered {
            return Err(NotCompared::KindNotExported(managed.name.kind.to_string()));
        }
        return Ok((Drift::Gone, Vec::new()));
    };
    // Overlapping exports list an object twice, perhaps at two moments or in two API versions.
    let mut outcomes = Vec::new();
    for copy in copies.iter().filter(|copy| managed.can_compare(copy.api_version())) {
        outcomes.push((managed.drift(copy, &options.ignored)?, copy));
    }
    let Some((drift, copy)) = outcomes.pop() else {
        return Err(NotCompared::OtherVersion {
            stored: managed.name.kind.api_version(),
            exported: first.api_version().to_owned(),
        });
    };
    let do_agree = |(other, _): &(Drift, _)| {
        (other.status(), other.differences()) == (drift.status(), drift.differences())
    };
    if !outcomes.iter().all(do_agree) {
        return Err(NotCompared::ConflictingCopies);
    }
    let computed_fields = managed.changed_computed_fields(copy, &drift);
    Ok((drift, computed_fields))
}

fn alias<'a>(instance: &'a Instance<'_>) -> &'a str {
    instance.provider().and_then(|provider| provider.alias()).unwrap_or(NO_ALIAS)
}

fn check_provider(
    state: &StateFile<'_>,
    options: &DriftOptions,
    aliases: &BTreeSet<&str>,
) -> Result<()> {
    let Some(wanted) = options.provider.as_deref() else { return Ok(()) };
    if matches!(state.format(), Format::ShownState | Format::ShownPlan) {
        let message = "`show -json` does not record provider aliases; use `terraform state pull`";
        return Err(Error::new(ErrorKind::WrongInput, message));
    }
    if aliases.is_empty() || aliases.contains(wanted) {
        return Ok(());
    }
    let known = Vec::from_iter(aliases.iter().copied()).join(", ");
    let message = format!("no Kubernetes provider has the alias `{wanted}`; the state has {known}");
    Err(Error::new(ErrorKind::Missing, message))
}
