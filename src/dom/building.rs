//! How a tree is stored and built. Its strings share one buffer, so that a node costs no allocation.

use std::ops::Range;

use super::Layout;
use super::tree::{Dom, Frame};

/// A stretch of one of the tree's buffers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    fn of(range: Range<usize>) -> Self {
        Self(range.start as u32, range.end as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    Element,
    Text,
    Document,
    #[default]
    Fragment,
}

#[derive(Debug, Default)]
pub(super) struct Data {
    pub kind: Kind,
    /// An element's tag in lower case, or a text's characters.
    pub content: Span,
    pub attributes: Span,
    pub visible: bool,
    /// Its own, and empty without a browser or for what is not rendered.
    pub layout: Span,
    pub backend_id: u32,
    pub in_shadow: bool,
    pub listens_for_clicks: bool,
    pub frame: u32,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
}

impl Dom {
    pub(super) fn keep(&mut self, text: &str) -> Span {
        let start = self.strings.len();
        self.strings += text;
        Span::of(start..self.strings.len())
    }

    pub(super) fn string(&self, span: Span) -> &str {
        &self.strings[span.range()]
    }

    pub(super) fn open_document(&mut self, frame: Frame) {
        self.frames.push(frame);
        self.open(Data { kind: Kind::Document, visible: true, ..Data::default() }, &[], None);
        self.nodes.last_mut().expect("it was just added").frame = self.frames.len() as u32 - 1;
    }

    /// Adds a child to the open node, and opens it.
    pub(super) fn open(&mut self, mut data: Data, attributes: &[[Span; 2]], layout: Option<Layout>) {
        if let Some(&parent) = self.open.last() {
            (data.parent, data.frame) = (parent as u32, self.nodes[parent].frame);
            if data.kind == Kind::Text && self.node(parent).tag() == "textarea" {
                data.content = Span::default();
            }
        }
        let is_button = |&[name, kind]: &[Span; 2]| {
            let is = |button: &&str| self.string(kind).eq_ignore_ascii_case(button);
            self.string(name) == "type" && ["submit", "button", "reset"].iter().any(is)
        };
        let is_typed_into =
            data.kind == Kind::Element && self.string(data.content) == "input" && !attributes.iter().any(is_button);
        let first = self.attributes.len();
        for &[name, value] in attributes {
            if !is_typed_into || self.string(name) != "value" {
                self.attributes.push([name, value]);
            } else if !value.range().is_empty() {
                // All that is kept of a value is that there is one.
                self.attributes.push([name, Span::default()]);
            }
        }
        data.attributes = Span::of(first..self.attributes.len());
        let first = self.layouts.len();
        self.layouts.extend(layout);
        data.layout = Span::of(first..self.layouts.len());
        self.open.push(self.nodes.len());
        self.extent = self.extent.with(usize::from(data.kind == Kind::Element), self.open.len());
        self.nodes.push(data);
    }

    pub(super) fn add_pseudo_layout(&mut self, layout: Layout) {
        if let Some(&owner) = self.open.last() {
            self.pseudo_layouts.entry(owner).or_default().push(layout);
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(index) = self.open.pop() {
            self.nodes[index].end = self.nodes.len() as u32;
        }
    }
}
