#![no_main]

use cogcade_sprite::{Screen, client};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(client::requests(bytes).count() <= bytes.len());
    let mut screen = Screen::default();
    if screen.apply(bytes).is_ok()
        && let Ok(picture) = screen.render()
    {
        assert_eq!(picture.rgb.len(), picture.width * picture.height * 3);
    }
});
