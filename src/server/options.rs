//! What a server or a worker is told when it starts.

use std::fs::{DirBuilder, File};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use url::Url;

use super::network::Allowed;
use super::retention::Retention;
use crate::scope::{is_this_machine, is_web};
use crate::{Error, Result};

/// Where the state is kept.
#[derive(Clone)]
pub struct Places {
    /// The folder for the key and for jobs under way and, unless they are elsewhere, the database and the artifacts.
    pub data: PathBuf,
    /// A PostgreSQL database in place of SQLite.
    pub database_url: Option<String>,
    /// Whether that database may be one that has another program's tables.
    pub shares_database: bool,
    /// `s3://bucket/prefix`, or another folder.
    pub artifacts: Option<String>,
}

impl Default for Places {
    fn default() -> Self {
        Self { data: ".tester/server".into(), database_url: None, shares_database: false, artifacts: None }
    }
}

pub(super) enum Database<'a> {
    Sqlite(PathBuf),
    Postgres(&'a str),
}

impl Places {
    pub(super) fn database(&self) -> Result<Database<'_>> {
        match self.database_url.as_deref() {
            None | Some("sqlite") => Ok(Database::Sqlite(self.data.join("tester.db"))),
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Ok(Database::Postgres(url))
            }
            Some(_) => Err(Error::new(
                "DATABASE_URL does not name a PostgreSQL database",
                "Write postgres://user:password@host/database, or set TESTER_DATABASE_URL=sqlite to use the data folder.",
            )),
        }
    }

    /// Makes the data folder, for its owner only. No other process sets it up until the result is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        let folder = DirBuilder::new().recursive(true).mode(0o700).create(&self.data);
        let lock = folder.and_then(|()| crate::files::lock(&self.data));
        let lock = lock.map_err(|error| {
            Error::new(format!("cannot use {}: {error}", self.data.display()), "Choose another folder with --data.")
        })?;
        crate::files::prepare_output_folder(&self.data)?;
        Ok(lock)
    }
}

/// How a server behaves.
#[derive(Clone)]
pub struct Options {
    /// Where to listen.
    pub address: SocketAddr,
    /// Where people reach it, if that is elsewhere, as behind a reverse proxy.
    pub public_url: Option<Url>,
    /// The bearer token of the API. Without it, one is made at the first start.
    pub secret: Option<String>,
    /// The loopback and private addresses that jobs may reach although the server is exposed.
    pub allowed: Vec<Allowed>,
    /// How many jobs it runs at once. With 0 it leaves them all to workers.
    pub jobs: usize,
    /// How many jobs may wait.
    pub queue_limit: u32,
    /// The folder of schedule files, which need not exist.
    pub schedules: PathBuf,
    /// When the files of a run are deleted.
    pub retention: Retention,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 3012).into(),
            public_url: None,
            secret: None,
            allowed: vec![],
            jobs: 1,
            queue_limit: 1000,
            schedules: "configs/schedules".into(),
            retention: Retention::default(),
        }
    }
}

impl Options {
    /// Whether other machines can give it jobs.
    pub fn is_exposed(&self) -> bool {
        !self.address.ip().is_loopback() || self.public_url.as_ref().is_some_and(|url| !is_this_machine(url))
    }

    /// It ends in a slash, so that paths can be joined to it.
    pub(super) fn url(&self, mut bound: SocketAddr) -> Result<Url> {
        if bound.ip().is_unspecified() {
            bound.set_ip(IpAddr::V4(Ipv4Addr::LOCALHOST));
        }
        let own = || format!("http://{bound}").parse().expect("a socket address");
        as_folder("--public-url", self.public_url.clone().unwrap_or_else(own))
    }
}

pub(super) fn as_folder(flag: &str, mut url: Url) -> Result<Url> {
    if !is_web(&url) {
        return Err(Error::new(format!("{flag} is not a whole web address"), "Begin it with http:// or https://."));
    }
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}
