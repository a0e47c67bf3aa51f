//! The replies to the calls about a type that need no I/O.

use super::messages::{self, Identity, IdentityReply, Moved, Planned, StateReply, Validated};
use super::messages::{Failable, MoveRequest, PlanRequest, UpgradeRequest, ValidateRequest};
use super::resource::identity_schema;
use super::secrets::Secrets;
use super::wire::{self, Object};
use super::{Resource, validate};
use crate::{Change, Diagnostic, Path, Result, Schema, Severity};

pub(super) fn validate(resource: &dyn Resource, request: ValidateRequest) -> Result<Validated> {
    let config = wire::decode(resource.schema(), request.config)?;
    let has_write_only = request.client.is_some_and(|client| client.write_only);
    let mut found = validate::config(&config, has_write_only);
    let own = resource.validate(&config);
    if !own.is_empty() {
        found.extend(Secrets::of(&[&config]).withhold(&own));
    }
    Ok(Validated { diagnostics: wire::diagnostics(resource.schema(), &found) })
}

pub(super) fn upgrade(resource: &dyn Resource, request: UpgradeRequest) -> Result<StateReply> {
    let upgraded = resource.upgrade(wire::stored(request.version, request.raw.as_ref())?)?;
    Ok(StateReply {
        state: Some(wire::encode(resource.schema(), upgraded.state)?),
        diagnostics: losses(resource.schema(), &upgraded.changes),
    })
}

pub(super) fn upgrade_identity(
    resource: &dyn Resource,
    request: UpgradeRequest,
) -> Result<IdentityReply> {
    // Terraform asks even for a state from before the type had an identity. A read will add one.
    if request.raw.as_ref().is_none_or(|raw| raw.json.is_empty()) {
        return Ok(IdentityReply::default());
    }
    let schema = identity_schema(resource)?;
    let upgraded =
        resource.upgrade_identity(wire::stored(request.version, request.raw.as_ref())?)?;
    Ok(IdentityReply {
        identity: Some(Identity { data: Some(wire::encode(schema, upgraded.state)?) }),
        diagnostics: losses(schema, &upgraded.changes),
    })
}

/// The source's private state stays behind, since only its own type can read it.
pub(super) fn move_state(resource: &dyn Resource, request: MoveRequest) -> Result<Moved> {
    let stored = wire::stored(request.version, request.raw.as_ref())?;
    let moved = resource.move_state(&request.source_type, stored)?;
    let Object { state, identity } = Object::new(resource, moved.state)?;
    Ok(Moved { state, identity, diagnostics: losses(resource.schema(), &moved.changes) })
}

pub(super) fn plan(resource: &dyn Resource, request: PlanRequest) -> Result<Planned> {
    let schema = resource.schema();
    let prior = wire::decode(schema, request.prior)?;
    let config = wire::decode(schema, request.config)?;
    // Terraform plans a replacement as a create, but sends along the old object's private state.
    let private = if prior.is_null() { &[][..] } else { &request.private };
    let plan = match resource.plan(&prior, &config, private) {
        Ok(plan) => plan,
        Err(error) => {
            let found = Secrets::of(&[&prior, &config]).withhold(&[error.into()]);
            return Ok(Planned::failed(wire::diagnostics(schema, &found)));
        }
    };
    let is_same_object = !prior.is_null() && plan.replace.is_empty();
    Ok(Planned {
        state: Some(wire::encode(schema, plan.state)?),
        replace: plan.replace.iter().map(|path| wire::path(schema, path)).collect(),
        private: plan.private,
        identity: request.identity.filter(|_| is_same_object),
        diagnostics: Vec::new(),
    })
}

fn losses(schema: &Schema, changes: &[Change]) -> Vec<messages::Diagnostic> {
    let warning = |change: &Change| {
        let cause = "The upgraded state leaves a value out";
        Diagnostic::new(Severity::Warning, Path::root(), cause, change.to_string())
    };
    let dropped = changes.iter().filter(|change| change.moved_to.is_none());
    wire::diagnostics(schema, &dropped.map(warning).collect::<Vec<_>>())
}
