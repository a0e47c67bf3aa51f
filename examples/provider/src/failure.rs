//! Why a request failed, in the form that Terraform shows.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;
use k8s_tfstate::schema::Block;
use k8s_tfstate::{Diagnostic, Path, Schema, Severity, object};

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub struct Failure(pub Vec<Diagnostic>);

impl Failure {
    pub fn new(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self(vec![Diagnostic::new(Severity::Error, Path::root(), cause, fix)])
    }

    /// `what` went wrong, followed by every cause of `error`. The last is often the telling one.
    pub fn caused_by(what: &str, error: &(dyn std::error::Error + 'static), fix: &str) -> Self {
        let mut text = what.to_owned();
        for cause in causes(error).map(ToString::to_string) {
            // Some errors repeat their source in their own message.
            if !text.contains(&cause) {
                text = format!("{text}: {cause}");
            }
        }
        Self::new(text, fix)
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }
}

impl From<k8s_tfstate::Error> for Failure {
    fn from(error: k8s_tfstate::Error) -> Self {
        Self(vec![error.into()])
    }
}

/// For a refusal that is about no attribute of the resource.
impl From<Box<Status>> for Failure {
    fn from(status: Box<Status>) -> Self {
        Self(object::diagnose(&Schema::new(0, Block::new([])), &status, None))
    }
}

/// `error`, its source, and so on.
pub fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |error| error.source())
}
