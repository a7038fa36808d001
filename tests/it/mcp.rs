//! `tester mcp`, through the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::harness::*;
use crate::server::*;

struct Agent {
    client: Child,
    desk: Desk,
}

impl Agent {
    fn start() -> Self {
        let (desk, mut node) = (Desk::new(), Command::new("node"));
        node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/mcp-client.mjs"), env!("CARGO_BIN_EXE_tester")]);
        Self { client: desk.prepare(node).stdin(Stdio::piped()).spawn().unwrap(), desk }
    }

    fn ask(&mut self, call: Value) -> Value {
        writeln!(self.client.stdin.as_mut().unwrap(), "{call}").unwrap();
        serde_json::from_str(&BufReader::new(self.client.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap())
            .unwrap()
    }

    #[track_caller]
    fn says(&mut self, tool: &str, arguments: Value, parts: &[&str]) -> String {
        let answer = self.ask(json!([tool, arguments]));
        let text = answer["content"][0]["text"].as_str().unwrap_or_default();
        assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in {text}\n{answer}");
        text.into()
    }

    /// One for each browser.
    fn profiles(&self) -> Vec<String> {
        let names =
            self.desk.path("tmp").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.starts_with("tester-profile")).collect()
    }
}

#[test]
fn an_agent_finds_a_fault_fixes_it_and_checks_again_in_the_same_browser() {
    let style = Arc::new(Mutex::new("#pale { color: #ccc }"));
    let served = style.clone();
    let site = Server::start(move |request| match &*request.path {
        "/a.css" => file("text/css", *served.lock().unwrap()).header("Cache-Control", "max-age=600"),
        _ => {
            page("Shop", "<link rel=stylesheet href=/a.css><p id=pale>Tea for everyone.").header("Set-Cookie", "seen=1")
        }
    });
    let mut agent = Agent::start();
    let one_page = json!({ "url": site.origin, "maxPages": 1, "skip": "visual" });
    let first = agent.says("audit", one_page.clone(), &["FAILED", "serious color-contrast", "`#pale`", "Fix: "]);
    assert!(first.len() < 2000, "{first}");
    let id = first.split_once("- [").unwrap().1.split(']').next().unwrap();
    let detail = agent.says("get_finding", json!({ "id": id }), &["#cccccc", "Screenshot: /"]);
    assert!(std::path::Path::new(detail.rsplit("Screenshot: ").next().unwrap()).is_file());

    let (browser, earlier) = (agent.profiles(), site.requests().len());
    *style.lock().unwrap() = "";
    agent.says("audit", one_page, &["PASSED"]);
    assert_eq!((agent.profiles(), browser.len()), (browser, 1));
    let visit =
        site.requests().split_off(earlier).into_iter().find(|request| request.header("sec-fetch-dest") == "document");
    assert_eq!(visit.unwrap().header("cookie"), "", "each call starts afresh");

    drop(agent.client.stdin.take());
    agent.client.wait().unwrap();
    eventually("the browser is gone", || agent.profiles().is_empty());
}

#[test]
fn every_tool_answers_and_a_bad_call_says_how_to_do_better() {
    let site = Server::of([
        ("/", framed("Shop", "<nav><a href=/cart>Cart</a></nav><main><h1>Shop</h1><p>Tea for everyone.</main>")),
        ("/cart", page("Cart", "").status(500)),
        ("/slow", page("Slow", "").after(15_000)),
    ]);
    let (mut agent, url) = (Agent::start(), &site.origin);
    let tools = agent.ask(json!(["list"]))["tools"].take();
    let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["discover", "audit", "journey_audit", "run_test", "get_finding"]);
    let arguments =
        tools.as_array().unwrap().iter().flat_map(|tool| tool["inputSchema"]["properties"].as_object().unwrap());
    arguments.for_each(|(name, schema)| assert!(schema["description"].is_string(), "{name}"));

    agent.says("discover", json!({ "url": url }), &["2 pages", "/cart (500)", "sitemap.json"]);
    agent.says("journey_audit", json!({ "url": url }), &["FAILED", "CRASHED: Cart"]);
    agent.says("run_test", json!({ "url": url, "prompt": "Verify \"Tea\" is displayed" }), &["PASSED"]);
    agent.says("run_test", json!({ "url": url, "prompt": "Click \"Cart\"" }), &["FAILED", "500", ".png"]);
    assert!(agent.ask(json!(["audit", { "url": url, "only": "navigation" }]))["progress"].as_u64() > Some(1));

    agent.desk.write(".env", "JOURNEY_EMAIL=ann\nJOURNEY_PASSWORD=Secret-1");
    let (foreign, asked) = (url.replace("127.0.0.1", "[::ffff:127.0.0.1]"), site.requests().len());
    agent.says(
        "journey_audit",
        json!({ "url": foreign, "project": "gitea" }),
        &["variables are not read", "`credentials`"],
    );
    assert_eq!(site.requests().len(), asked);
    agent.says("audit", json!({ "url": url, "chromePath": "/bin/sh" }), &["no argument `chromePath`", "maxPages"]);
    agent.says("audit", json!({ "url": url, "maxPages": 0 }), &["maxPages", "Fix: "]);
    assert_eq!(agent.ask(json!(["audit", {}]))["isError"], true);
    assert!(agent.ask(json!(["fly", {}]))["rejected"].is_string());
    assert!(agent.ask(json!(["audit", { "url": site.url("/slow") }, 300]))["rejected"].is_string());
    assert!(agent.ask(json!(["discover", { "url": url }, 12_000]))["content"].is_array(), "the cancelled job made way");
    drop(agent.client.stdin.take());
    agent.client.wait().unwrap();
}
