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
use sitetester::settings::Env;
use sitetester::setup::Schema;
use sitetester::{Error, Result, Run, Settings, Tester, WarmBrowser, store};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

/// A setting that a tool takes as an argument. None of them names a program, or where a key goes.
struct Key {
    /// In snake case.
    field: &'static str,
    /// From the arguments into the project's settings.
    copy: fn(&Settings, &mut Settings),
}

impl Key {
    fn name(&self) -> String {
        let mut words = self.field.split('_');
        words
            .next()
            .map(String::from)
            .into_iter()
            .chain(words.map(|word| word[..1].to_uppercase() + &word[1..]))
            .collect()
    }
}

macro_rules! keys {
    ($($field:ident),*) => {
        &[$(Key { field: stringify!($field), copy: |given, own| own.$field.clone_from(&given.$field) }),*]
    };
}

const ACCESS: &[Key] =
    keys!(credentials, session_path, viewports, devices, allowed_domains, insecure, page_timeout, timeout);
const CRAWL: &[Key] = keys!(max_pages, max_depth, include_patterns, exclude_patterns, ignore_robots);
/// An agent may narrow where requests go, but not undo what its user has narrowed.
const BLOCK: &[Key] = &[Key { field: "block_external", copy: |given, own| own.block_external |= given.block_external }];
const ENV: &[Key] = &[Key { field: "env", copy: |given, own| own.environment.clone_from(&given.environment) }];

struct Kind {
    name: &'static str,
    description: &'static str,
    own: fn() -> schemars::Schema,
    settings: &'static [&'static [Key]],
}

impl Kind {
    fn keys(&self) -> impl Iterator<Item = &Key> {
        self.settings.iter().copied().flatten()
    }

    fn key_names(&self) -> Vec<String> {
        self.keys().map(Key::name).collect()
    }
}

const KINDS: [Kind; 5] = [
    Kind {
        name: "discover",
        description: "Maps a site: its pages, and their forms, buttons and links. It changes nothing.",
        own: schema::<Site>,
        settings: &[CRAWL, keys!(no_browser), ACCESS, BLOCK],
    },
    Kind {
        name: "audit",
        description: "Crawls a site and checks each page for crashes, errors, broken links, accessibility, speed and visual changes, \
            then tries its forms and buttons while holding back what they would write. Gives a verdict and the worst findings, each \
            with a selector and a fix. With maxPages 1 it re-checks that page quickly, without trying forms and buttons.",
        own: schema::<Site>,
        settings: &[
            CRAWL,
            keys!(only, skip, screenshots, fail_on, no_scenarios, no_reuse, no_ai, check_external, budgets, masks),
            ACCESS,
            BLOCK,
        ],
    },
    Kind {
        name: "journey_audit",
        description: "Signs in, clicks through an app's navigation, and calls each page OK, GATED, EMPTY, HAS_ERRORS or CRASHED.",
        own: schema::<Walk>,
        settings: &[ACCESS, BLOCK],
    },
    Kind {
        name: "run_test",
        description: "Runs a test in plain words, one step a line, such as `Click \"Sign in\"` and `Verify \"Welcome\" is displayed`, \
            or test files. Its steps really submit what they say.",
        own: schema::<Tests>,
        settings: &[ENV, keys!(tags, knowledge_only, no_ai, step_timeout, parallel), ACCESS, BLOCK],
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
        properties.extend(Schema::of_settings(&kind.key_names()));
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
        let (own, allowed) = ((self.kind.own)(), self.kind.key_names());
        let own: Vec<_> = own
            .get("properties")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(key, _)| key.clone())
            .collect();
        let given = self.arguments.iter().filter(|(key, value)| !own.contains(key) && !value.is_null());
        let checked = |(key, value): (&String, &Value)| match allowed.contains(key) {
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
        let asked: Settings = parse(&given)?;
        call.kind
            .keys()
            .filter(|key| given.contains_key(&key.name()))
            .for_each(|key| (key.copy)(&asked, &mut settings));
        settings.output_dir = std::path::absolute(&settings.output_dir).unwrap_or(settings.output_dir);
        let site = |settings: &Settings| crate::cli::options::site(parse::<Site>(&call.arguments)?.url, settings);
        match call.kind.name {
            "discover" => {
                let (url, folder) = (site(&settings)?, settings.output_dir.clone());
                settings.crawl_timeout = settings.timeout.or(settings.crawl_timeout);
                let map = self.attend(&call, settings, async |tester| tester.discover(&url).await).await?;
                Ok(brief::site_map(&map, &sitetester::report::write_site_map(&map, &folder, &[])?[0]))
            }
            "audit" => {
                let url = site(&settings)?;
                settings.no_scenarios |= settings.max_pages == NonZeroUsize::MIN && !given.contains_key("noScenarios");
                let Run { results, folder } =
                    self.attend(&call, settings, async |tester| tester.run(&url).await).await?;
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
                    self.attend(&call, settings, async |tester| tester.journey(&journey).await).await?;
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
                let Run { results, folder } =
                    self.attend(&call, settings, async |tester| tester.test(&suite).await).await?;
                Ok(brief::tests(&results, &folder))
            }
            _ => {
                let id = parse::<Wanted>(&call.arguments)?.id;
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
