//! GET requests that keep to the scope at every hop.

use std::error::Error as _;
use std::sync::{Arc, OnceLock};

use spider::reqwest;
use spider::website::Website;
use url::Url;

use super::{ATTEMPTS, Throttle};
use crate::model::{Cookie, SkipReason};
use crate::scope::Scope;
use crate::settings::Settings;
use crate::{Error, Result};

const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; sitetester/", env!("CARGO_PKG_VERSION"), ")");
/// As many as Chromium follows.
const MOST_REDIRECTS: usize = 20;
/// The sitemap protocol's limit, and far above any page.
pub const LARGEST_BODY: usize = 50 << 20;

/// Why there is no response.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FetchError {
    #[error("redirects to {0}")]
    Refused(Box<Url>, SkipReason),
    #[error("the server kept answering 429")]
    RateLimited,
    #[error("it redirects in a loop, or more than {MOST_REDIRECTS} times")]
    RedirectLoop,
    #[error("it did not answer in time")]
    Timeout,
    #[error("it is larger than {} MB", LARGEST_BODY >> 20)]
    TooLarge,
    #[error("{0}")]
    Certificate(String),
    #[error("{0}")]
    Network(String),
}

impl From<reqwest::Error> for FetchError {
    fn from(error: reqwest::Error) -> Self {
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        match root.map_or_else(|| error.to_string(), ToString::to_string) {
            _ if error.is_timeout() => Self::Timeout,
            cause if cause.contains("certificate") => Self::Certificate(cause),
            // The only SOCKS proxy is a server's own gate, which passes on what the site did.
            cause => Self::Network(cause.replace("SOCKS error: ", "")),
        }
    }
}

/// Cheap to clone; clones share connections, cookies and pace.
#[derive(Clone)]
pub struct Client {
    inner: reqwest::Client,
    jar: Arc<reqwest::cookie::Jar>,
    /// The user agent of the browser that the cookies came from.
    borrowed_agent: Arc<OnceLock<String>>,
    pub throttle: Arc<Throttle>,
}

impl Client {
    pub fn new(start: &Url, settings: &Settings) -> Result<Self> {
        let mut site = Website::new(start.as_str());
        site.with_user_agent(Some(USER_AGENT))
            .with_modify_headers(false)
            .with_danger_accept_invalid_certs(settings.insecure);
        let build = || {
            // spider's complete builder would hand connections to a background runtime that only its crawler starts.
            let mut builder = site
                .configure_http_client_cookies(site.configure_base_client())
                .timeout(settings.page_patience())
                .redirect(reqwest::redirect::Policy::none());
            if let Some(proxy) = &settings.proxy {
                let mut route = reqwest::Proxy::all(proxy.url.as_str())?;
                if let Some(auth) = &proxy.auth {
                    route = route.basic_auth(&auth.user, &auth.password);
                }
                builder = builder.proxy(route);
            }
            builder.build()
        };
        let inner = build().map_err(|error| {
            let cause = FetchError::from(error);
            Error::new(format!("cannot set up HTTP: {cause}"), "Check --proxy, and that CA certificates are installed.")
        })?;
        Ok(Self { inner, jar: site.cookie_jar.clone(), borrowed_agent: Arc::default(), throttle: Arc::default() })
    }

    /// Sends a browser's cookies from now on, and its user agent, since some sites end a session that changes that.
    pub fn add_cookies(&self, cookies: &[Cookie], user_agent: Option<&str>) {
        if let Some(agent) = user_agent {
            self.borrowed_agent.get_or_init(|| agent.into());
        }
        for Cookie { name, value, domain, path, secure, .. } in cookies {
            let Ok(url) = Url::parse(&format!("https://{}/", domain.trim_start_matches('.'))) else { continue };
            let reach = if domain.starts_with('.') { format!("; Domain={domain}") } else { String::new() };
            self.jar.add_cookie_str(
                &format!("{name}={value}; Path={path}{reach}{}", if *secure { "; Secure" } else { "" }),
                &url,
            );
        }
    }

    /// Follows redirects that stay in scope and are harmless.
    pub async fn get(&self, url: &Url, scope: &Scope) -> Result<Response, FetchError> {
        self.follow(url, scope, |next| scope.refuses_redirect(next)).await
    }

    /// Follows redirects until `refuses` objects to one.
    pub async fn follow(
        &self,
        url: &Url,
        scope: &Scope,
        refuses: impl Fn(&Url) -> Option<SkipReason>,
    ) -> Result<Response, FetchError> {
        let (mut url, mut diverted) = (url.clone(), false);
        for _ in 0..=MOST_REDIRECTS {
            let response = self.send(url, scope).await?;
            let Some(next) = response.redirect() else { return Ok(Response { diverted, ..response }) };
            diverted |= super::is_temporary(response.status());
            if let Some(reason) = refuses(&next) {
                return Err(FetchError::Refused(Box::new(next), reason));
            }
            url = next;
        }
        Err(FetchError::RedirectLoop)
    }

    /// Sends one request of any kind, once, and follows no redirect.
    pub async fn exchange(
        &self,
        method: &str,
        url: &Url,
        headers: &[(String, String)],
        body: Option<String>,
    ) -> Result<Response, FetchError> {
        let method = method.parse().map_err(|_| FetchError::Network(format!("`{method}` is not a method")))?;
        let request = self.inner.request(method, url.clone());
        let request = headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let request = body.into_iter().fold(request, reqwest::RequestBuilder::body);
        Ok(Response { inner: request.send().await?, url: url.clone(), diverted: false })
    }

    async fn send(&self, url: Url, scope: &Scope) -> Result<Response, FetchError> {
        for _ in 0..ATTEMPTS {
            self.throttle.turn(&url).await;
            let mut request = self.inner.get(url.clone()).header("Accept", "text/html,*/*;q=0.8");
            let headers = scope.headers_for(&url);
            let names_agent = headers.iter().any(|header| header.name.eq_ignore_ascii_case("user-agent"));
            if let Some(agent) = self.borrowed_agent.get().filter(|_| !names_agent) {
                request = request.header("User-Agent", agent);
            }
            for header in headers {
                request = request.header(&header.name, &header.value);
            }
            let response = Response { inner: request.send().await?, url: url.clone(), diverted: false };
            if response.status() != 429 {
                return Ok(response);
            }
            self.throttle.slow_down(&url, response.header("retry-after"));
        }
        Err(FetchError::RateLimited)
    }
}

/// A response whose body has not been read yet.
pub struct Response {
    pub url: Url,
    /// Whether a temporary redirect led here.
    pub diverted: bool,
    inner: reqwest::Response,
}

impl Response {
    pub fn status(&self) -> u16 {
        self.inner.status().as_u16()
    }

    pub fn header(&self, name: &str) -> &str {
        self.inner.headers().get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok()).unwrap_or_default()
    }

    /// By lower-case name.
    pub fn headers(&self) -> std::collections::HashMap<String, String> {
        self.inner.headers().keys().map(|name| (name.to_string(), self.header(name.as_str()).into())).collect()
    }

    pub fn is_file(&self) -> bool {
        super::is_file(self.status(), self.header("content-type"), self.header("content-disposition"))
    }

    pub fn redirect(&self) -> Option<Url> {
        let location = Some(self.header("location")).filter(|location| !location.is_empty())?;
        self.inner.status().is_redirection().then(|| self.url.join(location).ok())?
    }

    pub async fn bytes(mut self) -> Result<Vec<u8>, FetchError> {
        let mut body = Vec::new();
        while let Some(chunk) = self.inner.chunk().await? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_BODY {
                return Err(FetchError::TooLarge);
            }
        }
        Ok(body)
    }

    pub async fn text(self) -> Result<String, FetchError> {
        let label = self.header("content-type").rsplit("charset=").next().unwrap_or_default().trim_matches('"');
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
        Ok(encoding.decode(&self.bytes().await?).0.into_owned())
    }
}
