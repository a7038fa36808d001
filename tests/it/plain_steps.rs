//! `tester test` without a model: what steps do, and what must not pass.

use sitetester::model::Outcome::{self, *};
use sitetester::model::{ArtifactKind, Results};
use sitetester::plain::Manifest;

use crate::harness::*;
use crate::mock_model::*;
use crate::server::*;

/// Runs each of some one-line tests on a page of its own.
#[track_caller]
fn judge(cases: &[(&'static str, &str, Outcome)]) -> Server {
    let pages: Vec<_> = cases.iter().map(|case| case.0).collect();
    let site = Server::start(move |request| match request.path.strip_prefix("/case/") {
        Some(number) => page("Case", pages[number.parse::<usize>().unwrap()]),
        None if request.path == "/broken" => html("").status(500),
        None if request.path == "/gone" => not_found(),
        None if request.path.starts_with("/download/") => {
            file("text/plain", "x").header("Content-Disposition", "attachment")
        }
        None => page("Elsewhere", "<p>You are elsewhere.</p>"),
    });
    let tests =
        cases.iter().enumerate().map(|(number, case)| format!("Test: {number}\nGo to /case/{number}\n{}\n", case.1));
    let desk = Desk::new();
    desk.write("tests/all.txt", tests.collect::<String>()).write("tests/fixtures/note.pdf", "x");
    let results = desk.test(&["--url", &site.origin, "--no-ai", "--parallel", "4"]);
    let wrong = results.scenarios.iter().zip(cases).filter(|(result, case)| result.status != case.2);
    let wrong: Vec<_> = wrong
        .map(|(result, case)| format!("{} on {}: {} {:?}", case.1, case.0, result.status, result.reason))
        .collect();
    assert!(wrong.is_empty() && results.scenarios.len() == cases.len(), "{}", wrong.join("\n"));
    site
}

#[test]
fn only_what_a_visitor_can_read_proves_anything() {
    let saved = "Verify \"Saved\" is shown";
    judge(&[
        ("<p>Saved</p>", saved, Passed),
        ("<p hidden>Saved</p>", saved, Failed),
        ("<p style='opacity:0'>Saved</p>", saved, Failed),
        ("<p style='position:absolute;left:-9999px'>Saved</p>", saved, Failed),
        ("<p>Not saved</p><p>Unsaved</p>", saved, Failed),
        ("<textarea aria-label=Note></textarea>", "Type Saved into Note. Verify \"Saved\" is shown", Failed),
        ("<p>Total: 120</p>", "Verify \"Total: 12\" is shown", Failed),
        ("<p>Ann</p><table><tr><td>Bob</table>", "Verify Ann is in the table", Failed),
        ("<h2>Open</h2><ul><li>Milk</ul><h2>Done</h2><ul><li>Tea</ul>", "Verify Milk is in the Done list", Failed),
        ("<h2>Open</h2><ul><li>Milk</ul><h2>Done</h2><ul><li>Tea</ul>", "Verify Tea is in the Done list", Passed),
        (
            "<div class=results><h2>Results for tea</h2><p>None for tea</p></div>",
            "The results should include tea",
            Error,
        ),
        ("<button>Save as draft</button>", "Verify the Save button is visible", Failed),
        ("<p class='alert error'>Could not save</p>", "Verify a success message is shown", Failed),
        ("<p class='alert error'>Could not save</p>", "Verify an error message is shown", Passed),
        ("<p>Fine</p>", "Verify the dashboard is displayed", Failed),
        ("<p>Fine</p>", "Report SUCCESS if so, otherwise report FAILURE", Error),
    ]);
}

#[test]
fn loose_wording_proves_no_less() {
    let (saved, tagline) = ("There should be a toast indicating the form was saved", "The Tagline is \"Tea\"");
    let clobbered = "<form class=team>Ann <input name=labels><input name=role><input name=id></form>";
    let columns = "<table><thead><tr><th>Owner<th>Guest<tbody><tr><td>Ann<td>Bob</table>";
    let users = "<h1>Users</h1><table><tr><td>Ann<tr><td>Bob</table>";
    judge(&[
        ("<p class=toast>Changes saved</p>", saved, Passed),
        ("<p class=toast>Could not be saved</p>", saved, Error),
        ("<p class=toast>Deleted successfully</p>", saved, Error),
        ("<label>Tagline <input value=Tea></label>", tagline, Passed),
        ("<label>Tagline <input value=Teapot></label>", tagline, Failed),
        ("<label>Tagline <input></label>", "Type Tea into Tagline. Press Tab. The Tagline is \"Tea\"", Failed),
        ("<label>Name <input value=Ann></label>", "The Name field is not empty", Passed),
        ("<label>Name <input></label>", "The Name field is not empty", Failed),
        ("<p role=alert>Error: no database</p>", "Ensure the page does not show an error", Failed),
        ("<label>Name <input></label>", "Enter the company name \"Acme\"", Error),
        (clobbered, "Verify Ann is in the form. Verify Ann is in the team section", Passed),
        ("<header>Hi Ann</header>", "The header greets the user with \"Hi Ann\"", Passed),
        ("<header>Shop</header><p>Hi Ann", "The header greets the user with \"Hi Ann\"", Failed),
        (columns, "Verify Ann is in the Owner column", Passed),
        (columns, "Verify Bob is in the Owner column", Failed),
        (users, "Verify exactly two users are listed", Passed),
        (users, "Verify exactly one user is listed", Failed),
        (users, "Verify at least one invoice is listed", Error),
        ("<nav>Home About</nav><p>Help", "Verify the navigation contains:\n- Home\n- About", Passed),
        ("<nav>Home About</nav><p>Help", "Verify the navigation contains:\n- Home\n- Help", Failed),
        ("<h2>Open</h2><a href=/a>Milk</a><h2>Done</h2><p>Tea", "Under \"Done\", click \"Milk\"", Failed),
    ]);
}

#[test]
fn a_step_fails_only_if_it_was_surely_understood() {
    let form =
        "<h1>Posts</h1><label>Find <input></label><label>Topic <input></label><button>Send</button><p>Hello, Ann";
    judge(&[
        (form, "Type tea into the lookup box", Error),
        (form, "Type tea into the \"Lookup\" box", Failed),
        (form, "Type tea into the password field", Failed),
        (form, "Click the dispatch button", Error),
        (form, "Click the Dispatch button", Failed),
        (form, "Verify the greeting text is shown", Error),
        (form, "Verify Account details are shown", Error),
        (form, "Welcome message is shown", Error),
        (form, "Verify Welcome back is shown", Failed),
        (form, "Verify the confirmation page is shown", Error),
        (form, "Verify the Billing page is shown", Failed),
        (form, "Type tea into the post topic field. The Topic field holds \"tea\"", Passed),
    ]);
}

#[test]
fn a_summary_or_a_wait_rests_only_on_what_it_says() {
    let saving =
        "<h1>Drafts</h1><button onclick=\"out.textContent = 'Draft saved'\">Save</button><p id=out role=status></p>";
    let adding = "<h1>New post</h1><label>Title <input id=t></label><button onclick='this.after(t.value)'>Add</button><button>Drop</button>";
    let links = "<a href=/a>Cart</a> <a href=/b>Help</a><p>Tea";
    judge(&[
        (saving, "Click Save. Report SUCCESS if the draft was saved", Passed),
        (saving, "Click Save. Verify \"Draft saved\" is shown. Report SUCCESS if the draft was published", Error),
        (saving, "Click Save. Report SUCCESS if the invoice was saved", Error),
        (adding, "Type Tea into Title and click Add. Report SUCCESS if the post was created", Passed),
        (
            adding,
            "Type Tea into Title and click Drop. Verify \"New post\" is shown. Report SUCCESS if the post was created",
            Error,
        ),
        (adding, "Type Tea into Title and click Add. Verify the new post is shown", Passed),
        (adding, "Type Tea into Title and click Drop. Verify the new post is shown", Failed),
        (links, "Verify the \"Cart\" link is shown. Report SUCCESS if the link is there", Passed),
        (links, "Verify the \"Cart\" link is shown. Report SUCCESS if the cart is shown", Error),
        (links, "Verify Tea is shown. Report SUCCESS if the link is there", Error),
        (links, "Verify Tea is shown. Report SUCCESS if the search worked", Error),
        (links, "Wait for the catalogue to load. Verify Tea is shown", Passed),
        (links, "Wait for the receipt to appear. Verify Tea is shown", Error),
        (links, "Verify Tea is shown. Wait for the catalogue to load", Error),
        ("<p>Version 3.11.2", "Verify \"Version 3.11\" is shown", Failed),
        ("<p>Version 3.11. New!", "Verify \"Version 3.11\" is shown", Passed),
    ]);
}

#[test]
fn a_kind_a_place_and_a_part_are_all_checked() {
    let fields = "<input aria-label=Name><textarea aria-label=Note></textarea>";
    let forms = "<form class=signup><input aria-label=Email></form><form class=search><input aria-label=Word></form>";
    let rows = "<table><tr><td>Ann<td>Owner<tr><td>Bob<td>Guest</table>";
    let tabs = "<a href=/a class=active>Code</a> <a href=/b>Issues</a>";
    judge(&[
        (fields, "Type Hi into the text area. The Note field holds \"Hi\". The Name field is empty", Passed),
        (fields, "Verify the \"Name\" text area is shown", Failed),
        (forms, "Verify the signup form is shown with an \"Email\" field", Passed),
        (forms, "Verify the search form is shown with an \"Email\" field", Error),
        (rows, "Verify the row for Ann shows the role Owner", Passed),
        (rows, "Verify the row for Bob shows the role Owner", Failed),
        (rows, "Verify the table lacks \"Ann\"", Failed),
        (rows, "Verify \"Ann\" is on the billing page", Error),
        (rows, "Verify \"Ann\" is in the cart", Error),
        (rows, "Verify the success message mentions \"Ann Owner\"", Error),
        ("<section>Tea</section><div role=dialog>Milk</div>", "Verify Milk is in the panel", Passed),
        ("<section>Tea</section><div>Milk</div>", "Verify Milk is in the panel", Error),
        ("<p>Try", "Verify the page shows Try again", Failed),
        ("<p>New", "Verify New Issue is shown", Failed),
        (tabs, "Verify the Code tab is active", Passed),
        (tabs, "Verify the Issues tab is active", Error),
        (tabs, "Verify there is no link to Issues anywhere on the page", Failed),
    ]);
}

#[test]
fn absence_counts_only_on_a_calm_and_sound_page() {
    judge(&[
        (
            "<button onclick=\"setTimeout(() => this.after('Oops'), 600)\">Go</button>",
            "Click Go. Verify \"Oops\" is not shown",
            Failed,
        ),
        (
            "<button onclick=\"setTimeout(() => this.after('Oops'), 600)\">Go</button>",
            "Click Go. Verify Go is shown. Verify \"Oops\" is not shown",
            Failed,
        ),
        ("<a href=/gone>Next</a>", "Click Next. Verify \"Oops\" is not shown", Failed),
        ("<a href=/gone>Next</a>", "Click Next", Failed),
        ("<p>My first post</p>", "Deleted post is not shown", Error),
        ("<p>Milk <button onclick=this.parentNode.remove()>Done</button>", "Click Done. Verify Milk is gone", Passed),
        ("<p>Milk <button>Done</button>", "Click Done. Verify Milk is gone", Failed),
    ]);
}

#[test]
fn it_never_guesses_between_elements() {
    let rows = "<table><tr><td>Ann<td><a href=/ann>Edit</a><tr><td>Bob<td><a href=/bob>Edit</a><tr><td>Cy<td></table>";
    let site = judge(&[
        (rows, "Click Edit", Error),
        (rows, "Click Edit next to Bob. The URL should end with /bob", Passed),
        (rows, "Click the Edit link in the row for Cy", Failed),
        ("<a href=/same>Help</a> <a href=/same>Help</a>", "Click Help. Verify the URL contains same", Passed),
        ("<a href=/ann>Delete all</a><a href=/ann>Do not save</a>", "Click Delete", Failed),
        ("<a href=/ann>Delete</a>", "Click Delete in the dialog", Failed),
        ("<a href=/ann>Terms</a><footer>Shop</footer>", "Click Terms in the footer", Failed),
    ]);
    assert_eq!((site.hits("/ann"), site.hits("/bob")), (0, 1));
}

#[test]
fn input_is_real_and_is_read_back() {
    let controlled = "<input aria-label=Name oninput='if (event.isTrusted) window.state = this.value'><button onclick=\"this.after('Saved ' + window.state)\">Save</button>";
    let guarded = "<div contenteditable aria-label=Body id=e>old</div><script>let ok; e.onbeforeinput = () => ok = true;
        new MutationObserver(() => { if (!ok && e.textContent != 'old') e.textContent = 'old' }).observe(e, { childList: true, subtree: true, characterData: true })</script>";
    judge(&[
        (controlled, "Enter Ann in the Name field and click Save. Verify \"Saved Ann\" is shown", Passed),
        (guarded, "Fill Body with \"new\". The Body field should contain \"new\"", Passed),
        (
            "<div contenteditable aria-label=Body onbeforeinput='event.preventDefault()'>old</div>",
            "Fill Body with \"new\"",
            Failed,
        ),
    ]);
}

#[test]
fn a_server_error_fails_its_step_unless_the_test_expects_it() {
    let thanks = "<button onclick=\"fetch('/broken', { method: 'POST' }); this.after('Thank you')\">Send</button>";
    let later = "<button onclick=\"setTimeout(() => fetch('/broken', { method: 'POST' }), 300); this.after('Thank you')\">Send</button>";
    judge(&[
        (thanks, "Click Send. Verify \"Thank you\" is shown", Failed),
        (later, "Click Send. Verify \"Thank you\" is shown", Failed),
        (
            "<button onclick=\"fetch('/broken').then(() => this.after('Server error'))\">Send</button>",
            "Click Send. Verify \"Server error\" is shown",
            Passed,
        ),
    ]);
}

#[test]
fn menus_dialogs_files_tabs_and_banners() {
    let confirming = "<button onclick=\"this.after(confirm('Sure?') ? 'Removed' : 'Kept')\">Remove</button>";
    let banner = "<div id=cookie-banner role=dialog style='position:fixed;inset:0;background:#fff'>We use cookies. <button onclick=this.parentNode.remove()>Accept all</button></div><a href=/in>Enter shop</a>";
    let site = judge(&[
        (
            confirming,
            "Click Remove. Verify the alert says \"Sure?\". Accept the confirmation dialog. Verify \"Removed\" is shown",
            Passed,
        ),
        (confirming, "Click Remove. Dismiss the dialog. Verify \"Kept\" is shown", Passed),
        ("<button>Remove</button>", "Click Remove. Accept the confirmation dialog", Failed),
        (
            "<button onclick=d.showModal()>Remove</button><dialog id=d><button onclick=\"d.close(); d.after('Removed')\">Yes</button></dialog>",
            "Click Remove. Confirm the dialog. Verify \"Removed\" is shown",
            Passed,
        ),
        (
            "<details><summary>Account</summary><a href=/profile>Profile</a></details>",
            "Click Profile. The URL should contain profile",
            Passed,
        ),
        (
            "<label>Attachment <input type=file onchange=\"this.parentNode.after('Got ' + this.files[0].name)\"></label>",
            "Upload note.pdf. Verify \"Got note.pdf\" is shown",
            Passed,
        ),
        ("<a href=/download/1>One</a> <a href=/download/2>Two</a>", "Download all files", Passed),
        (
            "<a href=/other target=_blank>Help</a>",
            "Click Help. Switch to the new tab. Verify \"You are elsewhere\" is shown",
            Passed,
        ),
        (banner, "If a cookie dialog is visible, dismiss it. Click Enter shop", Passed),
        (
            "<label>Size <select><option>Small<option>Large</select></label>",
            "Select Large from the Size dropdown. Verify Large is selected",
            Passed,
        ),
    ]);
    assert_eq!((site.hits("/download/1"), site.hits("/download/2")), (1, 1));
}

#[test]
fn a_step_that_is_not_understood_names_its_line_and_a_wording() {
    let (desk, site) = (Desk::new(), Server::start(|_| page("Shop", "")));
    desk.write("tests/a.md", "# Buying\n\n1. Open <target_url>\n2. Buy something nice\n3. Take a screenshot\n");
    let result = &desk.test(&["--url", &site.origin, "--format", "junit"]).scenarios[0];
    result.ended(Error, "tests/a.md:4: Buy something nice").ended(Error, "Click the \"Save\" button");
    assert_eq!(result.lines()[2].status, Skipped);
    assert!(desk.all_text("reports").contains("<error message="));
}

#[test]
fn a_test_that_runs_out_of_time_keeps_what_it_has() {
    let (desk, site) = (Desk::new(), Server::start(|_| page("Shop", "")));
    desk.prompt(&site, "Wait 10 minutes", &["--timeout", "8000"]).ended(Error, "Wait 10 minutes: its time ran out");
}

#[test]
fn artifacts_are_listed_and_the_steps_replay_as_a_plan() {
    let (desk, site) = (
        Desk::new(),
        Server::start(|request| page(&request.path, "<form action=/found><input name=q aria-label=Search></form>")),
    );
    let results = desk.test(&[
        "Open the site. Search for tea. Verify the heading says \"q=tea\"",
        "--url",
        &site.origin,
        "--record",
        "--output",
        "out/latest.json",
    ]);
    let manifest: Manifest = serde_json::from_str(&desk.read(desk.of_run(&results, "artifact-manifest.json"))).unwrap();
    let files = &manifest.tests[0].artifacts;
    let kinds: Vec<_> = files.iter().map(|file| file.kind).collect();
    assert_eq!(kinds, [&[ArtifactKind::Screenshot; 3][..], &[ArtifactKind::Recording, ArtifactKind::Har]].concat());
    let film = std::io::Cursor::new(std::fs::read(desk.of_run(&results, &files[3].path)).unwrap());
    assert_eq!(png::Decoder::new(film).read_info().unwrap().info().animation_control.unwrap().num_frames, 3);
    assert!(desk.read(desk.of_run(&results, &files[4].path)).contains("/found?q=tea"));
    let copy: Results = serde_json::from_str(&desk.read("out/latest.json")).unwrap();
    assert!(desk.path("out").join(copy.scenarios[0].lines()[0].screenshot.as_ref().unwrap()).is_file());

    let ran = &results.scenarios[0];
    let steps: Vec<_> = ran.steps.iter().map(|done| &done.asked).collect();
    let assertions: Vec<_> = ran.assertions.iter().map(|done| &done.asked).collect();
    let plan = serde_json::json!({ "name": "Again", "steps": steps, "assertions": assertions });
    desk.write("plan.scenario.json", plan.to_string());
    desk.test(&["plan.scenario.json", "--url", &site.origin]).scenarios[0].ended(Passed, "");
    assert_eq!(site.hits("/found?q=tea"), 2);
    assert_eq!(desk.tester(&["ls", "-n", "1"]).expect(0).stdout.lines().count(), 1);
    assert_eq!(desk.tester(&["list", "--json"]).json::<Vec<serde_json::Value>>()[1]["id"], results.id);
}

#[test]
fn an_interactive_run_stops_at_a_no() {
    let (desk, site) = (Desk::new(), Server::start(|_| page("Shop", "<a href=/pay>Pay</a>")));
    desk.write("answers", "y\nn\n");
    let mut command = desk.command(&["test", "Open the site. Click Pay", "--url", &site.origin, "--interactive"]);
    let ended =
        Ended::from(command.stdin(std::fs::File::open(desk.path("answers")).unwrap()).output().unwrap()).expect(1);
    assert!(ended.stdout.contains("Click Pay: you declined it") && site.hits("/pay") == 0, "{}", ended.stdout);
}
