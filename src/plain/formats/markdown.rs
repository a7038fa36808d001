//! Markdown tests and prompts, each after the nearest `TESTER.md`.

use std::path::{Path, PathBuf};

use super::{list_item, numbered, sentences, unclosed};
use crate::model::Phase;
use crate::plain::grammar::{self, parts};
use crate::plain::{Instruction, Kind, Role, Test};
use crate::settings::Confinement;
use crate::text::{pattern, shorten, squeeze};
use crate::{Result, files};

const SHARED: &str = "TESTER.md";

pub fn markdown(path: &Path, confinement: &Confinement) -> Result<Vec<Test>> {
    let test = read(&files::read_text(path)?, Some(path), Phase::Main)?;
    let tests = (!test.instructions.is_empty()).then(|| after_shared(test, path.parent().unwrap_or(path), confinement));
    tests.into_iter().collect()
}

pub fn prompt(text: &str, confinement: &Confinement) -> Result<Vec<Test>> {
    // A list may be typed on one line.
    let text = if text.starts_with("1. ") { pattern!(r" (\d+\. )").replace_all(text, "\n$1") } else { text.into() };
    let mut test = read(&text, None, Phase::Main)?;
    if test.name.is_empty() {
        test.name = shorten(&squeeze(&text), 80);
    }
    Ok(vec![after_shared(test, Path::new(""), confinement)?])
}

fn after_shared(mut test: Test, folder: &Path, confinement: &Confinement) -> Result<Test> {
    let Some(path) = nearest_shared(folder, confinement).filter(|_| test.kind == Kind::Web) else { return Ok(test) };
    let shared = read(&files::read_text(&path)?, Some(&path), Phase::Before)?;
    test.instructions.splice(..0, shared.instructions);
    Ok(Test { base_url: test.base_url.or(shared.base_url), ..test })
}

fn nearest_shared(folder: &Path, confinement: &Confinement) -> Option<PathBuf> {
    let folder = Path::new(".").join(confinement.find(folder)?).canonicalize().ok()?;
    folder.ancestors().find_map(|folder| confinement.file(folder.join(SHARED))).map(|file| confinement.shorten(file))
}

pub(super) fn read(text: &str, file: Option<&Path>, phase: Phase) -> Result<Test> {
    let (mut test, lines) = (Test::in_file(file), numbered(&without_comments(text), file));
    let fences: Vec<_> = lines.iter().filter(|(_, line)| line.trim_start().starts_with("```")).collect();
    let open_comment = lines.iter().find(|(_, line)| line.trim_start().starts_with("<!--"));
    match (open_comment, fences.last().filter(|_| fences.len() % 2 == 1)) {
        (Some((place, _)), _) => return Err(unclosed(place, "comment", "-->")),
        (_, Some((place, _))) => return Err(unclosed(place, "block of code", "```")),
        _ => {}
    }
    let lines = with_headings_as_steps(lines);
    let has_list = lines.iter().any(|(_, line)| list_item(line).is_some());
    let (mut section, mut is_titled, mut has_begun, mut in_fence, mut may_go_on) = (None, false, false, false, false);
    for (place, whole) in lines {
        let line = pattern!(r"^\s*> ?").replace_all(&whole, "");
        let line = pattern!(r"^\*\*([a-z ]+)(?::\*\*|\*\*:)").replace(line.trim(), "$1:");
        in_fence ^= line.starts_with("```");
        if line.starts_with("```") || pattern!(r"^[-=*_ |:]*$").is_match(&line) {
            may_go_on = false;
            continue;
        }
        let heading = parts(
            pattern!(
                r"^(#+) *(.+?)[ #]*$|^()((?:test )?steps|expected(?: results?| outcomes?)?|preconditions|notes):$"
            ),
            &line,
        );
        if let Some([level, title, _, label]) = heading.filter(|_| !in_fence) {
            if level == "#" && !std::mem::replace(&mut is_titled, true) {
                test.name = title.into();
            } else {
                section = role_of_section(&[title, label].concat());
            }
            may_go_on = false;
            continue;
        }
        if !in_fence && test.take_metadata(&line, &place)? {
            continue;
        }
        let item = list_item(&line);
        let last = test.instructions.last_mut().filter(|_| may_go_on && item.is_none());
        if let Some(last) =
            last.filter(|last| (has_begun && whole.starts_with([' ', '\t'])) || sentences::goes_on(&last.text, &line))
        {
            last.text = format!("{} {line}", last.text);
            continue;
        }
        let is_numbered = item.is_some() && line.starts_with(char::is_alphanumeric);
        has_begun |= item.is_some() && section != Some(Role::Aside);
        let role = match section {
            _ if in_fence || pattern!("^(?:goal|description|purpose):").is_match(&line) => Role::Aside,
            _ if phase == Phase::Before && !is_numbered => Role::Aside,
            Some(Role::Aside) if is_numbered => Role::Step,
            Some(role) => role,
            None if has_begun || !has_list => Role::Step,
            None => Role::Aside,
        };
        test.instructions.push(Instruction { text: item.unwrap_or(&line).into(), place, phase, role });
        may_go_on = true;
    }
    // A goal with no steps is the step.
    if phase == Phase::Main && test.instructions.iter().all(|instruction| instruction.role == Role::Aside) {
        for instruction in &mut test.instructions {
            instruction.text = pattern!("^goal: *").replace(&instruction.text, "").into();
            instruction.role = Role::Step;
        }
    }
    Ok(test.settle_kind())
}

/// The lines keep their numbers.
fn without_comments(text: &str) -> String {
    let breaks = |comment: &regex::Captures| comment[0].replace(|c| !matches!(c, '\r' | '\n'), "");
    pattern!(r"(?s)<!--.*?-->").replace_all(text, breaks).into()
}

/// "## 2. Click Save", with nothing under it, is no caption of a step but the step itself.
fn with_headings_as_steps(mut lines: Vec<(String, String)>) -> Vec<(String, String)> {
    let level = |line: &str| line.len() - line.trim_start_matches('#').len();
    for at in 0..lines.len() {
        let (depth, next) = (level(&lines[at].1), lines[at + 1..].iter().find(|(_, line)| !line.is_empty()));
        let title = lines[at].1[depth..].trim();
        let is_bare = depth > 1 && next.is_none_or(|(_, next)| (1..=depth).contains(&level(next)));
        if is_bare && (list_item(title).is_some() || grammar::understand(title, Role::Step).is_some()) {
            lines[at].1 = format!("1. {}", list_item(title).unwrap_or(title));
        }
    }
    lines
}

fn role_of_section(title: &str) -> Option<Role> {
    let roles = [
        (
            Role::Expectation,
            pattern!("^(?:expect|assert|verif|(?:success|pass|acceptance) criteria|results?$|checks$)"),
        ),
        (Role::Step, pattern!(r"^step \d|steps|procedure|instructions|flow")),
        (
            Role::Aside,
            pattern!(
                "^(?:goal|notes?|context|background|about|overview|description|pre-?conditions?|prerequisites|credentials|test data|tips)"
            ),
        ),
    ];
    roles.iter().find(|(_, pattern)| pattern.is_match(title)).map(|(role, _)| *role)
}
