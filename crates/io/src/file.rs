//! Local files.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use cogcade_engine::{Object, text};

use crate::draft::{self, Existing};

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
    draft::save(&[(path, bytes)], Existing::Replace).map_err(|error| error.to_string())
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
