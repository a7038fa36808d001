//! Actions on the browser itself: its history, window, tabs, dialogs and keys, and waiting.

use super::nouns::thing;
use super::objects::number;
use super::template::Phrase;
use super::words::{Word, literal, written};
use super::{Intent, Kind, Thing, parts};
use crate::browser::Chord;
use crate::model::{Action, Step};
use crate::text::pattern;

pub fn read(words: &[Word]) -> Option<Intent> {
    [of_the_window, of_a_dialog, waiting, key].iter().find_map(|rule| rule(words))
}

fn step(action: Action, value: Option<&str>) -> Option<Intent> {
    Some(Intent::Do(Step::new(action, None, value)))
}

fn of_the_window(words: &[Word]) -> Option<Intent> {
    let history = "[go~ | went | navigate~ | move~ | step~] (back | backward% | forward) [to the (previous | last | next) LOWER | (one | a) page | in [the] [browser] history]
        | (GO | return~) the previous (PAGE | one) | (CLICK | use~) [on] [the] (browser | browser's) (BACK) [button] | use~ the BACK button | CLICK BACK
        | (go~ | navigate~ | return~) ... (using | with | via) the [browser | browser's] BACK [button]";
    let aimless = words.before("to PURPOSE ...").unwrap_or(words);
    if aimless.is(history) && !aimless.is("CLICK BACK") {
        return step(if words.has("forward") { Action::Forward } else { Action::Back }, None);
    }
    if let Some([size]) =
        words.fit("(resize~ | SET) [the] [browser] (window | viewport | browser | screen) [size] to _")
    {
        let size = written(size);
        let [width, height] = parts(pattern!(r"^(\d+) ?(?:x|×|by) ?(\d+)(?: ?px| pixels)?$"), &size)?;
        return step(Action::Resize, Some(&format!("{width}x{height}")));
    }
    if aimless.is("scroll~ (all the way | back | up | down | the page | a bit | further)* [[to] [the] [very] (top | bottom | end | footer)] [[of] THE (page | screen | FORM | ITEM)]") {
        return step(Action::ScrollTo, Some(if aimless.has("up | top") { "top" } else { "bottom" }));
    }
    if words.is("SIGN_OUT [(of | from) [THE] . [LOWER]] [(using | via | from | through | with) the LOWER+]")
        && !words.has("and")
    {
        return Some(Intent::SignOut);
    }
    let plain = [
        (Action::Reload, "[(do | perform) a] [hard | page] (reload~ | refresh~) [WHOLE | the tab | it]"),
        (
            Action::Screenshot,
            "([(take~ | took | capture~ | grab~ | save~ | make~ | get~ | snap~) [THE | another | one more] PLAIN*] SCREENSHOT | capture~ the (screen | page))
             [(of | for | named | called | as | showing | here | now | the | to | that) (!(, | ; | and) .)*]",
        ),
        (Action::SwitchTab, "(GO | change~ to) the ((new | newly opened | other | opened) [browser] (tab | window) | (pop-up | popup) window)"),
        (Action::CloseTab, "close~ (the | this) [new | current] [browser] (tab | window) | GO the (original | previous | main) (tab | window)"),
    ];
    step(plain.into_iter().find(|(_, template)| words.is(template) || aimless.is(template))?.0, None)
}

fn of_a_dialog(words: &[Word]) -> Option<Intent> {
    if let Some([verb]) = words.fit(
        "{accept~ | allow~ | reject~ | decline~} [all | the] (cookies | cookie (banner | consent | notice | DIALOG))",
    ) {
        let names: &[&str] = match verb.is("accept~ | allow~") {
            true => &[
                "accept all",
                "accept all cookies",
                "accept cookies",
                "accept",
                "allow all",
                "i agree",
                "agree",
                "got it",
                "ok",
            ],
            false => &["reject all", "reject all cookies", "reject cookies", "reject", "decline", "deny"],
        };
        return Some(Intent::On(Action::Click, Thing::known_as(Some(Kind::Button), names), None));
    }
    if let Some([answer]) =
        words.fit("(answer~ | reply~ to) QUESTION with _").or(words.fit("TYPE _ (in | into) the prompt"))
    {
        return Some(Intent::Answer { accept: true, text: Some(literal(answer)) });
    }
    let accepts = words.is("(accept~ | confirm~ | approve~ | acknowledge~ | (CLICK | SELECT) [on] [the] OK [button] (in | on)) QUESTION | confirm~ the (deletion | removal | action) [in QUESTION]");
    let refuses = words.is(
        "(dismiss~ | cancel~ | close~ | decline~ | (CLICK | SELECT) [on] [the] CANCEL [button] (in | on)) QUESTION",
    );
    (accepts || refuses).then_some(Intent::Answer { accept: accepts, text: None })
}

pub fn waiting(words: &[Word]) -> Option<Intent> {
    if let Some([time]) = words.fit("(wait~ | pause~ | sleep~) [for] [about] {. [LOWER]} [(for | to) PLAIN* ... (load~ | settle | finish | update)]") {
        let time = written(time);
        if let Some([amount, unit]) = parts(pattern!(r"^([\d.]+|[a-z]+ ) ?(ms|milliseconds?|s|secs?|seconds?|minutes?)$"), &time) {
            let amount = amount.parse().ok().or(number(amount.trim()).map(|number| number as f64))?;
            let millis = [("ms", 1.0), ("mil", 1.0), ("min", 60e3)].into_iter().find(|(start, _)| unit.starts_with(start));
            return step(Action::Wait, Some(&((amount * millis.map_or(1e3, |(_, millis)| millis)) as u32).to_string()));
        }
    }
    // What is only waited for to end leaves nothing to look for.
    let untimed = "(wait~ | pause~) [[for] (a (few | couple [of]) [more] seconds | a (moment | bit | while | little | second)) [for LOWER+] | briefly]
        | give~ (it | the LOWER) (a (second | sec | moment | bit | few seconds) | [some] time) [to LOWER+] | (let | allow) WHOLE [to] (load | settle | finish) [LOWER] | hold on
        | wait~ (for | until | till) (WHOLE | it | everything | [the] (network | navigation | redirect | redirection | upload | request | loading | response | reload))
          [HELPER* (load~ | reload~ | finish~ [loading] | settle~ | idle | ready | complete~ | update~ | refresh~ | render~ | appear~ | open~ | change~) ADVERB*]
        | wait~ (for | until | till) [THE] (PLAIN | SIGN_IN)+ HELPER* (complete~ | finish~ [LOWER] | processed | submit~ | save~ | go~ through | update~ | settle~ | refresh~ | reload~ | filter~ | apply~) ADVERB*";
    (words.is(untimed) && !words.has("DENIAL")).then_some(Intent::Settle)
}

pub fn key(words: &[Word]) -> Option<Intent> {
    let pressing = "(press~ | hit~ | tap~ | push~ | strike~ | smash~ | use~ | submit~ [it | THE LOWER] (with | using | by pressing)) [the] _ {[key]} [on THE keyboard] [(in | on | inside) _] [to LOWER+]";
    words.read(pressing, |[name, is_key, field]| {
        let name = literal(name).replace(" + ", "+");
        let lower = name.to_lowercase();
        let way = lower.strip_prefix("arrow ").or(lower.strip_suffix(" arrow"));
        let name = match (&*lower, way) {
            (_, Some(way)) => format!("Arrow{way}"),
            ("return", _) => "Enter".into(),
            ("enter", _) => "Enter".into(),
            ("esc", _) => "Escape".into(),
            ("spacebar" | "space bar", _) => "Space".into(),
            ("page down" | "page up", _) => name.replace(' ', ""),
            _ => name,
        };
        Chord::parse(&name)?;
        // "Press Delete" and "press Home" are more likely about a button.
        let is_only_a_key =
            pattern!(r"^(?:enter|escape|tab|space|backspace|arrow.+|page.+|f\d+|[a-z]+\+.+)$").is_match(&name);
        match field {
            _ if !is_only_a_key && is_key.is_empty() => None,
            [] => step(Action::PressKey, Some(&name)),
            field => Some(Intent::On(Action::PressKey, thing(field)?, Some(name))),
        }
    })
}
