//! Findings about screenshots that differ from their baselines.

use std::collections::{BTreeSet, HashMap};

use url::Url;

use super::Difference;
use super::elements::Changed;
use crate::checks::{Observation, rules};
use crate::text::count;

/// When more elements than this differ, the first has most likely pushed the others about.
pub const MOST_CAUSES: usize = 6;

/// What changed on one page.
pub struct PageChange {
    pub url: Url,
    pub viewport: String,
    /// From the top down.
    causes: Vec<Changed>,
    detail: String,
}

impl PageChange {
    /// `None` without any element.
    pub fn of(url: Url, viewport: String, mut elements: Vec<Changed>, difference: &Difference) -> Option<Self> {
        let mut lines = vec![format!("{} changed.", count(difference.pixels as usize, "pixel"))];
        if difference.is_resized() {
            let [before, after] = difference.sizes.map(|(width, height)| format!("{width}x{height}"));
            lines.push(format!("The picture was {before}, and is now {after}."));
        }
        lines.extend(elements.iter().take(MOST_CAUSES).map(|element| format!("- {}", element.name)));
        if elements.len() > MOST_CAUSES {
            lines.push("- and more below, which may only have moved".into());
            elements.truncate(1);
        }
        (!elements.is_empty()).then(|| Self { url, viewport, causes: elements, detail: lines.join("\n") })
    }
}

/// Elements that changed on just the same pages are taken to have one cause, which the first of them stands for.
pub fn by_cause(changes: &[PageChange]) -> Vec<(&PageChange, Observation)> {
    let sightings = || changes.iter().flat_map(|page| page.causes.iter().map(move |element| (page, element)));
    let mut pages_of: HashMap<&str, BTreeSet<&Url>> = HashMap::new();
    for (page, element) in sightings() {
        pages_of.entry(&element.selector).or_default().insert(&page.url);
    }
    let mut groups: HashMap<_, (&Changed, BTreeSet<&str>)> = HashMap::new();
    for (_, element) in sightings() {
        let (_, selectors) = groups.entry(&pages_of[&*element.selector]).or_insert((element, BTreeSet::new()));
        selectors.insert(&element.selector);
    }
    let observe = |page: &PageChange, element: &Changed| {
        let (first, selectors) = &groups[&pages_of[&*element.selector]];
        let message = match selectors.len() - 1 {
            0 => format!("Visual change in {}", first.name),
            others => format!("Visual change in {} and {}", first.name, count(others, "other element")),
        };
        placed(Observation::new(&rules::VISUAL_CHANGE, &first.selector, message).detail(&page.detail), element)
    };
    sightings().map(|(page, element)| (page, observe(page, element))).collect()
}

/// An element that differs from one visit to the next.
pub fn unstable(element: &Changed) -> Observation {
    let Changed { selector, name, .. } = element;
    let message = format!("{selector} looks different on every visit, so it cannot be compared");
    let detail = format!("To leave {name} out, add this to tester.json:\n\"masks\": {}", serde_json::json!([selector]));
    placed(Observation::new(&rules::VISUAL_UNSTABLE, selector, message).detail(detail), element)
}

fn placed(seen: Observation, element: &Changed) -> Observation {
    Observation { selector: Some(element.selector.clone()), rect: Some(element.rect), ..seen }
}
