//! Proves which elements pass the rules about markup that apply to most of a page.

use crate::dom::Node;

/// Tags that have no role of note, and that add the text in them to a name.
const WRAPPERS: [&str; 19] = [
    "span", "div", "p", "code", "tt", "pre", "em", "strong", "b", "i", "u", "small", "sub", "sup", "cite", "kbd",
    "samp", "var", "bdi",
];
/// Tags whose roles leave their children exposed.
const CONTAINERS: [&str; 19] = [
    "a", "ul", "ol", "li", "dl", "dt", "dd", "table", "tbody", "tr", "td", "th", "section", "h1", "h2", "h3", "h4",
    "h5", "h6",
];

/// The rules about ARIA attributes pass over what is hidden from screen readers. An area goes by its image.
pub fn may_misuse_aria(element: Node) -> bool {
    let is_hidden = || element.is_within(|outer| outer.attribute("aria-hidden") == Some("true"));
    is_annotated(element) && (element.tag() == "area" || !is_hidden())
}

pub fn may_hide_a_tab_stop(element: Node) -> bool {
    let may_take_focus = |node: Node| {
        matches!(node.tag(), "a" | "area" | "input" | "textarea" | "select" | "summary" | "button" | "details")
            || node.has("tabindex")
    };
    element.has("aria-hidden") && (may_take_focus(element) || element.descendants().any(may_take_focus))
}

pub fn may_be_a_nameless_link(element: Node) -> bool {
    element.tag() == "a" && !shows_words(element)
}

pub fn may_be_a_nameless_heading(element: Node) -> bool {
    (element.is_heading() || element.has("role")) && !shows_words(element)
}

pub fn may_be_a_list_of_other_things(element: Node) -> bool {
    let belongs = |child: Node| match child.characters() {
        Some(text) => text.trim_ascii().is_empty(),
        None => is_plain(child, &["li"]),
    };
    matches!(element.tag(), "ul" | "ol") && !element.children().all(belongs)
}

pub fn may_be_a_stray_item(element: Node) -> bool {
    let lists: &[&str] = match element.tag() {
        "li" => &["ul", "ol"],
        "dt" | "dd" => &["dl"],
        _ => return false,
    };
    !element.parent().is_some_and(|parent| is_plain(parent, lists))
}

pub fn may_hide_a_control(element: Node) -> bool {
    element.children().any(Node::is_element) && !is_plain(element, &WRAPPERS) && !is_plain(element, &CONTAINERS)
}

/// Whether it may mean something else than its tag does. A custom element can say so without attributes.
fn is_annotated(element: Node) -> bool {
    element.tag().contains('-')
        || element.attributes().any(|(name, _)| name.starts_with("aria-") || matches!(name, "role" | "inert"))
}

fn is_plain(element: Node, tags: &[&str]) -> bool {
    tags.contains(&element.tag()) && !is_annotated(element)
}

fn shows_words(element: Node) -> bool {
    // JavaScript takes a byte order mark for a space.
    let is_words = |text: &str| text.chars().any(|c| !c.is_whitespace() && c != '\u{feff}');
    let is_apart = |node: Node| node.is_element() && !(is_plain(node, &WRAPPERS) && node.is_visible());
    !is_annotated(element) && element.descendants_except(is_apart).filter_map(Node::characters).any(is_words)
}
