//! The keys that `tester auth` keeps for one user, for all their projects.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::FORMAT_VERSION;
use crate::{Error, Result, files};

/// By the variable that each stands in for.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredKeys {
    format_version: u32,
    pub(super) keys: BTreeMap<String, String>,
}

impl StoredKeys {
    /// `tester/keys.json` in the user's config folder, if they have one.
    pub fn path() -> Option<PathBuf> {
        let named = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        Some(named.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("tester/keys.json"))
    }

    /// None, if there is no file.
    pub fn load() -> Result<Self> {
        let Some(path) = Self::path().filter(|path| path.exists()) else { return Ok(Self::default()) };
        let text = files::read_text(&path)?;
        files::refuse_later_format(path.display(), text.as_bytes())?;
        serde_json::from_str(&text).map_err(|error| {
            Error::new(
                format!("{} is damaged at line {}", path.display(), error.line()),
                "Correct it, or run `tester signout` and then `tester auth`.",
            )
        })
    }

    /// Whether one stands in for this variable.
    pub fn has(&self, variable: &str) -> bool {
        self.keys.contains_key(variable)
    }

    /// Stores a key, or with `None` removes one. Returns the file's path.
    pub fn set(variable: &str, key: Option<&str>) -> Result<PathBuf> {
        let path = Self::path()
            .ok_or_else(|| Error::new("there is no folder for your keys", "Set HOME or XDG_CONFIG_HOME."))?;
        let _turn = files::lock(&path.with_file_name("")).map_err(|error| Error::writing(&path, error))?;
        let mut stored = Self { format_version: FORMAT_VERSION, ..Self::load()? };
        match key {
            Some(key) => stored.keys.insert(variable.into(), key.into()),
            None => stored.keys.remove(variable),
        };
        if stored.keys.is_empty() {
            Self::remove_all().map(|_| path)
        } else {
            files::write_secret_json(&path, &stored).map(|()| path)
        }
    }

    /// Returns whether there were any.
    pub fn remove_all() -> Result<bool> {
        let Some(path) = Self::path().filter(|path| path.exists()) else { return Ok(false) };
        std::fs::remove_file(&path).map(|()| true).map_err(|error| Error::writing(&path, error))
    }
}
