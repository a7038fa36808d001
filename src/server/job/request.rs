//! What a job may ask for. It comes from the network, so it can name nothing of the server's.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::task::{Task, Tests};
use super::test_files::TestFiles;
use crate::journey::{Journey, Source, of_address, shipped};
use crate::scope::is_web;
use crate::server::network::Policy;
use crate::server::run::{Kind, Subject};
use crate::server::tags::Tags;
use crate::settings::{Domain, Env, JsonFile, Settings, is_comment_key};
use crate::site::parse_address;
use crate::text::{pattern, shorten};
use crate::{Error, Result};

/// The settings that a job may have. Any other names a path, a program or a route out, or is too new to be vetted.
const PERMITTED: &str = "maxPages maxDepth crawlTimeout timeout pageTimeout settleDelay allowedDomains includePatterns \
    include excludePatterns exclude ignoreRobots blockExternal headers header basicAuth insecure credentials noBrowser \
    headless concurrency viewports viewport devices device only skip accessibility performance noScreen checkExternal \
    screenshots visualRegression name masks budgets ignore failOn noScenarios allowWrites readOnlyRequests stepTimeout \
    screenshotOnError screenshotEveryStep noReuse noAi provider aiModel model apiKey anthropicApiKey tokenBudget \
    llmTimeout reportFormats format tags env parallel turns retryLimit tagMatch addTags addTag knowledgeOnly \
    forceDiscovery record resourceGuard";
const MOST_PAGES_AT_ONCE: usize = 16;
/// Two hours, so that no job holds a worker for ever.
const USUAL_TIMEOUT: Option<NonZeroU64> = NonZeroU64::new(2 * 3600 * 1000);

/// The body of `POST /api/test/start`, and the larger part of a schedule.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Request {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The keys of `tester.json`.
    config: Map<String, Value>,
    /// A journey config.
    #[serde(skip_serializing_if = "Option::is_none")]
    journey: Option<Map<String, Value>>,
    /// Or the name of one that comes with tester.
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    /// One test in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt: Option<String>,
    /// Test files, and the files that they name.
    #[serde(skip_serializing_if = "TestFiles::is_empty")]
    files: TestFiles,
    /// The values of the variables that the journey or the tests name. The server's own are never looked at.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<String, String>,
    tags: Tags,
}

/// What a worker is given.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub request: Request,
    pub policy: Policy,
}

/// A request that has been found to be sound.
pub struct Job {
    pub subject: Subject,
    pub settings: Settings,
    pub task: Task,
}

impl Job {
    /// The hosts in its scope. Its own is there on any port, since it may land on `www` or on HTTPS.
    pub fn hosts(&self) -> Vec<Domain> {
        let each_role = match &self.task {
            Task::Journey(walk) => walk.roles.iter().map(|role| walk.settings_for(role, &self.settings)).collect(),
            _ => vec![self.settings.clone()],
        };
        let own = self.subject.url.host_str().unwrap_or_default().trim_start_matches("www.");
        let allowed = each_role.into_iter().flat_map(|settings| settings.allowed_domains);
        let texts: Vec<_> = match &self.task {
            Task::Test(Tests { prompt, files, variables }) => {
                files.texts().chain(prompt.as_deref()).chain(variables.iter().map(|(_, value)| value)).collect()
            }
            _ => vec![],
        };
        let named = texts.into_iter().flat_map(|text| pattern!(r"https?://[\w.-]*\w").find_iter(text));
        let named = named.filter_map(|origin| origin.as_str().parse().ok());
        allowed.chain(named).chain([Domain { host: own.into(), port: None }]).collect()
    }
}

impl Request {
    pub fn vet(&self, policy: &Policy) -> Result<Job> {
        let mut settings = self.settings()?;
        let is_journey = self.journey.is_some() || self.project.is_some();
        let has_tests = self.prompt.is_some() || !self.files.is_empty();
        let implied = [(is_journey, Kind::Journey), (has_tests, Kind::Test)];
        let mut implied = implied.into_iter().filter_map(|(holds, kind)| holds.then_some(kind));
        let kind = self.kind.or(implied.clone().next()).unwrap_or(Kind::Audit);
        if let Some(other) = implied.find(|implied| *implied != kind) {
            return Err(Error::new(format!("a job of the kind `{kind}` has no {other}"), "Leave one of them out."));
        }
        let address = || {
            let missing = || Error::new("`url` is missing", "Give the address to start from.");
            parse_address(self.url.as_deref().ok_or_else(missing)?.trim())
                .map_err(|error| Error::new(error.cause, "Give an address such as https://example.com."))
        };
        let (url, task) = match kind {
            Kind::Journey => {
                self.journey(&settings).map(|journey| (journey.base_url.clone(), Task::Journey(journey.into())))?
            }
            Kind::Test if !has_tests => return Err(Error::new("there is no test", "Give `prompt` or `files`.")),
            Kind::Test => {
                self.files.vet()?;
                let (url, variables) = (address()?, self.variables.clone().into_iter().collect());
                settings.base_url = Some(url.to_string());
                (url, Task::Test(Tests { prompt: self.prompt.clone(), files: self.files.clone(), variables }))
            }
            Kind::Audit => address().map(|url| (url.clone(), Task::Audit(url.into())))?,
            Kind::Discover => address().map(|url| (url.clone(), Task::Discover(url.into())))?,
        };
        policy.check_url(&url)?;
        let leaves_the_web =
            |typed: &str| url.join(typed).is_ok_and(|login| !is_web(&login)) && parse_address(typed).is_err();
        if settings.credentials.login_url.as_deref().map(str::trim).is_some_and(leaves_the_web) {
            return Err(Error::new("`loginUrl` is not an http or https address", "Give an address or a path."));
        }
        // For tests, the setting `tags` chooses among them, and `timeout` is that of each.
        let labels = if kind == Kind::Test { &mut settings.add_tags } else { &mut settings.tags };
        let tags = Tags::try_from([self.tags.to_vec(), labels.clone()].concat())
            .map_err(|cause| Error::new(cause, "Correct it."))?;
        *labels = tags.to_vec();
        let subject = Subject::new(kind, url, settings.name.as_deref(), tags);
        settings.timeout = settings.timeout.or(USUAL_TIMEOUT.filter(|_| kind != Kind::Test));
        Ok(Job { subject, settings, task })
    }

    fn settings(&self) -> Result<Settings> {
        let settings: Settings = as_file("`config`", &self.config).parse().map_err(of_request)?;
        let refused = (self.config.keys().map(String::as_str))
            .find(|key| !is_comment_key(key) && !PERMITTED.split(' ').any(|permitted| permitted == *key))
            .or((!settings.headless).then_some("headless"));
        if let Some(key) = refused {
            return Err(Error::new(
                format!("a job may not set `{key}`"),
                "Leave it out. The server chooses the files, the browser, the proxy and the model's address.",
            ));
        }
        if settings.pages_at_once().max(settings.parallel.map_or(0, Into::into)) > MOST_PAGES_AT_ONCE {
            return Err(Error::new(format!("`concurrency` or `parallel` is above {MOST_PAGES_AT_ONCE}"), "Lower it."));
        }
        Ok(settings)
    }

    fn journey(&self, settings: &Settings) -> Result<Journey> {
        let file = match (&self.journey, &self.project, &self.url) {
            (Some(config), None, _) => as_file("`journey`", config),
            (None, Some(project), Some(_)) => shipped(project)?,
            (None, None, Some(url)) => of_address(url),
            _ => return Err(Error::new("the journey is not clear", "Give `journey`, or `url` and perhaps `project`.")),
        };
        let source = Source { url: self.url.clone(), credentials: settings.credentials.clone(), ..Source::default() };
        let variables: Env = self.variables.clone().into_iter().collect();
        Journey::read(&file, &source, &variables).map_err(|error| match error.cause.ends_with("is not set") {
            true => Error::new(of_request(error).cause, "Give its value under `variables`. The server's are not read."),
            false => of_request(error),
        })
    }
}

/// Reads an object, with an error that names the key at fault.
pub fn from_json<T: DeserializeOwned>(value: Value) -> Result<T> {
    if !value.is_object() {
        return Err(Error::new("that is not a JSON object", "Put the keys between { and }."));
    }
    serde_path_to_error::deserialize(value).map_err(|error| Error::new(shorten(&error.to_string(), 400), "Correct it."))
}

fn as_file(name: &str, value: &impl Serialize) -> JsonFile {
    JsonFile { name: name.into(), text: serde_json::to_string(value).expect("plain data") }
}

/// A request is not a file, and has no lines.
fn of_request(error: Error) -> Error {
    Error::new(error.cause.replacen(" line 1:", ":", 1), error.fix.replace("the file there", "it"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn vet(request: Value) -> Result<Job> {
        from_json::<Request>(request)?.vet(&Policy::default())
    }

    #[track_caller]
    fn assert_refused(request: Value, part: &str) {
        let error = vet(request.clone()).err().unwrap_or_else(|| panic!("{request} was accepted")).to_string();
        assert!(error.contains(part), "{error}");
    }

    #[test]
    fn a_job_names_nothing_of_the_servers() {
        let paths = "sessionPath session chromePath urls baselines plan outputDir output learnedSteps systemPromptFile";
        let routes = [("browserUrl", "ws://a.test"), ("llmUrl", "http://a.test"), ("proxy", "http://a.test")];
        for (key, value) in paths.split(' ').map(|key| (key, "/etc")).chain(routes) {
            assert_refused(json!({ "url": "a.test", "config": { key: value } }), &format!("may not set `{key}`"));
        }
        for url in ["/etc", ".", "src", "file:///etc/hosts", "chrome://version", "data:text/html,x"] {
            assert_refused(json!({ "url": url }), "address");
        }
        for url in ["file:///etc/hosts", "file:/etc/hosts", " view-source:http://a.test"] {
            assert_refused(json!({ "url": "a.test", "config": { "credentials": { "loginUrl": url } } }), "loginUrl");
        }
        let journey =
            json!({ "name": "A", "baseUrl": "a.test", "login": {}, "credentials": { "passwordEnv": "PATH" } });
        assert_refused(json!({ "journey": journey }), "PATH is not set");
        assert!(vet(json!({ "journey": journey, "variables": { "PATH": "x" } })).is_ok());
    }

    #[test]
    fn every_permitted_key_is_a_setting() {
        for key in PERMITTED.split(' ') {
            let error = serde_json::from_value::<Settings>(json!({ key: null })).err();
            assert!(!error.is_some_and(|error| error.to_string().contains("unknown field")), "{key}");
        }
    }

    #[test]
    fn the_subject_has_no_password() {
        let job =
            vet(json!({ "url": "https://ann:pw@a.test:8443/x", "tags": ["B"], "config": { "tags": "a" } })).unwrap();
        let Subject { url, site, tags, .. } = job.subject;
        assert_eq!(
            (url.as_str(), &*site, tags.to_vec()),
            ("https://a.test:8443/x", "a.test:8443", vec!["a".into(), "b".into()])
        );
    }
}
