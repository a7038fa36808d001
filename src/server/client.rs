//! Sends a run that was done here to a server.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::api::Problem;
use super::options::as_folder;
use crate::http::FetchError;
use crate::{Error, Result};

/// For the server to show that it is there. The upload itself may take any time.
const PATIENCE: Duration = Duration::from_secs(20);

/// A run as a server knows it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Uploaded {
    /// Its id there. The same results always get the same one.
    pub test_id: String,
    /// Its page in the dashboard.
    pub link: String,
}

/// Uploads a run's folder or JSON file, with more `tags`. `site` is what its trends go under, in place of its host.
pub async fn upload(run: &Path, server: &Url, secret: &str, tags: &[String], site: Option<&str>) -> Result<Uploaded> {
    let fix = "Start `tester serve`, or name the server with --server.";
    let mut url = as_folder("--server", server.clone())?.join("api/uploads").expect("a plain path");
    url.query_pairs_mut().append_pair("tags", &tags.join(",")).extend_pairs(site.map(|site| ("site", site)));
    let archive = super::upload::pack(run)?;
    let size = archive.metadata().map_err(|error| Error::reading(run, error))?.len();

    let origin = server.origin().ascii_serialization();
    let failed = |error| Error::new(format!("cannot upload to {origin}: {}", FetchError::from(error)), fix);
    let client = reqwest::Client::builder().connect_timeout(PATIENCE).redirect(reqwest::redirect::Policy::none());
    let client =
        if crate::scope::is_this_machine(server) { client.no_proxy() } else { client }.build().map_err(failed)?;
    // A server that refuses a large body hangs up on it, and its reason is lost. So ask with none first.
    let knock = client
        .get(url.join("tags").expect("a plain path"))
        .bearer_auth(secret)
        .timeout(PATIENCE)
        .send()
        .await
        .map_err(failed)?;
    let response = match knock.status().is_success() {
        true => {
            let request = client.post(url).bearer_auth(secret).header("Content-Type", "application/octet-stream");
            request
                .header("Content-Length", size)
                .body(tokio::fs::File::from_std(archive))
                .send()
                .await
                .map_err(failed)?
        }
        false => knock,
    };
    let (status, body) = (response.status(), response.bytes().await.map_err(failed)?);
    serde_json::from_slice(&body).map_err(|_| match serde_json::from_slice::<Problem>(&body) {
        Ok(Problem { error, fix }) => Error::new(format!("{origin} refused the run: {error}"), fix),
        Err(_) => Error::new(format!("{origin} answered {status}, and not as tester does"), fix),
    })
}
