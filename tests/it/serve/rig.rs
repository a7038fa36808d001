//! Starts servers and workers on one set of data, and talks to them.

use std::cell::Cell;
use std::process::{Child, Command};
use std::sync::LazyLock;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use sqlx::{Connection, Executor};

use crate::harness::{Desk, Ended, eventually};

pub const SECRET: &str = "open-sesame";

static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

/// Settings for a job that is about neither accessibility, timings nor pictures.
pub fn quick() -> Value {
    json!({ "accessibility": false, "performance": false, "screenshots": "off", "noScenarios": true })
}

pub struct Rig {
    pub desk: Desk,
    variables: Vec<(&'static str, String)>,
    started: Cell<usize>,
}

impl Rig {
    pub fn new() -> Self {
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        let mut variables = vec![("TESTER_API_SECRET", SECRET.to_owned())];
        if let Ok(server) = std::env::var("TEST_POSTGRES") {
            RUNTIME.block_on(async {
                let mut connection = sqlx::PgConnection::connect(&format!("{server}/postgres")).await.unwrap();
                connection.execute(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
            });
            variables.push(("DATABASE_URL", format!("{server}/{name}")));
        }
        variables.extend(std::env::var("TEST_S3").map(|bucket| ("TESTER_ARTIFACTS", format!("{bucket}/{name}"))));
        Self { desk: Desk::new(), variables, started: Cell::new(0) }
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.desk.command(args);
        command.env_remove("DATABASE_URL").env_remove("TESTER_DATABASE_URL").envs(self.variables.clone());
        command
    }

    pub fn tester(&self, args: &[&str]) -> Ended {
        self.command(args).output().unwrap().into()
    }

    pub fn serve(&self, args: &[&str]) -> Service {
        self.start(&mut self.command(&[&["serve", "--port", "0"], args].concat()))
    }

    pub fn worker(&self) -> Service {
        self.start(&mut self.command(&["worker"]))
    }

    pub fn start(&self, command: &mut Command) -> Service {
        let log = self.desk.path(format!("{}.log", self.started.replace(self.started.get() + 1)));
        let child = command.stderr(std::fs::File::create(&log).unwrap()).spawn().unwrap();
        let mut service = Service { child, log, origin: String::new() };
        eventually("it starts", || {
            let log = service.log();
            assert!(service.child.try_wait().unwrap().is_none(), "{}", service.log());
            let address = log.split_once("Listening on ").and_then(|(_, rest)| rest.split_once('\n'));
            service.origin = address.map(|(origin, _)| origin.into()).unwrap_or_default();
            address.is_some() || log.contains("Waiting for jobs")
        });
        service
    }

    /// Runs a statement if the database is PostgreSQL, and says whether it is.
    pub fn on_postgres(&self, sql: &'static str) -> bool {
        let run = async |url| sqlx::PgConnection::connect(url).await.unwrap().execute(sql).await.unwrap();
        self.postgres().map(|url| RUNTIME.block_on(run(url))).is_some()
    }

    pub fn postgres(&self) -> Option<&str> {
        self.variables.iter().find(|(name, _)| *name == "DATABASE_URL").map(|(_, url)| &**url)
    }

    /// Whether no process is in the middle of writing to the database.
    pub fn is_unlocked(&self) -> bool {
        let file = sqlx::sqlite::SqliteConnectOptions::new().filename(self.desk.path(".tester/server/tester.db"));
        RUNTIME.block_on(async {
            match self.postgres() {
                Some(url) => {
                    let sql = "BEGIN; LOCK apalis.jobs, apalis.workers NOWAIT; COMMIT";
                    sqlx::PgConnection::connect(url).await.unwrap().execute(sql).await.is_ok()
                }
                None => {
                    let connection = sqlx::SqliteConnection::connect_with(&file.busy_timeout(Default::default())).await;
                    async { connection?.execute("BEGIN IMMEDIATE; COMMIT").await }.await.is_ok()
                }
            }
        })
    }

    /// Everything that the database holds, as it holds it.
    pub fn stored_text(&self) -> String {
        let Some(url) = self.postgres() else {
            let read = |name| std::fs::read(self.desk.path(".tester/server").join(name)).unwrap_or_default();
            return String::from_utf8_lossy(&[read("tester.db"), read("tester.db-wal")].concat()).into();
        };
        let sql = "SELECT r::text FROM tester_runs r UNION ALL SELECT s::text FROM tester_schedules s
            UNION ALL SELECT f::text FROM tester_facts f";
        RUNTIME.block_on(async {
            let mut connection = sqlx::PgConnection::connect(url).await.unwrap();
            sqlx::query_scalar::<_, String>(sql).fetch_all(&mut connection).await.unwrap().concat()
        })
    }
}

/// A server or a worker. Dropping it sends SIGKILL.
pub struct Service {
    child: Child,
    log: std::path::PathBuf,
    pub origin: String,
}

pub struct Answer {
    pub status: u16,
    pub kind: String,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        if status == 204 {
            return Value::Null;
        }
        assert_eq!(self.kind, "application/json");
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn refuses(self, status: u16, part: &str) {
        let problem = self.expect(status);
        let said = format!("{} {}", problem["error"].as_str().unwrap(), problem["fix"].as_str().unwrap());
        assert!(said.contains(part), "expected `{part}` in: {said}");
    }
}

impl Service {
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// The process of each job, and any that has ended but was never waited for.
    pub fn children(&self) -> Vec<Pid> {
        let listed = Command::new("pgrep").args(["-P", &self.child.id().to_string()]).output().unwrap().stdout;
        String::from_utf8(listed).unwrap().lines().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// From now on, a write that would make a file larger than this kills it half-way. Its children are spared.
    #[cfg(target_os = "linux")]
    pub fn doom_at(&self, bytes: u64) {
        use rustix::process::{Resource, Rlimit, prlimit};
        for (resource, most) in [(Resource::Core, Some(0)), (Resource::Fsize, Some(bytes))] {
            prlimit(Some(Pid::from_child(&self.child)), resource, Rlimit { current: most, maximum: most }).unwrap();
        }
    }

    #[cfg(target_os = "linux")]
    #[track_caller]
    pub fn dies_writing(mut self) {
        use std::os::unix::process::ExitStatusExt;
        eventually("it dies", || self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().signal(), Some(Signal::XFSZ.as_raw()));
    }

    pub fn stop(mut self) {
        self.signal(Signal::TERM);
        assert!(self.child.wait().unwrap().success(), "{}", self.log());
    }

    pub fn ask(&self, token: &str, method: &str, path: &str, body: String) -> Answer {
        static CLIENT: LazyLock<reqwest::Client> =
            LazyLock::new(|| reqwest::Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap());
        let url = reqwest::Url::parse(&self.origin).unwrap().join(path).unwrap();
        let request = CLIENT.request(method.parse().unwrap(), url).header("Content-Type", "application/json");
        RUNTIME.block_on(async {
            let response = request.bearer_auth(token).body(body).send().await.unwrap();
            let kind = response.headers().get("content-type").map_or("", |kind| kind.to_str().unwrap()).into();
            Answer { status: response.status().as_u16(), kind, text: response.text().await.unwrap() }
        })
    }

    pub fn send(&self, method: &str, path: &str, body: Value) -> Answer {
        self.ask(SECRET, method, &format!("/api/{path}"), body.to_string())
    }

    pub fn get(&self, path: &str) -> Answer {
        self.ask(SECRET, "GET", &format!("/api/{path}"), String::new())
    }

    #[track_caller]
    pub fn start(&self, job: Value) -> String {
        text(&self.send("POST", "test/start", job).expect(202)["testId"])
    }

    #[track_caller]
    pub fn status(&self, id: &str) -> Value {
        self.get(&format!("test/{id}/status")).expect(200)
    }

    #[track_caller]
    pub fn ended(&self, id: &str, status: &str) -> Value {
        eventually("the run ends", || !self.status(id)["completedAt"].is_null());
        let standing = self.status(id);
        assert_eq!(standing["status"], status, "{standing:#}");
        standing
    }

    #[track_caller]
    pub fn complete(&self, job: Value) -> Value {
        self.ended(&self.start(job), "completed")
    }

    /// The runs that a query lists.
    #[track_caller]
    pub fn runs(&self, query: &str) -> Vec<Value> {
        list(&self.get(&format!("tests?{query}")).expect(200)["runs"])
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text")).into()
}

#[track_caller]
pub fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list")).clone()
}

/// One key of each item.
pub fn each(items: &[Value], key: &str) -> Vec<String> {
    items.iter().map(|item| text(&item[key])).collect()
}
