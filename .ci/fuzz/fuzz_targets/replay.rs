#![no_main]

use cogcade_engine::broadcast::Viewer;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok((_, playback)) = cogcade_catalog::CATALOG.open(bytes) {
        playback.orders();
        let mut viewer = Viewer::new(playback);
        viewer.command("e");
        viewer.frame();
    }
});
