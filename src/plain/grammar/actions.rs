//! Sentences that say what to do. Those about forms are in `forms`.

use super::{Intent, Kind, Quotes, Thing, forms, parts};
use crate::browser::Chord;
use crate::model::{Action, Step};
use crate::text::pattern;

/// One action, without an "and".
pub fn read(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    let text = without_trailer(text);
    if let Some(intents) = forms::read(quotes, text) {
        return Some(intents);
    }
    let rules = [of_the_browser, of_a_dialog, waiting, key, moving, pointing];
    if let Some(intent) = rules.iter().find_map(|rule| rule(quotes, text)) {
        return Some(vec![intent]);
    }
    // "In the sidebar, click X".
    let Some([joint, place, action]) =
        parts(pattern!(r"^(in|on|from|under|inside|within|for|next to) ([^,]+), (.+)$"), text)
    else {
        return forms::labelled(quotes, text).map(|intent| vec![intent]);
    };
    // Of two places, the second is the nearer.
    let is_placed = pattern!(r"^(?:in|on|under|inside|within|next to) [^,]+, ").is_match(action);
    read(
        quotes,
        &super::paraphrase(&if is_placed {
            action.into()
        } else {
            format!("{action} {} {place}", joint.to_lowercase())
        }),
    )
}

fn without_trailer(text: &str) -> &str {
    &text[..pattern!(r" (?:again|(?:in|using|with) (?:the|a|your) (?:web )?browser)$")
        .find(text)
        .map_or(text.len(), |trailer| trailer.start())]
}

fn step(action: Action, value: Option<&str>) -> Option<Intent> {
    Some(Intent::Do(Step::new(action, None, value)))
}

/// "Log in as A with the password B", which has an "and" of its own.
pub fn sign_in(quotes: &Quotes, text: &str) -> Option<Vec<Intent>> {
    const USER: &str = r"(?:the |my |your )?(?:valid |invalid |test |wrong )?(?:(?:user ?name|user|e-?mail(?: address)?|login|account|credentials)(?:[:=] ?| ))?";

    let text = without_trailer(text);
    const START: &str = r"^(?:(?:log|sign)[ -]?(?:in|on)(?:to| to)?|authenticate)(?: (?:the )?(?:app|application|site|website|admin|dashboard))?";
    let both = pattern!(&format!(
        r"{START} (?:as|with|using):? {USER}(\S+?)(?: ?/ ?|,? (?:(?:and|with|using) )?(?:the |a |an |my |your )?(?:wrong |invalid |incorrect )?(?:password|pass)[:=]? | and | with )(\S+)$"
    ));
    let known = pattern!(&format!(
        r"{START}(?: (?:with|using) (?:the |your |my )?(?:valid |test |provided |given |above |correct )*(?:credentials|account)(?: above)?)?$"
    ));
    let intent = match parts(both, text) {
        Some([user, password]) if !pattern!("^(?:password|credentials)$").is_match(password) => {
            Intent::SignIn { user: Some(quotes.literal(user)), password: Some(quotes.literal(password)) }
        }
        _ if let Some([user]) =
            parts(pattern!(&format!(r"{START} as (?:the )?(?:user )?([^ ]+?)(?: user)?$")), text) =>
        {
            Intent::SignIn { user: Some(quotes.literal(user)), password: None }
        }
        _ if known.is_match(text) => Intent::SignIn { user: None, password: None },
        _ => return None,
    };
    Some(vec![intent])
}

fn of_the_browser(_: &Quotes, text: &str) -> Option<Intent> {
    let history = pattern!(
        r"^(?:(?:go|navigate|move|step) (back|forward)(?: (?:to the (?:previous|last|next) page|one page|a page|in (?:the )?(?:browser )?history))?|(?:click|press|hit|use)(?: on)? (?:the )?browser(?:'s)? (back|forward)(?: button)?|return to the previous page)$"
    );
    if let Some(ways) = parts::<2>(history, text) {
        return step(if ways.concat().eq_ignore_ascii_case("forward") { Action::Forward } else { Action::Back }, None);
    }
    let size = pattern!(
        r"^(?:resize|set|change) (?:the )?(?:browser )?(?:window|viewport|browser|screen)(?: size)? to (\d+) ?(?:x|×|by) ?(\d+)(?: ?px| pixels)?$"
    );
    if let Some([width, height]) = parts(size, text) {
        return step(Action::Resize, Some(&format!("{width}x{height}")));
    }
    let edge = pattern!(
        r"^scroll(?: (?:all the way |back )?(up|down))?(?: (?:to )?(?:the )?(?:very )?(top|bottom|end|footer))?(?: (?:of )?the page)?$"
    );
    if let Some(ways) = parts::<2>(edge, text) {
        return step(
            Action::ScrollTo,
            Some(if pattern!("up|top").is_match(&ways.concat()) { "top" } else { "bottom" }),
        );
    }
    let plain = [
        (
            Action::Reload,
            pattern!(r"^(?:reload|refresh)(?: (?:the |this )?(?:current )?(?:page|browser|tab|window))?$"),
        ),
        (
            Action::Screenshot,
            pattern!(
                r"^(?:(?:take|capture|grab|save|make|get) (?:an? |another |one more |the )?(?:[a-z-]+ ){0,2}(?:screen ?shot|snapshot|screen capture)|screenshot)(?: (?:of|for|named|called|as|showing|here|now|the)\b[^,;]*)?$"
            ),
        ),
        (
            Action::SwitchTab,
            pattern!(
                r"^(?:switch|go|move|change)(?: over)? to the (?:(?:new|newly opened|other|opened) (?:browser )?(?:tab|window)|pop-?up window)$"
            ),
        ),
        (
            Action::CloseTab,
            pattern!(
                r"^(?:close (?:the|this) (?:new |current )?(?:browser )?(?:tab|window)|(?:switch|go|return)(?: back)? to the (?:original|previous|main) (?:tab|window))$"
            ),
        ),
    ];
    if pattern!(r"^(?:log|sign)[ -]?(?:out|off)(?: (?:of|from) (?:the |your |my )?[a-z]+)?$").is_match(text) {
        return Some(Intent::SignOut);
    }
    step(plain.iter().find(|(_, pattern)| pattern.is_match(text) && !text.contains(" and "))?.0, None)
}

fn of_a_dialog(quotes: &Quotes, text: &str) -> Option<Intent> {
    const DIALOG: &str = r"(?:the |any )?(?:browser(?:'s)? |javascript |native |confirm |confirmation |alert )*(?:dialog(?: box)?|alert|confirmation|prompt|pop-?up|modal)(?: that (?:appears|opens))?";

    let cookies =
        pattern!(r"^(accept|allow|reject|decline) (?:all |the )?(?:cookies|cookie (?:banner|consent|notice|dialog))$");
    if let Some([verb]) = parts(cookies, text) {
        let names: &[&str] = match pattern!("^a").is_match(verb) {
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
    if let Some([answer]) = parts(pattern!(&format!(r"^(?:answer|reply to) {DIALOG} with (.+)$")), text)
        .or(parts(pattern!(r"^(?:type|enter) (.+) in(?:to)? the prompt$"), text))
    {
        return Some(Intent::Answer { accept: true, text: Some(quotes.literal(answer)) });
    }
    let spoken = quotes.unmask_if(text, |inner| pattern!("^(?:ok|cancel)$").is_match(inner));
    let answer = pattern!(&format!(
        r"^(?:(accept|confirm|approve|acknowledge|dismiss|cancel|close|decline)|(?:click|press|choose) (?:on )?(?:the )?(ok|cancel)(?: button)? (?:in|on)) {DIALOG}$"
    ));
    let verb = parts::<2>(answer, &spoken)?.concat();
    Some(Intent::Answer { accept: pattern!("^(?:a|confirm|ok)").is_match(&verb), text: None })
}

pub fn waiting(_: &Quotes, text: &str) -> Option<Intent> {
    let timed = pattern!(
        r"^(?:wait|pause|sleep)(?: for)?(?: about)? (\d+(?:\.\d+)?|an?|one|two|three|four|five|ten) ?(ms|milliseconds?|s|secs?|seconds?|minutes?)$"
    );
    if let Some([amount, unit]) = parts(timed, text) {
        let amount = amount.parse().ok().or(super::claims::number(amount).map(|number| number as f64))?;
        let millis = if pattern!("^(?:ms|mil)").is_match(unit) {
            1.0
        } else if pattern!("^min").is_match(unit) {
            60e3
        } else {
            1e3
        };
        return step(Action::Wait, Some(&((amount * millis) as u32).to_string()));
    }
    let untimed = pattern!(
        r"^(?:wait|pause)(?: (?:for )?(?:a (?:few|couple of) seconds|a (?:moment|bit|while)|briefly)| (?:for|until) (?:the |it |everything )?(?:page|site|app|network|navigation|redirect|upload|request|loading)? ?(?:to |is |has )?(?:be )?(?:fully |completely )?(?:(?:re)?load(?:s|ed)?|finish(?:es|ed)?(?: loading)?|settles?|idle|ready|completes?|updates?)(?: completely| fully)?)?$"
    );
    untimed.is_match(text).then_some(Intent::Settle)
}

fn key(quotes: &Quotes, text: &str) -> Option<Intent> {
    let pressing = pattern!(
        r"^(?:press|hit|tap|push|strike|use|submit (?:with|by pressing)) (?:the )?(.+?)( key)?(?: on (?:the|your) keyboard)?(?: (?:in|on|inside) (.+?))?(?: to [a-z ]+)?$"
    );
    let [name, is_key, field] = parts(pressing, text)?;
    let name = quotes.literal(name).replace(" + ", "+");
    let arrow = parts(pattern!(r"^(?:arrow ?(up|down|left|right)|(up|down|left|right) arrow)$"), &name);
    let name = match (&*name.to_lowercase(), arrow) {
        (_, Some::<[&str; 2]>(way)) => format!("Arrow{}", way.concat()),
        ("return", _) => "Enter".into(),
        ("esc", _) => "Escape".into(),
        ("spacebar" | "space bar", _) => "Space".into(),
        ("page down" | "page up", _) => name.replace(' ', ""),
        _ => name,
    };
    // "Press Delete" and "press Home" are more likely about a button.
    let is_only_a_key =
        pattern!(r"^(?:enter|escape|tab|space|backspace|arrow.+|page.+|f\d+|(?:ctrl|control|alt|shift|cmd|meta)\+.+)$")
            .is_match(&name);
    Chord::parse(&name).filter(|_| is_only_a_key || !is_key.is_empty())?;
    match field {
        "" => step(Action::PressKey, Some(&name)),
        field => Some(Intent::On(Action::PressKey, Thing::read(quotes, field)?, Some(name))),
    }
}

/// The address in a phrase such as "the login page at /login".
pub fn address(quotes: &Quotes, phrase: &str) -> Option<String> {
    let around = pattern!(
        r"^(?:(?:[a-z' -]+ )?(?:page|url|address|site|website|app|application|path|route)(?: at|:)? \(?)?(?:the )?(\S+?)\)?(?: (?:page|url|path|route))?$"
    );
    let written = quotes.literal(parts::<1>(around, phrase)?[0]);
    let written =
        parts(pattern!(r"^<(.+)>$|^\[.*\]\((.+)\)$"), &written).map_or(written.clone(), |found: [_; 2]| found.concat());
    let host = pattern!(
        r"^(?:localhost|www\.[^/ ]+|[a-z0-9.-]+(?::\d+|\.(?:com|org|net|io|dev|app|co|ai|edu|gov|test|uk|de)))(?::\d+)?(?:[/?#]\S*)?$"
    );
    match pattern!(r"^(?:https?://|/|#/|\./|\$\{)").is_match(&written) {
        true => Some(written),
        false => crate::site::parse_address(&written).ok().filter(|_| host.is_match(&written)).map(Into::into),
    }
}

pub fn is_home(phrase: &str) -> bool {
    pattern!(r"^(?:the |our |my )?(?:(?:site|app|application|website)(?:'s)? )?(?:(?:\S+ ){1,3}(?:home|front|landing) ?page|(?:home|front|start|landing|main|index|root) ?page|(?:web ?)?(?:site|app|application)|(?:base|target|root) url|url|page)(?: (?:of the (?:site|app|application|website)|under test))?$")
        .is_match(phrase)
}

pub fn go_to(quotes: &Quotes, place: &str) -> Option<Intent> {
    let addresses: Vec<_> = place
        .split(' ')
        .filter_map(|word| address(quotes, word.trim_matches(['(', ')'])))
        .filter(|address| address != "/")
        .collect();
    match address(quotes, place) {
        Some(address) => step(Action::Navigate, Some(&address)),
        None if is_home(place) => Some(Intent::Home),
        None if !addresses.is_empty() => {
            // "The admin at /admin/".
            let is_one_place = addresses.len() == 1 && !pattern!(r"[,;]| (?:and|then|with|as|if) ").is_match(place);
            step(Action::Navigate, Some(addresses.first().filter(|_| is_one_place)?))
        }
        None => Thing::read(quotes, place).map(Intent::GoTo),
    }
}

fn moving(quotes: &Quotes, text: &str) -> Option<Intent> {
    let going = pattern!(
        r"^(?:(?:go|navigate|browse|head|return|switch|proceed|jump|come)(?: (?:over|back|on|directly|straight))? to|open(?: up)?|visit|load|launch|access|view|(?:start|begin) (?:at|on|from)|point the browser (?:at|to)):? (.+)$"
    );
    if pattern!("^(?:go|return|navigate)(?: back)? home$").is_match(text) {
        return Some(Intent::Home);
    }
    go_to(quotes, parts::<1>(going, text)?[0])
}

fn pointing(quotes: &Quotes, text: &str) -> Option<Intent> {
    let thing = |phrase| Thing::read(quotes, phrase);
    if let Some([from, to]) =
        parts(pattern!(r"^drag(?: and drop)? (.+?) (?:and drop it )?(?:on ?to|in ?to|to|over|on) (.+)$"), text)
    {
        return Some(Intent::Drag(thing(from)?, thing(to)?));
    }
    if pattern!(r"^download (?:all|every|each)(?: of)?(?: the)?(?: listed| available)? (?:documents?|files?|attachments?)(?: on the page| in the list)?$").is_match(text) {
        return Some(Intent::DownloadAll);
    }
    let locating = pattern!(
        r"^(?:locate|find|scroll(?: down| up)? (?:to|until you see)|scroll) (.+?)(?: into view)?(?:[,;]? \(?(?:you )?(?:may|might) (?:need|have) to (?:expand|open|scroll)\b.*)?$"
    );
    if let Some([phrase]) = parts(locating, text) {
        return Some(Intent::Locate(thing(phrase)?));
    }
    if let Some([phrase]) = parts(pattern!(r"^use (.+)$"), text) {
        return Some(Intent::On(
            Action::Click,
            thing(phrase).filter(|it| it.may_be(&[Kind::Link, Kind::Button]))?,
            None,
        ));
    }
    let verbs = [
        (Action::DoubleClick, pattern!(r"^double[ -]?(?:click|tap)(?: on)? (.+)$")),
        (Action::RightClick, pattern!(r"^right[ -]?click(?: on)? (.+)$")),
        (
            Action::Hover,
            pattern!(
                r"^(?:hover(?: the (?:mouse|cursor))?(?: over| on)?|mouse ?over|(?:move|put) the (?:mouse|cursor|pointer) (?:over|to|on(?:to)?)|point at) (.+)$"
            ),
        ),
        (Action::Download, pattern!(r"^download (.+)$")),
        (
            Action::Click,
            pattern!(
                r"^(?:(?:left[ -])?click|tap|press|hit|push|follow|activate|expand|collapse|toggle|focus)(?: (?:on|onto|into|inside|in|through to))?:? (.+)$"
            ),
        ),
    ];
    verbs.iter().find_map(|(action, pattern)| {
        let [phrase] = parts(pattern, text)?;
        Some(Intent::On(*action, thing(phrase).or_else(|| thing(only_name(phrase)?))?, None))
    })
}

/// The one quoted name of a phrase, if the other words neither pick among elements nor ask for more.
fn only_name(phrase: &str) -> Option<&str> {
    let [before, name, after] = parts(pattern!(r"^((?-i:[a-z' ,/-]*))(\p{Co})((?-i:[a-z' ,/()-]*))$"), phrase)?;
    let picks = pattern!(
        r"\b(?:first|second|third|last|other|each|every|all|any|not|no|and|or|but|then|if|unless|until|while|twice|times|next|near|beside|for|above|below|before|after|with|without|row|dialog|modal|pop-?up)\b"
    );
    let is_of_another = pattern!(r"\b(?:in|on|of|under|from|to|at|inside|within)\b").is_match(before);
    (!picks.is_match(before) && !picks.is_match(after) && !is_of_another).then_some(name)
}
