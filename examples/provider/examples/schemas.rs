//! A provider with no remote system, for testing the `protocol` feature against Terraform.
//!
//! It serves each random schema that can be sent, and `kubernetes_vault`, whose `report` shows
//! what reached the provider.

#[path = "../tests/provider/random.rs"]
mod random;

use k8s_tfstate::plan::Plan;
use k8s_tfstate::protocol::{Call, Provider, Request, Resource};
use k8s_tfstate::schema::{Attribute, Block, Nesting, Usage};
use k8s_tfstate::{Path, Result, Schema, State, Step, Type, Value};
use terraform_provider_kubernetes::transport::{self, Plugin};

const VAULT: &str = "kubernetes_vault";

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
        VAULT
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
            Request::Apply { planned, .. } if reply.type_name() != Some(VAULT) => {
                Some(completed(planned)?)
            }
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

/// Chooses each value that the plan leaves open.
fn completed(mut state: State) -> Result<State> {
    for path in state.unknown_paths() {
        // A set is edited as a whole.
        let outside_sets = path.steps().iter().take_while(|step| !matches!(step, Step::Member(_)));
        let path = Path::from_iter(outside_sets.cloned());
        let value = chosen(&*state.get_strict(&path)?, state.schema().type_at(path.steps()));
        state.set(path, value)?;
    }
    Ok(state)
}

fn chosen(planned: &Value, ty: &Type) -> Value {
    match (planned, ty) {
        (Value::Unknown(_), Type::String) => "chosen".into(),
        (Value::Unknown(_), Type::Number) => 7.into(),
        (Value::Unknown(_), _) => Value::Null,
        (Value::List(items), Type::List(ty)) => Value::list(items.iter().map(|it| chosen(it, ty))),
        (Value::Set(set), Type::Set(ty)) => Value::set(set.iter().map(|it| chosen(it, ty))),
        (Value::Map(map), Type::Map(ty)) => {
            Value::map(map.iter().map(|(key, item)| (key, chosen(item, ty))))
        }
        (Value::Object(object), Type::Object(types)) => {
            let attributes = types.iter().zip(object.iter());
            Value::object(attributes.map(|((name, ty), (_, value))| (name, chosen(value, ty))))
        }
        _ => planned.clone(),
    }
}

fn main() -> Result<std::process::ExitCode> {
    let mut provider = Provider::new(&Schema::new(0, Block::new([])))?.resource(Vault::new())?;
    for declared in random::served() {
        provider = provider.resource(declared.clone())?.data_source(declared)?;
    }
    Ok(transport::serve(Offline(provider)))
}
