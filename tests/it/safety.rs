use sitetester::model::{PageStatus, Severity, SkipReason};

use crate::harness::*;
use crate::server::*;

#[test]
fn nothing_that_signs_out_or_changes_data_is_requested() {
    let home = "<a href=/logout>Bye</a> <a href='/?action=signout'>Leave</a> <a href=/s/9><img alt=''></a> <a href=/s/9>Sign out</a>\
        <a href=/items/1/delete>Delete</a> <a href='/x?_wpnonce=1a2b'>Go</a> <a href=/items/2 data-method=delete>x</a> <a href=/items/3 data-remote=true>y</a>\
        <a href=/detour>Detour</a> <a href=/scripted>Scripted</a> <form method=post action=/save><button>Save</button></form>";
    let site = Server::of([
        ("/", page("Home", home)),
        ("/detour", redirect(302, "/logout")),
        ("/scripted", page("Scripted", "<script>location = '/logout'</script>")),
    ]);
    let map = quick_run(&site.origin, &[]).site_map;
    let actions = [
        "/logout",
        "/?action=signout",
        "/s/9",
        "/items/1/delete",
        "/x?_wpnonce=1a2b",
        "/items/2",
        "/items/3",
        "/detour",
        "/scripted",
    ];
    assert_eq!(map.skipped_for(SkipReason::Destructive), actions);
    discover(&site.origin, &["--no-browser"]);
    quick_run(&site.origin, &["--max-pages", "1"]);
    let harmless = ["/", "/robots.txt", "/detour", "/scripted", "/favicon.ico"];
    assert_eq!(site.requests().iter().map(|r| &*r.path).find(|path| !harmless.contains(path)), None);
}

#[test]
fn editors_that_lock_are_opened_only_with_leave_to_write_but_ordinary_forms_always() {
    let editors = ["/wiki?id=start&do=edit", "/post.php?post=1&action=edit", "/?task=article.edit&id=1"];
    let forms = ["/users/1/edit", "/users.php?action=edit&id=1"];
    let site = Server::start(move |request| match &*request.path {
        "/" => page("Home", &format!("<nav>{}</nav>", links(editors.iter().chain(&forms).chain(&["/write"])))),
        "/write" => redirect(302, "/new?do=edit"),
        path => page(path, "<form method=post><input aria-label=Text name=text><button>Save</button></form>"),
    });
    let map = Desk::new().exercise(&site.origin, &QUICK).site_map;
    assert_eq!(map.paths()[1..], forms);
    assert_eq!(map.skipped_for(SkipReason::Editor), [&editors[..], &["/write"]].concat());
    assert!(editors.iter().chain(&["/new?do=edit"]).all(|editor| site.hits(editor) == 0));
    assert_eq!(quick_run(&site.origin, &["--allow-writes"]).site_map.paths()[1..4], editors);
}

#[test]
fn clicking_navigation_items_changes_nothing() {
    let nav = "<nav><button onclick=\"fetch('/write', { method: 'POST' }); fetch('/write'); navigator.sendBeacon('/write');\
        localStorage.setItem('touched', 1); document.cookie = 'touched=1'; onpagehide = () => navigator.sendBeacon('/write');\
        window.open('/write'); location = '/next'\">Publish all of our things right now</button></nav>";
    let next = "<script>document.title = 'Stored ' + localStorage.length + document.cookie</script>";
    let site = Server::of([("/", page("Home", nav)), ("/next", page("Next", next))]);
    let nav_to_next = discover(&site.origin, &["--exclude", "/write"]);
    assert_eq!(nav_to_next.skipped_for(SkipReason::Excluded), ["/write"]);
    assert_eq!(site.hits("/write"), 0);

    let site =
        Server::of([("/", page("Home", &nav.replace("window.open('/write');", ""))), ("/next", page("Next", next))]);
    assert_eq!(discover(&site.origin, &[]).page("/next").title, "Stored 0");
    assert_eq!(site.hits("/write"), 0);
}

#[test]
fn a_clicked_page_sends_nothing_as_its_tab_closes() {
    let nav = "<nav><button onclick=\"onpagehide = () => { navigator.sendBeacon('/write'); fetch('/write', { keepalive: true }) };\
        document.onvisibilitychange = () => { new Image().src = '/write' }\">Publish all of our things right now</button></nav>";
    let site = Server::of([("/", page("Home", nav))]);
    // A breach has the page timed again alone, for which idle tabs are closed while the browser runs on.
    let desk = Desk::new();
    desk.write("tester.json", r#"{ "budgets": { "requests": 0 } }"#)
        .run(&site.origin, &["--only", "performance", "--screenshots", "off"]);
    assert_eq!(site.hits("/write"), 0);
}

#[test]
fn credentials_and_headers_go_only_to_the_audited_origin() {
    let other = Server::start(|request| match &*request.path {
        "/data" => file("application/json", "{}").header("Access-Control-Allow-Origin", "*"),
        _ => picture("red"),
    });
    let elsewhere = other.origin.clone();
    let site = Server::start(move |request| match &*request.path {
        _ if request.header("authorization") != "Basic YW5uOnBhOnNz" || request.header("x-team") != "qa" => {
            page("Who?", "").status(401).header("WWW-Authenticate", "Basic realm=x")
        }
        "/moved.svg" => redirect(302, &format!("{elsewhere}/moved.svg")),
        _ => page(
            "Home",
            &format!(
                "<img alt=a src={elsewhere}/a.svg><img alt=b src=/moved.svg><script>fetch('{elsewhere}/data')</script>"
            ),
        ),
    });
    let results = quick_run(&site.origin.replace("://", "://ann:pa%3Ass@"), &["--header", "X-Team: qa"]);
    results.assert_statuses(&[("/", PageStatus::Ok)]);
    assert!(results.findings.iter().all(|finding| finding.rule == "security-header"));
    assert!(!serde_json::to_string(&results).unwrap().contains("ann:"));
    assert_eq!(other.requests().len(), 3);
    assert!(
        other
            .requests()
            .iter()
            .all(|r| r.method == "GET" && r.header("authorization").is_empty() && r.header("x-team").is_empty())
    );

    quick_run(&site.origin, &[]).assert_statuses(&[("/", PageStatus::Gated)]);
}

#[test]
fn what_we_block_never_leaves_and_is_not_blamed_on_the_site() {
    let other = Server::start(|_| file("text/javascript", "var library = () => {}"));
    let there = &other.origin;
    let body = format!(
        "<img alt=x src={there}/a.png><iframe title=x src={there}/frame></iframe><a href={there}/page>Out</a><a href=/own>Own</a>\
         <script src={there}/library.js></script><script>library()</script>\
         <script>fetch('{there}/data'); new WebSocket('{}'); new Worker('/worker.js'); open('{there}/popup')</script>",
        there.replace("http", "ws")
    );
    let site = Server::of([
        ("/", page("Home", &body)),
        ("/worker.js", file("text/javascript", format!("fetch('{there}/worker').catch(() => {{}})"))),
        (
            "/own",
            page("Own", &format!("<script src={there}/library.js></script><script>throw new Error('ours')</script>")),
        ),
    ]);
    let desk = Desk::new();
    let results =
        desk.write(".env", "TESTER_BLOCK_EXTERNAL=1").run(&site.origin, &[&QUICK[..], &["--check-external"]].concat());
    assert!(other.requests().is_empty(), "{:?}", other.requests());
    results.assert_statuses(&[("/", PageStatus::Ok), ("/own", PageStatus::HasErrors)]);
    let blamed: Vec<_> = results.findings.iter().filter(|f| f.rule != "security-header").map(|f| &*f.message).collect();
    assert_eq!(blamed, ["Uncaught Error: ours"]);
}

#[test]
fn a_bad_certificate_is_an_error_unless_allowed() {
    let plain = Server::start(|_| file("text/javascript", ""));
    // Loopback counts as secure, so the name has to be another. The browser refuses it without a request.
    let site = Server::start_tls(|_| page("Home", "<script src=http://insecure.invalid/a.js></script>"));
    Desk::new().tester(&["run", &site.origin]).refuses(&["certificate", "--insecure"]);
    let results = quick_run(&site.origin, &["--insecure", "--block-external"]);
    assert_eq!(results.finding("mixed-content").severity, Severity::Moderate);
    assert!(results.findings.iter().any(|finding| finding.message.contains("Strict-Transport-Security")));
    Desk::new().tester(&["run", &plain.origin.replace("http", "https")]).refuses(&["cannot reach", "scheme"]);
}

#[test]
fn all_traffic_goes_through_the_proxy() {
    let proxy = Server::start(|request| match request.header("proxy-authorization") {
        "Basic YTpi" => page("Proxied", ""),
        _ => html("").status(407).header("Proxy-Authenticate", "Basic realm=x"),
    });
    let site = Server::start(|_| page("Direct", ""));
    for tier in [&[][..], &["--no-browser"]] {
        let map = discover(&site.origin, &[&["--proxy", &proxy.origin.replace("://", "://a:b@")], tier].concat());
        assert_eq!(map.pages[0].title, "Proxied");
    }
    assert!(site.requests().is_empty());
}
