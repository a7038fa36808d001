//! Journeys: which pages an app's users must be able to reach, and what each role should get there.

mod config;
pub(crate) mod navigation;
mod source;
pub(crate) mod verdict;

pub use config::Journey;
pub(crate) use config::{NavLink, Role, schema};
pub use source::Source;
pub(crate) use source::{of_address, shipped};
