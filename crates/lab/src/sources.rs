//! The modules and data that a program may read, found without knowing its language.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use cogcade_engine::to_json;
use cogcade_io::file;

use crate::identity::{file_digest, hex_digest};

/// Beyond this many files, only playing episodes again shows a change.
const MOST_FILES: usize = 512;

/// A digest of the scripts among a program's arguments, and of every file that one mentions by name,
/// in its folder or in folders that it mentions, and so on. The folders among the arguments count
/// whole. `None` if there is no such file.
pub(crate) fn digest<'a>(arguments: impl Iterator<Item = &'a Path> + Clone) -> Option<String> {
    let (mut texts, mut data) = (BTreeMap::new(), BTreeSet::new());
    arguments.clone().filter(|it| is_data_folder(it)).for_each(|it| gather(it, &mut data));
    for script in arguments.filter(|it| it.extension().is_some()) {
        let root = folder_of(script);
        let mut unread = vec![script.to_owned()];
        while let Some(path) = unread.pop().filter(|_| texts.len() < MOST_FILES) {
            let Ok(known_as) = path.canonicalize() else { continue };
            if texts.contains_key(&known_as) || !path.is_file() {
                continue;
            }
            let Ok(text) = file::read_text(&path) else { continue };
            let words = words_of(&text).collect();
            let (mut seen, mut found) = (HashSet::new(), Vec::new());
            for folder in [root, folder_of(&path)] {
                mentioned(folder, &words, &mut seen, &mut found);
            }
            for file in found {
                // A module goes by its stem, and any other file by its whole name.
                if file.extension() == script.extension() {
                    unread.push(file);
                } else if file.file_name().is_some_and(|it| text.contains(&*it.to_string_lossy())) {
                    gather(&file, &mut data);
                }
            }
            unread.sort();
            texts.insert(known_as, hex_digest(text.as_bytes()));
        }
    }
    // Without the paths, which differ from one machine to another.
    let mut digests: Vec<_> = texts.into_values().collect();
    digests.extend(data.iter().filter_map(|path| file_digest(path)));
    digests.sort();
    (!digests.is_empty()).then(|| hex_digest(to_json(&digests).as_bytes()))
}

/// The working folder and those above it hold everything else too, such as the results.
fn is_data_folder(path: &Path) -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    path.is_dir() && path.canonicalize().is_ok_and(|it| !here.starts_with(it))
}

/// Adds a file, or those below a folder. Logs and caches are left out, since play changes them.
fn gather(root: &Path, files: &mut BTreeSet<PathBuf>) {
    let (mut unread, mut seen) = (vec![root.to_owned()], HashSet::new());
    while let Some(path) = unread.pop().filter(|_| seen.len() < MOST_FILES) {
        let is_output = path.extension().is_some_and(|it| it == "log" || it == "pyc");
        let Some(path) =
            path.canonicalize().ok().filter(|it| !is_output && seen.insert(it.clone()))
        else {
            continue;
        };
        if path.is_dir() {
            unread.extend(path.read_dir().into_iter().flatten().flatten().map(|it| it.path()));
            unread.sort();
        } else {
            files.insert(path);
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// `seen` keeps a link from leading round in a circle.
fn mentioned(
    folder: &Path,
    words: &HashSet<&str>,
    seen: &mut HashSet<PathBuf>,
    found: &mut Vec<PathBuf>,
) {
    if !folder.canonicalize().is_ok_and(|it| seen.insert(it)) {
        return;
    }
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // A package's own file is imported by its folder's name.
        let is_mentioned = matches!(&*stem, "__init__" | "index")
            || !stem.starts_with('.') && words_of(&stem).all(|word| words.contains(word));
        if is_mentioned && path.is_dir() {
            mentioned(&path, words, seen, found);
        } else if is_mentioned {
            found.push(path);
        }
    }
}
