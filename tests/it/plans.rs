use serde_json::{Value, json};
use sitetester::model::{Outcome, Outcome::*, Results};

use crate::harness::*;
use crate::server::*;

fn play_in(desk: &Desk, site: &Server, plan: Value, args: &[&str]) -> Results {
    desk.write("plan.json", plan.to_string())
        .write("tester.json", r#"{ "stepTimeout": 2500, "readOnlyRequests": "/lookup" }"#);
    desk.exercise(&site.origin, &[&QUICK[..], &["--plan", "plan.json", "--max-pages", "1"], args].concat())
}

fn play(site: &Server, plan: Value) -> Results {
    play_in(&Desk::new(), site, plan, &[])
}

#[track_caller]
pub fn assert_outcomes(results: &Results, expected: &[Outcome]) {
    let seen: Vec<_> =
        results.scenarios.iter().map(|scenario| (&scenario.name, scenario.status, &scenario.reason)).collect();
    assert_eq!(seen.iter().map(|(_, status, _)| *status).collect::<Vec<_>>(), expected, "{seen:#?}");
}

fn step(action: &str, target: impl Into<Value>, value: &str) -> Value {
    json!({ "action": action, "target": target.into(), "value": value })
}

fn logged(words: &str) -> Value {
    json!({ "type": "text_contains", "target": "#log", "expected": words })
}

#[test]
fn every_action_has_its_effect() {
    let body = "<p id=log></p><script>const say = (words) => log.append(words + ' ')</script>\
        <button onclick=say('clicked') ondblclick=say('doubled') oncontextmenu='say(`menu`); return false' onmouseenter=say('hovered')>Press</button>\
        <label>Name <input value=old oninput='say(`name=${value};`)' onkeydown='event.ctrlKey && say(`ctrl+${event.key}`)'></label>\
        <input type=date data-testid=day onchange=say(value)><select aria-label=Size onchange=say(value)><option>S<option value=l>Large</select>\
        <input type=checkbox id=box style='opacity: 0; width: 0' onchange='say(`box=${checked}`)'><input type=file hidden onchange=say(files[0].name)>\
        <div id=card draggable=true>Card</div><div id=bin ondragover='return false' ondrop='say(`dropped`); return false'>Bin</div>\
        <button onclick='say(prompt())'>Ask</button><a href=/file download>Get</a><a href=/other target=_blank>Other</a><a href=/other>Same</a>\
        <p id=end style='margin-top: 3000px'>End<script>onscroll = () => scrollY > 2000 && say('far'); onresize = () => say(innerWidth)</script>";
    let site = Server::of([
        ("/", page("Home", body)),
        ("/other", page("Other", "")),
        ("/file", file("text/csv", "a").header("Content-Disposition", "attachment; filename=a.csv")),
    ]);
    let (button, name) = (json!({ "role": "button", "name": "press" }), json!({ "label": "Name" }));
    let plan = json!([
        { "name": "mouse", "steps": [step("hover", button.clone(), ""), step("doubleClick", button.clone(), ""), step("rightClick", button, ""),
            step("drag", "#card", "#bin"), { "action": "scrollTo", "target": "#end" }, { "action": "resize", "value": "700x600" }],
          "assertions": (["hovered clicked clicked doubled menu", "dropped", "far", "700"].map(logged)) },
        { "name": "fields", "steps": [step("fill", name.clone(), "né \"w\""), step("clear", name.clone(), ""), step("pressKey", name, "Control+k"),
            step("fill", json!({ "testId": "day" }), "2030-01-02"), step("select", json!({ "role": "combobox", "name": "Size" }), "Large"),
            step("check", "#box", ""), step("uncheck", "#box", ""), step("upload", "[type=file]", "plan.json")],
          "assertions": [logged("name=né \"w\"; name=; ctrl+k 2030-01-02 l box=true box=false plan.json")] },
        { "name": "page", "steps": [{ "action": "acceptDialog", "value": "answer" }, step("click", json!({ "text": "Ask" }), ""),
            { "action": "evaluate", "value": "setTimeout(() => say('late'), 1700)" }, { "action": "wait", "value": 10 },
            step("download", json!({ "text": "Get" }), "a.csv"), { "action": "screenshot" }], "assertions": [logged("answer late")] },
        { "name": "tabs", "steps": [step("click", json!({ "role": "link", "name": "Other" }), ""), { "action": "switchTab" }, { "action": "wait", "target": { "role": "heading", "name": "Other" } },
            { "action": "closeTab" }, step("click", json!({ "text": "Same" }), ""), { "action": "back" }, { "action": "reload" }],
          "assertions": [{ "type": "title_equals", "expected": "Home" }] },
    ]);
    let desk = Desk::new();
    let results = play_in(&desk, &site, plan, &[]);
    assert_outcomes(&results, &[Passed; 4]);
    assert!(desk.of_run(&results, results.scenarios[2].steps.last().unwrap().screenshot.as_ref().unwrap()).is_file());
}

#[test]
fn every_assertion_can_pass_and_can_fail() {
    let good = "<ul><li>One<li class=last>Two</ul><p hidden id=secret>Hush</p><input aria-label=Word value=typed><script>document.cookie = 'theme=dark'</script>";
    let bad = "<img src=/gone><script>fetch('/down'); console.error('oh'); null.x</script>";
    let site = Server::of([
        ("/", page("Home", good)),
        ("/bad", page("Bad", bad).status(404)),
        ("/down", html("").status(500)),
    ]);
    let on_page = [
        ("element_exists", "#secret", "", "", "#none", ""),
        ("element_visible", "li", "", "", "#secret", ""),
        ("element_not_exists", "#none", "", "", "li", ""),
        ("element_hidden", "#secret", "", "", "li", ""),
        ("text_contains", "main", "", "Two", "main", "Hush"),
        ("text_equals", "li", "", "Two", "li", "Tw"),
        ("text_not_contains", "main", "", "typed", "main", "One"),
        ("text_matches", "ul", "", "one\\s+two", "ul", "^two"),
        ("url_contains", "", "", "127", "", "/x"),
        ("url_equals", "", "", "/", "", "/x"),
        ("url_matches", "", "", "^/$", "", "x$"),
        ("title_contains", "", "", "om", "", "x"),
        ("title_equals", "", "", "Home", "", "Hom"),
        ("title_matches", "", "", "^h", "", "^o"),
        ("attribute_equals", ".last", "class", "last", ".last", "first"),
        ("value_equals", "input", "", "typed", "input", "x"),
        ("count_equals", "li", "", "2", "li", "3"),
        ("count_greater_than", "li", "", "2", "li", "3"),
        ("count_less_than", "li", "", "2", "li", "1"),
        ("cookie_equals", "", "theme", "dark", "", "light"),
        ("performance_metric", "", "requests", "5", "", "0"),
    ];
    let assertion = |kind: &str, target: &str, attribute: &str, expected: &str| {
        let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        json!({ "type": kind, "target": given(target), "attribute": given(attribute), "expected": given(expected) })
    };
    let in_record = [
        "no_console_errors",
        "no_network_errors",
        "response_ok",
        "no_4xx",
        "no_5xx",
        "no_exceptions",
        "a11y_violations",
    ]
    .map(|kind| assertion(kind, "", "", ""));
    let passing: Vec<_> = on_page
        .iter()
        .map(|a| assertion(a.0, a.1, a.2, a.3))
        .chain(in_record.clone())
        .chain([assertion("cookie_exists", "", "theme", "")])
        .collect();
    let failing: Vec<_> = on_page.iter().map(|a| assertion(a.0, a.4, a.2, a.5)).collect();
    let plan = json!([{ "name": "good", "assertions": passing }, { "name": "wrong", "assertions": failing },
        { "name": "bad", "steps": [{ "action": "navigate", "value": "/bad" }], "assertions": in_record }]);
    let desk = Desk::new();
    desk.write("plan.json", plan.to_string()).write("tester.json", r#"{ "stepTimeout": 100 }"#);
    let results = desk.exercise(&site.origin, &[&QUICK[..], &["--plan", "plan.json"]].concat());
    for (scenario, (status, count)) in results.scenarios.iter().zip([(Passed, 29), (Failed, 21), (Failed, 7)]) {
        let odd: Vec<_> = scenario.assertions.iter().filter(|done| done.status != status).collect();
        assert!(odd.is_empty() && scenario.assertions.len() == count, "{odd:#?}");
    }
    assert!(desk.of_run(&results, results.scenarios[1].screenshot.as_ref().unwrap()).is_file());
    assert_eq!((results.with_rule("scenario-failed").len(), results.summary.failed), (2, 2));
}

#[test]
fn a_picture_is_held_to_its_baseline() {
    let desk = Desk::new();
    let outcome = |colour: &str| {
        let site = Server::of([(
            "/",
            page("Home", &format!("<button onclick=\"style.background = '{colour}'\">Paint</button>")),
        )]);
        play_in(&desk, &site, json!({ "name": "paint", "steps": [step("click", "button", "")], "assertions": [{ "type": "visual_match" }] }), &[]).scenarios[0].status
    };
    assert_eq!(["red", "red", "blue"].map(outcome), [Skipped, Passed, Failed]);
}

#[test]
fn a_script_that_opens_a_window_goes_on() {
    let body =
        "<p id=log></p><button onclick=\"window.open('/help', '', 'width=300'); log.append('opened')\">Help</button>";
    let site = Server::of([("/", page("Home", body)), ("/help", page("Help", ""))]);
    let plan = json!({ "name": "help", "steps": [step("click", "button", "")], "assertions": [logged("opened")] });
    assert_outcomes(&play(&site, plan), &[Passed]);
}

#[test]
fn actions_wait_and_say_what_is_in_the_way() {
    let body = "<p id=log></p><button id=late disabled onclick=log.append('late')>Late</button><button id=off disabled>Off</button>\
        <p style='position: relative'><button id=under>Under</button><b class=lid style='position: absolute; inset: 0'></b></p>\
        <div id=rich contenteditable aria-label=Rich></div><div id=stubborn contenteditable oninput='this.textContent = ``' style='height: 20px'></div><script>\
        setTimeout(() => { late.disabled = false; late.animate({ translate: '300px' }, { duration: 400, fill: 'both' }) }, 1600);\
        rich.onbeforeinput = (event) => { event.preventDefault(); rich.textContent = event.data }</script>";
    let plan = |action, target, value| json!({ "name": target, "steps": [step(action, target, value)] });
    let mut plans = [
        plan("click", "#late", ""),
        plan("fill", "#rich", "Text"),
        plan("click", "#off", ""),
        plan("click", "#under", ""),
        plan("fill", "#stubborn", "Text"),
        plan("click", "#", ""),
    ];
    plans[0]["assertions"] = json!([logged("late")]);
    let results = play(&Server::of([("/", page("Home", body))]), json!(plans));
    assert_outcomes(&results, &[Passed, Passed, Failed, Failed, Failed, Error]);
    for (scenario, part) in results.scenarios[2..].iter().zip([
        "disabled",
        "covered by b.lid",
        "did not take the text",
        "not a valid selector",
    ]) {
        assert!(scenario.reason.as_ref().unwrap().contains(part), "{:?}", scenario.reason);
    }
}

#[test]
fn locators_reach_into_shadow_roots_and_frames() {
    let inner = |name: &str| format!("<p style='margin: 40px'><button onclick=\"textContent += '!'\">{name}</button>");
    let other = Server::of([("/port", html(&inner("Port"))), ("/site", html(&inner("Site")))]);
    let body = format!(
        "<div><template shadowrootmode=open>{}</template></div><iframe src=/own></iframe><iframe src={}/port></iframe><iframe src={}/site></iframe>",
        inner("Shadow"),
        other.origin,
        other.by_name()
    );
    let site = Server::of([("/", page("Home", &body)), ("/own", html(&inner("Own")))]);
    let plans = ["Shadow", "Own", "Port", "Site"].map(|name| {
        json!({ "name": name, "steps": [step("click", json!({ "role": "button", "name": name }), "")], "assertions": [{ "type": "element_visible", "target": { "text": format!("{name}!") } }] })
    });
    assert_outcomes(
        &play_in(&Desk::new(), &site, json!(plans), &["--allowed-domains", "127.0.0.1,localhost"]),
        &[Passed; 4],
    );
}

#[test]
fn scenarios_share_nothing_and_a_second_try_shows_a_flake() {
    let tries = std::sync::atomic::AtomicUsize::new(0);
    let site = Server::start(move |request| match &*request.path {
        "/shaky" => page(if tries.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 0 { "Down" } else { "Up" }, ""),
        _ => page(
            "Home",
            "<p id=log></p><button onclick='log.append(localStorage.n = Number(localStorage.n ?? 0) + 1)'>Count</button>",
        ),
    });
    let count = json!({ "name": "count", "steps": [step("click", "button", "")], "assertions": [{ "type": "text_equals", "target": "#log", "expected": 1 }] });
    let shaky = json!({ "name": "shaky", "steps": [{ "action": "navigate", "value": "/shaky" }], "assertions": [{ "type": "title_equals", "expected": "Up" }] });
    let results = play_in(&Desk::new(), &site, json!([count, count, shaky]), &["--concurrency", "1"]);
    assert_outcomes(&results, &[Passed; 3]);
    assert_eq!(results.scenarios.iter().map(|scenario| scenario.flaky).collect::<Vec<_>>(), [false, false, true]);
}

/// Each button sends something in another way.
fn writing_site() -> Server {
    let body = "<p id=log></p><form method=post action=/write><button id=form>Send</button></form>\
        <form method=post action=/write target=_blank><button id=popup>Send</button></form><a id=link href=/items/1/delete>x</a>\
        <button id=data onclick=\"fetch('/write', { method: 'PUT' }).then(() => log.append('saved'))\">Save</button>\
        <button id=gone onclick=\"fetch('/items/1', { method: 'DELETE' })\">x</button>\
        <button id=beacon onclick=\"onpagehide = () => navigator.sendBeacon('/write'); navigator.sendBeacon('/write')\">Later</button>\
        <button id=worker onclick=\"new Worker('/worker.js'); new SharedWorker('/worker.js'); navigator.serviceWorker.register('/worker.js')\">Work</button>\
        <button id=read onclick=\"for (const to of ['/graphql', '/lookup']) fetch(to, { method: 'POST', body: to == '/lookup' ? '' : JSON.stringify({ query: '{ a }' }) })\">Read</button>\
        <script>fetch('/boot', { method: 'POST' })</script>";
    Server::start(move |request| match &*request.path {
        "/worker.js" => file("text/javascript", "fetch('/write', { method: 'POST' }).catch(() => {})"),
        "/" => page("Home", body),
        _ => page("Done", ""),
    })
}

fn clicks(ids: &[&str]) -> Value {
    ids.iter().map(|id| json!({ "name": id, "steps": [step("click", format!("#{id}"), "")], "assertions": [{ "type": "no_console_errors" }] })).collect()
}

#[test]
fn writes_are_held_however_they_are_sent() {
    let site = writing_site();
    let mut plan = clicks(&["form", "popup", "link", "data", "gone", "beacon", "worker", "read", "data"]);
    plan[8]["assertions"] = json!([logged("saved")]);
    let results = play_in(&Desk::new(), &site, plan, &["--concurrency", "1"]);
    assert_outcomes(&results, &[Passed, Passed, Passed, Passed, Passed, Passed, Passed, Passed, Skipped]);
    let held: Vec<_> = results.scenarios.iter().map(|scenario| !scenario.held_writes.is_empty()).collect();
    assert_eq!(
        (held, &*results.scenarios[0].held_writes[0]),
        (
            vec![true, true, true, true, true, true, true, false, true],
            &*format!("would have sent POST {}", site.url("/write"))
        )
    );
    assert_eq!(
        ["/write", "/items/1/delete", "/items/1", "/graphql", "/lookup"].map(|path| site.hits(path)),
        [0, 0, 0, 1, 1]
    );
    assert!(site.hits("/boot") > 9);
}

#[test]
fn allowed_writes_still_leave_deletes_alone() {
    let site = writing_site();
    assert_outcomes(
        &play_in(&Desk::new(), &site, clicks(&["form", "data", "link", "gone"]), &["--allow-writes"]),
        &[Passed; 4],
    );
    assert_eq!(["/write", "/items/1/delete", "/items/1"].map(|path| site.hits(path)), [2, 0, 0]);
}

/// Its address, and the texts that it gets.
fn socket_server() -> (std::net::SocketAddr, std::sync::mpsc::Receiver<String>) {
    use tokio_tungstenite::tungstenite;

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, heard)) = (listener.local_addr().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten().filter_map(|stream| tungstenite::accept(stream).ok()) {
            let sender = sender.clone();
            std::thread::spawn(move || {
                std::iter::from_fn(|| socket.read().ok())
                    .filter(|message| message.is_text())
                    .try_for_each(|message| sender.send(message.to_string()))
            });
        }
    });
    (address, heard)
}

#[test]
fn a_workers_socket_messages_are_held() {
    for (start, greet) in [
        (
            "const port = new Worker('/worker.js'); port.onmessage = show",
            "onmessage = write; open.then(() => postMessage(0))",
        ),
        (
            "const { port } = new SharedWorker('/worker.js'); port.onmessage = show",
            "onconnect = ({ ports: [port] }) => { port.onmessage = write; open.then(() => port.postMessage(0)) }",
        ),
        (
            "let port; navigator.serviceWorker.register('/worker.js'); navigator.serviceWorker.onmessage = show;\
             navigator.serviceWorker.ready.then(({ active }) => (port = active).postMessage('hi'))",
            "onmessage = ({ data, source }) => data === 'hi' ? open.then(() => source.postMessage(0)) : write()",
        ),
    ] {
        let (address, heard) = socket_server();
        let worker = format!(
            "const socket = new WebSocket('ws://{address}'), write = () => socket.send('write');\
             const open = new Promise((resolve) => socket.onopen = resolve); {greet}"
        );
        let body = format!(
            "<button id=send hidden onclick='port.postMessage(0)'>Send</button><script>const show = () => send.hidden = false; {start}</script>"
        );
        let mut plan = clicks(&["send"]);
        plan[0]["steps"] = json!([{ "action": "wait", "target": "#send" }, step("click", "#send", "")]);
        let results =
            play(&Server::of([("/", page("Home", &body)), ("/worker.js", file("text/javascript", worker))]), plan);
        assert_eq!(
            results.scenarios[0].held_writes,
            [format!("would have sent a message to ws://{address}/")],
            "{start}"
        );
        assert_eq!(heard.try_iter().count(), 0, "{start}");
    }
}

#[test]
fn socket_messages_are_held() {
    let (address, heard) = socket_server();
    let body = format!(
        "<button id=send hidden onclick=\"socket.send('write')\">Send</button><script>const socket = new WebSocket('ws://{address}');\
        socket.onopen = () => {{ socket.send('hello'); send.hidden = false }}</script>"
    );
    let mut plan = clicks(&["send"]);
    plan[0]["steps"] = json!([{ "action": "wait", "target": "#send" }, step("click", "#send", "")]);
    let results = play(&Server::of([("/", page("Home", &body))]), plan);
    assert_eq!(results.scenarios[0].held_writes, [format!("would have sent a message to ws://{address}/")]);
    assert_eq!(heard.try_iter().collect::<Vec<_>>(), ["hello", "hello"]);
}

#[test]
fn a_mistake_in_a_plan_is_named_with_its_line() {
    let site = Server::of([("/", page("Home", ""))]);
    for (rest, part) in [
        (r#""steps": [{ "action": "tap" }]"#, "click"),
        (r#""steps": [{ "action": "click" }]"#, "click needs a target"),
        (r#""steps": [{ "action": "pressKey", "value": "Enterr" }]"#, "needs a key"),
        (r#""assertions": [{ "type": "count_equals", "target": "a", "expected": "few" }]"#, "needs a number"),
    ] {
        Desk::new()
            .write("a.json", format!("[{{ \"name\": \"a\",\n{rest} }}]"))
            .tester(&["run", &site.origin, "--plan", "a.json"])
            .refuses(&["a.json line 2", part]);
    }
}
