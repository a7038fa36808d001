//! Writes tests for other tools from what passed here. Everything comes from templates: no model is asked.

mod api;
mod case;
mod finding;
mod lines;
mod locators;
mod names;
mod pages;
mod profile;
mod replay;
mod seal;
mod text;

use std::path::{Path, PathBuf};

use minijinja::value::Serde;
use minijinja::{Value, context};

pub use case::Case;
pub use replay::replay;

use crate::settings::Profile;
use crate::{Error, Result, files};
use names::Name;
use pages::PageObjects;
use profile::{Writer, calls};

const AXE: [(&str, &str); 2] = [
    ("axe.min.js", include_str!("../capture/vendor/axe.min.js")),
    ("axe-core.LICENSE", include_str!("../capture/vendor/axe-core.LICENSE")),
];

/// What an export did.
#[derive(Debug, Default)]
pub struct Exported {
    /// The file of each test that is now up to date.
    pub tests: Vec<PathBuf>,
    /// Every file that is new or different.
    pub written: Vec<PathBuf>,
    /// The files that were left as they are, since someone has edited them.
    pub kept: Vec<PathBuf>,
    /// The cases that the profile cannot express.
    pub refused: Vec<Error>,
}

/// Writes a test and its page objects for each case, under `root`. API tests are always TypeScript.
pub fn export(cases: &[Case], profile: Profile, root: &Path) -> Result<Exported> {
    let (for_pages, for_apis) = (Writer::new(profile), Writer::new(Profile::TypescriptPlaywright));
    let mut exporter = Exporter { root, objects: PageObjects::read(&for_pages, root)?, done: Exported::default() };
    let mut names = vec![];
    for case in cases {
        let (name, writer) =
            (Name::of_test(&case.title).unlike(names.iter()), if case.is_api() { &for_apis } else { &for_pages });
        match Draft::of(case, &name, writer, &exporter.objects) {
            Ok(draft) => exporter.write(draft, writer)?,
            Err(refusal) => exporter.done.refused.push(refusal),
        }
        names.push(name);
    }
    let mut seen = std::collections::HashSet::new();
    exporter.done.written.retain(|path| seen.insert(path.clone()));
    Ok(exporter.done)
}

/// The files of one test, by path.
struct Draft<'a> {
    /// The test first.
    own: Vec<(String, String)>,
    /// What it imports, and other tests may too.
    shared: Vec<(String, String)>,
    /// The project's, with what it adds, if it uses any.
    objects: Option<PageObjects<'a>>,
    needs_axe: bool,
}

impl<'a> Draft<'a> {
    fn of(case: &Case, name: &Name, writer: &'a Writer, objects: &PageObjects<'a>) -> Result<Self> {
        let literal = |text: &str| writer.language.literal(text);
        let about = context! {
            name => name.clone(),
            title => literal(&case.title),
            site => literal(&case.site.origin().ascii_serialization()),
            tags => case.tags.iter().map(|tag| literal(&format!("@{}", tag.replace(char::is_whitespace, "-")))).collect::<Vec<_>>(),
        };
        let fill = |(path, template), slots: &Value| {
            let slots = context! { ..about.clone(), ..slots.clone() };
            Ok((writer.fill(path, slots.clone())?, writer.fill(template, slots)?))
        };
        if case.is_api() {
            let slots = Value::from(Serde(api::Calls::of(case, writer)?));
            let own = [api::SPEC, api::CLIENT].into_iter().map(|part| fill(part, &slots)).collect::<Result<_>>()?;
            let shared = vec![(api::SUPPORT.0.into(), api::SUPPORT.1.into())];
            return Ok(Self { own, shared, objects: None, needs_axe: false });
        }
        let lines::Body { objects, pages, lines, needs_axe, .. } = lines::Body::of(case, writer, objects.clone())?;
        let (shared, objects) = (objects.files_of(&pages)?, Some(objects).filter(|_| !pages.is_empty()));
        let scripted = lines.iter().any(|line| calls(line, "checks"));
        let slots = context! { pages => Serde(&pages), lines, scripted, axe => needs_axe };
        Ok(Self { own: vec![fill(writer.layout.spec, &slots)?], shared, objects, needs_axe })
    }
}

struct Exporter<'a> {
    root: &'a Path,
    objects: PageObjects<'a>,
    done: Exported,
}

impl<'a> Exporter<'a> {
    fn write(&mut self, draft: Draft<'a>, writer: &Writer) -> Result<()> {
        let (layout, marker) = (&writer.layout, writer.language.comment(""));
        // An API test that was edited may rely on its client as it is, and the other way round.
        let edited: Vec<_> =
            draft.own.iter().map(|(path, _)| self.root.join(path)).filter(|path| seal::is_edited(path)).collect();
        if !edited.is_empty() {
            self.done.kept.extend(edited);
            return Ok(());
        }
        if let Some(objects) = draft.objects {
            objects.save()?;
            self.objects = objects;
        }
        let drafted = draft.shared.iter().chain(&draft.own).map(|(path, text)| (&**path, &**text));
        for (path, text) in drafted.chain(layout.support.iter().copied()) {
            self.keep_current(path, marker.trim(), text)?;
        }
        self.keep_current(&format!("{}/checks.js", layout.scripts), "//", &page_script())?;
        for (name, text) in AXE.into_iter().filter(|_| draft.needs_axe) {
            self.provide(&format!("{}/{name}", layout.scripts), text)?;
        }
        layout.project.iter().try_for_each(|(path, text)| self.provide(path, text))?;
        self.done.tests.push(self.root.join(&draft.own[0].0));
        Ok(())
    }

    fn keep_current(&mut self, path: &str, marker: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        if seal::is_edited(&path) {
            self.done.kept.retain(|other| *other != path);
            self.done.kept.push(path);
        } else if seal::write(&path, &seal::sealed(marker, text))? {
            self.done.written.push(path);
        }
        Ok(())
    }

    fn provide(&mut self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        if !path.exists() {
            files::write(&path, text)?;
            self.done.written.push(path);
        }
        Ok(())
    }
}

/// Our checks, given the scripts with which the runner itself finds, watches and sets elements.
fn page_script() -> String {
    let [checks, helpers @ ..] = [
        include_str!("scripts/checks.js"),
        include_str!("../scenario/scripts/finder.js"),
        include_str!("../scenario/scripts/watch-reaction.js"),
        include_str!("../scenario/scripts/set-value.js"),
    ]
    .map(|script| script.trim_end().trim_end_matches(';'));
    format!("({checks})(\n{});", helpers.join(",\n"))
}

/// A path as it is on any machine that has the project.
fn from_project(path: &str) -> String {
    Path::new(path)
        .strip_prefix(std::env::current_dir().unwrap_or_default())
        .unwrap_or(path.as_ref())
        .display()
        .to_string()
}
