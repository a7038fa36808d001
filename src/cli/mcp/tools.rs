//! The tools and their arguments.

use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sitetester::setup::Schema;
use sitetester::{Error, Result, Settings};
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
pub struct Site {
    /// The address to start from, or a folder to serve. By default, `baseUrl` of tester.json.
    pub url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Walk {
    /// The app's address. Without a config, the links are read from its navigation.
    pub url: Option<String>,
    /// The path of a journey config. By default ./.journey-audit.json.
    pub config: Option<PathBuf>,
    /// A config that comes with tester: wordpress, django-admin or gitea.
    pub project: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Tests {
    /// The site. By default, `baseUrl` of tester.json.
    pub url: Option<String>,
    /// One test in words.
    pub prompt: Option<String>,
    /// Test files or folders. Without these or a prompt, missions/ and tests/.
    #[serde(default)]
    pub files: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// As `audit` gave it.
    pub id: String,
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
    pub cancelled: CancellationToken,
    pub progress: UnboundedSender<String>,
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

    pub fn tool(&self) -> &str {
        self.kind.name
    }

    /// The arguments that are the tool's own.
    pub fn own<T: DeserializeOwned>(&self) -> Result<T> {
        parse(&self.arguments)
    }

    pub fn has(&self, argument: &str) -> bool {
        self.arguments.get(argument).is_some_and(|value| !value.is_null())
    }

    /// Lays the arguments that are settings over the project's.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        let asked: Settings = parse(&self.settings()?)?;
        self.kind.keys().filter(|key| self.has(&key.name())).for_each(|key| (key.copy)(&asked, settings));
        Ok(())
    }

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
