//! Environment variables, with `.env` behind them.

use std::collections::HashMap;
use std::path::Path;

use super::StoredKeys;
use crate::text::pattern;
use crate::{Error, Result, files};

/// The variables that a job may read.
#[derive(Clone, Default)]
pub struct Env(HashMap<String, (String, Source)>);

/// Where a variable was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// In the process's environment.
    Environment,
    /// In `./.env`.
    Dotenv,
    /// Among the [`StoredKeys`].
    Config,
}

impl std::fmt::Debug for Env {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Env")
    }
}

impl FromIterator<(String, String)> for Env {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(variables: I) -> Self {
        let mut env = Self::default();
        env.add(variables, Source::Environment);
        env
    }
}

impl Env {
    /// The process's variables, those of `./.env` that it lacks, and the stored keys that both lack.
    pub fn load() -> Result<Self> {
        let (mut env, file) = (Self::default(), Path::new(".env"));
        env.add(StoredKeys::load()?.keys, Source::Config);
        if file.is_file() {
            env.add(Self::parse(&files::read_text(file)?)?, Source::Dotenv);
        }
        let process =
            std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        env.add(process, Source::Environment);
        Ok(env)
    }

    /// One that is empty counts as not set.
    fn add(&mut self, variables: impl IntoIterator<Item = (String, String)>, source: Source) {
        let filled = variables.into_iter().filter(|(_, value)| !value.is_empty());
        self.0.extend(filled.map(|(name, value)| (name, (value, source))));
    }

    /// Values are literal, since `$` is common in passwords. Lines of another form belong to the user's other tools,
    /// unless they name a variable of ours.
    fn parse(text: &str) -> Result<Vec<(String, String)>> {
        let entry = pattern!(
            r#"(?mx) ^[^\S\n]* (?:
                (?:export[^\S\n]+)? (?<name>\w+) [^\S\n]* = (?:
                    [^\S\n]* (?: "(.*?)" | '(.*?)' | "([^"]*)" | '([^']*)' ) [^\S\n]* (?:\#.*)?
                    | [^\S\n]+ \#.*
                    | [^\S\n]* (.*?) [^\S\n]* (?:[^\S\n]\#.*)?
                )
                | (?:setx?\ |\$env:|export\ |-\ )? (?<misspelt>(?-i:TESTER_\w+)) [^\S\n]* [^\w\s].*
            )$"#
        );
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let read = |found: regex::Captures| match found.name("misspelt") {
            Some(name) => Err(Error::new(
                format!(".env line {} does not set {}", text[..name.start()].matches('\n').count() + 1, name.as_str()),
                format!("Write {}=value.", name.as_str()),
            )),
            None => {
                let value = found.iter().skip(2).flatten().next();
                Ok((found["name"].into(), value.map_or("", |value| value.as_str()).into()))
            }
        };
        entry.captures_iter(&text).map(read).collect()
    }

    /// A variable that is set and not empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|(value, _)| &**value)
    }

    /// As if these were not set.
    pub fn without(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
        self
    }

    /// Where it was set.
    pub fn source(&self, name: &str) -> Option<Source> {
        self.0.get(name).map(|(_, source)| *source)
    }

    /// Those of `./.env`, which a child process does not inherit.
    pub(crate) fn of_file(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter().filter(|(_, (_, source))| *source == Source::Dotenv).map(|(name, (value, _))| (name, value))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, (value, _))| (&**name, &**value))
    }

    pub(crate) fn switch(&self, name: &str) -> Result<Option<bool>> {
        let Some(value) = self.get(name) else { return Ok(None) };
        match value.trim().to_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(Some(true)),
            "0" | "false" | "no" | "off" => Ok(Some(false)),
            _ => Err(Error::new(format!("{name} is `{value}`, which is neither on nor off"), "Set it to 1 or 0.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_typed() {
        let env = Env::from_iter(
            Env::parse("# note\r\nexport A=pa$$w#rd\r\nB = \"two words\" # why\nC='x\"y'\nnot a line\nD=My App\nE=")
                .unwrap(),
        );
        let values = ["A", "B", "C", "D", "E"].map(|name| env.get(name));
        assert_eq!(values, [Some("pa$$w#rd"), Some("two words"), Some("x\"y"), Some("My App"), None]);
    }

    #[test]
    fn a_comment_or_the_inside_of_a_value_is_no_value() {
        let text = "A= # fill in\nB=#1\nC=\"x\"#why\nD=\"one\nB=2\nthree\"\nE=\"open\nF=\"shut\"";
        let env = Env::from_iter(Env::parse(text).unwrap());
        let values = ["A", "B", "C", "D", "E", "F"].map(|name| env.get(name));
        assert_eq!(values, [None, Some("#1"), Some("x"), Some("one\nB=2\nthree"), Some("\"open"), Some("shut")]);
    }

    #[test]
    fn a_variable_of_ours_in_another_syntax_is_refused() {
        for line in ["TESTER_PASSWORD: hunter2", "set TESTER_PASSWORD=hunter2", "$env:TESTER_PASSWORD = 'hunter2'"] {
            let error = Env::parse(&format!("OTHER: 1\n{line}")).unwrap_err().to_string();
            assert!(error.contains("line 2 does not set TESTER_PASSWORD") && !error.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn any_value_in_quotes_comes_back_whole() {
        for text in crate::mutation::of(&["p@ss #w$rd = \\n `x` é"], 2000) {
            let value = text.replace(['\'', '\r'], "");
            let read = Env::parse(&format!("A=1\nexport B = '{value}' # why\nC=3")).unwrap();
            assert_eq!(read, [("A", "1"), ("B", &value), ("C", "3")].map(|(name, value)| (name.into(), value.into())));
            let _ = Env::parse(&format!("A={text}"));
        }
    }
}
