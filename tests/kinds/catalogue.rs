use k8s_openapi::api::{
    admissionregistration::v1::*, apps::v1::*, autoscaling, batch::v1::*, core::v1::*,
    discovery::v1::EndpointSlice, networking::v1::*, node::v1::RuntimeClass,
    policy::v1::PodDisruptionBudget, rbac::v1::*, scheduling::v1::PriorityClass, storage::v1::*,
};
use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1::APIService;
use k8s_tfstate::hashicorp::{self, ResourceType, Twin};
use k8s_tfstate::object::tree::{from_tree, to_tree};
use k8s_tfstate::schema::{Mode, ProviderSchemas};
use k8s_tfstate::statefile::{Address, StateFile};
use k8s_tfstate::upgrade::Stored;
use k8s_tfstate::{ErrorKind, State};
use serde_json::json;

use crate::objects::{object, readable_types};
use crate::support::data;

const PROVIDER: &str = "registry.terraform.io/hashicorp/kubernetes";

/// Checks the types of this kind, and counts them.
fn check_names<T>() -> usize
where
    T: k8s_openapi::Resource + serde::Serialize + serde::de::DeserializeOwned,
{
    let is_of_kind =
        |of: &&ResourceType| (of.api_version(), of.kind()) == (T::API_VERSION, T::KIND);
    let types: Vec<_> = readable_types().filter(is_of_kind).collect();
    for of in &types {
        let full = to_tree(&object(of, || Some(true))).unwrap();
        let typed: T = from_tree(&full).unwrap_or_else(|error| panic!("{of:?}: {error}"));
        let returned = to_tree(&typed).unwrap();
        assert_eq!(of.flatten(&returned), of.flatten(&full), "{of:?}");
        assert_eq!(of.plural(), T::URL_PATH_SEGMENT);
        let is_namespaced = std::any::type_name::<T::Scope>().contains("Namespace");
        assert_eq!(of.is_namespaced(), is_namespaced);

        let state = of.flatten(&full).unwrap().state;
        let typed = hashicorp::expand_tree(&state).unwrap().into_typed::<T>().unwrap();
        assert_eq!(typed.changes, [], "{of:?}");
    }
    types.len()
}

#[test]
fn k8s_openapi_has_every_api_name() {
    macro_rules! checked {
        ($($kind:ty),+) => { [$(check_names::<$kind>()),+].iter().sum::<usize>() };
    }
    let count = checked!(
        APIService,
        ClusterRole,
        ClusterRoleBinding,
        ConfigMap,
        CronJob,
        CSIDriver,
        DaemonSet,
        Deployment,
        Endpoints,
        EndpointSlice,
        autoscaling::v1::HorizontalPodAutoscaler,
        autoscaling::v2::HorizontalPodAutoscaler,
        Ingress,
        IngressClass,
        Job,
        LimitRange,
        MutatingWebhookConfiguration,
        Namespace,
        NetworkPolicy,
        PersistentVolume,
        PersistentVolumeClaim,
        Pod,
        PodDisruptionBudget,
        PriorityClass,
        ReplicationController,
        ResourceQuota,
        Role,
        RoleBinding,
        RuntimeClass,
        Secret,
        Service,
        ServiceAccount,
        StatefulSet,
        StorageClass,
        ValidatingWebhookConfiguration
    );
    assert_eq!(count, readable_types().count());
}

#[test]
fn a_twin_has_the_same_schema_and_five_types_have_none() {
    let mut lacking = Vec::new();
    for of in ResourceType::all().iter().filter(|of| of.mode() == Mode::Managed) {
        match of.twin() {
            Twin::Is(twin) => assert_eq!(twin.schema(), of.schema(), "{of:?}"),
            Twin::Lacking(_) => lacking.push(of.name().trim_start_matches("kubernetes_")),
            Twin::NotNeeded => assert!(!of.is_deprecated()),
        }
    }
    let expected = "cron_job csi_driver horizontal_pod_autoscaler ingress pod_disruption_budget";
    assert_eq!(lacking.join(" "), expected);
}

#[test]
fn a_state_is_stored_only_under_a_type_with_its_schema() {
    let mode_and_shape =
        |of: &ResourceType| (of.mode(), of.schema().version(), of.schema().ty().clone());
    for of in readable_types() {
        let state = of.flatten(&to_tree(&object(of, || None)).unwrap()).unwrap().state;
        for target in ResourceType::all() {
            let prefix = if target.mode() == Mode::Data { "data." } else { "" };
            let address: Address = format!("{prefix}{}.it", target.name()).parse().unwrap();
            let stored = StateFile::new("x").add(PROVIDER, [(address, &state)]).map(drop);
            let is_alike =
                of.kind() == target.kind() && mode_and_shape(of) == mode_and_shape(target);
            let expected = if is_alike { Ok(()) } else { Err(ErrorKind::WrongSchema) };
            assert_eq!(stored.map_err(|error| error.kind()), expected, "{of:?} as {target:?}");
        }
    }
}

#[test]
fn every_type_has_lookups_hints_and_pruning() {
    for of in ResourceType::all() {
        let old = br#"{"metadata": [{"name": "it", "self_link": "/x"}]}"#;
        let upgraded = of.upgrade(Stored::json(0, old).unwrap()).unwrap();
        assert_eq!(upgraded.changes[0].path.to_string(), "metadata[0].self_link", "{of:?}");
        assert_eq!(upgraded.state.get_str("metadata.name"), Ok(Some("it")), "{of:?}");
        let hint = upgraded.state.get("metadata.resourceVersion").unwrap_err().to_string();
        assert!(hint.contains("write `metadata.resource_version`"), "{of:?}: {hint}");
    }
}

#[test]
fn each_kind_has_its_newest_type() {
    for of in readable_types() {
        let newest = ResourceType::for_kind(of.api_version(), of.kind()).unwrap();
        let version = of.api_version().rsplit('/').next().unwrap();
        let name = format!("kubernetes{}{version}", of.kind()).to_lowercase();
        assert_eq!(newest.name().replace('_', ""), name);
    }
    assert_eq!(ResourceType::for_kind("apps/v1", "ReplicaSet"), None);
}

#[test]
fn lookups_pass_through_single_objects_and_explain_removals() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"},
        "spec": {"containers": [{"name": "a", "livenessProbe": {"tcpSocket": {"port": 80}}}]}});
    let state = hashicorp::flatten(&pod).unwrap().state;
    assert_eq!(state.get_str("spec.container[0].liveness_probe.tcp_socket.port"), Ok(Some("80")));
    assert!(state.get("metadata.self_link").unwrap_err().to_string().contains("1.20"));
    let hint = state.get("spec.containers").unwrap_err().to_string();
    assert!(hint.contains("write `spec.container`"), "{hint}");
}

#[test]
fn a_state_with_the_providers_own_schema_expands_the_same() {
    let schemas = ProviderSchemas::parse(&data("schemas/kubernetes-3.1.0.json")).unwrap();
    let of = ResourceType::for_kind("v1", "Service").unwrap();
    let own = hashicorp::flatten(&object(of, || Some(true))).unwrap().state;
    let schema = schemas.get("kubernetes", Mode::Managed, of.name()).unwrap();
    let loaded = State::new(schema, own.value().clone()).unwrap();
    assert_eq!(hashicorp::expand::<Service>(&loaded).unwrap(), hashicorp::expand(&own).unwrap());

    let error = hashicorp::expand::<Pod>(&loaded).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongSchema);
    assert_eq!(error.message(), "the state holds a v1 Service, not a v1 Pod");
}
