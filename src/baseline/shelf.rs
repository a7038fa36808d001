//! The folder of one site and role: its pictures, a label beside each, and its known findings.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::model::{BaselineUse, FORMAT_VERSION, KnownFinding, Renderer};
use crate::{Error, Result, files};

const KNOWN: &str = "known-findings.json";
const REPAIR: &str = "Restore it from version control (with Git LFS, pull it), or delete it to start afresh.";

/// What a stored picture shows, and what drew it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    /// A page's path, or the name that a scenario gave.
    pub subject: String,
    /// The window size or device.
    pub viewport: String,
    /// What drew it.
    pub renderer: Renderer,
}

#[derive(Default, Serialize, Deserialize)]
struct Known {
    findings: Vec<KnownFinding>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    contents: T,
}

pub struct Stored {
    pub png: Vec<u8>,
    /// `None` for a picture that someone put there without a label.
    pub label: Option<Label>,
}

#[derive(Clone)]
pub struct Shelf {
    folder: PathBuf,
    is_private: bool,
}

/// A shelf that no other process reads or changes meanwhile.
pub struct Locked<'a> {
    shelf: &'a Shelf,
    _lock: File,
}

impl Shelf {
    pub fn of(baselines: &Path, usage: &BaselineUse) -> Result<Self> {
        Ok(Self { folder: inside(baselines, &usage.name)?, is_private: usage.is_private })
    }

    pub fn picture(&self, name: &str) -> Result<Option<Stored>> {
        // Without a folder there is nothing to read, and no lock to take.
        let _lock = File::open(&self.folder).and_then(|folder| folder.lock_shared().map(|()| folder));
        let file = self.file_of(name)?;
        let Some(png) = read(&file)? else { return Ok(None) };
        Ok(Some(Stored { png, label: read_json(&file.with_extension("json"))? }))
    }

    pub fn file_of(&self, name: &str) -> Result<PathBuf> {
        inside(&self.folder, &format!("{name}.png"))
    }

    pub fn known(&self) -> Result<Vec<KnownFinding>> {
        read_known(&self.folder)
    }

    pub fn lock(&self) -> Result<Locked<'_>> {
        let _lock = files::lock(&self.folder).map_err(|error| unwritable(Error::writing(&self.folder, error)))?;
        if self.is_private {
            files::prepare_output_folder(&self.folder).map_err(unwritable)?;
        }
        Ok(Locked { shelf: self, _lock })
    }
}

impl Locked<'_> {
    pub fn put_picture(&self, name: &str, png: &[u8], label: &Label) -> Result<()> {
        let file = self.shelf.file_of(name)?;
        files::write_together(&[(&file.with_extension("json"), &versioned(label)), (&file, png)]).map_err(unwritable)
    }

    /// They are sorted, so that a change is a small one in version control.
    pub fn put_known(&self, mut findings: Vec<KnownFinding>) -> Result<()> {
        findings.sort_by(|a, b| (&a.rule, &a.id).cmp(&(&b.rule, &b.id)));
        files::write(&self.shelf.folder.join(KNOWN), versioned(Known { findings })).map_err(unwritable)
    }
}

/// What is kept for one site and role.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    /// `site/role`.
    pub name: String,
    /// Its baselines.
    pub screenshots: Vec<Label>,
    /// The findings that have been approved.
    pub known_findings: Vec<KnownFinding>,
}

/// All that a folder of baselines holds.
pub fn list(baselines: &Path) -> Result<Vec<Contents>> {
    let contents = |shelf: PathBuf| {
        let files = entries(&shelf).into_iter().flat_map(|viewport| entries(&viewport));
        let pictures = files.filter(|file| file.extension().is_some_and(|extension| extension == "png"));
        let labels = pictures.filter_map(|file| read_json(&file.with_extension("json")).transpose());
        Ok(Contents {
            name: shelf.strip_prefix(baselines).unwrap_or(&shelf).display().to_string(),
            screenshots: labels.collect::<Result<_>>()?,
            known_findings: read_known(&shelf)?,
        })
    };
    entries(baselines).iter().flat_map(|site| entries(site)).filter(|path| path.is_dir()).map(contents).collect()
}

/// A path that came from a file, which must not lead anywhere else.
pub fn inside(folder: &Path, path: &str) -> Result<PathBuf> {
    if Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
        return Ok(folder.join(path));
    }
    Err(Error::new(format!("{path} is not inside {}", folder.display()), "Use results as `tester run` wrote them."))
}

pub fn damaged(file: &Path, problem: impl std::fmt::Display) -> Error {
    Error::new(format!("{} is damaged: {problem}", file.display()), REPAIR)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn read_known(shelf: &Path) -> Result<Vec<KnownFinding>> {
    Ok(read_json::<Known>(&shelf.join(KNOWN))?.unwrap_or_default().findings)
}

fn read(file: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| Error::reading(file, error)),
    }
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<Option<T>> {
    let Some(bytes) = read(file)? else { return Ok(None) };
    files::refuse_later_format(file.display(), &bytes)?;
    serde_json::from_slice(&bytes).map(Some).map_err(|error| damaged(file, error))
}

fn versioned(contents: impl Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(&Versioned { format_version: FORMAT_VERSION, contents }).expect("plain data")
}

fn unwritable(error: Error) -> Error {
    Error::new(error.cause, "Check the folder's permissions and free space, or choose another with --baselines.")
}
