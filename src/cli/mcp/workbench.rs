//! Carries out each tool's call.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use sitetester::journey::{self, Journey};
use sitetester::plain::{Source, Suite};
use sitetester::report::brief;
use sitetester::settings::Env;
use sitetester::{Error, Result, Run, Settings, Tester, WarmBrowser, store};

use super::tools::{Call, Site, Tests, Walk, Wanted};

/// What lasts from call to call.
pub struct Workbench {
    settings_file: Option<PathBuf>,
    browser: WarmBrowser,
}

impl Workbench {
    pub fn new(settings_file: Option<PathBuf>) -> Self {
        Self { settings_file, browser: WarmBrowser::default() }
    }

    pub async fn answer(&self, call: Call) -> Result<String> {
        let mut settings = Settings::load(self.settings_file.as_deref(), &Env::load()?)?;
        let is_foreign = call.own::<Site>()?.url.is_some_and(|url| !settings.is_for(&url));
        if is_foreign {
            // A page can talk an agent into auditing any address.
            (settings.credentials, settings.session_path, settings.headers, settings.basic_auth) = Default::default();
            settings.env = settings.env.without(&["TESTER_USERNAME", "TESTER_PASSWORD", "TESTER_MFA_SECRET"]);
        }
        call.apply(&mut settings)?;
        settings.output_dir = std::path::absolute(&settings.output_dir).unwrap_or(settings.output_dir);
        let site = |settings: &Settings| crate::cli::options::site(call.own::<Site>()?.url, settings);
        match call.tool() {
            "discover" => {
                let (url, folder) = (site(&settings)?, settings.output_dir.clone());
                settings.crawl_timeout = settings.timeout.or(settings.crawl_timeout);
                let map = self.attend(&call, settings, async |tester| tester.discover(&url).await).await?;
                Ok(brief::site_map(&map, &sitetester::report::write_site_map(&map, &folder, &[])?[0]))
            }
            "audit" => {
                let url = site(&settings)?;
                settings.no_scenarios |= settings.max_pages == NonZeroUsize::MIN && !call.has("noScenarios");
                let Run { results, folder } =
                    self.attend(&call, settings, async |tester| tester.run(&url).await).await?;
                Ok(brief::audit(&results, &folder))
            }
            "journey_audit" => {
                let Walk { url, config, project } = call.own()?;
                let credentials =
                    if call.has("credentials") { settings.credentials.clone() } else { Default::default() };
                let source =
                    journey::Source { config, project, url, credentials, has_session: settings.session_path.is_some() };
                let journey =
                    if is_foreign { for_another_site(&source) } else { Journey::load(&source, &settings.env) }?;
                settings.output_dir = std::path::absolute(store::JOURNEYS).unwrap_or_default();
                let Run { results, folder } =
                    self.attend(&call, settings, async |tester| tester.journey(&journey).await).await?;
                Ok(brief::journey(&results, &folder))
            }
            "run_test" => {
                let Tests { url, prompt, files } = call.own()?;
                let mut settings = settings.with_other_tools()?;
                settings.base_url = url.or(settings.base_url);
                let mut sources =
                    if prompt.is_some() && files.is_empty() { vec![] } else { Source::of_arguments(&files)? };
                sources.extend(prompt.map(Source::Prompt));
                let suite = Suite::read(&sources, &settings).await?;
                let Run { results, folder } =
                    self.attend(&call, settings, async |tester| tester.test(&suite).await).await?;
                Ok(brief::tests(&results, &folder))
            }
            _ => {
                let id = call.own::<Wanted>()?.id;
                let Run { results, folder } = store::run_with_finding(&settings.output_dir, &id)?;
                Ok(brief::finding(results.finding_by_id(&id)?, &results, &folder))
            }
        }
    }

    /// Runs a job that the client can follow and cancel.
    async fn attend<T>(
        &self,
        call: &Call,
        settings: Settings,
        job: impl AsyncFnOnce(&Tester) -> Result<T>,
    ) -> Result<T> {
        let progress = call.progress.clone();
        let tester = Tester::new(settings)
            .keeping_warm(self.browser.clone())
            .on_progress(move |now| _ = progress.send(format!("{} {}/{}", now.stage, now.done, now.total)));
        let cancel = async {
            call.cancelled.cancelled().await;
            tester.cancel();
            std::future::pending().await
        };
        tokio::select! {
            biased;
            never = cancel => never,
            done = job(&tester) => done,
        }
    }
}

/// The variables that a config names hold the user's sign-in too.
fn for_another_site(source: &journey::Source) -> Result<Journey> {
    Journey::load(source, &Env::default()).map_err(|error| match error.cause.ends_with("is not set") {
        true => Error {
            cause: "the journey's variables are not read for an address that is not known to be yours".into(),
            fix: "Leave out `url`, give `credentials`, or set baseUrl in tester.json.".into(),
        },
        false => error,
    })
}
