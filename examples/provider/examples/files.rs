//! A provider with one resource, `files_file`: a file on the local disk.

#[path = "../src/transport.rs"]
mod transport;

use std::{error::Error, fs, io::ErrorKind, io::Write, process::ExitCode, sync::LazyLock};

use k8s_tfstate::mapping::{After, Mapping, Scalar, field};
use k8s_tfstate::protocol::{Call, Import, Provider, Request, Resource};
use k8s_tfstate::schema::{Block, Source};
use k8s_tfstate::{Diagnostic, Path, Schema, Severity, State};

#[derive(Clone, Default)]
struct File {
    path: String,
    text: String,
    size: u64,
}

// 1. Declare each field once. The schema and the plan follow from this table.
static MAPPING: LazyLock<Mapping<File>> = LazyLock::new(|| {
    Mapping::new([
        field!(File.path, "path", Scalar).replaces(),
        field!(File.text, "text", Scalar).default_value(""),
        field!(File.size, "size", Scalar).source(Source::Observed),
    ])
});

// 2. Name the resource type.
struct Files;

impl Resource for Files {
    fn type_name(&self) -> &str {
        "files_file"
    }

    fn schema(&self) -> &Schema {
        MAPPING.schema()
    }

    fn validate(&self, config: &State) -> Vec<Diagnostic> {
        MAPPING.validate(config)
    }
}

// 3. Do the I/O, and answer with the state to store.
fn serve(request: Request) -> Result<Option<State>, Box<dyn Error>> {
    let file = |state| MAPPING.expand_partial(state).map(|partial| partial.known);
    Ok(Some(match &request {
        Request::Apply { prior, planned, .. } if planned.is_null() => {
            fs::remove_file(file(prior)?.path)?;
            planned.clone()
        }
        Request::Apply { prior, planned, .. } => {
            let File { path, text, .. } = file(planned)?;
            // A create must not overwrite a file that is there already.
            let open = if prior.is_null() { fs::File::create_new } else { fs::File::create };
            open(&path)?.write_all(text.as_bytes())?;
            read(&path, After::Apply(planned))?
        }
        Request::Read { prior } => read(&file(prior)?.path, After::Refresh(prior))?,
        Request::Import(Import::Id(path)) => read(path, After::Import)?,
        _ => return Ok(None),
    }))
}

fn read(path: &str, after: After<'_>) -> Result<State, Box<dyn Error>> {
    let text = match fs::read_to_string(path) {
        // A null state tells Terraform that the object is gone.
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(State::null(MAPPING.schema()));
        }
        other => other?,
    };
    let live = File { path: path.into(), size: text.len() as u64, text };
    Ok(MAPPING.reconcile(&live, after)?)
}

// 4. Hand each of Terraform's calls to the library. It answers all that need no I/O.
struct Plugin(Provider);

impl transport::Plugin for Plugin {
    async fn call(&self, method: &str, message: &[u8]) -> k8s_tfstate::Result<Vec<u8>> {
        Ok(match self.0.call(method, message)? {
            Call::Answered(bytes) => bytes,
            Call::Pending(request, reply) => match serve(request) {
                Ok(state) => reply.encode(state, &[]),
                Err(error) => {
                    let (cause, fix) = (error.to_string(), "check the file's path");
                    reply
                        .encode(None, &[Diagnostic::new(Severity::Error, Path::root(), cause, fix)])
                }
            },
        })
    }
}

fn main() -> k8s_tfstate::Result<ExitCode> {
    let settings = Schema::new(0, Block::new([]));
    Ok(transport::serve(Plugin(Provider::new(&settings)?.resource(Files)?)))
}
