//! Makes one run of several, such as the shards of one audit.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use jiff::Timestamp;
use url::Url;

use super::{Run, run_id, summary};
use crate::checks::score::Penalties;
use crate::checks::{MOST_EVIDENCE, rank};
use crate::model::{
    CutShort, Finding, FindingState, Generated, LlmUsage, NotCovered, PageResult, PageStatus, Results, Shard, SiteMap,
    Summary,
};
use crate::{Error, Result, files, report, store};

/// Writes a new run under `output`, with all that is in these `results.json` files, their pictures included.
///
/// It is incomplete if a part is, or if a shard is missing.
pub fn merge(sources: &[PathBuf], output: &Path) -> Result<Run> {
    let read = sources.iter().map(|source| store::read_results(source).map(|part| (part, source)));
    let mut parts = read.collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|(part, _)| (part.shard, part.started_at));
    let missing = missing_shards(&parts)?;
    let (id, start) = (run_id(Timestamp::now()), parts[0].0.url.clone());
    let folder = output.join(&id);
    files::prepare_output_folder(&folder)?;
    let moved = parts.iter().zip(1..).map(|((part, source), number)| {
        let from = source.with_file_name("");
        Move { from: &from, to: &folder, subfolder: format!("part-{number}"), start: &start, part }.apply()
    });
    let mut results = Results { id, ..combine(moved.collect::<Result<_>>()?) };
    results.cut_short = results.cut_short.or(missing.map(CutShort::Failed));
    results.complete = results.cut_short.is_none();
    report::write_run(&results, &folder, &[])?;
    Ok(Run { results, folder })
}

/// Says which are missing, and refuses shards that do not belong together.
fn missing_shards(parts: &[(Results, &PathBuf)]) -> Result<Option<String>> {
    let nothing = || Error::new("there is nothing to merge", "Name the results.json of each part.");
    let (first, first_source) = parts.first().ok_or_else(nothing)?;
    let split = |part: &Results| part.shard.map(|shard| (shard.count, part.url.host_str().map(str::to_owned)));
    let (mut ids, mut shards) = (HashSet::new(), HashSet::new());
    for (part, source) in parts {
        let refuse = |why: String| {
            Err(Error::new(format!("{} {why}", source.display()), "Give each part once, all of one audit."))
        };
        if split(part) != split(first) {
            return refuse(format!("and {} are not shards of one audit", first_source.display()));
        } else if !ids.insert(&part.id) {
            return refuse("is given twice".into());
        } else if let Some(shard) = part.shard.filter(|shard| !shards.insert(shard.index)) {
            return refuse(format!("is a second shard {shard}"));
        }
    }
    let count = first.shard.map_or(0, |shard| shard.count);
    let missing = (1..=count).filter(|index| !shards.contains(index)).map(|index| Shard { index, count }.to_string());
    let missing: Vec<_> = missing.collect();
    Ok((!missing.is_empty()).then(|| format!("these shards were not merged: {}", missing.join(", "))))
}

/// Takes a part into the merged run's folder.
struct Move<'a> {
    part: &'a Results,
    from: &'a Path,
    to: &'a Path,
    subfolder: String,
    start: &'a Url,
}

impl Move<'_> {
    fn apply(&self) -> Result<Results> {
        let mut json = serde_json::to_value(self.part).expect("results are plain data");
        let [own, common] = [&self.part.url, self.start].map(|url| format!("{}/", url.origin().ascii_serialization()));
        for text in store::texts_in(&mut json) {
            if store::is_attachment(text) && self.from.join(&*text).is_file() {
                let copy = format!("{}/{text}", self.subfolder);
                self.copy(&self.from.join(&*text), &self.to.join(&copy))?;
                *text = copy;
            } else if self.part.shard.is_some() && own != common {
                // Each machine may have served the site on another port.
                *text = text.replace(&own, &common);
            }
        }
        Ok(serde_json::from_value(json).expect("only paths and origins have changed"))
    }

    fn copy(&self, picture: &Path, copy: &Path) -> Result<()> {
        let copied = fs::create_dir_all(copy.with_file_name("")).and_then(|()| fs::copy(picture, copy));
        copied.map(drop).map_err(|error| Error::writing(copy, error))
    }
}

fn combine(parts: Vec<Results>) -> Results {
    let absent: HashSet<_> = parts.iter().flat_map(absent_pages).map(place_of).collect();
    let categories: BTreeSet<_> = parts.iter().flat_map(|part| part.summary.by_category.keys().copied()).collect();
    let mut all = parts.into_iter().reduce(append).expect("there is a part");

    all.tags = fold(all.tags, Clone::clone, |_, _| {});
    all.pages = fold(all.pages, place_of, |kept, other| {
        if other.status < kept.status {
            *kept = other;
        }
    });
    all.findings = fold(all.findings, |finding| finding.id.clone(), absorb);
    all.findings.sort_by_key(|finding| (finding.state == FindingState::Known, rank(finding)));
    let silenced = |ignored: &crate::model::Ignored| (ignored.finding.id.clone(), ignored.reason.clone());
    all.ignored = fold(all.ignored, silenced, |kept, other| absorb(&mut kept.finding, other.finding));
    all.not_covered = fold(all.not_covered, |gap| gap.what.clone(), |kept, other| unite(&mut kept.urls, other.urls));
    all.not_covered.retain(|gap| gap.what != summary::OTHER_SHARDS);
    tidy_map(&mut all.site_map);
    follow_map(&mut all);

    let is_gone = |id: &String| all.findings.iter().all(|finding| finding.id != *id);
    let Summary { mut fixed, broken_links, llm, generated, .. } = std::mem::take(&mut all.summary);
    fixed = fold(fixed.into_iter().filter(is_gone).collect(), Clone::clone, |_, _| {});
    if let Some(usage) = &mut all.baselines {
        usage.fixed = fold(std::mem::take(&mut usage.fixed), |known| known.id.clone(), |_, _| {});
        usage.fixed.retain(|known| fixed.contains(&known.id));
    }
    let broken_links =
        fold(broken_links, |link| link.url.clone(), |kept, other| unite(&mut kept.linked_from, other.linked_from));
    let absent: Vec<_> = all.pages.iter().map(|page| absent.contains(&place_of(page))).collect();
    let totals = summary::total(&mut all.pages, &absent, &all.findings, &all.scenarios, categories);
    Results { shard: None, summary: Summary { fixed, broken_links, llm, generated, ..totals }, ..all }
}

/// Puts the lists of two parts end to end, and adds up what they spent.
fn append(mut all: Results, part: Results) -> Results {
    all.started_at = all.started_at.min(part.started_at);
    all.completed_at = all.completed_at.max(part.completed_at);
    all.duration_ms = all.duration_ms.max(part.duration_ms);
    all.cut_short = all.cut_short.or(part.cut_short);
    all.fail_on = all.fail_on.into_iter().chain(part.fail_on).min();
    all.tags.extend(part.tags);
    all.pages.extend(part.pages);
    all.findings.extend(part.findings);
    all.ignored.extend(part.ignored);
    all.not_covered.extend(part.not_covered);
    all.scenarios.extend(part.scenarios);
    all.site_map.pages.extend(part.site_map.pages);
    all.site_map.skipped.extend(part.site_map.skipped);
    all.site_map.notes.extend(part.site_map.notes);
    all.site_map.cut_short = all.site_map.cut_short.or(part.site_map.cut_short);
    // Screenshots can be approved only onto one shelf, as drawn by one browser.
    let pair = all.baselines.zip(part.baselines).filter(|(a, b)| (&a.name, &a.renderer) == (&b.name, &b.renderer));
    all.baselines = pair.map(|(mut usage, other)| {
        usage.named.extend(other.named);
        usage.fixed.extend(other.fixed);
        usage
    });
    let (sum, more) = (&mut all.summary, part.summary);
    sum.fixed.extend(more.fixed);
    sum.broken_links.extend(more.broken_links);
    sum.generated = Generated {
        proposed: sum.generated.proposed + more.generated.proposed,
        valid: sum.generated.valid + more.generated.valid,
    };
    sum.llm = LlmUsage {
        calls: sum.llm.calls + more.llm.calls,
        input_tokens: sum.llm.input_tokens + more.llm.input_tokens,
        output_tokens: sum.llm.output_tokens + more.llm.output_tokens,
        cost: sum.llm.cost + more.llm.cost,
    };
    all
}

fn place_of(page: &PageResult) -> (Url, String) {
    (page.address().clone(), page.viewport.clone())
}

/// Those that scored nothing for not being there, and not for their findings.
fn absent_pages(part: &Results) -> impl Iterator<Item = &PageResult> {
    let penalties = Penalties::of(&part.findings);
    let is_absent =
        move |page: &&PageResult| page.status == PageStatus::Crashed || page.score < penalties.score(&page.url);
    part.pages.iter().filter(is_absent)
}

fn absorb(kept: &mut Finding, other: Finding) {
    kept.severity = kept.severity.max(other.severity);
    if other.state == FindingState::New {
        kept.state = FindingState::New;
    }
    unite(&mut kept.pages, other.pages);
    unite(&mut kept.viewports, other.viewports);
    let unseen: Vec<_> = other.evidence.into_iter().filter(|evidence| !kept.evidence.contains(evidence)).collect();
    kept.evidence.extend(unseen);
    kept.evidence.truncate(MOST_EVIDENCE);
}

fn tidy_map(map: &mut SiteMap) {
    use std::mem::take;
    let asked_for = |page: &crate::model::SitePage| page.requested_url.clone().unwrap_or_else(|| page.url.clone());
    map.pages = fold(take(&mut map.pages), asked_for, |kept, other| unite(&mut kept.linked_from, other.linked_from));
    let visited: HashSet<_> = map.pages.iter().map(asked_for).collect();
    map.skipped.retain(|skipped| !visited.contains(&skipped.url));
    map.skipped = fold(
        take(&mut map.skipped),
        |one| one.url.clone(),
        |kept, other| unite(&mut kept.linked_from, other.linked_from),
    );
    map.notes = fold(take(&mut map.notes), Clone::clone, |_, _| {});
    map.total_pages = map.pages.len();
}

/// Puts the pages in the order of the site map, and lists those of it that no part audited.
fn follow_map(all: &mut Results) {
    let map: IndexMap<_, _> = all.site_map.pages.iter().map(|page| (&page.url, ())).collect();
    let viewports = fold(all.pages.iter().map(|page| page.viewport.clone()).collect(), Clone::clone, |_, _| {});
    let viewport = |page: &PageResult| viewports.iter().position(|name| *name == page.viewport);
    all.pages.sort_by_key(|page| (viewport(page), map.get_index_of(&page.url).unwrap_or(usize::MAX)));
    let audited: HashSet<_> = all.pages.iter().map(|page| &page.url).collect();
    let urls: Vec<_> = map.into_keys().filter(|url| !audited.contains(url)).cloned().collect();
    if !urls.is_empty() {
        all.not_covered.push(NotCovered { what: "Pages that one part came across, and none audited".into(), urls });
    }
}

/// Keeps the first item with each key, and has it take in the later ones.
fn fold<T, K: std::hash::Hash + Eq>(items: Vec<T>, key: impl Fn(&T) -> K, take_in: impl Fn(&mut T, T)) -> Vec<T> {
    let mut kept = IndexMap::new();
    for item in items {
        match kept.entry(key(&item)) {
            indexmap::map::Entry::Occupied(mut first) => take_in(first.get_mut(), item),
            indexmap::map::Entry::Vacant(place) => _ = place.insert(item),
        }
    }
    kept.into_values().collect()
}

fn unite<T: std::hash::Hash + Eq>(kept: &mut Vec<T>, others: Vec<T>) {
    *kept = kept.drain(..).chain(others).collect::<indexmap::IndexSet<_>>().into_iter().collect();
}
