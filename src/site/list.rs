//! The file of `--urls`: one address a line, or the site map of an earlier crawl.

use std::path::Path;

use url::{Position, Url};

use super::parse_address;
use crate::model::{Shard, SiteMap};
use crate::settings::BasicAuth;
use crate::text::{composed, pattern};
use crate::{Error, Result, files};

pub struct List {
    name: String,
    /// Each with the number of its line. Never empty.
    entries: Vec<(usize, String)>,
    /// Where the crawl that made it began.
    crawled_from: Option<Url>,
}

impl List {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path.display().to_string(), &composed(&files::read_text(path)?))
    }

    fn parse(name: String, text: &str) -> Result<Self> {
        let (entries, crawled_from): (Vec<_>, _) = if text.trim_start().starts_with('{') {
            let map: SiteMap = serde_json::from_str(text).map_err(|error| {
                Error::new(format!("{name} is not a site map: {error}"), "Give the sitemap.json of `tester discover`.")
            })?;
            ((1..).zip(places(&map)).collect(), Some(map.base_url))
        } else {
            (entries(text).map(|(number, line)| (number, line.into())).collect(), None)
        };
        if entries.is_empty() {
            return Err(Error::new(format!("{name} lists no addresses"), "Write one address a line."));
        }
        Ok(Self { name, entries, crawled_from })
    }

    /// The site, for when the user names none.
    pub fn start(&self) -> Result<Url> {
        let (number, line) = &self.entries[0];
        self.crawled_from.clone().map_or_else(|| parse_address(line), Ok).map_err(|error| {
            let fix = "Write whole addresses, or give the site too: tester run URL --urls FILE.";
            Error::new(format!("{} line {number}: {}", self.name, error.cause), fix)
        })
    }

    pub fn resolve(&self, start: &Url) -> Result<Vec<Url>> {
        let parse = |(number, line): &(usize, String)| {
            let url = if line.starts_with('/') { start.join(line).ok() } else { parse_address(line).ok() };
            let mut url = url
                .filter(|_| !line.contains('\t') && !pattern!(r"[\s,;]https?://").is_match(line))
                .ok_or_else(|| {
                    let fix = "Write one address a line: whole, or a path that begins with /.";
                    Error::new(format!("{} line {number} is not one address", self.name), fix)
                })?;
            BasicAuth::take_from(&mut url);
            Ok(url)
        };
        self.entries.iter().map(parse).collect()
    }
}

/// The site's own pages are paths, so that the map holds wherever the site is served.
fn places(map: &SiteMap) -> impl Iterator<Item = String> {
    map.pages.iter().map(|page| page.requested_url.as_ref().unwrap_or(&page.url)).map(|url| {
        let is_own = url.origin() == map.base_url.origin() && !url.path().starts_with("//");
        if is_own { &url[Position::BeforePath..] } else { url.as_str() }.to_owned()
    })
}

/// The numbered entries of a list, without comments and the quotes or commas that a spreadsheet adds.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let invisible = |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';' | '\u{200b}' | '\u{feff}' | '\u{1a}');
    let bare =
        lines.map(move |(line, number)| (number, line.split(" #").next().unwrap_or(line).trim_matches(invisible)));
    bare.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// The addresses are dealt out in turn.
pub fn share_of(urls: Vec<Url>, shard: Option<Shard>) -> Result<Vec<Url>> {
    let Some(shard) = shard else { return Ok(urls) };
    if urls.len() < shard.index.into() {
        return Err(Error::new(format!("--urls lists too few addresses for a shard {shard}"), "Use fewer shards."));
    }
    Ok(urls.into_iter().zip(0..).filter(|(_, line)| shard.takes(*line)).map(|(url, _)| url).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_list_gives_web_addresses_without_passwords_or_names_its_fault() {
        let start = "http://a.test/".parse().unwrap();
        let sample = "# pages\r\n\"https://ann:pw@a.test:8443/x?y=1,2\",\n/café #why\nlocalhost:3000\n[::1]/a\n";
        for text in crate::mutation::of(&[sample], 2000) {
            let list = List::parse("list".into(), &text);
            match list.inspect(|list| drop(list.start())).and_then(|list| list.resolve(&start)) {
                Ok(urls) => assert!(urls.iter().all(|url| crate::scope::is_web(url) && url.password().is_none())),
                Err(error) => assert!(error.cause.starts_with("list "), "{error}"),
            }
        }
    }
}
