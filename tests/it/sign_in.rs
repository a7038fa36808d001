use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use base64::prelude::{BASE64_STANDARD, Engine};
use sitetester::model::{PageStatus, Results};

use crate::app::*;
use crate::harness::*;
use crate::server::*;

fn ten_pages(lifetime: usize) -> Server {
    app(lifetime, |request, _| inside(&request.path, &links(('a'..='i').map(|name| format!("/{name}"))), ""))
}

#[test]
fn a_wrong_password_is_tried_once_and_explained() {
    let (desk, site) = (Desk::new(), ten_pages(99));
    desk.tester(&["run", &site.origin, "-u", "ann", "-p", "nope-123"]).refuses(&["Falsches Passwort", "failure.png"]);
    assert!(desk.path("reports/sign-in/failure.png").is_file());
    assert_eq!(sign_ins(&site), 1);
    desk.tester(&["discover", &site.origin, "-u", "ann"]).refuses(&["asks for a password"]);
    Desk::new()
        .tester(&[&["discover", &Server::of([("/", page("Open", ""))]).origin], &AS_ANN[..]].concat())
        .refuses(&["no sign-in form", "--login-url"]);
}

#[test]
fn a_form_that_goes_away_proves_nothing() {
    let site = Server::start(|request| match (&*request.method, &*request.path) {
        ("POST", _) => redirect(303, "/").header("Set-Cookie", "flash=1"),
        (_, "/login") => page("Sign in", FORM),
        _ => page("Welcome", "<a href=/login>Log in</a>"),
    });
    Desk::new()
        .tester(&[&["discover", &site.origin], &AS_ANN[..]].concat())
        .refuses(&["still treats us as a stranger"]);
}

#[test]
fn a_lost_session_is_renewed_and_the_page_repeated() {
    let site = ten_pages(3);
    let results = quick_run(&site.origin, &AS_ANN);
    assert_eq!(results.pages.iter().map(|page| page.status).collect::<Vec<_>>(), [PageStatus::Ok; 10]);
    assert!(results.complete && sign_ins(&site) > 1 && site.hits("/logout") == 0);
    assert_eq!(discover(&site.origin, &[&AS_ANN[..], &["--no-browser"]].concat()).paths().len(), 10);
}

#[test]
fn a_session_that_cannot_be_renewed_ends_the_run() {
    let (desk, site) = (Desk::new(), ten_pages(7));
    desk.tester(&[&["login", &site.origin], &AS_ANN[..]].concat()).expect(0);
    let results: Results = desk
        .tester(&[&["run", &site.origin, "--session", ".tester/session.json", "--json"], &QUICK[..]].concat())
        .expect(2)
        .json();
    assert!(!results.complete && results.cut_short.unwrap().to_string().contains("session was lost"));
    assert!(results.pages.iter().all(|page| page.status == PageStatus::Ok));
    desk.tester(&["discover", &site.origin, "--session", ".tester/session.json"])
        .refuses(&["no longer", "tester login"]);
}

#[test]
fn signing_in_again_is_bounded() {
    let kicked = std::sync::atomic::AtomicBool::new(false);
    let site = app(99, move |request, _| {
        match kicked.fetch_or(request.path == "/a", std::sync::atomic::Ordering::Relaxed) || request.path == "/a" {
            true => redirect(302, "/login"),
            false => inside("Home", &links(["/a"]), ""),
        }
    });
    let ended = Desk::new().tester(&[&["discover", &site.origin], &AS_ANN[..]].concat()).expect(2);
    assert!(ended.stdout.contains("session was lost") && sign_ins(&site) <= 3, "{}", ended.stdout);
}

#[test]
fn a_users_preferences_are_left_alone() {
    let site = app(99, |_, _| inside("Home", &links(["/?lang=de", "/diff?style=split"]), ""));
    assert_eq!(discover(&site.origin, &AS_ANN).paths(), ["/"]);
    assert_eq!(site.hits("/diff?style=split") + site.hits("/?lang=de"), 0);
}

#[test]
fn a_page_that_refuses_this_user_is_gated_and_no_loss() {
    let site = app(99, |request, _| {
        if request.path == "/admin" {
            redirect(302, "/login?next=/admin")
        } else {
            inside("Home", &links(["/admin"]), "")
        }
    });
    quick_run(&site.origin, &AS_ANN).assert_statuses(&[("/admin", PageStatus::Gated)]);
    assert_eq!(sign_ins(&site), 1);
}

#[test]
fn tokens_in_web_storage_reach_every_tab_and_a_saved_session() {
    for store in ["localStorage", "sessionStorage"] {
        let script = format!(
            "const draw = async () => {{ const allowed = (await fetch('/me', {{ headers: {{ token: {store}.token }} }})).ok;\
              main.innerHTML = allowed ? `<h1>At ${{location.hash}}</h1>{}` : `<div><input id=user aria-label=Name><input id=key type=password aria-label=Key></div>\
              <div role=button onclick=enter()>Weiter</div>`; document.title = allowed ? 'In' : 'Out' }};\
             const enter = async () => {{ {store}.token = await (await fetch('/token', {{ method: 'POST', body: key.value }})).text(); draw() }}; draw()",
            links(["#/a", "#/b", "#/c"])
        );
        let site = Server::start(move |request| match &*request.path {
            "/token" => html(if request.body == PASSWORD { "s3cret" } else { "" }),
            "/me" => html("").status(if request.header("token") == "s3cret" { 200 } else { 401 }),
            _ => framed("App", &format!("<main id=main></main><script>{script}</script>")),
        });
        let desk = Desk::new();
        desk.tester(&[&["login", &site.origin, "--save-session", "state.json"], &AS_ANN[..]].concat()).expect(0);
        assert_eq!(desk.path("state.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        let saved = desk.read("state.json");
        for args in [&AS_ANN[..], &["--session", "state.json"]] {
            let map = desk.discover(&site.origin, &[args, &["--concurrency", "2"]].concat());
            assert_eq!(map.pages.iter().map(|page| &*page.title).collect::<Vec<_>>(), ["In"; 4], "{store}");
        }
        assert_eq!((sign_ins(&site), desk.read("state.json")), (2, saved));
    }
}

#[test]
fn a_bare_array_of_cookies_is_a_session() {
    let (desk, site) = (Desk::new(), ten_pages(99));
    desk.discover(&site.origin, &[&AS_ANN[..], &["--max-pages", "1"]].concat());
    desk.write(
        "cookies.json",
        r#"[{ "name": "sid", "value": "tok3n00000000000000000000", "sameSite": "unspecified" }]"#,
    );
    for tier in [&[][..], &["--no-browser"]] {
        assert_eq!(
            desk.discover(&site.origin, &[&["--session", "cookies.json", "--max-pages", "2"], tier].concat()).paths(),
            ["/", "/a"]
        );
    }
    desk.write("notes.json", "{}")
        .tester(&[&["login", &site.origin, "--save-session", "notes.json"], &AS_ANN[..]].concat())
        .refuses(&["exists"]);
}

const TOTP_SECRET: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

/// A site whose provider, on another host, asks for the user, the password and then a code in six boxes.
fn federated(accepts: fn(&str) -> bool) -> (Server, Server) {
    let step = |to: &str, fields: &str| {
        page("Provider", &format!("<form method=post action='{to}'>{fields}<button>Next</button></form>"))
    };
    let provider = Server::start(move |request| {
        let (path, back) = request.path.split_once("?back=").unwrap_or_default();
        let boxes = "<input name=d maxlength=1 aria-label=Digit oninput='this.nextSibling.matches(`input`) ? this.nextSibling.focus() : this.form.submit()'>".repeat(6);
        match path {
            "/authorize" => {
                step(&format!("/user?back={back}"), "<input name=email aria-label=Email><input type=password hidden>")
            }
            "/user" if field(request, "email") == "ann" => {
                step(&format!("/key?back={back}"), "<input name=key type=password aria-label=Key>")
            }
            "/key" if field(request, "key") == PASSWORD => step(&format!("/code?back={back}"), &boxes),
            "/code" if accepts(&request.body.replace(['d', '=', '&'], "")) => {
                redirect(303, &format!("{back}/callback"))
            }
            _ => page("Refused", "").status(403),
        }
    });
    let there = provider.by_name();
    let site = Server::start(move |request| match &*request.path {
        "/callback" => redirect(303, "/").header("Set-Cookie", "sid=yes"),
        _ if request.header("cookie") == "sid=yes" => page("Inside", &links(["/a"])),
        _ => redirect(302, &format!("{there}/authorize?back=http://{}", request.header("host"))),
    });
    (site, provider)
}

#[test]
fn a_provider_with_three_steps_and_a_timed_code() {
    let (site, provider) = federated(|code| {
        let secret = totp_rs::Secret::try_from_base32(TOTP_SECRET).unwrap();
        totp_rs::Builder::new().with_secret(secret).build_noncompliant().check_current(code).is_some()
    });
    let address = format!("otpauth://totp/App:ann?secret={TOTP_SECRET}&issuer=App");
    assert_eq!(
        discover(&site.origin, &[&AS_ANN[..], &["--mfa-secret", &address, "--header", "X-Team: qa"]].concat()).paths(),
        ["/", "/a"]
    );
    assert!(provider.requests().iter().all(|request| request.header("x-team").is_empty()));
    Desk::new()
        .tester(&[&["discover", &site.origin], &AS_ANN[..]].concat())
        .refuses(&["second factor", "--mfa-secret"]);
    Desk::new().tester(&["discover", &site.origin]).refuses(&["redirects to a sign-in", "--username"]);
}

#[test]
fn a_code_can_be_typed_or_come_from_a_callback() {
    let (site, _provider) = federated(|code| code == "123456");
    let desk = Desk::new();
    let mut child = desk
        .command(&[&["login", &site.origin, "--mfa"], &AS_ANN[..]].concat())
        .stdin(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"123 456\n").unwrap();
    Ended::from(child.wait_with_output().unwrap()).expect(0);

    let mut settings = sitetester::Settings {
        mfa_handler: Some(sitetester::settings::MfaHandler::new(async || Some("123456".into()))),
        ..Default::default()
    };
    settings.chrome_path = std::env::var_os("CHROME_PATH").map(Into::into);
    (settings.credentials.username, settings.credentials.password) = (Some("ann".into()), Some(PASSWORD.into()));
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let job = runtime.spawn(async move { sitetester::Tester::new(settings).discover(&site.origin).await });
    assert_eq!(runtime.block_on(job).unwrap().unwrap().total_pages, 2);
}

#[test]
fn a_stranger_that_a_page_leads_to_gets_no_password() {
    let stranger = Server::start(|_| page("Sign in", FORM));
    let site =
        Server::of([("/", page("Home", &format!("<script>location = '{}/offers'</script>", stranger.by_name())))]);
    Desk::new().tester(&[&["discover", &site.origin], &AS_ANN[..]].concat()).refuses(&["another site", "--login-url"]);
    assert_eq!(sign_ins(&stranger), 0);
}

#[test]
fn recipes_find_a_sign_in_that_nothing_links_to() {
    let reveal = |id: &str, next: &str| {
        format!("<button data-testid={id} onclick='this.nextSibling.hidden = false'>…</button><div hidden>{next}</div>")
    };
    let wix = reveal("handle-button", &reveal("signUp.switchToSignUp", &reveal("switchToEmailLink", FORM)));
    for (sign, path, home) in [
        ("WordPress 6", "/wp-login.php", ""),
        ("cdn.shopify.com", "/account/login", ""),
        ("Wix.com Website Builder", "", &*wix),
    ] {
        let home = format!("<meta name=generator content='{sign}'>{home}");
        let site = Server::start(move |request| match &*request.path {
            "/login" if field(request, "password") == PASSWORD => redirect(303, "/").header("Set-Cookie", "in=1"),
            "/" if request.header("cookie") == "in=1" => inside("Inside", "", ""),
            "/" => page("Home", &home),
            asked if asked == path => page("Sign in", FORM),
            _ => not_found(),
        });
        assert_eq!(discover(&site.origin, &AS_ANN).pages[0].title, "Inside", "{sign}");
    }
}

#[test]
fn secrets_are_in_no_output_in_any_encoding() {
    let echo = "<input id=shown aria-label=Shown><p id=text><a id=link>Link</a><script>const secret = 'p@ss \"w&rd';\
        shown.value = text.title = secret; text.append(secret); document.title = secret; link.href = '/echo?q=' + encodeURIComponent(secret);\
        console.error(secret, btoa(secret), JSON.stringify({ secret })); fetch('/gone?' + new URLSearchParams({ secret }));\
        document.querySelector('main').append(Object.assign(new Image(), { title: '', name: secret })); throw new Error(secret + COOKIE)</script>";
    let site = app(99, move |request, _| match request.path.starts_with("/gone") {
        true => not_found(),
        false => inside("Echo", "", &echo.replace("COOKIE", &format!("'{}'", request.header("cookie")))),
    });
    let desk = Desk::new();
    desk.write(".env", format!("TESTER_USERNAME=ann\nTESTER_PASSWORD={PASSWORD}"))
        .write("journey.json", format!(r#"{{ "name": "a", "baseUrl": "{}", "login": {{}} }}"#, site.origin));
    let commands: [&[&str]; 3] = [
        &["run", &site.origin, "--skip", "performance", "--format", "junit,sarif,markdown,csv,xml"],
        &["discover", &site.origin],
        &["journey-audit", "--config", "journey.json", "-o", "reports"],
    ];
    let mut outputs: Vec<_> =
        commands.iter().map(|args| desk.tester(args)).map(|ended| ended.stdout + &ended.stderr).collect();
    assert!(outputs[0].contains("Uncaught Error: [redacted]"), "{}", outputs[0]);
    let mut paths = vec![desk.path("reports")];
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        outputs.extend([path.display().to_string(), std::fs::read_to_string(&path).unwrap_or_default()]);
    }
    let encoded = BASE64_STANDARD.encode(PASSWORD);
    for spelling in ["w&rd", "w%26rd", "w&amp;rd", r"w\u0026rd", &encoded[..12], "tok3n0000"] {
        assert_eq!(outputs.iter().find_map(|output| output.lines().find(|line| line.contains(spelling))), None);
    }
}

#[test]
fn secrets_are_hidden_in_screenshots() {
    let picture = |shown: &str| {
        let body = format!(
            "<input aria-label=Shown value='{shown}'><input name=api_key aria-label=Key value='{shown}0'><p>Yours: {shown}"
        );
        let (desk, site) = (Desk::new(), Server::of([("/", page("Home", &body))]));
        let results = desk.run(&site.origin, &["--only", "navigation", "--header", &format!("X-Token: {shown}")]);
        std::fs::read(desk.of_run(&results, results.pages[0].screenshot.as_ref().unwrap())).unwrap()
    };
    assert!(picture("first-secret-1") == picture("other-secret-2"));
}

#[test]
fn a_session_that_is_bound_to_its_user_agent_survives_plain_requests() {
    let bound = std::sync::Mutex::new(None);
    let site = Server::start(move |request| {
        let (mut bound, agent) = (bound.lock().unwrap(), request.header("user-agent").to_owned());
        match (&*request.method, &*request.path) {
            ("POST", _) => {
                *bound = Some(agent);
                redirect(303, "/").header("Set-Cookie", "sid=tok3n00000000000000000001")
            }
            (_, "/login") => page("Sign in", FORM),
            _ if request.header("cookie").is_empty() => redirect(302, "/login"),
            _ if bound.take_if(|bound| *bound != agent).is_some() || bound.is_none() => redirect(302, "/login"),
            _ => inside(&request.path, "<a href=/a>A</a> <a href=/b>B</a>", ""),
        }
    });
    assert_eq!(discover(&site.origin, &[&AS_ANN[..], &["--no-browser"]].concat()).paths().len(), 3);
    assert_eq!(sign_ins(&site), 1);
}

#[test]
fn a_sign_out_link_that_strangers_get_too_proves_no_saved_session() {
    let site = Server::start(|request| match &*request.path {
        "/login" => page("Sign in", FORM),
        _ => inside("App", "", "<script>if (!localStorage.token) location = '/login'</script>"),
    });
    let desk = Desk::new();
    desk.write("old.json", r#"[{"name": "sid", "value": "expired-1", "domain": "127.0.0.1", "path": "/"}]"#);
    desk.tester(&["discover", &site.origin, "--session", "old.json"]).refuses(&["no longer"]);
}
