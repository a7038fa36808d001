//! CSS selectors that match one element.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;

use super::{Dom, Node};
use crate::text::pattern;

/// Steps into a shadow root or a frame.
pub const PIERCE: &str = " >>> ";
/// The attributes that name an element, the most lasting first.
const NAMING: [&str; 4] = ["id", "data-testid", "name", "aria-label"];

/// Names the elements of one tree.
pub struct Selectors<'a> {
    /// How many elements of a document have each value of a naming attribute.
    uses: HashMap<(u32, &'a str, &'a str), usize>,
    /// By index, an element's place among its siblings with the same tag, or 0 if it has none. Filled as needed.
    places: RefCell<HashMap<usize, usize>>,
    from_browser: &'a HashMap<usize, String>,
}

impl<'a> Selectors<'a> {
    /// `from_browser` holds selectors, by node index, for elements where [`needs_browser`] is true.
    pub fn new(dom: &'a Dom, from_browser: &'a HashMap<usize, String>) -> Self {
        let mut uses = HashMap::new();
        for node in dom.elements() {
            for (name, value) in node.attributes().filter(|(name, _)| NAMING.contains(name)) {
                *uses.entry((node.data().frame, name, value)).or_default() += 1;
            }
        }
        Self { uses, places: RefCell::default(), from_browser }
    }

    pub fn of(&self, element: Node<'a>) -> String {
        let inside = self.from_browser.get(&element.index).cloned().unwrap_or_else(|| self.within_document(element));
        match element.lineage().find(|node| node.is_document()).and_then(Node::parent) {
            Some(frame) => format!("{}{PIERCE}{inside}", self.of(frame)),
            None => inside,
        }
    }

    fn within_document(&self, element: Node<'a>) -> String {
        let mut steps = Vec::new();
        for node in element.lineage().take_while(|node| node.is_element()) {
            if let Some(name) = self.unique_name(node) {
                steps.push(name);
                break;
            }
            steps.push(match self.place_of(node) {
                0 => escape(node.tag()),
                place => format!("{}:nth-of-type({place})", escape(node.tag())),
            });
            if node.tag() == "body" {
                break;
            }
        }
        steps.reverse();
        steps.join(" > ")
    }

    fn place_of(&self, element: Node<'a>) -> usize {
        let mut places = self.places.borrow_mut();
        if !places.contains_key(&element.index) {
            let siblings = element.parent().into_iter().flat_map(Node::children);
            let alike: Vec<_> = siblings.filter(|sibling| sibling.tag() == element.tag()).collect();
            let first = usize::from(alike.len() > 1);
            places.extend(alike.iter().map(|sibling| sibling.index).zip(first..));
        }
        places[&element.index]
    }

    fn unique_name(&self, node: Node<'a>) -> Option<String> {
        NAMING.into_iter().find_map(|name| {
            let value = node.attribute(name).filter(|value| !value.is_empty() && value.len() <= 80)?;
            if self.uses[&(node.data().frame, name, value)] > 1 || value.contains(PIERCE) || is_generated(value) {
                return None;
            }
            Some(match name {
                "id" => format!("#{}", escape(value)),
                _ => format!("{}[{name}=\"{}\"]", escape(node.tag()), escape_with(value, |c| !matches!(c, '"' | '\\'))),
            })
        })
    }
}

/// The rendered tree shows where slotted and shadow elements are drawn, not where a selector would find them.
pub fn needs_browser(element: Node) -> bool {
    element.lineage().take_while(|node| node.is_element()).any(|node| node.data().in_shadow)
}

/// Whether a framework made this name up, so that it will differ on the next load.
pub fn is_generated(name: &str) -> bool {
    pattern!(r"^[:«_]r\w*[:»_]$|^(ember|mui-|radix-|headlessui-|react-aria|_aria_|ext-gen|yui_)|[0-9a-f]{8}|\d{6}")
        .is_match(name)
}

fn escape(name: &str) -> String {
    let escaped = escape_with(name, |c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_') || !c.is_ascii());
    match escaped.chars().next() {
        Some(first @ ('0'..='9' | '-')) => format!("\\{:06x}{}", first as u32, &escaped[1..]),
        _ => escaped,
    }
}

fn escape_with(text: &str, is_plain: impl Fn(char) -> bool) -> String {
    text.chars().fold(String::new(), |mut escaped, c| {
        let _ = match c {
            _ if c.is_control() || (c == ' ' && !is_plain(c)) => write!(escaped, "\\{:06x}", c as u32),
            _ if is_plain(c) => write!(escaped, "{c}"),
            _ => write!(escaped, "\\{c}"),
        };
        escaped
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_selector_matches_just_its_element() {
        let mut random = fastrand::Rng::with_seed(2);
        let names = ["a", "a", "1x", "-2", "x y", "q&quot;\\", "é", "a.b:c[0]", "", "line\nbreak"];
        for _ in 0..200 {
            let mut html = String::new();
            for number in 0..30 {
                let tag = random.choice(["div", "span", "section", "x:y"]).unwrap();
                let (attribute, name) =
                    (random.choice(["id", "name", "title"]).unwrap(), random.choice(names).unwrap());
                html += &format!("<{tag} n={number} {attribute}=\"{name}\">");
                html += random.choice(["", "</div>", "</span>", "</section>"]).unwrap();
            }
            let dom = Dom::from_html(&html, &"http://a.test/".parse().unwrap()).unwrap();
            let (parsed, none) = (scraper::Html::parse_document(&html), HashMap::new());
            let selectors = Selectors::new(&dom, &none);
            for element in dom.elements().filter(|element| element.has("n")) {
                let selector = selectors.of(element);
                let found: Vec<_> =
                    parsed.select(&selector.as_str().try_into().unwrap()).map(|e| e.attr("n")).collect();
                assert_eq!(found, [element.attribute("n")], "{selector}");
            }
        }
    }
}
