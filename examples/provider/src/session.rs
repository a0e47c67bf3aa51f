//! The work on one request of Terraform's: its deadline, its HTTP calls and their repeats.

use std::time::Duration;

use http::{Method, Request, Response, StatusCode, header};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Status;
use k8s_tfstate::{Diagnostic, Path, Severity, State};
use serde_json::Value as Json;
use tokio::time::{Instant, sleep};

use crate::cluster::Cluster;
use crate::failure::{Failure, Result, causes};

/// A read has no `timeouts` block to go by.
const READ_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a call under way may still take at the end, so that a create is not lost track of.
const GRACE: Duration = Duration::from_secs(2);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// The most bytes of another server's page that an error shows.
const LONGEST_PAGE: usize = 300;
pub const ATTEMPTS: u32 = 5;

pub struct Session<'a> {
    cluster: &'a Cluster,
    start: Instant,
    /// How long the whole request may take.
    pub timeout: Duration,
    /// The last state that is known to be true, if there is a newer one than Terraform's.
    pub state: Option<State>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What the API server itself says.
pub enum Answer {
    Done(Json),
    /// The request would fail again.
    Refused(StatusCode, Box<Status>),
}

enum Attempt {
    Answered(Answer),
    Failed(Setback),
}

/// A call that may go better the next time.
struct Setback {
    failure: Failure,
    /// The server may have carried it out all the same.
    may_have_acted: bool,
    /// The server asks us to come back, so only the deadline limits the attempts.
    is_busy: bool,
}

impl<'a> Session<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let start = Instant::now();
        Self { cluster, start, timeout: READ_TIMEOUT, state: None, diagnostics: Vec::new() }
    }

    /// Sends a request, and sends it again for as long as that is safe and may help.
    pub async fn send(&mut self, request: Request<Vec<u8>>) -> Result<Answer> {
        // Our patches and deletes name a uid, so only a create does harm when it is done twice.
        let is_create = request.method() == Method::POST;
        let (mut attempts_left, mut pause) = (ATTEMPTS, FIRST_PAUSE);
        loop {
            let setback = match self.attempt(request.clone()).await? {
                Attempt::Answered(answer) => return Ok(answer),
                Attempt::Failed(setback) => setback,
            };
            if is_create && setback.may_have_acted {
                return Err(setback.failure.and(maybe_created()));
            }
            if !setback.is_busy {
                attempts_left -= 1;
            }
            if attempts_left == 0 {
                return Err(setback.failure);
            }
            self.pause(pause).await.map_err(|ended| ended.and(setback.failure))?;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Sleeps, unless the deadline or an interrupt comes first.
    pub async fn pause(&self, length: Duration) -> Result<()> {
        tokio::select! {
            biased;
            ended = self.end() => Err(ended),
            () = sleep(length) => Ok(()),
        }
    }

    async fn attempt(&mut self, request: Request<Vec<u8>>) -> Result<Attempt> {
        let connection = self.within_grace(self.cluster.connection()).await??;
        let (is_create, server) = (request.method() == Method::POST, &connection.server);
        let exchange = async {
            let (head, body) = connection.client.send(request.map(Into::into)).await?.into_parts();
            Ok(Response::from_parts(head, body.collect_bytes().await?))
        };
        match self.within_grace(exchange).await {
            Ok(Ok(response)) => {
                self.keep_warnings(response.headers());
                Ok(classify(server, response.status(), response.body()))
            }
            Ok(Err(error)) => Ok(Attempt::Failed(broken(server, &error))),
            Err(ended) => {
                let fix = "check the server, and the network to it";
                let silent = ended.and(Failure::new(format!("{server} has not answered"), fix));
                Err(if is_create { silent.and(maybe_created()) } else { silent })
            }
        }
    }

    async fn within_grace<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let too_late = async {
            let ended = self.end().await;
            sleep(GRACE).await;
            ended
        };
        tokio::select! {
            done = work => Ok(done),
            ended = too_late => Err(ended),
        }
    }

    /// Waits for the deadline or an interrupt, and says which it was.
    async fn end(&self) -> Failure {
        tokio::select! {
            biased;
            () = self.cluster.stopped() => Failure::new("interrupted", "run it again to go on"),
            () = sleep(self.timeout.saturating_sub(self.start.elapsed())) => Failure::new(
                format!("timed out after {:?}", self.timeout),
                "try again; the `timeouts` block can give a change longer",
            ),
        }
    }

    /// Each header reads `299 - "text"`.
    fn keep_warnings(&mut self, headers: &http::HeaderMap) {
        for value in headers.get_all(header::WARNING) {
            let whole = String::from_utf8_lossy(value.as_bytes());
            let quoted = whole.find('"').and_then(|at| serde_json::from_str(&whole[at..]).ok());
            let text: String = quoted.unwrap_or_else(|| whole.into_owned());
            let warning =
                Diagnostic::new(Severity::Warning, Path::root(), text, "from the API server");
            if !self.diagnostics.contains(&warning) {
                self.diagnostics.push(warning);
            }
        }
    }
}

fn classify(server: &str, code: StatusCode, body: &[u8]) -> Attempt {
    let json: Json = serde_json::from_slice(body).unwrap_or_default();
    if code.is_success() && json.is_object() {
        return Attempt::Answered(Answer::Done(json));
    }
    // Anything else comes from a proxy or another server. Its 404 does not mean "deleted".
    let is_status = json["kind"] == "Status";
    let is_throttled = code == StatusCode::TOO_MANY_REQUESTS;
    if is_status && code.is_client_error() && !is_throttled {
        let status = serde_json::from_value(json).unwrap_or_default();
        return Attempt::Answered(Answer::Refused(code, status));
    }
    let failure = match json["message"].as_str().filter(|_| is_status) {
        Some(message) => Failure::new(format!("{server} answered {code}: {message}"), "try again"),
        None => {
            let cause =
                format!("{server} answered {code}, but not as an API server: {}", page(body));
            Failure::new(cause, "check the server's address, and any proxy before it")
        }
    };
    // The API server's own 503 turns a request away. A proxy's may follow one that it passed on.
    let is_unavailable = code == StatusCode::SERVICE_UNAVAILABLE;
    let was_turned_away = code.is_client_error() || (is_unavailable && is_status);
    let is_busy = is_throttled || is_unavailable;
    Attempt::Failed(Setback { failure, may_have_acted: !was_turned_away, is_busy })
}

/// A page is never cut short or escaped, since the reply withholds only a secret that it recognizes.
fn page(body: &[u8]) -> String {
    match str::from_utf8(body).map(str::trim) {
        Ok(text) if (1..=LONGEST_PAGE).contains(&text.len()) => text.to_owned(),
        _ => format!("a page of {} bytes", body.len()),
    }
}

fn broken(server: &str, error: &kube::Error) -> Setback {
    let never_connected = causes(error)
        .filter_map(|cause| cause.downcast_ref::<hyper_util::client::legacy::Error>())
        .any(|cause| cause.is_connect());
    let was_sent = !never_connected && !matches!(error, kube::Error::Auth(_));
    let fix = "check that the server is up, and the kubeconfig's address and certificates";
    // kube's own message only names a variant.
    let cause = std::error::Error::source(error).unwrap_or(error);
    let failure = Failure::caused_by(&format!("the call to {server} failed"), cause, fix);
    Setback { failure, may_have_acted: was_sent, is_busy: false }
}

fn maybe_created() -> Failure {
    let fix = "look for it in the cluster, and import or delete it before you apply again";
    Failure::new("the object may have been created, so the request was not sent again", fix)
}
