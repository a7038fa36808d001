//! The tree as it is rendered: shadow roots and frames are part of it, and what people typed is not.

use std::collections::HashMap;

use url::Url;

use super::building::{Data, Kind, Span};
use super::{Extent, Layout, TooLarge};
use crate::model::Rect;
use crate::text::{shorten, squeeze};

const TEXT: &str = "#text";
const LONGEST_TITLE: usize = 1000;

/// Nodes in document order, so that a subtree is a range and no walk needs recursion.
#[derive(Debug, Default)]
pub struct Dom {
    pub(super) nodes: Vec<Data>,
    pub(super) strings: String,
    /// Names and values.
    pub(super) attributes: Vec<[Span; 2]>,
    pub(super) layouts: Vec<Layout>,
    /// Those of `::before`, `::after` and the like, by the index of their element.
    pub(super) pseudo_layouts: HashMap<usize, Vec<Layout>>,
    pub(super) frames: Vec<Frame>,
    /// The path to the node that is being built.
    pub(super) open: Vec<usize>,
    pub(super) extent: Extent,
    pub(super) has_closed_shadow_roots: bool,
}

/// A document: the page's own, or that of a frame in scope.
#[derive(Debug)]
pub struct Frame {
    /// The browser's name for it.
    pub id: String,
    pub url: Url,
    /// What its relative addresses are resolved against.
    pub base: Url,
}

impl Dom {
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { dom: self, index }
    }

    /// The page's own first.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn url(&self) -> &Url {
        &self.frames[0].url
    }

    pub fn elements(&self) -> impl Iterator<Item = Node<'_>> {
        self.root().descendants().filter(|node| node.is_element())
    }

    /// The elements with this tag in the page's own document.
    pub fn tagged<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.elements().filter(move |node| node.tag() == tag && node.data().frame == 0)
    }

    pub fn title(&self) -> String {
        let title = self.tagged("title").find(|title| !title.is_within(|node| node.tag() == "svg"));
        title.map(|title| shorten(&title.all_text(), LONGEST_TITLE)).unwrap_or_default()
    }

    pub fn within_limits(self) -> Result<Self, TooLarge> {
        self.extent.check().map(|()| self)
    }

    pub fn has_shadow_roots(&self) -> bool {
        self.nodes.iter().any(|node| node.in_shadow)
    }

    /// Whether there is one that no script of ours can look into.
    pub fn has_closed_shadow_roots(&self) -> bool {
        self.has_closed_shadow_roots
    }

    pub fn has_scripts(&self) -> bool {
        self.elements().any(|node| node.tag() == "script" || node.attributes().any(|(name, _)| name.starts_with("on")))
    }
}

/// An element, a text or a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    dom: &'a Dom,
    pub index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    pub(super) fn data(self) -> &'a Data {
        &self.dom.nodes[self.index]
    }

    /// In lower case. That of anything but an element begins with `#`.
    #[inline]
    pub fn tag(self) -> &'a str {
        match self.data().kind {
            Kind::Element => self.dom.string(self.data().content),
            Kind::Text => TEXT,
            Kind::Document => "#document",
            Kind::Fragment => "#fragment",
        }
    }

    pub fn is_element(self) -> bool {
        self.data().kind == Kind::Element
    }

    pub fn is_document(self) -> bool {
        self.data().kind == Kind::Document
    }

    /// The characters of a text node.
    pub fn characters(self) -> Option<&'a str> {
        (self.data().kind == Kind::Text).then(|| self.dom.string(self.data().content))
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.spans().iter().map(move |&[name, value]| (self.dom.string(name), self.dom.string(value)))
    }

    #[inline]
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        let is_it = |[own, _]: &&[Span; 2]| self.dom.strings.as_bytes()[own.range()] == *name.as_bytes();
        self.spans().iter().find(is_it).map(|&[_, value]| self.dom.string(value))
    }

    fn spans(self) -> &'a [[Span; 2]] {
        &self.dom.attributes[self.data().attributes.range()]
    }

    /// The index after that of its last descendant.
    pub(super) fn end(self) -> usize {
        self.data().end as usize
    }

    /// An attribute's value without surrounding space, or nothing.
    pub fn get(self, name: &str) -> &'a str {
        self.attribute(name).map_or("", str::trim)
    }

    pub fn has(self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub fn role(self) -> &'a str {
        self.get("role")
    }

    /// What developers call it, which is mostly English whatever the page's language: its classes and ids.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        ["class", "id", "data-testid"].into_iter().flat_map(move |name| self.get(name).split_ascii_whitespace())
    }

    pub fn is_named(self, pattern: &regex::Regex) -> bool {
        self.names().any(|name| pattern.is_match(name))
    }

    pub fn is_visible(self) -> bool {
        self.data().visible
    }

    pub fn layout(self) -> Option<&'a Layout> {
        self.dom.layouts[self.data().layout.range()].first()
    }

    pub fn pseudo_layouts(self) -> &'a [Layout] {
        self.dom.pseudo_layouts.get(&self.index).map_or(&[], Vec::as_slice)
    }

    pub fn rect(self) -> Option<Rect> {
        self.layout().map(|layout| layout.rect)
    }

    pub fn is_in_shadow(self) -> bool {
        self.data().in_shadow
    }

    pub fn listens_for_clicks(self) -> bool {
        self.data().listens_for_clicks
    }

    pub fn backend_id(self) -> u32 {
        self.data().backend_id
    }

    pub fn frame(self) -> &'a Frame {
        &self.dom.frames[self.data().frame as usize]
    }

    pub fn in_top_frame(self) -> bool {
        self.data().frame == 0
    }

    /// An attribute as an absolute address.
    pub fn address(self, name: &str) -> Option<Url> {
        self.frame().base.join(self.attribute(name)?).ok()
    }

    pub fn parent(self) -> Option<Self> {
        (self.index != 0).then(|| self.dom.node(self.data().parent as usize))
    }

    /// This node, and then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether this node or an ancestor passes the test.
    pub fn is_within(self, test: impl FnMut(Self) -> bool) -> bool {
        self.lineage().any(test)
    }

    /// Whether the other is this node or a descendant.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.end()).contains(&other.index)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.end()).then(|| self.dom.node(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.end()))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.end()).map(move |index| self.dom.node(index))
    }

    /// The descendants, without those that `prune` picks or anything inside them.
    pub fn descendants_except(self, mut prune: impl FnMut(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            while next < self.end() {
                let node = self.dom.node(next);
                if !prune(node) {
                    next += 1;
                    return Some(node);
                }
                next = node.end();
            }
            None
        })
    }

    /// Whether its text runs on with that of its neighbours.
    pub fn is_inline(self) -> bool {
        matches!(
            self.tag(),
            TEXT | "a"
                | "span"
                | "b"
                | "i"
                | "em"
                | "strong"
                | "code"
                | "small"
                | "u"
                | "s"
                | "sub"
                | "sup"
                | "mark"
                | "abbr"
                | "time"
                | "kbd"
                | "samp"
                | "var"
                | "tt"
                | "cite"
                | "q"
                | "font"
                | "bdi"
                | "slot"
        )
    }

    pub fn is_heading(self) -> bool {
        matches!(self.tag(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6") || self.role() == "heading"
    }

    /// The text that a visitor sees.
    pub fn text(self) -> String {
        self.text_where(Self::is_visible)
    }

    /// What a control is called, as far as it says so itself.
    pub fn label(self) -> String {
        let text = Some(self.all_text()).filter(|text| !text.is_empty());
        text.or_else(|| ["aria-label", "value", "title"].iter().find_map(|name| self.attribute(name)).map(squeeze))
            .unwrap_or_default()
    }

    /// The text, shown or not.
    pub fn all_text(self) -> String {
        self.text_where(|_| true)
    }

    fn text_where(self, wanted: impl Fn(Self) -> bool) -> String {
        let mut text = String::new();
        for node in self.descendants_except(|node| matches!(node.tag(), "script" | "style" | "select")) {
            match node.characters() {
                Some(characters) if wanted(node) => text += characters,
                _ if node.is_element() && node.is_inline() => {}
                _ => text.push(' '),
            }
        }
        squeeze(&text)
    }
}
