//! Holds the code to the table of modules in docs/internals.md.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.into())),
    }
}

/// The modules that a file names outside its comments and tests.
fn imports(code: &str) -> BTreeSet<String> {
    let code = Regex::new("(?m)^ *//.*").unwrap().replace_all(code.split("mod tests {").next().unwrap(), "");
    let paths = Regex::new(r"\bcrate::(\w+|\{[^}]*)").unwrap();
    let names = paths.captures_iter(&code).flat_map(|path| path.get(1).unwrap().as_str().split(','));
    let module = |name: &str| match name.trim_start_matches('{').trim().split(':').next().unwrap() {
        "Error" | "Result" => "error".into(),
        "Settings" => "settings".into(),
        "Run" => "store".into(),
        "Tester" | "Progress" | "merge" => "audit".into(),
        name => name.to_owned(),
    };
    names.map(module).filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_point_one_way() {
    let section = include_str!("../../docs/internals.md").split("## Modules").nth(1).unwrap().split("\n## ").next();
    let cells = section.unwrap().lines().filter_map(|row| row.strip_prefix("| `")?.split("` |").next());
    let order: Vec<_> = cells.flat_map(|cell| cell.split("`, `")).collect();
    let place = |name: &str| order.iter().position(|own| *own == name).unwrap_or_else(|| panic!("{name} has no row"));

    let (root, mut backwards) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), BTreeSet::new());
    for file in sources(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let module = name.split(['/', '.']).next().unwrap();
        if matches!(module, "lib" | "main" | "cli" | "mutation") || name.contains("/tests") {
            continue;
        }
        let is_backwards = |other: &String| place(other) > place(module);
        let imports = imports(&std::fs::read_to_string(&file).unwrap());
        backwards.extend(imports.into_iter().filter(is_backwards).map(|other| format!("{name} imports {other}")));
    }
    assert!(backwards.is_empty(), "{backwards:#?}");
}
