//! Takes runs from the queue, and makes an attempt at each.

use std::sync::Arc;
use std::time::Duration;

use apalis::prelude::{BoxDynError, WorkerBuilder, WorkerBuilderExt, WorkerError};
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::queue::{NAME, Queue, failed};
use super::{Hub, RESPITE, job, log};
use crate::Result;

const HEARTBEAT: Duration = Duration::from_secs(1);
/// After this many, a worker's jobs go to another.
const MISSED_HEARTBEATS: usize = 6;
const POLL: Duration = Duration::from_millis(250);

impl Hub {
    /// Takes jobs from the queue, `at_once` at a time, until `stop` is cancelled. Those under way then go back.
    pub async fn work(self: &Arc<Self>, at_once: usize, stop: CancellationToken) {
        while at_once > 0 && !stop.is_cancelled() {
            let pause = match self.has_servers_artifacts().await {
                Ok(true) => self.work_while_connected(at_once, stop.clone()).await.map_err(failed).map(|()| POLL),
                waiting => waiting.map(|_| HEARTBEAT),
            };
            let pause = pause.inspect_err(|error| log(&error.cause)).unwrap_or(RESPITE);
            stop.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
    }

    /// Whether a server has used this artifact store. Results that were put in any other would be lost.
    pub async fn has_servers_artifacts(&self) -> Result<bool> {
        self.artifacts.is_served().await
    }

    async fn work_while_connected(
        self: &Arc<Self>,
        at_once: usize,
        stop: CancellationToken,
    ) -> Result<(), WorkerError> {
        let (hub, stopping) = (self.clone(), stop.clone());
        let handle = move |run: Uuid| {
            // In a task of its own, so that nothing that it does holds up the heartbeat.
            let attempt = AbortOnDropHandle::new(tokio::spawn(job::attempt(hub.clone(), run, stopping.clone())));
            async move { Ok::<_, BoxDynError>(attempt.await??) }
        };
        let stopped = async move {
            stop.cancelled().await;
            Ok::<_, WorkerError>(())
        };
        // The two backends have the same methods, but no trait for them.
        macro_rules! work_on {
            ($storage:expr, $config:ty) => {{
                let config = <$config>::default().queue(NAME).batch_size(1).lock_tasks(false);
                let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED_HEARTBEATS);
                let worker =
                    WorkerBuilder::new(format!("{NAME}-{}", Uuid::new_v4())).backend($storage.with_config(config));
                prodded(worker.concurrency(at_once).build(handle).run_until(stopped)).await
            }};
        }
        match &self.queue {
            Queue::Sqlite(pool) => work_on!(SqliteStorage::<Uuid>::new(pool), apalis_sqlite::Config),
            Queue::Postgres(pool) => work_on!(PostgresStorage::<Uuid>::new(pool), apalis_postgres::Config),
        }
    }
}

/// A worker looks for jobs whenever it is polled. apalis's own timer can lose its wake-up, and then it never is again.
async fn prodded<T>(worker: impl Future<Output = T>) -> T {
    let mut worker = std::pin::pin!(worker);
    loop {
        if let Ok(outcome) = tokio::time::timeout(POLL, &mut worker).await {
            return outcome;
        }
    }
}
