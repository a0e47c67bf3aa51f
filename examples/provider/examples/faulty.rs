//! The provider with one wrong answer, for testing the library's checks against Terraform's own.
//!
//! `FAULT` is `plan` or `apply`, a path and a JSON value, joined by spaces; `?` is unknown. What
//! the library's check says of the wrong answer is appended to the file `FAULT_LOG`.

use std::io::Write;

use k8s_tfstate::codec::{json, msgpack};
use k8s_tfstate::plan::{check_plan, check_result};
use k8s_tfstate::{Result, State, Value, service::Shape};
use prost::Message;
use terraform_provider_kubernetes::Kubernetes;
use terraform_provider_kubernetes::transport::{self, Plugin};

/// The states in a request to plan or apply.
#[derive(Message)]
struct Change {
    #[prost(message, required, tag = 2)]
    prior: Encoded,
    #[prost(message, required, tag = 3)]
    planned: Encoded,
    #[prost(message, required, tag = 4)]
    config: Encoded,
}

/// The state in the reply to either.
#[derive(Message)]
struct Outcome {
    #[prost(message, required, tag = 1)]
    state: Encoded,
}

#[derive(Message)]
struct Encoded {
    #[prost(bytes, tag = 1)]
    msgpack: Vec<u8>,
}

struct Faulty(Kubernetes);

fn main() -> std::process::ExitCode {
    transport::serve(Faulty(Kubernetes::new().unwrap()))
}

impl Plugin for Faulty {
    async fn call(&self, method: &str, message: &[u8]) -> Result<Vec<u8>> {
        let mut reply = self.0.call(method, message).await?;
        let fault = std::env::var("FAULT").unwrap_or_default();
        let [stage, path, value] = fault.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return Ok(reply);
        };
        if !matches!(
            (stage, method),
            ("plan", "PlanResourceChange") | ("apply", "ApplyResourceChange")
        ) {
            return Ok(reply);
        }
        let request = Change::decode(message).unwrap();
        let mut wrong = state(&Outcome::decode(&*reply).unwrap().state);
        wrong.set(path, if value == "?" { Value::UNKNOWN } else { json::decode_plain(value)? })?;
        let violations = match stage {
            "plan" => check_plan(&state(&request.prior), &state(&request.config), &wrong),
            _ => check_result(&state(&request.planned), &wrong),
        };
        let log = std::env::var("FAULT_LOG").unwrap();
        let mut log = std::fs::File::options().create(true).append(true).open(log).unwrap();
        violations.iter().for_each(|violation| writeln!(log, "{}", violation.path).unwrap());

        // Of a field that comes twice, protobuf takes the later.
        reply.extend(
            Outcome { state: Encoded { msgpack: msgpack::encode(&wrong) } }.encode_to_vec(),
        );
        Ok(reply)
    }
}

fn state(encoded: &Encoded) -> State {
    msgpack::decode(Shape::Complete.schema(), &encoded.msgpack).unwrap()
}
