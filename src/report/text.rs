//! Making the site's text fit to show.

pub use crate::scope::identity::place as address;
use crate::text::{shorten, squeeze};

/// Without the characters that command a terminal, reorder their neighbours or are illegal in XML.
pub fn printable(text: &str) -> String {
    text.chars()
        .filter_map(|character| match character {
            '\n' | '\t' => Some(character),
            '\r' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
            _ => Some(character),
        })
        .collect()
}

/// [`printable`], on one line of at most `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    shorten(&printable(&squeeze(text)), limit)
}

/// "850 ms", "12.3 s", "4 min 5 s".
pub fn duration(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        1000..60_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min {} s", milliseconds / 60_000, milliseconds / 1000 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_keeps_lines_and_every_script() {
        assert_eq!(printable("a\r\n\tשלום\u{200f} 日本\u{1b}[2J\u{9b}\u{ffff}"), "a\n\tשלום 日本�[2J��");
    }

    #[test]
    fn one_line_cuts_between_characters() {
        assert_eq!(one_line(" é\né\u{2028}é ", 5), "é é é");
        assert_eq!(one_line("éééééé", 5), "éééé…");
    }

    #[test]
    fn another_port_is_another_site() {
        let url = |text| url::Url::parse(text).unwrap();
        let site = url("http://shop.test/");
        assert_eq!(address(&url("http://shop.test/a?b#/c"), &site), "/a?b#/c");
        assert_eq!(address(&url("http://shop.test:81/a"), &site), "http://shop.test:81/a");
    }
}
