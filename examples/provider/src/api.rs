//! The API's calls, for any kind.

use http::{Method, Request, StatusCode, header};
use k8s_openapi::Metadata;
use k8s_tfstate::State;
use k8s_tfstate::object::{self, Id, Object};
use k8s_tfstate::resource::{self, Kind};
use serde_json::{Value as Json, json};

use crate::failure::{Failure, Result};
use crate::session::{Answer, Session};

const FIELD_MANAGER: &str = "?fieldManager=Terraform";

/// What came of a delete.
pub enum Deletion {
    Accepted,
    /// Another object has the name, or something else stood in the way.
    Conflict(Failure),
}

pub async fn get<K: Kind>(
    session: &mut Session<'_>,
    id: &Id<K::Object>,
) -> Result<Option<K::Object>> {
    match session.send(request(Method::GET, &object_url(id)?, None)?).await? {
        Answer::Refused(StatusCode::NOT_FOUND, _) => Ok(None),
        answer => live::<K>(answer, None).map(Some),
    }
}

pub async fn create<K: Kind>(session: &mut Session<'_>, planned: &State) -> Result<K::Object> {
    let new = resource::request::<K>(planned)?;
    let namespace = new.metadata().namespace.as_deref().unwrap_or("default");
    let url = collection_url::<K::Object>(namespace)? + FIELD_MANAGER;
    let body = serde_json::to_value(&new).map_err(unsent)?;
    live::<K>(session.send(request(Method::POST, &url, Some(body))?).await?, Some(planned))
}

pub async fn update<K: Kind>(
    session: &mut Session<'_>,
    prior: &State,
    planned: &State,
) -> Result<K::Object> {
    let mut patch = resource::patch::<K>(prior, planned)?;
    // The server then refuses if another object has taken the name since the plan.
    if let Some(uid) = uid(prior)? {
        patch["metadata"]["uid"] = uid.into();
    }
    let url = object_url(&Id::<K::Object>::of_state(prior)?)? + FIELD_MANAGER;
    live::<K>(session.send(request(Method::PATCH, &url, Some(patch))?).await?, Some(planned))
}

/// Deletes that very object. One that is already gone needs nothing.
pub async fn delete<K: Kind>(session: &mut Session<'_>, prior: &State) -> Result<Deletion> {
    let url = object_url(&Id::<K::Object>::of_state(prior)?)?;
    let options = json!({"preconditions": {"uid": uid(prior)?}});
    match session.send(request(Method::DELETE, &url, Some(options))?).await? {
        Answer::Done(_) | Answer::Refused(StatusCode::NOT_FOUND, _) => Ok(Deletion::Accepted),
        Answer::Refused(StatusCode::CONFLICT, status) => {
            Ok(Deletion::Conflict(Failure(resource::diagnose::<K>(&status, None))))
        }
        Answer::Refused(_, status) => Err(Failure(resource::diagnose::<K>(&status, None))),
    }
}

pub fn uid(state: &State) -> Result<Option<&str>> {
    Ok(state.get_str("metadata.uid")?.filter(|uid| !uid.is_empty()))
}

fn live<K: Kind>(answer: Answer, planned: Option<&State>) -> Result<K::Object> {
    match answer {
        Answer::Done(json) => parse(&json),
        Answer::Refused(_, status) => Err(Failure(resource::diagnose::<K>(&status, planned))),
    }
}

/// The library's reader, unlike k8s-openapi's, accepts every null that the server can send.
fn parse<T: Object>(reply: &Json) -> Result<T> {
    let other =
        || Failure::new(format!("the reply is no {}", T::KIND), "check the server's address");
    let manifest = object::read_manifests(&reply.to_string()).pop().ok_or_else(other)??;
    // A newer server has fields that the type lacks. A merge patch leaves them alone.
    let (object, _newer_fields) = manifest.to_object()?;
    Ok(object)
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

fn collection_url<T: Object>(namespace: &str) -> Result<String> {
    let root = if T::GROUP.is_empty() { "api" } else { "apis" };
    let mut url = format!("/{root}/{}/", T::API_VERSION);
    if T::is_namespaced() {
        url += &format!("namespaces/{}/", segment(namespace)?);
    }
    Ok(url + T::URL_PATH_SEGMENT)
}

fn object_url<T: Object>(id: &Id<T>) -> Result<String> {
    Ok(format!("{}/{}", collection_url::<T>(&id.namespace)?, segment(&id.name)?))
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
