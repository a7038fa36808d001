//! The sentences in which a mission says how to report, and those that only inform.

use super::clauses::tidy;
use super::template::Phrase;
use super::words::{Word, words};
use super::{Claim, Intent, claims, only};

const REMARK: &str = "(otherwise | else) [,] [REPORT] FAILURE ... | REPORT FAILURE otherwise | REPORT SUCCESS [WHY]
    | (note% | hint | tip | goal | objective | context | background | purpose | precondition% | pre-condition% | prerequisite% | assumption) : ...
    | THE (job | task | goal | mission | aim | objective | purpose) [here | of this LOWER] is to ...
    | this (test | mission | scenario) (checks | verifies | ensures | covers | tests | makes sure | confirms | validates) ...
    | (it | this | that | PLAIN+) (will | may | might | can | could) take (a | an | some | several | up to | NUMBER) ... | you are (a | an) ...
    | (launch% | open% | start% | close% | quit%) [the | a] [new | web] browser [window]
    | (report | state | summarize | summarise) THE (result% | outcome | findings)
    | (leave | keep) (the form | (both | all) [the] fields | the fields | the LOWER+ and LOWER+ fields) (empty | blank)
    | (leave | keep) [all | any] [of] [the] (other | remaining | rest | everything | default%) LOWER*
    | ([there is] no need to | (do not | don't) (change | fill | touch | modify | enter | type)) LOWER*";

pub fn read(words: &[Word]) -> Option<Vec<Intent>> {
    let words = without_otherwise(words);
    if words.is(REMARK) {
        return Some(vec![Intent::Remark]);
    }
    let fails = words
        .fit("(REPORT FAILURE [WHY] | [the test] fail% [the test]) (if | when) _")
        .or(words.fit("if _ [,] [then] (REPORT FAILURE [WHY] | fail [the test] | the test fails)"));
    let claims = match (condition_of_success(words), fails) {
        (Some(condition), _) if condition.is("REFERENCE+") => vec![Claim::Earlier],
        (Some(condition), _) => claims::read(condition)?,
        (_, Some([condition])) if condition.is("(REFERENCE | DENIAL | any | either | anything | one | else | check% | step%)* (DENIAL | fail~ | unsuccessful | missing | goes wrong) REFERENCE*") => {
            vec![Claim::Earlier]
        }
        (_, Some([condition])) => vec![claims::opposite(only(claims::read(condition)?)?)?],
        _ => return None,
    };
    Some(claims.into_iter().map(Intent::Expect).collect())
}

fn without_otherwise(words: &[Word]) -> &[Word] {
    let otherwise = "[, | ;] ([and | or] (otherwise | else | if not) [,] | or) [REPORT] FAILURE ...
        | (, | ; | [,] and) [REPORT] FAILURE (otherwise | if not | if (it | you | they) (LOWER not | DENIAL))";
    words.before(otherwise).filter(|rest| !rest.is_empty()).unwrap_or(words)
}

fn condition_of_success(words: &[Word]) -> Option<&[Word]> {
    let found = words
        .fit("(REPORT SUCCESS [WHY] | [the test] pass% [the test]) [only] (if | when | once) _")
        .or(words.fit("if _ [,] [then] (REPORT SUCCESS [WHY] | the test passes)"));
    found.map(|[condition]| condition)
}

/// Whether "Report SUCCESS if …" says nothing but what the expectations since the last action have `proved`: "the link
/// is there" after a check of a link, or "the search worked" after `actions` with a search and a check of its outcome.
pub fn only_sums_up(sentence: &str, proved: &[&str], actions: &[&str]) -> bool {
    let sentence = words(sentence);
    let Some(condition) = condition_of_success(without_otherwise(tidy(&sentence))) else { return false };
    let [proved, actions] = [proved, actions].map(|lines| lines.iter().map(|line| words(line)).collect::<Vec<_>>());
    let stem = |word: &Word| word.singular().unwrap_or(word.clone()).key;
    let denies = |words: &[Word]| words.has("DENIAL | no | GONE | VANISH");
    let was_checked = |[subject, rest]: [&[Word]; 2]| {
        let (noun, others) = subject.split_last()?;
        let is_any_text = subject.is("text% | message% | value% | content | words | element% | item% | check%");
        // In "the cart link", it is the link that was checked.
        let is_head = |line: &[Word], at: usize| {
            stem(&line[at]) == stem(noun)
                && !line[at + 1..].begins("!(HELPER | CONTAIN | APPEAR | NAMING | ends | starts) PLAIN | CONTROL")
        };
        let is_about_it = |line: &&Vec<Word>| {
            let has_others = others.iter().all(|other| line.iter().any(|word| stem(word) == stem(other)));
            is_any_text && line.has("QUOTE") || has_others && (0..line.len()).any(|at| is_head(line, at))
        };
        proved.iter().filter(is_about_it).any(|line| denies(line) == denies(rest)).then_some(())
    };
    let was_done = |[subject]: [&[Word]; 1]| {
        let begins_alike = |word: &Word, noun: &Word| noun.key.len() > 3 && word.key.get(..4) == noun.key.get(..4);
        let is_mentioned = |noun: &Word| actions.iter().flatten().any(|word| begins_alike(word, noun));
        (subject.is("navigation | test | mission") || subject.iter().all(is_mentioned)).then_some(())
    };
    let is_known = |clause: &[Word]| {
        clause.is("REFERENCE+ | THE (new | next | correct | right | expected) (PAGE | chapter) HELPER* (APPEAR | SEEN) ADVERB*") && !denies(clause)
            || clause.read("(THE | both | all | of)* (expected | correct | new)* {PLAIN+} {HELPER* (SEEN | APPEAR | GONE | VANISH | correct | right | match~ | as expected) MANNER* [IN (WHOLE)]}", was_checked).is_some()
            || clause.read("PERSON [can] see~ THE (expected | correct | new)* {PLAIN+} {}", was_checked).is_some()
            || clause.read("[THE] {(!SIGN_IN !SIGN_OUT PLAIN)+} [feature | flow | function] (!DENIAL HELPER)* (work~ | succeed~ | successful) MANNER*", was_done).is_some()
    };
    !proved.is_empty() && condition.split(|word| word.key == "and").all(is_known)
}
