//! Everything that a job can be told, as one value.

mod confinement;
mod credentials;
mod env;
mod file;
mod ignore;
mod js_pattern;
mod json_file;
mod keys;
mod llm;
mod schema;
mod testing;
mod values;
mod viewport;

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use url::Url;

pub use confinement::Confinement;
pub use credentials::{Credentials, FormHints, MfaHandler};
pub use env::{Env, Source};
pub use ignore::Ignore;
pub use js_pattern::JsPattern;
pub(crate) use json_file::{JsonFile, is_comment_key};
pub use keys::StoredKeys;
pub use llm::*;
pub(crate) use schema::{schema_of, with_aliases};
pub use testing::{Approver, Profile, ResourceGuard, TagMatch};
pub use values::{BasicAuth, Domain, FailOn, Header, Proxy, ReportFormat, Screenshots, UrlPattern};
pub use viewport::Viewport;

use crate::model::{Budgets, Category, Severity, Shard};
use file::one_or_many;

/// The settings of a job. The fields are the keys of `tester.json`.
#[derive(Clone, Debug, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(transform = schema::with_single_values, transform = with_aliases::<Settings>)]
pub struct Settings {
    /// The most pages to visit.
    pub max_pages: NonZeroUsize,
    /// The most link hops from the start.
    pub max_depth: usize,
    /// Milliseconds for the crawl. Without it `discover` has two minutes, and `run` no limit.
    pub crawl_timeout: Option<NonZeroU64>,
    /// Milliseconds for the whole of a `run`, or for each test.
    pub timeout: Option<NonZeroU64>,
    /// Milliseconds for a page to load.
    pub page_timeout: NonZeroU64,
    /// The most milliseconds to wait for a page to go quiet, once it has loaded.
    pub settle_delay: Option<u64>,
    /// Hosts that are in scope besides the start origin.
    #[serde(deserialize_with = "one_or_many")]
    pub allowed_domains: Vec<Domain>,
    /// If there are any, only addresses that match one are followed.
    #[serde(alias = "include", deserialize_with = "one_or_many")]
    pub include_patterns: Vec<UrlPattern>,
    /// Addresses that are never followed.
    #[serde(alias = "exclude", deserialize_with = "one_or_many")]
    pub exclude_patterns: Vec<UrlPattern>,
    /// Whether to crawl what robots.txt forbids.
    pub ignore_robots: bool,
    /// Whether to stop every request that would leave the scope.
    pub block_external: bool,
    /// Sent to the start origin only.
    #[serde(alias = "header", deserialize_with = "values::headers")]
    #[schemars(with = "schema::Headers")]
    pub headers: Vec<Header>,
    /// Sent to the start origin only.
    pub basic_auth: Option<BasicAuth>,
    /// What all traffic goes through.
    pub proxy: Option<Proxy>,
    /// Whether to accept any certificate.
    pub insecure: bool,

    /// Who to sign in as.
    pub credentials: Credentials,
    /// Asked for the code of a second factor, if there is no secret to make it from.
    #[serde(skip)]
    pub mfa_handler: Option<MfaHandler>,
    /// A saved sign-in to start from. It is never written to.
    #[serde(alias = "session")]
    pub session_path: Option<PathBuf>,

    /// Whether `discover` does without a browser.
    pub no_browser: bool,
    /// Whether the browser has no window.
    pub headless: bool,
    /// The browser to start, in place of the one that would be found.
    pub chrome_path: Option<PathBuf>,
    /// The DevTools WebSocket of a browser that is already running.
    pub browser_url: Option<Url>,
    /// How many pages are open at once.
    pub concurrency: Option<NonZeroUsize>,
    /// Window sizes. Every page is audited in each; the crawl uses the first.
    #[serde(alias = "viewport", deserialize_with = "one_or_many")]
    pub viewports: Vec<Viewport>,
    /// Further viewports, by the name of a device.
    #[serde(alias = "device", deserialize_with = "one_or_many")]
    pub devices: Vec<Viewport>,

    /// A file of addresses to audit in place of a crawl.
    pub urls: Option<PathBuf>,
    /// The part of a larger audit to do.
    pub shard: Option<Shard>,
    /// If there are any, the only categories to check.
    #[serde(deserialize_with = "one_or_many")]
    pub only: Vec<Category>,
    /// Categories not to check.
    #[serde(deserialize_with = "one_or_many")]
    pub skip: Vec<Category>,
    /// `false` is the same as skipping the category.
    pub accessibility: bool,
    /// `false` is the same as skipping the category.
    pub performance: bool,
    /// Whether axe judges even the elements that are proved to pass.
    pub no_screen: bool,
    /// Whether to check links to other sites.
    pub check_external: bool,
    /// How much of each page to picture.
    pub screenshots: Screenshots,
    /// Whether screenshots are compared with their baselines.
    pub visual_regression: bool,
    /// Where baselines and known findings are kept.
    pub baselines: PathBuf,
    /// What the site's baselines are kept under, in place of its host.
    pub name: Option<String>,
    /// CSS selectors of what is covered in screenshots, since it changes by itself.
    #[serde(deserialize_with = "one_or_many")]
    pub masks: Vec<String>,
    /// Whether this is a CI run, which records no baselines. It comes from the variable `CI`.
    #[serde(skip)]
    pub ci: bool,
    /// What the vitals are held to.
    pub budgets: Budgets,
    /// Findings to silence.
    #[serde(deserialize_with = "one_or_many")]
    pub ignore: Vec<Ignore>,
    /// The least severity that fails a run.
    pub fail_on: FailOn,

    /// A scenario file, or a folder of them, to run in place of generated scenarios.
    pub plan: Option<PathBuf>,
    /// Whether to generate no scenarios.
    pub no_scenarios: bool,
    /// Whether scenarios really submit forms.
    pub allow_writes: bool,
    /// Requests that change nothing although they look as if they might, so are never held.
    #[serde(deserialize_with = "one_or_many")]
    pub read_only_requests: Vec<UrlPattern>,
    /// Milliseconds to wait for an element, or for an assertion to hold.
    pub step_timeout: NonZeroU64,
    /// Whether a scenario that fails is pictured.
    pub screenshot_on_error: bool,
    /// Whether each step is.
    pub screenshot_every_step: bool,
    /// Whether to take nothing from earlier runs.
    pub no_reuse: bool,

    /// The site that tests are about.
    #[serde(alias = "url")]
    pub base_url: Option<String>,
    /// The name of a file of variables for tests.
    #[serde(rename = "env")]
    pub environment: Option<String>,
    /// How many tests run at once. By default 3.
    pub parallel: Option<NonZeroUsize>,
    /// The most answers that the model gives for one step. By default 20.
    pub turns: Option<NonZeroUsize>,
    /// How many of those in a row may be of no use. By default 2.
    pub retry_limit: Option<usize>,
    /// How `tags` choose tests. By default, any of them does.
    pub tag_match: Option<TagMatch>,
    /// Tags for every test that runs.
    #[serde(alias = "addTag", deserialize_with = "one_or_many")]
    pub add_tags: Vec<String>,
    /// Whether tests do with learned steps and the grammar alone.
    pub knowledge_only: bool,
    /// Whether the model is asked again about the steps that were learned.
    pub force_discovery: bool,
    /// Where learned steps are kept.
    pub learned_steps: PathBuf,
    /// A file of instructions for the model, in place of ours.
    pub system_prompt_file: Option<PathBuf>,
    /// Whether each step of a test is pictured, and the pictures are joined into a recording.
    pub record: bool,
    /// As `record`, and what is said to the model is kept too.
    pub debug: bool,
    /// What counts as a file, for a step about all of them.
    pub resource_guard: Option<ResourceGuard>,
    /// Which files tests may name, when they are read.
    #[serde(skip)]
    pub confinement: Confinement,
    /// The language and the tool that tests are exported for.
    pub codegen: Profile,
    /// Asked before each step of a test.
    #[serde(skip)]
    pub approver: Option<Approver>,

    /// Whether to do without a model.
    pub no_ai: bool,
    /// Whose model to use.
    pub provider: Option<Provider>,
    /// Which.
    #[serde(alias = "model")]
    pub ai_model: Option<String>,
    /// Where its API is.
    pub llm_url: Option<Url>,
    /// A key in place of the environment's.
    #[serde(alias = "anthropicApiKey")]
    pub api_key: Option<ApiKey>,
    /// The most tokens that a run may use.
    pub token_budget: u64,
    /// Milliseconds for one answer.
    pub llm_timeout: NonZeroU64,
    /// Where a model's key is looked for.
    #[serde(skip)]
    pub env: Env,

    /// Where results go.
    #[serde(alias = "output")]
    pub output_dir: PathBuf,
    /// What to write besides the JSON, and `report.html` after a run.
    #[serde(alias = "format", deserialize_with = "one_or_many")]
    pub report_formats: Vec<ReportFormat>,
    /// Labels for an audit, and the tags that choose tests.
    #[serde(deserialize_with = "one_or_many")]
    pub tags: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_pages: const { NonZeroUsize::new(50).unwrap() },
            max_depth: 3,
            crawl_timeout: None,
            timeout: None,
            page_timeout: const { NonZeroU64::new(20_000).unwrap() },
            settle_delay: None,
            allowed_domains: vec![],
            include_patterns: vec![],
            exclude_patterns: vec![],
            ignore_robots: false,
            block_external: false,
            headers: vec![],
            basic_auth: None,
            proxy: None,
            insecure: false,
            credentials: Credentials::default(),
            mfa_handler: None,
            session_path: None,
            no_browser: false,
            headless: true,
            chrome_path: None,
            browser_url: None,
            concurrency: None,
            viewports: vec![],
            devices: vec![],
            urls: None,
            shard: None,
            only: vec![],
            skip: vec![],
            accessibility: true,
            performance: true,
            no_screen: false,
            check_external: false,
            screenshots: Screenshots::Full,
            visual_regression: true,
            baselines: "baselines".into(),
            name: None,
            masks: vec![],
            ci: false,
            budgets: Budgets::default(),
            ignore: vec![],
            fail_on: FailOn(Some(Severity::Serious)),
            plan: None,
            no_scenarios: false,
            allow_writes: false,
            read_only_requests: vec![],
            step_timeout: const { NonZeroU64::new(5000).unwrap() },
            screenshot_on_error: true,
            screenshot_every_step: false,
            no_reuse: false,
            base_url: None,
            environment: None,
            parallel: None,
            turns: None,
            retry_limit: None,
            tag_match: None,
            add_tags: vec![],
            knowledge_only: false,
            force_discovery: false,
            learned_steps: ".tester/learned".into(),
            system_prompt_file: None,
            record: false,
            debug: false,
            resource_guard: None,
            confinement: Confinement::default(),
            codegen: Profile::default(),
            approver: None,
            no_ai: false,
            provider: None,
            ai_model: None,
            llm_url: None,
            api_key: None,
            token_budget: 200_000,
            llm_timeout: const { NonZeroU64::new(120_000).unwrap() },
            env: Env::default(),
            output_dir: "reports".into(),
            report_formats: vec![],
            tags: vec![],
        }
    }
}

impl Settings {
    pub(crate) fn checks(&self, category: Category) -> bool {
        let switched_on = match category {
            Category::Accessibility => self.accessibility,
            Category::Performance => self.performance,
            _ => true,
        };
        let chosen = if self.only.is_empty() { switched_on } else { self.only.contains(&category) };
        chosen && !self.skip.contains(&category)
    }

    /// Whether this run does what takes the whole site. Of shards, the first does.
    pub(crate) fn leads(&self) -> bool {
        self.shard.is_none_or(|shard| shard.index == 1)
    }

    pub(crate) fn signs_in(&self) -> bool {
        self.credentials.are_given() || self.session_path.is_some()
    }

    /// Never empty.
    pub(crate) fn all_viewports(&self) -> Vec<Viewport> {
        let mut all = Vec::new();
        for viewport in self.viewports.iter().chain(&self.devices) {
            if !all.contains(viewport) {
                all.push(viewport.clone());
            }
        }
        if all.is_empty() { vec![Viewport::default()] } else { all }
    }

    /// More pages than cores, so that one's quiet period overlaps another's work, but few enough to be polite.
    pub(crate) fn pages_at_once(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(2, NonZeroUsize::get);
        self.concurrency.map_or((cores * 2).clamp(4, 8), NonZeroUsize::get)
    }

    pub(crate) fn page_patience(&self) -> Duration {
        millis(self.page_timeout)
    }
}

/// A limit beyond a year is no limit, and must not overflow a clock.
pub(crate) fn millis(limit: NonZeroU64) -> Duration {
    Duration::from_millis(limit.get()).min(Duration::from_secs(365 * 24 * 3600))
}
