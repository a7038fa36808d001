use std::net::TcpListener;

use crate::harness::*;
use crate::server::*;

#[test]
fn bad_arguments_name_the_cause_and_the_fix() {
    let desk = Desk::new();
    let site = Server::of([("/", page("Home", ""))]);
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    desk.write("empty/notes.txt", "").write("none.txt", "# nothing").write("bad.txt", "/a\nsome words");
    let cases: [(&[&str], &[&str]); 13] = [
        (&["run", "./dist"], &["neither a web address nor a folder"]),
        (&["run", "empty"], &["no index.html"]),
        (&["run", "ftp://127.0.0.1"], &["not an http or https address"]),
        (&["run", &closed], &["cannot reach", "running"]),
        (&["run", &site.origin, "--max-pages", "0"], &["--max-pages"]),
        (&["run", &site.origin, "--only", "a11y"], &["accessibility"]),
        (&["run", &site.origin, "--device", "toaster"], &["iPhone"]),
        (&["run", &site.origin, "--exclude", "("], &["not a valid pattern"]),
        (&["run", &site.origin, "--urls", "none.txt"], &["lists no addresses"]),
        (&["run", &site.origin, "--urls", "bad.txt"], &["bad.txt line 2"]),
        (&["run", &site.origin, "--output", "none.txt"], &["cannot write", "--output"]),
        (&["report", "none.txt"], &["not the results of a run"]),
        (&["view"], &["no run", "tester run"]),
    ];
    for (args, parts) in cases {
        desk.tester(args).refuses(parts);
    }
    let ended = desk.tester(&["run", &site.origin, "--header", "Bearer s3cret"]).refuses(&["Name: value"]);
    assert!(!ended.stderr.contains("s3cret"));
}

#[test]
fn a_missing_or_broken_browser_is_explained() {
    let (desk, site) = (Desk::new(), Server::of([("/", page("Home", ""))]));
    let with = |name, value| {
        Ended::from(desk.command(&["run", &site.origin]).env_remove("CHROME_PATH").env(name, value).output().unwrap())
    };
    with("CHROME_PATH", "/no/such/browser").refuses(&["CHROME_PATH", "Install Chromium"]);
    with("CHROME_PATH", "false").refuses(&["did not start", "Install Chromium"]);
    assert_eq!(desk.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn settings_are_read_as_people_save_them_and_flags_win() {
    let site = Server::start(|_| page("Page", &links(["/a", "/b", "/c"])));
    let written =
        "\u{feff}{\r\n // Ours\r\n \"_why\": 1, \"maxPages\": 2, \"exclude\": \"/a\", \"noBrowser\": true,\r\n}";
    let utf16: Vec<u8> = written.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [written.as_bytes(), &utf16] {
        let desk = Desk::new();
        assert_eq!(desk.write("tester.json", bytes).discover(&site.origin, &[]).paths(), ["/", "/b"]);
        let without_scheme = site.by_name().replace("http://", "");
        assert_eq!(desk.discover(&without_scheme, &["--max-pages", "3"]).paths(), ["/", "/b", "/c"]);
    }
}

#[test]
fn a_bad_setting_is_named_with_its_line() {
    let site = Server::of([("/", page("Home", ""))]);
    for (written, parts) in [
        ("{\n\"maxPages\": \"3\" }", ["line 2", "expected a whole number above 0"]),
        ("{\n\"maxPage\": 3 }", ["line 2", "Did you mean `maxPages`"]),
        ("{\n\"budgets\": {\n\"lcp\": \"fast\" } }", ["line 3", "budgets.lcp"]),
        ("{\n\"maxPages\": 3\n\"maxDepth\": 1 }", ["not valid JSON", "line"]),
        ("{ \"ignore\": [{ \"reason\": \"x\" }] }", ["line 1", "`id`"]),
        ("{ \"ignore\": [{ \"rule\": \"colour-contrast\" }] }", ["does not exist", "`color-contrast`"]),
    ] {
        Desk::new().write("tester.json", written).tester(&["run", &site.origin]).refuses(&parts);
    }
}

#[test]
fn accents_mean_the_same_as_macos_stores_them() {
    let site = Server::of([("/", page("Home", "")), ("/caf%C3%A9", page("Café", "<p>Crème brûlée"))]);
    let plan = "{ \"name\": \"A\", \"steps\": [{ \"action\": \"navigate\", \"value\": \"/cafe\u{301}\" }],
        \"assertions\": [{ \"type\": \"text_contains\", \"target\": \"p\", \"expected\": \"Cre\u{300}me\" }] }";
    let desk = Desk::new();
    desk.write("urls.txt", "/cafe\u{301}").write("plan.json", plan);
    let results = desk.exercise(&site.origin, &[&QUICK[..], &["--urls", "urls.txt", "--plan", "plan.json"]].concat());
    assert_eq!(
        (results.pages[0].status_code, results.scenarios[0].status),
        (Some(200), sitetester::model::Outcome::Passed)
    );
}

#[test]
fn a_list_may_come_through_a_pipe() {
    let (desk, site) = (Desk::new(), Server::of([("/a", page("A", ""))]));
    let (reader, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, site.url("/a").as_bytes()).unwrap();
    drop(writer);
    let mut command = desk.command(&[&["run", "--urls", "/dev/stdin", "--no-scenarios"], &QUICK[..]].concat());
    Ended::from(command.stdin(reader).output().unwrap()).expect(0);
}
