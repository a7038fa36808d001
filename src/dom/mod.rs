//! One tree for a page, whether it came from the browser or from bare HTML, and what can be read off it.

mod building;
pub mod content;
pub mod elements;
mod from_html;
mod from_snapshot;
mod layout;
mod limits;
pub mod selectors;
pub mod sign_in;
mod tree;

pub use from_snapshot::Snapshot;
pub use layout::{BASIC_STYLES, Colour, Flow, Layout, STYLES};
pub use limits::{Extent, TooLarge};
pub use tree::{Dom, Node};
