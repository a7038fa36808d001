//! `tester export` and `tester replay`.

use std::path::{Path, PathBuf};

use sitetester::export::{self, Case};
use sitetester::model::{Outcome as Ended, Results};
use sitetester::settings::{Env, Profile};
use sitetester::store::{self, Stored};
use sitetester::{Error, Result, Settings};

use super::{Outcome, complain, print, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The results.json of a run or of tests, the report.json of a journey, or the folder of either [default: the latest run]
    results: Option<PathBuf>,
    /// The language and the tool [default: `codegen` of tester.json, or typescript-playwright]
    #[arg(long, visible_alias = "codegen")]
    profile: Option<Profile>,
    /// Only the tests and scenarios that have this in their name
    #[arg(long, visible_alias = "scenario", value_name = "WORDS")]
    name: Option<String>,
    /// Write a test that fails for as long as this finding is there
    #[arg(long, value_name = "ID", conflicts_with = "name")]
    finding: Option<String>,
    /// The project to write into [default: .]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<Outcome> {
        let settings = Settings::load(None, &Env::load()?)?.with_other_tools()?;
        let stored = match (&self.results, &self.finding) {
            (Some(path), _) => store::read_any(path)?,
            (None, Some(id)) => Stored::Run(store::run_with_finding(&settings.output_dir, id)?.results.into()),
            (None, None) => store::read_latest(&settings.output_dir)?,
        };
        let cases = match (stored, &self.finding) {
            (Stored::Run(results), Some(id)) => vec![Ok(Case::of_finding(&results, id)?)],
            (Stored::Run(results), None) => passed(&results, |name| {
                self.name.as_ref().is_none_or(|words| name.to_lowercase().contains(&words.to_lowercase()))
            }),
            (Stored::Journey(report), None) => Case::of_journey(&report)?.into_iter().map(Ok).collect(),
            (Stored::Journey(_), Some(_)) => {
                return Err(Error {
                    cause: "a journey has no findings with ids".into(),
                    fix: "Name the results of `tester run`.".into(),
                });
            }
        };
        if cases.is_empty() {
            let cause = format!(
                "no test or scenario{} passed in that run",
                self.name.map(|words| format!(" named “{words}”")).unwrap_or_default()
            );
            return Err(Error { cause, fix: "Only what passed is exported. For a fault, pass --finding ID.".into() });
        }
        let root = self.output.unwrap_or_default();
        let written = write(cases, self.profile.unwrap_or(settings.codegen), &root)?;
        written.iter().for_each(|path| print(format!("{}\n", path.display())));
        Ok(if written.is_empty() { Outcome::NotDone } else { Outcome::Passed })
    }
}

/// The scenarios that passed, among those whose name is wanted.
pub fn passed(results: &Results, is_wanted: impl Fn(&str) -> bool) -> Vec<Result<Case>> {
    let scenarios =
        results.scenarios.iter().filter(|scenario| scenario.status == Ended::Passed && is_wanted(&scenario.name));
    scenarios.map(|scenario| Case::of_scenario(results, scenario)).collect()
}

/// Says what was left out, and returns the tests' files.
pub fn write(cases: Vec<Result<Case>>, profile: Profile, root: &Path) -> Result<Vec<PathBuf>> {
    let ready: Vec<_> = cases.iter().flatten().cloned().collect();
    let done = export::export(&ready, profile, root)?;
    for refusal in cases.into_iter().filter_map(Result::err).chain(done.refused) {
        complain("not exported:", &refusal);
    }
    for path in &done.kept {
        say(format!("Kept {}, since it has been edited. Delete it to have it written again.", path.display()));
    }
    if !done.tests.is_empty() {
        say(format!("Exported {}. To run: {}", done.tests.len(), profile.command()));
    }
    Ok(done.tests)
}

#[derive(clap::Args)]
pub struct ReplayArguments {
    /// Specs, or folders of them [default: all in packages/test-framework]
    paths: Vec<PathBuf>,
    /// The site, in place of the one that the specs were written for [env: BASE_URL]
    #[arg(long)]
    url: Option<String>,
    /// Only the `web` specs, or only the `api` ones
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// Show the browser's window
    #[arg(long)]
    headed: bool,
    /// More flags for `playwright test`
    #[arg(last = true)]
    flags: Vec<String>,
}

impl ReplayArguments {
    pub async fn run(mut self) -> Result<Outcome> {
        let settings = Settings { headless: !self.headed, ..Settings::load(None, &Env::load()?)? };
        self.flags.extend(self.project.map(|name| format!("--project={name}")));
        self.flags.extend(self.headed.then(|| "--headed".into()));
        let passed = export::replay(&settings, self.url.as_deref(), &self.paths, &self.flags).await?;
        Ok(if passed { Outcome::Passed } else { Outcome::Failed })
    }
}
