//! Splits lines into steps: a sentence each, and apart from what they go on to expect.

use crate::plain::grammar::{self, Quotes};
use crate::plain::{Instruction, Role};
use crate::text::pattern;

/// Whether a line is the rest of the sentence before it.
pub fn goes_on(before: &str, line: &str) -> bool {
    let is_cut = !before.ends_with(['.', '!', '?', ':']) && line.starts_with(char::is_lowercase);
    before.ends_with(',')
        || (is_cut && grammar::understand(line, Role::Step).is_none() && !grammar::is_expectation(line))
}

pub fn split_all(lines: Vec<Instruction>) -> Vec<Instruction> {
    let split = |line: &Instruction| -> Vec<_> {
        let texts = if line.role == Role::Aside && line.text.contains(':') {
            vec![line.text.clone()]
        } else {
            split(&line.text)
        };
        texts.into_iter().map(|text| Instruction { text, ..line.clone() }).collect()
    };
    let steps: Vec<_> = lines.iter().flat_map(split).collect();
    steps.chunk_by(|a, b| a.phase == b.phase).flat_map(with_exploration).collect()
}

fn split(line: &str) -> Vec<String> {
    let (quotes, masked) = Quotes::mask(line);
    let abbreviation = pattern!(r"(?:^|[\s(])(?:mrs?|ms|dr|st|no|vs|inc|e\.g|i\.e|[a-z])$");
    let ends = pattern!(r"\. ((?-i:\p{Lu})|\p{Co}|(?:then|click|verify|check|type|enter|go|open|press)\b)")
        .captures_iter(&masked);
    let ends = ends.map(|found| found.get_match().start()).filter(|&at| !abbreviation.is_match(&masked[..at]));
    let mut start = 0;
    let sentences = ends.chain([masked.len()]).map(|end| &masked[std::mem::replace(&mut start, end + 2)..end]);
    let steps = sentences.flat_map(|sentence| clauses(&quotes, sentence.trim_end_matches('.')));
    steps.map(|step| quotes.unmask(step.trim())).filter(|step| !step.is_empty()).collect()
}

/// A sentence that the grammar cannot read whole is cut, so that the model gets only the part that needs it.
fn clauses<'a>(quotes: &Quotes, sentence: &'a str) -> Vec<&'a str> {
    let expects = pattern!(
        r"(?:,? and(?: then)?|,? then|[,;]) ((?:verify|assert|ensure|make sure|expect|validate|wait (?:for|until)|(?:check|confirm) (?:that|if|whether|the|it))\b)"
    );
    let joint = expects.captures(sentence).or_else(|| {
        let is_read = grammar::understand(&quotes.unmask(sentence), Role::Step).is_some();
        pattern!("(?:, then|,? and then|;) (.)").captures(sentence).filter(|_| !is_read)
    });
    match joint
        .filter(|found| found.get_match().start() > 0 && !pattern!("^(?:if|when|once|after|upon) ").is_match(sentence))
    {
        Some(found) => {
            let next = found.get(1).map_or(sentence.len(), |next| next.start());
            [clauses(quotes, &sentence[..found.get_match().start()]), clauses(quotes, &sentence[next..])].concat()
        }
        None => vec![sentence],
    }
}

/// From the first step that the grammar cannot read, an exploratory mission is one brief for the model.
fn with_exploration(steps: &[Instruction]) -> Vec<Instruction> {
    let explores = pattern!(
        r"\bexploratory (?:mode|test|session|mission)|^(?:freely )?explore\b(?: the (?:app|site|web|interface|ui|page)| this| around| every| all|$| https?:)"
    );
    let is_open = |step: &Instruction| {
        explores.is_match(&step.text)
            || (step.role != Role::Aside && grammar::understand(&step.text, step.role).is_none())
    };
    let start = steps
        .iter()
        .position(is_open)
        .filter(|_| steps.iter().any(|step| explores.is_match(&Quotes::mask(&step.text).1)));
    let Some((plain, [first, ..])) = start.map(|start| steps.split_at(start)) else { return steps.into() };
    let text = steps[plain.len()..].iter().map(|step| &*step.text).collect::<Vec<_>>().join("\n");
    [plain, &[Instruction { text, role: Role::Exploration, ..first.clone() }]].concat()
}
