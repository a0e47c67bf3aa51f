//! Autoscalers, whose CPU target is one number in autoscaling/v1 and a metric in v2.

use std::borrow::Cow;

use super::{Expanded, ResourceType};
use crate::path::path;
use crate::value::Map;
use crate::{Change, Converted, Path, State, Value};

pub(super) const KIND: &str = "HorizontalPodAutoscaler";

/// This type has the attributes of v2, but reads v1 unless the object has another metric.
const EITHER_VERSION: &str = "kubernetes_horizontal_pod_autoscaler";
const V1: &str = "autoscaling/v1";
const V2: &str = "autoscaling/v2";

/// `tree` as the v1 type gets it from the server, if it is a v2 object, as kubectl prints them.
pub(super) fn as_read<'t>(of: &ResourceType, tree: &'t Value) -> Cow<'t, Value> {
    if of.api_version() != V1 || tree.field("apiVersion").as_str() != Some(V2) {
        return Cow::Borrowed(tree);
    }
    let metrics = tree.field("spec").field("metrics").items();
    let mut spec = to_map(tree.field("spec"));
    spec.insert("targetCPUUtilizationPercentage", metrics.iter().find_map(cpu_target).into());
    if sole_cpu_target(tree).is_some() {
        spec.remove("metrics");
    }
    let mut object = to_map(tree);
    object.insert("apiVersion", V1.into());
    object.insert("spec", Value::Map(spec));
    Cow::Owned(Value::Map(object))
}

/// Stores a lone CPU metric as the unversioned type does.
pub(super) fn store_cpu_target(of: &ResourceType, tree: &Value, converted: &mut Converted) {
    if of.name() != EITHER_VERSION {
        return;
    }
    let Some(target) = sole_cpu_target(tree) else { return };
    let state = converted.state.value_mut();
    state.replace_at(target_attribute().steps(), target.into());
    for name in ["behavior", "metric"] {
        state.replace_at(path!["spec", 0, name].steps(), Value::List(Vec::new()));
    }
    if !tree.field("spec").field("behavior").is_null() {
        let reason = "with a CPU target alone, the provider reads autoscaling/v1";
        converted.changes.push(Change::dropped(path!["spec", "behavior"], reason));
    }
}

/// Writes the unversioned type's CPU target as the metric that it stands for.
pub(super) fn add_cpu_metric(of: &ResourceType, state: &State, expanded: &mut Expanded) {
    // A schema from elsewhere does not tell that type from the one for v2.
    let may_be_either = of.api_version() == V2 && !of.schema().is(state.schema());
    if of.name() != EITHER_VERSION && !may_be_either {
        return;
    }
    let target = state.value().at(target_attribute().steps()).and_then(Value::as_i64);
    let Some(target @ 1..) = target else { return };
    let Some(Value::Map(spec)) = expanded.object.get_mut("spec") else { return };
    if spec.get("metrics").is_some() {
        return;
    }
    spec.insert("metrics", Value::list([cpu_metric(target)]));
    if state.is_sensitive(&target_attribute()) {
        expanded.sensitive.push(path!["spec", "metrics"]);
    }
}

fn cpu_metric(utilization: i64) -> Value {
    let utilization = Value::from(utilization);
    let target = Value::map([("averageUtilization", utilization), ("type", "Utilization".into())]);
    let resource = Value::map([("name", "cpu".into()), ("target", target)]);
    Value::map([("resource", resource), ("type", "Resource".into())])
}

fn target_attribute() -> Path {
    path!["spec", 0, "target_cpu_utilization_percentage"]
}

fn sole_cpu_target(tree: &Value) -> Option<i64> {
    let [metric] = tree.field("spec").field("metrics").items() else { return None };
    cpu_target(metric)
}

fn cpu_target(metric: &Value) -> Option<i64> {
    let resource = metric.get("resource").filter(|it| it.field("name").as_str() == Some("cpu"))?;
    resource.field("target").field("averageUtilization").as_i64()
}

fn to_map(object: &Value) -> Map {
    object.entries().map(|(name, value)| (name.into(), value.clone())).collect()
}
