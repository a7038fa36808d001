//! `tester test` with a mock model: learning, replay, repair and secrets.

use std::process::Command;
use std::sync::{Arc, Mutex};

use base64::Engine;
use serde_json::json;
use sitetester::model::{Means, Outcome::*};

use crate::harness::*;
use crate::mock_model::*;
use crate::server::*;

/// A site whose one page the test can change.
fn changing(first: &'static str) -> (Server, impl Fn(&'static str)) {
    let current = Arc::new(Mutex::new(first));
    let served = current.clone();
    (Server::start(move |_| page("Tasks", &served.lock().unwrap())), move |next| *current.lock().unwrap() = next)
}

const TASKS: &str = "<form onsubmit=\"list.innerHTML += '<li>' + title2.value; return false\"><input id=title2 aria-label=Title><button>Add</button></form><ul id=list></ul>";
const SAVE: &str =
    "<button onclick=\"this.after('Stored')\">Save</button><button onclick=\"fetch('/deleted')\">Delete</button>";
const KEEP: &str = "Hold on to my work. Verify \"Stored\" is shown";

#[test]
fn a_vague_step_is_learned_shared_and_replayed_without_the_model() {
    let (desk, (site, _)) = (Desk::new(), changing(TASKS));
    let model = MockModel::new([act("fill", "textbox: Title", "Milk-1"), act("click", "button: Add", ""), done()]);
    desk.write(".env", "ITEM=Milk-1");
    let first = desk.prompt(&site, "Add a task called \"${ITEM}\"", &model.flags());
    assert_eq!((first.ended(Passed, "").calls(), first.means()), (3, vec![Means::Model]));
    assert_eq!(first.lines()[0].turns[0].llm.input_tokens, 100);

    desk.write(".env", "ITEM=Tea-2").write("other.txt", "Add a task called \"${ITEM}\"\nVerify Tea-2 is in the list");
    let second = desk.prompt(&site, "other.txt", &model.flags());
    assert_eq!((second.ended(Passed, "").calls(), second.means()), (0, vec![Means::Learned, Means::Grammar]));
    assert!(desk.tester(&["history", "list"]).stdout.contains("fill textbox “Title” “${ITEM}”; click button “Add”"));

    desk.prompt(&site, "other.txt", &[&model.flags()[..], &["--force-discovery"]].concat()).ended(Error, "gave up");
    desk.tester(&["history", "clear", "nothing-like-it"]).refuses(&["nothing-like-it"]);
    desk.tester(&["history", "clear", "--all", "-y"]).expect(0);
    desk.prompt(&site, "other.txt", &["--knowledge-only"]).ended(Error, "--knowledge-only");
}

#[test]
fn a_model_that_claims_success_without_submitting_is_not_believed() {
    let (desk, (site, _)) = (Desk::new(), changing(TASKS));
    let fill = act("fill", "textbox: Title", "Milk");
    let model = MockModel::new([fill.clone(), done(), done(), done()]);
    desk.prompt(&site, "Add a task called \"Milk\"", &model.flags()).ended(Error, "has not been submitted");
    model.then([fill, act("press", "none", "Tab"), done(), check("text_shown", "Tasks")]);
    desk.prompt(&site, "Add a task called \"Milk\"", &model.flags()).ended(Failed, "to show “Milk”");
    model.then([check("text_shown", "Milk"), check("text_shown", "Tasks")]);
    let judged = desk.prompt(&site, "Type Milk into Title. Verify that the task really went through", &model.flags());
    assert_eq!(judged.ended(Failed, "to show “Milk”").calls(), 1);
    assert_eq!(desk.all_text(".tester"), "");
}

#[test]
fn an_opinion_or_an_idle_check_passes_nothing() {
    let (desk, (site, _)) = (Desk::new(), changing(SAVE));
    for answer in [check("opinion", "It is fine"), check("text_shown", "Tasks"), check("text_not_shown", "Disaster")] {
        let result = desk.prompt(
            &site,
            "Click Save. Verify that my work really went through",
            &MockModel::new([answer]).flags(),
        );
        assert_eq!(result.ended(Skipped, "the model thinks so").means()[1], Means::Opinion);
    }
}

#[test]
fn a_learned_expectation_is_never_repaired() {
    let (desk, (site, change)) = (Desk::new(), changing(SAVE));
    let (model, words) =
        (MockModel::new([check("text_shown", "Stored")]), "Click Save. Verify that my work really went through");
    desk.prompt(&site, words, &model.flags()).ended(Passed, "");
    change("<button onclick=\"history.pushState(0, '', '/other'); this.after('Queued')\">Save</button>");
    model.then([check("text_shown", "Queued")]);
    assert_eq!(desk.prompt(&site, words, &model.flags()).ended(Failed, "to show “Stored”").calls(), 0);
}

#[test]
fn role_and_name_are_checked_before_a_replayed_action() {
    let (desk, (site, change)) = (Desk::new(), changing(SAVE));
    let model = MockModel::new([act("click", "button: Save", ""), done()]);
    desk.prompt(&site, KEEP, &model.flags()).ended(Passed, "");
    change(
        "<button onclick=\"fetch('/deleted')\">Delete</button><button onclick=\"this.after('Stored')\">Save</button>",
    );
    assert_eq!(desk.prompt(&site, KEEP, &model.flags()).ended(Passed, "").calls(), 0);
    change("<button onclick=\"fetch('/deleted')\">Delete</button>");
    model.then(vec![act("click", "button: Delete", ""); 3]);
    desk.prompt(&site, KEEP, &model.flags()).ended(Error, "does not ask for “Delete”");
    assert_eq!(site.hits("/deleted"), 0);
}

fn edit_lessons(desk: &Desk, from: &str, to: &str) {
    for file in desk.path(".tester/learned").read_dir().unwrap().flatten() {
        std::fs::write(file.path(), desk.read(file.path()).replace(from, to)).unwrap();
    }
}

#[test]
fn a_broken_locator_is_repaired_shown_and_saved() {
    for (words, calls) in [(KEEP, 1), ("Click Save. Verify \"Stored\" is shown", 0)] {
        let (desk, (site, _)) = (Desk::new(), changing(SAVE));
        let model = MockModel::new([act("click", "button: Save", ""), act("click", "button: Save", "")]);
        desk.prompt(&site, words, &model.flags()).ended(Passed, "");
        edit_lessons(&desk, "\"name\": \"Save\"", "\"name\": \"Store\"");
        let repaired = desk
            .tester(&[&["test", words, "--url", &site.origin, "--step-timeout", "1500"], &model.flags()[..]].concat())
            .expect(0);
        assert!(repaired.stdout.contains("click button “Store” is now click button “Save”"), "{}", repaired.stdout);
        assert_eq!(desk.prompt(&site, words, &model.flags()).means()[0], Means::Learned);
        assert_eq!(model.server.requests().len(), calls * 2);
        assert!(desk.tester(&["history", "list"]).stdout.contains("repaired from: click button “Store”"));
    }
}

#[test]
fn words_that_have_fitted_before_fail_when_they_no_longer_do() {
    let (desk, (site, change)) = (Desk::new(), changing(SAVE));
    desk.prompt(&site, "Click the save button", &["--no-ai"]).ended(Passed, "");
    change("<button>Delete</button>");
    desk.prompt(&site, "Click the save button", &["--no-ai", "--step-timeout", "500"]).ended(Failed, "save button");
}

/// A limit on the size of files kills the program in the middle of a write or, if it ignores that, is a full disk.
#[test]
fn a_kill_or_a_full_disk_leaves_a_learned_step_whole() {
    for (on_limit, is_killed) in [("-", true), ("''", false)] {
        let running = Arc::new(Mutex::new(None::<u32>));
        let to_limit = running.clone();
        let site = Server::start(move |request| {
            if let Some(id) = to_limit.lock().unwrap().filter(|_| request.path == "/saved") {
                let limiting =
                    Command::new("prlimit").args(["--fsize=100", "--core=0", "--pid", &id.to_string()]).status();
                assert!(limiting.unwrap().success());
            }
            page("Tasks", "<button onclick=\"fetch('/saved').then(() => this.after('Stored'))\">Save</button>")
        });
        let (desk, words) = (Desk::new(), "Click Save. Verify \"Stored\" is shown");
        desk.prompt(&site, words, &["--no-ai"]).ended(Passed, "");
        edit_lessons(&desk, "\"name\": \"Save\"", "\"name\": \"Store\"");
        let before = desk.tester(&["history", "list", "--json"]).stdout;

        let mut command = desk.prepare(Command::new("sh"));
        command.args(["-c", &format!("trap {on_limit} XFSZ; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_tester")]);
        let child = command.args(["test", words, "--url", &site.origin, "--no-ai"]).spawn().unwrap();
        *running.lock().unwrap() = Some(child.id());
        assert_eq!(child.wait_with_output().unwrap().status.code().is_none(), is_killed);
        *running.lock().unwrap() = None;

        let files = desk.path(".tester/learned").read_dir().unwrap().flatten();
        assert_eq!(files.filter(|file| file.metadata().unwrap().len() == 100).count(), usize::from(is_killed));
        assert_eq!(desk.tester(&["history", "list", "--json"]).expect(0).stdout, before);
        desk.prompt(&site, words, &["--no-ai"]).ended(Passed, "");
        assert_eq!(desk.prompt(&site, words, &["--no-ai"]).means()[0], Means::Learned);
    }
}

#[test]
fn two_runs_in_one_folder_keep_each_other_s_steps() {
    // Neither gets its page until both have begun.
    let both = std::sync::Barrier::new(2);
    let site = Server::start(move |request| {
        if request.path == "/together" {
            both.wait();
        }
        page("Tasks", "<button>One</button><button>Two</button><button>Both</button>")
    });
    let desk = Desk::new();
    std::thread::scope(|threads| {
        for name in ["One", "Two"] {
            let (desk, site, words) = (&desk, &site, format!("Go to /together. Click {name}. Click Both"));
            threads.spawn(move || _ = desk.prompt(site, &words, &["--no-ai"]).ended(Passed, ""));
        }
    });
    let lessons: Vec<serde_json::Value> = desk.tester(&["history", "list", "--json"]).json();
    let steps: Vec<_> = lessons.iter().map(|lesson| &lesson["step"]).collect();
    assert_eq!(steps, ["Click Both", "Click One", "Click Two"]);
}

#[test]
fn another_format_is_a_miss_with_its_reason() {
    let (desk, (site, _)) = (Desk::new(), changing(SAVE));
    let model = MockModel::new([act("click", "button: Save", ""), done()]);
    desk.prompt(&site, KEEP, &model.flags()).ended(Passed, "");
    edit_lessons(&desk, "\"formatVersion\": 1", "\"formatVersion\": 99");
    desk.prompt(&site, KEEP, &[&model.flags()[..], &["--knowledge-only"]].concat()).ended(Error, "is in format 99");
    assert_eq!(model.server.requests().len(), 1);
}

#[test]
fn a_secret_reaches_the_site_and_nothing_else() {
    const CANARY: &str = "p@ss \"w&rd";
    let form = "<label>Password <input id=p type=password></label><button onclick=\"p.type = 'text'\">Show</button>
        <button onclick=\"console.error(p.value); this.after(p.value, ' ', btoa(p.value), ' Welcome'); history.pushState(0, '', '?p=' + encodeURIComponent(p.value)); fetch(location)\">Go</button>";
    let (desk, (site, _)) = (Desk::new(), changing(form));
    let model = MockModel::new([
        act("fill", "textbox: Password", "${PASSWORD}"),
        act("click", "button: Show", ""),
        act("click", "button: Go", ""),
        done(),
    ]);
    desk.write(".env", format!("PASSWORD='{CANARY}'"));
    desk.write("tests/a.txt", "Test: good\nProve who I am with ${PASSWORD}\nVerify Welcome is shown\nTest: bad\nFill Password with ${PASSWORD}\nClick Go\nVerify \"Nothing\" is shown");
    let ended = desk
        .tester(
            &[
                &[
                    "test",
                    "--url",
                    &site.origin,
                    "--debug",
                    "--format",
                    "junit,markdown,sarif",
                    "--step-timeout",
                    "1500",
                ],
                &model.flags()[..],
            ]
            .concat(),
        )
        .expect(1);
    assert!(
        ended.stdout.contains("1 passed, 1 failed") && site.hits("/?p=p%40ss%20%22w%26rd") == 2,
        "{}",
        ended.stdout
    );
    let told = [ended.stdout, ended.stderr, model.heard(), desk.all_text("reports"), desk.all_text(".tester")];
    for form in ["w&rd", "w%26rd", "w&amp;rd", "w\\u0026rd", &base64::prelude::BASE64_STANDARD.encode(CANARY)[..12]] {
        assert_eq!(told.iter().position(|text| text.contains(form)), None, "{form}");
    }
    assert!(told[4].contains("${PASSWORD}") && !told[2].contains("image"));
}

#[test]
fn the_model_is_held_to_its_turns_its_files_and_every_resource() {
    let files =
        "<a href=/download/1 download>One</a> <a href=/download/2 download>Two</a> <input type=file aria-label=Photo>";
    let (desk, (site, _)) = (Desk::new(), changing(files));
    let model = MockModel::new([act("download", "link: One", ""), done(), act("download", "link: Two", ""), done()]);
    desk.write("rules.txt", "Be brief.").write(".env", "A=b");
    let args = [&model.flags()[..], &["--system-prompt-file", "rules.txt"]].concat();
    assert_eq!(desk.prompt(&site, "Fetch every document by download", &args).ended(Passed, "").calls(), 4);
    assert!(model.heard().contains("“Two” has not been dealt with") && model.heard().contains("Be brief."));
    model.then([act("upload", "file: Photo", ".env")]);
    desk.prompt(&site, "Provide some picture", &[&args[..], &["--retry_limit=0"]].concat())
        .ended(Error, "not one of the test's files");
    model.then(vec![act("hover", "link: One", ""); 5]);
    assert_eq!(
        desk.prompt(&site, "Dawdle a while", &[&args[..], &["--turns", "2"]].concat()).ended(Error, "--turns").calls(),
        2
    );
}

#[test]
fn an_exploration_writes_nothing_and_ends_in_findings() {
    let (desk, (site, change)) = (
        Desk::new(),
        changing("<button onclick=\"fetch('/write', { method: 'POST' }).catch(() => {})\">Send</button>"),
    );
    let answers =
        [act("click", "button: Send", ""), done(), json!({ "findings": ["Send says nothing"], "isBlocked": false })];
    let model = MockModel::new(answers.clone());
    let result = desk.prompt(&site, "Explore the app and list what is wrong", &model.flags());
    let findings = &result.ended(Passed, "").test.as_ref().unwrap().findings;
    assert_eq!((findings.len(), findings[0].proved, result.held_writes.len(), site.hits("/write")), (1, false, 1, 0));
    change("<button onclick=null.x>Send</button>");
    model.then(answers);
    desk.prompt(&site, "Explore the app and list what is wrong", &model.flags()).ended(Failed, "TypeError");
}
