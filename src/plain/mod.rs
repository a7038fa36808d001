//! Tests in plain language: their files, and the steps that have been learned.
//!
//! Read a [`Suite`], and give it to [`Tester::test`](crate::Tester::test).
//!
//! ```no_run
//! use sitetester::plain::{Source, Suite};
//! use sitetester::{Settings, Tester};
//!
//! # async fn test() -> sitetester::Result<()> {
//! let settings = Settings { base_url: Some("localhost:3000".into()), ..Settings::default() };
//! let suite = Suite::read(&[Source::Prompt("Click Pricing. Verify \"Pro\" is shown.".into())], &settings).await?;
//! let run = Tester::new(settings).test(&suite).await?;
//! println!("{}", run.results.scenarios[0].status);
//! # Ok(())
//! # }
//! ```

mod agent;
pub(crate) mod api;
pub(crate) mod artifacts;
mod claims;
mod conversation;
mod deeds;
mod explore;
mod formats;
mod forms;
mod grammar;
mod ground;
mod instruction;
mod intents;
mod judge;
pub mod learned;
pub(crate) mod log;
mod moves;
mod pages;
mod replay;
pub(crate) mod session;
mod showing;
mod soundness;
mod suite;
mod tags;
mod variables;

use std::path::PathBuf;

pub use api::openapi::import_api;
pub use artifacts::{MANIFEST, Manifest, TestFiles};
pub(crate) use conversation::Counsel;
pub(crate) use instruction::{Instruction, Role};
pub use suite::{Source, Suite};

use crate::model::Scenario;
use crate::settings::Confinement;
use variables::Vault;

/// One test, as it was read.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// Its title.
    pub name: String,
    /// Where it was written. A prompt has no file.
    pub file: Option<PathBuf>,
    /// In lower case, without `@`.
    pub tags: Vec<String>,
    /// Whether it says `report: true`.
    pub wants_report: bool,
    /// Whether it says `codegen: true`.
    pub wants_code: bool,
    pub(crate) kind: Kind,
    pub(crate) base_url: Option<String>,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) vault: Vault,
    /// Who "log in" means: a name, and the placeholder of a password.
    pub(crate) user: Option<(String, String)>,
    /// The lines of an API test, as moves; `None` for prose.
    pub(crate) api: Option<api::Script>,
    /// What its source had that it does not test.
    pub(crate) left_out: Vec<String>,
    pub(crate) confinement: Confinement,
    /// Why it cannot be run.
    pub(crate) fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Web,
    Api,
    /// A scenario file, which has nothing to resolve.
    Plan(Box<Scenario>),
}
