//! A sentence as words, of which a quoted text is one.

use super::Quotes;

/// A word, a mark of punctuation or a quoted text.
#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    written: String,
    /// What a template must have for it: in lower case, and after a `"` if it is quoted. Brackets are `⟨` and `⟩`.
    pub key: String,
    /// What is inside its quotation marks.
    pub quoted: Option<String>,
    /// Whether it has a capital that its place does not explain, as a name has.
    pub is_capital: bool,
    has_space_before: bool,
}

impl Word {
    fn new(written: &str, has_space_before: bool, is_first: bool) -> Self {
        let key = match written {
            "(" => "⟨".into(),
            ")" => "⟩".into(),
            _ => written.to_lowercase(),
        };
        let is_stressed = matches!(written, "I" | "NOT" | "NO" | "AND");
        let is_capital = written.starts_with(char::is_uppercase) && !is_first && !is_stressed;
        Self { written: written.into(), key, quoted: None, is_capital, has_space_before }
    }

    /// Whether it has only letters, and no capital of its own.
    pub fn is_lower(&self) -> bool {
        !self.is_capital
            && self.key.starts_with(char::is_alphabetic)
            && self.key.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '\'' | '/'))
    }

    /// Its singular, if it may be a plural.
    pub fn singular(&self) -> Option<Self> {
        let stem = self.key.strip_suffix('s').filter(|stem| self.quoted.is_none() && !stem.ends_with(['s', 'u']))?;
        let stem = match stem.strip_suffix("ie") {
            Some(start) => format!("{start}y"),
            None => stem.strip_suffix('e').filter(|start| start.ends_with(['x', 'h'])).unwrap_or(stem).into(),
        };
        (stem.len() > 1).then(|| Self::new(&stem, true, false))
    }
}

/// The words of a sentence, without its full stop.
pub fn words(sentence: &str) -> Vec<Word> {
    let (quotes, masked) = Quotes::mask(sentence);
    let mut all = vec![];
    for chunk in masked.trim_end_matches(['.', ',', ';', ':', ' ']).split(' ') {
        for (at, piece) in pieces(chunk, &quotes).into_iter().filter(|piece| !piece.is_empty()).enumerate() {
            let mut word = Word::new(&quotes.unmask(piece), at == 0, all.is_empty());
            if let Some(inner) = quotes.inside(piece) {
                (word.key, word.quoted) = (format!("\"{}", inner.to_lowercase()), Some(inner.into()));
            }
            all.push(word);
        }
    }
    all
}

/// What stands between two spaces, apart from its punctuation. `len()` and `(555)555` stay whole.
fn pieces<'a>(chunk: &'a str, quotes: &Quotes) -> Vec<&'a str> {
    if let Some((at, mark)) = chunk.char_indices().find(|(_, mark)| quotes.occur_in(&mark.to_string())) {
        let (quote, rest) = chunk[at..].split_at(mark.len_utf8());
        return [pieces(&chunk[..at], quotes), vec![quote], pieces(rest, quotes)].concat();
    }
    let (mut rest, mut endings) = (chunk, vec![]);
    let opens = rest.starts_with('(') && !rest.trim_end_matches([')', ',', ';', ':']).contains(')');
    rest = &rest[usize::from(opens)..];
    while let Some(ending) = [",", ";", ":", ")", "'m", "'re", "'ll", "'ve"].into_iter().find(|ending| {
        rest.ends_with(ending) && (*ending != ")" || rest.matches(')').count() > rest.matches('(').count())
    }) {
        rest = &rest[..rest.len() - ending.len()];
        endings.push(ending);
    }
    [&chunk[..usize::from(opens)], rest].into_iter().chain(endings.into_iter().rev()).collect()
}

/// Some words as they were written.
pub fn written(words: &[Word]) -> String {
    let spaced = |word: &Word| format!("{}{}", if word.has_space_before { " " } else { "" }, word.written);
    words.iter().map(spaced).collect::<String>().trim_start().into()
}

/// The text that some words stand for.
pub fn literal(words: &[Word]) -> String {
    match words {
        [Word { quoted: Some(inner), .. }] => inner.clone(),
        _ => written(words),
    }
}
