//! axe-core's violations, grouped by what their elements have in common.

use super::Observation;
use crate::capture::{Rendered, axe};
use crate::dom::selectors::PIERCE;
use crate::model::Category;

/// Rules whose verdict depends on the stylesheets.
const ABOUT_LOOKS: [&str; 3] = ["color-contrast", "link-in-text-block", "target-size"];
/// Rules that fault the page's structure or order as a whole, whichever elements they point at.
const ABOUT_THE_PAGE: [&str; 5] = ["region", "heading-order", "landmark-unique", "landmark-one-main", "tabindex"];

/// With `looks_differ`, the page lacks a stylesheet through our doing.
pub fn observations(page: &Rendered, looks_differ: bool) -> impl Iterator<Item = Observation> {
    let violations = page.accessibility.iter().flat_map(|results| &results.violations);
    violations.filter(move |rule| !(looks_differ && ABOUT_LOOKS.contains(&&*rule.id))).flat_map(|rule| {
        let about = axe::catalogue().rules.get(&rule.id);
        rule.nodes.iter().map(move |node| {
            let cause = if ABOUT_THE_PAGE.contains(&&*rule.id) { "" } else { &node.cause };
            Observation {
                rule: rule.id.clone(),
                cause: cause.into(),
                category: Category::Accessibility,
                severity: rule.impact,
                third_party: false,
                message: if cause.is_empty() { rule.help.clone() } else { format!("{} ({cause})", rule.help) },
                fix: format!("{}.", about.map_or(&rule.help, |about| &about.description)),
                help_url: about.map(|about| about.help_url.clone()),
                detail: node.summary.clone(),
                selector: Some(node.target.join(PIERCE)),
                html: Some(node.html.clone()),
                rect: node.rect,
            }
        })
    })
}
