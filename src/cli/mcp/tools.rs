//! The tools: their arguments, and what each does with them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sitetester::journey::{self, Journey};
use sitetester::plain::{Source, Suite};
use sitetester::report::brief;
use sitetester::settings::{Env, WarmBrowser};
use sitetester::setup::Schema;
use sitetester::{Error, Result, Run, Settings, Tester, store};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

/// The settings that every job takes as arguments. None of them names a program, or where a key goes.
const COMMON: &[&str] = &[
    "credentials",
    "sessionPath",
    "viewports",
    "devices",
    "allowedDomains",
    "blockExternal",
    "insecure",
    "pageTimeout",
    "timeout",
];
const CRAWL: &[&str] = &["maxPages", "maxDepth", "includePatterns", "excludePatterns", "ignoreRobots"];

struct Kind {
    name: &'static str,
    description: &'static str,
    own: fn() -> schemars::Schema,
    settings: &'static [&'static [&'static str]],
}

const KINDS: [Kind; 5] = [
    Kind {
        name: "discover",
        description: "Maps a site: its pages, and their forms, buttons and links. It changes nothing.",
        own: schema::<Site>,
        settings: &[CRAWL, &["noBrowser"], COMMON],
    },
    Kind {
        name: "audit",
        description: "Crawls a site and checks each page for crashes, errors, broken links, accessibility, speed and visual changes, \
            then tries its forms and buttons while holding back what they would write. Gives a verdict and the worst findings, each \
            with a selector and a fix. With maxPages 1 it re-checks that page quickly, without trying forms and buttons.",
        own: schema::<Site>,
        settings: &[
            CRAWL,
            &[
                "only",
                "skip",
                "screenshots",
                "failOn",
                "noScenarios",
                "noReuse",
                "noAi",
                "checkExternal",
                "budgets",
                "masks",
            ],
            COMMON,
        ],
    },
    Kind {
        name: "journey_audit",
        description: "Signs in, clicks through an app's navigation, and calls each page OK, GATED, EMPTY, HAS_ERRORS or CRASHED.",
        own: schema::<Walk>,
        settings: &[COMMON],
    },
    Kind {
        name: "run_test",
        description: "Runs a test in plain words, one step a line, such as `Click \"Sign in\"` and `Verify \"Welcome\" is displayed`, \
            or test files. Its steps really submit what they say.",
        own: schema::<Tests>,
        settings: &[&["env", "tags", "knowledgeOnly", "noAi", "stepTimeout", "parallel"], COMMON],
    },
    Kind {
        name: "get_finding",
        description: "Everything about one finding of a recent audit: pages, evidence, markup, the fix and screenshots.",
        own: schema::<Wanted>,
        settings: &[],
    },
];

#[derive(Deserialize, JsonSchema)]
struct Site {
    /// The address to start from, or a folder to serve. By default, `baseUrl` of tester.json.
    url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Walk {
    /// The app's address. Without a config, the links are read from its navigation.
    url: Option<String>,
    /// The path of a journey config. By default ./.journey-audit.json.
    config: Option<PathBuf>,
    /// A config that comes with tester: wordpress, django-admin or gitea.
    project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Tests {
    /// The site. By default, `baseUrl` of tester.json.
    url: Option<String>,
    /// One test in words.
    prompt: Option<String>,
    /// Test files or folders. Without these or a prompt, missions/ and tests/.
    #[serde(default)]
    files: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    /// As `audit` gave it.
    id: String,
}

fn schema<T: JsonSchema>() -> schemars::Schema {
    schemars::schema_for!(T)
}

pub fn all() -> Vec<Tool> {
    let describe = |kind: &Kind| {
        let mut schema = JsonObject::from_iter([("type".into(), "object".into())]);
        let own = (kind.own)();
        let mut properties = own.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
        properties.extend(Schema::of_settings(&kind.settings.concat()));
        schema.insert("properties".into(), properties.into());
        schema.extend(own.get("required").map(|required| ("required".into(), required.clone())));
        Tool::new(kind.name, kind.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(kind.name != "run_test"))
    };
    KINDS.iter().map(describe).collect()
}

pub struct Call {
    kind: &'static Kind,
    arguments: JsonObject,
    cancelled: CancellationToken,
    progress: UnboundedSender<String>,
}

impl Call {
    pub fn of(
        tool: &str,
        arguments: JsonObject,
        cancelled: CancellationToken,
        progress: UnboundedSender<String>,
    ) -> Option<Self> {
        Some(Self { kind: KINDS.iter().find(|kind| kind.name == tool)?, arguments, cancelled, progress })
    }

    /// The arguments that are settings.
    fn settings(&self) -> Result<JsonObject> {
        let (own, allowed) = ((self.kind.own)(), self.kind.settings.concat());
        let own: Vec<_> =
            own.get("properties").and_then(Value::as_object).into_iter().flatten().map(|(key, _)| &**key).collect();
        let given = self.arguments.iter().filter(|(key, value)| !own.contains(&key.as_str()) && !value.is_null());
        let checked = |(key, value): (&String, &Value)| match allowed.contains(&key.as_str()) {
            true => Ok((key.clone(), value.clone())),
            false => Err(Error {
                cause: format!("`{}` takes no argument `{key}`", self.kind.name),
                fix: format!(
                    "It takes {}. Any other setting goes in tester.json.",
                    [&own[..], &allowed].concat().join(", ")
                ),
            }),
        };
        given.map(checked).collect()
    }

    /// Runs a job that the client can follow and cancel.
    async fn attend<T>(&self, settings: Settings, job: impl AsyncFnOnce(&Tester) -> Result<T>) -> Result<T> {
        let progress = self.progress.clone();
        let tester = Tester::new(settings)
            .on_progress(move |now| _ = progress.send(format!("{} {}/{}", now.stage, now.done, now.total)));
        let cancel = async {
            self.cancelled.cancelled().await;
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

/// Takes from `given` the settings that it names.
fn override_with(given: &JsonObject, settings: &mut Settings) -> Result<()> {
    let new: Settings = parse(given)?;
    macro_rules! take {
        ($($field:ident),*) => {$(
            if given.keys().any(|key| key.to_lowercase() == stringify!($field).replace('_', "")) {
                settings.$field = new.$field;
            }
        )*};
    }
    take!(credentials, session_path, viewports, devices, allowed_domains, insecure, page_timeout, timeout);
    take!(max_pages, max_depth, include_patterns, exclude_patterns, ignore_robots, no_browser);
    take!(only, skip, screenshots, fail_on, no_scenarios, no_reuse, no_ai, check_external, budgets, masks);
    take!(tags, knowledge_only, step_timeout, parallel);
    settings.environment = new.environment.or(settings.environment.take());
    // An agent may narrow where requests go, but not undo what its user has narrowed.
    settings.block_external |= new.block_external;
    Ok(())
}

fn parse<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments.clone())).map_err(|error| Error {
        cause: format!("the arguments are wrong: {error}"),
        fix: "See the tool's schema.".into(),
    })
}

/// What lasts from call to call.
pub struct Workbench {
    settings_file: Option<PathBuf>,
    browser: WarmBrowser,
}

impl Workbench {
    pub fn new(settings_file: Option<PathBuf>) -> Self {
        Self { settings_file, browser: WarmBrowser::default() }
    }

    pub async fn answer(&mut self, call: Call) -> Result<String> {
        let given = call.settings()?;
        let mut settings = Settings::load(self.settings_file.as_deref(), &Env::load()?)?;
        if call.arguments.get("url").and_then(Value::as_str).is_some_and(|url| !settings.is_for(url)) {
            // A page can talk an agent into auditing any address.
            (settings.credentials, settings.session_path, settings.headers, settings.basic_auth) = Default::default();
            settings.env = settings.env.without(&["TESTER_USERNAME", "TESTER_PASSWORD", "TESTER_MFA_SECRET"]);
        }
        override_with(&given, &mut settings)?;
        settings.warm_browser = Some(self.browser.clone());
        settings.output_dir = std::path::absolute(&settings.output_dir).unwrap_or(settings.output_dir);
        let site = |settings: &Settings| crate::cli::options::site(parse::<Site>(&call.arguments)?.url, settings);
        match call.kind.name {
            "discover" => {
                let (url, folder) = (site(&settings)?, settings.output_dir.clone());
                settings.crawl_timeout = settings.timeout.or(settings.crawl_timeout);
                let map = call.attend(settings, async |tester| tester.discover(&url).await).await?;
                Ok(brief::site_map(&map, &sitetester::report::write_site_map(&map, &folder, &[])?[0]))
            }
            "audit" => {
                let url = site(&settings)?;
                settings.no_scenarios |= settings.max_pages == NonZeroUsize::MIN && !given.contains_key("noScenarios");
                let Run { results, folder } = call.attend(settings, async |tester| tester.run(&url).await).await?;
                Ok(brief::audit(&results, &folder))
            }
            "journey_audit" => {
                let Walk { url, config, project } = parse(&call.arguments)?;
                let credentials =
                    if given.contains_key("credentials") { settings.credentials.clone() } else { Default::default() };
                let source =
                    journey::Source { config, project, url, credentials, has_session: settings.session_path.is_some() };
                let journey = Journey::load(&source, &settings.env)?;
                settings.output_dir = std::path::absolute(store::JOURNEYS).unwrap_or_default();
                let Run { results, folder } =
                    call.attend(settings, async |tester| tester.journey(&journey).await).await?;
                Ok(brief::journey(&results, &folder))
            }
            "run_test" => {
                let Tests { url, prompt, files } = parse(&call.arguments)?;
                let mut settings = settings.with_other_tools()?;
                settings.base_url = url.or(settings.base_url);
                let mut sources =
                    if prompt.is_some() && files.is_empty() { vec![] } else { Source::of_arguments(&files)? };
                sources.extend(prompt.map(Source::Prompt));
                let suite = Suite::read(&sources, &settings).await?;
                let Run { results, folder } = call.attend(settings, async |tester| tester.test(&suite).await).await?;
                Ok(brief::tests(&results, &folder))
            }
            _ => {
                let id = parse::<Wanted>(&call.arguments)?.id;
                let Run { results, folder } = store::run_with_finding(&settings.output_dir, &id)?;
                Ok(brief::finding(results.finding_by_id(&id)?, &results, &folder))
            }
        }
    }
}
