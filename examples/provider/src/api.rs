//! The API's calls, for any kind that lives in a namespace.

use http::{Method, Request, StatusCode, header};
use k8s_tfstate::State;
use k8s_tfstate::service::Id;
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result};
use crate::lifecycle::Served;
use crate::session::{Answer, Session};

const FIELD_MANAGER: &str = "?fieldManager=Terraform";

/// What came of a delete.
pub enum Deletion {
    Accepted,
    /// Another object has the name, or something else stood in the way.
    Conflict(Failure),
}

pub async fn get<K: Served>(session: &mut Session<'_>, id: &Id) -> Result<Option<K>> {
    match session.send(request(Method::GET, &object_url::<K>(id)?, None)?).await? {
        Answer::Refused(StatusCode::NOT_FOUND, _) => Ok(None),
        answer => object(answer, None).map(Some),
    }
}

pub async fn create<K: Served>(session: &mut Session<'_>, planned: &State) -> Result<K> {
    let new = K::request(planned)?;
    let namespace = new.metadata().namespace.as_deref().unwrap_or("default");
    let url = collection_url::<K>(namespace)? + FIELD_MANAGER;
    let body = serde_json::to_value(&new).map_err(unsent)?;
    object(session.send(request(Method::POST, &url, Some(body))?).await?, Some(planned))
}

pub async fn update<K: Served>(
    session: &mut Session<'_>,
    prior: &State,
    planned: &State,
) -> Result<K> {
    let mut patch = K::patch(prior, planned)?;
    // The server then refuses if another object has taken the name since the plan.
    if let Some(uid) = uid(prior)? {
        patch["metadata"]["uid"] = uid.into();
    }
    let url = object_url::<K>(&Id::of_state(prior)?)? + FIELD_MANAGER;
    object(session.send(request(Method::PATCH, &url, Some(patch))?).await?, Some(planned))
}

/// Deletes that very object. One that is already gone needs nothing.
pub async fn delete<K: Served>(session: &mut Session<'_>, prior: &State) -> Result<Deletion> {
    let url = object_url::<K>(&Id::of_state(prior)?)?;
    let options = json!({"preconditions": {"uid": uid(prior)?}});
    match session.send(request(Method::DELETE, &url, Some(options))?).await? {
        Answer::Done(_) | Answer::Refused(StatusCode::NOT_FOUND, _) => Ok(Deletion::Accepted),
        Answer::Refused(StatusCode::CONFLICT, status) => {
            Ok(Deletion::Conflict(Failure(K::diagnose(&status, None))))
        }
        Answer::Refused(_, status) => Err(Failure(K::diagnose(&status, None))),
    }
}

pub fn uid(state: &State) -> Result<Option<&str>> {
    Ok(state.get_str("metadata.uid")?.filter(|uid| !uid.is_empty()))
}

fn object<K: Served>(answer: Answer, planned: Option<&State>) -> Result<K> {
    match answer {
        Answer::Done(json) => K::parse(&json),
        Answer::Refused(_, status) => Err(Failure(K::diagnose(&status, planned))),
    }
}

fn request(method: Method, url: &str, body: Option<Json>) -> Result<Request<Vec<u8>>> {
    let format = match method {
        Method::PATCH => "application/merge-patch+json",
        _ => "application/json",
    };
    let body = body.map(|body| body.to_string().into_bytes()).unwrap_or_default();
    let head = Request::builder().method(method).uri(url).header(header::CONTENT_TYPE, format);
    head.body(body).map_err(unsent)
}

fn collection_url<K: Served>(namespace: &str) -> Result<String> {
    let root = if K::GROUP.is_empty() { "api" } else { "apis" };
    let namespace = segment(namespace)?;
    Ok(format!("/{root}/{}/namespaces/{namespace}/{}", K::API_VERSION, K::URL_PATH_SEGMENT))
}

fn object_url<K: Served>(id: &Id) -> Result<String> {
    Ok(format!("{}/{}", collection_url::<K>(&id.namespace)?, segment(&id.name)?))
}

/// A name that can only stand for itself in a URL.
fn segment(name: &str) -> Result<&str> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '-' | '.'));
    if !is_plain {
        return Err(Failure::new("invalid name or namespace", "use letters, digits, `-` and `.`"));
    }
    Ok(name)
}

fn unsent(error: impl std::error::Error + 'static) -> Failure {
    Failure::caused_by("the request cannot be written", &error, "")
}
