//! Tabs for reuse, in a browser that is started again if it dies.

use std::sync::{Arc, Mutex};

use super::connection::ProtocolError;
use super::instance::{Browser, Context};
use super::tab::Tab;
use super::warm::WarmBrowser;
use crate::model::SignInState;
use crate::scope::Scope;
use crate::settings::{Settings, Viewport};
use crate::{Error, Result};

/// A tab is replaced after this many pages, so that what its process leaks stays bounded.
const PAGES_PER_TAB: usize = 100;

/// Hands out tabs. Dropping it ends the browser.
pub struct Pool {
    idle: Mutex<Vec<Tab>>,
    context: tokio::sync::Mutex<Arc<Context>>,
    settings: Arc<Settings>,
    scope: Arc<Scope>,
    warm: Option<WarmBrowser>,
    pub browser_version: String,
    pub user_agent: String,
}

impl Pool {
    pub async fn start(settings: Arc<Settings>, scope: Arc<Scope>, warm: Option<WarmBrowser>) -> Result<Self> {
        let context = launch(&settings, &scope, warm.as_ref(), Arc::default()).await?;
        let (browser_version, user_agent) = (context.browser.version.clone(), context.browser.user_agent.clone());
        Ok(Self { idle: Mutex::default(), context: context.into(), settings, scope, warm, browser_version, user_agent })
    }

    /// A tab that shares cookies and cache with the others. Unless it is [`put_back`](Self::put_back), it closes.
    pub async fn tab(&self, viewport: &Viewport) -> Result<Tab> {
        let reusable = || {
            let mut idle = self.idle.lock().unwrap();
            idle.retain(|tab| tab.viewport == *viewport && !tab.session.is_ended());
            idle.pop()
        };
        match reusable() {
            Some(tab) => Ok(tab),
            None => self.open(viewport, None).await,
        }
    }

    /// A tab that shares nothing with any other, and starts with this sign-in.
    pub async fn isolated_tab(&self, viewport: &Viewport, sign_in: SignInState) -> Result<Tab> {
        self.open(viewport, Some(Arc::new(sign_in))).await
    }

    /// The sign-in of the shared tabs, with their cookies as they are now.
    pub async fn sign_in(&self) -> SignInState {
        let context = self.context.lock().await.clone();
        let saved = SignInState::clone(&context.sign_in.lock().unwrap());
        SignInState { cookies: context.cookies().await.unwrap_or(saved.cookies), ..saved }
    }

    /// From now on, tabs share the context of this one, which has signed in.
    pub async fn adopt(&self, tab: &Tab, sign_in: SignInState) {
        *tab.context.sign_in.lock().unwrap() = Arc::new(sign_in);
        *self.context.lock().await = tab.context.clone();
        self.close_idle();
    }

    pub fn put_back(&self, tab: Tab) {
        if tab.pages_opened < PAGES_PER_TAB {
            self.idle.lock().unwrap().push(tab);
        }
    }

    /// Closes the idle tabs, whose pages may still be running.
    pub fn close_idle(&self) {
        self.idle.lock().unwrap().clear();
    }

    async fn open(&self, viewport: &Viewport, isolated: Option<Arc<SignInState>>) -> Result<Tab> {
        let isolated = &isolated;
        let attempt = |mut context: Arc<Context>| async move {
            if let Some(sign_in) = isolated {
                context = Arc::new(Context::create(context.browser.clone(), &self.settings, sign_in.clone()).await?);
            }
            Tab::create(context, viewport, &self.settings, self.scope.clone()).await
        };
        let context = self.context.lock().await.clone();
        match attempt(context.clone()).await {
            Ok(tab) => Ok(tab),
            Err(_) => attempt(self.replace(&context).await?).await.map_err(unusable),
        }
    }

    /// Starts another browser, unless another task already has.
    async fn replace(&self, broken: &Arc<Context>) -> Result<Arc<Context>> {
        let mut current = self.context.lock().await;
        if Arc::ptr_eq(&current, broken) {
            self.close_idle();
            let sign_in = broken.sign_in.lock().unwrap().clone();
            *current = launch(&self.settings, &self.scope, self.warm.as_ref(), sign_in).await?;
        }
        Ok(current.clone())
    }
}

async fn launch(
    settings: &Settings,
    scope: &Arc<Scope>,
    warm: Option<&WarmBrowser>,
    sign_in: Arc<SignInState>,
) -> Result<Arc<Context>> {
    let browser = match warm {
        Some(warm) => warm.get(settings, scope).await?,
        None => Arc::new(Browser::start(settings, scope).await?),
    };
    Context::create(browser, settings, sign_in).await.map(Arc::new).map_err(unusable)
}

fn unusable(error: ProtocolError) -> Error {
    Error::new(
        format!("the browser cannot open a tab: {error}"),
        "Check that memory is not short, lower --concurrency, or set CHROME_PATH to a recent Chromium.",
    )
}
