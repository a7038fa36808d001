//! Takes in a run that was done elsewhere.

use std::io::{ErrorKind, Seek};
use std::path::Path;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::TryStreamExt;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;
use uuid::Uuid;

use super::{Answer, Fault, Shared};
use crate::Error;
use crate::server::artifacts::Folder;
use crate::server::db::Lease;
use crate::server::job::Output;
use crate::server::run::Subject;
use crate::server::tags::Tags;
use crate::server::upload::{self, LARGEST};
use crate::server::{Uploaded, blocking};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Labels {
    /// Separated by commas.
    tags: String,
    site: Option<String>,
}

pub async fn receive(
    State(app): Shared,
    Query(labels): Query<Labels>,
    headers: HeaderMap,
    body: Body,
) -> Answer<(StatusCode, Json<Uploaded>)> {
    let typed = labels.tags.split(',').filter(|tag| !tag.trim().is_empty()).map(String::from).collect::<Vec<_>>();
    let tags = Tags::try_from(typed).map_err(|cause| Fault::invalid(Error::new(cause, "Correct it.")))?;
    let desk = tempfile::tempdir().map_err(unwritable)?;
    let (archive, folder) = (spool(&headers, body).await?, desk.path().to_owned());
    let (output, id) = blocking(move || Ok(open(archive, &folder))).await??;

    let tags = Tags::nearest(tags.iter().chain(output.tags().iter()));
    let subject = Subject::new(output.kind(), output.url().clone(), labels.site.as_deref(), tags);
    let lease = Lease { run: id, id: Uuid::new_v4() };
    let mut is_new = app.hub.db.run(id).await?.is_none();
    if is_new {
        Folder::at(desk.path())?.copy_to(&app.hub.artifacts.of(lease), |_| true).await?;
        is_new = app.hub.db.adopt(lease, &subject, output.times(), &output.ending()).await?;
    }
    if !is_new {
        app.hub.artifacts.of(lease).delete(|_| true).await?;
    }
    let uploaded = Uploaded { test_id: id.to_string(), link: app.link_to(id) };
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(uploaded)))
}

/// Writes the body to a file as it comes, so that little of it is in memory.
async fn spool(headers: &HeaderMap, body: Body) -> Answer<std::fs::File> {
    let require_within_limit = |size: u64| match size <= LARGEST {
        true => Ok(()),
        false => {
            let cause = format!("the upload is larger than {} MB", LARGEST >> 20);
            Err(Fault::new(StatusCode::PAYLOAD_TOO_LARGE, cause, "Run with --screenshots viewport or off."))
        }
    };
    require_within_limit(
        headers.get(header::CONTENT_LENGTH).and_then(|size| size.to_str().ok()?.parse().ok()).unwrap_or(0),
    )?;
    let mut file = tokio::fs::File::from_std(tempfile::tempfile().map_err(unwritable)?);
    let broke_off = |error| Fault::invalid(Error::new(format!("the upload broke off: {error}"), "Send it again."));
    let (mut chunks, mut size) = (body.into_data_stream(), 0);
    while let Some(chunk) = chunks.try_next().await.map_err(broke_off)? {
        size += chunk.len() as u64;
        require_within_limit(size)?;
        file.write_all(&chunk).await.map_err(unwritable)?;
    }
    file.flush().await.map_err(unwritable)?;
    Ok(file.into_std().await)
}

/// The id comes from the results, so that an upload that is sent twice is stored once.
fn open(mut archive: std::fs::File, folder: &Path) -> Answer<(Output, Uuid)> {
    let bad = |why: String| {
        Fault::invalid(Error::new(
            format!("the body is not the archive of a run: {why}"),
            "Send it with `tester upload`.",
        ))
    };
    archive.rewind().and_then(|()| upload::unpack(archive, folder)).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => Fault::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            error.to_string(),
            "Audit fewer pages, or upload each shard by itself.",
        ),
        ErrorKind::StorageFull => unwritable(error).into(),
        _ => bad(error.to_string()),
    })?;
    let kind =
        upload::kind_in(folder).ok_or_else(|| bad("it has no results.json, report.json or sitemap.json".into()))?;
    let json = std::fs::read(folder.join(kind.file())).map_err(|error| bad(error.to_string()))?;
    let output = Output::parse(kind, &json).map_err(Fault::invalid)?;
    if !crate::scope::is_web(output.url()) {
        return Err(bad("its address is not on the web".into()));
    }
    let hash = Sha256::digest(&json)[..16].try_into().expect("16 bytes");
    Ok((output, uuid::Builder::from_random_bytes(hash).into_uuid()))
}

fn unwritable(error: std::io::Error) -> Error {
    Error::writing(&std::env::temp_dir(), error)
}
