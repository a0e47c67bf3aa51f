//! Terraform's requests about a gateway as calls to the API.

use k8s_openapi::api::core::v1::Service;
use k8s_tfstate::State;
use k8s_tfstate::object::Id;
use k8s_tfstate::protocol::Request;
use k8s_tfstate::resource::{After, Embedded, Operation, timeout};
use k8s_tfstate::service::ServiceKind;

use super::{Gateway, MAPPING, secret};
use crate::failure::{Failure, Result};
use crate::session::Session;
use crate::{api, lifecycle, service};

pub async fn serve(session: &mut Session<'_>, request: Request) -> Result<()> {
    let part = Embedded::<ServiceKind>::at("service")?;
    let state = match request {
        Request::Apply { prior, planned, .. } if planned.is_null() => {
            // The Service goes last, since a refresh that does not find it forgets the gateway.
            let service = part.state(&prior)?;
            session.timeout = timeout(&service, Operation::Delete)?;
            secret::delete(session, &Id::of_state(&service)?).await?;
            lifecycle::remove::<ServiceKind>(session, &service).await?;
            planned
        }
        Request::Apply { prior, planned, .. } => {
            return apply(session, &part, &prior, &planned).await;
        }
        Request::Read { prior } => {
            match api::get(session, &Id::of_state(&part.state(&prior)?)?).await? {
                Some(service) => refresh(session, service, &prior).await?,
                None => State::null(prior.schema()),
            }
        }
        Request::Import(target) => import(session, &lifecycle::id_of(target)?).await?,
        Request::Configure { .. } | Request::ReadData { .. } | Request::Stop => return Ok(()),
    };
    session.state = Some(state);
    Ok(())
}

async fn apply(
    session: &mut Session<'_>,
    part: &Embedded<ServiceKind>,
    prior: &State,
    planned: &State,
) -> Result<()> {
    let (old_service, new_service) = (part.state(prior)?, part.state(planned)?);
    let service = match lifecycle::write::<ServiceKind>(session, &old_service, &new_service).await?
    {
        Ok(service) => service,
        Err(status) => return Err(Failure(part.diagnose(&status, planned)?)),
    };

    // The Service is written, so it belongs in the state even if the settings then fail.
    let old = if prior.is_null() { Gateway::default() } else { MAPPING.expand(prior)? };
    let mut live = Gateway { service, ..old };
    session.state = Some(MAPPING.reconcile(&live, After::Apply(planned))?);

    live = Gateway { service: live.service, ..MAPPING.expand_partial(planned)?.known };
    secret::write(session, &live).await?;

    let waited = lifecycle::wait(session, &mut live.service, &new_service, service::pending).await;
    session.state = Some(MAPPING.reconcile(&live, After::Apply(planned))?);
    waited
}

async fn refresh(session: &mut Session<'_>, service: Service, prior: &State) -> Result<State> {
    // Without its Secret a gateway has blank settings, so that the next apply writes them again.
    let settings = secret::read(session, &service).await?.unwrap_or_default();
    Ok(MAPPING.reconcile(&Gateway { service, ..settings }, After::Refresh(prior))?)
}

async fn import(session: &mut Session<'_>, id: &Id<Service>) -> Result<State> {
    let service = lifecycle::existing(session, id).await?;
    let Some(settings) = secret::read(session, &service).await? else {
        let cause = format!("the Service {id} is no gateway's");
        return Err(Failure::new(cause, "import it as a `kubernetes_service_v1`"));
    };
    Ok(MAPPING.reconcile(&Gateway { service, ..settings }, After::Import)?)
}
