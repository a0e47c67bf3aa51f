//! Telling the formats apart, and naming what is none of them.

use super::{Members, v3};
use crate::codec::json;
use crate::value::Text;
use crate::{Error, ErrorKind, Result};

/// What a [`StateFile`](super::StateFile) was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A `.tfstate` of Terraform 0.7 to 0.11. It is converted as it is read, and written as
    /// version 4.
    Version3,
    /// A `.tfstate` of Terraform 0.12 or later, or of OpenTofu.
    Version4,
    /// `show -json` of a state.
    ShownState,
    /// `show -json` of a plan. Its instances are those that the plan creates, updates, reads or
    /// keeps, as they will be after apply.
    ShownPlan,
}

/// Why a text cannot be read as a state or plan: the [cause](Error::cause) of an error from
/// [`StateFile::parse`](super::StateFile::parse).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// There is nothing in it.
    #[error("the file is empty")]
    Empty,
    /// Planning failed, so the plan stops short.
    #[error("the plan errored, so it does not hold every change; fix the error and plan again")]
    ErroredPlan,
    /// The log that `terraform plan -json` prints.
    #[error(
        "this is the log of `terraform plan -json`; run `terraform plan -out=FILE`, and read the output of `terraform show -json FILE`"
    )]
    Log,
    /// A wrapper, such as a CI action's, printed something before or after the JSON.
    #[error(
        "line {line} is not part of the JSON; if a wrapper around Terraform printed it, turn the wrapper off or remove the line"
    )]
    StrayLine {
        /// Counted from 1.
        line: usize,
    },
    /// OpenTofu encrypted it.
    #[error("the state is encrypted by OpenTofu; read the output of `tofu state pull` instead")]
    Encrypted,
    /// The `terraform.tfstate` in the `.terraform` folder.
    #[error(
        "this file holds a backend's settings, not its state; read the output of `terraform state pull` instead"
    )]
    BackendSettings,
    /// The output of `terraform providers schema -json`.
    #[error("this holds provider schemas, not a state")]
    ProviderSchemas,
    /// Some other JSON.
    #[error(
        "this is not a Terraform state or plan: expected an object with `version` or `format_version`"
    )]
    OtherJson,
    /// A state from before Terraform 0.7.
    #[error("state format version {0} is older than 3; refresh it with Terraform 0.11")]
    OldState(u64),
    /// A state of a later version than 4.
    #[error("state format version {0} is newer than 4, the newest supported")]
    NewState(u64),
    /// `show -json` of a later format than 1.x.
    #[error("JSON output format {0} is newer than 1.x, the newest supported")]
    NewOutput(String),
}

impl From<Unreadable> for Error {
    fn from(cause: Unreadable) -> Self {
        let kind = match cause {
            Unreadable::Empty | Unreadable::StrayLine { .. } => ErrorKind::Syntax,
            Unreadable::OldState(_) | Unreadable::NewState(_) | Unreadable::NewOutput(_) => {
                ErrorKind::Version
            }
            Unreadable::ErroredPlan
            | Unreadable::Log
            | Unreadable::Encrypted
            | Unreadable::BackendSettings
            | Unreadable::ProviderSchemas
            | Unreadable::OtherJson => ErrorKind::WrongInput,
        };
        Self::caused_by(kind, cause)
    }
}

/// The format of a file whose outermost object has these members.
pub(super) fn of(members: &Members<'_>) -> Result<Format> {
    let has = |key| members.raw(key).is_some();
    if has("encrypted_data") {
        return Err(Unreadable::Encrypted.into());
    }
    if is_log_line(members) {
        return Err(Unreadable::Log.into());
    }
    if let Some(version) = members.get::<Text>("format_version", "a string")? {
        return of_json_output(members, &version);
    }
    let names_a_backend = has("backend") || has("state_store");
    match members.get::<u64>("version", "a whole number")? {
        Some(3) if names_a_backend && !v3::has_resources(members) => {
            Err(Unreadable::BackendSettings.into())
        }
        Some(3) => Ok(Format::Version3),
        Some(4) => Ok(Format::Version4),
        Some(old @ ..3) => Err(Unreadable::OldState(old).into()),
        Some(new) => Err(Unreadable::NewState(new).into()),
        None => Err(Unreadable::OtherJson.into()),
    }
}

fn of_json_output(members: &Members<'_>, version: &str) -> Result<Format> {
    let has = |key| members.raw(key).is_some();
    if has("provider_schemas") {
        return Err(Unreadable::ProviderSchemas.into());
    }
    if !matches!(version.split('.').next(), Some("0" | "1")) {
        return Err(Unreadable::NewOutput(version.into()).into());
    }
    if members.raw("errored") == Some("true") {
        return Err(Unreadable::ErroredPlan.into());
    }
    let is_plan = has("planned_values") || has("resource_changes");
    Ok(if is_plan { Format::ShownPlan } else { Format::ShownState })
}

fn is_log_line(members: &Members<'_>) -> bool {
    members.raw("@level").is_some() && members.raw("@message").is_some()
}

/// Says why `text` is not one JSON value, in a user's words where it is a known mistake.
pub(super) fn explain_syntax(text: &str, error: serde_json::Error) -> Error {
    if text.trim().is_empty() {
        return Unreadable::Empty.into();
    }
    // Whatever a wrapper adds, Terraform's own output starts a line.
    let start = if text.starts_with('{') { Some(0) } else { text.find("\n{") };
    let first_object = start.and_then(|start| {
        serde_json::Deserializer::from_str(&text[start..]).into_iter::<Members<'_>>().next()?.ok()
    });
    match first_object {
        Some(members) if is_log_line(&members) => Unreadable::Log.into(),
        Some(_) => Unreadable::StrayLine { line: error.line() }.into(),
        None => json::refuse_archive(text.as_bytes()).err().unwrap_or_else(|| Error::json(error)),
    }
}
