//! Pages past the limits, disks that fill up, and runs that share a folder.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use sitetester::model::{JourneyReport, SkipReason, VisualResult};

use crate::harness::*;
use crate::server::*;

#[test]
fn a_page_past_a_limit_is_left_out_with_the_reason_and_the_crawl_goes_on() {
    let nest =
        "let at = document.querySelector('[hidden]'); for (let n = 0; n < 1600; n++) at = at.appendChild(new Image())";
    let site = Server::of([
        ("/", page("Home", &links(["/long", "/deep", "/fine"]))),
        ("/long", page("Long", &format!("<!--{}-->", "x".repeat(51 << 20)))),
        // A browser's parser would flatten the one, and without a browser the other does not run.
        ("/deep", page("Deep", &format!("<p hidden></p><script>{nest}</script>{}", "<span>".repeat(1600)))),
        ("/fine", page("Fine", "")),
    ]);
    for args in [&["--no-browser", "--page-timeout", "90000"][..], &["--page-timeout", "90000"]] {
        let map = discover(&site.origin, args);
        assert_eq!((map.paths(), map.skipped_for(SkipReason::TooLarge)), (vec!["/", "/fine"], vec!["/long", "/deep"]));
        let details: Vec<_> = map.skipped.iter().flat_map(|skipped| skipped.detail.as_deref()).collect();
        assert_eq!(details, ["it is larger than 50 MB", "its elements are nested more than 1500 deep"]);
    }
}

#[test]
fn a_page_that_outgrows_the_limits_is_left_before_it_has_ended() {
    let growing = page("Growing", &format!("<div hidden>{}", "<br>".repeat(310_000))).endless();
    let site = Server::of([("/", page("Home", &links(["/growing"]))), ("/growing", growing)]);
    let map = discover(&site.origin, &["--page-timeout", "90000"]);
    assert_eq!(map.skipped[0].detail.as_deref(), Some("it has more than 300000 elements"));
}

#[test]
fn a_page_that_stalls_with_the_browser_to_itself_is_not_tried_again() {
    let site =
        Server::of([("/", page("Home", &links(["/loop"]))), ("/loop", page("Loop", "<script>for (;;);</script>"))]);
    let results = quick_run(&site.origin, &["--page-timeout", "5000"]);
    assert!(results.page("/loop").reasons[0].contains("stopped responding"));
    assert_eq!(site.hits("/loop"), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_page_cannot_take_all_the_memory() {
    // It is never filled, so the test itself takes none.
    let take = "const kept = []; try { while (kept.length < 24) kept.push(new ArrayBuffer(1 << 28)) } catch {}";
    let site = Server::of([("/", page("Home", &format!("<script>{take} document.title = kept.length / 4</script>")))]);
    let gigabytes: f32 = discover(&site.origin, &[]).pages[0].title.parse().unwrap();
    assert!((2.0..4.0).contains(&gigabytes), "{gigabytes}");
}

fn shown_files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    let paths = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')).map(|entry| entry.path());
    paths
        .flat_map(|path| {
            if path.is_dir() { shown_files(&path) } else { [(path.clone(), std::fs::read(path).unwrap())].into() }
        })
        .collect()
}

/// A limit on the size of files stops a write half-way: with a signal that kills, or else with an error.
#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_the_old_files_whole() {
    static EDITION: AtomicUsize = AtomicUsize::new(1);
    let (desk, site) = (Desk::new(), Server::start(|_| page(&format!("Edition {EDITION:?}"), "")));
    desk.run(&site.origin, &["--only", "visual"]);
    let label =
        shown_files(&desk.path("baselines")).into_keys().find(|file| file.extension().unwrap() == "json").unwrap();
    std::fs::write(&label, desk.read(&label).replace(r#""platform": ""#, r#""platform": "old "#)).unwrap();
    EDITION.store(2, Ordering::Relaxed);
    let run = format!("reports/{}", desk.run(&site.origin, &["--only", "visual"]).id);

    let stored = || ["baselines", "reports"].map(|folder| shown_files(&desk.path(folder)));
    let before = stored();
    for args in [["baseline", "approve"], ["report", &run]] {
        let limited = |trap: &str| {
            let mut shell = Command::new("sh");
            shell.args([
                "-c",
                &format!("{trap} ulimit -c 0; ulimit -f 2; exec \"$@\""),
                "sh",
                env!("CARGO_BIN_EXE_tester"),
            ]);
            desk.prepare(shell).args(args).output().unwrap()
        };
        Ended::from(limited("trap '' XFSZ;")).refuses(&["cannot write", "free space"]);
        assert!(limited("").status.signal().is_some());
        assert!(stored() == before, "{args:?}");
    }
    desk.tester(&["baseline", "approve"]).expect(0);
    assert_eq!(
        desk.run(&site.origin, &["--only", "visual"]).pages[0].visual.as_ref().unwrap().result,
        VisualResult::Same
    );
}

#[test]
fn two_walks_of_one_journey_take_turns() {
    let (desk, site) = (Desk::new(), Server::start(|_| page("Page", "<p>Some words.")));
    let config = serde_json::json!({ "name": "App", "baseUrl": site.origin, "navLinks": [{ "href": "/a" }] });
    desk.write(".journey-audit.json", config.to_string()).write("journey-audit-results/app/.gitignore", "*\n");
    let walks = [(); 2].map(|()| desk.command(&["journey-audit", "--json"]).spawn().unwrap());
    let reports = walks.map(|walk| Ended::from(walk.wait_with_output().unwrap()).expect(0).json::<JourneyReport>());
    assert_eq!(reports.iter().filter(|report| report.changes.is_some()).count(), 1);

    let folder = std::fs::File::open(desk.path("journey-audit-results/app")).unwrap();
    folder.lock().unwrap();
    let asked = site.requests().len();
    desk.tester(&["journey-audit", "--timeout", "1500"]).refuses(&["before its first page"]);
    assert_eq!(site.requests().len(), asked);
}
