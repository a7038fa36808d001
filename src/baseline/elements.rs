//! Names the elements at the places where a picture changed.

use crate::capture::Rendered;
use crate::dom::Node;
use crate::dom::selectors::{Selectors, needs_browser};
use crate::model::Rect;
use crate::text::shorten;

/// Outlines, shadows and glyphs reach a little beyond an element's box.
const OVERHANG: f32 = 3.0;

/// An element that looks different.
#[derive(Clone)]
pub struct Changed {
    /// It works as a mask.
    pub selector: String,
    /// Such as `button “Buy”`.
    pub name: String,
    pub rect: Rect,
}

impl Changed {
    /// The same for an element that is on many pages, whatever follows its first word.
    pub fn kind(&self) -> String {
        let start: String = self.name.split(' ').take(2).collect();
        format!("{} {}", self.selector, start.replace(char::is_numeric, ""))
    }
}

/// Each element once, in the order of `regions`, which have `scale` pixels for each CSS pixel.
pub fn at(regions: &[Rect], scale: f32, page: &Rendered) -> Vec<Changed> {
    let selectors = Selectors::new(&page.dom, &page.selectors_from_browser);
    let can_be_masked = |node: &Node| node.in_top_frame() && !needs_browser(*node);
    let boxes: Vec<_> = (page.dom.elements())
        .filter(|node| node.is_visible() && !matches!(node.tag(), "html" | "body") && can_be_masked(node))
        .filter_map(|node| Some((node, node.rect()?)))
        .collect();
    // From the end, so that the innermost of equal boxes wins.
    let smallest_around = |area: Rect| {
        let around = boxes.iter().rev().filter(|(_, rect)| rect.grown(OVERHANG).holds(&area));
        around.min_by(|a, b| a.1.area().total_cmp(&b.1.area()))
    };

    let mut found: Vec<Changed> = vec![];
    for region in regions {
        let Rect { x, y, width, height } = *region;
        let whole = Rect { x: x / scale, y: y / scale, width: width / scale, height: height / scale };
        let top = Rect { height: 0.0, ..whole };
        let top_middle = Rect { x: top.x + top.width / 2.0, width: 0.0, ..top };
        let changed = match [whole, top, top_middle].into_iter().find_map(smallest_around) {
            Some(&(node, rect)) => Changed { selector: selectors.of(node), name: name_of(node), rect },
            None => Changed { selector: "body".into(), name: "the page".into(), rect: whole },
        };
        if found.iter().all(|known| known.selector != changed.selector) {
            found.push(changed);
        }
    }
    found
}

fn name_of(element: Node) -> String {
    let (tag, text) = (element.tag(), element.text());
    let name = element.attribute("id").or(element.names().next());
    match (text.is_empty(), name) {
        (false, _) => format!("<{tag}> “{}”", shorten(&text, 40)),
        (true, Some(name)) => format!("<{tag}> {}", shorten(name, 40)),
        (true, None) => format!("<{tag}>"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_is_of_one_kind_while_its_place_and_first_word_stay() {
        let kind = |selector: &str, name: &str| {
            Changed { selector: selector.into(), name: name.into(), rect: Rect::default() }.kind()
        };
        assert_eq!(kind("#a", "<p> “Trace: home”"), kind("#a", "<p> “Trace: home, teas”"));
        assert_eq!(kind("#a", "<b> “3ms”"), kind("#a", "<b> “12ms”"));
        assert_ne!(kind("#a", "<p> “Trace: home”"), kind("#a", "<p> “Price: 3”"));
        assert_ne!(kind("#a", "<p> “Trace: home”"), kind("#b", "<p> “Trace: home”"));
    }
}
