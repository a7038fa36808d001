//! What is taken from an earlier run, and what makes a page count as changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sitetester::model::Reused::{Accessibility, Screenshot};
use sitetester::model::{Results, Reused};

use crate::harness::*;
use crate::server::*;

const BOTH: &[Reused] = &[Accessibility, Screenshot];
const LOOKS: [&str; 4] = ["--urls", "urls.txt", "--only", "accessibility"];

/// Each page's markup for an edition, and what may be reused from the edition before.
fn cases(edition: usize) -> Vec<(&'static str, String, &'static [Reused])> {
    let token = ["0a1b2c3d4e5f60718293", "f9e8d7c6b5a403122130"][edition];
    let (colour, flag) = (["#eee", "#fee"][edition], edition == 1);
    let script = |code: String| format!("<script>{code}</script>");
    let outline = format!("p {{ outline: 2px solid {colour} }}");
    vec![
        (
            "/same",
            "<p style='color: #ccc'>Faint</p><img src=/fixed.svg><link rel=stylesheet href=/fixed.css>".into(),
            BOTH,
        ),
        (
            "/tokens",
            format!(
                "<input type=hidden name=csrf_token value={token}><a href='/same?nonce={token}' data-key={token}>Link</a>\
                 <script nonce={token}>window.servedAt = {edition}</script>"
            ),
            BOTH,
        ),
        ("/took", format!("<p>Built in <b>{} ms</b>", edition + 2), &[Accessibility]),
        ("/named", format!("<button aria-label='Wait 2 s'>{} s</button>", edition + 2), &[]),
        ("/time", format!("<time datetime=2020-01-01>{} minutes ago</time>", edition + 2), BOTH),
        ("/beside-a-time", format!("<p>Order {edition}, {} minutes ago", edition + 2), &[Accessibility]),
        ("/footer", format!("<footer>Built in <b>{}ms</b></footer>", edition + 2), BOTH),
        ("/text", format!("<p>Order {edition}</p>"), &[]),
        ("/stylesheet", "<link rel=stylesheet href=/changing.css><p>Text</p>".into(), &[]),
        ("/image", "<img alt=Square src=/changing.svg>".into(), &[]),
        ("/background", "<p style='background: url(/changing.svg)'>Text</p>".into(), &[]),
        (
            "/lazy",
            "<div style='height: 9000px'></div><img alt=Square loading=lazy width=9 height=9 src=/changing.svg?far>"
                .into(),
            &[Accessibility],
        ),
        (
            "/rule",
            format!("<style></style><p>Text</p>{}", script(format!("document.styleSheets[0].insertRule('{outline}')"))),
            &[],
        ),
        (
            "/rule-of-a-file",
            format!(
                "<link rel=stylesheet href=/fixed.css><p>Text</p>{}",
                script(format!("document.styleSheets[0].cssRules[0].style.outline = '2px solid {colour}'"))
            ),
            &[],
        ),
        (
            "/animation",
            format!(
                "<p id=p>Text</p>{}",
                script(format!("p.animate({{ outline: '2px solid {colour}' }}, {{ fill: 'forwards' }})"))
            ),
            &[],
        ),
        (
            "/canvas",
            format!("<canvas id=c></canvas>{}", script(format!("c.getContext('2d').fillRect(0, 0, {edition}, 9)"))),
            &[],
        ),
        ("/value", format!("<input id=i aria-label=Name>{}", script(format!("i.value = {edition}"))), &[]),
        (
            "/ticked",
            format!("<input id=i type=checkbox aria-label=Name>{}", script(format!("i.checked = {flag}"))),
            &[],
        ),
        ("/focus", format!("<button id=b>Go</button>{}", script(format!("{flag} && b.focus()"))), &[]),
        ("/shown-token", format!("<style>p::after {{ content: attr(data-key) }}</style><p data-key={token}></p>"), &[]),
        (
            "/closed",
            format!(
                "<div id=h></div>{}",
                script(format!(
                    "const root = h.attachShadow({{ mode: 'closed' }}), sheet = new CSSStyleSheet(); \
                     sheet.replaceSync('{outline}'); root.adoptedStyleSheets = [sheet]; root.innerHTML = '<p>Text</p>'"
                ))
            ),
            &[],
        ),
        (
            "/internals",
            format!(
                "<x-y>On</x-y>{}",
                script(format!(
                    "customElements.define('x-y', class extends HTMLElement {{ constructor() {{ super(); \
                     this._internals = this.attachInternals(); this._internals.role = {flag} ? 'switch' : 'note' }} }})"
                ))
            ),
            &[Screenshot],
        ),
    ]
}

fn serve(edition: Arc<AtomicUsize>) -> Server {
    Server::start(move |request| {
        let edition = edition.load(Ordering::Relaxed);
        match request.path.split('?').next().unwrap() {
            "/fixed.svg" => picture("red").header("Cache-Control", "max-age=600"),
            "/fixed.css" => file("text/css", "p { margin: 2px }"),
            "/changing.svg" => picture(["red", "tan"][edition]),
            "/changing.css" => {
                file("text/css", ["p { outline: 1px solid red }", "p { outline: 1px solid tan }"][edition])
            }
            path => page("Case", &cases(edition).into_iter().find(|case| case.0 == path).unwrap_or_default().1),
        }
    })
}

fn picture_of(desk: &Desk, results: &Results, path: &str) -> Vec<u8> {
    std::fs::read(desk.of_run(results, results.page(path).screenshot.as_ref().unwrap())).unwrap()
}

#[test]
fn any_change_that_could_alter_a_result_is_noticed_and_no_other() {
    let (desk, edition) = (Desk::new(), Arc::<AtomicUsize>::default());
    let site = serve(edition.clone());
    desk.write("urls.txt", cases(0).iter().map(|case| format!("{}\n", case.0)).collect::<String>());
    assert!(desk.run(&site.origin, &LOOKS).pages.iter().all(|page| page.reused.is_empty()));

    edition.store(1, Ordering::Relaxed);
    let (second, fresh) =
        (desk.run(&site.origin, &LOOKS), desk.run(&site.origin, &[&LOOKS[..], &["--no-reuse"]].concat()));
    for (path, _, reused) in cases(1) {
        assert_eq!((second.page(path).reused.as_slice(), fresh.page(path).reused.len()), (reused, 0), "{path}");
        assert_eq!(second.page(path).accessibility, fresh.page(path).accessibility, "{path}");
        assert!(picture_of(&desk, &second, path) == picture_of(&desk, &fresh, path), "{path} looks different");
    }
    assert_eq!(desk.read(".tester/pages/.gitignore"), "*\n");
}

#[test]
fn a_setting_or_a_damaged_file_is_a_change_and_another_port_is_not() {
    let desk = Desk::new();
    desk.write("urls.txt", "/same");
    let reused =
        |flags: &[&str]| desk.run(&serve(Arc::default()).origin, &[&LOOKS, flags].concat()).pages.remove(0).reused;
    assert_eq!(reused(&[]), []);
    assert_eq!(reused(&[]), BOTH);
    assert_eq!(reused(&["--screenshots", "viewport"]), [Accessibility]);
    assert_eq!(reused(&["--viewport", "900x700"]), []);
    desk.write("tester.json", r#"{ "masks": ["p"] }"#);
    assert_eq!(reused(&[]), [Accessibility]);

    let shelves = std::fs::read_dir(desk.path(".tester/pages")).unwrap().flatten();
    for file in shelves.flat_map(|shelf| std::fs::read_dir(shelf.path())).flatten().flatten() {
        let bytes = std::fs::read(file.path()).unwrap();
        std::fs::write(file.path(), &bytes[..bytes.len() - 2]).unwrap();
    }
    assert_eq!(reused(&[]), []);
}
