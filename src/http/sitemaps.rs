//! The addresses that a site's sitemaps list.

use std::collections::{HashSet, VecDeque};
use std::io::Read;

use quick_xml::events::Event;
use url::Url;

use super::client::LARGEST_BODY;
use super::{Client, FetchError};
use crate::compute::compute;
use crate::scope::Scope;

const MOST_SITEMAPS: usize = 100;
const MOST_ADDRESSES: usize = 100_000;
/// The protocol's limit.
const LONGEST_ADDRESS: usize = 2048;
const DEEPEST: usize = 100;

/// What the sitemaps said, and what went wrong in reading them.
#[derive(Default)]
pub struct Listing {
    pub urls: Vec<Url>,
    pub problems: Vec<String>,
}

/// Reads `roots` and the sitemaps that they list in turn.
pub async fn read(roots: Vec<Url>, client: &Client, scope: &Scope) -> Listing {
    let mut listing = Listing::default();
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from(roots);
    while let Some(url) = queue.pop_front() {
        if !seen.insert(url.clone()) {
            continue;
        }
        if seen.len() > MOST_SITEMAPS || listing.urls.len() > MOST_ADDRESSES {
            break;
        }
        match fetch(&url, client, scope).await {
            Ok(sitemap) => {
                queue.extend(sitemap.sitemaps.into_iter().take(MOST_SITEMAPS + 1));
                listing.urls.extend(sitemap.pages.into_iter().filter(|page| scope.contains(page)));
            }
            Err(problem) => listing.problems.push(format!("The sitemap {url} was not read: {problem}.")),
        }
    }
    if seen.len() > MOST_SITEMAPS || listing.urls.len() > MOST_ADDRESSES {
        listing.urls.truncate(MOST_ADDRESSES);
        listing
            .problems
            .push(format!("Sitemaps were read only as far as {MOST_SITEMAPS} files or {MOST_ADDRESSES} pages."));
    }
    listing
}

#[derive(Default)]
struct Sitemap {
    pages: Vec<Url>,
    sitemaps: Vec<Url>,
}

type Problem = Box<dyn std::error::Error + Send + Sync>;

async fn fetch(url: &Url, client: &Client, scope: &Scope) -> Result<Sitemap, Problem> {
    if !scope.contains(url) {
        return Err("it is on another site (--allowed-domains)".into());
    }
    let response = client.get(url, scope).await?;
    if response.status() != 200 {
        return Err(format!("it answered {}", response.status()).into());
    }
    let (base, body) = (response.url.clone(), response.bytes().await?);
    compute(move || parse(&String::from_utf8_lossy(&unpack(body)?), &base)).await
}

fn unpack(body: Vec<u8>) -> Result<Vec<u8>, Problem> {
    if !body.starts_with(&[0x1f, 0x8b]) {
        return Ok(body);
    }
    let mut unpacked = Vec::new();
    flate2::read::MultiGzDecoder::new(&body[..]).take(LARGEST_BODY as u64 + 1).read_to_end(&mut unpacked)?;
    if unpacked.len() > LARGEST_BODY { Err(FetchError::TooLarge.into()) } else { Ok(unpacked) }
}

/// Stops at the first address past the limit.
fn parse(text: &str, base: &Url) -> Result<Sitemap, Problem> {
    let mut sitemap = Sitemap::default();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    if !text.starts_with('<') {
        let lines = text.lines().map(str::trim).filter(|line| line.len() <= LONGEST_ADDRESS);
        let addresses = lines.filter_map(|line| line.parse().ok()).filter(crate::scope::is_web);
        sitemap.pages = addresses.take(MOST_ADDRESSES + 1).collect();
        return if sitemap.pages.is_empty() { Err("it is not a sitemap".into()) } else { Ok(sitemap) };
    }
    let mut reader = quick_xml::Reader::from_str(text);
    let mut path: Vec<Vec<u8>> = Vec::new();
    while sitemap.pages.len() + sitemap.sitemaps.len() <= MOST_ADDRESSES {
        match reader.read_event()? {
            Event::Start(_) if path.len() == DEEPEST => return Err(format!("it is nested over {DEEPEST} deep").into()),
            // Depth tells a page's <loc> from that of an image on it.
            Event::Start(tag) if tag.local_name().as_ref() == b"loc" && path.len() == 2 => {
                let rest = text.get(reader.buffer_position() as usize..).unwrap_or_default();
                let raw = rest.split("</").next().unwrap_or_default().trim();
                path.push(vec![]);
                let address = match raw.strip_prefix("<![CDATA[") {
                    Some(data) => data.trim_end_matches("]]>").into(),
                    None => quick_xml::escape::unescape(raw).unwrap_or(raw.into()),
                };
                let list = if path[1] == b"sitemap" { &mut sitemap.sitemaps } else { &mut sitemap.pages };
                list.extend(base.join(&address).ok().filter(|_| address.len() <= LONGEST_ADDRESS));
            }
            Event::Start(tag)
                if path.is_empty() && !matches!(tag.local_name().as_ref(), b"urlset" | b"sitemapindex") =>
            {
                return Err("it is not a sitemap".into());
            }
            Event::Start(tag) => path.push(tag.local_name().as_ref().to_vec()),
            Event::End(_) => drop(path.pop()),
            Event::Eof => break,
            _ => {}
        }
    }
    Ok(sitemap)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Sitemap, Problem> {
        parse(text, &"http://a.test/".parse().unwrap())
    }

    #[test]
    fn every_part_of_a_packed_file_is_read_up_to_the_limit() {
        let pack = |text: &[u8]| {
            let mut packed = vec![];
            flate2::read::GzEncoder::new(text, flate2::Compression::fast()).read_to_end(&mut packed).unwrap();
            packed
        };
        assert_eq!(unpack([pack(b"one "), pack(b"two")].concat()).unwrap(), b"one two");
        assert!(unpack(pack(&[b' '; 1 << 20]).repeat(2000)).unwrap_err().to_string().contains("50 MB"));
    }

    #[test]
    fn reading_stops_at_the_limits() {
        let many = format!("<urlset>{}", "<url><loc>/a</loc></url>".repeat(2 * MOST_ADDRESSES));
        assert_eq!(read(&many).unwrap().pages.len(), MOST_ADDRESSES + 1);
        for start in ["<urlset>", "<urlset><url><loc>"] {
            assert!(read(&format!("{start}{}", "<a>".repeat(1000))).err().unwrap().to_string().contains("nested"));
        }
        assert!(read("Error: try again later").is_err());
    }

    #[test]
    fn any_text_is_read_or_refused() {
        let xml = "\u{feff}<?xml version='1.0'?><urlset xmlns:i='x'><url><loc> /é?a=1&amp;b </loc><i:image><i:loc>/p.png\
            </i:loc></i:image></url><!-- c --><sitemap><loc><![CDATA[/s.xml]]></loc></sitemap></urlset>";
        let whole = read(xml).unwrap();
        let paths = [whole.pages, whole.sitemaps].map(|urls| urls.iter().map(Url::to_string).collect::<Vec<_>>());
        assert_eq!(paths, [["http://a.test/%C3%A9?a=1&b"], ["http://a.test/s.xml"]]);
        crate::mutation::of(&[xml, "http://a.test/a\r\nhttp://a.test/b"], 5000).for_each(|text| drop(read(&text)));
    }
}
