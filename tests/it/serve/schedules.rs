use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::SeqCst};

use aws_lc_rs::hmac;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::rig::*;
use crate::harness::*;
use crate::server::*;

fn time(value: &Value) -> Timestamp {
    text(value).parse().unwrap()
}

/// A job that takes no browser.
fn light(name: &str, cron: &str, site: &Server) -> Value {
    json!({ "name": name, "cron": cron, "kind": "discover", "url": site.origin, "config": { "noBrowser": true } })
}

#[test]
fn a_signed_webhook_tells_only_what_changed_and_is_tried_again() {
    let (status, calls) = (Arc::new(AtomicU16::new(200)), AtomicUsize::new(0));
    let site = Server::start({
        let status = status.clone();
        move |request| match (&*request.path, status.load(SeqCst)) {
            ("/robots.txt", 0) => file("text/plain", "User-agent: *\nDisallow: /"),
            ("/", status) => page("Home", "<p>Welcome in.</p>").status(status.max(200)),
            _ => not_found(),
        }
    });
    let hook = Server::start(move |_| html("").status(if calls.fetch_add(1, SeqCst) == 0 { 503 } else { 200 }));
    let rig = Rig::new();
    let server = rig.serve(&[]);
    let webhook = json!({ "url": hook.url("/hook"), "secret": "shared", "minSeverity": "serious" });
    let schedule =
        json!({ "name": "nightly", "cron": "@yearly", "url": site.origin, "config": quick(), "webhook": webhook });
    server.send("POST", "schedules", schedule).expect(201);
    let run = |answer: u16, ending: &str| {
        status.store(answer, SeqCst);
        let id = text(&server.send("POST", "schedules/nightly/run", json!({})).expect(202)["testId"]);
        let events = server.ended(&id, ending)["changes"]["events"].take();
        eventually("the webhook is told", || server.status(&id)["webhook"] != "pending");
        events
    };
    assert_eq!(run(200, "completed"), json!([]));
    assert_eq!(run(500, "completed"), json!(["newFinding", "statusChanged"]));
    assert_eq!(run(500, "completed"), json!([]));
    assert_eq!(run(0, "failed"), json!(["runFailed"]));
    assert_eq!(run(200, "completed"), json!(["statusChanged", "recovered"]));

    let posts = hook.requests();
    assert_eq!((posts.len(), posts[0].header("x-tester-delivery")), (4, posts[1].header("x-tester-delivery")));
    for (post, part) in posts[1..].iter().zip(["/ was OK and is now CRASHED", "robots.txt forbids", "recovered"]) {
        let signed = format!("{}.{}", post.header("x-tester-timestamp"), post.body);
        let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, b"shared"), signed.as_bytes());
        let signature: String = signature.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(post.header("x-tester-signature"), format!("sha256={signature}"));
        assert!(text(&serde_json::from_str::<Value>(&post.body).unwrap()["text"]).contains(part), "{}", post.body);
    }
}

#[test]
fn with_two_servers_each_time_fires_once_and_slow_runs_never_overlap() {
    let (fast, slow) = (Server::of([("/", page("Home", ""))]), Server::of([("/", page("Home", "").after(700))]));
    let rig = Rig::new();
    let servers = [rig.serve(&["--jobs", "2"]), rig.serve(&["--jobs", "2"])];
    servers[0].send("POST", "schedules", light("fast", "* * * * * *", &fast)).expect(201);
    servers[1].send("POST", "schedules", light("slow", "* * * * * *", &slow)).expect(201);
    let completed = |name: &str| servers[0].runs(&format!("schedule={name}&status=completed&order=asc"));
    eventually("both have run a few times", || completed("slow").len() >= 3 && completed("fast").len() >= 4);
    for name in ["fast", "slow"] {
        for pair in completed(name).windows(2) {
            assert!(time(&pair[0]["createdAt"]).as_second() < time(&pair[1]["createdAt"]).as_second(), "{pair:#?}");
            assert!(time(&pair[0]["completedAt"]) <= time(&pair[1]["startedAt"]), "{pair:#?}");
        }
    }
}

#[test]
fn runs_that_were_missed_are_made_up_once() {
    let (site, rig) = (Server::of([("/", page("Home", ""))]), Rig::new());
    // Three seconds of each hour, the first of them soon.
    let soon = (Timestamp::now().as_second() + 6) / 3 * 3;
    let cron = format!("{}-{} {} * * * *", soon % 60, soon % 60 + 2, soon / 60 % 60);
    rig.desk.write("configs/schedules/hourly.json", light("hourly", &cron, &site).to_string());
    let server = rig.serve(&["--jobs", "0"]);
    drop(server);
    eventually("all three have passed", || Timestamp::now().as_second() > soon + 2);

    let server = rig.serve(&[]);
    eventually("one is made up", || !server.runs("status=completed").is_empty());
    let next = time(&server.get("schedules/hourly").expect(200)["nextRunAt"]);
    assert_eq!((server.runs("").len(), next.as_second()), (1, soon + 3600));
}

#[test]
fn schedules_come_from_files_and_the_command_line() {
    let rig = Rig::new();
    let journey =
        r#"{ "name": "App", "baseUrl": "localhost:1", "login": {}, "credentials": { "passwordEnv": "APP_PASSWORD" } }"#;
    rig.desk.write("configs/journey.json", journey).write(".env", "APP_PASSWORD=x\nZONE=Asia/Tokyo");
    let file = "\u{feff}// Mornings\r\n{ \"cron\": \"0 9 * * *\", \"timeZone\": \"${ZONE}\", \"journey\": \"../journey.json\", }";
    rig.desk.write("configs/schedules/Morning Walk.json", file).write("few.json", r#"{ "maxPages": 3 }"#);
    rig.tester(&["schedule", "add", "nightly", "localhost:1", "--cron", "0 3 1 1 *", "--settings", "few.json"])
        .expect(0);
    rig.tester(&["schedule", "add", "bad", "localhost:1", "--cron", "0 3 * *"]).refuses(&["cron expression"]);

    let server = rig.serve(&["--jobs", "0"]);
    let schedules = list(&server.get("schedules").expect(200)["schedules"]);
    assert_eq!(each(&schedules, "name"), ["morning-walk", "nightly"]);
    assert_eq!((&schedules[0]["kind"], &schedules[0]["hidden"]), (&json!("journey"), &json!(["variables"])));
    assert!(text(&schedules[0]["nextRunAt"]).ends_with("T00:00:00Z"));
    assert_eq!(schedules[1]["config"], json!({ "maxPages": 3 }));
    server.send("PATCH", "schedules/morning-walk", json!({ "paused": true })).refuses(409, "comes from a file");
    server
        .send("POST", "schedules", json!({ "name": "nightly", "cron": "@daily", "url": "localhost:1" }))
        .refuses(409, "exists");
    assert_eq!(
        server.send("PATCH", "schedules/nightly", json!({ "paused": true })).expect(200)["nextRunAt"],
        Value::Null
    );
    server.send("POST", "schedules/nightly/run", json!({})).expect(202);
    server.send("POST", "schedules/nightly/run", json!({})).refuses(409, "under way");
    rig.tester(&["schedule", "remove", "nightly"]).expect(0);
    rig.tester(&["schedule", "remove", "nightly"]).refuses(&["no schedule"]);
    server.stop();

    rig.desk.write("configs/schedules/Morning Walk.json", r#"{ "cron": "@daily", "url": "${MISSING}" }"#);
    rig.tester(&["serve", "--port", "0"]).refuses(&["Morning Walk.json", "MISSING is not set"]);
    std::fs::remove_file(rig.desk.path("configs/schedules/Morning Walk.json")).unwrap();
    assert_eq!(rig.serve(&["--jobs", "0"]).get("schedules").expect(200), json!({ "schedules": [] }));
}

#[test]
fn the_example_schedules_load() {
    let rig = Rig::new();
    let server = rig.serve(&["--jobs", "0", "--schedules", concat!(env!("CARGO_MANIFEST_DIR"), "/configs/schedules")]);
    let schedules = list(&server.get("schedules").expect(200)["schedules"]);
    assert_eq!(each(&schedules, "kind"), ["journey", "audit"]);
    assert!(schedules.iter().all(|schedule| schedule["paused"] == true));
}

#[test]
fn a_file_does_not_replace_a_schedule_that_was_added_another_way() {
    let rig = Rig::new();
    rig.tester(&["schedule", "add", "nightly", "localhost:1", "--cron", "0 3 1 1 *"]).expect(0);
    rig.desk.write("configs/schedules/nightly.jsonc", r#"{ "cron": "@daily", "url": "localhost:2" }"#);
    rig.tester(&["serve", "--port", "0"]).refuses(&["nightly.jsonc", "would replace"]);
    assert!(rig.tester(&["schedule", "list"]).expect(0).stdout.contains("localhost:1"));
}

#[test]
fn an_address_without_a_scheme_is_refused() {
    let rig = Rig::new();
    rig.tester(&["serve", "--port", "0", "--public-url", "localhost:8443"]).refuses(&["--public-url", "https://"]);
    rig.tester(&["upload", "run", "--server", "localhost:1"]).refuses(&["--server", "https://"]);
}
