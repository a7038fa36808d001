use super::*;

/// The least literal reading of each thing, in a few characters.
fn gist(intent: &Intent) -> String {
    fn of_reading(reading: &Reading) -> String {
        let kind = reading.kind.map(|kind| format!("{kind:?}:").to_lowercase());
        let place = reading.within.last();
        let place = place.map(|place| format!(" {} {}", if place.is_beside { "by" } else { "in" }, of_reading(place)));
        let parts = [kind, reading.name.clone(), reading.nth.map(|nth| format!("#{nth}")), place];
        parts.into_iter().flatten().collect()
    }
    let it = |thing: &Thing| thing.readings.last().map_or("it".into(), of_reading);
    match intent {
        Intent::Do(step) => crate::model::Move::Do(step.clone()).to_string(),
        Intent::On(action, thing, _) => format!("{action} {}", it(thing)),
        Intent::Set(field, text) => format!("set {} = {text}", it(field)),
        Intent::Choose { option, from } => {
            format!("choose {} from {}", it(option), from.as_ref().map_or("any".into(), it))
        }
        Intent::GoTo(place) => format!("go {}", it(place)),
        Intent::Locate(thing) => format!("locate {}", it(thing)),
        Intent::SignIn { user, password } => {
            format!("sign in {} {}", user.as_deref().unwrap_or("?"), password.as_deref().unwrap_or("?"))
        }
        Intent::When { then, .. } => format!("if, {}", then.iter().map(gist).collect::<Vec<_>>().join("; ")),
        Intent::Expect(Claim::Plain(assertion)) => crate::model::Move::Expect(assertion.clone()).to_string(),
        Intent::Expect(Claim::Shown(thing)) => format!("see {}", it(thing)),
        Intent::Expect(Claim::NotShown(thing)) => format!("lack {}", it(thing)),
        Intent::Expect(Claim::State(thing, check, value)) => {
            format!("{check} {} {}", it(thing), value.as_deref().unwrap_or_default())
        }
        Intent::Expect(Claim::Filled(thing)) => format!("filled {}", it(thing)),
        Intent::Expect(Claim::Count(thing, check, number)) => format!("{check} {number} {}", it(thing)),
        Intent::Expect(Claim::Done(thing, deed)) => format!("{deed} {}", it(thing)),
        Intent::Expect(claim) => format!("{claim:?}"),
        other => format!("{other:?}").split(['(', ' ']).next().unwrap_or_default().into(),
    }
}

#[test]
fn sentences_are_read_as_meant() {
    let mut wrong = vec![];
    for (sentence, meant) in include_str!("sentences.txt").lines().filter_map(|line| line.split_once(" => ")) {
        let (step, role) = sentence.strip_prefix("Given ").map_or((sentence, Role::Step), |step| (step, Role::Premise));
        let read = understand(step, role)
            .map_or("nothing".into(), |intents| intents.iter().map(gist).collect::<Vec<_>>().join("; "));
        wrong.extend((read.trim() != meant).then(|| format!("{sentence} => {}", read.trim())));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn no_jumble_of_words_panics() {
    let words: Vec<_> = include_str!("sentences.txt")
        .split(' ')
        .chain(["\"", "'", "`", "**", "İ", "ſ", "\u{f0000}", "日本", ","])
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let start = random.usize(..words.len());
        let run = words[start..].iter().take(random.usize(1..7)).copied();
        let mark = words[words.len() - random.usize(1..10)];
        let strays: Vec<_> = (0..random.usize(..4)).map(|_| words[random.usize(..words.len())]).chain([mark]).collect();
        understand(&run.chain(strays).collect::<Vec<_>>().join(" "), Role::Step);
    }
}
