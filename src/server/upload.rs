//! The archive in which a finished run travels: a tar of its JSON file and its pictures.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::Path;

use super::run::Kind;
use crate::store::{is_attachment, texts_in};
use crate::{Error, Result};

pub const LARGEST: u64 = 1 << 30;
/// Each file is in memory for a time.
const LARGEST_FILE: u64 = 256 << 20;
const MOST_FILES: usize = 100_000;

/// The kind of the run in a folder.
pub fn kind_in(folder: &Path) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| folder.join(kind.file()).is_file())
}

/// Packs a run's folder, or its JSON file with the pictures beside that. Returns the archive, ready to be read.
pub fn pack(run: &Path) -> Result<fs::File> {
    let not_a_run = || {
        Error::new(
            format!("{} is not a run", run.display()),
            "Give a run's folder, or its results.json or report.json.",
        )
    };
    let (kind, json) = match run.is_dir() {
        true => kind_in(run).map(|kind| (kind, run.join(kind.file()))).ok_or_else(not_a_run)?,
        false => (Kind::ALL.into_iter().find(|kind| run.ends_with(kind.file())).unwrap_or(Kind::Audit), run.into()),
    };
    let text = crate::files::read_text(&json)?;
    let mut results = serde_json::from_str(&text).map_err(|_| not_a_run())?;
    // Only pictures that the results name are sent, whatever else the folder holds.
    let pictures: BTreeSet<_> = texts_in(&mut results).into_iter().filter(|text| is_attachment(text)).collect();
    let build = || {
        let mut archive = tar::Builder::new(tempfile::tempfile()?);
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, kind.file(), text.as_bytes())?;
        let folder = json.with_file_name("");
        for name in pictures.iter().filter(|name| folder.join(name).is_file()) {
            archive.append_path_with_name(folder.join(name), name)?;
        }
        let mut file = archive.into_inner()?;
        file.rewind().map(|()| file)
    };
    build().map_err(|error| Error::reading(run, error))
}

/// Takes the JSON file and the pictures, and passes over all else: an uploaded page is never served.
/// Past a limit, the error's kind is `FileTooLarge`.
pub fn unpack(archive: impl Read, folder: &Path) -> io::Result<()> {
    let too_large = |why: String| Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    for (entry, number) in tar::Archive::new(archive).entries()?.zip(1..) {
        if number > MOST_FILES {
            return too_large(format!("the upload has more than {MOST_FILES} files"));
        }
        let mut entry = entry?;
        let name = entry.path()?.to_string_lossy().trim_start_matches("./").to_owned();
        let is_wanted = is_attachment(&name) || Kind::ALL.iter().any(|kind| kind.file() == name);
        if is_wanted && entry.header().entry_type().is_file() {
            if entry.size() > LARGEST_FILE {
                return too_large(format!("the upload's {name} is larger than {} MB", LARGEST_FILE >> 20));
            }
            let path = folder.join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            io::copy(&mut entry, &mut fs::File::create(path)?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_archive_writes_outside_its_folder() {
        let desk = tempfile::tempdir().unwrap();
        let folder = desk.path().join("run");
        for name in crate::mutation::of(&["screenshots/../../a.png", "./results.json", "a/b.png"], 1000) {
            let mut header = tar::Header::new_gnu();
            header.as_old_mut().name.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
            header.set_size(1);
            header.set_cksum();
            let _ = unpack(&[header.as_bytes(), &[1; 512][..]].concat()[..], &folder);
        }
        assert!(folder.join("results.json").is_file());
        assert_eq!(desk.path().read_dir().unwrap().count(), 1);
    }
}
