//! Sums up all that is in a page and could alter what axe says of it or how it looks.

use std::collections::HashSet;
use std::sync::Arc;

use base64::Engine;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use url::Url;

use crate::browser::{Tab, World};
use crate::capture::screenshot::{Steadied, steady_times};
use crate::compute::compute;
use crate::dom::{Dom, Node};
use crate::model::Accessibility;
use crate::site::Site;
use crate::text::pattern;

/// axe's selectors hold no less of an attribute's end than this.
const TOKEN_END: usize = 8;

/// A page as it was when its snapshot was taken.
pub struct Fingerprint {
    pub(super) address: String,
    /// Markup, layout, styles and state, without tokens and the digits of times.
    pub(super) content: String,
    /// What else a screenshot depends on: those times as it shows them, and the secrets that it must hide.
    pub(super) looks: String,
    tokens: Vec<String>,
}

/// From `scripts/unseen-state.js`.
#[derive(Deserialize)]
struct Unseen {
    css: String,
    state: String,
}

impl Fingerprint {
    /// `None` if the page has content that cannot be read.
    pub(super) async fn take(
        site: &Arc<Site>,
        tab: &Tab,
        world: &World,
        dom: &Arc<Dom>,
        linked_css: String,
    ) -> Option<Self> {
        let is_opaque = |node: Node| match node.tag() {
            "audio" | "video" => true,
            "canvas" | "iframe" | "frame" | "object" | "embed" => node.is_visible(),
            _ => node.attributes().any(|(name, value)| name != "href" && value.contains("blob:")),
        };
        if dom.frames().len() > 1 || dom.has_closed_shadow_roots() || dom.elements().any(is_opaque) {
            return None;
        }
        let touched = tab.touched_style_files().await.ok()?;
        let unseen: Unseen = world.run(include_str!("../scripts/unseen-state.js"), (touched,)).await.ok()?;
        let steadied = steady_times(world, false).await.ok()?;
        let (dom, site) = (dom.clone(), site.clone());
        Some(compute(move || Self::of(&dom, &unseen, &steadied, &(linked_css + &unseen.css), &site)).await)
    }

    fn of(dom: &Dom, Unseen { css, state }: &Unseen, steadied: &Steadied, all_css: &str, site: &Site) -> Self {
        let start = site.scope.start();
        let (mut content, mut shown, mut tokens) = (Sha256::new(), state.clone(), vec![]);
        let mut add = |bytes: &[u8]| content.update([&bytes.len().to_le_bytes(), bytes].concat());
        add(portless(css, start).as_bytes());
        add(portless(state, start).as_bytes());
        let mut times = String::new();
        let labels: HashSet<_> =
            dom.elements().flat_map(|node| node.get("aria-labelledby").split_whitespace()).collect();
        for node in dom.root().descendants() {
            let parent = node.parent().expect("it is below the root");
            add(&parent.index.to_le_bytes());
            add(node.tag().as_bytes());
            for layout in node.layout().into_iter().chain(node.pseudo_layouts()) {
                let colours = [layout.colour, layout.background].into_iter().flatten();
                let colours = colours.flat_map(|colour| colour.channels.into_iter().chain([colour.alpha]));
                let place = [layout.rect.x, layout.rect.y, layout.rect.width, layout.rect.height];
                add(&place.into_iter().chain(colours).flat_map(f32::to_le_bytes).collect::<Vec<_>>());
            }
            match node.characters() {
                Some(_) if parent.tag() == "script" && !node.is_visible() => {}
                Some(text)
                    if (steadied.contains_key(text) || is_time(text, parent)) && !is_in_a_name(parent, &labels) =>
                {
                    let pictured = steadied.get(text).map_or(text, String::as_str);
                    times += pictured;
                    shown += pictured;
                    add(text.replace(|c: char| c.is_ascii_digit(), "0").as_bytes());
                }
                Some(text) => {
                    shown += text;
                    add(text.as_bytes());
                }
                None => {}
            }
            for (name, value) in node.attributes() {
                add(name.as_bytes());
                add(without_tokens(name, value, all_css, &mut tokens).as_bytes());
            }
        }
        let hidden: Vec<_> = site.secrets.distinct().into_iter().filter(|secret| shown.contains(secret)).collect();
        Self {
            address: portless(dom.url().as_str(), start),
            content: base64::prelude::BASE64_STANDARD.encode(content.finalize()),
            looks: strong_digest(format!("{times} {hidden:?}")),
            tokens,
        }
    }

    /// Whether the results would still point at the same elements on a page with other tokens.
    pub fn outlasts_tokens(&self, results: &Accessibility) -> bool {
        let nodes = results.violations.iter().chain(&results.incomplete).flat_map(|rule| &rule.nodes);
        let mut selectors = nodes.flat_map(|node| &node.target);
        !selectors.any(|selector| self.tokens.iter().any(|token| selector.contains(&token[token.len() - TOKEN_END..])))
    }
}

fn is_time(text: &str, element: Node) -> bool {
    let looks_it = pattern!(r"^\s*(\d+([.,]\d+)? ?(ms|µs|s|sec)|\d\d?(:\d\d){1,2}( ?[ap]m)?)\s*$");
    element.has("datetime") || looks_it.is_match(text)
}

/// Digits in a name could make it differ from a label or from another name, so those count. `labels` are the ids of
/// the elements that name others.
fn is_in_a_name(element: Node, labels: &HashSet<&str>) -> bool {
    let is_name = |outer: Node| {
        let is_widget = pattern!("^(button|link|tab|option|treeitem|checkbox|radio|switch|menuitem|searchbox)")
            .is_match(outer.role());
        matches!(outer.tag(), "a" | "button" | "summary" | "label" | "caption")
            || is_widget
            || labels.contains(outer.get("id"))
    };
    element.is_within(is_name)
}

/// Leaves out what changes with each visit or sign-in, where neither a visitor, axe nor a stylesheet reads it.
fn without_tokens(name: &str, value: &str, css: &str, tokens: &mut Vec<String>) -> String {
    let read_up_to = match name {
        "href" | "action" if !value.contains('#') => value.find('?').unwrap_or(value.len()),
        "content" | "nonce" => 0,
        _ if ["data-", "hx-", "on"].iter().any(|prefix| name.starts_with(prefix)) => 0,
        _ => value.len(),
    };
    let (kept, rest) = value.split_at(read_up_to);
    let rest = pattern!(r"(?-u)[\w-]{20,}|\b[0-9a-f]{10,}\b").replace_all(rest, |found: &regex::Captures| {
        let token = &found[0];
        let is_random = token.contains(|c: char| c.is_ascii_digit()) || token.bytes().all(|b| b.is_ascii_hexdigit());
        if !is_random || css.contains(token) || css.contains(&format!("attr({name}")) {
            return token.to_owned();
        }
        tokens.push(token.into());
        String::new()
    });
    format!("{kept}{rest}")
}

/// A folder is served on another port each time.
pub(super) fn portless(text: &str, start: &Url) -> String {
    text.replace(&start.origin().ascii_serialization(), "")
}

pub(super) fn strong_digest(bytes: impl AsRef<[u8]>) -> String {
    base64::prelude::BASE64_STANDARD.encode(Sha256::digest(bytes))
}
