//! The provider with one wrong answer, for testing the library's checks against Terraform's own.
//!
//! `FAULT` is `plan` or `apply`, a path and a JSON value, joined by spaces; `?` is unknown. What
//! the library's check says of the wrong answer is appended to the file `FAULT_LOG`.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use k8s_tfstate::plan::{check_plan, check_result};
use k8s_tfstate::{State, Value, codec::json};
use prost::Message;
use terraform_provider_kubernetes::proto::{Applied, ApplyRequest, Encoded, PlanRequest, Planned};
use terraform_provider_kubernetes::{Provider, transport, wire};

fn main() -> std::process::ExitCode {
    let provider = Arc::new(Provider::default());
    transport::serve(move |method, request| {
        let provider = provider.clone();
        async move { Ok(spoil(&method, request.clone(), provider.call(&method, request).await?)) }
    })
}

fn spoil(method: &str, request: Bytes, reply: Vec<u8>) -> Vec<u8> {
    let fault = std::env::var("FAULT").unwrap_or_default();
    let [stage, path, value] = fault.splitn(3, ' ').collect::<Vec<_>>()[..] else { return reply };
    let state = |encoded: &Option<Encoded>| wire::decode_resource(encoded).unwrap();
    let spoiled = |mut state: State| {
        state
            .set(
                path,
                if value == "?" { Value::UNKNOWN } else { json::decode_plain(value).unwrap() },
            )
            .unwrap();
        state
    };
    let (violations, reply) = match (stage, method) {
        ("plan", "PlanResourceChange") => {
            let (request, reply) =
                (PlanRequest::decode(request).unwrap(), Planned::decode(&*reply).unwrap());
            let planned = spoiled(state(&reply.state));
            let violations = check_plan(&state(&request.prior), &state(&request.config), &planned);
            (violations, Planned { state: wire::encode(&planned), ..reply }.encode_to_vec())
        }
        ("apply", "ApplyResourceChange") => {
            let (request, reply) =
                (ApplyRequest::decode(request).unwrap(), Applied::decode(&*reply).unwrap());
            let result = spoiled(state(&reply.state));
            (
                check_result(&state(&request.planned), &result),
                Applied { state: wire::encode(&result), ..reply }.encode_to_vec(),
            )
        }
        _ => return reply,
    };
    let mut log = std::fs::File::options()
        .create(true)
        .append(true)
        .open(std::env::var("FAULT_LOG").unwrap())
        .unwrap();
    violations.iter().for_each(|violation| writeln!(log, "{}", violation.path).unwrap());
    reply
}
