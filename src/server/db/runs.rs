//! The life of a run: accepted, claimed, reported on and ended. Each step is one atomic statement or transaction.

use jiff::Timestamp;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query};
use uuid::Uuid;

use super::{Columns, Db, now, required, to_json};
use crate::server::run::{Delivery, Details, Remarks, Run, Status, Subject, Test, Verdict};
use crate::server::schedule::changes::Memory;
use crate::server::tags::Tags;
use crate::{Error, Result};

/// The right of one attempt to write to a run. A later claim takes it away.
#[derive(Clone, Copy)]
pub struct Lease {
    pub run: Uuid,
    pub id: Uuid,
}

pub struct Claim {
    pub lease: Lease,
    pub run: Run,
    pub sealed_job: String,
    pub is_cancelled: bool,
}

/// What the holder of a lease is to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Signal {
    GoOn,
    Cancel,
    /// Another attempt has the run.
    GiveWay,
}

/// All that is stored when a run ends.
pub struct Ending {
    pub status: Status,
    pub verdict: Option<Verdict>,
    pub remarks: Remarks,
    pub details: Details,
    pub has_files: bool,
    /// For the run's schedule.
    pub memory: Option<Memory>,
    pub notifies: bool,
}

impl Ending {
    /// The ending of a run that has no results.
    pub fn bare(status: Status, error: Option<Error>) -> Self {
        let remarks = Remarks { error: error.as_ref().map(Error::line), ..Remarks::default() };
        Self {
            status,
            verdict: None,
            remarks,
            details: Details::default(),
            has_files: false,
            memory: None,
            notifies: false,
        }
    }
}

impl Db {
    /// Returns whether it was added, which it is not while another run of its schedule is queued or running.
    pub async fn accept(&self, id: Uuid, subject: &Subject, schedule: Option<&str>, sealed_job: &str) -> Result<bool> {
        insert(&mut *self.0.acquire().await?, id, subject, schedule, Some(sealed_job)).await
    }

    /// Adds a run that was done elsewhere, unless it is there already.
    pub async fn adopt(&self, lease: Lease, subject: &Subject, times: [Timestamp; 2], ending: &Ending) -> Result<bool> {
        let mut transaction = self.0.begin().await?;
        if !insert(&mut transaction, lease.run, subject, None, None).await? {
            return Ok(false);
        }
        query("UPDATE tester_runs SET status = 'running', lease = $2, started_at = $3 WHERE id = $1")
            .bind(lease.run.to_string())
            .bind(lease.id.to_string())
            .bind(times[0].as_millisecond())
            .execute(&mut *transaction)
            .await?;
        end(&mut transaction, lease, ending, times[1].as_millisecond()).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// The runs that the queue may not have been told of.
    pub async fn undispatched(&self) -> Result<Vec<Uuid>> {
        let sql = "SELECT id FROM tester_runs WHERE status = 'queued' AND dispatched = 0 ORDER BY created_at";
        self.ids(query(sql), "id").await
    }

    pub async fn mark_dispatched(&self, id: Uuid) -> Result<()> {
        query("UPDATE tester_runs SET dispatched = 1 WHERE id = $1").bind(id.to_string()).execute(&self.0).await?;
        Ok(())
    }

    /// `None` if the run has ended. The queue hands out a running one only when its worker has gone silent.
    pub async fn claim(&self, run: Uuid) -> Result<Option<Claim>> {
        let lease = Lease { run, id: Uuid::new_v4() };
        let sql = "UPDATE tester_runs
            SET status = 'running', lease = $2, attempts = attempts + 1, started_at = $3, progress = 0, stage = NULL
            WHERE id = $1 AND status IN ('queued', 'running') RETURNING *";
        let rows = query(sql).bind(run.to_string()).bind(lease.id.to_string()).bind(now()).fetch_all(&self.0).await?;
        let claim = |row: &AnyRow| {
            let is_cancelled = row.try_get::<i64, _>("cancelling")? == 1;
            Ok(Claim { lease, run: read(row)?, sealed_job: row.try_get("job")?, is_cancelled })
        };
        rows.first().map(claim).transpose()
    }

    pub async fn report(&self, lease: Lease, progress: u8, stage: &str) -> Result<Signal> {
        let sql = "UPDATE tester_runs SET progress = $3, stage = $4
            WHERE id = $1 AND lease = $2 AND status = 'running' RETURNING cancelling";
        let rows = under(lease, sql).bind(i64::from(progress)).bind(stage).fetch_all(&self.0).await?;
        Ok(match rows.first().map(|row| row.try_get::<i64, _>(0)).transpose()? {
            None => Signal::GiveWay,
            Some(0) => Signal::GoOn,
            Some(_) => Signal::Cancel,
        })
    }

    /// Undoes a claim, which then does not count as an attempt.
    pub async fn release(&self, lease: Lease) -> Result<()> {
        let sql = "UPDATE tester_runs
            SET status = 'queued', lease = NULL, attempts = attempts - 1, started_at = NULL, progress = 0, stage = NULL
            WHERE id = $1 AND lease = $2 AND status = 'running'";
        under(lease, sql).execute(&self.0).await?;
        Ok(())
    }

    /// Returns whether the lease still held. If not, nothing is stored.
    pub async fn finish(&self, lease: Lease, ending: &Ending) -> Result<bool> {
        let mut transaction = self.0.begin().await?;
        let held = end(&mut transaction, lease, ending, now()).await?;
        transaction.commit().await?;
        Ok(held)
    }

    /// A queued run ends at once. A running one is told at its next report.
    pub async fn cancel(&self, id: Uuid) -> Result<()> {
        let queued = "UPDATE tester_runs SET status = 'cancelled', job = NULL, completed_at = $2
            WHERE id = $1 AND status = 'queued'";
        let running = "UPDATE tester_runs SET cancelling = 1 WHERE id = $1 AND status IN ('queued', 'running')";
        query(running).bind(id.to_string()).execute(&self.0).await?;
        query(queued).bind(id.to_string()).bind(now()).execute(&self.0).await?;
        Ok(())
    }

    pub async fn run(&self, id: Uuid) -> Result<Option<Run>> {
        let row = query("SELECT * FROM tester_runs WHERE id = $1").bind(id.to_string()).fetch_optional(&self.0).await?;
        row.as_ref().map(read).transpose()
    }

    pub async fn details(&self, id: Uuid) -> Result<Details> {
        let sql = "SELECT summary, tests FROM tester_run_details WHERE id = $1";
        match query(sql).bind(id.to_string()).fetch_optional(&self.0).await? {
            Some(row) => Ok(Details { summary: row.json("summary")?, tests: required(row.json("tests"))? }),
            None => Ok(Details::default()),
        }
    }

    pub async fn retag(&self, id: Uuid, tags: &Tags, tests: &[Test]) -> Result<()> {
        let mut transaction = self.0.begin().await?;
        let of_run = ("UPDATE tester_runs SET tags = $2 WHERE id = $1", to_json(tags));
        // A run that had no tests a moment ago may have ended since.
        let of_tests =
            (!tests.is_empty()).then(|| ("UPDATE tester_run_details SET tests = $2 WHERE id = $1", to_json(&tests)));
        for (sql, value) in std::iter::once(of_run).chain(of_tests) {
            query(sql).bind(id.to_string()).bind(value).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn running(&self) -> Result<Vec<Uuid>> {
        self.ids(query("SELECT id FROM tester_runs WHERE status = 'running'"), "id").await
    }

    /// The leases of the attempts that are under way.
    pub async fn leases(&self) -> Result<Vec<Uuid>> {
        self.ids(query("SELECT lease FROM tester_runs WHERE status = 'running'"), "lease").await
    }

    /// Runs with files that are older than `before`, or not among the `latest` of their series. A series is a
    /// schedule, or a site's other runs of one kind, and its newest is never among them.
    pub async fn expired(&self, before: Timestamp, latest: u32) -> Result<Vec<Uuid>> {
        let sql = "SELECT id FROM (
                SELECT id, created_at,
                    ROW_NUMBER() OVER (PARTITION BY schedule, site, kind ORDER BY created_at DESC) AS place
                FROM tester_runs WHERE files IS NOT NULL
            ) AS ranked WHERE place > 1 AND (created_at < $1 OR place > $2)";
        self.ids(query(sql).bind(before.as_millisecond()).bind(i64::from(latest)), "id").await
    }

    pub async fn forget_files(&self, id: Uuid) -> Result<()> {
        query("UPDATE tester_runs SET files = NULL WHERE id = $1").bind(id.to_string()).execute(&self.0).await?;
        Ok(())
    }

    /// Takes the runs whose webhooks are due, each with the number of this try. Nobody else gets them until `until`.
    pub async fn take_due_webhooks(&self, until: Timestamp) -> Result<Vec<(Run, i64)>> {
        // Looking first spares SQLite a write lock several times a second.
        let any = query("SELECT id FROM tester_runs WHERE webhook_due <= $1 LIMIT 1").bind(now());
        if any.fetch_optional(&self.0).await?.is_none() {
            return Ok(vec![]);
        }
        let sql = "UPDATE tester_runs SET webhook_due = $2, webhook_attempts = webhook_attempts + 1
            WHERE webhook_due <= $1 RETURNING *";
        let rows = query(sql).bind(now()).bind(until.as_millisecond()).fetch_all(&self.0).await?;
        rows.iter().map(|row| Ok((read(row)?, row.try_get("webhook_attempts")?))).collect()
    }

    pub async fn note_webhook(&self, id: Uuid, state: Delivery, due: Option<Timestamp>) -> Result<()> {
        query("UPDATE tester_runs SET webhook = $2, webhook_due = $3 WHERE id = $1")
            .bind(id.to_string())
            .bind(state.to_string())
            .bind(due.map(Timestamp::as_millisecond))
            .execute(&self.0)
            .await?;
        Ok(())
    }

    async fn ids(&self, query: Query<'_>, column: &str) -> Result<Vec<Uuid>> {
        query.fetch_all(&self.0).await?.iter().map(|row| required(row.parsed(column))).collect()
    }
}

type Query<'a> = sqlx::query::Query<'a, sqlx::Any, sqlx::any::AnyArguments>;

/// A statement whose `$1` is the run and whose `$2` is the lease.
fn under<'a>(lease: Lease, sql: &'static str) -> Query<'a> {
    query(sql).bind(lease.run.to_string()).bind(lease.id.to_string())
}

pub(super) async fn insert(
    connection: &mut AnyConnection,
    id: Uuid,
    subject: &Subject,
    schedule: Option<&str>,
    sealed_job: Option<&str>,
) -> Result<bool> {
    let sql = "INSERT INTO tester_runs (id, kind, url, site, tags, schedule, job, created_at, status)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'queued') ON CONFLICT DO NOTHING";
    let insert = query(sql)
        .bind(id.to_string())
        .bind(subject.kind.to_string())
        .bind(subject.url.as_str())
        .bind(&subject.site)
        .bind(to_json(&subject.tags))
        .bind(schedule)
        .bind(sealed_job)
        .bind(now());
    Ok(insert.execute(connection).await?.rows_affected() == 1)
}

async fn end(connection: &mut AnyConnection, lease: Lease, ending: &Ending, time: i64) -> Result<bool> {
    let Ending { status, verdict, remarks, details, .. } = ending;
    let sql = "UPDATE tester_runs
        SET status = $3, verdict = $4, score = $5, remarks = $6, files = $7, webhook = $8, webhook_due = $9,
            completed_at = $10, progress = CASE WHEN $3 = 'completed' THEN 100 ELSE progress END, stage = NULL, job = NULL
        WHERE id = $1 AND lease = $2 AND status = 'running' RETURNING schedule, tags";
    let score = remarks.figures.as_ref().and_then(|figures| figures.score).filter(|_| *status == Status::Completed);
    let update = under(lease, sql)
        .bind(status.to_string())
        .bind(verdict.map(|verdict| verdict.to_string()))
        .bind(score.map(i64::from))
        .bind(to_json(remarks))
        .bind(ending.has_files.then(|| lease.id.to_string()))
        .bind(ending.notifies.then(|| Delivery::Pending.to_string()))
        .bind(ending.notifies.then_some(time))
        .bind(time);
    let Some(row) = update.fetch_all(&mut *connection).await?.pop() else { return Ok(false) };

    // A run's tags are those of its tests, and they may have been edited while it ran.
    let given: Tags = required(row.json("tags"))?;
    let with_given = |test: &Test| Test { tags: Tags::nearest(given.iter().chain(test.tags.iter())), ..test.clone() };
    let tests: Vec<_> = details.tests.iter().map(with_given).collect();
    let all = Tags::nearest(given.iter().chain(tests.iter().flat_map(|test| test.tags.iter())));
    let id = lease.run.to_string();
    query("UPDATE tester_runs SET tags = $2 WHERE id = $1")
        .bind(&id)
        .bind(to_json(&all))
        .execute(&mut *connection)
        .await?;
    query("INSERT INTO tester_run_details (id, summary, tests) VALUES ($1, $2, $3)")
        .bind(&id)
        .bind(details.summary.as_ref().map(|summary| summary.get()))
        .bind(to_json(&tests))
        .execute(&mut *connection)
        .await?;
    if let Some(memory) = &ending.memory {
        let remember = query("UPDATE tester_schedules SET memory = $2 WHERE name = $1");
        remember.bind(row.try_get::<String, _>("schedule")?).bind(to_json(memory)).execute(connection).await?;
    }
    Ok(true)
}

pub(super) fn read(row: &AnyRow) -> Result<Run> {
    let (started_at, completed_at) = (row.time("started_at")?, row.time("completed_at")?);
    Ok(Run {
        id: required(row.parsed("id"))?,
        subject: Subject {
            kind: required(row.parsed("kind"))?,
            url: required(row.parsed("url"))?,
            site: row.try_get("site")?,
            tags: required(row.json("tags"))?,
        },
        schedule: row.try_get("schedule")?,
        status: required(row.parsed("status"))?,
        progress: row.try_get("progress")?,
        stage: row.try_get("stage")?,
        attempts: row.try_get("attempts")?,
        created_at: required(row.time("created_at"))?,
        started_at,
        completed_at,
        duration_ms: started_at.zip(completed_at).map(|(start, end)| end.as_millisecond() - start.as_millisecond()),
        verdict: row.parsed("verdict")?,
        remarks: required(row.json("remarks"))?,
        webhook: row.parsed("webhook")?,
        files: row.parsed("files")?,
    })
}
