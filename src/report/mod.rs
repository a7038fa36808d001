//! Views of one [`Results`](crate::model::Results) or [`SiteMap`](crate::model::SiteMap), one file for each format.
//!
//! Any string in them may come from the audited site, so each format keeps it from being read as its own syntax.

mod baselines;
pub mod brief;
mod hierarchy;
mod html;
mod journey_summary;
mod junit;
mod lists;
mod markdown;
#[cfg(test)]
mod sample;
mod sarif;
mod sitemap_csv;
mod sitemap_xml;
mod summary;
mod tests_summary;
mod text;
mod tree;
mod wording;
mod writing;

pub use baselines::{approval, baseline_list};
pub(crate) use html::Document;
pub use html::{HtmlOptions, html, journey_html};
pub use journey_summary::journey_summary;
pub use junit::junit;
pub use lists::{lesson_lines, run_line};
pub use markdown::markdown;
pub use sarif::sarif;
pub use sitemap_csv::sitemap_csv;
pub use sitemap_xml::sitemap_xml;
pub use summary::summary;
pub use tests_summary::tests_summary;
pub use tree::tree;
pub(crate) use writing::write_run;
pub use writing::{write_copy, write_html, write_reports, write_site_map};
