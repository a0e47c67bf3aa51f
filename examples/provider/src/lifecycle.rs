//! Terraform's requests as calls to the API, for any kind.

use std::time::Duration;

use k8s_openapi::{Metadata, Resource};
use k8s_tfstate::object::Id;
use k8s_tfstate::protocol::{Import, Request};
use k8s_tfstate::resource::{self, After, Kind, Operation, reconcile};
use k8s_tfstate::{Diagnostic, State};

use crate::api::{self, Deletion};
use crate::failure::{Failure, Result};
use crate::session::{ATTEMPTS, Session};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// What an apply still has to wait for, given the live object and the planned state.
pub type Pending<T> = fn(&T, &State) -> Option<Diagnostic>;

/// Leaves the outcome in the session.
pub async fn serve<K: Kind>(
    session: &mut Session<'_>,
    request: Request,
    pending: Pending<K::Object>,
) {
    let outcome = match request {
        Request::Apply { prior, planned, .. } => {
            apply::<K>(session, &prior, planned, pending).await
        }
        Request::Read { prior } => refresh::<K>(session, &prior).await,
        Request::Import(target) => import::<K>(session, target).await,
        Request::ReadData { config } => read_data::<K>(session, &config).await,
        Request::Configure { .. } | Request::Stop => return,
    };
    match outcome {
        Ok(state) => session.state = Some(state),
        Err(Failure(found)) => session.diagnostics.extend(found),
    }
}

async fn apply<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
    planned: State,
    pending: Pending<K::Object>,
) -> Result<State> {
    if planned.is_null() {
        session.timeout = resource::timeout(prior, Operation::Delete)?;
        delete::<K>(session, prior).await?;
        await_removal::<K>(session, prior).await?;
        return Ok(planned);
    }
    let mut live = if prior.is_null() {
        session.timeout = resource::timeout(&planned, Operation::Create)?;
        api::create::<K>(session, &planned).await?
    } else {
        session.timeout = resource::timeout(&planned, Operation::Update)?;
        api::update::<K>(session, prior, &planned).await?
    };
    loop {
        let state = reconcile::<K>(&live, After::Apply(&planned))?;
        let Some(awaited) = pending(&live, &planned) else { return Ok(state) };
        // The object exists, so it belongs in the state however the wait ends.
        let id = Id::of_state(session.state.insert(state))?;
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(Failure(vec![awaited])))?;
        live = existing::<K>(session, &id).await?;
    }
}

async fn delete<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<()> {
    let mut attempts_left = ATTEMPTS;
    while let Deletion::Conflict(conflict) = api::delete::<K>(session, prior).await? {
        // If the name has gone to another object, ours is gone too.
        if same_object::<K>(session, prior).await?.is_none() {
            break;
        }
        attempts_left -= 1;
        if attempts_left == 0 {
            return Err(conflict);
        }
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(conflict))?;
    }
    Ok(())
}

/// Waits for finalizers, since a replacement needs the name.
async fn await_removal<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<()> {
    while let Some(live) = same_object::<K>(session, prior).await? {
        let finalizers = live.metadata().finalizers.as_deref().unwrap_or_default().join(", ");
        let cause =
            format!("the {} still exists, with the finalizers [{finalizers}]", K::Object::KIND);
        let held = Failure::new(cause, "see their controllers");
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(held))?;
    }
    Ok(())
}

async fn refresh<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<State> {
    match api::get::<K>(session, &Id::of_state(prior)?).await? {
        Some(live) => Ok(reconcile::<K>(&live, After::Refresh(prior))?),
        None => Ok(State::null(prior.schema())),
    }
}

async fn import<K: Kind>(session: &mut Session<'_>, target: Import) -> Result<State> {
    let id = match target {
        Import::Id(text) => text.parse()?,
        Import::Identity(identity) => Id::from_identity(&identity)?,
    };
    Ok(reconcile::<K>(&existing::<K>(session, &id).await?, After::Import)?)
}

async fn read_data<K: Kind>(session: &mut Session<'_>, config: &State) -> Result<State> {
    let live = existing::<K>(session, &Id::of_state(config)?).await?;
    Ok(reconcile::<K>(&live, After::Read(config))?)
}

async fn existing<K: Kind>(session: &mut Session<'_>, id: &Id<K::Object>) -> Result<K::Object> {
    let missing = || {
        Failure::new(
            format!("there is no {} {id}", K::Object::KIND),
            "check its namespace and name",
        )
    };
    api::get::<K>(session, id).await?.ok_or_else(missing)
}

/// The object that `prior` describes, and not a later one of the same name.
async fn same_object<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
) -> Result<Option<K::Object>> {
    let uid = api::uid(prior)?;
    let live = api::get::<K>(session, &Id::of_state(prior)?).await?;
    Ok(live.filter(|live| uid.is_none() || live.metadata().uid.as_deref() == uid))
}
