//! Terraform's requests as calls to the API, for any kind.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use k8s_openapi::{Metadata, NamespaceResourceScope, serde::Serialize};
use k8s_tfstate::protocol::{Import, Request};
use k8s_tfstate::service::{After, Id};
use k8s_tfstate::{Diagnostic, State};
use serde_json::Value as Json;

use crate::api::{self, Deletion};
use crate::failure::{Failure, Result};
use crate::session::{ATTEMPTS, Session};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// The library's functions for one kind.
pub trait Served:
    Metadata<Ty = ObjectMeta, Scope = NamespaceResourceScope> + Serialize + Sized
{
    fn parse(reply: &Json) -> Result<Self>;
    fn id_of(identity: &State) -> Result<Id>;
    fn request(planned: &State) -> Result<Self>;
    fn patch(prior: &State, planned: &State) -> Result<Json>;
    fn reconcile(&self, after: After<'_>) -> Result<State>;
    fn diagnose(status: &Json, planned: Option<&State>) -> Vec<Diagnostic>;
    fn timeout(prior: &State, planned: &State) -> Result<Duration>;
    /// What an apply of `planned` still has to wait for.
    fn pending(&self, planned: &State) -> Option<Diagnostic>;
}

/// Leaves the outcome in the session.
pub async fn serve<K: Served>(session: &mut Session<'_>, request: Request) {
    let outcome = match request {
        Request::Apply { prior, planned, .. } => apply::<K>(session, &prior, planned).await,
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

async fn apply<K: Served>(
    session: &mut Session<'_>,
    prior: &State,
    planned: State,
) -> Result<State> {
    session.timeout = K::timeout(prior, &planned)?;
    if planned.is_null() {
        delete::<K>(session, prior).await?;
        await_removal::<K>(session, prior).await?;
        return Ok(planned);
    }
    let mut live: K = if prior.is_null() {
        api::create(session, &planned).await?
    } else {
        api::update(session, prior, &planned).await?
    };
    loop {
        let state = live.reconcile(After::Apply(&planned))?;
        let Some(pending) = live.pending(&planned) else { return Ok(state) };
        // The object exists, so it belongs in the state however the wait ends.
        let id = Id::of_state(session.state.insert(state))?;
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(Failure(vec![pending])))?;
        live = existing(session, &id).await?;
    }
}

async fn delete<K: Served>(session: &mut Session<'_>, prior: &State) -> Result<()> {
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
async fn await_removal<K: Served>(session: &mut Session<'_>, prior: &State) -> Result<()> {
    while let Some(live) = same_object::<K>(session, prior).await? {
        let finalizers = live.metadata().finalizers.as_deref().unwrap_or_default().join(", ");
        let cause = format!("the {} still exists, with the finalizers [{finalizers}]", K::KIND);
        let held = Failure::new(cause, "see their controllers");
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(held))?;
    }
    Ok(())
}

async fn refresh<K: Served>(session: &mut Session<'_>, prior: &State) -> Result<State> {
    match api::get::<K>(session, &Id::of_state(prior)?).await? {
        Some(live) => live.reconcile(After::Refresh(prior)),
        None => Ok(State::null(prior.schema())),
    }
}

async fn import<K: Served>(session: &mut Session<'_>, target: Import) -> Result<State> {
    let id = match target {
        Import::Id(text) => text.parse()?,
        Import::Identity(identity) => K::id_of(&identity)?,
    };
    existing::<K>(session, &id).await?.reconcile(After::Import)
}

async fn read_data<K: Served>(session: &mut Session<'_>, config: &State) -> Result<State> {
    existing::<K>(session, &Id::of_state(config)?).await?.reconcile(After::Read(config))
}

async fn existing<K: Served>(session: &mut Session<'_>, id: &Id) -> Result<K> {
    let missing =
        || Failure::new(format!("there is no {} {id}", K::KIND), "check its namespace and name");
    api::get(session, id).await?.ok_or_else(missing)
}

/// The object that `prior` describes, and not a later one of the same name.
async fn same_object<K: Served>(session: &mut Session<'_>, prior: &State) -> Result<Option<K>> {
    let uid = api::uid(prior)?;
    let live = api::get::<K>(session, &Id::of_state(prior)?).await?;
    Ok(live.filter(|live| uid.is_none() || live.metadata().uid.as_deref() == uid))
}
