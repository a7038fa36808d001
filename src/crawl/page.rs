//! What the crawl keeps of a capture.

use std::collections::{HashMap, HashSet};

use url::Url;

use crate::capture::{PageCapture, Rendered};
use crate::checks;
use crate::dom::Node;
use crate::dom::elements::anchors;
use crate::model::{Elements, SitePage};
use crate::scope::Scope;
use crate::scope::actions::is_action_link;
use crate::scope::identity::{Identity, without_anchor};
use crate::text::{decode_percent, digest};

/// A visited page, before it has a place in the site map.
pub struct Crawled {
    pub page: SitePage,
    pub anchors: Anchors,
    pub(super) targets: Vec<Target>,
}

/// A page in scope that another leads to.
pub struct Target {
    pub url: Url,
    pub identity: Identity,
    pub is_action: bool,
}

impl Target {
    pub fn new(url: Url, is_action: bool) -> Self {
        Self { identity: Identity::of(&url), url, is_action }
    }
}

/// What it takes to tell whether a fragment leads somewhere on a page.
#[derive(Default)]
pub struct Anchors {
    names: HashSet<Box<str>>,
    /// Whether a script could answer a fragment that names nothing.
    pub scripted: bool,
    /// The same for pages that show the same text.
    pub fingerprint: String,
}

impl Anchors {
    pub fn of(page: &Rendered) -> Self {
        let routes = page.routes.iter().filter_map(Url::fragment);
        let names = anchors(&page.dom).chain(page.scripted_anchors.iter().map(String::as_str)).chain(routes);
        let shown = page.dom.root().descendants().filter(|node| node.is_visible()).filter_map(Node::characters);
        let fingerprint = digest(&shown.fold(page.dom.title(), |all, text| all + text.trim_ascii()));
        Self { names: names.map(Into::into).collect(), scripted: page.dom.has_scripts(), fingerprint }
    }

    pub fn has(&self, fragment: &str) -> bool {
        let name = decode_percent(fragment);
        // Markdown renderers prefix the ids of headings, and a script makes up for it.
        [fragment, &name, &format!("user-content-{name}")].iter().any(|name| self.names.contains(*name))
    }
}

impl Crawled {
    /// Takes the elements out of the capture.
    pub fn from(capture: &mut PageCapture, scope: &Scope) -> Self {
        let traits = checks::traits(capture, scope);
        let mut page = SitePage {
            url: capture.url.clone(),
            requested_url: capture.redirected_from().cloned(),
            title: String::new(),
            depth: 0,
            status_code: capture.status_code(),
            linked_from: vec![],
            is_login_page: traits.is_login_page,
            requires_auth: traits.requires_auth,
            console_errors: traits.console_errors,
            network_errors: traits.network_errors,
            elements: Elements::default(),
        };
        let Ok(rendered) = &mut capture.page else {
            return Self { page, anchors: Anchors::default(), targets: vec![] };
        };
        let targets = targets(rendered);
        page.title = rendered.dom.title();
        page.elements = std::mem::take(&mut rendered.elements);
        Self { page, anchors: Anchors::of(rendered), targets }
    }
}

/// Each once, in the order of the page. One link that looks like an action is enough to mark it.
fn targets(page: &Rendered) -> Vec<Target> {
    let mut targets: Vec<Target> = vec![];
    let mut places = HashMap::new();
    for link in page.elements.links.iter().filter(|link| !link.is_external) {
        let is_action = is_action_link(link);
        // `<a href="#">Delete</a>` says nothing about the page that it is on.
        if is_action && link.href.fragment().is_some() && without_anchor(&link.href) == without_anchor(page.dom.url()) {
            continue;
        }
        let url = if page.routes.contains(&link.href) { link.href.clone() } else { without_anchor(&link.href) };
        let place = *places.entry(url).or_insert_with_key(|url| {
            targets.push(Target::new(url.clone(), false));
            targets.len() - 1
        });
        targets[place].is_action |= is_action;
    }
    targets
}
