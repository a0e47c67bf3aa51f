//! Maps a struct of your own: one declaration per field gives its schema, flatten and expand.

mod support;

use std::collections::BTreeMap;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Duration;

use k8s_tfstate::codec::json;
use k8s_tfstate::mapping::{Convert, List, MapOf, Mapping, Optional, Scalar, field};
use k8s_tfstate::schema::Attribute;
use k8s_tfstate::{Result, Value};

#[derive(Debug, Default, PartialEq)]
struct Queue {
    name: String,
    token: Option<String>,
    tags: BTreeMap<String, String>,
    consumers: Vec<Consumer>,
}

#[derive(Debug, Default, PartialEq)]
struct Consumer {
    group: String,
    timeout: Duration,
}

/// A converter for a type that the crate does not know.
#[derive(Clone)]
struct Seconds;

impl Convert<Duration> for Seconds {
    fn attribute(&self, name: &str) -> Attribute {
        Convert::<u32>::attribute(&Scalar, name)
    }

    fn to_value(&self, duration: &Duration) -> Value {
        Value::Number(duration.as_secs().into())
    }

    fn to_rust(&self, value: &Value) -> Result<Duration> {
        Scalar.to_rust(value).map(|seconds: u32| Duration::from_secs(seconds.into()))
    }
}

fn queue_mapping() -> Mapping<Queue> {
    let consumer = Mapping::new([
        field!(Consumer.group, "group", Scalar).describe("The consumer group."),
        field!(Consumer.timeout, "timeout_seconds", Seconds)
            .describe("How long a message is held."),
    ]);
    Mapping::new([
        field!(Queue.name, "name", Scalar).describe("The queue's name."),
        field!(Queue.token, "token", Optional(Scalar))
            .sensitive()
            .describe("Grants access to the queue."),
        field!(Queue.tags, "tags", MapOf(Scalar)).describe("Labels for billing."),
        field!(Queue.consumers, "consumer", List(consumer))
            .block()
            .describe("Who reads the queue."),
    ])
}

const HELP: &str = "custom_mapping
Prints the type and the state of a struct that is mapped with the public API.";

fn main() -> ExitCode {
    support::program(HELP, |args| {
        let [] = args.files else { return Err(args.misuse()) };
        let queue = Queue {
            name: "orders".into(),
            token: Some("not-a-real-token".into()),
            tags: [("team".into(), "shop".into())].into(),
            consumers: vec![Consumer { group: "billing".into(), timeout: Duration::from_secs(30) }],
        };
        let mapping = queue_mapping();
        let state = mapping.flatten(&queue);
        writeln!(stdout(), "{}\n{state}", mapping.schema().ty())?;

        let stored = json::encode(&state)?;
        assert_eq!(mapping.expand(&json::decode(mapping.schema(), stored)?)?, queue);
        Ok(ExitCode::SUCCESS)
    })
}
