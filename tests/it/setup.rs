//! The commands that start a project, examine a machine and keep keys.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::export::lend_packages;
use crate::harness::*;
use crate::server::*;

#[test]
fn a_newcomer_gets_from_init_to_a_spec_and_a_workflow() {
    let site = Server::of([("/", page("Shop", "<p>Tea for everyone."))]);
    let desk = Desk::new();
    desk.tester(&["init", &site.origin]).expect(0);
    desk.tester(&["create", "api", "Is it up?"]).expect(0);
    desk.tester(&["test", "--codegen"]).expect(0);
    lend_packages(&desk);
    assert!(desk.tester(&["replay"]).expect(0).stdout.contains("2 passed"));
    desk.tester(&["discover", "--no-browser"]).expect(0);
    desk.tester(&["ci", "init"]).expect(0);
    let workflow: Value = serde_norway::from_str(&desk.read(".github/workflows/tester.yml")).unwrap();
    assert_eq!(workflow["jobs"]["audit"]["env"]["SITE"], site.origin);

    let broken = Server::of([("/", page("Shop", "<script>null.x</script>"))]);
    desk.tester(&["test", "tests/web", "--url", &broken.origin]).expect(1);
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::new();
    desk.write("tester.json", "{}").write(".gitignore", "dist\r\n.env");
    desk.tester(&["init"]).expect(0);
    let ignored = desk.read(".gitignore");
    assert!(
        ignored.starts_with("dist\r\n.env\n") && ignored.matches(".env").count() == 1 && ignored.contains("/reports/")
    );
    assert!(!desk.tester(&["init"]).expect(0).stdout.contains("Wrote"));
    assert_eq!((desk.read("tester.json"), desk.read(".gitignore")), ("{}".into(), ignored));

    desk.tester(&["create", "test", "example"]).refuses(&["example.txt exists"]);
    desk.tester(&["create", "test", "../up"]).refuses(&["cannot name a test"]);
    desk.tester(&["ci", "init", "--url", "http://a.test/${{ secrets.X }}"]).refuses(&["expression"]);
}

#[test]
fn every_starter_passes_without_a_model_on_an_app_that_has_its_words() {
    let shop = "<a href=/>Products</a> <button>Add to cart</button> <a href=/>Cart</a> <a href=/checkout>Checkout</a>\
        <form action=/found><input name=q aria-label=Search></form>";
    let form = "<form action=/in method=post><input aria-label=Username><input type=password aria-label=Password><button>Sign in</button></form>";
    let site = Server::start(move |request| match &request.path[..request.path.len().min(4)] {
        "/api" => file("application/json", r#"{ "id": 1, "name": "Example" }"#),
        "/log" => page("Account", form),
        "/in" => page("Account", "<a href=/out>Sign out</a>"),
        "/fou" => page("Results", "<p>Sencha"),
        _ => page("Shop", shop),
    });
    let desk = Desk::new();
    for (kind, template) in [("test", "sign-in"), ("test", "search"), ("test", "checkout-flow"), ("api", "api-crud")] {
        desk.tester(&["create", kind, template, "--template", template]).expect(0);
    }
    desk.write(".env", "TESTER_USERNAME=ann\nTESTER_PASSWORD=s3cret-word");
    for test in ["tests/web/sign-in.txt", "tests/api"] {
        desk.tester(&["test", test, "--no-ai", "--url", &site.origin]).expect(0);
    }
    desk.write(".env", "")
        .tester(&["test", "tests/web/search.txt", "tests/web/checkout-flow.txt", "--no-ai", "--url", &site.origin])
        .expect(0);
}

#[test]
fn doctor_names_each_fault_and_its_fix() {
    let desk = Desk::new();
    let faults = |report: &Value| -> Vec<String> {
        let failed = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "error");
        failed
            .inspect(|check| assert!(check["fix"].is_string()))
            .map(|check| check["name"].as_str().unwrap().into())
            .collect()
    };
    let healthy: Value = desk.tester(&["doctor", "--json"]).expect(0).json();
    assert!(
        faults(&healthy).is_empty() && !healthy["checks"][2]["detail"].as_str().unwrap().contains("for Latin"),
        "{healthy}"
    );

    desk.write("tester.json", r#"{ "maxPage": 1 }"#).write("reports", "a file");
    desk.write(".env", "CHROME_PATH=/nowhere\nAZURE_OPENAI_API_KEY=abc");
    let ended: Ended = desk.command(&["doctor", "--json"]).env_remove("CHROME_PATH").output().unwrap().into();
    assert_eq!(faults(&ended.expect(2).json()), ["config", "browser", "keys", "folders"]);
}

#[test]
fn a_key_is_stored_privately_and_yields_to_the_environment() {
    let (desk, key) = (Desk::new(), "sk-ant-0123456789");
    let status = || {
        let ended = desk.tester(&["status", "--json"]).expect(0);
        assert!(!ended.stdout.contains(key));
        ended.json::<Value>()
    };
    desk.tester(&["auth", "--api-key", "abc"]).refuses(&["--provider"]);
    desk.tester(&["auth", "--api-key", key, "--provider", "openai"]).refuses(&["a key of anthropic"]);
    desk.tester(&["auth", "--api-key", key]).expect(0);
    let path = status()["configPath"].as_str().unwrap().to_owned();
    assert_eq!(std::fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    desk.write(".env", "ANTHROPIC_API_KEY=");
    assert_eq!(status()["apiKeySource"], "config");
    desk.write(".env", "ANTHROPIC_API_KEY=sk-ant-other");
    assert_eq!(status()["apiKeySource"], "dotenv");

    std::fs::write(&path, r#"{ "formatVersion": 99, "keys": {} }"#).unwrap();
    desk.tester(&["auth", "--api-key", key]).refuses(&["later release"]);
    desk.write(".env", "").tester(&["logout"]).expect(0);
    assert_eq!((&status()["authenticated"], std::path::Path::new(&path).exists()), (&json!(false), false));
}

#[test]
fn the_schemas_take_what_the_program_takes() {
    let desk = Desk::new();
    let takes = |kind: &str, text: &str| {
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.add_resource("urn:schema", desk.tester(&["schema", kind]).expect(0).json()).unwrap();
        let schema = compiler.compile("urn:schema", &mut schemas).unwrap();
        schemas.validate(&jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap(), schema).is_ok()
    };
    let settings = r#"{ "$schema": "x", "_why": 1, "include": "/a", "only": "forms", "viewports": [{ "width": 9, "height": 9 }, "mobile"],
        "headers": { "A": "b" }, "credentials": { "email": "a" }, "ignore": [{ "rule": "region", "until": "2030-01-01" }] }"#;
    assert!(takes("settings", settings) && takes("settings", include_str!("../../configs/profiles/full.json")));
    assert!(!takes("settings", r#"{ "maxPage": 1 }"#) && !takes("settings", r#"{ "only": ["looks"] }"#));
    assert!(
        takes("journey", include_str!("../../journey-audit/configs/gitea.json"))
            && !takes("journey", r#"{ "name": "a" }"#)
    );
    assert!(
        takes("scenario", include_str!("export/cases.json"))
            && !takes("scenario", r#"{ "name": "a", "steps": [{ "action": "fly" }] }"#)
    );
}

#[test]
fn bash_completes_commands() {
    let script = Desk::new().tester(&["completions", "bash"]).expect(0).stdout;
    let ask = format!("{script}\nCOMP_WORDS=(tester jour); COMP_CWORD=1; _tester tester jour tester; echo $COMPREPLY");
    let desk = Desk::new();
    let said = std::process::Command::new("bash").arg(desk.write("ask", ask).path("ask")).output().unwrap().stdout;
    assert_eq!(said, b"journey-audit\n");
}
