//! Local files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use cogcade_engine::{Object, text};
use tempfile::TempPath;

/// The largest prompt or config file, in bytes.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let attempt = || {
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity((file.metadata()?.len() as usize).min(limit) + 1);
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok::<_, std::io::Error>(bytes)
    };
    match attempt() {
        Ok(bytes) if bytes.len() <= limit => Ok(bytes),
        Ok(_) => Err(format!("{} is over the limit of {} KiB", path.display(), limit / 1024)),
        Err(error) => Err(format!("cannot read {}: {error}", path.display())),
    }
}

/// A text file, however its byte-order mark and line ends were saved.
pub fn read_text(path: &Path) -> Result<String, String> {
    text::decode(&read(path, MAX_TEXT_BYTES)?)
        .map_err(|why| format!("cannot read {}: {why}", path.display()))
}

/// A config from the bytes of a JSON file.
pub fn parse_config(bytes: &[u8]) -> Result<Object, String> {
    match serde_json::from_str(&text::decode(bytes)?) {
        Ok(serde_json::Value::Object(config)) => Ok(config),
        Ok(_) => Err("it is not a JSON object".into()),
        Err(error) => Err(format!("it is not valid JSON: {error}")),
    }
}

/// Creates or replaces a file and its folders, so that no reader ever sees a part of it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut draft = Draft::create(path)?;
    draft.append(bytes)?;
    draft.publish()
}

/// A file that appears only once it is published.
pub struct Draft {
    path: PathBuf,
    file: File,
    /// Where it is written and where it then goes, unless it is written in place.
    rename: Option<(TempPath, PathBuf)>,
    /// The first failure to append, after which it is never published.
    soundness: Result<(), String>,
}

impl Draft {
    pub fn create(path: &Path) -> Result<Draft, String> {
        let attempt = || {
            // Renaming over a device, a pipe or a link would replace it rather than write to it.
            if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
                return Ok((File::create(path)?, None));
            }
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let folder = target.parent().unwrap_or(&target);
            fs::create_dir_all(folder)?;
            // `File::create` gives the usual permissions, which another user's process needs.
            let partial = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
            let (file, partial) = partial.into_parts();
            Ok((file, Some((partial, target))))
        };
        let (file, rename) = attempt().map_err(|error| cannot_write(path, error))?;
        Ok(Draft { path: path.to_owned(), file, rename, soundness: Ok(()) })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.check()?;
        self.soundness = self.file.write_all(bytes).map_err(|it| cannot_write(&self.path, it));
        self.check()
    }

    /// An error if anything could not be appended.
    pub fn check(&self) -> Result<(), String> {
        self.soundness.clone()
    }

    pub fn publish(self) -> Result<(), String> {
        self.soundness?;
        let Some((partial, target)) = self.rename else { return Ok(()) };
        partial.persist(target).map_err(|failed| cannot_write(&self.path, failed.error))
    }
}

fn cannot_write(path: &Path, error: std::io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// Makes a folder and checks that files can be written in it, before work is done to fill it.
pub fn prepare_folder(folder: &Path) -> Result<(), String> {
    let attempt = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    attempt.map(drop).map_err(|error| format!("cannot write in {}: {error}", folder.display()))
}

/// The same check for one file.
pub fn prepare_file(path: &Path) -> Result<(), String> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => {
            Err(format!("cannot write {}: it is a folder", path.display()))
        }
        Ok(found) if !found.is_file() => Ok(()),
        _ => prepare_folder(
            path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(".")),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_could_not_be_written_never_replaces_the_old_file() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a.txt");
        write(&path, b"old").unwrap();
        let read_only = File::open(&path).unwrap();
        let mut draft = Draft { file: read_only, ..Draft::create(&path).unwrap() };
        assert!(draft.append(b"new").is_err() && draft.publish().is_err());
        assert_eq!(read(&path, 3).unwrap(), b"old");
    }

    #[test]
    fn a_write_makes_folders_and_leaves_one_file() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a/b.txt");
        write(&path, b"old").unwrap();
        write(&path, b"new").unwrap();
        assert_eq!(read(&path, 3).unwrap(), b"new");
        assert_eq!(fs::read_dir(root.path().join("a")).unwrap().count(), 1);
        assert!(read(&path, 2).unwrap_err().contains("over the limit"));
    }
}
