//! Reads a journey config, and resolves its addresses and variables.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use indexmap::IndexMap;
use serde::Deserialize;
use url::Url;

use super::Source;
use crate::checks::status::markers::Marker;
use crate::model::PageStatus;
use crate::settings::{Credentials, Env, FormHints, JsPattern, JsonFile, Settings, Viewport, schema_of, with_aliases};
use crate::site::parse_address;
use crate::text::slug;
use crate::{Error, Result};

/// A journey that is ready to walk.
#[derive(Clone, Debug)]
pub struct Journey {
    /// The statuses that fail a page of which nothing is expected.
    pub fail_on: Vec<PageStatus>,
    /// What is odd about the config.
    pub warnings: Vec<String>,
    pub(crate) name: String,
    pub(crate) base_url: Url,
    /// The page whose navigation is used, if it is not where signing in leads.
    pub(crate) home: Option<Url>,
    pub(crate) roles: Vec<Role>,
    /// `None` if they are to be read from the navigation.
    pub(crate) links: Option<Vec<NavLink>>,
    pub(crate) markers: Vec<Marker>,
    viewport: Option<Viewport>,
    page_timeout: Option<NonZeroU64>,
    settle_delay: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Role {
    pub name: String,
    /// Empty for an anonymous visitor.
    pub credentials: Credentials,
}

#[derive(Clone, Debug)]
pub struct NavLink {
    pub name: String,
    pub href: String,
    pub url: Url,
    /// By role.
    pub expect: BTreeMap<String, PageStatus>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(title = "Journey")]
struct Written {
    name: String,
    base_url: String,
    home: Option<String>,
    login: Option<WrittenLogin>,
    credentials: Option<Variables>,
    #[serde(default)]
    roles: IndexMap<String, Option<Variables>>,
    nav_links: Option<Vec<WrittenLink>>,
    onboarding_markers: Option<JsPattern>,
    empty_state_markers: Option<JsPattern>,
    error_markers: Option<JsPattern>,
    viewport: Option<Viewport>,
    page_timeout: Option<NonZeroU64>,
    settle_delay: Option<u64>,
}

#[derive(Clone, Default, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct WrittenLogin {
    path: Option<String>,
    email_selector: Option<String>,
    password_selector: Option<String>,
    submit_selector: Option<String>,
    success_url_pattern: Option<JsPattern>,
}

#[derive(Clone, Default, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(transform = with_aliases::<Variables>)]
struct Variables {
    #[serde(alias = "usernameEnv")]
    email_env: Option<String>,
    password_env: Option<String>,
    totp_env: Option<String>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenLink {
    name: Option<String>,
    href: String,
    expect: Option<Expectation>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a status, or one for each role")]
enum Expectation {
    All(String),
    ByRole(BTreeMap<String, String>),
}

impl Journey {
    /// Finds and reads the config, and takes the credentials that it names from `env`.
    pub fn load(source: &Source, env: &Env) -> Result<Self> {
        Self::read(&source.file()?, source, env)
    }

    pub(crate) fn read(file: &JsonFile, source: &Source, env: &Env) -> Result<Self> {
        let (written, unknown): (Written, _) = file.parse_leniently()?;
        let mut warnings: Vec<_> = unknown.iter().map(Error::line).collect();
        if source.project.is_some() && source.config.is_none() && file.name == Source::LOCAL {
            warnings.push(format!("{} comes before --project, so it was used.", Source::LOCAL));
        }
        let at = |keys: &[&str], error: Error| Error::new(format!("{}: {}", file.place(keys), error.cause), error.fix);
        if slug(&written.name).is_empty() {
            return Err(at(&["name"], Error::new("the name has no letters", "Give the journey a name.")));
        }
        let base_url = match &source.url {
            Some(typed) => base(typed)?,
            None => base(&written.base_url).map_err(|error| at(&["baseUrl"], error))?,
        };
        let address = |keys: &[&str], href: &str| resolve(&base_url, href).map_err(|error| at(keys, error));

        let login = written.login.clone().unwrap_or_default();
        let form = FormHints {
            email_selector: login.email_selector,
            password_selector: login.password_selector,
            submit_selector: login.submit_selector,
            success_url_pattern: login.success_url_pattern,
        };
        let login_url = login.path.map(|path| address(&["login", "path"], &path)).transpose()?.map(String::from);
        let template = Credentials {
            login_url: source.credentials.login_url.clone().or(login_url),
            form,
            ..Credentials::default()
        };
        let roles = roles(&written, source, &template, file, env)?;

        let link = |(index, link): (usize, &WrittenLink)| {
            let index = index.to_string();
            let expect = expectations(link, &roles).map_err(|error| at(&["navLinks", &index, "expect"], error))?;
            let url = address(&["navLinks", &index, "href"], &link.href)?;
            Ok::<_, Error>(NavLink {
                name: link.name.clone().unwrap_or_else(|| link.href.clone()),
                href: link.href.clone(),
                url,
                expect,
            })
        };
        let links = written
            .nav_links
            .filter(|links| !links.is_empty())
            .map(|links| links.iter().enumerate().map(link).collect())
            .transpose()?;
        let markers = [
            ("onboardingMarkers", written.onboarding_markers, PageStatus::Gated),
            ("errorMarkers", written.error_markers, PageStatus::HasErrors),
            ("emptyStateMarkers", written.empty_state_markers, PageStatus::Empty),
        ];
        Ok(Self {
            fail_on: vec![PageStatus::Crashed, PageStatus::HasErrors, PageStatus::Gated],
            warnings,
            name: written.name,
            home: written.home.map(|home| address(&["home"], &home)).transpose()?,
            roles,
            links,
            markers: markers
                .into_iter()
                .filter_map(|(key, pattern, status)| Some(Marker { key, pattern: pattern?, status }))
                .collect(),
            viewport: written.viewport,
            page_timeout: written.page_timeout,
            settle_delay: written.settle_delay,
            base_url,
        })
    }

    pub(crate) fn project(&self) -> String {
        slug(&self.name)
    }

    /// The settings for one role. The config fills in only what the user has not set.
    pub(crate) fn settings_for(&self, role: &Role, general: &Settings) -> Settings {
        let mut settings = Settings {
            credentials: role.credentials.clone(),
            ignore_robots: true,
            no_browser: false,
            urls: None,
            ..general.clone()
        };
        if settings.viewports.is_empty() && settings.devices.is_empty() {
            settings.viewports.extend(self.viewport.clone());
        }
        if settings.page_timeout == Settings::default().page_timeout {
            settings.page_timeout = self.page_timeout.unwrap_or(settings.page_timeout);
        }
        settings.settle_delay = settings.settle_delay.or(self.settle_delay);
        settings.session_path = settings.session_path.filter(|_| self.roles.len() == 1);
        let elsewhere = self.links.iter().flatten().filter(|link| link.url.origin() != self.base_url.origin());
        settings.allowed_domains.extend(elsewhere.filter_map(|link| link.url.authority().parse().ok()));
        settings
    }
}

pub fn schema() -> serde_json::Value {
    schema_of::<Written>()
}

fn roles(written: &Written, source: &Source, template: &Credentials, file: &JsonFile, env: &Env) -> Result<Vec<Role>> {
    // `given` comes before the variable that the config names, and tester's own variable after it.
    let read = |keys: &[&str], variables: &Variables, given: &Credentials, usual: bool| {
        let value = |key: &str, given: &Option<String>, variable: &Option<String>, fallback: &str| {
            let found = given
                .as_deref()
                .or_else(|| env.get(variable.as_deref()?))
                .or_else(|| env.get(fallback).filter(|_| usual));
            match (found, variable) {
                (None, Some(name)) if !source.has_session => {
                    let fix = format!(
                        "Set it in the environment or in .env{}.",
                        if usual { ", or pass --email and --password" } else { "" }
                    );
                    Err(Error::new(
                        format!("{}: the variable {name} is not set", file.place(&[keys, &[key]].concat())),
                        fix,
                    ))
                }
                _ => Ok(found.map(str::to_owned)),
            }
        };
        Ok::<_, Error>(Credentials {
            username: value("emailEnv", &given.username, &variables.email_env, "TESTER_USERNAME")?,
            password: value("passwordEnv", &given.password, &variables.password_env, "TESTER_PASSWORD")?,
            mfa_secret: value("totpEnv", &given.mfa_secret, &variables.totp_env, "TESTER_MFA_SECRET")?,
            username_variable: variables.email_env.clone(),
            password_variable: variables.password_env.clone(),
            ..template.clone()
        })
    };
    if !written.roles.is_empty() {
        let role = |(name, variables): (&String, &Option<Variables>)| {
            let credentials =
                read(&["roles", name], &variables.clone().unwrap_or_default(), &Credentials::default(), false)?;
            Ok(Role { name: name.clone(), credentials })
        };
        return written.roles.iter().map(role).collect();
    }
    if written.login.is_none() && !source.credentials.are_given() && !source.has_session {
        return Ok(vec![Role { name: "anonymous".into(), credentials: Credentials::default() }]);
    }
    let credentials =
        read(&["credentials"], &written.credentials.clone().unwrap_or_default(), &source.credentials, true)?;
    if !credentials.are_given() && !source.has_session {
        let cause = format!("{}: the journey signs in, but there is nobody to sign in as", file.place(&["login"]));
        return Err(Error::new(cause, "Pass --email and --password, or set TESTER_USERNAME and TESTER_PASSWORD."));
    }
    Ok(vec![Role { name: "default".into(), credentials }])
}

fn expectations(link: &WrittenLink, roles: &[Role]) -> Result<BTreeMap<String, PageStatus>> {
    let names: Vec<_> = roles.iter().map(|role| &*role.name).collect();
    let pairs: Vec<(&str, _)> = match &link.expect {
        None => vec![],
        Some(Expectation::All(status)) => names.iter().map(|name| (*name, status)).collect(),
        Some(Expectation::ByRole(statuses)) => statuses.iter().map(|(name, status)| (&**name, status)).collect(),
    };
    let read = |(role, status): (&str, &String)| {
        if !names.contains(&role) {
            return Err(Error::new(
                format!("there is no role `{role}`"),
                format!("The roles are: {}.", names.join(", ")),
            ));
        }
        let unknown =
            |_| Error::new(format!("`{status}` is not a status"), "Write OK, GATED, EMPTY, HAS_ERRORS or CRASHED.");
        Ok((role.to_owned(), status.to_uppercase().parse().map_err(unknown)?))
    };
    pairs.into_iter().map(read).collect()
}

/// The same with or without a slash at the end.
fn base(typed: &str) -> Result<Url> {
    let mut url = parse_address(typed.trim())?;
    url.set_fragment(None);
    if !crate::text::pattern!(r"\.(html?|php|aspx?)$").is_match(url.path()) {
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    }
    Ok(url)
}

/// A path goes under the base's own, unless it already begins with that.
fn resolve(base: &Url, href: &str) -> Result<Url> {
    let (href, folder) = (href.trim(), base.path().trim_end_matches('/'));
    let has_folder = href.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
    let whole = if href.starts_with('/') && !has_folder { format!("{folder}{href}") } else { href.to_owned() };
    let mut url = base.join(&whole).ok().filter(crate::scope::is_web).ok_or_else(|| {
        Error::new(format!("`{href}` is not a web address"), "Write a path such as /settings, or a whole address.")
    })?;
    crate::settings::BasicAuth::take_from(&mut url);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journey::source::SHIPPED;

    #[test]
    fn a_sub_path_is_used_once() {
        for typed in ["http://a.test/app", "http://a.test/app/", " http://a.test/app// "] {
            for (href, path) in [
                ("/x", "/app/x"),
                ("x", "/app/x"),
                ("/app/x", "/app/x"),
                ("/apple", "/app/apple"),
                ("#/x", "/app/#/x"),
                ("/", "/app/"),
            ] {
                assert_eq!(resolve(&base(typed).unwrap(), href).unwrap().as_str(), format!("http://a.test{path}"));
            }
        }
    }

    #[test]
    fn the_shipped_configs_are_clean() {
        for (project, _) in SHIPPED {
            let source = Source { project: Some(project.into()), has_session: true, ..Source::default() };
            let journey = Journey::load(&source, &Env::default()).unwrap();
            assert_eq!((journey.project(), journey.warnings), (project.into(), vec![]));
        }
    }

    #[test]
    fn any_config_is_read_or_refused_by_name() {
        let roles = r##"{ "name": "A", "baseUrl": "a.test/app", "roles": { "a": {}, "b": null }, "errorMarkers": "(?<!x)y+",
            "navLinks": [{ "href": "#/x", "expect": { "a": "OK" } }], "viewport": { "width": 400, "height": 800 } }"##;
        let source = Source { has_session: true, ..Source::default() };
        for text in crate::mutation::of(&[roles, SHIPPED[0].1], 1000) {
            match Journey::read(&JsonFile { name: "file".into(), text }, &source, &Env::default()) {
                Ok(journey) => assert!(journey.links.iter().flatten().all(|link| crate::scope::is_web(&link.url))),
                Err(error) => assert!(error.cause.starts_with("file"), "{error}"),
            }
        }
    }
}
