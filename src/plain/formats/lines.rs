//! `.txt` and `.feature` files: a step a line, with or without numbers or Given, When and Then.

use std::path::Path;

use super::{list_item, numbered, unclosed};
use crate::model::Phase;
use crate::plain::grammar::parts;
use crate::plain::{Instruction, Kind, Role, Test};
use crate::text::pattern;
use crate::{Error, Result};

/// A test whose lines are still coming.
#[derive(Clone, Default)]
struct Draft {
    test: Test,
    /// The first row names the columns.
    examples: Option<Vec<Vec<String>>>,
}

pub fn lines(text: &str, file: Option<&Path>) -> Result<Vec<Test>> {
    let is_feature = file.is_some_and(|file| file.extension().is_some_and(|ending| ending == "feature"));
    // What comes before the first title is shared by all.
    let mut drafts = vec![Draft { test: Test::in_file(file), examples: None }];
    if file.and_then(Path::parent).is_some_and(|folder| folder.ends_with("api")) {
        drafts[0].test.kind = Kind::Api;
    }
    let (mut waiting, mut role, mut is_described) = (Test::default(), Role::Step, false);
    let mut rest = numbered(text, file).into_iter();
    while let Some((place, line)) = rest.next() {
        let (line, shared) = (line.trim(), drafts[0].test.clone());
        let is_first = drafts.len() == 1;
        let draft = drafts.last_mut().expect("there is always one");
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        let heading = pattern!(
            r"^(test(?: case| name)?|scenario(?: outline| template)?|example|feature|rule|background|examples|scenarios)\s*:\s*(.*)$"
        );
        let line = &*pattern!(r"^(?:test )?steps\s*:\s*").replace(line, "");
        if line.is_empty() {
            continue;
        }
        if let Some([word, title]) = parts(heading, line) {
            is_described = is_feature;
            match &*word.to_lowercase() {
                "feature" => {
                    draft.test.name = title.into();
                    draft.test.tags.append(&mut waiting.tags);
                }
                "examples" | "scenarios" => draft.examples = Some(draft.examples.take().unwrap_or_default()),
                "background" if !is_first => {
                    return Err(Error::new(
                        format!("{place}: a Background comes after a scenario"),
                        "Move it before the first.",
                    ));
                }
                "rule" | "background" => {}
                _ => {
                    let mut test =
                        Test { name: if title.is_empty() { shared.name.clone() } else { title.into() }, ..shared };
                    test.instructions.iter_mut().for_each(|instruction| instruction.phase = Phase::Before);
                    test.tags.append(&mut waiting.tags);
                    drafts.push(Draft { test, examples: None });
                }
            }
            continue;
        }
        // Tags are for the title that follows them, unless steps follow first.
        let is_tags = line.starts_with('@');
        if (if is_tags { &mut waiting } else { &mut draft.test }).take_metadata(line, &place)? {
            continue;
        }
        if let Some(row) = line.strip_prefix('|') {
            let cells: Vec<String> =
                row.strip_suffix('|').unwrap_or(row).split('|').map(|cell| cell.trim().into()).collect();
            match &mut draft.examples {
                Some(rows) if rows.first() == Some(&cells) => {}
                Some(rows) if rows.first().is_some_and(|columns| columns.len() != cells.len()) => {
                    let cause =
                        format!("{place}: this example has {} cells, for {} columns", cells.len(), rows[0].len());
                    return Err(Error::new(cause, "Give it one for each."));
                }
                Some(rows) => rows.push(cells),
                None => add_row(&mut draft.test.instructions, &cells, place),
            }
            continue;
        }
        if let Some(last) = draft.test.instructions.last_mut().filter(|_| pattern!("^\"\"\"[a-z]*$").is_match(line)) {
            let length = rest.as_slice().iter().position(|(_, line)| line.trim() == "\"\"\"");
            let length = length.ok_or_else(|| unclosed(&place, "quotation", "\"\"\""))?;
            let quoted: Vec<_> = rest.by_ref().take(length).map(|(_, line)| line.trim().to_owned()).collect();
            rest.next();
            let mark = if pattern!("^with ").is_match(&last.text) { "" } else { "`" };
            last.text = format!("{} {mark}{}{mark}", last.text.trim_end_matches(':'), quoted.join("\n"));
            continue;
        }
        let step = list_item(line).unwrap_or(line);
        let keyword = parts(pattern!(r"^(given|when|then|and|but) (.+)$"), step);
        // In a plain list "When the page has loaded, click X" is one sentence.
        let keyword =
            keyword.filter(|[word, rest]| is_feature || !word.eq_ignore_ascii_case("when") || !rest.contains(", "));
        role = match keyword.map(|[word, _]| word.to_lowercase()).as_deref() {
            Some("given") => Role::Premise,
            Some("when") if pattern!(" is (?:filled|set) ").is_match(step) => Role::Premise,
            Some("and" | "but") if role != Role::Aside => role,
            None if (is_described && step == line)
                || pattern!("^(goal|description|purpose|author|priority|notes?|pre-?conditions?|test data):")
                    .is_match(step) =>
            {
                Role::Aside
            }
            _ => Role::Step,
        };
        is_described &= role == Role::Aside;
        let mut text = keyword.map_or(step, |[_, rest]| rest).to_owned();
        while is_unfinished_json(&text) {
            let (_, next) = rest.next().ok_or_else(|| unclosed(&place, "JSON", "its brackets and quotes"))?;
            text = format!("{text} {}", next.trim());
        }
        if !is_tags {
            draft.test.tags.append(&mut waiting.tags);
        }
        draft.test.instructions.push(Instruction { text, place, phase: Phase::Main, role });
    }
    drafts.last_mut().expect("there is always one").test.tags.append(&mut waiting.tags);
    let untitled = usize::from(drafts.len() > 1 || drafts[0].test.instructions.is_empty());
    Ok(drafts.into_iter().skip(untitled).flat_map(Draft::finish).map(Test::settle_kind).collect())
}

fn is_unfinished_json(step: &str) -> bool {
    let Some([json]) = parts(pattern!(r"\bwith (?:json )?(?:body|headers):? *([\[{].*)$"), step) else { return false };
    let outside_texts = pattern!(r#""(\\.|[^"\\])*""#).replace_all(json, "");
    outside_texts.matches(['{', '[']).count() > outside_texts.matches(['}', ']']).count()
}

/// A row under "fill in the following" is a field and its value. Any other is more words of its step.
fn add_row(instructions: &mut Vec<Instruction>, cells: &[String], place: String) {
    let is_field =
        pattern!(r"^(?:i )?fill in (?:the following(?: fields)?|the form(?: with)?):?$|^Fill `.*` with `.*`$");
    match (instructions.last_mut(), cells) {
        (Some(last), [field, value]) if is_field.is_match(&last.text) => {
            let row = Instruction { text: format!("Fill `{field}` with `{value}`"), place, ..last.clone() };
            if !last.text.ends_with('`') {
                instructions.pop();
            }
            instructions.push(row);
        }
        (Some(last), _) => last.text += &format!(" | {} |", cells.join(" | ")),
        (None, _) => {
            instructions.push(Instruction { text: cells.join(" | "), place, phase: Phase::Main, role: Role::Aside })
        }
    }
}

impl Draft {
    /// One test, or one for each example.
    fn finish(self) -> Vec<Test> {
        let Some([columns, rows @ ..]) = self.examples.as_deref().filter(|rows| rows.len() > 1) else {
            return vec![self.test];
        };
        let example = |(row, number): (&Vec<String>, usize)| {
            let fill = |text: &str| -> String {
                let cell = |found: &regex::Captures| {
                    columns
                        .iter()
                        .zip(row)
                        .find(|(column, _)| **column == found[1])
                        .map_or(found[0].into(), |(_, cell)| cell.clone())
                };
                pattern!("<([^<>]+)>").replace_all(text, cell).into()
            };
            let mut test = Test { name: format!("{} (example {number})", fill(&self.test.name)), ..self.test.clone() };
            test.instructions.iter_mut().for_each(|instruction| instruction.text = fill(&instruction.text));
            test
        };
        rows.iter().zip(1..).map(example).collect()
    }
}
