//! The page objects that a project's tests share: a class for each page, with a member for each element used on it.
//!
//! Members are only ever added, since any test may rely on them. Their list is kept beside the code.

use std::path::{Path, PathBuf};

use minijinja::context;
use minijinja::value::Serde;
use serde::{Deserialize, Serialize};

use super::names::Name;
use super::profile::Writer;
use super::seal;
use crate::model::FORMAT_VERSION;
use crate::{Error, Result, files};

#[derive(Clone)]
pub struct PageObjects<'a> {
    writer: &'a Writer,
    root: &'a Path,
    list: List,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct List {
    format_version: u32,
    pages: Vec<Page>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Page {
    name: Name,
    members: Vec<Member>,
    /// Someone has edited its file, which can therefore gain no member.
    #[serde(skip)]
    is_closed: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    name: Name,
    code: String,
}

impl<'a> PageObjects<'a> {
    pub fn read(writer: &'a Writer, root: &'a Path) -> Result<Self> {
        let mut objects = Self { writer, root, list: List { format_version: FORMAT_VERSION, pages: vec![] } };
        let file = objects.list_file();
        if file.exists() {
            let text = files::read_text(&file)?;
            files::refuse_later_format(file.display(), text.as_bytes())?;
            objects.list = serde_json::from_str(&text).map_err(|why| {
                Error::new(
                    format!("cannot use {}: {why}", file.display()),
                    "Restore it, or delete it with the page objects.",
                )
            })?;
        }
        for at in 0..objects.list.pages.len() {
            objects.list.pages[at].is_closed =
                seal::is_edited(&root.join(objects.path_of(&objects.list.pages[at].name)?));
        }
        Ok(objects)
    }

    pub fn save(&self) -> Result<()> {
        files::write_json(&self.list_file(), &self.list)
    }

    /// The class and the member that have this code. What a closed class lacks goes into a numbered one.
    pub fn member(&mut self, page: &Name, element: Name, code: String) -> Result<(Name, Name)> {
        let mut names = page.with_numbers();
        let at = loop {
            let name = names.next().expect("there are enough numbers");
            let pages = &self.list.pages;
            match pages.iter().position(|page| page.name.is_like(&name)) {
                Some(at) if !pages[at].is_closed || pages[at].members.iter().any(|one| one.code == code) => break at,
                None if !self.root.join(self.path_of(&name)?).exists() => {
                    self.list.pages.push(Page { name, members: vec![], is_closed: false });
                    break self.list.pages.len() - 1;
                }
                _ => {}
            }
        };
        let Page { name: page, members, .. } = &mut self.list.pages[at];
        let at = members.iter().position(|member| member.code == code).unwrap_or_else(|| {
            let name = element.unlike(members.iter().map(|member| &member.name));
            members.push(Member { name, code });
            members.len() - 1
        });
        Ok((page.clone(), members[at].name.clone()))
    }

    /// The path and the text of each of these classes that is ours to write.
    pub fn files_of(&self, names: &[Name]) -> Result<Vec<(String, String)>> {
        let file = |page: &Page| {
            let code: Vec<_> = page.members.iter().map(|member| member.code.clone()).collect();
            let slots = context! { name => page.name.clone(), members => Serde(&page.members), code };
            Ok((self.path_of(&page.name)?, self.writer.fill(self.writer.layout.page.1, slots)?))
        };
        self.list.pages.iter().filter(|page| !page.is_closed && names.contains(&page.name)).map(file).collect()
    }

    fn path_of(&self, page: &Name) -> Result<String> {
        self.writer.fill(self.writer.layout.page.0, context! { name => page.clone() })
    }

    fn list_file(&self) -> PathBuf {
        self.root.join(self.writer.layout.scripts).join("page-objects.json")
    }
}
