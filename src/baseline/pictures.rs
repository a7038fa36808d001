//! Holds the screenshots of one run against their baselines.

use std::path::Path;
use std::sync::{Arc, Mutex};

use url::Url;

use super::difference::{Difference, THRESHOLD};
use super::elements::{self, Changed};
use super::names;
use super::shelf::{Label, Shelf, damaged};
use crate::capture::Rendered;
use crate::compute::compute;
use crate::model::{BaselineUse, KnownFinding, NamedScreenshot, Renderer, Visual, VisualResult};
use crate::settings::Screenshots;
use crate::site::Site;
use crate::{Result, files};

/// The baselines of the site and role of one run.
pub struct Baselines {
    site: Arc<Site>,
    shelf: Shelf,
    usage: Mutex<BaselineUse>,
    pub known: Vec<KnownFinding>,
}

/// A screenshot to be compared.
pub struct Shot<'a> {
    /// A page's path, or a name.
    pub subject: &'a str,
    pub viewport: &'a str,
    pub extent: Screenshots,
    pub png: Arc<[u8]>,
    /// Why it may not be how the page usually looks, and so must not become a baseline unasked.
    pub doubt: Option<String>,
}

pub enum Comparison {
    /// It is new, or the same.
    Settled(Visual),
    Differs(Mismatch),
}

pub struct Mismatch {
    /// The baseline's.
    pub name: String,
    pub baseline: Arc<[u8]>,
    pub difference: Difference,
    /// What drew the baseline, if not what we draw with.
    pub other_renderer: Option<Renderer>,
    pub doubt: Option<String>,
}

impl Baselines {
    /// `target` is the address or folder that the user gave, and `browser` the browser's version.
    pub fn open(site: &Arc<Site>, target: &str, browser: &str) -> Result<Self> {
        let settings = &site.settings;
        let platform = if settings.browser_url.is_some() { "a remote machine".into() } else { platform() };
        let usage = BaselineUse {
            name: names::shelf(site, target),
            is_private: settings.signs_in() || settings.basic_auth.is_some() || !settings.headers.is_empty(),
            renderer: Renderer { browser: browser.into(), platform },
            named: vec![],
            fixed: vec![],
        };
        let shelf = Shelf::of(&settings.baselines, &usage)?;
        Ok(Self { site: site.clone(), known: shelf.known()?, shelf, usage: usage.into() })
    }

    pub fn spotter(&self) -> Spotter {
        Spotter(self.site.clone(), self.shelf.clone())
    }

    /// What the results say of them.
    pub fn usage(&self) -> BaselineUse {
        self.usage.lock().unwrap().clone()
    }

    /// Records it if it has no baseline, unless it is in doubt or this is CI.
    pub async fn compare(&self, Shot { subject, viewport, extent, png, doubt }: Shot<'_>) -> Result<Comparison> {
        let subject = self.site.secrets.redact(subject);
        let name = names::picture(&subject, viewport, extent);
        let label = Label { subject, viewport: viewport.into(), renderer: self.usage.lock().unwrap().renderer.clone() };
        let (shelf, records) = (self.shelf.clone(), !self.site.settings.ci && doubt.is_none());
        compute(move || {
            let file = shelf.file_of(&name)?;
            let Some(stored) = shelf.picture(&name)? else {
                if records {
                    let locked = shelf.lock()?;
                    // Another run may have got there first.
                    if !file.exists() {
                        locked.put_picture(&name, &png, &label)?;
                    }
                }
                return Ok(Comparison::Settled(Visual { doubt, ..Visual::of(name, VisualResult::New) }));
            };
            Ok(match Difference::between(&stored.png, &png, THRESHOLD).map_err(|error| damaged(&file, error))? {
                None => Comparison::Settled(Visual::of(name, VisualResult::Same)),
                Some(difference) => {
                    let other_renderer = stored.label.map(|old| old.renderer).filter(|old| *old != label.renderer);
                    Comparison::Differs(Mismatch {
                        name,
                        baseline: stored.png.into(),
                        difference,
                        other_renderer,
                        doubt,
                    })
                }
            })
        })
        .await
    }

    /// Compares a scenario's screenshot with the baseline that its subject names, and leaves the pictures in the run's
    /// folder for `tester baseline approve`. A later call for the same baseline, such as a retry, replaces this one.
    pub async fn compare_named(&self, shot: Shot<'_>, run: &Path) -> Result<NamedScreenshot> {
        let (title, viewport, png) = (shot.subject.to_owned(), shot.viewport.to_owned(), shot.png.clone());
        // A page's path starts with a slash, so no title can take its baseline.
        let visual = match self.compare(Shot { subject: &format!("scenario: {title}"), ..shot }).await? {
            Comparison::Settled(visual) => visual,
            Comparison::Differs(mismatch) if mismatch.other_renderer.is_some() => {
                mismatch.save(VisualResult::Incomparable, run)?
            }
            Comparison::Differs(mismatch) => mismatch.save(VisualResult::Changed, run)?,
        };
        let screenshot = format!("visual/{}.png", visual.name);
        files::write(&run.join(&screenshot), png)?;
        let named = NamedScreenshot { title, viewport, screenshot, visual };
        let all = &mut self.usage.lock().unwrap().named;
        all.retain(|earlier| earlier.visual.name != named.visual.name);
        all.push(named.clone());
        Ok(named)
    }
}

/// Tells which elements of a page differ from its baseline, while the page's DOM is still at hand.
///
/// It keeps no pictures, which for a whole site would fill the memory, so a page that differs is compared again later.
#[derive(Clone)]
pub struct Spotter(Arc<Site>, Shelf);

impl Spotter {
    /// None if there is no baseline, or it cannot be read.
    pub fn changes(&self, url: &Url, viewport: &str, page: &Rendered) -> Vec<Changed> {
        let Self(site, shelf) = self;
        let spot = || {
            let subject = site.secrets.redact(&names::path_of(url, site.scope.start()));
            let stored = shelf.picture(&names::picture(&subject, viewport, site.settings.screenshots)).ok()??;
            let screenshot = page.screenshot.as_ref()?;
            let difference = Difference::between(&stored.png, &screenshot.png, THRESHOLD).ok()??;
            Some(elements::at(&difference.regions, difference.sizes[1].0 as f32 / screenshot.width as f32, page))
        };
        spot().unwrap_or_default()
    }
}

impl Mismatch {
    /// Copies the baseline too, so that the report still shows it after an approval, or on another machine.
    pub fn save(self, result: VisualResult, run: &Path) -> Result<Visual> {
        let [baseline, diff] = ["baseline", "diff"].map(|kind| format!("visual/{}.{kind}.png", self.name));
        files::write(&run.join(&baseline), self.baseline)?;
        files::write(&run.join(&diff), self.difference.png)?;
        let (baseline, diff, diff_pixels) = (Some(baseline), Some(diff), self.difference.pixels);
        Ok(Visual { result, diff_pixels, diff, baseline, name: self.name, doubt: self.doubt })
    }
}

/// With the Linux distribution, since each has its own fonts.
fn platform() -> String {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let field = |key| release.lines().find_map(|line| Some(line.strip_prefix(key)?.trim_matches('"')));
    let parts = [Some(std::env::consts::OS), field("ID="), field("VERSION_ID="), Some(std::env::consts::ARCH)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
