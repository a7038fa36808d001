//! How much of a page we take on. Time and memory grow with its elements, and with their depth for each.

const MOST_ELEMENTS: usize = 300_000;
/// Chromium's parser stops nesting at 512, so only scripts and unclosed tags come near this.
pub(super) const DEEPEST: usize = 1500;
/// The sum of the elements' depths, which is also the most steps that their selectors can have.
const MOST_NESTING: usize = 10_000_000;

/// Why a page is not looked at.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum TooLarge {
    #[error("it has more than {MOST_ELEMENTS} elements")]
    Elements,
    #[error("its elements are nested more than {DEEPEST} deep")]
    Depth,
    #[error("it has too many elements for how deep they are nested")]
    Nesting,
    #[error("its HTML takes too long to read")]
    Time,
}

/// How large a tree has grown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    elements: usize,
    depth: usize,
    nesting: usize,
}

impl Extent {
    /// With more elements, at this depth.
    pub fn with(self, elements: usize, depth: usize) -> Self {
        Self {
            elements: self.elements + elements,
            depth: self.depth.max(depth),
            nesting: self.nesting + elements * depth,
        }
    }

    pub fn check(self) -> Result<(), TooLarge> {
        match self {
            _ if self.depth > DEEPEST => Err(TooLarge::Depth),
            _ if self.elements > MOST_ELEMENTS => Err(TooLarge::Elements),
            _ if self.nesting > MOST_NESTING => Err(TooLarge::Nesting),
            _ => Ok(()),
        }
    }
}
