//! A provider with no remote system, for testing the `protocol` feature against Terraform.
//!
//! It serves each random schema that can be sent, and `kubernetes_vault`, whose `report` shows
//! what reached the provider.

#[path = "../tests/provider/random.rs"]
mod random;

use k8s_tfstate::plan::Plan;
use k8s_tfstate::protocol::{Call, Provider, Request, Resource};
use k8s_tfstate::schema::{Attribute, Block, Nesting, Usage};
use k8s_tfstate::{Result, Schema, State, Type, Value};
use terraform_provider_kubernetes::transport::{self, Plugin};

struct Vault(Schema);

impl Vault {
    fn new() -> Self {
        let text = |name, usage| Attribute::new(name, Type::String, usage);
        let mut password = text("password", Usage::Optional);
        password.write_only = true;
        let login = Block::new([text("user", Usage::Required)]);
        let mut login = Attribute::block("login", Nesting::List, login);
        login.sensitive = true;
        Self(Schema::new(0, Block::new([password, login, text("report", Usage::Computed)])))
    }
}

impl Resource for Vault {
    fn type_name(&self) -> &str {
        "kubernetes_vault"
    }

    fn schema(&self) -> &Schema {
        &self.0
    }

    fn plan(&self, prior: &State, config: &State, private: &[u8]) -> Result<Plan> {
        let mut predicted = config.clone();
        if prior.is_null() || prior.get("login")? != config.get("login")? {
            predicted.set("report", Value::UNKNOWN)?;
        }
        let mut plan = Plan::new(prior, config, predicted)?;
        plan.private = [private, b" plan"].concat();
        Ok(plan)
    }
}

struct Offline(Provider);

impl Plugin for Offline {
    async fn call(&self, method: &str, message: &[u8]) -> Result<Vec<u8>> {
        let (request, mut reply) = match self.0.call(method, message)? {
            Call::Answered(bytes) => return Ok(bytes),
            Call::Pending(request, reply) => (request, reply),
        };
        let state = match request {
            Request::Apply { mut config, .. } => {
                let length = config.get_str("password")?.unwrap_or_default().len();
                let private = String::from_utf8_lossy(&reply.private);
                config.set("report", format!("{length} letters after{private}"))?;
                reply.private.extend(b" apply");
                // The password is still in it.
                Some(config)
            }
            Request::Read { prior } => {
                reply.private.extend(b" read");
                Some(prior)
            }
            _ => None,
        };
        Ok(reply.encode(state, &[]))
    }
}

fn main() -> Result<std::process::ExitCode> {
    let empty = || Provider::new(&Schema::new(0, Block::new([])));
    let mut provider = empty()?.resource(Vault::new())?;
    for declared in random::batch() {
        if empty()?.resource(declared.clone()).is_ok() {
            provider = provider.resource(declared.clone())?.data_source(declared)?;
        }
    }
    Ok(transport::serve(Offline(provider)))
}
