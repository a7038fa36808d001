//! Builds the tree from HTML as it was served.

use std::time::{Duration, Instant};

use html5ever::tendril::TendrilSink;
use scraper::node::Element;
use scraper::{Html, HtmlTreeSink, Node};
use url::Url;

use super::building::{Data, Kind};
use super::limits::{DEEPEST, Extent, TooLarge};
use super::tree::{Dom, Frame};
use crate::text::pattern;

/// How many bytes are parsed between two looks at the limits. A few can reopen thousands of unclosed tags.
const PORTION: usize = 1024;
/// The parser's time grows with the square of a tag's attributes, for one.
const MOST_TIME: Duration = Duration::from_secs(20);

impl Dom {
    pub fn from_html(html: &str, url: &Url) -> Result<Self, TooLarge> {
        let document = parse(html)?;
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
        dom.within_limits()
    }
}

/// Stops soon after a limit is passed, since the whole might not fit in memory.
fn parse(mut html: &str) -> Result<Html, TooLarge> {
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let (began, mut counted, mut extent) = (Instant::now(), 0, Extent::default());
    while !html.is_empty() {
        let (portion, rest) = html.split_at(html.floor_char_boundary(PORTION));
        parser.process(portion.into());
        html = rest;

        let tree = &parser.tokenizer.sink.sink.0.borrow().tree;
        let nodes = tree.values().len();
        // Comments take as much room.
        let elements = tree.values().rev().take(nodes - counted).filter(|node| !node.is_text()).count();
        counted = nodes;
        let depth = tree.nodes().next_back().map_or(0, |last| last.ancestors().take(DEEPEST + 1).count());
        extent = extent.with(elements, depth);
        extent.check()?;
        if began.elapsed() > MOST_TIME {
            return Err(TooLarge::Time);
        }
    }
    Ok(parser.finish())
}

fn hides(element: &Element) -> bool {
    matches!(element.name(), "head" | "script" | "style" | "noscript")
        || (element.name() == "dialog" && element.attr("open").is_none())
        || element.attrs().any(|(name, value)| {
            name == "hidden" || (name == "style" && pattern!(r"display\s*:\s*none").is_match(value))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(html: &str) -> Result<Dom, TooLarge> {
        Dom::from_html(html, &"http://a.test/".parse().unwrap())
    }

    #[test]
    fn a_page_past_a_limit_is_refused_before_it_is_read_to_its_end() {
        assert_eq!(read(&"<div>".repeat(1_000_000)).err(), Some(TooLarge::Depth));
        let unclosed: String = (0..400).map(|number| format!("<b id=b{number}>")).collect();
        assert_eq!(read(&format!("<p>{unclosed}{}", "<p>x".repeat(100_000))).err(), Some(TooLarge::Elements));
        assert_eq!(read(&("<div>".repeat(1000) + &"<br>".repeat(100_000))).err(), Some(TooLarge::Nesting));
        assert!(read(&"<div>".repeat(1000)).is_ok());
    }

    #[test]
    fn any_markup_can_be_read_and_portions_change_nothing() {
        let sample = "<base href=/b/><title>é &amp; 日本</title><nav><a href='x?y#z' class=logout>Out</a></nav>\r\n\
            <main role=main><form id=f action=/a><label for=p>Pass<input id=p type=password></label><button>Go</form>\
            <table><tr><td><template shadowrootmode=open><dialog open><h1>Hi</template><svg><a xlink:href=/s>\
            <meta http-equiv=refresh content='0; url=/r'><select form=f><option>1<textarea>t</textarea><!-- c -->";
        let scope = crate::scope::Scope::new("http://a.test/".parse().unwrap(), &Default::default());
        for (html, shift) in crate::mutation::of(&[sample], 300).zip((0..PORTION).cycle()) {
            let html = format!("<!--{}-->{html}", " ".repeat(PORTION - shift));
            let Ok(dom) = read(&html) else { continue };
            assert_eq!(parse(&html).unwrap().html(), Html::parse_document(&html).html());
            crate::dom::elements::read(&dom, &crate::dom::selectors::Selectors::new(&dom, &Default::default()), &scope);
            crate::dom::sign_in::asks_to_sign_in(&dom);
            crate::dom::content::Content::of(&dom).is_unfinished();
        }
    }
}
