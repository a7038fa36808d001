//! Makes the screenshots of a run the baselines, and its findings known.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use url::Url;

use super::known::Audited;
use super::names::path_of;
use super::shelf::{Label, Shelf, inside};
use crate::checks::rules;
use crate::model::{BaselineUse, Finding, KnownFinding, PageResult, Results, Visual, VisualResult};
use crate::{Error, Result, store};

/// Something of a run that can be approved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pending {
    /// What names it to [`approve`]: a path, a scenario's name for a screenshot, or a finding's id.
    pub name: String,
    /// How it stands, such as `changed`, `new` or `fixed`.
    pub state: String,
    /// A screenshot's viewport, or a finding's message.
    pub about: String,
    /// Why it is approved only when it is named.
    pub doubt: Option<String>,
}

/// What an approval did.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Approved {
    /// What has been accepted.
    pub approved: Vec<Pending>,
    /// What is in doubt, and was not named.
    pub left_out: Vec<Pending>,
}

/// A run, and the shelf that it was compared with.
struct Review {
    results: Results,
    usage: BaselineUse,
    folder: PathBuf,
    shelf: Shelf,
}

struct Candidate<'a> {
    label: Label,
    visual: &'a Visual,
    screenshot: &'a str,
    /// `None` for a scenario's.
    page: Option<&'a PageResult>,
}

enum Item<'a> {
    Screenshot(Candidate<'a>),
    Finding(&'a Finding),
    Fixed(&'a KnownFinding),
}

/// What of the run in the folder `run` the baselines do not have yet.
pub fn pending(run: &Path, baselines: &Path) -> Result<Vec<Pending>> {
    let review = Review::open(run, baselines)?;
    let known = review.known()?;
    review
        .items()
        .iter()
        .filter_map(|item| review.is_pending(item, &known).map(|is| is.then(|| item.describe())).transpose())
        .collect()
}

/// Approves what `names` pick from the run in the folder `run`, or all of it if there are none.
pub fn approve(run: &Path, baselines: &Path, names: &[String]) -> Result<Approved> {
    let review = Review::open(run, baselines)?;
    let items = review.items();
    if let Some(name) = names.iter().find(|name| !items.iter().any(|item| review.is_named(item, name))) {
        return Err(Error::new(
            format!("the run {} has no screenshot or finding `{name}`", review.results.id),
            "Give a page's path or a finding's id, as `tester baseline list` shows them.",
        ));
    }

    let shelf = review.shelf.lock()?;
    let (audited, before) = (Audited::in_run(&review.results), review.known()?);
    let (mut known, mut outcome) = (before.clone(), Approved::default());
    let is_chosen = |item: &&Item| names.is_empty() || names.iter().any(|name| review.is_named(item, name));
    for item in items.iter().filter(is_chosen) {
        let (is_pending, description) = (review.is_pending(item, &before)?, item.describe());
        if is_pending && names.is_empty() && description.doubt.is_some() {
            outcome.left_out.push(description);
            continue;
        }
        match item {
            Item::Screenshot(shot) if is_pending => {
                shelf.put_picture(&shot.visual.name, &review.png(shot)?, &shot.label)?
            }
            Item::Screenshot(_) => {}
            Item::Finding(finding) => {
                let earlier = known.remove(&finding.id);
                known.insert(finding.id.clone(), audited.remember(finding, earlier));
            }
            Item::Fixed(fixed) => _ = known.remove(&fixed.id),
        }
        outcome.approved.extend(is_pending.then_some(description));
    }
    if known != before {
        shelf.put_known(known.into_values().collect())?;
    }
    Ok(outcome)
}

impl Review {
    fn open(run: &Path, baselines: &Path) -> Result<Self> {
        let results = store::read_results(&run.join(store::RESULTS))?;
        let usage = results.baselines.clone().ok_or_else(|| {
            Error::new(format!("the run {} was not compared with baselines", results.id), "Run `tester run` first.")
        })?;
        Ok(Self { shelf: Shelf::of(baselines, &usage)?, results, usage, folder: run.into() })
    }

    /// By id.
    fn known(&self) -> Result<HashMap<String, KnownFinding>> {
        Ok(self.shelf.known()?.into_iter().map(|known| (known.id.clone(), known)).collect())
    }

    /// A visual change is not among the findings: it goes away when its screenshots are approved.
    fn items(&self) -> Vec<Item<'_>> {
        let label = |subject, viewport: &str| Label {
            subject,
            viewport: viewport.into(),
            renderer: self.usage.renderer.clone(),
        };
        let pages = self.results.pages.iter().filter_map(|page| {
            let label = label(path_of(page.asked_for(), &self.results.url), &page.viewport);
            Some(Candidate {
                label,
                visual: page.visual.as_ref()?,
                screenshot: page.screenshot.as_ref()?,
                page: Some(page),
            })
        });
        let named = self.usage.named.iter().map(|named| {
            let label = label(named.title.clone(), &named.viewport);
            Candidate { label, visual: &named.visual, screenshot: &named.screenshot, page: None }
        });
        let findings = self.results.findings.iter().filter(|finding| finding.rule != rules::VISUAL_CHANGE.id);
        (pages.chain(named).map(Item::Screenshot))
            .chain(findings.map(Item::Finding))
            .chain(self.usage.fixed.iter().map(Item::Fixed))
            .collect()
    }

    fn is_pending(&self, item: &Item, known: &HashMap<String, KnownFinding>) -> Result<bool> {
        Ok(match item {
            Item::Screenshot(shot) => {
                shot.visual.result != VisualResult::Same
                    && fs::read(self.shelf.file_of(&shot.visual.name)?).ok() != Some(self.png(shot)?)
            }
            Item::Finding(finding) => known.get(&finding.id).is_none_or(|known| known.severity < finding.severity),
            Item::Fixed(fixed) => known.contains_key(&fixed.id),
        })
    }

    fn is_named(&self, item: &Item, name: &str) -> bool {
        let shot = match item {
            Item::Finding(Finding { id, .. }) | Item::Fixed(KnownFinding { id, .. }) => return id == name,
            Item::Screenshot(shot) => shot,
        };
        let Some(page) = shot.page else { return shot.label.subject == name };
        let start = &self.results.url;
        let is_its_address =
            |url: Url| [page.asked_for(), &page.url].map(|own| path_of(own, start)).contains(&path_of(&url, start));
        let is_its_change = |finding: &Finding| {
            finding.id == name
                && finding.rule == rules::VISUAL_CHANGE.id
                && finding.pages.contains(&page.url)
                && finding.viewports.contains(&page.viewport)
        };
        (!name.is_empty() && start.join(name).is_ok_and(is_its_address))
            || self.results.findings.iter().any(is_its_change)
    }

    fn png(&self, shot: &Candidate) -> Result<Vec<u8>> {
        let file = inside(&self.folder, shot.screenshot)?;
        fs::read(&file).map_err(|error| Error::reading(&file, error))
    }
}

impl Item<'_> {
    fn describe(&self) -> Pending {
        let (name, state, about, doubt) = match self {
            Self::Screenshot(Candidate { label, visual, .. }) => {
                (&label.subject, visual.result.to_string(), &label.viewport, visual.doubt.clone())
            }
            Self::Finding(finding) => (&finding.id, "new".into(), &finding.message, None),
            Self::Fixed(fixed) => (&fixed.id, "fixed".into(), &fixed.message, None),
        };
        Pending { name: name.clone(), state, about: about.clone(), doubt }
    }
}
