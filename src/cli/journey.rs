//! `tester journey-audit`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use sitetester::journey::{Journey, Source};
use sitetester::model::PageStatus;
use sitetester::settings::Env;
use sitetester::{Error, Result, Settings, report, store};

use super::options::{Common, apply};
use super::{Outcome, job, present, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// The journey's config [default: ./.journey-audit.json]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A config that comes with tester: wordpress, django-admin or gitea
    #[arg(long, value_name = "NAME")]
    project: Option<String>,
    /// The app's address, in place of the config's baseUrl
    #[arg(long)]
    url: Option<String>,
    /// Write a config from the navigation of the app at this address, and stop
    #[arg(long, value_name = "URL", conflicts_with_all = ["project", "url"])]
    init: Option<String>,
    /// The statuses that fail a page without `expect` [default: CRASHED,HAS_ERRORS,GATED]
    #[arg(long = "fail-on-status", value_name = "STATUS,...", value_delimiter = ',', value_parser = |text: &str| text.to_uppercase().parse::<PageStatus>())]
    fail_on: Vec<PageStatus>,
    /// How long the whole job may take
    #[arg(long, value_name = "MS")]
    timeout: Option<NonZeroU64>,
    #[command(flatten)]
    common: Common,
}

impl Arguments {
    pub async fn run(self) -> Result<Outcome> {
        let (json, credentials) = (self.common.json, self.common.credentials());
        let output_dir = self.common.output_dir.clone().unwrap_or_else(|| store::JOURNEYS.into());
        let mut settings = Settings { output_dir, ..self.common.resolve()? };
        apply!(self => settings; timeout);
        if let Some(url) = &self.init {
            return init(settings, url, self.config.unwrap_or_else(|| Source::LOCAL.into())).await;
        }

        let has_session = settings.session_path.is_some();
        let source = Source { config: self.config, project: self.project, url: self.url, credentials, has_session };
        let mut journey = Journey::load(&source, &Env::load()?)?;
        apply!(self => journey; fail_on);
        journey.warnings.iter().for_each(|warning| say(format!("warning: {warning}")));

        let walk = job::attend(settings, async |tester| tester.journey(&journey).await);
        let Some(run) = walk.await? else { return Ok(Outcome::Failed) };
        present(&run, json, report::journey_summary);
        Ok(Outcome::of(run.results.cut_short.as_ref(), run.results.failed()))
    }
}

async fn init(settings: Settings, url: &str, path: PathBuf) -> Result<Outcome> {
    let name = path.display();
    if path.exists() {
        return Err(Error {
            cause: format!("{name} exists"),
            fix: "Move it away, or name another file with --config.".into(),
        });
    }
    let Some(config) = job::attend(settings, async |tester| tester.draft_journey(url).await).await? else {
        return Ok(Outcome::Failed);
    };
    std::fs::write(&path, config).map_err(|error| Error {
        cause: format!("cannot write {name}: {error}"),
        fix: "Name another file with --config.".into(),
    })?;
    say(format!("Wrote {name}. Check its links, and set the variables that it names."));
    Ok(Outcome::Passed)
}
