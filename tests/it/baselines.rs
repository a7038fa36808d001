use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value;
use sitetester::model::VisualResult::{Changed, Incomparable, New, Same, Unstable};
use sitetester::model::{FindingState, Results, Severity, VisualResult};

use crate::harness::*;
use crate::server::*;

const VISUAL: [&str; 2] = ["--only", "visual"];

/// A site whose pages a test changes between runs.
struct Editable {
    server: Server,
    replies: Arc<Mutex<HashMap<String, Reply>>>,
}

impl Editable {
    fn new() -> Self {
        let replies = Arc::<Mutex<HashMap<String, Reply>>>::default();
        let served = replies.clone();
        let server =
            Server::start(move |request| served.lock().unwrap().get(&request.path).cloned().unwrap_or_else(not_found));
        Self { server, replies }
    }

    fn set(&self, path: &str, reply: Reply) -> &Self {
        self.replies.lock().unwrap().insert(path.into(), reply);
        self
    }

    fn look(&self, desk: &Desk, args: &[&str]) -> Results {
        desk.run(&self.server.origin, &[&VISUAL, args].concat())
    }
}

fn verdicts(results: &Results) -> Vec<VisualResult> {
    results.pages.iter().flat_map(|page| &page.visual).map(|visual| visual.result).collect()
}

fn gaps_with(results: &Results, words: &str) -> Vec<usize> {
    results.not_covered.iter().filter(|gap| gap.what.contains(words)).map(|gap| gap.urls.len()).collect()
}

fn approve(desk: &Desk, names: &[&str]) -> String {
    desk.tester(&[&["baseline", "approve"], names].concat()).expect(0).stdout
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .flat_map(
            |path| if path.is_dir() { files_in(&path) } else { [(path.clone(), std::fs::read(path).unwrap())].into() },
        )
        .collect()
}

fn stored(desk: &Desk, extension: &str) -> Vec<PathBuf> {
    files_in(&desk.path("baselines"))
        .into_keys()
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect()
}

#[test]
fn time_passing_is_no_visual_change_but_another_number_is() {
    let feed = |age: &str, short: &str, open: u8| {
        let shadow = format!("<x-time datetime=2020><template shadowrootmode=open>{short}</template></x-time>");
        page(
            "Feed",
            &format!("<p>Changed {age} ago by Ann<p>Added <a href=#>{age}</a> ago<p>{shadow} ok<p>{open} days left"),
        )
    };
    let (desk, site) = (Desk::new(), Editable::new());
    assert_eq!(verdicts(&site.set("/", feed("3 minutes", "now", 2)).look(&desk, &[])), [New]);
    assert_eq!(verdicts(&site.set("/", feed("about 14 hours", "2 days ago", 2)).look(&desk, &[])), [Same]);
    assert_eq!(verdicts(&site.set("/", feed("3 minutes", "now", 7)).look(&desk, &[])), [Changed]);
}

#[test]
fn one_buttons_shade_on_a_long_page_fails_runs_until_it_is_approved() {
    let long = |colour| {
        let button = format!("<button id=buy style='border: 0; color: #fff; background: {colour}'>Buy</button>");
        page("Long", &format!("<p style='height: 9000px'>Tea</p>{button}<p style='height: 900px'>End</p>"))
    };
    let (desk, site, elsewhere) = (Desk::new(), Editable::new(), Editable::new());
    assert_eq!(verdicts(&site.set("/", long("#2563eb")).look(&desk, &[])), [New]);
    let recorded = files_in(&desk.path("baselines/127.0.0.1/anonymous/1280x800-full"));
    assert_eq!(recorded.len(), 2);

    let visits = site.server.hits("/");
    assert_eq!(verdicts(&elsewhere.set("/", long("#2563eb")).look(&desk, &[])), [Same]);
    assert_eq!(elsewhere.server.hits("/"), visits, "a match is not captured again");

    let results = site.set("/", long("#1d4ed8")).look(&desk, &[]);
    let (finding, visual) = (results.finding("visual-change"), results.pages[0].visual.as_ref().unwrap());
    assert_eq!((finding.severity, finding.evidence[0].selector.as_deref()), (Severity::Serious, Some("#buy")));
    assert!(results.failed() && results.summary.visual_regressions == 1 && (100..1000).contains(&visual.diff_pixels));
    assert!(
        [&visual.diff, &visual.baseline].iter().all(|file| desk.of_run(&results, file.as_ref().unwrap()).is_file())
    );
    assert_eq!(files_in(&desk.path("baselines")), recorded);

    assert!(approve(&desk, &[]).contains("changed"));
    assert_eq!(verdicts(&site.look(&desk, &[])), [Same]);
}

#[test]
fn a_header_that_pushes_every_page_down_is_one_finding() {
    let (desk, site) = (Desk::new(), Editable::new());
    let publish = |header: &str, note: &str| {
        for (path, note) in [("/", "Home"), ("/a", "First"), ("/A", "Second"), ("/a?page=2", note)] {
            let text: String = (0..40).map(|line| format!("<p>Line {line} of {path}</p>")).collect();
            let main = format!("<main>{}{text}<p id=note>{note}</p></main>", links(["/a", "/A", "/a?page=2"]));
            site.set(path, framed(path, &format!("<header style='background: #cde'>{header}</header>{main}")));
        }
    };
    publish("Shop", "Old");
    site.look(&desk, &[]);
    let names: std::collections::HashSet<_> =
        stored(&desk, "png").iter().map(|path| path.to_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), 4);

    publish("Shop<br>Sale today", "Brand new");
    let results = site.look(&desk, &[]);
    let found: Vec<_> =
        results.findings.iter().map(|f| (f.pages.len(), f.evidence[0].selector.as_deref().unwrap())).collect();
    assert_eq!(found, [(4, "body > header"), (1, "#note")]);
    assert!(results.findings[0].evidence[0].detail.contains("and is now 1280x"));

    desk.tester(&["baseline", "approve", "/a", "/typo"]).refuses(&["/typo", "baseline list"]);
    approve(&desk, &["/A", &results.findings[1].id]);
    let listed: Value = desk.tester(&["baseline", "list", "--json"]).expect(0).json();
    let pending: Vec<_> = listed["pending"].as_array().unwrap().iter().map(|item| &item["name"]).collect();
    assert_eq!(pending, ["/", "/a"]);
    assert_eq!(verdicts(&site.look(&desk, &[])), [Changed, Changed, Same, Same]);

    site.look(&desk, &["--max-pages", "1"]);
    approve(&desk, &[]);
    assert_eq!(stored(&desk, "png").len(), 4);
}

#[test]
fn content_that_never_holds_still_is_named_for_masking_and_hides_no_change() {
    let (visits, heading) = (AtomicUsize::new(0), Arc::new(Mutex::new("Before")));
    let title = heading.clone();
    let site = Server::start(move |_| {
        let ticket = "#".repeat(1 + visits.fetch_add(1, Ordering::Relaxed));
        page(&title.lock().unwrap(), &format!("<p style='height: 99px'>Queue</p><p id=ticket>{ticket}</p>"))
    });
    let desk = Desk::new();
    let look = || desk.run(&site.origin, &VISUAL);
    let [_, results] = [look(), look()];
    assert_eq!((verdicts(&results), results.failed(), results.summary.visual_regressions), (vec![Unstable], false, 0));
    assert!(results.finding("visual-unstable").evidence[0].detail.contains(r##""masks": ["#ticket"]"##));
    assert!(approve(&desk, &[]).contains("Left out"));

    *heading.lock().unwrap() = "After";
    assert!(look().finding("visual-change").message.contains("<h1> “After”"));

    desk.write("tester.json", r##"{ "masks": ["#ticket"] }"##);
    look();
    approve(&desk, &[]);
    assert_eq!(verdicts(&look()), [Same]);
    desk.write("tester.json", r#"{ "masks": ["p[["] }"#).tester(&["run", &site.origin]).refuses(&["masks", "p[["]);
}

#[test]
fn a_clock_on_every_page_is_caught_once_and_hides_no_change() {
    let (ticks, is_edited) = (AtomicUsize::new(100), Arc::new(AtomicUsize::new(0)));
    let edits = is_edited.clone();
    let site = Server::start(move |request| {
        let word = if request.path == "/9" && edits.load(Ordering::Relaxed) > 0 { "After" } else { "Before" };
        let clock =
            format!("<footer><b id=took>{} visits</b></footer>", ticks.fetch_add(111, Ordering::Relaxed) % 899 + 100);
        framed("Shop", &format!("<main><h1>{word}</h1></main>{clock}"))
    });
    let desk = Desk::new();
    desk.write("urls.txt", (1..=9).map(|page| format!("/{page}\n")).collect::<String>());
    let look = || desk.run(&site.origin, &["--only", "visual", "--urls", "urls.txt", "--concurrency", "2"]);
    look();
    is_edited.store(1, Ordering::Relaxed);
    let results = look();
    assert_eq!(verdicts(&results), [[Unstable; 8].as_slice(), &[Changed]].concat());
    assert_eq!((site.hits("/8"), gaps_with(&results, "visited again")), (2, vec![]));
}

#[test]
fn a_bad_moment_is_neither_a_baseline_nor_a_regression() {
    let failures = Arc::new(AtomicUsize::new(usize::MAX));
    let left = failures.clone();
    let site = Server::start(move |request| match &*request.path {
        "/" => page("Home", &format!("<link rel=stylesheet href=/site.css>{}", links(["/down"]))),
        "/site.css" if left.try_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1)).is_err() => {
            file("text/css", "body { background: #fed }")
        }
        _ => page("Down", "").status(503),
    });
    let desk = Desk::new();
    let results = desk.run(&site.origin, &VISUAL);
    assert_eq!((gaps_with(&results, "got no baseline"), &results.page("/down").visual), (vec![1], &None));
    assert!(approve(&desk, &[]).contains("/site.css answered 503") && stored(&desk, "png").is_empty());

    for (bad_replies, verdict) in [(0, New), (1, Same)] {
        failures.store(bad_replies, Ordering::Relaxed);
        let results = desk.run(&site.origin, &VISUAL);
        assert_eq!(verdicts(&results), [verdict]);
        assert_eq!(results.pages[0].notes.iter().filter(|note| note.contains("another visit")).count(), bad_replies);
    }
}

#[test]
fn ci_records_nothing_and_says_so() {
    let (desk, site) = (Desk::new(), Server::of([("/", page("Home", ""))]));
    let mut run = desk.command(&["run", &site.origin, "--json", "--only", "visual", "--baselines", "kept"]);
    let results: Results = Ended::from(run.env("CI", "true").output().unwrap()).expect(0).json();
    assert_eq!((verdicts(&results), gaps_with(&results, "not checked")), (vec![New], vec![1]));
    assert!(!desk.path("kept").exists());
    approve(&desk, &["--baselines", "kept"]);
    let results: Results = Ended::from(run.output().unwrap()).expect(0).json();
    assert!(verdicts(&results) == [Same] && !desk.path("baselines").exists());
}

#[test]
fn another_browser_is_explained_once_and_damage_is_an_error() {
    let (desk, site) = (Desk::new(), Editable::new());
    let publish = |text: &str| site.set("/", page(text, &links(["/a", "/b"]))).set("/a", page(text, "<p>A</p>"));
    let browser = publish("One").set("/b", page("B", "")).look(&desk, &[]).versions.browser;
    let labels = stored(&desk, "json");
    let edit_labels = |old: &str, new: &str| {
        labels.iter().for_each(|label| std::fs::write(label, desk.read(label).replace(old, new)).unwrap());
    };
    edit_labels(&browser, "Chrome/99");
    let results = publish("Two").look(&desk, &[]);
    assert_eq!(
        (verdicts(&results), gaps_with(&results, "Chrome/99")),
        (vec![Incomparable, Incomparable, Same], vec![2])
    );
    assert!(results.findings.is_empty());

    let run = || desk.tester(&["run", &site.server.origin, "--only", "visual"]).expect(2).stdout;
    std::fs::write(&stored(&desk, "png")[0], "version https://git-lfs").unwrap();
    assert!(run().contains("is damaged"));
    approve(&desk, &["--run", &results.id]);
    edit_labels(r#""formatVersion": 1"#, r#""formatVersion": 99"#);
    assert!(run().contains("Upgrade tester"));
}

#[test]
fn findings_are_known_by_approval_and_fixed_only_when_rechecked() {
    let (desk, site) = (Desk::new(), Editable::new());
    let run = |args: &[&str]| desk.run(&site.server.origin, &[&QUICK, args].concat());
    let throwing = |text: &str| page("A", &format!("<p>Text</p><script>throw new Error('{text}')</script>"));
    site.set("/", page("Home", &links(["/a", "/gone"]))).set("/a", throwing("Old"));
    let both = ["--viewport", "1280x800", "--viewport", "600x800"];
    let [_, first] = [run(&[]), run(&both)];
    assert!(first.failed() && first.findings.iter().all(|finding| finding.state == FindingState::New));
    let [exception, link] = ["uncaught-exception", "broken-link"].map(|rule| first.finding(rule).id.clone());

    approve(&desk, &[&exception]);
    let results = run(&both);
    assert!(results.failed() && results.finding("uncaught-exception").state == FindingState::Known);
    assert_eq!(results.findings.last().unwrap().id, exception);
    approve(&desk, &[]);
    assert!(!run(&[]).failed());
    assert_eq!(run(&["--exclude", "/gone"]).summary.fixed, [""; 0]);

    site.set("/a", page("A", "").status(500));
    assert!(!run(&both).summary.fixed.contains(&exception));
    site.set("/a", throwing("Other")).set("/gone", page("Back", ""));
    for partial in [&[&both[..], &["--exclude", "/a"]].concat(), &[&both[..], &["--only", "auth"]].concat(), &vec![]] {
        assert!(!run(partial).summary.fixed.contains(&exception), "{partial:?}");
    }
    let results = run(&both);
    assert!(results.failed() && results.summary.fixed == [link, exception.clone()], "{:?}", results.summary.fixed);
    approve(&desk, &[]);
    assert!(!desk.tester(&["baseline", "list"]).expect(0).stdout.contains(&exception));
}

#[test]
fn a_users_baselines_are_apart_out_of_git_and_free_of_secrets() {
    const PASSWORD: &str = "Sesame-4711";
    let site = Server::start(|request| match (&*request.method, request.header("cookie").contains("sid=")) {
        ("POST", _) => redirect(303, "/").header("Set-Cookie", "sid=k3y0fthe5ession"),
        (_, true) => page("Account", &format!("<a href=/logout>Sign out</a>{}", links([format!("/files/{PASSWORD}")]))),
        _ => page(
            "Sign in",
            "<form method=post><input name=username><input type=password name=password><button>Sign in</button></form>",
        ),
    });
    let desk = Desk::new();
    desk.write("tester.json", r#"{ "name": "shop" }"#).run(&site.origin, &VISUAL);
    let results = desk.run(&site.origin, &["--skip", "accessibility,performance", "-u", "ann", "-p", PASSWORD]);
    assert_eq!(verdicts(&results), [New, New]);
    approve(&desk, &[]);
    assert_eq!(desk.read("baselines/shop/user-ann/.gitignore"), "*\n");
    assert!(
        desk.path("baselines/shop/anonymous").is_dir() && !desk.path("baselines/shop/anonymous/.gitignore").exists()
    );
    for (path, contents) in files_in(&desk.path("baselines")) {
        let text = format!("{} {}", path.display(), String::from_utf8_lossy(&contents));
        assert!(!text.to_lowercase().contains("sesame"), "{path:?}");
    }
}

#[test]
fn runs_at_the_same_time_leave_whole_baselines_of_a_folder() {
    let desk = Desk::new();
    desk.write("dist/index.html", "<!doctype html><title>Home</title><h1>Home</h1><p>Some text</p>");
    let runs = ["dist", "./dist/"].map(|folder| desk.command(&["run", folder, "--only", "visual"]).spawn().unwrap());
    for run in runs {
        Ended::from(run.wait_with_output().unwrap()).expect(0);
    }
    assert_eq!((files_in(&desk.path("baselines")).len(), desk.path("baselines/folder-dist").is_dir()), (2, true));
    assert_eq!(verdicts(&desk.run("dist", &VISUAL)), [Same]);
    assert_eq!(verdicts(&desk.run("dist", &["--only", "visual", "--screenshots", "viewport"])), [New]);
}
