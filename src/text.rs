//! Small things done to text all over the crate.

use std::sync::LazyLock;

use regex::Regex;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// A case-insensitive regular expression that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::RegexBuilder::new($source).case_insensitive(true).build().expect("a valid built-in pattern")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Joins words with single spaces.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        squeezed.extend([if squeezed.is_empty() { "" } else { " " }, word]);
    }
    squeezed
}

/// Cuts text to at most `most` characters, and shows that it did.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// The lower-case words of a name such as `delete-item`, `item_delete` or `deleteItem`.
pub fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+").expect("a valid pattern"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

/// A short name for any text, the same in every run and release.
pub fn digest(text: &str) -> String {
    hex(&Sha256::digest(text)[..5])
}

/// "1 page", "2 pages".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Undoes percent-encoding.
pub fn decode_percent(text: &str) -> std::borrow::Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

/// Spells `é` as one character, as sites do, where macOS may have made it an `e` and an accent.
pub fn composed(text: &str) -> std::borrow::Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Lower case, with hyphens.
pub fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("-").to_lowercase().chars().take(60).collect()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
