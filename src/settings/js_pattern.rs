//! Regular expressions in JavaScript's syntax, run in QuickJS under limits.

use std::str::FromStr;
use std::time::{Duration, Instant};

use rquickjs::function::{Constructor, This};
use rquickjs::{CatchResultExt, Context, Function, Object, Runtime};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::text::composed;

const MOST_TIME: Duration = Duration::from_secs(2);
const MOST_MEMORY: usize = 64 << 20;

/// A case-insensitive JavaScript pattern that is known to compile.
#[derive(Clone, Debug)]
pub struct JsPattern(String);

impl JsPattern {
    /// The index of the first text that matches. An error if that takes too long to tell.
    pub(crate) fn position(&self, texts: &[&str]) -> Result<Option<usize>, String> {
        let runtime = Runtime::new().map_err(|error| error.to_string())?;
        let deadline = Instant::now() + MOST_TIME;
        runtime.set_memory_limit(MOST_MEMORY);
        runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline)));
        Context::full(&runtime).map_err(|error| error.to_string())?.with(|js| {
            let search = || {
                let pattern: Object = js.globals().get::<_, Constructor>("RegExp")?.construct((&self.0, "i"))?;
                let test: Function = pattern.get("test")?;
                for (index, text) in texts.iter().enumerate() {
                    if test.call((This(pattern.clone()), &*composed(text)))? {
                        return Ok(Some(index));
                    }
                }
                Ok(None)
            };
            search().catch(&js).map_err(|error| match error {
                rquickjs::CaughtError::Exception(thrown) => thrown.message().unwrap_or_default(),
                error => error.to_string(),
            })
        })
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.position(&[text]) == Ok(Some(0))
    }
}

impl std::fmt::Display for JsPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for JsPattern {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        // As a pattern, nothing would match everything.
        let pattern = Self(if source.is_empty() { "(?!)".into() } else { composed(source).into() });
        pattern.position(&[]).map(|_| pattern).map_err(|why| format!("`{source}` is not a valid pattern: {why}"))
    }
}

impl<'de> Deserialize<'de> for JsPattern {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_has_lookarounds_and_cannot_run_for_ever() {
        assert!("(?<!no )ERROR".parse::<JsPattern>().unwrap().matches("an error"));
        assert!("(".parse::<JsPattern>().is_err());
        assert!("(a+)+$".parse::<JsPattern>().unwrap().position(&[&format!("{}!", "a".repeat(60))]).is_err());
    }
}
