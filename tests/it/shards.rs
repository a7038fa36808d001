//! `run --shard`, and merging with `tester report`.

use std::collections::BTreeSet;

use sitetester::model::Results;
use sitetester::store;

use crate::harness::*;
use crate::server::*;

/// It has faults on one page, on several, and between pages.
fn site() -> Server {
    Server::start(|request| match &*request.path {
        "/" => page("Home", &links(["/a", "/b", "/c", "/d", "/e", "/gone", "/a#nowhere"])),
        "/a" | "/b" | "/c" => page("Twin", &format!("<p>This is {}.</p><button></button>", request.path)),
        "/d" => page("Broken", &format!("{}<script>missing()</script>", links(["/gone"]))),
        "/e" => page("Down", "").status(500),
        _ => not_found(),
    })
}

fn folder_of(results: &Results) -> String {
    format!("reports/{}", results.id)
}

fn merge(desk: &Desk, parts: &[&Results]) -> Ended {
    desk.command(&["report"]).args(parts.iter().map(|part| folder_of(part))).output().unwrap().into()
}

fn latest(desk: &Desk) -> Results {
    store::read_results(&store::latest_run(&desk.path("reports")).unwrap().join(store::RESULTS)).unwrap()
}

#[test]
fn merged_shards_say_what_one_run_says_even_from_other_ports() {
    let (desk, sites) = (Desk::new(), [site(), site()]);
    let run = |site: &Server, args: &[&str]| desk.exercise(&site.origin, &[&["--skip", "performance"], args].concat());
    let shards = [run(&sites[0], &["--shard", "1/2"]), run(&sites[1], &["--shard", "2/2"])];
    let whole = run(&sites[0], &[]);
    assert!(shards.iter().all(|shard| !shard.pages.is_empty()));
    assert_eq!(shards[0].pages.len() + shards[1].pages.len(), whole.pages.len());

    merge(&desk, &[&shards[1], &shards[0]]).expect(0);
    let merged = latest(&desk);
    let pages =
        |run: &Results| run.pages.iter().map(|page| (page.url.clone(), page.status, page.score)).collect::<Vec<_>>();
    let findings = |run: &Results| -> BTreeSet<_> {
        let places = |finding: &sitetester::model::Finding| BTreeSet::from_iter(finding.pages.clone());
        run.findings.iter().map(|finding| (finding.id.clone(), finding.severity, places(finding))).collect()
    };
    for rule in ["broken-link", "broken-anchor", "duplicate-title", "button-name"] {
        assert!(!whole.with_rule(rule).is_empty(), "{rule}");
    }
    assert_eq!((pages(&merged), findings(&merged)), (pages(&whole), findings(&whole)));
    assert_eq!((&merged.summary, merged.site_map.paths()), (&whole.summary, whole.site_map.paths()));
    assert!(merged.complete && merged.shard.is_none());
    assert!(merged.pages.iter().all(|page| desk.of_run(&merged, page.screenshot.as_ref().unwrap()).is_file()));
    desk.tester(&["baseline", "approve", "/d"]).expect(0);
}

#[test]
fn a_list_is_dealt_out_and_a_missing_shard_is_no_pass() {
    let (desk, site) = (Desk::new(), site());
    desk.write("urls.txt", "/a\n/b\n/c\n/d\n");
    let args = |shard| [&QUICK[..], &["--urls", "urls.txt", "--shard", shard]].concat();
    let [first, third, other] = ["1/3", "3/3", "2/4"].map(|shard| desk.run(&site.origin, &args(shard)));
    assert_eq!((first.site_map.paths(), third.site_map.paths()), (vec!["/a", "/d"], vec!["/c"]));

    assert!(merge(&desk, &[&first, &third]).expect(2).stdout.contains("not merged: 2/3"));
    let merged = latest(&desk);
    assert_eq!((merged.complete, merged.pages.len()), (false, 3));
    merge(&desk, &[&first, &first]).refuses(&["given twice"]);
    merge(&desk, &[&first, &other]).refuses(&["not shards of one audit"]);
    for (shard, why) in [("5/5", "too few addresses"), ("0/2", "not a shard"), ("3/2", "not a shard")] {
        desk.tester(&[&["run", &site.origin], &args(shard)[..]].concat()).refuses(&[why]);
    }
}

#[test]
fn shards_of_a_site_map_load_only_their_own_pages() {
    let (desk, [crawled, audited]) = (Desk::new(), [site(), site()]);
    desk.discover(&crawled.origin, &["--no-browser"]);
    let shard =
        desk.run(&audited.origin, &[&QUICK[..], &["--urls", "reports/sitemap.json", "--shard", "2/3"]].concat());
    assert_eq!(shard.site_map.paths(), ["/a", "/d"]);
    assert_eq!(["/b", "/c", "/e"].map(|path| audited.hits(path)), [0; 3]);
}
