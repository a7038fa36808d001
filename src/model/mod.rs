//! Plain data: what a crawl and an audit produce, in the shape in which it is stored.

mod baseline;
mod elements;
mod finding;
mod journey;
mod page;
mod results;
mod scenario;
mod scenario_result;
mod shard;
mod sign_in_state;
mod site_map;
mod test;

pub use baseline::*;
pub use elements::*;
pub use finding::*;
pub use journey::*;
pub use page::*;
pub use results::*;
pub use scenario::*;
pub use scenario_result::*;
pub use shard::*;
pub use sign_in_state::*;
pub use site_map::*;
pub use test::*;

/// The `formatVersion` of the files that this release writes.
pub const FORMAT_VERSION: u32 = 1;

/// Shows, and parses, a fieldless enum by the name that it has in JSON.
macro_rules! named_as_in_json {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(serde_json::to_value(self).unwrap_or_default().as_str().unwrap_or_default())
            }
        }

        impl std::str::FromStr for $name {
            type Err = serde::de::value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name.trim()))
            }
        }
    )*};
}
pub(crate) use named_as_in_json;

named_as_in_json!(Action, Check, Outcome, Category, Severity, PageStatus, SkipReason, VisualResult);
