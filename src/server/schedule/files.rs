//! Schedules in files. Unlike a request, a file is the operator's own, so it may name variables and other files.

use std::path::Path;

use serde_json::{Map, Value};

use super::Schedule;
use crate::server::Hub;
use crate::server::db::StoredSchedule;
use crate::server::job::TestFiles;
use crate::server::network::Policy;
use crate::settings::{Env, JsonFile};
use crate::text::pattern;
use crate::{Error, Result};

/// The keys whose value may be the path of another file.
const INCLUDED: [&str; 2] = ["config", "journey"];
const OF_TESTS: [&str; 2] = ["prompt", "files"];

impl Schedule {
    /// Reads a schedule file, if there is one, and lays `overrides` over it.
    ///
    /// `${NAME}` is replaced from `env`, `config`, `journey` and `files` may be paths, and the variables that a journey
    /// or a test names are taken along. So the result stands alone, and any worker can run it.
    pub fn load(file: Option<&Path>, overrides: &Value, env: &Env) -> Result<Self> {
        let mut json = Value::Object(file.map_or(Ok(Map::new()), |file| JsonFile::read(file)?.parse())?);
        let complete = move || {
            if let Some(file) = file {
                if json.get("name").is_none() {
                    json["name"] = crate::text::slug(&file.file_stem().unwrap_or_default().to_string_lossy()).into();
                }
                for key in INCLUDED.into_iter().chain(["files"]) {
                    if let Some(Value::String(path)) = json.get_mut(key) {
                        *path = file.with_file_name("").join(&*path).display().to_string();
                    }
                }
            }
            super::merge(&mut json, overrides);
            for key in INCLUDED {
                if let Some(path) = json[key].as_str() {
                    json[key] = Value::Object(JsonFile::read(Path::new(path))?.parse()?);
                }
            }
            if let Some(path) = json["files"].as_str() {
                json["files"] = serde_json::to_value(TestFiles::gather(Path::new(path))?).expect("plain data");
            }
            // In a test, a variable stays a name, and its value goes beside it.
            let entries = json.as_object_mut().into_iter().flatten();
            entries
                .filter(|(key, _)| !OF_TESTS.contains(&key.as_str()))
                .try_for_each(|(_, value)| substitute(value, env))?;
            take_variables(&mut json, env)?;
            Self::from_json(json)
        };
        complete().map_err(|error| file.map_or(error.clone(), |file| in_file(file, error)))
    }
}

/// Makes the stored schedules that come from files those of `folder`. Without the folder, nothing changes.
pub(in crate::server) async fn load(hub: &Hub, folder: &Path, policy: &Policy) -> Result<()> {
    let entries = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(|error| Error::reading(folder, error))?,
    };
    let is_schedule = |path: &Path| {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json") || end.eq_ignore_ascii_case("jsonc"))
            && !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let mut loaded: Vec<StoredSchedule> = vec![];
    for file in entries.flatten().map(|entry| entry.path()).filter(|path| is_schedule(path)) {
        let schedule = Schedule::load(Some(&file), &Map::new().into(), &hub.env)?;
        if loaded.iter().any(|other| other.name == schedule.name()) {
            return Err(in_file(&file, Error::new("another file has a schedule of this name", "Rename one.")));
        }
        let earlier = hub.db.schedule(schedule.name()).await?;
        if earlier.as_ref().is_some_and(|earlier| !earlier.from_file) {
            let cause = format!("it would replace the schedule `{}`, which does not come from a file", schedule.name());
            return Err(in_file(&file, Error::new(cause, "Rename it, or run `tester schedule remove` on that one.")));
        }
        // An example that is paused must not keep an exposed server from starting.
        let policy = if schedule.own.paused { &Policy::default() } else { policy };
        let stored = hub.prepare(&schedule, earlier.as_ref(), policy).map_err(|error| in_file(&file, error))?;
        loaded.push(StoredSchedule { from_file: true, ..stored });
    }
    for stored in &loaded {
        hub.db.put_schedule(stored, true).await?;
    }
    for stored in hub.db.schedules().await? {
        if stored.from_file && loaded.iter().all(|kept| kept.name != stored.name) {
            hub.db.remove_schedule(&stored.name).await?;
        }
    }
    Ok(())
}

fn in_file(file: &Path, error: Error) -> Error {
    Error::new(format!("{}: {}", file.display(), error.cause), error.fix)
}

fn substitute(json: &mut Value, env: &Env) -> Result<()> {
    match json {
        Value::String(text) => {
            let variable = pattern!(r"\$\{(\w+)\}");
            if let Some(unset) = variable.captures_iter(text).find(|found| env.get(&found[1]).is_none()) {
                let cause = format!("the variable {} is not set", &unset[1]);
                return Err(Error::new(cause, "Set it in the environment or in .env."));
            }
            *text = variable.replace_all(text, |found: &regex::Captures| env.get(&found[1]).unwrap_or_default()).into();
            Ok(())
        }
        Value::Array(items) => items.iter_mut().try_for_each(|item| substitute(item, env)),
        Value::Object(entries) => entries.values_mut().try_for_each(|value| substitute(value, env)),
        _ => Ok(()),
    }
}

fn take_variables(json: &mut Value, env: &Env) -> Result<()> {
    let tests = OF_TESTS.map(|key| json[key].to_string()).concat();
    let shipped: Option<Value> =
        json["project"].as_str().map(|name| crate::journey::shipped(name)?.parse()).transpose()?;
    let journey = shipped.as_ref().unwrap_or(&json["journey"]);
    let users = journey["roles"].as_object().into_iter().flat_map(Map::values).chain([&journey["credentials"]]);
    let names = users.filter_map(Value::as_object).flat_map(Map::values).filter_map(Value::as_str);
    let reference = pattern!(r#"(?:\$\{|\{\{ *|process\.env(?:\.|\[\\?["'`])|@auth +\w+ +)(\w+)(?:[ :]+(\w+))?"#);
    let in_tests = reference.captures_iter(&tests).flat_map(|found| [found.get(1), found.get(2)]).flatten();
    let names = names.chain(in_tests.map(|name| name.as_str()));
    let mut variables: Value = names.filter_map(|name| Some((name, env.get(name)?))).collect();
    if let Some(given) = json.get("variables") {
        super::merge(&mut variables, given);
    }
    json["variables"] = variables;
    Ok(())
}
