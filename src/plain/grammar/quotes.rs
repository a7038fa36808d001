//! Sets quoted text aside, so that no word inside it is taken for one of the grammar's.

/// The first of the private-use characters that stand for quoted texts. Patterns find them with `\p{Co}`.
const FIRST_TOKEN: u32 = 0xF0000;
const MOST_TOKENS: usize = 0xFFF0;
const PAIRS: [(&str, &str); 9] =
    [("\"", "\""), ("“", "”"), ("”", "”"), ("„", "“"), ("«", "»"), ("`", "`"), ("**", "**"), ("'", "'"), ("‘", "’")];

/// The quoted texts of a sentence, each with its marks and without.
#[derive(Default)]
pub struct Quotes(Vec<(String, String)>);

impl Quotes {
    /// Also gives the sentence with one character for each quoted text, and single spaces.
    pub fn mask(sentence: &str) -> (Self, String) {
        let (mut quotes, mut masked, mut rest) = (Self::default(), String::new(), sentence);
        while let Some(next) = rest.chars().next() {
            let may_open = !masked.ends_with(|c: char| c.is_alphanumeric() || c == '=') && quotes.0.len() < MOST_TOKENS;
            let length = match PAIRS.iter().filter(|_| may_open).find_map(|pair| quoted(rest, *pair)) {
                Some((whole, inner)) => {
                    masked.extend(char::from_u32(FIRST_TOKEN + quotes.0.len() as u32));
                    // Bold around quotes is one quotation.
                    let nested = PAIRS.iter().filter_map(|pair| quoted(inner, *pair)).find(|nested| nested.0 == inner);
                    quotes
                        .0
                        .push((whole.into(), nested.filter(|_| next == '*').map_or(inner, |nested| nested.1).into()));
                    whole.len()
                }
                None => {
                    masked.extend(Some(if next == '’' { '\'' } else { next }).filter(|c| (*c as u32) < FIRST_TOKEN));
                    next.len_utf8()
                }
            };
            rest = &rest[length..];
        }
        (quotes, crate::text::squeeze(&masked))
    }

    fn of(&self, token: char) -> Option<&(String, String)> {
        self.0.get((token as u32).checked_sub(FIRST_TOKEN)? as usize)
    }

    /// What is inside the marks, if the part is one quoted text and nothing else.
    pub fn inside(&self, part: &str) -> Option<&str> {
        let mut characters = part.trim().chars();
        characters.next().filter(|_| characters.next().is_none()).and_then(|token| Some(&*self.of(token)?.1))
    }

    /// Each quoted text, without its marks.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, inner)| &**inner)
    }

    /// Whether a part has any quoted text.
    pub fn occur_in(&self, part: &str) -> bool {
        part.chars().any(|c| self.of(c).is_some())
    }

    /// A part as it was written.
    pub fn unmask(&self, part: &str) -> String {
        part.chars().map(|c| self.of(c).map_or(c.to_string(), |(whole, _)| whole.clone())).collect()
    }
}

/// The quotation that a text begins with, with its marks and without. An apostrophe inside a word does not end it.
fn quoted<'a>(text: &'a str, (open, close): (&str, &str)) -> Option<(&'a str, &'a str)> {
    let rest = text.strip_prefix(open)?;
    let ends = |at: &usize| !rest[at + close.len()..].starts_with(char::is_alphanumeric);
    let end = rest.match_indices(close).map(|(at, _)| at).find(ends)?;
    Some((&text[..open.len() + end + close.len()], &rest[..end]))
}
