use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::process::Signal;
use serde_json::json;

use super::rig::*;
use crate::harness::*;
use crate::server::*;

/// Its second page hangs until the flag is set.
fn holding_site() -> (Server, Arc<AtomicBool>) {
    let released = Arc::new(AtomicBool::new(false));
    let is_released = released.clone();
    let site = Server::start(move |request| match &*request.path {
        "/" => page("Home", &links(["/held"])),
        "/held" => page("Held", "<p>Here at last.</p>").after(if is_released.load(SeqCst) { 0 } else { 60_000 }),
        _ => not_found(),
    });
    (site, released)
}

fn start_and_hold(server: &Service, (site, released): &(Server, Arc<AtomicBool>)) -> String {
    let id = server.start(json!({ "url": site.origin, "config": quick() }));
    eventually("the job is under way", || site.hits("/held") > 0);
    released.store(true, SeqCst);
    id
}

fn assert_whole(rig: &Rig, server: &Service, id: &str, attempts: u8) {
    let standing = server.ended(id, "completed");
    assert_eq!((&standing["attempts"], &standing["summary"]["byStatus"]), (&json!(attempts), &json!({ "OK": 2 })));
    let is_empty = |folder| rig.desk.path(folder).read_dir().unwrap().next().is_none();
    eventually("no profile or working folder is left", || is_empty("tmp") && is_empty(".tester/server/work"));
}

#[test]
fn a_job_that_was_running_when_the_server_was_killed_starts_again() {
    let (rig, site) = (Rig::new(), holding_site());
    let server = rig.serve(&[]);
    let id = start_and_hold(&server, &site);
    drop(server);
    assert_whole(&rig, &rig.serve(&[]), &id, 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_in_mid_write_to_the_artifacts_or_the_database_loses_nothing() {
    let (rig, released) = (Rig::new(), Arc::new(AtomicBool::new(false)));
    let is_released = released.clone();
    let site = Server::start(move |request| {
        while request.path == "/" && !is_released.load(SeqCst) {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        page("Home", &links((0..2000).map(|number| format!("/{number}/{}", "x".repeat(1000)))))
    });
    let serve = |jobs| {
        let mut command = rig.command(&["serve", "--port", "0", "--artifacts", "store", "--jobs", jobs]);
        rig.start(command.env("TESTER_DATABASE_URL", "sqlite"))
    };
    let job = json!({ "kind": "discover", "url": site.origin, "config": { "noBrowser": true, "maxPages": 1 } });
    let log_size = || rig.desk.path(".tester/server/tester.db-wal").metadata().unwrap().len();

    // The site map is the only file that grows to 3 MB.
    let server = serve("1");
    let cut = server.start(job.clone());
    eventually("the job is under way", || site.hits("/") > 0);
    server.doom_at(3 << 20);
    released.store(true, SeqCst);
    server.dies_writing();
    assert!(log_size() < 3 << 20);

    let server = serve("0");
    server.get(&format!("test/{cut}/results")).refuses(409, "still");
    let accepted = server.start(job.clone());
    // The next page that is added to SQLite's log is torn.
    server.doom_at(log_size() + 1000);
    let (mut connection, body) = (std::net::TcpStream::connect(&server.origin[7..]).unwrap(), job.to_string());
    let head = format!(
        "Host: x\r\nAuthorization: Bearer {SECRET}\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(connection, "POST /api/test/start HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    server.dies_writing();

    let server = serve("1");
    for (id, attempts) in [(cut, 2), (accepted, 1)] {
        assert_eq!(server.ended(&id, "completed")["attempts"], attempts);
        assert_eq!(list(&server.get(&format!("test/{id}/results")).expect(200)["skipped"]).len(), 2000);
    }
    assert_eq!(server.runs("").len(), 2);
}

#[test]
fn a_job_whose_own_process_is_killed_starts_again_and_leaves_none() {
    let (rig, site) = (Rig::new(), holding_site());
    let server = rig.serve(&[]);
    let id = start_and_hold(&server, &site);
    rustix::process::kill_process(server.children()[0], Signal::KILL).unwrap();
    assert_whole(&rig, &server, &id, 2);
    assert_eq!(server.children(), []);
}

#[test]
fn another_worker_takes_over_from_one_that_is_killed() {
    let (rig, site) = (Rig::new(), holding_site());
    let (server, doomed) = (rig.serve(&["--jobs", "0"]), rig.worker());
    let id = start_and_hold(&server, &site);
    let _heir = rig.worker();
    drop(doomed);
    assert_whole(&rig, &server, &id, 2);
}

#[test]
fn a_worker_that_was_only_frozen_stores_nothing_once_another_has_the_job() {
    let (rig, site) = (Rig::new(), holding_site());
    let (server, frozen) = (rig.serve(&["--jobs", "0"]), rig.worker());
    let id = start_and_hold(&server, &site);
    // If it is caught in the middle of a write, it holds a lock that its heir needs.
    eventually("it is frozen between two writes", || {
        frozen.signal(Signal::CONT);
        frozen.signal(Signal::STOP);
        rig.is_unlocked()
    });
    let _heir = rig.worker();
    let standing = server.ended(&id, "completed");
    frozen.signal(Signal::CONT);
    assert_whole(&rig, &server, &id, 2);
    assert_eq!(server.status(&id)["completedAt"], standing["completedAt"]);
    assert!(!frozen.log().contains("completed") && !frozen.log().contains("cancelled"), "{}", frozen.log());
}

#[test]
fn a_worker_that_is_stopped_hands_its_job_back() {
    let (rig, site) = (Rig::new(), holding_site());
    let (server, worker) = (rig.serve(&["--jobs", "0"]), rig.worker());
    let id = start_and_hold(&server, &site);
    worker.stop();
    assert_eq!(server.status(&id)["status"], "queued");
    let _next = rig.worker();
    assert_whole(&rig, &server, &id, 1);
}

#[test]
fn a_browser_that_is_killed_as_it_starts_does_not_fail_the_job() {
    let (rig, (site, released)) = (Rig::new(), holding_site());
    released.store(true, SeqCst);
    let names = ["chromium-headless-shell", "chromium", "google-chrome"];
    let real =
        std::env::var_os("CHROME_PATH").map(Into::into).or(names.iter().find_map(|name| which::which(name).ok()));
    let script = format!("#!/bin/sh\nmkdir once && kill -KILL $$\nexec '{}' \"$@\"", real.unwrap().display());
    rig.desk.write("browser", script);
    std::fs::set_permissions(rig.desk.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let server = rig.start(rig.command(&["serve", "--port", "0"]).env("CHROME_PATH", rig.desk.path("browser")));
    assert_whole(&rig, &server, &server.start(json!({ "url": site.origin, "config": quick() })), 2);
}

#[test]
fn a_worker_takes_no_job_whose_results_the_server_could_not_find() {
    let (rig, site) = (Rig::new(), Server::of([("/", page("Home", ""))]));
    let server = rig.serve(&["--jobs", "0"]);
    let astray = rig.start(&mut rig.command(&["worker", "--artifacts", "elsewhere"]));
    let id = server.start(json!({ "kind": "discover", "url": site.origin, "config": { "noBrowser": true } }));
    let _worker = rig.worker();
    server.ended(&id, "completed");
    server.get(&format!("test/{id}/results")).expect(200);
    assert!(astray.log().contains("same --artifacts") && !astray.log().contains(&id), "{}", astray.log());
}
