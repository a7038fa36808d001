//! The server: a REST API and a dashboard over a queue of jobs, with schedules that feed it.
//!
//! All state is in a database and an object store. So any number of [`Server`]s and [workers](Hub::work) can share one
//! [`Hub`]'s places, and any of them can be killed at any time. A program that runs jobs is started again for each, with
//! [`JOB_COMMAND`].

mod access;
mod api;
mod artifacts;
mod client;
mod dashboard;
mod db;
mod job;
mod network;
mod options;
mod queue;
mod retention;
mod run;
mod schedule;
mod tags;
mod upload;
mod vault;
mod worker;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::settings::Env;
use crate::{Error, Result};
use access::Access;
use artifacts::Artifacts;
pub use client::{Uploaded, upload};
use db::Db;
pub use job::{JOB_COMMAND, do_job};
pub use network::Allowed;
use network::Policy;
pub use options::{Options, Places};
use queue::Queue;
pub use retention::Retention;
pub use schedule::{Schedule, ScheduleView};
use vault::Vault;

/// What servers and workers share: the database, the queue, the artifacts and the key.
pub struct Hub {
    db: Db,
    queue: Queue,
    artifacts: Artifacts,
    vault: Vault,
    /// Where jobs write while they run.
    workshop: PathBuf,
    env: Env,
}

impl Hub {
    /// Connects, and brings the schema up to date. `env` has the keys of the store and of any model.
    pub async fn open(places: &Places, env: &Env) -> Result<Arc<Self>> {
        let _setting_up = places.lock()?;
        let queue = Queue::open(places).await?;
        let db = Db::open(places).await?;
        let vault = Vault::open(places, env, &db).await?;
        let artifacts = Artifacts::open(places, env).await?;
        Ok(Arc::new(Self { db, queue, artifacts, vault, workshop: places.data.join("work"), env: env.clone() }))
    }
}

/// A server that has its port, and has yet to [`run`](Self::run).
pub struct Server {
    /// Where it listens.
    pub address: SocketAddr,
    /// The secret, if it was made just now. Only its hash is kept.
    pub new_secret: Option<String>,
    listener: TcpListener,
    app: Arc<App>,
}

/// What the API and the clock work with.
struct App {
    hub: Arc<Hub>,
    options: Options,
    policy: Policy,
    access: Access,
    /// Where people reach the dashboard.
    url: Url,
    /// An approval reads, changes and writes the baselines.
    approving: tokio::sync::Mutex<()>,
}

impl App {
    /// A run's page in the dashboard.
    fn link_to(&self, run: uuid::Uuid) -> String {
        format!("{}#/runs/{run}", self.url)
    }
}

impl Server {
    /// Takes the port, and loads the schedules that are in files.
    pub async fn bind(hub: Arc<Hub>, options: Options) -> Result<Self> {
        let failed = |error| {
            Error::new(format!("cannot listen on {}: {error}", options.address), "Choose another --port or --host.")
        };
        let listener = TcpListener::bind(options.address).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let url = options.url(address)?;
        let policy = Policy { exposed: options.is_exposed(), allowed: options.allowed.clone() };
        schedule::files::load(&hub, &options.schedules, &policy).await?;
        hub.artifacts.mark_served().await?;
        // Last, so that a start that fails does not use up the one showing of a new secret.
        let (access, new_secret) = Access::open(options.secret.as_deref(), &hub.db).await?;
        let app = Arc::new(App { hub, options, policy, access, url, approving: Default::default() });
        Ok(Self { address, new_secret, listener, app })
    }

    /// Serves until `stop` is cancelled. The jobs that are under way then go back to the queue.
    pub async fn run(self, stop: CancellationToken) {
        let Self { listener, app, .. } = self;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let tick = Duration::from_millis(250);
        let duties = async {
            tokio::join!(
                axum::serve(listener, api::router(app.clone())).into_future(),
                repeat(tick, || schedule::clock::fire_due(&app)),
                repeat(tick, || schedule::webhook::deliver_due(&app)),
                repeat(Duration::from_secs(2), || app.hub.dispatch_stragglers()),
                repeat(Duration::from_secs(60), || app.hub.tidy_queue()),
                repeat(Duration::from_secs(60), || app.options.retention.enforce(&app.hub)),
            )
        };
        // With a waker of its own, since a worker asks the database for a job each time that it is polled.
        let worker = FuturesUnordered::from_iter([app.hub.work(app.options.jobs, stop.clone())]).collect::<()>();
        tokio::join!(stop.run_until_cancelled(duties), worker);
    }
}

/// How long to leave a database or a store alone after it has failed.
const RESPITE: Duration = Duration::from_secs(3);

/// Does a duty again and again, whatever becomes of it.
async fn repeat<F: Future<Output = Result<()>>>(pause: Duration, duty: impl Fn() -> F) {
    loop {
        let failed = duty().await.inspect_err(|error| log(&error.cause)).is_err();
        tokio::time::sleep(if failed { pause.max(RESPITE) } else { pause }).await;
    }
}

/// Writes one line to standard error. A site can get its own words into it.
fn log(line: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{:.0} {}", jiff::Timestamp::now(), line.replace(char::is_control, " "));
}

/// Runs what reads files or takes long off the threads that answer requests.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let panicked = |error| Error::new(format!("tester itself failed: {error}"), "Please report this as a bug.");
    tokio::task::spawn_blocking(work).await.map_err(panicked)?
}
