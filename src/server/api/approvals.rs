//! Approving a run's screenshots and findings, as `tester baseline` does.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::reports::{folder_of, with_output};
use super::{Answer, Fault, Shared};
use crate::baseline::{self, Approved, Pending, path_of};
use crate::model::{Results, Visual, VisualResult};
use crate::server::artifacts::{Checkout, Folder};
use crate::server::job::{Output, from_json};
use crate::server::run::Run;
use crate::server::{App, blocking};
use crate::{Error, store};

/// A run and its site's baselines, on disk.
struct Review {
    shots: Vec<Shot>,
    run: PathBuf,
    baselines: Checkout,
    _desk: TempDir,
}

/// A screenshot that is not the same as its baseline was.
#[derive(Serialize)]
struct Shot {
    #[serde(skip)]
    name_and_viewport: (String, String),
    screenshot: String,
    baseline: Option<String>,
    diff: Option<String>,
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    pending: Pending,
    pictures: Option<&'a Shot>,
}

impl Review {
    async fn open(app: &App, run: &Run) -> Answer<Self> {
        let shots = with_output(app, run, |output| match output {
            Output::Audit(results) if results.baselines.is_some() => Some(shots(&results)),
            _ => None,
        });
        let none = || Fault::conflict(Error::new("this run has no baselines", "Only audits have them."));
        let shots = shots.await?.ok_or_else(none)?;
        let desk = tempfile::tempdir().map_err(|error| Error::writing(&std::env::temp_dir(), error))?;
        let needed: HashSet<_> = shots.iter().map(|shot| &*shot.screenshot).chain([store::RESULTS]).collect();
        let folder = desk.path().join("run");
        folder_of(app, run)?.copy_to(&Folder::at(&folder)?, |name| needed.contains(name.as_ref())).await?;
        let baselines = app.hub.artifacts.check_out_baselines(&run.subject.site, desk.path().join("baselines")).await?;
        Ok(Self { shots, run: folder, baselines, _desk: desk })
    }

    fn paths(&self) -> (PathBuf, PathBuf) {
        (self.run.clone(), self.baselines.path.clone())
    }
}

fn shots(results: &Results) -> Vec<Shot> {
    let shot = |name: String, viewport: &str, screenshot: &str, visual: &Visual| {
        (visual.result != VisualResult::Same).then(|| Shot {
            name_and_viewport: (name, viewport.into()),
            screenshot: screenshot.into(),
            baseline: visual.baseline.clone(),
            diff: visual.diff.clone(),
        })
    };
    let pages = results.pages.iter().filter_map(|page| {
        shot(path_of(page.asked_for(), &results.url), &page.viewport, page.screenshot.as_ref()?, page.visual.as_ref()?)
    });
    let named = results.baselines.iter().flat_map(|usage| &usage.named);
    pages.chain(named.filter_map(|one| shot(one.title.clone(), &one.viewport, &one.screenshot, &one.visual))).collect()
}

pub async fn pending(State(app): Shared, run: Run) -> Answer<Json<Value>> {
    let review = Review::open(&app, &run).await?;
    let (run, baselines) = review.paths();
    let pending = blocking(move || baseline::pending(&run, &baselines)).await.map_err(Fault::conflict)?;
    let shots: HashMap<_, _> = review.shots.iter().map(|shot| (&shot.name_and_viewport, shot)).collect();
    let item = |pending: Pending| Item {
        pictures: shots.get(&(pending.name.clone(), pending.about.clone())).copied(),
        pending,
    };
    Ok(Json(json!({ "pending": pending.into_iter().map(item).collect::<Vec<_>>() })))
}

pub async fn approve(State(app): Shared, run: Run, Json(body): Json<Value>) -> Answer<Json<Approved>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Choice {
        /// None means all.
        #[serde(default)]
        names: Vec<String>,
    }

    let Choice { names } = from_json(body).map_err(Fault::invalid)?;
    let _turn = app.approving.lock().await;
    let review = Review::open(&app, &run).await?;
    let (run, baselines) = review.paths();
    let approved = blocking(move || baseline::approve(&run, &baselines, &names)).await.map_err(Fault::conflict)?;
    review.baselines.check_in().await?;
    Ok(Json(approved))
}
