//! Turns what the user typed into a site that is known to answer.

mod address;
mod list;

use std::path::Path;
use std::sync::Arc;

use url::Url;

use crate::dom::sign_in::is_sign_in_address;
use crate::http::{Client, FetchError, FolderServer, Robots};
use crate::model::SkipReason;
use crate::scope::{Scope, is_web};
use crate::secrets::Secrets;
use crate::settings::{BasicAuth, Settings};
use crate::{Error, Result};
use address::looks_like_host;
pub use address::parse_address;
use list::{List, share_of};

/// The site of one job, and the means to ask it things over HTTP.
pub struct Site {
    pub settings: Arc<Settings>,
    pub scope: Arc<Scope>,
    pub client: Client,
    /// The addresses of `--urls`.
    pub listed: Option<Vec<Url>>,
    /// What the user should know about how the start was found.
    pub notes: Vec<String>,
    pub secrets: Secrets,
    robots: Robots,
    folder: Option<FolderServer>,
}

impl Site {
    /// `target` is an address or a folder. With `--urls` it may be empty.
    pub async fn reach(target: &str, mut settings: Settings) -> Result<Self> {
        let list = settings.urls.as_deref().map(List::read).transpose()?;
        let target = &match (target.trim(), &list) {
            ("", Some(list)) => list.start()?.into(),
            (target, _) => target.to_owned(),
        };
        let (mut start, folder) = match Path::new(target) {
            path if path.is_dir()
                && !path.join("index.html").is_file()
                && list.is_none()
                && !looks_like_host(target) =>
            {
                return Err(Error::new(
                    format!("{target} has no index.html"),
                    "Give the folder that holds the built site.",
                ));
            }
            path if path.join("index.html").is_file() || (path.is_dir() && !looks_like_host(target)) => {
                let server = FolderServer::start(path).await?;
                (server.url.clone(), Some(server))
            }
            _ => (parse_address(target)?, None),
        };
        settings.basic_auth = settings.basic_auth.take().or(BasicAuth::take_from(&mut start));
        let client = Client::new(&start, &settings)?;
        let mut scope = Scope::new(start, &settings);
        let listed = list.map(|list| list.resolve(scope.start())).transpose()?;
        listed.iter().flatten().for_each(|url| scope.admit(url));
        let listed = listed.map(|urls| share_of(urls, settings.shard)).transpose()?;

        let mut notes = vec![];
        let mut landing = land(&client, &mut scope, &settings, &mut notes).await;
        let secure_by_guess = !target.contains("://") && scope.start().scheme() == "https";
        if secure_by_guess
            && matches!(landing, Err(FetchError::Network(_)))
            && scope.headers_for(scope.start()).is_empty()
            && !settings.signs_in()
            && listed.is_none()
        {
            let mut plain = Scope::new(parse_address(&format!("http://{target}"))?, &settings);
            if land(&client, &mut plain, &settings, &mut notes).await.is_ok() {
                notes.push(format!("{} does not answer over HTTPS, so HTTP was used.", target));
                (scope, landing) = (plain, Ok(()));
            }
        }
        landing.map_err(|error| unreachable_start(scope.start(), error))?;

        let site = Self {
            secrets: Secrets::of(&settings),
            settings: Arc::new(settings),
            scope: Arc::new(scope),
            client,
            listed,
            notes,
            robots: Robots::default(),
            folder,
        };
        if site.listed.is_none() && !site.robots_allow(site.scope.start()).await {
            return Err(Error::new(
                format!("robots.txt forbids crawling {}", site.scope.start()),
                "If the site is yours, pass --ignore-robots.",
            ));
        }
        Ok(site)
    }

    /// The sign-in page, if the user named it.
    pub fn login_url(&self) -> Result<Option<Url>> {
        let resolve = |typed: &str| match typed.starts_with(['/', '#'])
            || !(typed.contains("://") || looks_like_host(typed) && typed.contains(['/', ':']))
        {
            true => self
                .scope
                .start()
                .join(typed)
                .map_err(|error| Error::new(format!("--login-url is not an address: {error}"), "Correct it.")),
            false => parse_address(typed),
        };
        self.settings.credentials.login_url.as_deref().map(str::trim).map(resolve).transpose()
    }

    /// Whether we are its server, so that its headers are not its own.
    pub fn is_folder(&self) -> bool {
        self.folder.is_some()
    }

    /// Why an address in scope is not to be requested.
    pub async fn refuses(&self, url: &Url) -> Option<SkipReason> {
        match self.scope.refuses_link(url) {
            None if !self.robots_allow(url).await => Some(SkipReason::Robots),
            reason => reason,
        }
    }

    pub async fn sitemaps(&self) -> Vec<Url> {
        self.robots.sitemaps(&self.client, &self.scope).await
    }

    async fn robots_allow(&self, url: &Url) -> bool {
        let exempt = self.settings.ignore_robots || self.settings.signs_in() || self.is_folder();
        exempt || self.robots.allows(url, &self.client, &self.scope).await
    }
}

/// Requests the start, and moves the scope to wherever the site says that it lives.
async fn land(
    client: &Client,
    scope: &mut Scope,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Result<(), FetchError> {
    for _ in 0..5 {
        let start = scope.start().clone();
        let elsewhere = |next: &Url| match next.origin() == start.origin() {
            true => scope.refuses_redirect(next),
            false => Some(SkipReason::External),
        };
        match client.follow(&start, scope, elsewhere).await {
            // An identity provider is not where the site lives.
            Err(FetchError::Refused(landing, _)) if is_sign_in_address(&landing) && !scope.is_twin(&landing) => {
                return if settings.signs_in() || !settings.headless {
                    Ok(())
                } else {
                    Err(FetchError::Refused(landing, SkipReason::External))
                };
            }
            Err(FetchError::Refused(mut landing, SkipReason::External)) => {
                landing.set_fragment(landing.fragment().or(start.fragment()).map(str::to_owned).as_deref());
                if !is_web(&landing) || !scope.adopt(&landing) {
                    return Err(FetchError::Refused(landing, SkipReason::External));
                }
                notes.push(format!("{start} redirects to {landing}, which was taken as the start."));
            }
            // The site is there. What it does with this page is for the visit to say.
            Ok(_) | Err(FetchError::RedirectLoop | FetchError::Refused(..)) => return Ok(()),
            Err(error) => return Err(error),
        }
    }
    Err(FetchError::RedirectLoop)
}

fn unreachable_start(start: &Url, error: FetchError) -> Error {
    match error {
        FetchError::Refused(landing, _) if is_sign_in_address(&landing) => Error::new(
            format!("{start} redirects to a sign-in at {}", landing.origin().ascii_serialization()),
            "Pass --username and --password, or --session.",
        ),
        FetchError::Refused(landing, _) => Error::new(
            format!("{start} redirects to another site, {}", landing.origin().ascii_serialization()),
            format!("Start from that address, or pass --allowed-domains {}.", landing.authority()),
        ),
        FetchError::Certificate(problem) => Error::new(
            format!("the certificate of {start} is not trusted: {problem}"),
            "Fix the certificate, or pass --insecure to accept it.",
        ),
        FetchError::Timeout => {
            Error::new(format!("{start} did not answer in time"), "Check that the site is up, or raise --page-timeout.")
        }
        error => Error::new(
            format!("cannot reach {start}: {error}"),
            "Check the address, its scheme and its port, and that the site is running.",
        ),
    }
}
