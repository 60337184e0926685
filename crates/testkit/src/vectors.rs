//! The original games' own output, read from beside the clone.

use std::io::Read;
use std::path::{Path, PathBuf};

use cogcade_engine::{AnyGame, Value};

use crate::parse;

/// One game's folder, by name.
pub struct Vectors(pub &'static str);

impl Vectors {
    fn folder(&self) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors").join(self.0)
    }

    /// A file, inflated if its name ends in `.gz`.
    pub fn bytes(&self, file: &str) -> Vec<u8> {
        let path = self.folder().join(file);
        let bytes = std::fs::read(&path).unwrap_or_else(|why| panic!("{}: {why}", path.display()));
        if !file.ends_with(".gz") {
            return bytes;
        }
        let mut inflated = Vec::new();
        flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut inflated).unwrap();
        inflated
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8(self.bytes(file)).unwrap()
    }

    pub fn json(&self, file: &str) -> Value {
        parse(&self.text(file))
    }

    pub fn lines(&self, file: &str) -> Vec<Value> {
        self.text(file).lines().map(parse).collect()
    }

    pub fn replay(&self, name: &str) -> Vec<u8> {
        self.bytes(&format!("{name}.replay"))
    }

    /// Asserts that a replay verifies, and gives its results file byte for byte.
    pub fn assert_verifies(&self, game: AnyGame, name: &str) {
        let verdict = game.verify(&self.replay(name)).unwrap();
        assert_eq!(verdict.problem, None, "{name}");
        assert_eq!(verdict.results + "\n", self.text(&format!("{name}.results.json")), "{name}");
    }

    /// Each name that has a file with this ending, and the replay of that name.
    pub fn replays(&self, ending: &str) -> Vec<(String, Vec<u8>)> {
        let files = self.folder().read_dir().unwrap();
        let files = files.map(|it| it.unwrap().file_name().into_string().unwrap());
        let names = files.filter_map(|file| Some(file.strip_suffix(ending)?.to_owned()));
        let found: Vec<_> = names.map(|name| (name.clone(), self.replay(&name))).collect();
        assert!(!found.is_empty(), "no file ends in {ending}");
        found
    }
}
