//! Reading what people write, and writing so that nobody sees half a file.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::model::FORMAT_VERSION;
use crate::{Error, Result};

/// Reads UTF-8, or whatever a byte order mark announces.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = fs::read(path).map_err(|error| Error::reading(path, error))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::new(format!("{} is not UTF-8 text", path.display()), "Save it again as UTF-8.")),
    }
}

/// Refuses stored JSON that has a `formatVersion` above ours.
pub fn refuse_later_format(name: impl Display, json: &[u8]) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        format_version: u32,
    }

    match serde_json::from_slice(json) {
        Ok(Versioned { format_version }) if format_version > FORMAT_VERSION => {
            Err(Error::new(format!("{name} is in format {format_version}, from a later release"), "Upgrade tester."))
        }
        _ => Ok(()),
    }
}

/// Replaces a file in one step, and makes its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, 0o666, |file| file.write_all(contents.as_ref()))
}

/// As [`write`], for files that belong together: none is replaced unless there is room for all.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let mut drafts = vec![];
    for (path, contents) in files {
        drafts.push((
            path,
            draft(path, 0o666, |file| file.write_all(contents)).map_err(|why| Error::writing(path, why))?,
        ));
    }
    drafts
        .into_iter()
        .try_for_each(|(path, draft)| draft.persist(path).map(drop).map_err(|why| Error::writing(path, why.error)))
}

/// As [`write`], for a value as JSON.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, 0o666, |file| Ok(serde_json::to_writer_pretty(file, value)?))
}

/// As [`write_json`], for a file that only its owner may read. It is on the disk when this returns, since what a key
/// has sealed is lost with it.
pub fn write_secret_json(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, 0o600, |file| {
        serde_json::to_writer_pretty(&mut *file, value)?;
        // A pipe cannot be synced.
        file.flush().map(|()| _ = file.get_ref().sync_data())
    })
}

/// Makes a folder that git leaves alone, because what goes in it may show private pages. A folder that already has
/// things in it is the user's, and stays as it is.
pub fn prepare_output_folder(path: &Path) -> Result<()> {
    let in_use = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some());
    if in_use { Ok(()) } else { write(&path.join(".gitignore"), "*\n") }
}

/// Makes a folder if need be, and waits to be the only process with this lock on it. Dropping the result ends that.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    File::open(folder).and_then(|folder| folder.lock().map(|()| folder))
}

/// As [`lock`], for a wait that may be long and must be cancellable.
pub async fn lock_in_turn(folder: &Path) -> Result<File> {
    let (folder, (sender, receiver)) = (folder.to_owned(), tokio::sync::oneshot::channel());
    // A plain thread, since the runtime would wait for one of its own before the program could end.
    std::thread::spawn(move || sender.send(lock(&folder).map_err(|error| Error::writing(&folder, error))));
    receiver.await.expect("the thread answers")
}

fn replace(path: &Path, mode: u32, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    // Such as /dev/null or /dev/stdout, which root could replace.
    let is_stream = path.parent() == Some(Path::new("/dev"))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    let written = match is_stream {
        true => File::options().append(true).open(path).and_then(|stream| pour(&stream, fill)),
        false => draft(path, mode, fill).and_then(|draft| Ok(draft.persist(path).map(drop)?)),
    };
    written.map_err(|error| Error::writing(path, error))
}

/// A hidden file beside `path`, which goes when it is dropped.
fn draft(
    path: &Path,
    mode: u32,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
    pour(draft.as_file(), fill).map(|()| draft)
}

fn pour(file: &File, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 18, file);
    fill(&mut writer).and_then(|()| writer.flush())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        // Open at both ends, so that neither waits for the other.
        let mut reader = File::options().read(true).write(true).open(&pipe).unwrap();
        write(&pipe, "text\n").unwrap();
        assert!(!pipe.is_file());
        let mut text = [0; 5];
        io::Read::read_exact(&mut reader, &mut text).unwrap();
        assert_eq!(&text, b"text\n");
    }
}
