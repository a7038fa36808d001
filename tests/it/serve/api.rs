use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use sitetester::model::{PageStatus, Results};

use super::rig::*;
use crate::app::{PASSWORD, app, inside};
use crate::harness::*;
use crate::server::*;

#[test]
fn an_audit_goes_from_queued_to_a_report_with_its_pictures() {
    let site = Server::of([("/", page("Home", &format!("<p>Welcome in.</p>{}", links(["/gone"]))))]);
    let rig = Rig::new();
    let server = rig.serve(&[]);
    assert_eq!(
        server.ask("", "GET", "/api/health", "".into()).expect(200),
        json!({ "status": "ok", "activeJob": null })
    );
    let job = json!({ "url": site.origin, "config": { "maxPages": 10, "performance": false, "format": "junit" } });
    let accepted = server.send("POST", "test/start", job).expect(202);
    let id = text(&accepted["testId"]);
    assert_eq!(accepted, json!({ "testId": id, "status": "queued" }));

    let stream = server.get(&format!("test/{id}/events"));
    let events = stream.text.lines().filter_map(|line| line.strip_prefix("data: "));
    let events: Vec<Value> = events.map(|json| serde_json::from_str(json).unwrap()).collect();
    assert!(events.iter().any(|event| event["status"] == "running"), "{}", stream.text);
    assert!(events.iter().map(|event| event["progress"].as_u64()).is_sorted());

    // The site fails its checks, but the job was done.
    let standing = server.ended(&id, "completed");
    assert_eq!((&standing["verdict"], &standing["progress"]), (&json!("failed"), &json!(100)));
    assert!(standing["durationMs"].is_u64() && standing["startedAt"].is_string());
    let results: Results = serde_json::from_value(server.get(&format!("test/{id}/results")).expect(200)).unwrap();
    results.assert_statuses(&[("/", PageStatus::Ok), ("/gone", PageStatus::HasErrors)]);
    assert_eq!(standing["summary"]["overallScore"], results.summary.overall_score);

    let report = server.get(&format!("test/{id}/report"));
    assert_eq!((report.status, &*report.kind), (200, "text/html; charset=utf-8"));
    let source = report.text.split("\"source\":\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(server.ask("", "GET", &format!("/api/test/{id}/{source}"), "".into()).kind, "image/png");
    let files = text(&standing["filesPath"]);
    assert!(server.ask("", "GET", &format!("{files}junit.xml"), "".into()).text.contains("<testsuite"));
    server.ask("", "GET", &format!("{files}..%2F..%2F..%2Fformat"), "".into()).refuses(404, "no such file");
    server.ask("", "GET", &format!("files/{id}/9999999999.x/report.html"), "".into()).refuses(404, "expired");
    server.send("POST", &format!("test/{id}/cancel"), json!({})).refuses(409, "already completed");
}

#[test]
fn site_maps_and_signed_in_journeys_are_jobs_too() {
    let site = app(100, |request, _| match &*request.path {
        "/billing" => page("Oops", "").status(500),
        _ => inside("Home", "<a href=/>Home</a> <a href=/billing>Billing</a>", "<p>Welcome back.</p>"),
    });
    let rig = Rig::new();
    let server = rig.serve(&["--jobs", "2"]);
    let credentials = json!({ "username": "ann", "password": PASSWORD });
    let map = server.start(json!({ "kind": "discover", "url": site.origin, "config": { "credentials": credentials } }));
    let journey = json!({ "name": "App", "baseUrl": site.origin, "login": {}, "credentials": { "emailEnv": "U", "passwordEnv": "P" } });
    let walk = server.complete(json!({ "journey": journey, "variables": { "U": "ann", "P": PASSWORD } }));
    assert_eq!(
        (&walk["kind"], &walk["verdict"], &walk["figures"]["score"]),
        (&json!("journey"), &json!("failed"), &json!(50))
    );
    let id = text(&walk["testId"]);
    assert_eq!(
        each(&list(&server.get(&format!("test/{id}/results")).expect(200)["findings"]), "status"),
        ["OK", "CRASHED"]
    );
    assert!(server.get(&format!("test/{id}/report")).text.contains(&format!("../../../files/{id}/")));
    server.ended(&map, "completed");
    assert_eq!(server.get(&format!("test/{map}/results")).expect(200)["totalPages"], 2);
}

#[test]
fn errors_are_json_with_a_cause_and_a_fix() {
    let rig = Rig::new();
    let server = rig.serve(&["--jobs", "0", "--queue-limit", "1"]);
    let start = |body: &str| server.ask(SECRET, "POST", "/api/test/start", body.into());
    server.ask("wrong", "GET", "/api/tests", "".into()).refuses(401, "TESTER_API_SECRET");
    start("{").refuses(400, "JSON");
    start("[]").refuses(400, "object");
    start("{}").refuses(400, "`url` is missing");
    start(r#"{ "url": "localhost:1", "config": { "maxPage": 1 } }"#).refuses(400, "Did you mean `maxPages`?");
    start(r#"{ "url": "localhost:1", "tags": ["two words"] }"#).refuses(400, "two words");
    start(&" ".repeat((1 << 20) + 1)).refuses(413, "larger than 1 MB");
    server.get("tests?status=lost").refuses(400, "queued");
    for path in ["test/nonsense/status", "test/00000000-0000-4000-8000-000000000000/results", "schedules/%00", "x"] {
        server.get(path).refuses(404, "");
    }
    let id = server.start(json!({ "url": "localhost:1" }));
    server.get(&format!("test/{id}/results")).refuses(409, "still queued");
    start(r#"{ "url": "localhost:1" }"#).refuses(429, "queue is full");
    assert_eq!(server.send("POST", &format!("test/{id}/cancel"), json!({})).expect(200)["status"], "cancelled");
    server.get(&format!("test/{id}/report")).refuses(409, "cancelled");
    server.start(json!({ "url": "localhost:1" }));
}

#[test]
fn a_cancelled_run_keeps_what_it_has_and_the_next_one_goes_on() {
    let site = Server::of([("/", page("Home", &links(["/slow"]))), ("/slow", page("Slow", "").after(60_000))]);
    let rig = Rig::new();
    let server = rig.serve(&[]);
    let id = server.start(json!({ "url": site.origin, "config": quick() }));
    eventually("the second page is asked for", || site.hits("/slow") > 0);
    assert_eq!(server.get("health").expect(200)["activeJob"], id);
    let forbidden =
        Server::of([("/", page("Home", "")), ("/robots.txt", file("text/plain", "User-agent: *\nDisallow: /"))]);
    let next = server.start(json!({ "url": forbidden.origin }));
    assert_eq!(server.status(&next)["status"], "queued");

    server.send("POST", &format!("test/{id}/cancel"), json!({})).expect(200);
    assert_eq!(server.ended(&id, "cancelled")["verdict"], Value::Null);
    let results = server.get(&format!("test/{id}/results")).expect(200);
    assert_eq!((&results["complete"], list(&results["pages"]).len()), (&json!(false), 1));
    assert!(text(&server.ended(&next, "failed")["error"]).contains("robots.txt forbids"));
}

#[test]
fn runs_are_searched_filtered_by_tag_and_sorted() {
    let rig = Rig::new();
    let server = rig.serve(&["--jobs", "0"]);
    let tagged =
        [("b", json!(["Smoke", "log_in"])), ("a", json!(["smoke"])), ("d", json!([])), ("c", json!(["log-in"]))];
    let ids =
        tagged.map(|(name, tags)| server.start(json!({ "url": format!("http://{name}.localhost"), "tags": tags })));
    let sites = |query: &str| {
        each(&server.runs(&format!("sort=site&order=asc&{query}")), "site").concat().replace(".localhost", "")
    };
    for (query, expected) in [
        ("", "abcd"),
        ("tags=log_in", "b"),
        ("tags=smoke,log-in", "abc"),
        ("tags=smoke,log_in&tagMatch=all", "b"),
        ("tags=untagged", "d"),
        ("tags=untagged,log-in", "cd"),
        ("tags=smok", ""),
        ("search=B.LOCAL+smoke", "b"),
        ("search=%25%00'", ""),
        ("limit=2&offset=1", "bc"),
        ("site=c.localhost&status=queued&kind=audit", "c"),
        ("verdict=passed", ""),
    ] {
        assert_eq!(sites(query), expected, "{query}");
    }
    assert_eq!(server.get("tests?limit=1&sort=score").expect(200)["total"], 4);
    server.send("PUT", &format!("test/{}/tags", ids[2]), json!({ "tags": ["untagged"] })).refuses(400, "filter");
    server.send("PUT", &format!("test/{}/tags", ids[2]), json!({ "tags": ["New"] })).expect(200);
    assert_eq!((sites("tags=untagged"), sites("tags=new")), ("".into(), "d".into()));
    assert_eq!(server.get("tags").expect(200)["tags"], json!(["log-in", "log_in", "new", "smoke"]));
}

#[test]
fn an_upload_is_stored_once_and_its_tests_are_tagged_together_or_apart() {
    let site = Server::of([("/", page("Home", "<p>Welcome in.</p>"))]);
    let rig = Rig::new();
    let test = |name, tag| json!({ "name": name, "tags": [tag], "steps": [{ "action": "navigate", "value": "/" }], "assertions": [{ "type": "response_ok" }] });
    rig.desk.write("plan.json", json!([test("One", "a"), test("Two", "b")]).to_string());
    let results = rig
        .desk
        .exercise(&site.origin, &["--plan", "plan.json", "--tag", "Release 1", "--skip", "accessibility,performance"]);
    let server = rig.serve(&["--jobs", "0"]);
    let upload =
        || rig.tester(&["upload", "--server", &server.origin, "--tag", "ci", "--json"]).expect(0).json::<Value>();
    let uploaded = upload();
    assert_eq!((upload(), server.runs("").len()), (uploaded.clone(), 1));

    let id = text(&uploaded["testId"]);
    let standing = server.status(&id);
    assert_eq!((&standing["status"], &standing["tags"]), (&json!("completed"), &json!(["a", "b", "ci", "release-1"])));
    let picture = format!("{}{}", text(&standing["filesPath"]), results.pages[0].screenshot.as_ref().unwrap());
    assert_eq!(server.ask("", "GET", &picture, "".into()).kind, "image/png");
    assert_eq!(server.get("sites").expect(200)["sites"][0]["trend"][0]["score"], results.summary.overall_score);

    let retag = |edit| server.send("PUT", &format!("test/{id}/tags"), edit).expect(200)["tags"].take();
    assert_eq!(retag(json!({ "tags": ["x"] })), json!(["x"]));
    assert_eq!(retag(json!({ "tags": ["y"], "test": 1 })), json!(["x", "y"]));
    let shown = server.get(&format!("test/{id}/results")).expect(200);
    assert_eq!([&shown["scenarios"][0]["tags"], &shown["scenarios"][1]["tags"]], [&json!(["x"]), &json!(["y"])]);

    let mut wrong = rig.command(&["upload", "--server", &server.origin]);
    Ended::from(wrong.env("TESTER_API_SECRET", "wrong").output().unwrap()).refuses(&["secret is missing or wrong"]);
    rig.tester(&["upload", "plan.json", "--server", &server.origin]).refuses(&["not as tester writes it"]);
    server.ask(SECRET, "POST", "/api/uploads", "no archive".into()).refuses(400, "not the archive of a run");
    let mut header = tar::Header::new_gnu();
    header.set_path("results.json").unwrap();
    header.set_size(300 << 20);
    header.set_cksum();
    let announced = String::from_utf8(header.as_bytes().into()).unwrap();
    server.ask(SECRET, "POST", "/api/uploads", announced).refuses(413, "results.json is larger than 256 MB");
}

/// A page whose box turns red when the flag is set.
pub fn changeable_site() -> (Server, Arc<AtomicBool>) {
    let changed = Arc::new(AtomicBool::new(false));
    let is_changed = changed.clone();
    let site = Server::start(move |request| {
        let colour = if is_changed.load(Ordering::SeqCst) { "red" } else { "navy" };
        let main = format!("<p>Welcome in.</p><div style='height:200px;background:{colour}'></div>");
        if request.path == "/" { page("Home", &main) } else { not_found() }
    });
    (site, changed)
}

#[test]
fn an_approved_change_is_the_baseline_even_after_its_run_has_expired() {
    let ((site, changed), rig) = (changeable_site(), Rig::new());
    let job = json!({ "url": site.origin, "config": { "only": "visual", "noScenarios": true } });
    let server = rig.serve(&[]);
    let first = text(&server.complete(job.clone())["testId"]);
    changed.store(true, Ordering::SeqCst);
    let second = server.complete(job.clone());
    assert_eq!((&second["verdict"], &second["figures"]["visualChanges"]), (&json!("failed"), &json!(1)));
    let second = text(&second["testId"]);
    let approvals = format!("test/{second}/approvals");
    let pending = list(&server.get(&approvals).expect(200)["pending"]);
    assert_eq!(each(&pending, "name"), ["/"]);
    assert!(pending[0]["pictures"]["diff"].is_string());
    server.send("POST", &approvals, json!({ "names": ["/nowhere"] })).refuses(409, "no screenshot or finding");
    server.send("POST", &approvals, json!({ "names": ["/"] })).expect(200);
    assert_eq!(server.get(&approvals).expect(200)["pending"], json!([]));
    let newest = text(&server.complete(json!({ "url": site.origin, "config": quick() }))["testId"]);
    server.stop();

    let server = rig.serve(&["--keep-days", "0"]);
    eventually("the older runs expire", || [&first, &second].iter().all(|id| server.status(id)["hasResults"] == false));
    server.get(&format!("test/{second}/results")).refuses(404, "expired");
    server.get(&format!("test/{newest}/results")).expect(200);
    assert_eq!(list(&server.get("sites").expect(200)["sites"][0]["trend"]).len(), 3);
    let last = text(&server.complete(job)["testId"]);
    assert_eq!(server.get(&format!("test/{last}/results")).expect(200)["pages"][0]["visual"]["result"], "same");
}
