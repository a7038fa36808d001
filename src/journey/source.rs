//! Finds a journey's config: in a file, among those that come with tester, or made from an address.

use std::path::{Path, PathBuf};

use url::Url;

use crate::settings::{Credentials, JsonFile};
use crate::site::parse_address;
use crate::text::slug;
use crate::{Error, Result};

pub(super) const SHIPPED: [(&str, &str); 3] = [
    ("wordpress", include_str!("../../journey-audit/configs/wordpress.json")),
    ("django-admin", include_str!("../../journey-audit/configs/django-admin.json")),
    ("gitea", include_str!("../../journey-audit/configs/gitea.json")),
];

/// Where a journey comes from, and what overrides it.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// A config file. Without it, [`LOCAL`](Self::LOCAL) is used if it exists, and otherwise `project`.
    pub config: Option<PathBuf>,
    /// The name of a config that comes with tester.
    pub project: Option<String>,
    /// In place of the config's `baseUrl`.
    pub url: Option<String>,
    /// In place of those that the config's variables hold.
    pub credentials: Credentials,
    /// Whether there is a saved sign-in, so that credentials are not needed.
    pub has_session: bool,
}

impl Source {
    /// The config of the current folder.
    pub const LOCAL: &str = ".journey-audit.json";

    pub(super) fn file(&self) -> Result<JsonFile> {
        let local = Path::new(Self::LOCAL);
        if let Some(path) = self.config.as_deref().or(local.exists().then_some(local)) {
            return JsonFile::read(path);
        }
        if let (None, Some(url)) = (&self.project, &self.url) {
            return Ok(of_address(url));
        }
        let Some(project) = &self.project else {
            let fix = format!(
                "Write one with `tester journey-audit --init URL`, name one with --config, or pass --project with one of: {}.",
                shipped_names()
            );
            return Err(Error::new(format!("there is no {} here", Self::LOCAL), fix));
        };
        shipped(project)
    }
}

/// The config of a journey through the navigation at an address.
pub fn of_address(url: &str) -> JsonFile {
    let host = |url: Url| url[url::Position::BeforeHost..url::Position::AfterPort].to_owned();
    let name = parse_address(url.trim()).map_or("site".into(), host);
    JsonFile { name: "--url".into(), text: serde_json::json!({ "name": name, "baseUrl": url }).to_string() }
}

/// A config that comes with tester.
pub fn shipped(project: &str) -> Result<JsonFile> {
    let wanted = slug(project);
    let shipped = SHIPPED.iter().find(|(name, _)| *name == wanted || name.split('-').next() == Some(&wanted));
    let (name, text) = shipped.ok_or_else(|| {
        let fix = format!("Choose one of: {}.", shipped_names());
        Error::new(format!("no config called `{project}` comes with tester"), fix)
    })?;
    Ok(JsonFile { name: format!("{name}.json"), text: (*text).into() })
}

fn shipped_names() -> String {
    SHIPPED.map(|(name, _)| name).join(", ")
}
