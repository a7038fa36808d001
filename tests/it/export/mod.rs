//! Exported TypeScript specs, run by the real Playwright.

mod other_tools;
mod workshop;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::app::*;
use crate::harness::*;
use crate::server::*;
pub use workshop::lend_packages;
use workshop::*;

const PROJECT: &str = "packages/test-framework";

fn assert_types_hold(desk: &Desk) {
    let options =
        r#"{ "strict": true, "noUnusedLocals": true, "noEmit": true, "module": "node16", "skipLibCheck": true }"#;
    desk.write(&format!("{PROJECT}/tsconfig.json"), format!(r#"{{ "compilerOptions": {options} }}"#));
    let tsc = std::process::Command::new(desk.path("node_modules/.bin/tsc")).current_dir(desk.path(PROJECT)).output();
    Ended::from(tsc.unwrap()).expect(0);
}

#[test]
fn specs_pass_on_a_healthy_app_and_each_fails_on_a_broken_one() {
    let shop = Workshop::new();
    shop.export("playwright");
    lend_packages(&shop.desk);
    assert_types_hold(&shop.desk);
    let spec = shop.desk.read(format!("{PROJECT}/tests/ann-signs-in.spec.ts"));
    assert!(spec.contains("loginPage.passwordField.fill(secret('SHOP_PASSWORD'))") && !spec.contains("p@ss"), "{spec}");

    let replay = || shop.run(shop.desk.command(&["replay", "--", "--workers=3"]));
    assert_says(&replay().expect(0), &format!("{CASES} passed"));
    shop.break_everything();
    assert_says(&replay().expect(1), &format!("{CASES} failed"));
}

#[test]
fn a_failed_test_generates_nothing_and_an_edited_file_is_kept() {
    let site = Server::of([("/", page("Shop", "<input type=password aria-label=Code>"))]);
    let desk = Desk::new();
    let run = |steps: &str| {
        desk.write("tests/a.txt", format!("Test: Shop\n{steps}")).tester(&[
            "test",
            "--step-timeout",
            "200",
            "--url",
            &site.origin,
            "--codegen",
            "tests/a.txt",
        ])
    };
    run("Verify \"Closed\" is displayed").expect(1);
    desk.tester(&["export"]).refuses(&["no test or scenario passed"]);
    assert!(!desk.path("packages").exists());

    let path = format!("{PROJECT}/tests/shop.spec.ts");
    run("Verify \"Shop\" is displayed").expect(0);
    desk.write(&path, desk.read(&path).replace('\n', "\r\n"));
    run("Fill the Code field with \"pin\"").expect(0);
    assert!(desk.read(&path).contains(".fill(secret('TESTER_PASSWORD'))"), "{}", desk.read(&path));

    let edited = desk.read(&path) + "// mine\n";
    desk.write(&path, &edited);
    assert!(run("Verify \"Shop\" is displayed").expect(0).stderr.contains("has been edited"));
    assert_eq!(desk.read(&path), edited);
}

#[test]
fn tests_share_page_objects_and_an_edited_one_is_kept() {
    let site = Server::of([("/", page("Shop", "<button>One</button><button>Two</button><button>Three</button>"))]);
    let desk = Desk::new();
    let export = |name: &str, steps: &str| {
        desk.write("a.txt", format!("Test: {name}\n{steps}"));
        desk.tester(&["test", "a.txt", "--url", &site.origin, "--codegen", "playwright"]).expect(0);
    };
    let home = format!("{PROJECT}/pages/home-page.ts");
    export("First", "Click One");
    export("Second", "Click One. Click Two");
    let spec = desk.read(format!("{PROJECT}/tests/second.spec.ts"));
    assert!(spec.contains("// Click Two\n  await homePage.twoButton.click();"), "{spec}");
    let members = |path: &str| desk.read(path).matches("  get ").count();
    assert_eq!((members(&home), desk.path(format!("{PROJECT}/pages")).read_dir().unwrap().count()), (2, 1));

    let edited = desk.read(&home) + "// mine\n";
    desk.write(&home, &edited);
    export("Third", "Click Two. Click Three");
    assert_eq!((desk.read(&home), members(&format!("{PROJECT}/pages/home-page-2.ts"))), (edited, 1));
    lend_packages(&desk);
    assert_types_hold(&desk);
    assert_says(&desk.tester(&["replay"]).expect(0), "3 passed");
}

#[test]
fn what_was_held_is_not_exported() {
    let site =
        Server::of([("/", page("Shop", "<button onclick=\"fetch('/like', { method: 'POST' })\">Like</button>"))]);
    let desk = Desk::new();
    desk.exercise(&site.origin, &["--only", "functionality", "--screenshots", "off"]);
    desk.tester(&["export"]).refuses(&["would have sent POST", "--allow-writes"]);
}

#[test]
fn an_api_test_becomes_a_request_spec() {
    let name = Arc::new(std::sync::Mutex::new("Ann"));
    let answer = name.clone();
    let site = Server::start(move |request| match (&*request.path, request.header("authorization")) {
        ("/users", "Bearer t0ken\"value") if request.body == r#"{"key": "t0ken\"value"}"# => {
            file("application/json", r#"{"id": "a/b"}"#).status(201)
        }
        ("/users/a%2Fb", _) => file("application/json", format!(r#"{{"name": "{}"}}"#, answer.lock().unwrap())),
        _ => not_found(),
    });
    let desk = Desk::new();
    lend_packages(&desk);
    desk.write(".env", "API_TOKEN=t0ken\"value")
        .write("tests/user.json", r#"{ "type": "object", "required": ["name"] }"#);
    desk.write(
        "tests/users.txt",
        "Test: Users\n@auth bearer API_TOKEN\nSend POST request to /users\nWith body {\"key\": \"${API_TOKEN}\"}\nAssert status in 200, 201\n\
         Extract response body.id into id\nSend GET request to /users/{{id}}\nAssert response schema user.json\nAssert response contains \"name\": \"Ann\"",
    );
    desk.tester(&["test", "tests/users.txt", "--url", &site.origin, "--codegen", "cypress"]).expect(0);
    assert!(!desk.read(format!("{PROJECT}/apis/UsersApi.ts")).contains("t0ken"));
    assert_types_hold(&desk);
    desk.tester(&["replay", "packages/test-framework/tests/api", "--project", "api"]).expect(0);
    *name.lock().unwrap() = "Bob";
    desk.tester(&["replay"]).expect(1);
}

#[test]
fn a_journey_signs_in_with_the_variables_that_its_config_names() {
    let broken = Arc::<AtomicBool>::default();
    let is_broken = broken.clone();
    let site = app(usize::MAX, move |request, _| match &*request.path {
        "/orders" if is_broken.load(Ordering::Relaxed) => inside("Orders", "", "<script>null.x</script>"),
        "/orders" => inside("Orders", "", "<p>Two boxes of tea, sent on Monday."),
        _ => inside("Home", "<a href=/orders>Orders</a>", "<p>Good morning."),
    });
    let desk = Desk::new();
    lend_packages(&desk);
    let login = r#""login": { "path": "/login" }, "credentials": { "emailEnv": "WHO", "passwordEnv": "WORD" }"#;
    desk.write(".journey-audit.json", format!(r#"{{ "name": "Shop", "baseUrl": "{}", {login} }}"#, site.origin));
    desk.write(".env", format!("WHO=ann\nWORD='{PASSWORD}'"));
    desk.tester(&["journey-audit"]).expect(0);
    assert!(desk.read(desk.tester(&["export"]).expect(0).stdout.trim()).contains("secret('WORD')"));
    desk.tester(&["replay"]).expect(0);
    broken.store(true, Ordering::Relaxed);
    desk.tester(&["replay"]).expect(1);
}

#[test]
fn the_test_of_a_finding_fails_until_it_is_fixed() {
    let fixed = Arc::<AtomicBool>::default();
    let is_fixed = fixed.clone();
    let site = Server::start(move |request| match (&*request.path, is_fixed.load(Ordering::Relaxed)) {
        ("/", false) => page(
            "Shop",
            "<p>Total: NaN</p><a href=/gone>Gone</a> <a href=#nowhere>Down</a> <a href=/down>Cart</a><img src=/lost.png>\
             <div style='width: 3000px'>Wide</div><script>fetch('/data'); console.error('Oh'); null.x</script>",
        ),
        ("/down", false) => page("Oops", "").status(500),
        ("/" | "/down", true) => {
            page("Shop", "<p>Total: 3</p><a href=/down>Cart</a>").header("X-Frame-Options", "DENY")
        }
        _ => not_found(),
    });
    let desk = Desk::new();
    lend_packages(&desk);
    let results = desk.run(&site.origin, &["--skip", "performance", "--screenshots", "off"]);
    let rules = [
        "leaked-value",
        "broken-anchor",
        "broken-image",
        "horizontal-overflow",
        "request-failed",
        "console-error",
        "uncaught-exception",
        "image-alt",
        "page-crashed",
    ];
    let about = |words| results.findings.iter().find(|finding| finding.message.contains(words)).unwrap();
    let findings: Vec<_> =
        rules.map(|rule| results.finding(rule)).into_iter().chain(["X-Frame", "to /gone"].map(about)).collect();
    findings.iter().for_each(|finding| drop(desk.tester(&["export", "--finding", &finding.id]).expect(0)));
    desk.tester(&["export", "--finding", "nothing"]).refuses(&["no recent run", "`nothing`"]);

    let replay = || desk.tester(&["replay", "--", "--workers=6"]);
    assert_says(&replay().expect(1), &format!("{} failed", findings.len()));
    fixed.store(true, Ordering::Relaxed);
    assert_says(&replay().expect(0), &format!("{} passed", findings.len()));
}
