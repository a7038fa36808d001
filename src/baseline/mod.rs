//! What has been accepted of a site: how its pages look, and which findings are known.
//!
//! A run records the pictures that are missing. Everything else changes only through [`approve`].

mod approval;
mod difference;
pub(crate) mod elements;
pub(crate) mod findings;
pub(crate) mod known;
mod names;
mod pictures;
mod pixelmatch;
mod regions;
mod rows;
mod shelf;

pub use approval::{Approved, Pending, approve, pending};
pub use difference::Difference;
pub(crate) use difference::THRESHOLD;
pub(crate) use names::path_of;
pub(crate) use pictures::{Baselines, Comparison, Mismatch, Shot, Spotter};
pub use shelf::{Contents, Label, list};
