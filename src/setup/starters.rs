//! The files that a project starts with. None ever replaces one that is there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Schema;
use crate::site::parse_address;
use crate::text::slug;
use crate::text::squeeze;
use crate::{Error, Result, files};

const IGNORED: &str = include_str!("starters/gitignore");

/// What became of one file.
#[derive(Debug, PartialEq)]
pub enum Made {
    /// It is new.
    Written(PathBuf),
    /// Lines were added to its end.
    Extended(PathBuf),
    /// It was there already.
    Kept(PathBuf),
}

/// A test to start from.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Starter {
    /// The start page opens without errors
    #[value(aliases = ["smoke", "basic"])]
    WebSmoke,
    /// Signing in works
    #[value(aliases = ["login", "login-flow"])]
    SignIn,
    /// A search finds something
    Search,
    /// A product gets into the cart, and on to the checkout
    #[value(alias = "checkout")]
    CheckoutFlow,
    /// An API answers
    ApiSmoke,
    /// An API creates, reads and deletes a record
    #[value(alias = "crud")]
    ApiCrud,
}

impl Starter {
    /// Whether it needs no browser.
    pub fn is_api(self) -> bool {
        matches!(self, Self::ApiSmoke | Self::ApiCrud)
    }

    fn titled(self, title: &str) -> String {
        let template = match self {
            Self::WebSmoke => include_str!("starters/web-smoke.txt"),
            Self::SignIn => include_str!("starters/sign-in.txt"),
            Self::Search => include_str!("starters/search.txt"),
            Self::CheckoutFlow => include_str!("starters/checkout-flow.txt"),
            Self::ApiSmoke => include_str!("starters/api-smoke.txt"),
            Self::ApiCrud => include_str!("starters/api-crud.txt"),
        };
        template.replace("@TITLE@", &squeeze(title))
    }
}

/// Writes a config, its schema, an example test, `.env.example` and ignore rules in the working folder. `site` is an
/// address or a folder.
pub fn init(site: &str) -> Result<Vec<Made>> {
    let config = include_str!("starters/tester.jsonc").replace("@SITE@", &quoted_site(site)?);
    Ok(vec![
        provide("tester.json", &config)?,
        provide("tester.schema.json", &Schema::Settings.text())?,
        provide("tests/web/example.txt", &Starter::WebSmoke.titled("The start page works"))?,
        provide(".env.example", include_str!("starters/env.example"))?,
        ignore(Path::new(".gitignore"))?,
    ])
}

/// Writes a new test under `tests/`.
pub fn create(name: &str, starter: Starter) -> Result<PathBuf> {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    let is_file_name = name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if slug(name).is_empty() || name.contains('/') {
        return Err(Error::new(format!("`{name}` cannot name a test"), "Give it a name in words, such as `checkout`."));
    }
    let (folder, file) =
        (if starter.is_api() { "api" } else { "web" }, if is_file_name { name.into() } else { slug(name) });
    match provide(format!("tests/{folder}/{file}.txt"), &starter.titled(name))? {
        Made::Written(path) => Ok(path),
        Made::Kept(path) | Made::Extended(path) => {
            Err(Error::new(format!("{} exists", path.display()), "Choose another name."))
        }
    }
}

/// Writes a GitHub Actions workflow for `site`. It installs tester from the git repository `source`, or else from
/// crates.io.
pub fn ci_workflow(site: &str, source: Option<&url::Url>) -> Result<Made> {
    let workflow = include_str!("starters/workflow.yml")
        .replace("@SOURCE@", &quoted(source.map_or("", url::Url::as_str))?)
        .replace("@SITE@", &quoted_site(site)?);
    provide(".github/workflows/tester.yml", &workflow)
}

fn quoted_site(site: &str) -> Result<String> {
    if !Path::new(site).is_dir() && !parse_address(site)?.username().is_empty() {
        return Err(Error::new(
            "the address has a user and password, which would be committed",
            "Leave them out, and pass --basic-auth.",
        ));
    }
    quoted(site)
}

/// As a string of JSON or YAML.
fn quoted(text: &str) -> Result<String> {
    if text.contains("${{") {
        return Err(Error::new(
            format!("GitHub would read part of `{text}` as an expression"),
            "Percent-encode its braces.",
        ));
    }
    Ok(serde_json::json!(text).to_string())
}

fn provide(path: impl Into<PathBuf>, text: &str) -> Result<Made> {
    let path = path.into();
    if path.symlink_metadata().is_ok() {
        Ok(Made::Kept(path))
    } else {
        files::write(&path, text).map(|()| Made::Written(path))
    }
}

fn ignore(path: &Path) -> Result<Made> {
    let Ok(bytes) = fs::read(path) else { return provide(path, IGNORED) };
    let present = String::from_utf8_lossy(&bytes);
    let missing: Vec<_> = IGNORED.lines().filter(|rule| present.lines().all(|line| line.trim() != *rule)).collect();
    if missing.iter().all(|line| line.starts_with('#')) {
        return Ok(Made::Kept(path.into()));
    }
    let appended =
        fs::OpenOptions::new().append(true).open(path).and_then(|mut file| writeln!(file, "\n{}", missing.join("\n")));
    appended.map(|()| Made::Extended(path.into())).map_err(|error| Error::writing(path, error))
}
