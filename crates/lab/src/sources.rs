//! The modules that a script may import, found without knowing its language.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use cogcade_engine::to_json;
use cogcade_io::file;

use crate::identity::hex_digest;

/// Beyond this many files, only playing episodes again shows a change.
const MOST_FILES: usize = 512;

/// A digest of the scripts, and of every file of a script's own type that it mentions by name, in
/// its folder or in folders that it mentions, and so on. `None` if there is no script.
pub(crate) fn digest<'a>(scripts: impl Iterator<Item = &'a Path>) -> Option<String> {
    let mut texts = BTreeMap::new();
    for script in scripts.filter(|it| it.extension().is_some()) {
        let root = folder_of(script);
        let mut unread = vec![script.to_owned()];
        while let Some(path) = unread.pop().filter(|_| texts.len() < MOST_FILES) {
            let Ok(known_as) = path.canonicalize() else { continue };
            if texts.contains_key(&known_as) || !path.is_file() {
                continue;
            }
            let Ok(text) = file::read_text(&path) else { continue };
            let words = words_of(&text).collect();
            let mut seen = HashSet::new();
            for folder in [root, folder_of(&path)] {
                mentioned(folder, script, &words, &mut seen, &mut unread);
            }
            unread.sort();
            texts.insert(known_as, hex_digest(text.as_bytes()));
        }
    }
    // Without the paths, which differ from one machine to another.
    let mut digests: Vec<_> = texts.into_values().collect();
    digests.sort();
    (!digests.is_empty()).then(|| hex_digest(to_json(&digests).as_bytes()))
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
    script: &Path,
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
            mentioned(&path, script, words, seen, found);
        } else if is_mentioned && path.extension() == script.extension() {
            found.push(path);
        }
    }
}
