//! What steps have come to in runs that passed: one JSON file for each step on each page.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Action, FORMAT_VERSION, Means, Move};
use crate::text::{digest, shorten, words};
use crate::{Error, Result, files};

/// A step, and the state in which it was met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occasion {
    /// Its words, with `${NAME}` for each variable.
    pub step: String,
    /// The page's path without its ids, and what tells its states apart.
    pub page: String,
    /// For an expectation, the action that it is about. `page` is then where that began, since a site that is broken
    /// may lead elsewhere, and must be held to the same check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// One learned step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// What it is found by.
    #[serde(flatten)]
    pub occasion: Occasion,
    /// The test that it was learned in.
    pub test: String,
    /// That test's file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Who worked it out.
    pub by: Means,
    /// What to do and to check.
    pub moves: Vec<Move>,
    /// What it was before its latest repair.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repaired_from: Option<Vec<Move>>,
}

impl Occasion {
    fn file_in(&self, folder: &Path) -> PathBuf {
        let slug = shorten(&words(&self.step).join("-"), 48).replace('…', "");
        let key = format!("{}\n{}\n{}", self.step, self.page, self.after.as_deref().unwrap_or_default());
        folder.join(format!("{slug}-{}.json", digest(&key)))
    }

    /// An error says why a file that is there cannot be used.
    pub(super) fn recall(&self, folder: &Path) -> Result<Option<Lesson>, String> {
        let file = self.file_in(folder);
        file.is_file().then(|| read(&file)).transpose().map_err(|error| error.cause)
    }
}

impl Lesson {
    /// A file from a later release stays as it is.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let file = self.occasion.file_in(folder);
        match files::read_text(&file).ok().as_deref().and_then(version_of) {
            Some(version) if version > FORMAT_VERSION => Ok(()),
            _ => files::write(&file, serde_json::to_string_pretty(self).expect("moves are plain data") + "\n"),
        }
    }
}

fn version_of(text: &str) -> Option<u32> {
    serde_json::from_str::<serde_json::Value>(text).ok()?["formatVersion"].as_u64()?.try_into().ok()
}

fn read(file: &Path) -> Result<Lesson> {
    let text = files::read_text(file)?;
    let unusable =
        |why: String| Error::new(format!("{} {why}", file.display()), "Delete it to have its step learned again.");
    if let Some(version) = version_of(&text).filter(|version| *version != FORMAT_VERSION) {
        return Err(unusable(format!("is in format {version}, and this release reads {FORMAT_VERSION}")));
    }
    let lesson: Lesson =
        serde_json::from_str(&text).map_err(|error| unusable(format!("is not a learned step: {error}")))?;
    let runs_script = lesson.moves.iter().any(|one| matches!(one, Move::Do(step) if step.action == Action::Evaluate));
    if runs_script || lesson.moves.is_empty() {
        return Err(unusable("has a script, or no moves".into()));
    }
    Ok(lesson)
}

/// Each file in a folder of learned steps, by name, with its lesson or why it has none.
pub fn list(folder: &Path) -> Vec<(PathBuf, Result<Lesson>)> {
    let is_ours = |file: &PathBuf| crate::text::pattern!(r"-[0-9a-f]{10}\.json$").is_match(&file.to_string_lossy());
    let mut files: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_ours).collect();
    files.sort();
    files.into_iter().map(|file| (file.clone(), read(&file))).collect()
}

/// Forgets the steps whose words, or whose test's name or file, have `part` in them; with none, all. Returns how many.
pub fn forget(folder: &Path, part: Option<&str>) -> Result<usize> {
    let plain = |text: &str| words(text).join(" ");
    let fits = |lesson: &Lesson, part: &str| {
        !part.is_empty()
            && [&lesson.test, &lesson.occasion.step]
                .into_iter()
                .chain(&lesson.file)
                .any(|text| plain(text).contains(part))
    };
    let mut chosen = list(folder);
    chosen.retain(|(_, lesson)| part.is_none_or(|part| lesson.as_ref().is_ok_and(|lesson| fits(lesson, &plain(part)))));
    for (file, _) in &chosen {
        std::fs::remove_file(file).map_err(|error| Error::writing(file, error))?;
    }
    Ok(chosen.len())
}
