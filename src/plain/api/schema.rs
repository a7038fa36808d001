//! JSON and YAML documents, and checking a response against a schema in one.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};
use url::Url;

use crate::http::Client;
use crate::plain::Test;
use crate::scope::{Scope, is_web};
use crate::settings::{Confinement, Settings};
use crate::text::shorten;
use crate::{Error, Result, files};

/// As for any response.
const MOST_BYTES: u64 = 50 << 20;

/// The documents that a suite's tests have asked for, each read once.
#[derive(Clone, Debug, Default)]
pub struct Documents(Arc<tokio::sync::Mutex<HashMap<String, Arc<Value>>>>);

impl Documents {
    pub async fn get(&self, source: &str, settings: &Settings) -> Result<Arc<Value>> {
        let mut known = self.0.lock().await;
        if !known.contains_key(source) {
            known.insert(source.into(), load(source, settings).await?.into());
        }
        Ok(known[source].clone())
    }
}

pub fn address_of(source: &str) -> Option<Url> {
    source.parse().ok().filter(is_web)
}

/// A file is looked for beside the test first.
pub fn resolve(source: &str, test: &Test) -> String {
    let file = source.split('#').next().unwrap_or(source);
    let beside =
        test.file.as_deref().and_then(Path::parent).filter(|folder| test.confinement.file(folder.join(file)).is_some());
    beside.map_or(source.into(), |folder| folder.join(source).display().to_string())
}

/// From a file or an address.
pub async fn load(source: &str, settings: &Settings) -> Result<Value> {
    let text = match address_of(source) {
        None => {
            let missing = || Error::new(format!("cannot read {source}: there is no such file"), "Check the path.");
            let file = settings.confinement.find(source).ok_or_else(missing)?;
            if file.metadata().is_ok_and(|about| about.len() > MOST_BYTES) {
                let cause = format!("{source} is larger than {} MB", MOST_BYTES >> 20);
                return Err(Error::new(cause, "Split it, or keep only the operations to test."));
            }
            files::read_text(&file)?
        }
        Some(url) => {
            let failed = |why: String| Error::new(format!("cannot fetch {url}: {why}"), "Check the address.");
            let response = Client::new(&url, settings)?.get(&url, &Scope::new(url.clone(), settings)).await;
            let response = response.map_err(|error| failed(error.to_string()))?;
            if response.status() >= 400 {
                return Err(failed(format!("HTTP {}", response.status())));
            }
            response.text().await.map_err(|error| failed(error.to_string()))?
        }
    };
    // YAML allows a status as a key, without quotes, which JSON does not.
    let as_yaml = || {
        serde_norway::from_str::<serde_norway::Value>(&text)
            .map_err(|error| error.to_string())
            .and_then(|yaml| serde_json::to_value(yaml).map_err(|error| error.to_string()))
    };
    let document = if text.trim_start().starts_with('{') {
        serde_json::from_str(&text).map_err(|error| error.to_string())
    } else {
        as_yaml()
    };
    document.map_err(|why| Error::new(format!("{source} is neither JSON nor YAML: {why}"), "Correct it."))
}

/// Loads the files that a schema refers to.
struct Referred(Confinement);

impl boon::UrlLoader for Referred {
    fn load(&self, url: &str) -> Result<Value, Box<dyn std::error::Error>> {
        let path = Url::parse(url).ok().filter(|url| url.scheme() == "file").and_then(|url| url.to_file_path().ok());
        let file = path.and_then(|path| self.0.file(path)).ok_or("there is no such file")?;
        Ok(serde_json::from_str(&files::read_text(&file)?)?)
    }
}

/// The outer error is about the schema, and the inner one about the response.
pub fn check(
    document: &Value,
    source: &str,
    response: &Value,
    confinement: &Confinement,
) -> Result<Result<(), String>, String> {
    let (file, pointer) = source.split_once('#').unwrap_or((source, ""));
    let unusable = |why: String| format!("{source} is not a usable schema: {}", shorten(&why, 300));
    if !document.is_object() {
        return Err(unusable("it is not an object".into()));
    }
    let is_api = document.get("paths").is_some() && !pointer.is_empty();
    let mut part = if is_api { reached_from(pointer, document) } else { document.clone() };
    let mut compiler = boon::Compiler::new();
    compiler.use_loader(Box::new(Referred(confinement.clone())));
    if document.get("swagger").is_some()
        || document["openapi"].as_str().is_some_and(|version| version.starts_with("3.0"))
    {
        compiler.set_default_draft(boon::Draft::V4);
        allow_nulls(&mut part);
    }
    let location = address_of(file)
        .or_else(|| Url::from_file_path(std::path::absolute(confinement.find(file).unwrap_or(file.into())).ok()?).ok())
        .ok_or_else(|| unusable("it has no address".into()))?;
    compiler.add_resource(location.as_str(), part).map_err(|error| unusable(error.to_string()))?;
    let mut schemas = boon::Schemas::new();
    let schema = compiler
        .compile(&format!("{location}#{pointer}"), &mut schemas)
        .map_err(|error| unusable(format!("{error:#}")))?;
    Ok(schemas.validate(response, schema).map_err(|error| {
        let text = error.to_string();
        format!(
            "the response does not fit {file}: {}",
            shorten(&crate::text::squeeze(text.split_once('\n').map_or(&text, |(_, causes)| causes)), 400)
        )
    }))
}

/// A document with only one schema and those that it refers to, since the whole would be slow to compile for each check.
fn reached_from(pointer: &str, document: &Value) -> Value {
    fn references<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
        found.extend(value.get("$ref").and_then(Value::as_str).and_then(|target| target.strip_prefix('#')));
        let inner =
            value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|all| all.values()));
        inner.for_each(|one| references(one, found));
    }

    let (mut part, mut waiting, mut seen) = (json!({}), vec![pointer], HashSet::new());
    while let Some(next) = waiting.pop() {
        let next = percent_encoding::percent_decode_str(next).decode_utf8_lossy().into_owned();
        let Some(schema) = document.pointer(&next).filter(|_| seen.insert(next.clone())) else { continue };
        references(schema, &mut waiting);
        let mut keys = next.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
        // A place inside an array is in a schema that has been copied whole.
        let place = keys.try_fold(&mut part, |place, key| Some(place.as_object_mut()?.entry(key).or_insert(json!({}))));
        place.into_iter().for_each(|place| place.clone_from(schema));
    }
    part
}

/// OpenAPI before 3.1 has a keyword of its own for that.
fn allow_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(allow_nulls),
        Value::Object(entries) => {
            entries.values_mut().for_each(allow_nulls);
            if ["nullable", "x-nullable"].iter().any(|key| entries.get(*key) == Some(&Value::Bool(true))) {
                *value = json!({ "anyOf": [{ "type": "null" }, value.take()] });
            }
        }
        _ => {}
    }
}
