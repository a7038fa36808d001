//! Builds the tree from Chromium's `DOMSnapshot`, whose fields for typed values are never read.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use url::Url;

use super::Layout;
use super::building::{Data, Kind, Span};
use super::tree::{Dom, Frame};
use crate::model::Rect;

/// The documents of one renderer process. Numbers index `strings`, with -1 for none.
#[derive(Deserialize)]
pub struct Snapshot {
    documents: Vec<Document>,
    strings: Vec<Box<str>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    #[serde(rename = "documentURL")]
    url: i32,
    #[serde(rename = "baseURL")]
    base: i32,
    frame_id: i32,
    nodes: Nodes,
    layout: Boxes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<i32>,
    node_type: Vec<u8>,
    node_name: Vec<i32>,
    node_value: Vec<i32>,
    backend_node_id: Vec<u32>,
    attributes: Vec<Vec<i32>>,
    shadow_root_type: Sparse,
    content_document_index: Sparse,
    pseudo_type: Sparse,
    is_clickable: Sparse,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sparse {
    index: Vec<usize>,
    value: Vec<i32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Boxes {
    node_index: Vec<usize>,
    styles: Vec<Vec<i32>>,
    bounds: Vec<[f32; 4]>,
}

/// Where a document sits in the page.
#[derive(Clone, Copy, Default)]
struct Placement {
    x: f32,
    y: f32,
    concealed: bool,
}

impl Dom {
    /// `remote` holds the snapshots of frames in other processes, by the backend id of the element that owns each.
    /// Frames that `in_scope` rejects are left empty. `None` if the snapshot has no document.
    pub fn from_snapshot(
        page: &Snapshot,
        remote: &HashMap<u32, Snapshot>,
        in_scope: &dyn Fn(&Url) -> bool,
    ) -> Option<Self> {
        let mut dom = Self::default();
        dom.add_document(page, 0, Placement::default(), remote, in_scope)?;
        Some(dom)
    }

    fn add_document(
        &mut self,
        snapshot: &Snapshot,
        number: usize,
        place: Placement,
        remote: &HashMap<u32, Snapshot>,
        in_scope: &dyn Fn(&Url) -> bool,
    ) -> Option<()> {
        let document = snapshot.documents.get(number)?;
        let url: Url = snapshot.string(document.url).parse().ok()?;
        if !self.frames().is_empty() && url.scheme() != "about" && !in_scope(&url) {
            return None;
        }
        let base = snapshot.string(document.base).parse().unwrap_or_else(|_| url.clone());
        self.open_document(Frame { id: snapshot.string(document.frame_id).to_string(), url, base });

        let nodes = &document.nodes;
        let set = |sparse: &Sparse| sparse.index.iter().copied().collect::<HashSet<_>>();
        let (shadow, pseudo, clickable) =
            (set(&nodes.shadow_root_type), set(&nodes.pseudo_type), set(&nodes.is_clickable));
        self.has_closed_shadow_roots |=
            nodes.shadow_root_type.value.iter().any(|&kind| snapshot.string(kind) == "closed");
        let inner = &nodes.content_document_index;
        let inner: HashMap<_, _> = inner.index.iter().zip(&inner.value).collect();
        let mut boxes = vec![None; nodes.parent_index.len()];
        for (number, &index) in document.layout.node_index.iter().enumerate().rev() {
            boxes[index] = Some(number);
        }
        // A string is kept once, however many nodes have it.
        let (mut tags, mut kept) = (HashMap::new(), vec![None; snapshot.strings.len()]);
        let mut keep = |dom: &mut Self, id: i32| match kept.get_mut(id as usize) {
            Some(span) => *span.get_or_insert_with(|| dom.keep(snapshot.string(id))),
            None => Span::default(),
        };
        let mut attributes = vec![];

        // For each open node: its index in the snapshot, whether it conceals what it holds, and if it is a shut <details>.
        let mut open = vec![(0, place.concealed, false)];
        for (index, &parent) in nodes.parent_index.iter().enumerate().skip(1) {
            if !matches!(nodes.node_type[index], 1 | 3) {
                continue;
            }
            let Some(depth) = open.iter().rposition(|entry| entry.0 == parent) else { continue };
            open.drain(depth + 1..).for_each(|_| self.close());
            let layout = boxes[index].map(|number| snapshot.layout(&document.layout, number, place));
            if pseudo.contains(&index) {
                layout.into_iter().for_each(|layout| self.add_pseudo_layout(layout));
                continue;
            }
            let (_, mut concealed, in_shut_details) = open[depth];

            let (kind, content) = match (nodes.node_type[index], nodes.node_name[index]) {
                (1, tag) => {
                    (Kind::Element, *tags.entry(tag).or_insert_with(|| self.keep(&snapshot.string(tag).to_lowercase())))
                }
                _ => (Kind::Text, keep(self, nodes.node_value[index])),
            };
            attributes.clear();
            attributes
                .extend(nodes.attributes[index].chunks_exact(2).map(|pair| [keep(self, pair[0]), keep(self, pair[1])]));
            let is_tagged = |tag| kind == Kind::Element && self.string(content) == tag;
            concealed |= (in_shut_details && !is_tagged("summary")) || layout.is_some_and(|layout| layout.conceals);
            let shut = is_tagged("details") && !attributes.iter().any(|&[name, _]| self.string(name) == "open");
            let visible = layout.is_some_and(|layout| layout.shows && !concealed);
            let rect = layout.map(|layout| layout.rect).unwrap_or_default();
            let inside = Placement { x: rect.x, y: rect.y, concealed: !visible };
            let backend_id = nodes.backend_node_id[index];
            let (in_shadow, listens_for_clicks) = (shadow.contains(&index), clickable.contains(&index));
            let data = Data { kind, content, visible, backend_id, in_shadow, listens_for_clicks, ..Data::default() };
            self.open(data, &attributes, layout);
            open.push((index as i32, concealed, shut));

            if let Some(&&number) = inner.get(&index) {
                self.add_document(snapshot, number as usize, inside, remote, in_scope);
            } else if let Some(snapshot) = remote.get(&backend_id) {
                self.add_document(snapshot, 0, inside, &HashMap::new(), in_scope);
            }
        }
        open.iter().for_each(|_| self.close());
        Some(())
    }
}

impl Snapshot {
    fn string(&self, id: i32) -> &str {
        self.strings.get(id as usize).map_or("", |string| string)
    }

    fn layout(&self, boxes: &Boxes, number: usize, place: Placement) -> Layout {
        let style = |at: usize| boxes.styles[number].get(at).map_or("", |&id| self.string(id));
        let [x, y, width, height] = boxes.bounds[number];
        let layout = Layout::new(Rect { x, y, width, height }, std::array::from_fn(style));
        Layout { rect: Rect { x: x + place.x, y: y + place.y, width, height }, ..layout }
    }
}
