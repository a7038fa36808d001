//! The screen against unscreened axe-core, on generated pages made to fool it.

use fastrand::Rng;
use sitetester::model::{PageResult, RuleResult};

use crate::harness::*;
use crate::server::*;

/// Among them pairs just either side of the ratio of 4.5.
const COLOURS: [&str; 14] = [
    "#000",
    "#000",
    "#fff",
    "#fff",
    "#767676",
    "#777",
    "#757575",
    "#eee",
    "#222",
    "#06c",
    "#f33",
    "#0002",
    "#fffc",
    "oklch(0.4 0.1 20)",
];
const TRICKS: [&str; 40] = [
    "opacity: .4",
    "opacity: .95",
    "position: absolute; top: 9px; left: 30px",
    "position: absolute; inset: 0",
    "position: relative",
    "position: relative; z-index: -1",
    "position: relative; z-index: 2; top: -14px",
    "position: fixed; top: 40vh; left: 50vw",
    "position: sticky; top: 0",
    "position: absolute; left: -9999px",
    "margin-top: -20px",
    "float: left",
    "height: 6px",
    "height: 14px; overflow: auto",
    "height: 30px; overflow: hidden",
    "width: 20px; white-space: nowrap",
    "transform: translate(40px, 18px)",
    "transform: rotate(20deg)",
    "mix-blend-mode: difference",
    "filter: invert(1)",
    "background-image: linear-gradient(#fff, #000)",
    "text-shadow: 0 0 2px #888",
    "-webkit-text-fill-color: #ccc",
    "-webkit-text-stroke: 1px #ddd",
    "font-size: 30px",
    "visibility: hidden",
    "visibility: visible",
    "display: contents",
    "display: inline-block",
    "display: flex",
    "color-scheme: dark",
    "display: none",
    "display: inline",
    "display: flow-root",
    "content-visibility: hidden",
    "content-visibility: auto",
    "line-height: 0",
    "letter-spacing: 0 !important",
    "text-decoration: underline",
    "height: 40px; overflow: scroll; padding-bottom: 400px",
];
/// Opening tags, each closed by its first word.
const TAGS: [&str; 56] = [
    "div",
    "div",
    "div",
    "div",
    "span",
    "span",
    "span",
    "p",
    "code",
    "section",
    "a href=#top",
    "a href=/elsewhere",
    "a href=/elsewhere",
    "a href=/elsewhere",
    "a href=/ role=button",
    "span role=link",
    "ul",
    "ul role=menu",
    "li",
    "li role=none",
    "dl",
    "dt",
    "dd",
    "h2",
    "h4",
    "nav",
    "main",
    "button",
    "label",
    "textarea",
    "input value=Typed",
    "input type=submit autocomplete=never",
    "select",
    "option",
    "details",
    "x-slotted",
    "x-slotted",
    "x-shaded",
    "x-internal",
    "span aria-hidden=true",
    "span aria-label=Other",
    "div aria-labelledby=twin aria-checked=perhaps",
    "div id=twin",
    "div inert",
    "a href=#nowhere",
    "a href=/ aria-hidden=true",
    "span tabindex=0",
    "span aria-describedby=twin",
    "label for=twin",
    "button id=twin disabled aria-labelledby=twin",
    "svg role=img",
    "svg xml:lang=nonsense",
    "span xml:lang=nonsense",
    "ol",
    "h3 role=none",
    "slot",
];
/// The box of the light label holds the dark text, but none of its lines does.
const KNOWN_TO_FOOL: &str = "<div style='background: #111; width: 300px'><label style='background: #fff'>Words<div>Block</div>\
    <span style='display: inline-block; color: #222'>Dark<br><br><br></span><div>Block</div>Words</label></div>";
/// It has no box to cover anything with, and must not turn the screen off.
const ANIMATION: &str =
    "<style>@keyframes glow { to { color: red } }</style><div style='animation: glow 1s infinite'></div>";
const CUSTOM_ELEMENTS: &str = "
    const define = (name, set) => customElements.define(name, class extends HTMLElement { constructor() { super(); set(this) } });
    const shade = (html) => (host) => { host.attachShadow({ mode: 'open' }).innerHTML = html };
    define('x-slotted', shade('<ul style=background:#ddd><slot></slot></ul>'));
    define('x-shaded', shade('Words in the shade <a href=/ style=color:#888>and a link</a>'));
    define('x-internal', (host) => { host._internals = host.attachInternals(); host._internals.role = 'button' });";

fn generated(random: &mut Rng, depth: usize) -> String {
    let mut style = String::new();
    for (property, odds) in [("color", 4), ("background-color", 3)] {
        if random.u8(..odds) == 0 {
            style += &format!("{property}: {};", random.choice(COLOURS).unwrap());
        }
    }
    while random.u8(..4) == 0 {
        style += &format!("{};", random.choice(TRICKS).unwrap());
    }
    let opening = random.choice(TAGS).unwrap();
    let tag = opening.split(' ').next().unwrap();
    let class = if random.u8(..30) == 0 { "veiled" } else { "" };
    let inside: String =
        (0..if depth == 0 { 0 } else { random.usize(..4) }).map(|_| generated(random, depth - 1)).collect();
    format!(
        "<{opening} class='{class}' style='{style}'>{}{inside}</{tag}>",
        if random.u8(..4) > 0 { "Some words" } else { "" }
    )
}

#[test]
fn violations_are_those_of_unscreened_axe() {
    let pages: u64 = std::env::var("SCREEN_PAGES").map_or(30, |pages| pages.parse().unwrap());
    let site = Server::start(|request| {
        let seed = request.path[1..].parse().unwrap_or_default();
        let mut random = Rng::with_seed(seed);
        // Far apart, so that most of a page is nowhere near what axe is asked about.
        let gap = random.choice([24, 24, 300]).unwrap();
        let mut body: String = (0..random.choice([3, 8, 30]).unwrap())
            .map(|_| {
                format!("<div style='position: relative; margin: {gap}px 24px'>{}</div>", generated(&mut random, 3))
            })
            .collect();
        // Text that is shut away turns the screen off for its page, so most pages have none.
        if seed % 4 != 2 {
            body = body.replace("<details", "<details open").replace("content-visibility: hidden", "");
        }
        body += ANIMATION;
        if seed == 1 {
            body += KNOWN_TO_FOOL;
        }
        // With a frame, axe's results take another way.
        if seed % 7 == 3 {
            body += "<iframe srcdoc='<a href=/></a>'></iframe>";
        }
        // Without these, the page is drawn as it is written, and its elements are found another way.
        if seed % 3 == 0 {
            body = body.replace("slot", "plot").replace("x-shaded", "x-plain");
        }
        let [html, own] = [(); 2].map(|()| random.choice(["none", "none", "none", "#fff", "#111"]).unwrap());
        let veil = ".veiled::before { content: ''; position: absolute; inset: 0; background: #000 }";
        framed(
            "Generated",
            &format!(
                "<style>html {{ background: {html} }} body {{ background: {own} }} {veil} a {{ text-decoration: none }}</style>{body}<script>{CUSTOM_ELEMENTS}</script>"
            ),
        )
    });
    let desk = Desk::new();
    desk.write("urls.txt", (1..=pages).map(|seed| format!("/{seed}\n")).collect::<String>());
    let common = ["--urls", "urls.txt", "--only", "accessibility", "--screenshots", "off", "--no-reuse"];
    let [screened, whole] = [&[][..], &["--no-screen"]].map(|flag| desk.run(&site.origin, &[&common, flag].concat()));

    for (screened, whole) in screened.pages.iter().zip(&whole.pages) {
        // Where a rule throws on an element that the screen clears, only the screened run has its verdicts.
        let has_thrown = |id: &str| {
            let unsure = whole.accessibility.as_ref().unwrap().incomplete.iter().filter(|rule| rule.id == id);
            unsure.flat_map(|rule| &rule.nodes).any(|node| node.summary.starts_with("Axe encountered an error"))
        };
        let [a, b] = &[screened, whole].map(|page| {
            let mut violations = page.accessibility.as_ref().unwrap().violations.clone();
            violations.retain(|rule| !has_thrown(&rule.id));
            violations
        });
        let counts = |rules: &[RuleResult]| rules.iter().map(|rule| (rule.id.clone(), rule.count)).collect::<Vec<_>>();
        let nodes = |rules: &[RuleResult]| rules.iter().flat_map(|rule| rule.nodes.clone()).collect::<Vec<_>>();
        let lost = nodes(b).into_iter().find(|node| !nodes(a).contains(node));
        assert_eq!(counts(a), counts(b), "{} {lost:#?}", whole.url);
        assert!(a == b, "other elements fail on {}", whole.url);

        // Only these can be proved to pass where axe is unsure.
        let provable = ["color-contrast", "link-in-text-block", "link-name", "empty-heading"];
        let [a, b] = [screened, whole].map(|page| {
            let mut unsure = counts(&page.accessibility.as_ref().unwrap().incomplete);
            unsure.retain(|(rule, _)| !provable.contains(&rule.as_str()));
            unsure
        });
        assert_eq!(a, b, "{}", whole.url);
    }
    // Page by page, since a rule that throws leaves one element to review in place of all.
    let to_review = |page: &PageResult| -> usize {
        page.accessibility.as_ref().unwrap().incomplete.iter().map(|rule| rule.count).sum()
    };
    let spared = screened.pages.iter().zip(&whole.pages).filter(|(a, b)| to_review(a) < to_review(b)).count();
    assert!(whole.summary.a11y_violations > 100 && spared > 1, "the screen had work to do");
}
