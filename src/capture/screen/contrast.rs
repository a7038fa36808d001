//! Proves which text has enough contrast.
//!
//! It does not work out what is on top. It takes every colour that could be behind a text, in any order and any mix,
//! and passes the text only if the worst case would pass.

use std::collections::HashMap;

use super::{has_words, ink_of, luminance, ratio};
use crate::dom::{Colour, Dom, Flow, Layout, Node};
use crate::model::Rect;

/// WCAG's ratio for small text, and a little for rounding.
const ENOUGH: f32 = 4.52;
/// The height of the bands by which boxes are looked up.
const BAND: f32 = 256.0;
const MOST_BANDS: i32 = 4000;
const WHITE: Colour = Colour { channels: [255.0; 3], alpha: 1.0 };

pub fn may_be_illegible(element: Node, painters: &Painters) -> bool {
    // What is in a slot counts as the text of the element around it.
    let has_text = is_control(element) || element.children().any(has_words);
    element.children().any(|child| child.tag() == "slot") || (has_text && is_legible(element, painters) != Some(true))
}

fn is_control(element: Node) -> bool {
    matches!(element.tag(), "input" | "select" | "textarea")
}

fn is_legible(element: Node, painters: &Painters) -> Option<bool> {
    let mut areas = element.children().filter(|child| has_words(*child)).map(Node::rect).collect::<Option<Vec<_>>>()?;
    let (ink, own) = (ink_of(element)?, element.rect()?);
    // axe looks behind the element's box when it finds no text in that, and it finds none in a shadow root.
    if is_control(element) || !areas.iter().all(|area| own.holds(area)) || element.children().any(Node::is_in_shadow) {
        areas.push(own);
    }

    let mut backdrop = Backdrop::default();
    let (mut covered, mut in_flow) = (false, true);
    for outer in element.lineage().filter(|outer| outer.is_element() && outer.tag() != "slot") {
        let layout = outer.layout().filter(|layout| !layout.sunk)?;
        if covered {
            continue;
        }
        backdrop.add(paint_of(outer, layout))?;
        let opaque = layout.background.is_some_and(|colour| colour.alpha == 1.0) && outer.is_visible();
        // An inline element paints only its lines, which what is inside it may reach beyond.
        let fills_its_box = outer == element || layout.flow != Flow::Other;
        covered = in_flow && opaque && fills_its_box && areas.iter().all(|area| layout.rect.holds(area));
        // Text that scrolls or floats free may end up over anything that its box is over, and axe takes it so.
        if !covered && (layout.clips || layout.positioned) {
            in_flow = false;
            areas.push(layout.rect);
        }
    }
    if !covered {
        backdrop.add(if element.layout()?.dark_scheme { Paint::Picture } else { Paint::Plain(WHITE) })?;
    }
    for painter in areas.iter().flat_map(|area| painters.over(area)) {
        if !painter.element.is_some_and(|outer| outer.contains(element)) {
            backdrop.add(painter.paint)?;
        }
    }
    let (darkest, lightest, ink) = (backdrop.extreme(f32::min)?, backdrop.extreme(f32::max)?, luminance(ink));
    Some(ratio(darkest, ink) > ENOUGH || ratio(ink, lightest) > ENOUGH)
}

#[derive(Clone, Copy)]
enum Paint {
    Nothing,
    Plain(Colour),
    /// Anything at all.
    Picture,
}

fn paint_of(node: Node, layout: &Layout) -> Paint {
    match node.tag() {
        "img" | "svg" | "canvas" | "video" | "iframe" | "frame" | "object" | "embed" => Paint::Picture,
        _ => background_of(layout),
    }
}

fn background_of(layout: &Layout) -> Paint {
    if layout.pictured { Paint::Picture } else { layout.background.map_or(Paint::Nothing, Paint::Plain) }
}

/// The colours that may be behind a text.
#[derive(Default)]
struct Backdrop(Vec<Colour>);

impl Backdrop {
    /// `None` if anything may be.
    fn add(&mut self, paint: Paint) -> Option<()> {
        match paint {
            Paint::Nothing => {}
            Paint::Plain(colour) => self.0.push(colour),
            Paint::Picture => return None,
        }
        Some(())
    }

    /// The luminance that no mix of the colours can go beyond, on the side that `further` picks.
    fn extreme(&self, further: fn(f32, f32) -> f32) -> Option<f32> {
        let (solids, veils): (Vec<&Colour>, Vec<_>) = self.0.iter().partition(|colour| colour.alpha == 1.0);
        let veiled = 1.0 - veils.iter().map(|veil| 1.0 - veil.alpha).product::<f32>();
        let channel = |at: usize| {
            let solid = solids.iter().map(|colour| colour.channels[at]).reduce(further)?;
            let Some(veil) = veils.iter().map(|colour| colour.channels[at]).reduce(further) else { return Some(solid) };
            // axe rounds after each layer.
            let mixed = solid + (veil - solid) * veiled + further(-1.0, 1.0) * veils.len() as f32;
            Some(further(solid, mixed).clamp(0.0, 255.0))
        };
        Some(luminance([channel(0)?, channel(1)?, channel(2)?]))
    }
}

#[derive(Clone, Copy)]
struct Painter<'a> {
    /// `None` for a pseudo-element.
    element: Option<Node<'a>>,
    rect: Rect,
    paint: Paint,
}

/// The boxes that paint something, by band.
pub struct Painters<'a>(HashMap<i32, Vec<Painter<'a>>>);

impl<'a> Painters<'a> {
    pub fn of(dom: &'a Dom) -> Self {
        let mut bands: HashMap<_, Vec<_>> = HashMap::new();
        for node in dom.elements().filter(|node| node.in_top_frame()) {
            let own = node.layout().map(|layout| (Some(node), layout, paint_of(node, layout)));
            let pseudo = node.pseudo_layouts().iter().map(|layout| (None, layout, background_of(layout)));
            for (element, layout, paint) in
                own.into_iter().chain(pseudo).filter(|part| !matches!(part.2, Paint::Nothing))
            {
                let blends =
                    layout.blends || node.is_within(|outer| outer.layout().is_some_and(|layout| layout.blends));
                let painter =
                    Painter { element, rect: layout.rect, paint: if blends { Paint::Picture } else { paint } };
                bands_of(&layout.rect).for_each(|band| bands.entry(band).or_default().push(painter));
            }
        }
        Self(bands)
    }

    fn over(&self, area: &Rect) -> impl Iterator<Item = &Painter<'a>> {
        let first = *bands_of(area).start();
        bands_of(area).flat_map(move |band| {
            // A box that spans several of the bands counts in the first of them.
            let is_new = move |painter: &&Painter| band == first || *bands_of(&painter.rect).start() == band;
            self.0.get(&band).into_iter().flatten().filter(is_new).filter(|painter| painter.rect.meets(area))
        })
    }
}

fn bands_of(rect: &Rect) -> std::ops::RangeInclusive<i32> {
    let band = |y: f32| ((y / BAND).floor() as i32).clamp(-1, MOST_BANDS);
    band(rect.y)..=band(rect.bottom())
}
