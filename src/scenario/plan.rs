//! Scenario files.

use std::path::{Path, PathBuf};

use crate::browser::Chord;
use crate::model::{Action, Assertion, Check, Scenario, Step, Target};
use crate::settings::{Confinement, JsPattern, JsonFile, Viewport};
use crate::{Error, Result};

/// The figures that `performance_metric` knows.
pub const METRICS: [&str; 8] = ["ttfb", "fcp", "lcp", "tti", "tbt", "cls", "weight", "requests"];

/// Reads a file of one scenario or a list of them, or a folder of `*.scenario.json` files.
pub fn read(path: &Path) -> Result<Vec<Scenario>> {
    read_within(path, &Confinement::default())
}

/// As [`read`], for scenarios that may upload only some files.
pub fn read_within(path: &Path, confinement: &Confinement) -> Result<Vec<Scenario>> {
    if path.is_dir() {
        let entries = path.read_dir().map_err(|error| Error::reading(path, error))?.flatten().map(|entry| entry.path());
        let mut files: Vec<PathBuf> =
            entries.filter(|file| file.to_string_lossy().ends_with(".scenario.json")).collect();
        files.sort();
        return Ok(files.iter().map(|file| read_within(file, confinement)).collect::<Result<Vec<_>>>()?.concat());
    }
    let file = JsonFile::read(path)?;
    let is_list = file.is_list();
    let mut scenarios: Vec<Scenario> = if is_list { file.parse()? } else { vec![file.parse()?] };
    for (number, scenario) in scenarios.iter_mut().enumerate() {
        let at = |list: &str, index: usize, problem: String| {
            let keys = [number.to_string(), list.into(), index.to_string()];
            Error::new(format!("{}: {problem}", file.place(&keys[usize::from(!is_list)..])), "Correct the file there.")
        };
        for (index, step) in scenario.steps.iter_mut().enumerate() {
            prepare_step(step, path, confinement)
                .map_err(|problem| at("steps", index, format!("{} {problem}", step.action)))?;
        }
        for (index, assertion) in scenario.assertions.iter_mut().enumerate() {
            prepare_assertion(assertion)
                .map_err(|problem| at("assertions", index, format!("{} {problem}", assertion.check)))?;
        }
    }
    Ok(scenarios)
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

/// What has no element may be written as the target instead of where it belongs.
fn move_from_target(target: &mut Option<Target>, to: &mut Option<String>) {
    if let (Some(Target::Css(text)), None) = (&target, &to) {
        (*to, *target) = (Some(text.clone()), None);
    }
}

fn prepare_step(step: &mut Step, plan: &Path, confinement: &Confinement) -> Result<(), String> {
    use Action::*;

    require(!matches!(step.action, Request | Extract), "is for API tests only")?;
    if matches!(step.action, Navigate | PressKey | Evaluate | Resize) {
        move_from_target(&mut step.target, &mut step.value);
    }
    let needs_target = matches!(
        step.action,
        Click | DoubleClick | RightClick | Hover | Fill | Clear | Select | Upload | Check | Uncheck | Drag | Download
    );
    require(!needs_target || step.target.is_some(), "needs a target")?;
    require(
        !matches!(step.action, Navigate | Fill | Select | PressKey | Upload | Evaluate | Drag | Resize)
            || step.value.is_some()
            || step.onto.is_some(),
        "needs a value",
    )?;
    let Some(value) = &mut step.value else { return Ok(()) };
    match step.action {
        PressKey => require(Chord::parse(value).is_some(), "needs a key such as Enter, a or Control+k"),
        Wait => require(value.parse::<u32>().is_ok(), "needs milliseconds for its value"),
        Resize => value.parse::<Viewport>().map(drop),
        Upload => {
            let file = [plan.with_file_name(&*value), PathBuf::from(&*value)]
                .into_iter()
                .find_map(|file| confinement.find(file)?.canonicalize().ok());
            *value = file.ok_or(format!("cannot find {value}"))?.display().to_string();
            Ok(())
        }
        _ => Ok(()),
    }
}

fn prepare_assertion(assertion: &mut Assertion) -> Result<(), String> {
    use Check::*;

    let Assertion { check, target, attribute, expected, .. } = assertion;
    let is_of_api = matches!(check, ResponseContains | ResponseNotContains | ResponseEquals | ResponseSchema);
    require(!is_of_api, "is for API tests only")?;
    if matches!(check, CookieExists | CookieEquals | PerformanceMetric) {
        move_from_target(target, attribute);
    }
    if *check == CookieExists {
        *attribute = attribute.take().or(expected.take());
    }
    let counts = matches!(check, CountEquals | CountGreaterThan | CountLessThan);
    let of_element = counts
        || matches!(
            check,
            ElementExists
                | ElementVisible
                | ElementNotExists
                | ElementHidden
                | AttributeEquals
                | ValueEquals
                | Rejected
                | ElementChecked
                | ElementUnchecked
                | ElementEnabled
                | ElementDisabled
                | ValueContains
        );
    let is_pattern = matches!(check, TextMatches | UrlMatches | TitleMatches);
    let compares = matches!(
        check,
        TextContains
            | TextEquals
            | TextNotContains
            | UrlContains
            | UrlEquals
            | TitleContains
            | TitleEquals
            | AttributeEquals
            | ValueEquals
            | CookieEquals
            | TextShown
            | TextNotShown
            | ValueContains
            | DialogContains
            | StatusIn
            | PerformanceMetric
    );
    require(!of_element || target.is_some(), "needs a target")?;
    require(!(counts || is_pattern || compares) || expected.is_some(), "needs `expected`")?;
    require(
        !matches!(check, AttributeEquals | CookieExists | CookieEquals) || attribute.is_some(),
        "needs its name in `attribute`",
    )?;
    if *check == PerformanceMetric {
        let metric = attribute.insert(attribute.clone().unwrap_or_default().to_lowercase());
        require(METRICS.contains(&&**metric), &format!("needs one of these in `attribute`: {}", METRICS.join(", ")))?;
    }
    match expected {
        Some(source) if is_pattern => source.parse::<JsPattern>().map(drop),
        Some(number) if counts || matches!(check, PerformanceMetric | A11yViolations) => {
            require(number.parse::<f64>().is_ok(), "needs a number in `expected`")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_plan_is_read_or_refused_by_name() {
        let sample = r#"[{ "name": "A", "steps": [{ "action": "pressKey", "target": "Control+k" }, { "action": "wait", "value": 5 },
            { "action": "click", "target": { "role": "button", "name": "Go" } }, { "action": "resize", "value": "400x800" }],
            "assertions": [{ "type": "url_matches", "expected": "a+" }, { "type": "count_equals", "target": "p", "expected": 2 }] }]"#;
        let file = tempfile::NamedTempFile::new().unwrap();
        let read_text = |text: &str| std::fs::write(&file, text).map(|()| read(file.path())).unwrap();
        assert!(read_text(sample).is_ok());
        for text in crate::mutation::of(&[sample], 1000) {
            assert!(read_text(&text).err().is_none_or(|error| error.cause.starts_with(file.path().to_str().unwrap())));
        }
    }
}
