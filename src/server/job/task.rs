//! The work of a job, by its kind.

use std::path::PathBuf;

use super::test_files::TestFiles;
use crate::journey::Journey;
use crate::plain::{Source, Suite};
use crate::settings::{Env, Settings};
use crate::{Error, Result, Tester, report};

pub enum Task {
    Audit(String),
    Discover(String),
    Journey(Box<Journey>),
    Test(Tests),
}

pub struct Tests {
    /// One test in words. Without it, the files have the tests.
    pub prompt: Option<String>,
    pub files: TestFiles,
    pub variables: Env,
}

impl Task {
    /// Returns the folder of the results. `settings` are the tester's.
    pub async fn run(&self, tester: &Tester, settings: Settings) -> Result<PathBuf> {
        Ok(match self {
            Self::Audit(url) => tester.run(url).await?.folder,
            Self::Test(tests) => tester.test(&tests.read(settings).await?).await?.folder,
            Self::Journey(journey) => tester.journey(journey).await?.folder,
            Self::Discover(url) => {
                report::write_site_map(&tester.discover(url).await?, &settings.output_dir, &[])?;
                settings.output_dir
            }
        })
    }
}

impl Tests {
    /// The tests see the job's variables, and never those in which the tester finds its model's key.
    async fn read(&self, settings: Settings) -> Result<Suite> {
        let gone = || Error::new("the folder of the tests has gone", "Start the job again.");
        let folder = settings.confinement.find("").ok_or_else(gone)?;
        self.files.lay_out(&folder)?;
        let source = self.prompt.clone().map_or(Source::Path(folder), Source::Prompt);
        Suite::read(&[source], &Settings { env: self.variables.clone(), ..settings }).await
    }
}
