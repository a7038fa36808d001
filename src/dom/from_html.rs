//! Builds the tree from HTML as it was served.

use scraper::node::Element;
use scraper::{Html, Node};
use url::Url;

use super::building::{Data, Kind};
use super::tree::{Dom, Frame};
use crate::text::pattern;

impl Dom {
    pub fn from_html(html: &str, url: &Url) -> Self {
        let document = Html::parse_document(html);
        let base = document.tree.values().filter_map(Node::as_element).find(|element| element.name() == "base");
        let base = base.and_then(|base| url.join(base.attr("href")?).ok()).unwrap_or_else(|| url.clone());

        let nodes = Vec::with_capacity(document.tree.values().len());
        let mut dom = Self { nodes, strings: String::with_capacity(html.len()), ..Self::default() };
        let mut attributes = vec![];
        dom.open_document(Frame { id: String::new(), url: url.clone(), base });
        // For each open node: its children that are still to come, and whether it is shown.
        let mut open = vec![(document.tree.root().children(), true)];
        while let Some((children, shown)) = open.last_mut() {
            let shown = *shown;
            let Some(child) = children.next() else {
                open.pop();
                dom.close();
                continue;
            };
            attributes.clear();
            let (kind, content, visible) = match child.value() {
                Node::Text(text) => (Kind::Text, &**text, shown),
                // Only a declarative shadow root's template is ever rendered.
                Node::Element(element) if element.name() != "template" || element.attr("shadowrootmode").is_some() => {
                    attributes.extend(element.attrs().map(|(name, value)| [dom.keep(name), dom.keep(value)]));
                    (Kind::Element, element.name(), shown && !hides(element))
                }
                Node::Fragment => (Kind::Fragment, "", shown),
                _ => continue,
            };
            open.push((child.children(), visible));
            let content = dom.keep(content);
            dom.open(Data { kind, content, visible, ..Data::default() }, &attributes, None);
        }
        dom
    }
}

fn hides(element: &Element) -> bool {
    matches!(element.name(), "head" | "script" | "style" | "noscript")
        || (element.name() == "dialog" && element.attr("open").is_none())
        || element.attrs().any(|(name, value)| {
            name == "hidden" || (name == "style" && pattern!(r"display\s*:\s*none").is_match(value))
        })
}
