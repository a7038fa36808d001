//! The main content of a page, as distinct from the frame that the app puts around every page.

use super::elements::{field_kind, is_button, is_dialog};
use super::{Dom, Layout, Node};
use crate::phrases;
use crate::text::{pattern, squeeze};

/// The most prose, in letters, that a page can have and still be a bare message.
const SHORT: usize = 400;

/// What a visitor came for.
pub struct Content<'a> {
    pub root: Node<'a>,
    /// The visible elements.
    pub elements: Vec<Node<'a>>,
    /// The visible text, in order.
    pub blocks: Vec<Block<'a>>,
}

/// A run of text: a heading, a paragraph, a cell, a label.
pub struct Block<'a> {
    pub element: Node<'a>,
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading,
    Prose,
    /// In a list item or a table cell.
    Row,
    /// Nothing but links, buttons, labels or column headings.
    Control,
    Code,
}

impl<'a> Content<'a> {
    pub fn of(dom: &'a Dom) -> Self {
        let landmarks =
            dom.elements().filter(|node| (node.tag() == "main" || node.role() == "main") && node.in_top_frame());
        let rendered = landmarks.filter(|main| main.layout().is_some() || main.descendants().any(Node::is_visible));
        // Apps may keep several, of which all but one are empty.
        let main = rendered.max_by_key(|main| main.descendants().filter(|node| node.is_visible()).count());
        let root = main.or_else(|| column_beside_menu(dom)).or_else(|| dom.tagged("body").next()).unwrap_or(dom.root());
        let content = Self::within(root, |node| {
            is_frame_of_app(node) || is_top_bar(node) || is_small_print(node) || is_consent_banner(node)
        });
        // What looks like navigation is the content of a <main> that has nothing else.
        if main.is_some() && content.is_blank() { Self::within(root, is_consent_banner) } else { content }
    }

    /// The content of any element, without the parts that `omit` picks.
    pub fn within(root: Node<'a>, omit: impl FnMut(Node<'a>) -> bool) -> Self {
        let mut content = Self { root, elements: vec![], blocks: vec![] };
        for node in root.descendants_except(omit) {
            match node.characters() {
                Some(text) if node.is_visible() || text.trim().is_empty() => content.add_text(node, text),
                None if node.is_visible() => content.elements.push(node),
                _ => {}
            }
        }
        content.blocks.iter_mut().for_each(|block| block.text = squeeze(&block.text));
        content
    }

    fn add_text(&mut self, node: Node<'a>, text: &str) {
        let element = node.lineage().find(|outer| !outer.is_inline()).unwrap_or(self.root);
        let open = self.blocks.last_mut().filter(|block| block.element == element);
        if text.trim().is_empty() {
            open.into_iter().for_each(|block| block.text.push(' '));
            return;
        }
        let kind = kind_of(node, self.root);
        match open {
            Some(block) => {
                block.text += text;
                // Punctuation between links does not make prose of them.
                if matches!(block.kind, Kind::Control | Kind::Code)
                    && kind != Kind::Control
                    && text.contains(char::is_alphabetic)
                {
                    block.kind = kind;
                }
            }
            None => self.blocks.push(Block { element, text: text.into(), kind }),
        }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    pub fn fields(&self) -> impl Iterator<Item = Node<'a>> {
        self.elements.iter().copied().filter(|node| field_kind(*node).is_some())
    }

    /// The labels of the buttons, links and checkboxes, if there are only a few and no other field: all that a visitor can do here.
    pub fn only_choices(&self) -> Vec<String> {
        let controls: Vec<_> = self
            .elements
            .iter()
            .filter(|node| matches!(node.tag(), "a" | "label") || is_button(**node))
            .map(|node| node.label())
            .collect();
        if controls.len() <= 3 && self.fields().all(|field| field.get("type") == "checkbox") {
            controls
        } else {
            vec![]
        }
    }

    /// Pictures, players and embedded documents that are larger than an icon.
    pub fn media(&self) -> impl Iterator<Item = Node<'a>> {
        self.elements.iter().copied().filter(|node| {
            matches!(node.tag(), "img" | "svg" | "canvas" | "video" | "audio" | "iframe" | "frame" | "embed" | "object")
                && node.rect().is_none_or(|rect| rect.width > 32.0 || rect.height > 32.0)
        })
    }

    /// How much there is to read, in letters, apart from controls and code.
    pub fn amount(&self) -> usize {
        let readable = self.blocks.iter().filter(|block| !matches!(block.kind, Kind::Control | Kind::Code));
        readable.map(|block| letters(&block.text)).sum()
    }

    pub fn is_short(&self) -> bool {
        self.amount() <= SHORT
    }

    pub fn is_blank(&self) -> bool {
        self.blocks.is_empty()
            && self.media().chain(self.fields()).next().is_none()
            && !self.elements.iter().any(|node| is_button(*node))
    }

    /// A spinner, a skeleton or "Loading…" that has no more than a heading and controls beside it.
    pub fn lone_loader(&self) -> Option<Node<'a>> {
        if !self.is_short() {
            return None;
        }
        let says_so =
            self.blocks.iter().find(|block| block.kind != Kind::Control && phrases::loading().is_match(&block.text));
        let drawn = || [self.root].into_iter().chain(self.elements.iter().copied()).find(|node| is_loader(*node));
        let loader = says_so.map(|block| block.element).or_else(drawn)?;
        let apart = |node: Node| !loader.contains(node) && !node.is_within(is_loader);
        let other_text =
            self.blocks.iter().any(|b| !matches!(b.kind, Kind::Heading | Kind::Control) && apart(b.element));
        (!other_text && !self.media().any(apart) && self.fields().count() <= 1).then_some(loader)
    }

    /// Whether the page seems to be waiting for what it is going to show.
    pub fn is_unfinished(&self) -> bool {
        self.is_blank() || self.lone_loader().is_some()
    }
}

/// Where there are no landmarks: the wide column that stands beside a narrow one of nothing but links.
fn column_beside_menu(dom: &Dom) -> Option<Node<'_>> {
    let width = dom.tagged("body").next()?.rect()?.width;
    let is_menu = |column: Node| {
        let menu = Content::within(column, |_| false);
        menu.elements.iter().filter(|node| node.tag() == "a").count() >= 3 && menu.amount() < 40
    };
    let at_left_edge = |node: &Node| {
        node.in_top_frame()
            && node.rect().is_some_and(|rect| rect.x < width * 0.1 && rect.width < width * 0.3 && rect.height > 50.0)
    };
    dom.elements().filter(at_left_edge).find_map(|menu| {
        let edge = menu.rect()?;
        let is_beside = |other: &Node| {
            other
                .rect()
                .is_some_and(|rect| rect.x >= edge.right() - 1.0 && rect.y < edge.bottom() && rect.width > width * 0.5)
        };
        menu.parent()?.children().find(is_beside).filter(|_| is_menu(menu))
    })
}

/// A coloured strip of links across the top, which is a header by whatever name. One of that name may be under another.
fn is_top_bar(node: Node) -> bool {
    let is_strip = |layout: &Layout| {
        layout.background.is_some()
            && (layout.rect.y < 10.0 || (layout.rect.y < 60.0 && node.is_named(pattern!("^header$"))))
            && layout.rect.height < 120.0
            && layout.rect.width > 5.0 * layout.rect.height
    };
    node.layout().is_some_and(is_strip)
        && !matches!(node.tag(), "body" | "main")
        && node.descendants().filter(|inner| inner.tag() == "a").count() >= 2
        && letters(&node.text()) < 200
}

/// A dialog, or a fixed box that is named as one or lies over the rest of the page.
pub fn is_overlay(node: Node) -> bool {
    let Some(layout) = node.layout().filter(|layout| layout.fixed && node.is_element()) else { return is_dialog(node) };
    let covers = || {
        let page = node.lineage().filter_map(Node::rect).last().unwrap_or_default();
        let is_shell = node.descendants().any(|inner| matches!(inner.tag(), "main" | "nav" | "table"));
        layout.background.is_some()
            && layout.rect.width >= page.width * 0.95
            && layout.rect.height >= 400.0
            && !is_shell
    };
    is_dialog(node) || node.is_named(pattern!("modal|overlay|wall|gate|backdrop")) || covers()
}

/// A copyright line, which is a footer by whatever name.
fn is_small_print(node: Node) -> bool {
    let first = node.children().next().and_then(Node::characters);
    first.is_some_and(|text| text.trim_start().starts_with('©')) && !node.is_inline() && node.tag() != "body"
}

/// A text's length, with each character of Chinese, Japanese or Korean worth the letters that it replaces.
pub fn letters(text: &str) -> usize {
    text.chars().map(|c| if c >= '\u{2e80}' { 3 } else { 1 }).sum()
}

fn kind_of(text: Node, root: Node) -> Kind {
    let mut kind = Kind::Prose;
    for node in text.lineage().take_while(|node| *node != root) {
        match node.tag() {
            _ if node.is_heading() => return Kind::Heading,
            "pre" | "code" | "samp" | "kbd" | "tt" if kind == Kind::Prose => kind = Kind::Code,
            "a" | "button" | "label" | "th" | "legend" | "summary" | "select" => kind = Kind::Control,
            _ if matches!(node.role(), "button" | "link" | "tab" | "columnheader" | "combobox") => kind = Kind::Control,
            "li" | "td" | "dd" | "dt" if kind == Kind::Prose => kind = Kind::Row,
            _ if matches!(node.role(), "row" | "listitem") && kind == Kind::Prose => kind = Kind::Row,
            _ => {}
        }
    }
    kind
}

fn is_loader(node: Node) -> bool {
    let endless = (node.role() == "progressbar" && !node.has("aria-valuenow"))
        || (node.tag() == "progress" && !node.has("value"));
    let named = node.is_named(pattern!(
        r"spinner|skeleton|shimmer|(^|[-_])(pre)?loader|^loading|[-_]loading$|^animate-(spin|pulse)$"
    ));
    // A wrapper may keep such a name after its content has come.
    endless || ((named || node.get("aria-busy") == "true") && letters(&node.text()) < 40)
}

/// Navigation, page headers and footers, side bars and tool bars.
pub fn is_frame_of_app(node: Node) -> bool {
    let in_content =
        || node.is_within(|outer| matches!(outer.tag(), "main" | "article" | "section") || outer.role() == "main");
    let named = || {
        let part = pattern!(
            r"^((app|site|main|top|side|left|global|primary|page|admin|secondary)[-_]?)?(nav|navbar|navigation|menu|menubar|sidebar|topbar|toolbar|breadcrumbs?|footer|masthead|appbar|tabs)$|^((app|site|top|global)[-_]?)header$"
        );
        node.is_named(part)
            && !node.descendants().any(|inner| matches!(inner.tag(), "h1" | "main" | "table" | "article"))
    };
    match (node.tag(), node.role()) {
        ("html" | "body" | "main", _) => false,
        ("nav" | "aside", _) => true,
        (_, "navigation" | "banner" | "contentinfo" | "complementary" | "menubar" | "menu" | "toolbar" | "tablist") => {
            true
        }
        ("header" | "footer", _) => !in_content(),
        _ => named(),
    }
}

/// A box over the page that asks about cookies.
pub fn is_consent_banner(node: Node) -> bool {
    (is_dialog(node) || node.layout().is_some_and(|layout| layout.fixed))
        && node.is_element()
        && !node.descendants().any(|inner| matches!(inner.tag(), "main" | "nav") || inner.get("type") == "password")
        && node.descendants().any(|inner| inner.is_visible() && (is_button(inner) || inner.tag() == "a"))
        && {
            let text = node.text();
            letters(&text) < 3000 && phrases::consent().is_match(&text)
        }
}
