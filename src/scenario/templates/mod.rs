//! Scenarios that need no model, written from what a page has.

mod controls;
mod forms;
mod values;

use std::collections::{HashMap, HashSet};

pub use controls::is_risky;

use crate::capture::Rendered;
use crate::dom::Node;
use crate::dom::elements::Labels;
use crate::dom::selectors::Selectors;
use crate::dom::sign_in::{is_sign_in_address, is_typed_into};
use crate::model::{Action, Category, Check, Scenario, Target};
use crate::site::Site;
use crate::text::{pattern, shorten};

/// The tag of a scenario whose control may rightly do nothing, such as "Next" on the last page.
pub const MAY_IDLE: &str = "may-idle";

/// A scenario, and what makes it the same as one on another page.
pub struct Proposal {
    /// Its kind, which has a limit of its own.
    kind: Kind,
    key: String,
    scenario: Scenario,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Form,
    Button,
    Link,
    Keyboard,
    Stranger,
    SignIn,
    /// Once for the site.
    Once,
}

impl Kind {
    fn limit(self) -> usize {
        match self {
            Self::Form => 40,
            Self::Button => 24,
            Self::Stranger | Self::Once => 5,
            Self::SignIn => 2,
            Self::Link | Self::Keyboard => 4,
        }
    }
}

/// One page, as the templates read it.
struct Page<'a> {
    rendered: &'a Rendered,
    /// Its address, without the site's origin.
    place: &'a str,
    labels: Labels<'a>,
    selectors: Selectors<'a>,
}

impl<'a> Page<'a> {
    fn target(&self, node: Node<'a>) -> Target {
        self.labels.target(node, self.selectors.of(node))
    }

    fn scenario(&self, category: Category, name: impl std::fmt::Display) -> Scenario {
        Scenario::at(self.place, category, format!("{name} on {}", shorten(self.place, 80)))
    }
}

/// `layout` tells pages that are built alike.
pub fn propose(rendered: &Rendered, place: &str, layout: &str, site: &Site) -> Vec<Proposal> {
    let dom = &rendered.dom;
    let page = Page {
        rendered,
        place,
        labels: Labels::new(dom),
        selectors: Selectors::new(dom, &rendered.selectors_from_browser),
    };
    let mut proposals = forms::propose(&page);
    proposals.extend(controls::propose(&page, &site.scope));
    let mut add = |kind, key: &str, scenario| proposals.push(Proposal { kind, key: key.into(), scenario });

    // A trap takes a script that listens to keys, which a page's own fields or its inline scripts may bring.
    let own_script = dom.tagged("script").any(|script| {
        script.children().any(|code| pattern!("key(down|press)|'Tab'").is_match(code.characters().unwrap_or_default()))
    });
    let has_handler = dom.elements().any(|node| node.has("onkeydown") || node.has("onblur"));
    let has_form = dom.elements().filter(|node| node.is_visible() && is_typed_into(*node)).count() > 1;
    let keyboard = page.scenario(Category::Accessibility, "The keyboard is not trapped").then(
        Action::PressKey,
        None,
        Some("Shift"),
    );
    add(
        Kind::Keyboard,
        &format!("{layout} {} {has_form}", own_script || has_handler),
        keyboard.expect(Check::NoKeyboardTrap, None),
    );

    if let Some(area) = private_area(place).filter(|_| site.settings.signs_in() && !is_sign_in_address(dom.url())) {
        let scenario = page.scenario(Category::Auth, "A stranger is refused").expect(Check::AccessDenied, None);
        add(Kind::Stranger, area, Scenario { anonymous: true, ..scenario });
    }
    if rendered.size.page_height > 2 * rendered.size.window_height {
        let scroll = page.scenario(Category::Performance, "Scrolling shifts nothing").then(
            Action::ScrollTo,
            None,
            Some("bottom"),
        );
        add(Kind::Once, "scroll", scroll.expect(Check::NoLayoutShift, None).expect(Check::NoExceptions, None));
    }
    let claims_to_fit =
        dom.tagged("meta").any(|meta| meta.get("name") == "viewport" && meta.get("content").contains("device-width"));
    if claims_to_fit && rendered.size.page_width <= rendered.size.window_width {
        let narrow = page.scenario(Category::Visual, "The page fits a narrow window").then(
            Action::Resize,
            None,
            Some("480x800"),
        );
        add(Kind::Once, "narrow", narrow.expect(Check::NoOverflow, None).expect(Check::NoExceptions, None));
    }
    let unknown = if dom.url().fragment().is_some_and(|route| route.starts_with('/')) {
        "#/tester-no-such-page"
    } else {
        "tester-no-such-page"
    };
    add(
        Kind::Once,
        "unknown",
        Scenario::at(unknown, Category::ErrorHandling, "An unknown address is handled".into())
            .expect(Check::NotFound, None),
    );
    proposals
}

/// The start of a path or route, if it names a private part of a site. Further in, such a word may be a person's name,
/// a tag or a chapter of a manual.
fn private_area(place: &str) -> Option<&str> {
    let start = pattern!(
        r"^([^#]*#!?)?(/([a-z]{2}([-_][a-z]{2})?|-|app|user))?/((my-|wp-)?(admin|accounts?|settings|dashboard|billing|orders|invoices|private|inbox)([/?.]|$)|profile/?$)"
    );
    let is_way_in = pattern!("sign-?up|register|reset|forgot|recover|confirm|verify").is_match(place);
    start.find(place).filter(|_| !is_way_in).map(|area| area.as_str())
}

/// The scenarios of a site: each once, and only so many of each kind.
#[derive(Default)]
pub struct Collection {
    pub scenarios: Vec<Scenario>,
    /// How many were left out for a limit.
    pub left_out: usize,
    seen: HashSet<(Kind, String)>,
    counts: HashMap<Kind, usize>,
}

impl Collection {
    pub fn add(&mut self, proposals: impl IntoIterator<Item = Proposal>, wanted: impl Fn(Category) -> bool) {
        for Proposal { kind, key, scenario } in
            proposals.into_iter().filter(|proposal| wanted(proposal.scenario.category))
        {
            if self.seen.insert((kind, key)) {
                let count = self.counts.entry(kind).or_default();
                *count += 1;
                if *count <= kind.limit() {
                    self.scenarios.push(scenario);
                } else {
                    self.left_out += 1;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_an_address_marks_it_as_private() {
        for place in ["/admin/users/1", "/wp-admin/", "/de/account", "/user/settings", "/_/#/settings/mail", "/profile"]
        {
            assert!(private_area(place).is_some(), "{place}");
        }
        for place in [
            "/author/admin/",
            "/docs/billing",
            "/privacy-settings",
            "/explore/users",
            "/profile/ann",
            "/accounts/signup/",
            "/?q=/admin",
        ] {
            assert_eq!(private_area(place), None, "{place}");
        }
    }
}
