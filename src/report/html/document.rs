//! The shell of an HTML report: styles, script and data in one file, under a policy that lets nothing else in.

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::report::text::{one_line, printable};

/// What every report has, ahead of its own.
const SCRIPTS: &str = concat!(
    include_str!("../assets/shared/dom.js"),
    include_str!("../assets/shared/format.js"),
    include_str!("../assets/shared/widgets.js"),
    include_str!("../assets/shared/theme.js"),
);
const STYLES: &str = concat!(include_str!("../assets/shared/base.css"), include_str!("../assets/shared/widgets.css"));

/// The parts of a report. `title`, `description` and `data` may hold the site's text; the others are ours.
pub struct Document<'a> {
    pub title: &'a str,
    pub description: &'a str,
    /// What comes before its `<main>` goes in the top bar.
    pub body: &'static str,
    pub styles: &'static str,
    /// JavaScript modules, end to end. They share one scope, so their top-level names must differ.
    pub scripts: &'static str,
    pub data: Value,
}

impl Document<'_> {
    pub fn render(&self) -> String {
        self.render_with("'none'")
    }

    /// For a page that asks its own server for more.
    pub fn render_online(&self) -> String {
        self.render_with("'self'")
    }

    fn render_with(&self, connections: &str) -> String {
        // A page on file:// cannot import, and once the modules are joined it has no need to.
        let script = joined(SCRIPTS.lines().chain(self.scripts.lines()).filter(|line| !line.starts_with("import ")));
        let styles = joined(STYLES.lines().chain(self.styles.lines()));
        let (menu, main) = self.body.split_at(self.body.find("<main>").unwrap_or(0));
        format!(
            include_str!("../assets/shared/document.html"),
            title = escape(one_line(self.title, 200)),
            description = escape(one_line(self.description, 200)),
            menu = menu,
            main = main,
            connections = connections,
            // Without a `<`, nothing in the data can end its element or start a comment.
            data = printable(&self.data.to_string()).replace('<', "\\u003c"),
            script_hash = hash(&script),
            styles_hash = hash(&styles),
            script = script,
            styles = styles,
        )
    }
}

/// With the line ends that a browser hashes, whichever the checkout has.
fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// How a content security policy names an inline script or style sheet.
pub fn hash(source: &str) -> String {
    BASE64_STANDARD.encode(Sha256::digest(source))
}
