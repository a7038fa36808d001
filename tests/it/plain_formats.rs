//! The files of `tester test`, and the settings of the tools whose files they are.

use sitetester::model::{Outcome::*, Phase, Results};

use crate::harness::*;
use crate::mock_model::*;
use crate::server::*;

fn echo() -> Server {
    Server::start(|request| page(&request.path, ""))
}

fn names(results: &Results) -> Vec<&str> {
    results.scenarios.iter().map(|scenario| &*scenario.name).collect()
}

#[test]
fn a_bare_command_runs_both_folders_by_their_rules() {
    let (desk, site) = (Desk::new(), echo());
    desk.write(".env", format!("TESTERARMY_TARGET_URL={0}\nURL={0}", site.origin))
        .write("TESTER.md", "# Rules\n\nThis is a shop.\n\n1. Go to /shared\n")
        .write("tests/README.md", "1. Go to /never")
        .write("tests/docs/deep.md", "1. Go to /never")
        .write("tests/01.md", "\u{feff}# Landing\r\n\r\nGoal: it opens.\r\n\r\n1. Navigate to <target_url>/one\r\n2. Verify `/one` is visible\r\n")
        .write("tests/web/a.feature", "@shop\nFeature: F\n  @slow\n  Scenario Outline: Page\n    Given I open \"/<p>\"\n    Then I see \"/<p>\"\n  Examples:\n    | p |\n    | x |\n    | y |\n")
        .write("missions/lib/place.ts", "export enum Place { Start = 'start' }\nexport const visit = (path: string): string => `Visit ${process.env.URL}/${path}.`;")
        .write("missions/a.mission.ts", "import { runMissions } from 'testronaut';\nimport { visit, Place } from './lib/place';\nexport const tags = ['Smoke'];\n\
            export async function executeMission() { await runMissions({ preMission: [visit(Place.Start)], mission: 'Verify \"absent\" is shown.', postMission: visit('after') }, 'Chain'); }");
    let results = desk.test(&["--add-tag", "ci"]);
    assert_eq!(names(&results), ["Chain", "Landing", "Page (example 1)", "Page (example 2)"]);
    assert_eq!((results.summary.passed, results.tags.join(" ")), (3, "ci shop slow smoke".into()));
    let phases: Vec<_> =
        results.scenarios[0].ended(Failed, "missions/a.mission.ts:4").lines().iter().map(|line| line.phase).collect();
    assert_eq!(phases, [Phase::Before, Phase::Main, Phase::After]);
    assert_eq!(["/start", "/after", "/shared", "/y", "/never"].map(|path| site.hits(path)), [1, 1, 1, 1, 0]);
}

#[test]
fn tags_choose_tests_in_folders_only() {
    let (desk, site) = (Desk::new(), echo());
    for (name, tags) in [("a", "@smoke @auth"), ("b", "@smoke"), ("c", "")] {
        desk.write(&format!("tests/{name}.txt"), format!("{tags}\nTest: {name}\nSend GET request to /"));
    }
    desk.write("resources/config/environments/qa.json", format!(r#"{{ "apiBaseUrl": "{}" }}"#, site.origin));
    desk.write("testronaut-config.json", r#"{ "tags": ["auth"], "addTags": ["nightly"], "projectName": "x" }"#);
    let chosen = |args: &[&str]| names(&desk.test(args)).concat();
    assert_eq!(chosen(&[]), "a");
    assert_eq!(chosen(&["--tags", "auth, untagged"]), "ac");
    assert_eq!(chosen(&["--tag", "smoke", "--tag", "auth", "--tag-match", "all"]), "a");
    assert_eq!(chosen(&["b.txt", "--tag", "auth"]), "b");
    assert_eq!(desk.test(&["c.txt", "--add-tags", "x"]).scenarios[0].tags, ["nightly", "x"]);
    desk.tester(&["test", "--tag", "none"]).refuses(&["no test has the tags none"]);
}

#[test]
fn environments_give_the_site_and_the_user() {
    let site = Server::start(|request| match &*request.body {
        "u=ann&p=s3cret-word" => page("Inside", "<a href=/out>Log out</a>"),
        _ => page(
            "Welcome",
            "<form method=post><input name=u aria-label=User><input name=p type=password aria-label=Password><button>Go</button></form>",
        ),
    });
    let desk = Desk::new();
    let environment = format!(
        r#"{{ "baseUrl": "{}", "credentials": {{ "username": "ann", "password": "${{DEV_PW}}" }} }}"#,
        site.origin
    );
    desk.write("configs/environments/dev.json", environment)
        .write("a.txt", "Log in\nVerify I am logged in")
        .write(".env", "DEV_PW=s3cret-word");
    let result = &desk.test(&["a.txt", "--env", "dev"]).scenarios[0];
    assert_eq!(result.ended(Passed, "").steps[2].asked.value.as_deref(), Some("${DEV_PW}"));
    desk.write(".env", "DEV_PW=another-word");
    desk.test(&["a.txt", "--env", "dev"]).scenarios[0].ended(Failed, "the sign-in form is still there");
    desk.tester(&["test", "a.txt", "--env", "prod"]).refuses(&["configs/environments/prod.json"]);
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::new();
    desk.tester(&["test"]).refuses(&["no test was found"]);
    desk.tester(&["test", "missing.md"]).refuses(&["missing.md"]);
    desk.write("a.mission.js", "export const x = ;")
        .write("b.mission.js", "import fs from 'node:fs'; fs.rmSync('x')")
        .write("c.txt", "# nothing\n");
    desk.tester(&["test", "a.mission.js"]).refuses(&["a.mission.js", "1:18"]);
    desk.tester(&["test", "b.mission.js"]).refuses(&["node:fs", "without Node"]);
    desk.tester(&["test", "c.txt"]).refuses(&["c.txt has no test"]);
    desk.test(&["Click Save"]).scenarios[0].ended(Error, "pass --url");
    desk.test(&["Type ${NOBODY} into Name", "--url", "."]).scenarios[0].ended(Error, "NOBODY is not set");
}

#[test]
fn a_mission_project_has_its_site_its_runs_and_its_history_found() {
    let (desk, site) = (Desk::new(), Server::of([("/", page("Shop", "<button>Add</button>"))]));
    let mission = "import { runMissions } from 'testronaut'; await runMissions({ mission: 'Click Add' }, 'Adding');";
    desk.write("missions/digital.mission.js", mission).write(".env", format!("URL={}", site.origin));
    desk.write("testronaut-config.json", r#"{ "outputDir": "missions/mission_reports" }"#);
    desk.tester(&["test"]).expect(0);
    desk.tester(&["export"]).expect(0);
    desk.tester(&["history", "clear", "Digital"]).expect(0);
    assert_eq!(desk.all_text(".tester/learned"), "");
}

#[test]
fn what_would_never_end_is_refused() {
    let desk = Desk::new();
    desk.write("loop.mission.js", "for (;;);")
        .write("heap.mission.js", "for (const all = []; ; ) all.push(new ArrayBuffer(1 << 24));");
    desk.tester(&["test", "loop.mission.js"]).refuses(&["loop.mission.js", "10 s"]);
    desk.tester(&["test", "heap.mission.js"]).refuses(&["heap.mission.js", "memory"]);
    std::fs::File::create(desk.path("huge.yaml")).unwrap().set_len(51 << 20).unwrap();
    desk.tester(&["import-api", "huge.yaml"]).refuses(&["larger than 50 MB"]);

    let keys: Vec<_> = (0..60).map(|number| format!("k{number}")).collect();
    let itself = serde_json::json!({ "$ref": "#/definitions/Wide" });
    let properties: serde_json::Map<_, _> = keys.iter().map(|key| (key.clone(), itself.clone())).collect();
    let spec = serde_json::json!({
        "swagger": "2.0",
        "paths": { "/a": { "post": { "parameters": [{ "in": "body", "schema": itself }] } } },
        "definitions": { "Wide": { "required": keys, "properties": properties } },
    });
    desk.write("wide.json", spec.to_string()).tester(&["import-api", "wide.json", "-o", "wide.txt"]).expect(0);
    assert!(desk.read("wide.txt").len() < 100_000);
}
