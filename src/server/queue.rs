//! The queue, which is apalis's. A task is only the id of a run, and may be delivered more than once.

use apalis::prelude::TaskBuilder;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{Connection, PgConnection, PgPool, SqlitePool};
use uuid::Uuid;

use super::db::PATIENCE;
use super::options::{Database, Places};
use super::{Hub, log};
use crate::{Error, Result};

pub const NAME: &str = "tester";

pub enum Queue {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Queue {
    pub async fn open(places: &Places) -> Result<Self> {
        match places.database()? {
            Database::Sqlite(file) => {
                let options = SqliteConnectOptions::new()
                    .filename(file)
                    .create_if_missing(true)
                    .journal_mode(SqliteJournalMode::Wal)
                    // Heartbeats need not wait for the disk. What must, does when its run is marked as dispatched.
                    .synchronous(SqliteSynchronous::Normal)
                    .busy_timeout(PATIENCE);
                let pool = sqlx::pool::PoolOptions::new().max_connections(2).connect_with(options).await?;
                // Not `setup`, which turns off SQLite's protection against power cuts.
                SqliteStorage::migrations().run(&pool).await.map_err(sqlx::Error::from)?;
                Ok(Self::Sqlite(pool))
            }
            Database::Postgres(url) => {
                // A pool would keep trying, and then report only that time ran out.
                let mut connection = PgConnection::connect(url).await?;
                if !places.shares_database {
                    refuse_anothers(&mut connection).await?;
                }
                connection.close().await?;
                let pool =
                    sqlx::pool::PoolOptions::new().max_connections(3).acquire_timeout(PATIENCE).connect(url).await?;
                PostgresStorage::setup(&pool).await.map_err(failed)?;
                Ok(Self::Postgres(pool))
            }
        }
    }

    /// Pushing a run again does nothing.
    async fn push(&self, run: Uuid) -> Result<()> {
        let id = serde_json::to_vec(&run).expect("an id is plain data");
        // It is the run that counts its attempts, and gives up.
        let task = TaskBuilder::new(id).idempotency_key(run.to_string()).max_attempts(1_000_000).build();
        match self {
            Self::Sqlite(pool) => {
                apalis_sqlite::queries::push_tasks(&mut *pool.acquire().await?, NAME, &[task]).await.map_err(failed)
            }
            Self::Postgres(pool) => {
                match apalis_postgres::queries::push_tasks(&mut *pool.acquire().await?, NAME, vec![task]).await {
                    Err(apalis_postgres::Error::Database(sqlx::Error::Database(error)))
                        if error.is_unique_violation() =>
                    {
                        Ok(())
                    }
                    pushed => pushed.map_err(failed),
                }
            }
        }
    }

    /// Forgets tasks that are done and workers that are long gone, which apalis keeps for ever.
    async fn tidy(&self) -> Result<()> {
        match self {
            Self::Sqlite(pool) => _ = sqlx::raw_sql(include_str!("db/tidy-sqlite.sql")).execute(pool).await?,
            Self::Postgres(pool) => _ = sqlx::raw_sql(include_str!("db/tidy-postgres.sql")).execute(pool).await?,
        }
        Ok(())
    }
}

impl Hub {
    /// Tells the queue of a run that has been stored. If that fails, the run is a straggler, and is not lost.
    pub(super) async fn dispatch(&self, run: Uuid) {
        if let Err(error) = self.try_dispatch(run).await {
            log(&error.cause);
        }
    }

    pub(super) async fn dispatch_stragglers(&self) -> Result<()> {
        for run in self.db.undispatched().await? {
            self.try_dispatch(run).await?;
        }
        Ok(())
    }

    /// Also queues again any run whose task an overtaken attempt has marked as done.
    pub(super) async fn tidy_queue(&self) -> Result<()> {
        self.queue.tidy().await?;
        for run in self.db.running().await? {
            self.queue.push(run).await?;
        }
        Ok(())
    }

    async fn try_dispatch(&self, run: Uuid) -> Result<()> {
        self.queue.push(run).await?;
        self.db.mark_dispatched(run).await
    }
}

/// In an app's own folder, `DATABASE_URL` is likely to name the app's database.
async fn refuse_anothers(connection: &mut PgConnection) -> Result<()> {
    let sql = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1";
    let tables: Vec<String> = sqlx::query_scalar(sql).fetch_all(connection).await?;
    match tables.iter().find(|name| *name != "_sqlx_migrations") {
        Some(name) if !tables.iter().any(|name| name == "tester_migrations") => Err(Error::new(
            format!("DATABASE_URL names a database that another program uses: it has the table `{name}`"),
            "Set TESTER_DATABASE_URL to `sqlite`, to an empty database or, if you mean to share it, to this one.",
        )),
        _ => Ok(()),
    }
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    let fix = "Check that the database is running, and that its user may create schemas and the extension hstore.";
    Error::new(format!("the queue failed: {error}"), fix)
}
