use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use sitetester::model::{JourneyReport, PageStatus::*};

use crate::app::*;
use crate::harness::*;
use crate::server::*;

fn walk(desk: &Desk, config: serde_json::Value, code: i32) -> JourneyReport {
    desk.write(".journey-audit.json", format!("{config:#}")).tester(&["journey-audit", "--json"]).expect(code).json()
}

fn nav_links(hrefs: &[&str]) -> Vec<serde_json::Value> {
    hrefs.iter().map(|href| json!({ "name": href.trim_start_matches('/'), "href": href })).collect()
}

#[test]
fn links_are_clicked_so_that_dead_and_hidden_ones_show() {
    let menu = "<style>.sub { display: none } li:hover .sub { display: block }</style><a href=/plain target=_blank>Plain</a>\
        <a href=/dead onclick='return false'>Dead</a> <a href=/hidden hidden>Hidden</a>\
        <a href=/pushed onclick=\"history.pushState(0, '', href); document.querySelector('h1').textContent = 'Pushed'; return false\">Pushed</a>\
        <li>Reports <a class=sub href=/hovered>Hovered</a></li><details><summary>More</summary><a href=/opened>Opened</a></details>\
        <p style='position: relative'><a href=/covered>Covered</a><b id=lid style='position: absolute; inset: 0'></b></p>";
    let site = Server::start(move |request| match &*request.path {
        "/" => framed(
            "Home",
            &format!("<nav>{menu}</nav><main><h1>Home</h1></main><script>throw new Error('only at home')</script>"),
        ),
        path => page(path, ""),
    });
    let hrefs = ["/plain", "/dead", "/hidden", "/pushed", "/hovered", "/opened", "/covered", "/unlinked"];
    let desk = Desk::new();
    let report = walk(&desk, json!({ "name": "My App", "baseUrl": site.origin, "navLinks": nav_links(&hrefs) }), 1);
    let seen: Vec<_> = report.findings.iter().map(|finding| (finding.status, finding.notes.join(" "))).collect();
    let expected = [
        (Ok, ""),
        (HasErrors, "dead"),
        (Ok, "it is hidden"),
        (Ok, ""),
        (Ok, ""),
        (Ok, ""),
        (Ok, "covered by b#lid"),
        (Ok, "No link"),
    ];
    for ((status, notes), (wanted, part)) in seen.iter().zip(expected) {
        assert!(*status == wanted && notes.contains(part) && notes.is_empty() == part.is_empty(), "{seen:#?}");
    }
    let clicked =
        |path| site.requests().iter().any(|request| request.path == path && !request.header("referer").is_empty());
    assert_eq!(["/plain", "/hovered", "/opened", "/unlinked"].map(clicked), [true, true, true, false]);
    assert_eq!(
        (&*report.findings[3].h1, report.findings[3].http_status, report.findings[0].http_status),
        ("Pushed", None, Some(200))
    );
    let folder = desk.path("journey-audit-results/my-app");
    assert!(report.findings.iter().all(|finding| folder.join(finding.screenshot.as_ref().unwrap()).is_file()));
    assert_eq!(desk.read(folder.join(".gitignore")), "*\n");
}

#[test]
fn roles_are_held_to_expectations_and_changes_are_told() {
    let emptied = Arc::new(AtomicBool::new(false));
    let is_empty = emptied.clone();
    let site = app(99, move |request, user| match (&*request.path, user) {
        ("/billing", "vic") => inside("Billing", "", "").status(403),
        ("/team", "vic") => redirect(302, "/"),
        ("/billing", _) if is_empty.load(Ordering::Relaxed) => inside("Billing", "", "<p>No invoices yet"),
        (path, _) => inside(path, &links(["/billing", "/team"]), ""),
    });
    let desk = Desk::new();
    desk.write(".env", format!("MEMBER=ann\nVIEWER=vic\nKEY='{PASSWORD}'"));
    let config = |team: &str| {
        json!({ "name": "Roles", "baseUrl": site.origin,
            "roles": { "member": { "emailEnv": "MEMBER", "passwordEnv": "KEY" }, "viewer": { "emailEnv": "VIEWER", "passwordEnv": "KEY" }, "guest": {} },
            "navLinks": [{ "name": "Billing", "href": "/billing", "expect": { "viewer": "GATED", "guest": "gated" } },
                { "name": "Team", "href": "/team", "expect": { "member": team, "viewer": "GATED", "guest": "GATED" } }] })
    };
    let first = walk(&desk, config("OK"), 0);
    assert_eq!(
        first.findings.iter().map(|finding| finding.status).collect::<Vec<_>>(),
        [Ok, Ok, Gated, Gated, Gated, Gated]
    );
    assert_eq!((first.totals[&Gated], first.totals[&Crashed], first.changes), (4, 0, None));

    emptied.store(true, Ordering::Relaxed);
    desk.write(".journey-audit.json", config("GATED").to_string());
    let printed = desk.tester(&["journey-audit"]).expect(1).stdout;
    assert!(
        printed.contains("Billing was OK and is now EMPTY for member")
            && printed.contains("Team is OK for member, and must be GATED"),
        "{printed}"
    );

    std::fs::rename(
        desk.path("journey-audit-results/roles/report.html"),
        desk.path("journey-audit-results/roles/index.html"),
    )
    .unwrap();
    let audit = desk
        .run("journey-audit-results/roles", &["--skip", "performance", "--viewport", "1280x800", "--device", "mobile"]);
    assert_eq!(audit.findings.iter().map(|finding| &finding.message).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn markers_decide_only_where_the_page_speaks_for_itself() {
    let prose = "Our pipeline is described here at some length, so that it is an article and not a message. ".repeat(3);
    let site = Server::of([
        ("/", page("Home", "")),
        ("/alert", page("Sync", &format!("<p role=alert>Sync went sideways</p><p>{prose}"))),
        ("/bare", page("Hook up your bank", "")),
        ("/short", page("Inbox", "<p>All quiet: zero sideways jobs")),
        ("/row", page("Jobs", "<table><tr><td>1<td>sideways<tr><td>2<td>fine</table>")),
        ("/prose", page("Guide", &format!("<p>{prose} It can go sideways."))),
        ("/gone", page("Hook up your bank", "").status(404)),
    ]);
    let config = json!({ "name": "m", "baseUrl": site.origin, "navLinks": nav_links(&["/alert", "/bare", "/short", "/row", "/prose", "/gone"]),
        "errorMarkers": "SIDEWAYS", "onboardingMarkers": "hook(?= up)", "emptyStateMarkers": "all quiet" });
    let desk = Desk::new();
    let report = walk(&desk, config, 1);
    assert_eq!(
        report.findings.iter().map(|finding| finding.status).collect::<Vec<_>>(),
        [HasErrors, Gated, Empty, Ok, Ok, HasErrors]
    );
    assert!(report.findings[3].notes[0].contains("errorMarkers"));
    desk.tester(&["journey-audit", "--fail-on-status", "crashed"]).expect(0);
}

#[test]
fn configs_are_read_as_people_save_them() {
    let site = Server::start(|request| if request.path.starts_with("/app/") { page("Page", "") } else { not_found() });
    let desk = Desk::new();
    for base in ["/app", "/app/"] {
        let written = format!(
            "\u{feff}{{\r\n// Ours\r\n\"name\": \"a\", \"_note\": 1, \"baseUrl\": \"{}\",\r\n\"veiwport\": 1, \"navLinks\": [{{ \"href\": \"/x\" }},],}}",
            site.url(base)
        );
        let ended = desk.write("a.json", written).tester(&["journey-audit", "--config", "a.json", "--json"]).expect(0);
        assert!(
            ended.stderr.contains("a.json line 4: unknown key `veiwport`. Did you mean `viewport`?"),
            "{}",
            ended.stderr
        );
        assert_eq!(path_of(&ended.json::<JourneyReport>().findings[0].url), "/app/x");
    }
    for (rest, parts) in [
        (r#""errorMarkers": "(oops""#, ["line 2", "not a valid pattern"]),
        (r#""login": {}, "credentials": { "emailEnv": "NOT_SET" }"#, ["line 2", "NOT_SET is not set"]),
        (r#""navLinks": [{ "href": "/", "expect": "FINE" }]"#, ["line 2", "not a status"]),
        (r#""navLinks": [{ "href": "/", "expect": { "boss": "OK" } }]"#, ["line 2", "no role `boss`"]),
    ] {
        desk.write("a.json", format!("{{ \"name\": \"a\", \"baseUrl\": \"{}\",\n{rest} }}", site.origin));
        desk.tester(&["journey-audit", "--config", "a.json"]).refuses(&parts);
    }
    desk.tester(&["journey-audit"]).refuses(&["--init", "gitea"]);
}

#[test]
fn init_writes_a_config_that_walks_and_comes_before_a_shipped_one() {
    let menu = "<a href=/>Home</a> <a href=/orders>Orders</a> <a href=/team>Team</a> <a href=/orders/1/delete>x</a>";
    let site = app(99, move |request, _| inside(&request.path, menu, "<a href=/deep>Deep</a>"));
    let desk = Desk::new();
    let init = [&["journey-audit", "--init", &site.origin], &AS_ANN[..]].concat();
    desk.tester(&init).expect(0);
    assert!(!desk.read(".journey-audit.json").contains("w&rd"));
    desk.tester(&init).refuses(&["exists"]);

    let report: JourneyReport = desk
        .tester(&["journey-audit", "--project", "gitea", "--email", "ann", "--password", PASSWORD, "--json"])
        .expect(0)
        .json();
    assert_eq!(report.findings.iter().map(|finding| &*finding.href).collect::<Vec<_>>(), ["/", "/orders", "/team"]);
    assert_eq!(site.hits("/logout"), 0);
}

#[test]
fn init_keeps_one_of_the_menu_links_that_differ_only_in_a_long_query() {
    let menu = links(["/orders", "/team", "/?id=a&do=media&ns=x", "/?id=a&do=media&ns=y"]);
    let site = app(99, move |request, _| inside(&request.path, &menu, ""));
    let desk = Desk::new();
    desk.tester(&[&["journey-audit", "--init", &site.origin], &AS_ANN[..]].concat()).expect(0);
    assert_eq!(desk.read(".journey-audit.json").matches(r#""href": "/?id=a&do=media"#).count(), 1);
}
