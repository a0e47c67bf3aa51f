//! The calls about `kubernetes_service_v1`.

use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::service::{self, After, Id, Readiness, Shape, TYPE_NAME};
use k8s_tfstate::{Converted, Diagnostic, Path, Severity, State};

use crate::cluster::{self, Cluster};
use crate::proto::*;
use crate::wire::{self, Failure, Reply, Result, decode_resource, encode, identity};

const DELETE_TIMEOUT: Duration = Duration::from_secs(600);

pub fn validate(request: &ConfigRequest) -> Result<Validated> {
    Ok(Validated {
        diagnostics: wire::diagnostics(&service::validate_config(&decode_resource(
            &request.config,
        )?)),
    })
}

pub fn upgrade(request: &UpgradeRequest) -> Result<StateReply> {
    let upgraded = Shape::Complete.upgrade(wire::stored(request.version, &request.raw)?)?;
    Ok(StateReply { state: encode(&upgraded.state), diagnostics: losses(&upgraded) })
}

pub fn upgrade_identity(request: &UpgradeRequest) -> Result<IdentityReply> {
    let read = wire::stored(request.version, &request.raw)?.read(Id::identity_schema())?;
    Ok(IdentityReply {
        identity: Some(Identity { data: encode(&read.state) }),
        diagnostics: Vec::new(),
    })
}

pub fn move_in(request: &MoveRequest) -> Result<Moved> {
    let moved =
        service::move_state(&request.source_type, wire::stored(request.version, &request.raw)?)?;
    Ok(Moved {
        state: encode(&moved.state),
        diagnostics: losses(&moved),
        identity: identity(&moved.state),
    })
}

pub fn plan(request: PlanRequest) -> Result<Planned> {
    let prior = decode_resource(&request.prior)?;
    let plan = service::plan(&prior, &decode_resource(&request.config)?)?;
    let identity = request.identity.filter(|_| !prior.is_null() && plan.replace.is_empty());
    Ok(Planned {
        state: encode(&plan.state),
        replace: plan.replace.iter().map(wire::path).collect(),
        diagnostics: Vec::new(),
        identity,
    })
}

/// Whatever fails, the reply holds the last state that is known to be true.
pub async fn apply(cluster: &Cluster, request: ApplyRequest) -> Applied {
    let mut reply = Applied {
        state: request.prior.clone(),
        identity: request.identity.clone(),
        diagnostics: Vec::new(),
    };
    match try_apply(cluster, &request, &mut reply).await {
        Ok(()) => reply,
        Err(failure) => reply.failed(&failure),
    }
}

async fn try_apply(cluster: &Cluster, request: &ApplyRequest, reply: &mut Applied) -> Result<()> {
    let (prior, planned) = (decode_resource(&request.prior)?, decode_resource(&request.planned)?);
    let mut store =
        |state: &State| (reply.state, reply.identity) = (encode(state), identity(state));
    if planned.is_null() {
        delete(cluster, &prior).await?;
        store(&planned);
        return Ok(());
    }
    let (timeout, start) = (service::wait_timeout(&prior, &planned)?, Instant::now());
    let mut live = if prior.is_null() {
        cluster.create(&planned).await?
    } else {
        cluster.update(&prior, &planned).await?
    };
    loop {
        let state = service::reconcile(&live, After::Apply(&planned))?;
        store(&state);
        let Some(timeout) = timeout.filter(|_| Readiness::of(&live) == Readiness::Pending) else {
            return Ok(());
        };
        if !cluster.pause(start, timeout).await {
            return Err(Failure(service::explain_pending(&live).into_iter().collect()));
        }
        live = existing(cluster, &Id::of_state(&state)?).await?;
    }
}

/// Waits for finalizers, since a replacement needs the name.
async fn delete(cluster: &Cluster, prior: &State) -> Result<()> {
    let (id, uid, start) = (Id::of_state(prior)?, cluster::uid(prior)?, Instant::now());
    cluster.delete(prior).await?;
    let is_ours = |live: &Service| uid.is_none() || live.metadata.uid.as_deref() == uid;
    while let Some(live) = cluster.get(&id).await?.filter(is_ours) {
        if !cluster.pause(start, DELETE_TIMEOUT).await {
            let finalizers = live.metadata.finalizers.unwrap_or_default().join(", ");
            return Err(Failure::new(
                format!("{id} still exists, with the finalizers [{finalizers}]"),
                "see their controllers",
            ));
        }
    }
    Ok(())
}

pub async fn refresh(cluster: &Cluster, request: RefreshRequest) -> Result<Refreshed> {
    let prior = decode_resource(&request.state)?;
    let state = match cluster.get(&Id::of_state(&prior)?).await? {
        Some(live) => service::reconcile(&live, After::Refresh(&prior))?,
        None => State::null(prior.schema()),
    };
    Ok(Refreshed { state: encode(&state), identity: identity(&state), diagnostics: Vec::new() })
}

pub async fn import(cluster: &Cluster, request: ImportRequest) -> Result<Imported> {
    let id = match request.identity.filter(|_| request.id.is_empty()) {
        Some(identity) => Id::from_identity(&wire::decode(Id::identity_schema(), &identity.data)?)?,
        None => request.id.parse()?,
    };
    let state = service::reconcile(&existing(cluster, &id).await?, After::Import)?;
    let resource = ImportedResource {
        type_name: TYPE_NAME.into(),
        state: encode(&state),
        identity: identity(&state),
    };
    Ok(Imported { resources: vec![resource], diagnostics: Vec::new() })
}

pub async fn read_data(cluster: &Cluster, request: ConfigRequest) -> Result<StateReply> {
    let config = wire::decode(Shape::CompleteData.schema(), &request.config)?;
    let state = service::reconcile(
        &existing(cluster, &Id::of_state(&config)?).await?,
        After::Read(&config),
    )?;
    Ok(StateReply { state: encode(&state), diagnostics: Vec::new() })
}

async fn existing(cluster: &Cluster, id: &Id) -> Result<Service> {
    cluster.get(id).await?.ok_or_else(|| {
        Failure::new(format!("there is no Service {id}"), "check its namespace and name")
    })
}

fn losses(converted: &Converted) -> Vec<crate::proto::Diagnostic> {
    let dropped = converted.changes.iter().filter(|change| change.moved_to.is_none());
    let warnings = dropped.map(|change| {
        Diagnostic::new(
            Severity::Warning,
            Path::root(),
            "The upgraded state leaves a value out",
            change.to_string(),
        )
    });
    wire::diagnostics(&warnings.collect::<Vec<_>>())
}
