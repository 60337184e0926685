//! The browser client's files, for a server to embed.

use include_dir::{Dir, include_dir};

static CLIENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/client");

pub fn file(name: &str) -> Option<&'static [u8]> {
    CLIENT.get_file(name).map(|file| file.contents())
}
