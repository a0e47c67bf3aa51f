//! Planning a Service.

mod forecast;

use std::borrow::Cow;

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

pub(super) use self::forecast::Forecast;
use super::spec::SpecExt;
use super::validate::immutable_changes;
use super::{Readiness, Shape, defaults, expand, expand_partial, flatten};
use crate::path::path;
use crate::plan::Plan;
use crate::{Error, ErrorKind, Path, Result, State, Value};

/// The plan for taking a Service from `prior` to `config`, both in the complete shape. A null
/// `prior` is a create, and a null `config` a destroy.
///
/// Defaults are known, and only what the server or a controller will choose is unknown. Ports
/// keep their node ports by name, or else by number and protocol, never by position. If the API
/// cannot make the change in place, the state is that of a new Service and
/// [`replace`](Plan::replace) says why.
///
/// ```
/// use k8s_tfstate::{State, service::{self, Shape}};
///
/// let nothing = State::null(Shape::Complete.schema());
/// let mut config = nothing.clone();
/// config.set("metadata.name", "web")?;
/// config.set("spec.port[0].port", 80)?;
///
/// let plan = service::plan(&nothing, &config)?;
/// assert_eq!(plan.state.get_str("spec.port[0].target_port")?, Some("80"));
/// assert!(plan.state.get("spec.cluster_ip")?.is_unknown());
/// # Ok::<(), k8s_tfstate::Error>(())
/// ```
///
/// # Errors
///
/// If a state has another shape or cannot be expanded. The configuration is not
/// [validated](super::validate_config).
pub fn plan(prior: &State, config: &State) -> Result<Plan> {
    require_complete([prior, config])?;
    if config.is_null() || config.value().is_unknown() {
        return Plan::new(prior, config, config.clone());
    }
    let unknown = config.unknown_paths();
    let mut wanted = expand_partial(&assume_unchanged(prior, config, &unknown))?.service;
    defaults::apply(&mut wanted);
    if prior.is_null() {
        return create(config, wanted, &unknown);
    }
    let mut old = expand(prior)?;
    defaults::apply(&mut old);

    let replace = replacements(&old, &wanted, &unknown);
    if !replace.is_empty() {
        return Ok(Plan { replace, ..create(config, wanted, &unknown)? });
    }
    let forecast = Forecast::new(Some(&old), wanted, &unknown);
    let mut plan = Plan::new(prior, config, predicted_state(&forecast, config))?;
    if plan.state.value() != prior.value() {
        open_observed(&mut plan.state, &old, &forecast.service, &unknown);
    }
    Ok(plan)
}

pub(super) fn require_complete<const N: usize>(states: [&State; N]) -> Result<()> {
    if states.iter().all(|state| state.schema().has_type_of(Shape::Complete.schema())) {
        return Ok(());
    }
    let message = "only the complete shape can be planned; convert or upgrade the state first";
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn create(config: &State, wanted: Service, unknown: &[Path]) -> Result<Plan> {
    let forecast = Forecast::new(None, wanted, unknown);
    let mut predicted = predicted_state(&forecast, config);
    let metadata = [
        "creation_timestamp",
        "finalizers",
        "generation",
        "owner_references",
        "resource_version",
        "uid",
    ];
    metadata.into_iter().for_each(|name| open(&mut predicted, &path!["metadata", 0, name]));
    open(&mut predicted, &path!["status"]);
    if forecast.service.metadata.name.is_none() {
        open(&mut predicted, &path!["metadata", 0, "name"]);
    }
    if forecast.service.metadata.name.is_none()
        || ["name", "namespace"].iter().any(|name| is_unknown(unknown, "metadata", name))
    {
        open(&mut predicted, &path!["id"]);
    }
    Plan::new(&State::null(config.schema()), config, predicted)
}

/// `config` with the prior value for each unknown one, which is what it usually turns out to be.
fn assume_unchanged<'c>(prior: &State, config: &'c State, unknown: &[Path]) -> Cow<'c, State> {
    let mut config = Cow::Borrowed(config);
    for (path, old) in
        unknown.iter().filter_map(|path| Some((path, prior.value().at(path.steps())?)))
    {
        config.to_mut().value_mut().replace_at(path.steps(), old.clone());
    }
    config
}

fn predicted_state(forecast: &Forecast, config: &State) -> State {
    let mut state = flatten(&forecast.service);
    // An attribute that is configured, if only as a zero, cannot wait: it is never planned as unknown.
    let is_set = |value: &Value| !value.is_null() && !value.items().iter().any(Value::is_keyed);
    let waiting =
        forecast.waiting.iter().filter(|path| !config.value().at(path.steps()).is_some_and(is_set));
    forecast.open.iter().chain(waiting).for_each(|path| open(&mut state, path));
    state.value_mut().replace_at(&["wait_for_load_balancer".into()], true.into());
    state
}

/// Makes the value at `path` unknown, if it exists.
fn open(state: &mut State, path: &Path) {
    state.value_mut().replace_at(path.steps(), Value::UNKNOWN);
}

/// Opens what the server and controllers may write in answer to an update.
fn open_observed(planned: &mut State, old: &Service, new: &Service, unknown: &[Path]) {
    open(planned, &path!["metadata", 0, "resource_version"]);
    if old.metadata.generation.is_some() {
        open(planned, &path!["metadata", 0, "generation"]);
    }
    // A load balancer is configured by the spec and by annotations, but not by labels.
    let has_load_balancer =
        [old, new].into_iter().flat_map(|service| &service.spec).any(SpecExt::is_load_balancer);
    let stirred = || {
        old.spec != new.spec
            || old.metadata.annotations != new.metadata.annotations
            || unknown
                .iter()
                .any(|path| path.names().any(|name| matches!(name, "spec" | "annotations")))
            || !matches!(Readiness::of(old), Readiness::Ready(_))
    };
    if old.status.is_none() || is_unknown(unknown, "spec", "type") || has_load_balancer && stirred()
    {
        open(planned, &path!["status"]);
        open(planned, &path!["metadata", 0, "finalizers"]);
    }
}

fn replacements(old: &Service, new: &Service, unknown: &[Path]) -> Vec<Path> {
    let (was, now) = (&old.metadata, &new.metadata);
    let generated = now.name.is_none();
    let metadata = [
        ("name", !generated && now.name != was.name || is_unknown(unknown, "metadata", "name")),
        (
            "namespace",
            now.namespace != was.namespace || is_unknown(unknown, "metadata", "namespace"),
        ),
        (
            "generate_name",
            generated
                && (now.generate_name != was.generate_name
                    || is_unknown(unknown, "metadata", "generate_name")),
        ),
    ];
    let mut paths: Vec<_> = metadata
        .into_iter()
        .filter(|(_, changed)| *changed)
        .map(|(name, _)| path!["metadata", 0, name])
        .collect();
    if let (Some(old), Some(new)) = (&old.spec, &new.spec) {
        paths.extend(
            spec_replacements(old, new, unknown).into_iter().map(|name| path!["spec", 0, name]),
        );
    }
    paths
}

/// Terraform cannot turn an update into a replacement later, so an unknown counts as the worst.
fn spec_replacements(old: &ServiceSpec, new: &ServiceSpec, unknown: &[Path]) -> Vec<&'static str> {
    if unknown.is_empty() {
        return immutable_changes(old, new).into_iter().map(|(name, _)| name).collect();
    }
    let is_unknown = |name| is_unknown(unknown, "spec", name);
    let mut worst = new.clone();
    let other = || Some("something else".to_owned());
    if is_unknown("cluster_ip") {
        worst.cluster_ip = other();
    }
    if is_unknown("cluster_ips") {
        worst.cluster_ips = other().map(|other| vec![other; 2]);
    }
    if is_unknown("ip_families") {
        worst.ip_families = other().map(|other| vec![other]);
    }
    if is_unknown("load_balancer_class") {
        worst.load_balancer_class = other();
    }
    if is_unknown("health_check_node_port") {
        worst.health_check_node_port = Some(-1);
    }
    spec_replacements(old, &worst, &[])
}

/// Whether any part of the attribute `name` of a top-level block is unknown.
fn is_unknown(unknown: &[Path], block: &str, name: &str) -> bool {
    unknown.iter().any(|path| path.names().zip([block, name]).all(|(left, right)| left == right))
}
