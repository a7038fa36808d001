//! Proves from the snapshot which elements cannot fail axe's costliest rules, so that axe judges only the rest.
//! It never reports a violation, and any doubt goes to axe. `scripts/axe-screen.js` hands it the suspects.

mod contrast;
mod links;
mod markup;

use std::collections::HashMap;

use serde::Serialize;

use crate::dom::{Dom, Node};

/// What is left for axe in the top document. Elements are given by their places in the order in which they are rendered.
#[derive(Serialize)]
pub struct Proof {
    /// The tag of every element, so that the page can tell whether the places hold.
    tags: String,
    /// The elements that axe's rules about ARIA could apply to.
    annotated: Vec<usize>,
    /// By rule.
    suspects: HashMap<&'static str, Vec<usize>>,
}

pub fn prove(dom: &Dom) -> Proof {
    // axe's tree has no slots.
    let elements: Vec<_> = dom.elements().filter(|node| node.in_top_frame() && node.tag() != "slot").collect();
    let places = |is_suspect: &mut dyn FnMut(Node) -> bool| {
        (0..elements.len()).filter(|&place| is_suspect(elements[place])).collect()
    };
    let (painters, mut blocks) = (contrast::Painters::of(dom), links::Blocks::default());
    let suspects = HashMap::from([
        ("aria-hidden-focus", places(&mut markup::may_hide_a_tab_stop)),
        ("color-contrast", places(&mut |element| contrast::may_be_illegible(element, &painters))),
        ("dlitem", places(&mut markup::may_be_a_stray_item)),
        ("empty-heading", places(&mut markup::may_be_a_nameless_heading)),
        ("link-in-text-block", places(&mut |element| links::may_be_lost_in_text(element, &mut blocks))),
        ("link-name", places(&mut markup::may_be_a_nameless_link)),
        ("list", places(&mut markup::may_be_a_list_of_other_things)),
        ("listitem", places(&mut markup::may_be_a_stray_item)),
        ("nested-interactive", places(&mut markup::may_hide_a_control)),
        ("scrollable-region-focusable", places(&mut |element| element.layout().is_none_or(|layout| layout.clips))),
    ]);
    let tags = elements.iter().map(|element| element.tag()).collect::<Vec<_>>().join(" ");
    Proof { tags, annotated: places(&mut markup::may_misuse_aria), suspects }
}

fn has_words(node: Node) -> bool {
    node.characters().is_some_and(|text| !text.trim().is_empty())
}

/// The colour of an element's text, if it is drawn in just that colour whatever is behind it.
fn ink_of(element: Node) -> Option<[f32; 3]> {
    let ink = element.layout().filter(|own| !own.decorated_text)?.colour.filter(|colour| colour.alpha == 1.0)?;
    let is_plain = |outer: Node| match outer.layout() {
        Some(layout) => outer.tag() != "slot" && !layout.translucent && !layout.blends,
        None => outer.tag() == "slot",
    };
    element.lineage().filter(|outer| outer.is_element()).all(is_plain).then_some(ink.channels)
}

fn luminance(channels: [f32; 3]) -> f32 {
    let linear = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let [red, green, blue] = channels.map(|channel| linear(channel / 255.0));
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// How many times lighter the first luminance is than the second, as WCAG reckons it.
fn ratio(lighter: f32, darker: f32) -> f32 {
    (lighter + 0.05) / (darker + 0.05)
}
