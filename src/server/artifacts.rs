//! Results, pictures and baselines, in a folder or an S3 bucket.
//!
//! `runs/RUN/LEASE/` has what one attempt wrote, so two attempts never mix. `baselines/SITE/` has a site's baselines.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::path::Path as Key;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use uuid::Uuid;

use super::db::Lease;
use super::options::Places;
use crate::settings::Env;
use crate::text::digest;
use crate::{Error, Result};

/// An object that servers write, and workers look for.
const SERVED: &str = "served";
const FILES_AT_ONCE: usize = 8;

pub struct Artifacts(Folder);

/// The objects under one prefix, by their names from there.
#[derive(Clone)]
pub struct Folder(Arc<dyn ObjectStore>);

/// A copy on disk of a site's baselines.
pub struct Checkout {
    pub path: PathBuf,
    origin: Folder,
    before: Versions,
}

type Versions = HashMap<Key, Option<String>>;

impl Artifacts {
    pub async fn open(places: &Places, env: &Env) -> Result<Self> {
        let folder = match places.artifacts.as_deref() {
            Some(url) if url.contains("://") => bucket(url, env)?,
            path => {
                let path = path.map_or_else(|| places.data.join("artifacts"), PathBuf::from);
                Folder(Arc::new(on_disk(&path)?.with_fsync(true).with_automatic_cleanup(true)))
            }
        };
        // Better to learn of a wrong key now than after the first audit.
        folder.0.put(&Key::from("format"), crate::model::FORMAT_VERSION.to_string().into()).await?;
        Ok(Self(folder))
    }

    pub async fn mark_served(&self) -> Result<()> {
        Ok(self.0.0.put(&Key::from(SERVED), "yes".into()).await.map(drop)?)
    }

    pub async fn is_served(&self) -> Result<bool> {
        Ok(self.0.read(SERVED).await?.is_some())
    }

    pub fn of(&self, lease: Lease) -> Folder {
        self.0.inside(format!("runs/{}/{}", lease.run, lease.id).into())
    }

    /// Deletes the files of every attempt at a run, but those of `kept`.
    pub async fn delete(&self, run: Uuid, kept: Option<Uuid>) -> Result<()> {
        let attempts = self.0.inside(format!("runs/{run}").into());
        let kept = kept.map(|lease| Key::from(lease.to_string()));
        attempts.delete(|name| !kept.as_ref().is_some_and(|kept| name.prefix_matches(kept))).await
    }

    pub async fn check_out_baselines(&self, site: &str, path: PathBuf) -> Result<Checkout> {
        let readable = crate::text::slug(site).replace(|c: char| !c.is_ascii(), "");
        let origin = self.0.inside(format!("baselines/{readable}-{}", digest(site)).into());
        let copy = Folder::at(&path)?;
        origin.copy_to(&copy, |_| true).await?;
        Ok(Checkout { before: copy.versions().await?, path, origin })
    }
}

impl Checkout {
    /// Stores the files that have been written since.
    pub async fn check_in(self) -> Result<()> {
        let copy = Folder::at(&self.path)?;
        let now = copy.versions().await?;
        copy.copy_to(&self.origin, |name| now.get(name) != self.before.get(name)).await
    }
}

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(Self(Arc::new(on_disk(path)?)))
    }

    fn inside(&self, prefix: Key) -> Self {
        Self(Arc::new(PrefixStore::new(self.0.clone(), prefix)))
    }

    /// `None` also for a name that would lead outside.
    pub async fn read(&self, name: &str) -> Result<Option<Bytes>> {
        let Ok(key) = Key::parse(name) else { return Ok(None) };
        match self.0.get(&key).await {
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            found => Ok(Some(found?.bytes().await?)),
        }
    }

    pub async fn copy_to(&self, other: &Self, wanted: impl Fn(&Key) -> bool) -> Result<()> {
        let names: Vec<_> = self.versions().await?.into_keys().filter(wanted).collect();
        let copy = |name: Key| async move {
            other.0.put(&name, self.0.get(&name).await?.bytes().await?.into()).await.map(drop)
        };
        Ok(stream::iter(names).map(copy).buffer_unordered(FILES_AT_ONCE).try_collect().await?)
    }

    pub async fn delete(&self, unwanted: impl Fn(&Key) -> bool) -> Result<()> {
        let names: Vec<_> = self.versions().await?.into_keys().filter(unwanted).map(Ok).collect();
        let mut deletions = self.0.delete_stream(stream::iter(names).boxed());
        while let Some(deletion) = deletions.next().await {
            // Another server may be doing the same.
            if !matches!(deletion, Err(object_store::Error::NotFound { .. })) {
                deletion?;
            }
        }
        Ok(())
    }

    async fn versions(&self) -> Result<Versions> {
        Ok(self.0.list(None).map_ok(|object| (object.location, object.e_tag)).try_collect().await?)
    }
}

fn on_disk(path: &Path) -> Result<LocalFileSystem> {
    std::fs::create_dir_all(path).map_err(|error| Error::writing(path, error))?;
    Ok(LocalFileSystem::new_with_prefix(path)?)
}

fn bucket(url: &str, env: &Env) -> Result<Folder> {
    let place = url.strip_prefix("s3://").ok_or_else(|| {
        Error::new("--artifacts is neither a folder nor a bucket", "Write s3://bucket or s3://bucket/prefix.")
    })?;
    let (name, prefix) = place.split_once('/').unwrap_or((place, ""));
    let mut builder = AmazonS3Builder::new().with_bucket_name(name);
    for (variable, value) in env.iter().filter(|(variable, _)| variable.starts_with("AWS_")) {
        if let Ok(key) = variable.to_lowercase().parse() {
            builder = builder.with_config(key, value);
        }
        if variable.starts_with("AWS_ENDPOINT") && value.starts_with("http://") {
            builder = builder.with_allow_http(true);
        }
    }
    let retry = RetryConfig { max_retries: 5, retry_timeout: Duration::from_secs(30), ..RetryConfig::default() };
    Ok(Folder(Arc::new(builder.with_retry(retry).build()?)).inside(prefix.into()))
}

impl From<object_store::Error> for Error {
    fn from(error: object_store::Error) -> Self {
        Self::new(
            format!("the artifact store failed: {error}"),
            "Check --artifacts and free space and, for S3, that the bucket exists and the AWS_ variables are right.",
        )
    }
}
