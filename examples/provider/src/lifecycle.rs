//! Terraform's requests as calls to the API, for any kind.

use std::time::Duration;

use k8s_openapi::{Metadata, Resource};
use k8s_tfstate::object::{Id, Object};
use k8s_tfstate::protocol::{Import, Request};
use k8s_tfstate::resource::{self, After, Kind, Operation, reconcile};
use k8s_tfstate::{Diagnostic, State};

use crate::api::{self, Deletion, Written};
use crate::failure::{Failure, Result};
use crate::session::{ATTEMPTS, Session};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// What an apply still has to wait for, given the live object and the planned state.
pub type Pending<T> = fn(&T, &State) -> Option<Diagnostic>;

/// Leaves the new state in the session, where it may be even after a failure.
pub async fn serve<K: Kind>(
    session: &mut Session<'_>,
    request: Request,
    pending: Pending<K::Object>,
) -> Result<()> {
    let state = match request {
        Request::Apply { prior, planned, .. } if planned.is_null() => {
            session.timeout = resource::timeout(&prior, Operation::Delete)?;
            remove::<K>(session, &prior).await?;
            planned
        }
        Request::Apply { prior, planned, .. } => {
            return apply::<K>(session, &prior, &planned, pending).await;
        }
        Request::Read { prior } => match api::get(session, &Id::of_state(&prior)?).await? {
            Some(live) => reconcile::<K>(&live, After::Refresh(&prior))?,
            None => State::null(prior.schema()),
        },
        Request::Import(target) => {
            reconcile::<K>(&existing(session, &id_of(target)?).await?, After::Import)?
        }
        Request::ReadData { config } => {
            let live = existing(session, &Id::of_state(&config)?).await?;
            reconcile::<K>(&live, After::Read(&config))?
        }
        Request::Configure { .. } | Request::Stop => return Ok(()),
    };
    session.state = Some(state);
    Ok(())
}

async fn apply<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
    planned: &State,
    pending: Pending<K::Object>,
) -> Result<()> {
    let written = write::<K>(session, prior, planned).await?;
    let mut live =
        written.map_err(|status| Failure(resource::diagnose::<K>(&status, Some(planned))))?;
    let waited = wait(session, &mut live, planned, pending).await;
    // The object exists, so it belongs in the state however the wait has ended.
    session.state = Some(reconcile::<K>(&live, After::Apply(planned))?);
    waited
}

/// Creates or updates the object, and gives the session the timeout for that.
pub async fn write<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
    planned: &State,
) -> Result<Written<K::Object>> {
    if prior.is_null() {
        session.timeout = resource::timeout(planned, Operation::Create)?;
        return api::create(session, &resource::request::<K>(planned)?).await;
    }
    session.timeout = resource::timeout(planned, Operation::Update)?;
    let patch = resource::patch::<K>(prior, planned)?;
    api::patch(session, &Id::of_state(prior)?, uid(prior)?, patch).await
}

/// Reads `live` again until nothing is pending.
pub async fn wait<T: Object>(
    session: &mut Session<'_>,
    live: &mut T,
    planned: &State,
    pending: Pending<T>,
) -> Result<()> {
    while let Some(awaited) = pending(live, planned) {
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(Failure(vec![awaited])))?;
        *live = existing(session, &api::id_of(live)?).await?;
    }
    Ok(())
}

/// Deletes the object and waits for its finalizers, since a replacement needs the name.
pub async fn remove<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<()> {
    delete::<K>(session, prior).await?;
    while let Some(live) = same_object::<K>(session, prior).await? {
        let finalizers = live.metadata().finalizers.as_deref().unwrap_or_default().join(", ");
        let cause =
            format!("the {} still exists, with the finalizers [{finalizers}]", K::Object::KIND);
        let held = Failure::new(cause, "see their controllers");
        session.pause(POLL_INTERVAL).await.map_err(|ended| ended.and(held))?;
    }
    Ok(())
}

async fn delete<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<()> {
    let id = Id::<K::Object>::of_state(prior)?;
    let mut attempts_left = ATTEMPTS;
    while let Deletion::Conflict(conflict) = api::delete(session, &id, uid(prior)?).await? {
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

pub fn id_of<T: Object>(target: Import) -> Result<Id<T>> {
    Ok(match target {
        Import::Id(text) => text.parse()?,
        Import::Identity(identity) => Id::from_identity(&identity)?,
    })
}

pub async fn existing<T: Object>(session: &mut Session<'_>, id: &Id<T>) -> Result<T> {
    let missing =
        || Failure::new(format!("there is no {} {id}", T::KIND), "check its namespace and name");
    api::get(session, id).await?.ok_or_else(missing)
}

/// The object that `prior` describes, and not a later one of the same name.
async fn same_object<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
) -> Result<Option<K::Object>> {
    let uid = uid(prior)?;
    let live = api::get::<K::Object>(session, &Id::of_state(prior)?).await?;
    Ok(live.filter(|live| uid.is_none() || live.metadata().uid.as_deref() == uid))
}

fn uid(state: &State) -> Result<Option<&str>> {
    Ok(state.get_str("metadata.uid")?.filter(|uid| !uid.is_empty()))
}
