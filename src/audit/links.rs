//! Broken links, to pages that were visited and to those beyond the crawl's limits.

use std::collections::{BTreeMap, HashMap, HashSet};

use futures_util::{StreamExt, stream};
use url::Url;

use super::anchors;
use super::run::Audit;
use crate::Result;
use crate::capture::Rendered;
use crate::checks::{Observation, rules};
use crate::compute::compute;
use crate::crawl::{Anchors, Crawl};
use crate::dom::Dom;
use crate::http::FetchError;
use crate::model::{BrokenLink, PageStatus, SkipReason};
use crate::scope::actions::{carries_token, is_action_address, is_action_link};
use crate::scope::identity::{Identity, without_anchor, without_fragment};
use crate::site::Site;
use crate::text::count;

const MOST_LINKS: usize = 2000;
/// Look-alikes fail alike, and asking for all of them would be the load that sampling avoids.
const MOST_SAMPLED: usize = 50;

/// Reports the links to visited pages that turned out to be missing or down.
pub fn report_visited(audit: &Audit, crawl: &Crawl) {
    let mut ledger = audit.ledger();
    for (number, page) in crawl.map.pages.iter().enumerate().take(ledger.pages.len()) {
        let (result, facts) = &ledger.pages[number];
        let (is_missing, reason) = (facts.is_missing, result.reasons.first().cloned().unwrap_or_default());
        let is_down = result.status == PageStatus::Crashed && page.status_code.is_none_or(|status| status >= 500);
        let url = page.requested_url.as_ref().unwrap_or(&page.url);
        if (is_missing || is_down) && !page.linked_from.is_empty() {
            ledger.broken_links.push(BrokenLink {
                url: url.clone(),
                linked_from: page.linked_from.clone(),
                status_code: page.status_code,
            });
        }
        if !is_missing {
            continue;
        }
        let why = page
            .status_code
            .filter(|status| *status >= 400)
            .map_or("a not-found page".into(), |status| format!("HTTP {status}"));
        for source in &page.linked_from {
            ledger.findings.add(source, &audit.access.viewport.name, broken_link(audit.site, crawl, source, url, &why));
        }
        if page.linked_from.is_empty() {
            let name = audit.site.scope.name_of(url);
            ledger.findings.add(
                &page.url,
                &audit.access.viewport.name,
                Observation::new(&rules::PAGE_ERROR, &name, format!("{name}: {reason}")),
            );
        }
    }
}

/// Requests the addresses that were linked but not visited, and then checks every link's anchor.
pub async fn check_unvisited(audit: &Audit<'_>, crawl: &Crawl) -> Result<()> {
    let anchored = anchors::links(crawl);
    let documents: HashSet<_> = anchored.keys().map(|url| Identity::of(&without_fragment(url))).collect();
    let links = unvisited_links(audit, crawl);
    let total = links.len();
    let check = |(url, sources): (Url, Vec<Url>)| {
        let with_anchors = documents.contains(&Identity::of(&url));
        async move { (probe(audit.site, &url, with_anchors).await, url, sources) }
    };
    let mut checks = stream::iter(links).map(check).buffered(audit.site.settings.pages_at_once()).enumerate();
    let mut fetched = HashMap::new();
    while let Some((done, (state, url, sources))) = checks.next().await {
        audit.tester.report("Checking links", done + 1, total, &url);
        let mut ledger = audit.ledger();
        match state {
            State::Works(anchors) => fetched.extend(anchors.map(|anchors| (Identity::of(&url), anchors))),
            State::Unverified(why) => ledger.not_covered(format!("Links that are unverified: {why}"), [url]),
            State::Broken(status_code, why) => {
                for source in &sources {
                    ledger.findings.add(
                        source,
                        &audit.access.viewport.name,
                        broken_link(audit.site, crawl, source, &url, &why),
                    );
                }
                ledger.broken_links.push(BrokenLink { url, linked_from: sources, status_code });
            }
        }
    }
    drop(checks);
    anchors::check(audit, crawl, anchored, &fetched).await
}

/// With the pages that link to each. What is left out goes in the ledger.
fn unvisited_links(audit: &Audit, crawl: &Crawl) -> Vec<(Url, Vec<Url>)> {
    let skipped = |reasons: &'static [SkipReason]| {
        let linked = crawl
            .map
            .skipped
            .iter()
            .filter(|skipped| reasons.contains(&skipped.reason) && !skipped.linked_from.is_empty());
        linked.map(|skipped| (skipped.url.clone(), skipped.linked_from.clone()))
    };
    let mut external: BTreeMap<Url, Vec<Url>> = BTreeMap::new();
    for page in &crawl.map.pages {
        for link in page.elements.links.iter().filter(|link| link.is_external && !is_action_link(link)) {
            let sources = external.entry(without_fragment(&link.href)).or_default();
            if sources.last() != Some(&page.url) {
                sources.push(page.url.clone());
            }
        }
    }
    let (settings, mut ledger) = (&audit.site.settings, audit.ledger());
    if !external.is_empty() && (!settings.check_external || settings.block_external) {
        let flag = if settings.check_external { "--block-external is on" } else { "--check-external" };
        ledger.not_covered(format!("{} to other sites ({flag})", count(external.len(), "link")), []);
        external.clear();
    }
    external.retain(|url, _| !is_action_address(url) && !carries_token(url));

    let own =
        skipped(&[SkipReason::Limit, SkipReason::Depth]).chain(skipped(&[SkipReason::Sampled]).take(MOST_SAMPLED));
    let (routes, mut links): (Vec<_>, Vec<_>) = own.chain(external).partition(|(url, _)| url.fragment().is_some());
    let beyond = links.split_off(links.len().min(MOST_LINKS));
    for (what, left_out) in [
        ("Links to hash routes that were not visited, which only a visit can check (--max-pages)".into(), routes),
        (format!("Links beyond the first {MOST_LINKS} that were not visited"), beyond),
    ] {
        if !left_out.is_empty() {
            ledger.not_covered(what, left_out.into_iter().map(|(url, _)| url));
        }
    }
    links
}

enum State {
    Works(Option<Anchors>),
    Broken(Option<u16>, String),
    Unverified(String),
}

/// What fails is asked for once more before it is called broken.
async fn probe(site: &Site, url: &Url, with_anchors: bool) -> State {
    match probe_once(site, url, with_anchors).await {
        State::Broken(None | Some(500..), _) => probe_once(site, url, with_anchors).await,
        state => state,
    }
}

async fn probe_once(site: &Site, url: &Url, with_anchors: bool) -> State {
    let own = site.scope.contains(url);
    let refuses = |next: &Url| {
        if own { site.scope.refuses_redirect(next) } else { is_action_address(next).then_some(SkipReason::Destructive) }
    };
    match site.client.follow(url, &site.scope, refuses).await {
        Ok(response) => match response.status() {
            ..=399 if with_anchors && own && !response.is_file() => {
                let landed = response.url.clone();
                let Ok(html) = response.text().await else { return State::Works(None) };
                let read = move || {
                    Some(Anchors::of(&Rendered {
                        dom: Dom::from_html(&html, &landed).ok()?.into(),
                        ..Rendered::default()
                    }))
                };
                State::Works(compute(read).await)
            }
            ..=399 => State::Works(None),
            401..=403 | 406 => State::Unverified("the server refused an anonymous or automated request".into()),
            // Other sites turn crawlers away with all sorts of codes.
            status if own || matches!(status, 404 | 410) => State::Broken(Some(status), format!("HTTP {status}")),
            _ => State::Unverified("another site answered with an error that may be meant for crawlers".into()),
        },
        Err(FetchError::Refused(..)) => State::Unverified("they redirect out of scope, or to an action".into()),
        Err(error @ (FetchError::RateLimited | FetchError::Timeout | FetchError::TooLarge)) => {
            State::Unverified(error.to_string())
        }
        Err(error) => State::Broken(None, error.to_string()),
    }
}

fn broken_link(site: &Site, crawl: &Crawl, source: &Url, target: &Url, why: &str) -> Observation {
    let name = site.scope.name_of(target);
    let links = crawl.page_at.get(&Identity::of(source)).map_or(&[][..], |&page| &crawl.map.pages[page].elements.links);
    let text = links
        .iter()
        .find(|link| link.href == *target || without_anchor(&link.href) == *target)
        .map_or("", |link| &link.text);
    Observation::new(&rules::BROKEN_LINK, &name, format!("Broken link to {name} ({why})"))
        .detail(format!("The link “{text}” leads to {target}: {why}"))
        .by_third_party(!site.scope.is_first_party(target))
}
