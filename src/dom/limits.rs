//! How much of a page we take on. Time and memory grow with its elements, and with their depth for each.

const MOST_ELEMENTS: usize = 300_000;
/// Chromium's parser stops nesting at 512, so only scripts and unclosed tags come near this.
pub(super) const DEEPEST: usize = 1500;

/// Why a page is not looked at.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum TooLarge {
    #[error("it has more than {MOST_ELEMENTS} elements")]
    Elements,
    #[error("its elements are nested more than {DEEPEST} deep")]
    Depth,
    #[error("its HTML takes too long to read")]
    Time,
}

impl TooLarge {
    pub fn check(elements: usize, depth: usize) -> Result<(), Self> {
        match (elements, depth) {
            (..=MOST_ELEMENTS, ..=DEEPEST) => Ok(()),
            (_, ..=DEEPEST) => Err(Self::Elements),
            _ => Err(Self::Depth),
        }
    }
}
