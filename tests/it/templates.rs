use sitetester::model::{Outcome, Outcome::*, Results};

use crate::app::*;
use crate::harness::*;
use crate::server::*;

#[track_caller]
fn assert_ended(results: &Results, expected: &[(&str, Outcome)]) {
    let seen: Vec<_> =
        results.scenarios.iter().map(|scenario| (&scenario.name, scenario.status, &scenario.reason)).collect();
    for (part, status) in expected {
        let matching: Vec<_> =
            seen.iter().filter(|(name, ..)| name.contains(part)).map(|(_, status, _)| *status).collect();
        assert_eq!(matching, [*status], "{part} in {seen:#?}");
    }
    assert_eq!(results.summary.failed, expected.iter().filter(|(_, status)| *status == Failed).count(), "{seen:#?}");
}

fn contact_site(attribute: &'static str) -> Server {
    let form = format!(
        "<form method=post action=/send {attribute}><input name=name aria-label=Name required maxlength=30><input name=mail aria-label=Mail type=email>\
         <select name=topic aria-label=Topic required><option value=''>Pick<option>Tea</select><button>Send</button></form>{}",
        links(["/a", "/b"])
    );
    Server::start(move |request| match &*request.path {
        "/send" if field(request, "name").len() == 30 => page("Oops", "").status(500),
        "/send" => page("Thanks", ""),
        "/" | "/a" | "/b" => page(&request.path, &form),
        _ => not_found(),
    })
}

#[test]
fn a_form_is_tested_once_and_nothing_is_sent() {
    let site = contact_site("");
    let results = Desk::new().exercise(&site.origin, &QUICK);
    assert_ended(
        &results,
        &[
            ("valid input", Skipped),
            ("empty required", Passed),
            ("bad email", Passed),
            ("the most", Skipped),
            ("unknown address", Passed),
        ],
    );
    assert_eq!(site.hits("/send"), 0);
    assert!(results.not_covered.iter().any(|gap| gap.what.contains("ANTHROPIC_API_KEY")));
}

#[test]
fn allowed_writes_find_what_the_server_gets_wrong_and_are_sent_once() {
    let site = contact_site("novalidate");
    let results = Desk::new().exercise(&site.origin, &[&QUICK[..], &["--allow-writes"]].concat());
    assert_ended(
        &results,
        &[("valid input", Passed), ("empty required", Failed), ("bad email", Failed), ("the most", Failed)],
    );
    assert_eq!(site.hits("/send"), 4);
    assert!(
        site.requests()
            .iter()
            .any(|request| request.body == "name=Tester+fake&mail=tester%40example.invalid&topic=Tea")
    );
}

#[test]
fn controls_must_do_something_and_not_throw() {
    let body = "<button>Dead</button><button onclick=null.x>Throws</button><button onclick=box.showModal()>Opens</button><dialog id=box>Hi</dialog>\
        <button onclick=\"navigator.clipboard.writeText('a').catch(() => {})\">Copy</button><button onclick=\"alert('Hi')\">Greet</button><button>Next</button>\
        <button onclick=\"fetch('/like', { method: 'POST' })\">Like</button><button onclick=\"fetch('/erased')\">Delete</button><script>throw new Error('at load')</script>";
    let site = Server::of([("/", page("Home", body))]);
    let results = Desk::new().exercise(&site.origin, &QUICK);
    assert_ended(
        &results,
        &[
            ("Dead", Failed),
            ("Throws", Failed),
            ("Opens", Passed),
            ("Copy", Passed),
            ("Greet", Passed),
            ("Next", Skipped),
            ("Like", Passed),
        ],
    );
    assert_eq!(site.hits("/like") + site.hits("/erased"), 0);
}

#[test]
fn a_keyboard_trap_is_told_from_a_dialog_and_a_date() {
    let outcome = |body: &str| {
        let results = Desk::new().exercise(
            &Server::of([("/", page("Home", body))]).origin,
            &["--only", "accessibility", "--screenshots", "off"],
        );
        results.scenarios[0].status
    };
    let trap = |to: &str| format!("onkeydown=\"if (event.key == 'Tab') {{ event.preventDefault(); {to}.focus() }}\"");
    assert_eq!(outcome("<a href=/>a</a><input type=date><input type=datetime-local><a href=/>b</a>"), Passed);
    assert_eq!(outcome(&format!("<a href=/>a</a><input id=one {}><a href=/>b</a>", trap("one"))), Failed);
    assert_eq!(outcome(&format!("<input id=one><input {}><a href=/>b</a>", trap("one"))), Failed);
    assert_eq!(
        outcome(&format!("<a href=/>a</a><div role=dialog><input id=one><input {}></div>", trap("one"))),
        Skipped
    );
}

#[test]
fn a_stranger_must_be_refused_a_private_page() {
    let site = Server::start(|request| match &*request.path {
        "/login" if field(request, "password") == PASSWORD => redirect(303, "/").header("Set-Cookie", "in=1"),
        "/login" => page("Sign in", FORM),
        "/admin" => inside("Admin", "", ""),
        "/tester-no-such-page" => html("").status(500),
        _ if request.header("cookie") == "in=1" => inside("Home", "", &links(["/admin", "/account", "/login"])),
        _ => redirect(302, "/login"),
    });
    let results = Desk::new().exercise(&site.origin, &[&QUICK[..], &AS_ANN[..]].concat());
    assert_ended(
        &results,
        &[
            ("refused on /admin", Failed),
            ("refused on /account", Passed),
            ("made-up user", Passed),
            ("unknown address", Failed),
        ],
    );
}

#[test]
fn a_button_may_write_to_the_clipboard() {
    let copy = "<button onclick=\"navigator.clipboard.writeText('a').then(() => this.after('Copied'))\">Copy</button>";
    let results = Desk::new().exercise(&Server::of([("/", page("Home", copy))]).origin, &QUICK);
    assert_ended(&results, &[("Copy", Passed)]);
}

#[test]
fn only_the_buttons_of_an_open_modal_are_tried() {
    let body = "<button>Publish later</button><div style='position: fixed; inset: 0; background: #0008'>\
        <div role=dialog aria-label=Tour>Welcome <button onclick='this.parentNode.parentNode.remove()'>Start</button></div></div>";
    let results = Desk::new().exercise(&Server::of([("/", page("Home", body))]).origin, &QUICK);
    assert_ended(&results, &[("Start", Passed)]);
    assert!(results.scenarios.iter().all(|scenario| !scenario.name.contains("Publish")));
}
