//! The files that tests are written in. Each gives tests whose lines are not yet split into sentences.

mod lines;
mod markdown;
pub mod mission;
pub mod sentences;
mod sublists;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use lines::lines;
pub use markdown::{markdown, prompt};

use super::grammar::parts;
use super::{Kind, Test, api};
use crate::scenario::plan;
use crate::settings::Confinement;
use crate::text::pattern;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Markdown,
    Lines,
    Mission,
    Plan,
    OpenApi,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        let is_spec =
            || crate::files::read_text(path).is_ok_and(|text| pattern!(r#""(openapi|swagger)"\s*:"#).is_match(&text));
        Some(match &*path.extension()?.to_str()?.to_lowercase() {
            "md" | "markdown" => Self::Markdown,
            "txt" | "feature" => Self::Lines,
            "js" | "mjs" | "cjs" | "ts" | "mts" => Self::Mission,
            "yaml" | "yml" => Self::OpenApi,
            "json" if is_spec() => Self::OpenApi,
            "json" => Self::Plan,
            _ => return None,
        })
    }
}

pub fn plan(path: &Path, confinement: &Confinement) -> Result<Vec<Test>> {
    let test = |scenario: crate::model::Scenario| Test {
        name: scenario.name.clone(),
        tags: scenario.tags.clone(),
        file: Some(path.into()),
        kind: Kind::Plan(scenario.into()),
        ..Test::default()
    };
    Ok(plan::read_within(path, confinement)?.into_iter().map(test).collect())
}

/// The lines of a text with their places, without what editors leave in them.
fn numbered(text: &str, file: Option<&Path>) -> Vec<(String, String)> {
    let name = file.map_or("prompt".into(), |file| file.display().to_string());
    let text = text.replace(['\u{feff}', '\u{200b}', '\u{1a}', '\0'], "").replace(['\u{a0}', '\u{202f}'], " ");
    let lines = pattern!("\r*\n|[\r\u{2028}\u{85}]").split(&text).zip(1..);
    sublists::complete(lines.map(|(line, number)| (format!("{name}:{number}"), line.trim_end().to_owned())).collect())
}

fn unclosed(place: &str, what: &str, end: &str) -> Error {
    Error::new(format!("{place}: its {what} does not end"), format!("Close it with {end}."))
}

/// A line without its number or bullet, if it has one.
fn list_item(line: &str) -> Option<&str> {
    let marker = pattern!(
        r"^\s*(?:(?:step )?\(?\d+(?:\.\d+)*[.):](?:\s+|([a-z]))|step \d+ (?:[-–] )?|[-*+•–—]\s+(?:\[[ x]\] )?|\d+\t)"
    );
    let found = marker.captures(line)?;
    Some(line[found.get(1).map_or(found[0].len(), |letter| letter.start())..].trim())
}

impl Test {
    fn in_file(file: Option<&Path>) -> Self {
        let name = file.and_then(Path::file_name).map(|name| name.to_string_lossy()).unwrap_or_default();
        let name = pattern!(r"(\.mission)?\.[a-z]+$").replace(&name, "").into();
        Self { name, file: file.map(Into::into), ..Self::default() }
    }

    /// Takes in a line of tags or a setting, and says whether it was one.
    fn take_metadata(&mut self, line: &str, place: &str) -> Result<bool> {
        let line = line.trim();
        if pattern!(r"^@\S+(?:[ ,\t]+@\S+)*$").is_match(line) && !api::is_directive(line) {
            self.tags.extend(line.split_whitespace().map(Into::into));
            return Ok(true);
        }
        let Some([key, value]) = parts(pattern!(r"^(target|base[ _]?url|url|codegen|report|tags)\s*:\s*(.+)$"), line)
        else {
            return Ok(false);
        };
        let value = value.trim_matches(['"', '\'', '`', '“', '”']);
        let wrong = |choices| Error::new(format!("{place}: `{key}` cannot be `{value}`"), format!("Write {choices}."));
        let switch = || match &*value.to_lowercase() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(wrong("true or false")),
        };
        match (&*key.to_lowercase(), &*value.to_lowercase()) {
            ("target", "web" | "ui") => self.kind = Kind::Web,
            ("target", "api") => self.kind = Kind::Api,
            ("target", other) if !other.starts_with("http") => return Err(wrong("web or api")),
            ("codegen", _) => self.wants_code = switch()?,
            ("report", _) => self.wants_report = switch()?,
            ("tags", _) => self.tags.push(value.replace(['[', ']', '"', '\''], "").replace(" @", ",")),
            _ => self.base_url = Some(value.into()),
        }
        Ok(true)
    }

    /// Requests make it an API test.
    fn settle_kind(mut self) -> Self {
        if self.instructions.iter().any(|instruction| api::marks_a_test(&instruction.text)) {
            self.kind = Kind::Api;
        }
        self
    }
}
