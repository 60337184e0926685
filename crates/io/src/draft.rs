//! Writing files so that they are whole or absent, and never take the place of other work unasked.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{TempDir, TempPath};

/// The temporary files and folders that exist now.
static PARTIAL_FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn partial_files() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PARTIAL_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every unpublished draft, for a process that is about to be ended by a signal. No other
/// can be begun while the returned guard lives.
#[must_use]
pub fn discard_drafts() -> impl Sized {
    let files = partial_files();
    files.iter().for_each(|it| drop(fs::remove_file(it).or_else(|_| fs::remove_dir_all(it))));
    files
}

/// What to do about a file that is already there with other content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn replace_if(force: bool) -> Existing {
        if force { Existing::Replace } else { Existing::Keep }
    }

    /// An error if the file holds anything that must be kept.
    pub fn check_vacant(self, path: &Path) -> Result<(), WriteError> {
        let is_taken = || fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0);
        if self == Existing::Keep && is_taken() {
            return Err(WriteError::Exists(path.to_owned()));
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("{} already holds other work", .0.display())]
    Exists(PathBuf),
    #[error("cannot write {}: {why}", path.display())]
    Failed { path: PathBuf, why: String },
}

impl WriteError {
    pub fn failed(path: &Path, error: io::Error) -> WriteError {
        WriteError::Failed { path: path.to_owned(), why: error.to_string() }
    }
}

/// Writes files that belong together. If one may not be written, none is.
pub fn save(files: &[(&Path, &[u8])], existing: Existing) -> Result<(), WriteError> {
    let drafts = files.iter().map(|(path, bytes)| {
        let mut draft = Draft::create(path, existing)?;
        draft.append(bytes).map(|()| draft)
    });
    Draft::publish_all(drafts.collect::<Result<_, _>>()?)
}

/// A file that appears only once it is published.
pub struct Draft {
    path: PathBuf,
    file: File,
    /// Where it is written and where it then goes, unless it is written in place.
    rename: Option<(TempPath, PathBuf, Listed)>,
    /// The rest of a file that must be kept, which the draft has to repeat exactly.
    kept: Option<io::Take<File>>,
    /// True if a file that appears in the meantime must be kept.
    must_be_new: bool,
    /// The first failure to append, after which it is never published.
    soundness: Result<(), WriteError>,
}

/// An entry of `PARTIAL_FILES`.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        partial_files().remove(&self.0);
    }
}

/// A temporary folder that [`discard_drafts`] deletes too.
pub struct ScratchFolder {
    folder: TempDir,
    _listed: Listed,
}

impl ScratchFolder {
    pub fn create() -> io::Result<ScratchFolder> {
        let mut listed = partial_files();
        let folder = TempDir::new()?;
        listed.insert(folder.path().to_owned());
        Ok(ScratchFolder { _listed: Listed(folder.path().to_owned()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Draft {
    pub fn create(path: &Path, existing: Existing) -> Result<Draft, WriteError> {
        let attempt = || {
            let found = fs::metadata(path).ok();
            let draft = |file, rename, kept| Draft {
                path: path.to_owned(),
                file,
                rename,
                kept,
                must_be_new: existing == Existing::Keep && found.is_none(),
                soundness: Ok(()),
            };
            // Renaming over a device, a pipe or a link would replace it rather than write to it.
            if found.as_ref().is_some_and(|it| !it.is_file()) {
                return Ok(draft(File::create(path)?, None, None));
            }
            let kept = match &found {
                Some(it) if existing == Existing::Keep && it.len() > 0 => {
                    Some(File::open(path)?.take(it.len()))
                }
                _ => None,
            };
            let target =
                if found.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
            let folder = target.parent().unwrap_or(&target);
            fs::create_dir_all(folder)?;
            let mut listed = partial_files();
            // `File::create` gives the usual permissions, which another user's process needs.
            let partial = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
            let (file, partial) = partial.into_parts();
            let entry = Listed(partial.to_path_buf());
            listed.insert(entry.0.clone());
            Ok(draft(file, Some((partial, target, entry)), kept))
        };
        attempt().map_err(|error| WriteError::failed(path, error))
    }

    /// Fails as soon as the draft parts from a file that must be kept.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.soundness.clone()?;
        let repeats = |kept: &mut io::Take<File>| {
            let mut old = vec![0; bytes.len()];
            kept.read_exact(&mut old).is_ok() && old == bytes
        };
        self.soundness = if self.kept.as_mut().is_none_or(repeats) {
            self.file.write_all(bytes).map_err(|error| WriteError::failed(&self.path, error))
        } else {
            Err(WriteError::Exists(self.path.clone()))
        };
        self.soundness.clone()
    }

    /// Publishes none of them if any is unsound.
    pub fn publish_all(drafts: Vec<Draft>) -> Result<(), WriteError> {
        for draft in &drafts {
            draft.soundness.clone()?;
            if draft.kept.as_ref().is_some_and(|rest| rest.limit() > 0) {
                return Err(WriteError::Exists(draft.path.clone()));
            }
        }
        drafts.into_iter().filter(|draft| draft.kept.is_none()).try_for_each(Draft::publish)
    }

    fn publish(self) -> Result<(), WriteError> {
        let Some((mut partial, target, _listed)) = self.rename else { return Ok(()) };
        if self.must_be_new {
            match partial.persist_noclobber(&target) {
                Ok(()) => return Ok(()),
                Err(_) if target.exists() => return Err(WriteError::Exists(self.path)),
                // Not every disk can rename in that way.
                Err(failed) => partial = failed.path,
            }
        }
        partial.persist(target).map_err(|failed| WriteError::failed(&self.path, failed.error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_that_could_not_be_written_never_replaces_the_old_file() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a.txt");
        fs::write(&path, b"old").unwrap();
        let read_only = File::open(&path).unwrap();
        let mut draft =
            Draft { file: read_only, ..Draft::create(&path, Existing::Replace).unwrap() };
        assert!(draft.append(b"new").is_err() && Draft::publish_all(vec![draft]).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }

    #[test]
    fn only_the_same_content_or_an_empty_file_is_written_over() {
        let root = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| root.path().join(name));
        fs::write(&old, b"").unwrap();
        save(&[(&old, b"work")], Existing::Keep).unwrap();
        for other in [&b"wor"[..], b"works", b"word", b""] {
            let refused = save(&[(&new, b"new"), (&old, other)], Existing::Keep);
            assert_eq!(refused, Err(WriteError::Exists(old.clone())));
            assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
        }
        save(&[(&new, b"new"), (&old, b"work")], Existing::Keep).unwrap();
        assert_eq!(fs::read_dir(root.path()).unwrap().count(), 2);
        save(&[(&old, b"more")], Existing::Replace).unwrap();
        assert_eq!(fs::read(&old).unwrap(), b"more");
    }

    #[test]
    fn a_file_that_another_run_writes_meanwhile_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("a.txt");
        let draft = Draft::create(&path, Existing::Keep).unwrap();
        fs::write(&path, b"theirs").unwrap();
        assert_eq!(Draft::publish_all(vec![draft]), Err(WriteError::Exists(path)));
    }
}
