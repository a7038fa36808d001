//! Reads a journey's links off an app's navigation.

use std::collections::HashSet;

use url::Url;

use super::NavLink;
use crate::capture::Rendered;
use crate::dom::Node;
use crate::dom::content::is_frame_of_app;
use crate::dom::elements::destination;
use crate::dom::sign_in::is_sign_in_address;
use crate::scope::actions::is_action_link;
use crate::scope::identity::{Identity, without_anchor};
use crate::scope::{Likeness, Scope};

const MOST_LINKS: usize = 60;
/// An app with fewer links than this in its frame, besides those to its home, keeps its menu in the page.
const A_MENU: usize = 2;

/// The harmless links in the app's frame, in its menus too, but not in its footer.
pub fn read(page: &Rendered, scope: &Scope) -> Vec<NavLink> {
    let in_footer = |node: Node| node.is_within(|outer| outer.tag() == "footer" || outer.role() == "contentinfo");
    let written = |wanted: &dyn Fn(Node) -> bool| -> HashSet<Url> {
        page.dom.elements().filter(|node| wanted(*node)).filter_map(destination).collect()
    };
    let (all, in_frame) =
        (written(&|_| true), written(&|node| node.tag() == "a" && node.is_within(is_frame_of_app) && !in_footer(node)));
    let actions: HashSet<_> =
        page.elements.links.iter().filter(|link| is_action_link(link)).map(|link| &link.href).collect();

    let pick = |wanted: &dyn Fn(&Url) -> bool| {
        let (mut seen, mut kinds) = (HashSet::new(), HashSet::new());
        let links = page
            .elements
            .links
            .iter()
            .filter(|link| !link.text.is_empty() && !actions.contains(&link.href) && wanted(&link.href));
        let pages = links.filter_map(|link| {
            let url = if page.routes.contains(&link.href) { link.href.clone() } else { without_anchor(&link.href) };
            let kind = Likeness::of(&url);
            let is_page = url == link.href
                && scope.refuses_link(&url).is_none()
                && !is_sign_in_address(&url)
                && (!kind.endless || kinds.insert(kind));
            (is_page && seen.insert(Identity::loosely(&url))).then(|| NavLink {
                name: link.text.clone(),
                href: scope.place_of(&url).into(),
                url,
                expect: Default::default(),
            })
        });
        pages.take(MOST_LINKS).collect::<Vec<_>>()
    };
    // A link that is not written in the page was found by clicking a navigation item.
    let menu = pick(&|href| in_frame.contains(href) || !all.contains(href));
    let leads_on = |link: &&NavLink| !page.dom.url().as_str().starts_with(link.url.as_str());
    if menu.iter().filter(leads_on).count() >= A_MENU { menu } else { pick(&|_| true) }
}
