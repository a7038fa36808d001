//! JSON as people write it: with comments, trailing commas and `_` keys. Errors name the line and the key.

use std::collections::HashSet;
use std::path::Path;

use jsonc_parser::common::Ranged;
use jsonc_parser::{ParseOptions, ast};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::text::{composed, pattern};
use crate::{Error, Result, files};

pub struct JsonFile {
    pub name: String,
    pub text: String,
}

impl JsonFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: composed(&files::read_text(path)?).into() })
    }

    pub fn is_list(&self) -> bool {
        matches!(
            jsonc_parser::parse_to_value(&self.text, &ParseOptions::default()),
            Ok(Some(jsonc_parser::JsonValue::Array(_)))
        )
    }

    /// An unknown key is an error.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let (parsed, unknown) = self.parse_leniently()?;
        unknown.into_iter().next().map_or(Ok(parsed), Err)
    }

    /// Unknown keys are left out, and described beside the result.
    pub fn parse_leniently<T: DeserializeOwned>(&self) -> Result<(T, Vec<Error>)> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let parsed: Option<Value> = jsonc_parser::parse_to_serde_value(&self.text, &options).map_err(|error| {
            Error::new(format!("{} is not valid JSON: {error}", self.name), "Correct the file there.")
        })?;
        let mut value = parsed.unwrap_or_else(|| Value::Object(Default::default()));
        if !value.is_object() && !value.is_array() {
            return Err(Error::new(format!("{} does not hold an object", self.name), "Put its keys between { and }."));
        }
        if let Some(entry) = self.tree().as_ref().and_then(repeated_key) {
            let cause = format!("{}: `{}` is there twice", self.line_of(entry), entry.name.as_str());
            return Err(Error::new(cause, "Keep one. Several values go in one list."));
        }
        drop_comment_keys(&mut value);
        let mut unknown: Vec<Error> = vec![];
        loop {
            let error = match serde_path_to_error::deserialize(&value) {
                Ok(parsed) => return Ok((parsed, unknown)),
                Err(error) => error,
            };
            let keys = keys_of(error.path());
            let (place, problem) = (self.place(&keys), error.inner().to_string());
            match nearest_key(&problem).filter(|_| remove(&mut value, &keys).is_some()) {
                Some(nearest) => unknown.push(Error::new(
                    format!("{place}: unknown key `{}`", error.path()),
                    format!("Did you mean `{nearest}`?"),
                )),
                // A misspelt key may be why another is missing.
                None if problem.starts_with("missing field") && !unknown.is_empty() => {
                    return Err(unknown.swap_remove(unknown.len() - 1));
                }
                None => {
                    // Serde quotes what it found, which may be a password.
                    let problem = if keys.iter().any(|key| pattern!("password$|secret|key$").is_match(key)) {
                        "expected text in quotes".into()
                    } else {
                        in_plain_words(&problem)
                    };
                    let key = if keys.is_empty() { String::new() } else { format!(" `{}`:", error.path()) };
                    return Err(Error::new(format!("{place}:{key} {problem}"), "Correct the file there."));
                }
            }
        }
    }

    /// The file's name and the line of a value, given the keys and indexes that lead to it.
    pub fn place(&self, keys: &[impl AsRef<str>]) -> String {
        let Some(tree) = self.tree() else { return self.name.clone() };
        let node = keys.iter().map(AsRef::as_ref).fold(&tree, |node, key| {
            let entry = node.as_object().and_then(|object| object.get(key)).map(|entry| &entry.value);
            entry.or_else(|| node.as_array()?.elements.get(key.parse::<usize>().ok()?)).unwrap_or(node)
        });
        self.line_of(node)
    }

    fn line_of(&self, node: &impl Ranged) -> String {
        format!("{} line {}", self.name, self.text[..node.start()].matches('\n').count() + 1)
    }

    fn tree(&self) -> Option<ast::Value<'_>> {
        jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default()).ok()?.value
    }
}

/// The later of two would silently take the place of the earlier.
fn repeated_key<'a>(node: &'a ast::Value<'a>) -> Option<&'a ast::ObjectProp<'a>> {
    let Some(object) = node.as_object() else { return node.as_array()?.elements.iter().find_map(repeated_key) };
    let mut seen = HashSet::new();
    let mut entries = object.properties.iter().filter(|entry| !is_comment_key(entry.name.as_str()));
    entries.find_map(|entry| if seen.insert(entry.name.as_str()) { repeated_key(&entry.value) } else { Some(entry) })
}

pub fn is_comment_key(key: &str) -> bool {
    key.starts_with('_') || key == "$schema"
}

/// Serde names Rust's types, which mean nothing to whoever wrote the file.
fn in_plain_words(problem: &str) -> String {
    if pattern!("failed to parse.*(year|month|day|date)").is_match(problem) {
        return "expected a date such as 2027-06-30".into();
    }
    let problem = pattern!(r"a nonzero u(size|\d+)$").replace(problem, "a whole number above 0");
    pattern!(r"\bu(size|\d+)$").replace(&problem, "a whole number").replace("expected f64", "expected a number")
}

fn keys_of(path: &serde_path_to_error::Path) -> Vec<String> {
    let key = |segment: &Segment| match segment {
        Segment::Map { key } => Some(key.clone()),
        Segment::Seq { index } => Some(index.to_string()),
        _ => None,
    };
    path.iter().filter_map(key).collect()
}

fn remove(value: &mut Value, keys: &[String]) -> Option<Value> {
    let (last, parents) = keys.split_last()?;
    let pointer: String = parents.iter().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))).collect();
    value.pointer_mut(&pointer)?.as_object_mut()?.shift_remove(last)
}

fn drop_comment_keys(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|key, _| !is_comment_key(key));
            entries.values_mut().for_each(drop_comment_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_comment_keys),
        _ => {}
    }
}

/// Serde's message for an unknown key lists the known ones.
fn nearest_key(problem: &str) -> Option<&str> {
    let mut names = pattern!("`([^`]*)`").captures_iter(problem.strip_prefix("unknown field")?);
    let typed = names.next()?[1].to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&typed, &known.to_lowercase());
    names.filter_map(|name| Some(name.get(1)?.as_str())).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::settings::Settings;

    fn read(text: &str) -> Result<Settings> {
        JsonFile { name: "file".into(), text: text.into() }.parse()
    }

    #[test]
    fn a_key_that_is_there_twice_is_refused() {
        let error = read("{ \"_\": 1, \"_\": 2, \"exclude\": \"/a\",\n\"exclude\": \"/b\" }").unwrap_err();
        assert_eq!(error.cause, "file line 2: `exclude` is there twice");
        assert!(read(r#"{ "ignore": [{ "id": "a" }, { "id": "b", "id": "c" }] }"#).is_err());
    }

    #[test]
    fn any_settings_are_read_or_refused_by_name() {
        let sample = r#"{ // ours
            "maxPages": 5, "exclude": ["/a*", "^/b(c|d)$"], "allowedDomains": "*.a.test:81", "headers": { "A": "b" },
            "basicAuth": "a:b", "proxy": "u:p@b.test:8", "viewports": ["400x800@2", "iPad"], "shard": "1/2", "_": [[1]],
            "failOn": "never", "ignore": { "rule": "a", "until": "2027-06-30" }, "budgets": { "lcp": 1.5 }, }"#;
        assert!(read(sample).is_ok());
        assert!(read(&sample.replace("2027-06-30", "30/06/2027")).unwrap_err().cause.contains("such as 2027-06-30"));
        for text in crate::mutation::of(&[sample], 2000).chain(["[".repeat(100_000), "{\"a\":".repeat(500)]) {
            assert!(read(&text).err().is_none_or(|error| error.cause.starts_with("file")));
        }
    }
}
