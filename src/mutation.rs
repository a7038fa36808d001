//! Damaged copies of sample texts, for the tests of parsers. `MUTATIONS=40` makes forty times as many.

/// What parsers trip over: syntax, letters that change length with their case, and numbers at the edges of their types.
const PIECES: &str = "\" ' \\ / < > </ { } [ ] ( ) , : ; = # ? & % %25 %ff @ * $ . .. - \n \r \t \0 \u{a0} \u{feff} \u{2028} \
    é e\u{301} İ ſ \u{212a} 日本 😀 … ٣ 0 -1 1.5 1e999 65536 4294967296 18446744073709551616 null true [] {} \\ud800 :// ]]> <!--";

/// About `count` of them, the same in every run. The one at hand is printed if the test fails.
pub fn of<'a>(samples: &'a [&str], count: usize) -> impl Iterator<Item = String> + 'a {
    let times: usize = std::env::var("MUTATIONS").map_or(1, |times| times.parse().expect("a whole number"));
    let pieces: Vec<_> = PIECES.split(' ').chain([" "]).collect();
    let (mut random, mut latest) = (fastrand::Rng::with_seed(count as u64), Latest(String::new()));
    (0..count * times).map(move |_| {
        let mut text = samples[random.usize(..samples.len())].to_owned();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let span = start..text.floor_char_boundary(start + random.usize(..12));
            let piece = pieces[random.usize(..pieces.len())];
            match random.u8(..20) {
                0 => text.truncate(start),
                1 => text.insert_str(start, &text[span].repeat(random.usize(2..700))),
                2..6 => text.replace_range(span, ""),
                6..9 => {
                    let (copy, place) = (text[span].to_owned(), text.floor_char_boundary(random.usize(..=text.len())));
                    text.insert_str(place, &copy);
                }
                9..12 => text.replace_range(span, piece),
                _ => text.insert_str(start, piece),
            }
        }
        latest.note(text)
    })
}

struct Latest(String);

impl Latest {
    fn note(&mut self, text: String) -> String {
        self.0.clone_from(&text);
        text
    }
}

impl Drop for Latest {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The input was {:?}", self.0);
        }
    }
}
