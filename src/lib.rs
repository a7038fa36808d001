//! Crawls a web app in Chromium, checks every page and says which ones are broken.
//!
//! Build [`Settings`], give them to a [`Tester`], and [`discover`](Tester::discover) or [`run`](Tester::run) a site.
//! What comes back is plain data from [`model`], which [`report`] renders.
//!
//! ```no_run
//! use sitetester::{Settings, Tester};
//!
//! # async fn audit() -> sitetester::Result<()> {
//! let run = Tester::new(Settings { max_depth: 2, ..Settings::default() }).run("localhost:3000").await?;
//! for finding in &run.results.findings {
//!     println!("{}: {}", finding.severity, finding.message);
//! }
//! # Ok(())
//! # }
//! ```

mod audit;
mod auth;
pub mod baseline;
mod browser;
mod capture;
mod checks;
mod compute;
mod crawl;
mod dom;
mod error;
pub mod export;
mod files;
mod http;
pub mod journey;
pub mod llm;
pub mod model;
#[cfg(test)]
mod mutation;
mod phrases;
pub mod plain;
pub mod report;
mod scenario;
mod scope;
mod secrets;
pub mod server;
pub mod settings;
pub mod setup;
mod site;
pub mod store;
mod text;

pub use audit::{Progress, Tester, merge};
pub use browser::WarmBrowser;
pub use error::{Error, Result};
pub use settings::Settings;
pub use store::Run;
