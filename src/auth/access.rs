//! Visits pages as the user of the settings, and signs in again when the site forgets them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use tokio::sync::RwLock;
use url::Url;

use super::attempt::Attempt;
use super::second_factor::SecondFactor;
use super::signs::Signs;
use super::state;
use crate::browser::WarmBrowser;
use crate::capture::{self, Browsing, Visit, Wanted};
use crate::dom::sign_in::{is_sign_in_address, sign_out_control};
use crate::model::{Move, SignInState};
use crate::scope::identity::{Identity, without_anchor};
use crate::settings::Viewport;
use crate::site::Site;
use crate::{Error, Result};

/// New sign-ins for one page, and in a whole job.
const MOST_FOR_A_PAGE: usize = 2;
const MOST_RENEWALS: usize = 8;

/// The way in to one site, for one user or for nobody.
pub struct Access {
    pub site: Arc<Site>,
    /// Started when it is first needed, which without a browser is only to sign in.
    browsing: tokio::sync::OnceCell<Browsing>,
    warm: Option<WarmBrowser>,
    /// The one that the crawl uses.
    pub viewport: Viewport,
    factor: SecondFactor,
    /// Held alone while the sign-in is checked or renewed. `None` for nobody.
    witness: RwLock<Option<Witness>>,
    renewals: AtomicUsize,
    /// The moves of the first sign-in.
    way_in: OnceLock<Vec<Move>>,
    /// What the user should know about the sign-in.
    pub notes: Vec<String>,
}

/// A page that shows whether we are signed in.
#[derive(Clone)]
struct Witness {
    url: Url,
    /// Whether it looks different to a stranger. If not, it proves nothing.
    tells: bool,
}

impl Access {
    /// Signs in if the settings say who as, and proves that it worked.
    pub async fn open(site: Arc<Site>, warm: Option<WarmBrowser>) -> Result<Self> {
        let mut access = Self::new(site, warm).await?;
        let settings = access.site.settings.clone();
        let has_password = settings.credentials.are_given();
        let restored = match &settings.session_path {
            Some(path) => access.restore(state::read(path, access.site.scope.start())?).await?,
            None => None,
        };
        let witness = match (restored, &settings.session_path) {
            (Some(witness), _) if witness.tells || !has_password => Some(witness),
            _ if has_password => Some(access.sign_in(None).await?),
            (_, Some(path)) => {
                let cause = format!("the sign-in saved in {} does not work, or no longer does", path.display());
                return Err(Error::new(
                    cause,
                    "Save it again with `tester login`, or pass --username and --password too.",
                ));
            }
            _ => None,
        };
        if witness.as_ref().is_some_and(|witness| !witness.tells) {
            access
                .notes
                .push("The first page looks the same to a stranger, so it could not confirm the sign-in.".into());
        }
        access.witness = witness.into();
        Ok(access)
    }

    /// Lets a person sign in, in the browser's window. They may say that they are `done`.
    pub async fn open_by_hand(site: Arc<Site>, done: impl Future<Output = ()>) -> Result<Self> {
        let mut access = Self::new(site, None).await?;
        let pool = &access.browsing().await?.pool;
        let mut tab = pool.isolated_tab(&access.viewport, SignInState::default()).await?;
        let mut attempt = Attempt::open(&access.site, &access.factor, &mut tab).await?;
        attempt.watch(done).await?;
        access.witness = Some(access.prove(&attempt, None).await?).into();
        Ok(access)
    }

    async fn new(site: Arc<Site>, warm: Option<WarmBrowser>) -> Result<Self> {
        let (viewport, factor) =
            (site.settings.all_viewports().swap_remove(0), SecondFactor::of(&site.settings, &site.secrets)?);
        let access = Self {
            site,
            browsing: Default::default(),
            warm,
            viewport,
            factor,
            witness: None.into(),
            renewals: 0.into(),
            way_in: OnceLock::new(),
            notes: vec![],
        };
        if !access.site.settings.no_browser {
            access.browsing().await?;
        }
        Ok(access)
    }

    pub async fn browsing(&self) -> Result<&Browsing> {
        self.browsing.get_or_try_init(|| Browsing::start(self.site.clone(), self.warm.clone())).await
    }

    /// Where to begin: the start, unless that is the way in, which has now been passed.
    pub async fn first_page(&self) -> Url {
        let start = self.site.scope.start();
        let is_way_in = is_sign_in_address(start) || self.site.login_url().ok().flatten().as_ref() == Some(start);
        self.landing().await.filter(|_| is_way_in).unwrap_or_else(|| start.clone())
    }

    /// See [`Results::sign_in`](crate::model::Results::sign_in).
    pub fn way_in(&self) -> Option<Vec<Move>> {
        self.site.settings.signs_in().then(|| self.way_in.get().cloned().unwrap_or_default())
    }

    /// The page that signing in led to.
    pub async fn landing(&self) -> Option<Url> {
        Some(self.witness.read().await.as_ref()?.url.clone())
    }

    /// As [`Browsing::visit`], but never as a stranger by accident.
    pub async fn visit(&self, url: &Url, viewport: &Viewport, wanted: Wanted<'_>) -> Result<Visit> {
        let (visit, renewals) = {
            let witness = self.witness.read().await;
            let renewals = self.renewals.load(Ordering::Relaxed);
            let visit = self.visit_once(url, viewport, wanted).await?;
            if witness.is_none() || !is_suspicious(&visit) {
                return Ok(visit);
            }
            (visit, renewals)
        };
        let mut witness = self.witness.write().await;
        let witness = witness.as_mut().expect("someone is signed in");
        let mut visit = if self.renewals.load(Ordering::Relaxed) == renewals {
            visit
        } else {
            self.visit_once(url, viewport, wanted).await?
        };
        for tried in 0.. {
            // A page may well turn away someone who is signed in.
            if !is_suspicious(&visit) || self.still_holds(witness, &visit, tried).await? {
                break;
            }
            let credentials = &self.site.settings.credentials;
            if credentials.password.is_none() {
                return Err(Error::new(
                    format!("the session was lost at {url}"),
                    "Pass --username and --password, so that it can be renewed.",
                ));
            }
            if tried == MOST_FOR_A_PAGE || self.renewals.fetch_add(1, Ordering::Relaxed) == MOST_RENEWALS {
                let fix = "Leave out the page that signs out with --exclude, or try --concurrency 1.";
                return Err(Error::new(
                    format!("the session was lost at {url}, and signing in again did not last"),
                    fix,
                ));
            }
            let renewed = self.sign_in(Some(witness)).await;
            *witness = renewed
                .map_err(|error| Error::new(format!("the session was lost at {url}; {}", error.cause), error.fix))?;
            visit = self.visit_once(url, viewport, wanted).await?;
        }
        Ok(visit)
    }

    async fn visit_once(&self, url: &Url, viewport: &Viewport, wanted: Wanted<'_>) -> Result<Visit> {
        if self.site.settings.no_browser {
            return Ok(capture::fetch(&self.site, url).await);
        }
        self.browsing().await?.visit(url, viewport, wanted).await
    }

    /// Whether we are signed in, although `visit` looks as if not. `renewals` is how often it has caused one.
    async fn still_holds(&self, witness: &Witness, visit: &Visit, renewals: usize) -> Result<bool> {
        if witness.tells {
            return Ok(!self.signs_at(&witness.url).await?.look_anonymous());
        }
        Ok(renewals > 0 || !matches!(visit, Visit::Page(capture) if Signs::of(capture).demands_sign_in))
    }

    async fn signs_at(&self, url: &Url) -> Result<Signs> {
        Ok(Signs::of_visit(&self.visit_once(url, &self.viewport, Wanted::NOTHING).await?))
    }

    /// Hands the state's cookies to the HTTP client. If the page's HTML turns a stranger away, returns what it shows
    /// with them, which may spare the browser a load.
    async fn signs_in_html(&self, state: &SignInState, url: &Url) -> Option<Signs> {
        let stranger = Signs::of_visit(&capture::fetch(&self.site, url).await);
        self.remember(state);
        if stranger.look_anonymous() { Some(Signs::of_visit(&capture::fetch(&self.site, url).await)) } else { None }
    }

    async fn signs_for_a_stranger(&self, url: &Url) -> Result<Signs> {
        let capture = self.browsing().await?.visit_isolated(url, &self.viewport, SignInState::default()).await?;
        Ok(capture.map(|capture| Signs::of(&capture)).unwrap_or_default())
    }

    /// `None` if the state does not sign anyone in.
    async fn restore(&self, state: SignInState) -> Result<Option<Witness>> {
        let start = self.site.scope.start();
        let url =
            state.landing_url.clone().filter(|url| self.site.scope.contains(url)).unwrap_or_else(|| start.clone());
        let adopt = async {
            if !self.site.settings.no_browser {
                let pool = &self.browsing().await?.pool;
                let tab = pool.isolated_tab(&self.viewport, state.clone()).await?;
                pool.adopt(&tab, state.clone()).await;
                pool.put_back(tab);
            }
            Ok::<_, Error>(())
        };
        let (adopted, in_html) = tokio::join!(adopt, self.signs_in_html(&state, &url));
        adopted?;
        let signs = match in_html.filter(|signs| signs.look_signed_in() || self.site.settings.no_browser) {
            Some(signs) => signs,
            None => self.signs_at(&url).await?,
        };
        if signs.look_anonymous() {
            return Ok(None);
        }
        let tells = signs.offers_sign_out
            || (!self.site.settings.no_browser && self.signs_for_a_stranger(&url).await?.look_anonymous());
        Ok(Some(Witness { url, tells }))
    }

    async fn sign_in(&self, known: Option<&Witness>) -> Result<Witness> {
        let mut tab = self.browsing().await?.pool.isolated_tab(&self.viewport, SignInState::default()).await?;
        let mut attempt = Attempt::open(&self.site, &self.factor, &mut tab).await?;
        attempt.sign_in().await?;
        self.way_in.get_or_init(|| attempt.trail.moves());
        self.prove(&attempt, known).await
    }

    /// Hands the attempt's sign-in to every tab, and shows that they get something that a stranger does not.
    async fn prove(&self, attempt: &Attempt<'_>, known: Option<&Witness>) -> Result<Witness> {
        let (site, tab) = (&self.site, attempt.tab());
        let unproved = async |why: &str| {
            Err(attempt
                .failure(why, "Check the user and password, or sign in by hand with `tester login URL --no-headless`.")
                .await)
        };
        let Ok(state) = tab.sign_in_state().await else { return unproved("the page went away").await };
        site.secrets.add_state(&state);
        let landed = without_anchor(attempt.dom().url());
        let expected = site.settings.credentials.form.success_url_pattern.as_ref();
        if let Some(pattern) =
            expected.filter(|pattern| !pattern.matches(landed.as_str()) && !pattern.matches(landed.path()))
        {
            return unproved(&format!("the address does not match successUrlPattern, `{pattern}`")).await;
        }
        let offers_sign_out = sign_out_control(attempt.dom()).is_some();
        if !offers_sign_out
            && tab.record().document.is_some_and(|document| matches!(document.status, 400..=403 | 422 | 429 | 500..))
        {
            return unproved("the site answered with an error").await;
        }
        self.browsing().await?.pool.adopt(tab, state.clone()).await;
        if let Some(witness) = known {
            self.remember(&state);
            return Ok(witness.clone());
        }

        let start = site.scope.start();
        let mut pages: Vec<_> = [&landed, start]
            .into_iter()
            .filter(|url| site.scope.contains(url) && site.scope.refuses_link(url).is_none())
            .collect();
        pages.sort_by_key(|url| is_sign_in_address(url));
        pages.dedup_by_key(|url| Identity::of(url));
        if let Some(&url) = pages.first()
            && self.signs_in_html(&state, url).await.is_some_and(Signs::look_signed_in)
        {
            return Ok(Witness { url: url.clone(), tells: true });
        }
        let mut plausible = None;
        for url in pages {
            let signs = self.signs_at(url).await?;
            if !signs.look_anonymous() {
                if signs.offers_sign_out || self.signs_for_a_stranger(url).await?.look_anonymous() {
                    return Ok(Witness { url: url.clone(), tells: true });
                }
                plausible.get_or_insert(url);
            }
        }
        match plausible.filter(|_| offers_sign_out || expected.is_some()) {
            Some(url) => Ok(Witness { url: url.clone(), tells: false }),
            None => unproved("the form was sent, but the site still treats us as a stranger").await,
        }
    }

    fn remember(&self, state: &SignInState) {
        self.site.secrets.add_state(state);
        let own_agent = self.browsing.get().map(|browsing| &*browsing.pool.user_agent);
        self.site.client.add_cookies(&state.cookies, self.viewport.mobile_agent.or(own_agent));
    }

    /// The sign-in as it is now, whose cookies also go to the HTTP client and among the secrets.
    pub async fn sign_in_state(&self) -> SignInState {
        let Some((browsing, landing)) = self.browsing.get().zip(self.landing().await) else {
            return SignInState::default();
        };
        let state = SignInState { landing_url: Some(landing), ..browsing.pool.sign_in().await };
        self.remember(&state);
        state
    }
}

/// Whether a page looks as it would to a stranger. The sign-in page may do so to anyone.
fn is_suspicious(visit: &Visit) -> bool {
    matches!(visit, Visit::Page(capture) if !is_sign_in_address(&capture.requested) && Signs::of(capture).look_anonymous())
}
