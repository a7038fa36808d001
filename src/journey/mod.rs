//! Journeys: which pages an app's users must be able to reach, and what each role should get there.

mod config;
pub(crate) mod navigation;
pub(crate) mod verdict;

pub use config::{Journey, Source};
pub(crate) use config::{NavLink, Role, of_address, schema, shipped};
