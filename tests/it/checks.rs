use sitetester::model::{Conditions, PageStatus::*, Severity};

use crate::harness::*;
use crate::server::*;

#[test]
fn responses_and_redirects_decide_a_status() {
    let form = "<form><input aria-label=User><input aria-label=Password type=password><button>Sign in</button></form>";
    let paths = ["/down", "/bare", "/forbidden", "/gone", "/loop", "/script-loop", "/private", "/login"];
    let site = Server::of([
        ("/", page("Home", &links(paths))),
        ("/down", page("Fine, really", "").status(503)),
        ("/bare", html("").status(500)),
        ("/forbidden", html("").status(403)),
        ("/loop", redirect(302, "/loop")),
        ("/script-loop", page("Again", "<script>location.reload()</script>")),
        ("/private", redirect(302, "/login?next=/private")),
        ("/login?next=/private", page("Sign in", form)),
        ("/login", page("Sign in", form)),
    ]);
    let results = quick_run(&site.origin, &[]);
    let statuses = [Crashed, Crashed, Gated, HasErrors, Crashed, Crashed, Gated, Ok];
    results.assert_statuses(&paths.into_iter().zip(statuses).collect::<Vec<_>>());
    assert!(
        results.page("/loop").reasons[0].contains("loop") && results.page("/script-loop").reasons[0].contains("loop")
    );
    let traits = |path| (results.site_map.page(path).is_login_page, results.site_map.page(path).requires_auth);
    assert_eq!(["/", "/login", "/login?next=/private"].map(traits), [(false, false), (true, false), (true, true)]);
    assert_eq!(results.with_rule("page-crashed").len(), 4);
}

#[test]
fn broken_links_and_anchors_name_the_pages_that_have_them() {
    let other = Server::of([]);
    let site = Server::of([
        ("/", page("Home", &links(["/gone", "/a", "/a#here", "/a#nowhere", "#lost", "/a#tab", &other.url("/x")]))),
        (
            "/a",
            page(
                "A",
                &(links(["/gone", "/far-gone", "/far#lost", "/far#made"])
                    + "<p id=here><script>if (location.hash == '#tab') here.textContent = 'Tab'</script>"),
            ),
        ),
        ("/far", page("Far", "<p><script>document.querySelector('p').id = 'made'</script>")),
    ]);
    let results = quick_run(&site.origin, &["--max-pages", "3", "--check-external"]);
    let found = |rule| {
        let mut found: Vec<_> = results
            .with_rule(rule)
            .iter()
            .map(|f| (f.message.clone(), paths_of(&f.pages).join(" "), f.severity))
            .collect();
        found.sort();
        found
    };
    let expected = [
        ("Broken link to /far-gone (HTTP 404)".into(), "/a".into(), Severity::Serious),
        ("Broken link to /gone (HTTP 404)".into(), "/ /a".into(), Severity::Serious),
        (format!("Broken link to {} (HTTP 404)", other.url("/x")), "/".into(), Severity::Moderate),
    ];
    assert_eq!(found("broken-link"), expected);
    assert_eq!(results.summary.broken_links.len(), 3);
    let anchors: Vec<_> = found("broken-anchor")
        .into_iter()
        .map(|(message, ..)| message.rsplit(' ').next().unwrap().to_owned())
        .collect();
    assert_eq!(anchors, ["#lost", "/a#nowhere", "/far#lost"]);
}

#[test]
fn another_partys_faults_are_kept_apart() {
    let other = Server::of([("/ad.js", file("text/javascript", "throw new Error('their bug')"))]);
    let body = format!(
        "<script src={0}/ad.js></script><script src={0}/gone.js></script><img alt=Ad src={0}/gone.png>",
        other.origin
    );
    let results = quick_run(&Server::of([("/", page("Home", &body))]).origin, &[]);
    results.assert_statuses(&[("/", Ok)]);
    for rule in ["uncaught-exception", "request-failed", "broken-image"] {
        assert_eq!((results.finding(rule).third_party, results.finding(rule).severity), (true, Severity::Moderate));
    }
}

#[test]
fn asking_whether_anyone_is_signed_in_or_giving_up_is_no_error() {
    let script = "<p>Welcome<script>fetch('/me'); const stop = new AbortController();\
        fetch('/slow', stop).catch(() => {}); stop.abort(); const late = Promise.reject(1); setTimeout(() => late.catch(() => {}), 50)</script>";
    let results = quick_run(&Server::of([("/", page("Home", script)), ("/me", html("").status(401))]).origin, &[]);
    results.assert_statuses(&[("/", Ok)]);
    assert_eq!(results.finding("request-refused").severity, Severity::Minor);
}

#[test]
fn an_image_that_is_really_a_page_is_broken() {
    let results = quick_run(&Server::start(|_| page("Home", "<img id=logo alt=Logo src=/logo.png>")).origin, &[]);
    let evidence = &results.finding("broken-image").evidence[0];
    assert!(evidence.selector.as_deref() == Some("#logo") && evidence.rect.is_some());
}

#[test]
fn a_logged_object_is_known_by_its_message() {
    let script = "<script>console.error({ status: 502, message: 'No stock', bearer: 'abc' })</script>";
    let results = quick_run(&Server::of([("/", page("Home", script))]).origin, &[]);
    assert_eq!(results.finding("console-error").message, "Console error: Object status: 502, message: No stock");
}

#[test]
fn an_image_is_one_finding_whatever_clock_is_in_its_address() {
    let images = "<img alt=a src=/dot?1700000001><img alt=b src=/dot?1700000002><img alt=c src=/dot?id=3>";
    let results = quick_run(&Server::of([("/", page("Home", images))]).origin, &[]);
    assert_eq!(results.findings.iter().filter(|finding| finding.rule == "broken-image").count(), 2);
}

#[test]
fn every_page_is_checked_in_every_viewport() {
    let wide = "<div style='overflow: auto'><p style='width: 3000px'>Scrolls by itself</div><div class=wide style='width: 600px'>Wide</div>";
    let results = quick_run(
        &Server::of([("/", page("Home", wide))]).origin,
        &["--viewport", "1000x700", "--device", "iphone se"],
    );
    assert_eq!(results.pages.iter().map(|page| &*page.viewport).collect::<Vec<_>>(), ["1000x700", "iPhone SE"]);
    let finding = results.finding("horizontal-overflow");
    assert!(
        finding.message.contains("div.wide")
            && finding.evidence.iter().all(|evidence| evidence.viewport == "iPhone SE")
    );
}

#[test]
fn a_breach_is_a_finding_only_when_it_holds_alone() {
    let first_time = std::sync::atomic::AtomicBool::new(true);
    let site = Server::start(move |request| match &*request.path {
        "/" => page("Home", &links(["/slow", "/crowded", "/quick", "/blank"])),
        "/slow" => page("Slow", "").after(2400),
        "/crowded" if first_time.swap(false, std::sync::atomic::Ordering::Relaxed) => page("Crowded", "").after(2000),
        "/blank" => html(""),
        _ => page("Quick", ""),
    });
    let desk = Desk::new();
    desk.write("tester.json", r#"{ "budgets": { "ttfb": 1800, "fcp": 1e6, "lcp": 1e6, "tti": 1e6, "tbt": 1e6 } }"#);
    let results = desk.run(&site.origin, &["--only", "performance", "--screenshots", "off"]);
    assert_eq!(paths_of(&results.finding("performance-budget").pages), ["/slow"]);
    let vitals = |path| results.page(path).vitals.clone().unwrap();
    let conditions = ["/", "/slow", "/crowded", "/quick"].map(|path| vitals(path).conditions);
    assert_eq!(
        conditions,
        [Conditions::ColdAlone, Conditions::ColdAlone, Conditions::ColdAlone, Conditions::WarmConcurrent]
    );
    assert!(vitals("/slow").lcp >= Some(2400.0) && vitals("/slow").cls == Some(0.0));
    assert_eq!((vitals("/blank").fcp, vitals("/blank").lcp, vitals("/blank").tbt), (None, None, None));
}

#[test]
fn blocking_time_and_layout_shift_are_observed() {
    let janky = "<p style='height: 500px; background: #eee'>Text<script>new PerformanceObserver(() => setTimeout(() => {\
        for (const end = Date.now() + 400; Date.now() < end;);\
        document.querySelector('h1').style.height = '400px' }, 100)).observe({ type: 'largest-contentful-paint', buffered: true })</script>";
    let results =
        run(&Server::of([("/", page("Janky", janky))]).origin, &["--only", "performance", "--screenshots", "off"]);
    let vitals = results.pages[0].vitals.as_ref().unwrap();
    assert!(vitals.tbt >= Some(340.0) && vitals.cls > Some(0.1) && vitals.tti > vitals.fcp, "{vitals:?}");
}
